//! Each EVD statement as an explanation shows it: its assembly, and what it reads.

use evrecomp_runtime::evd::explain::*;
use evrecomp_runtime::explain::Tested;

use super::{Action, Condition, File, FlagRun, Operand, Operator, Test, decode};
use crate::game::{GameData, Note, Notes};
use crate::symbols::{Kind, Symbols};
use crate::tools::asm::{LineKind, listing};

pub fn notes(data: &GameData, source: usize, symbols: &Symbols) -> Notes {
    let source = &data.sources[source];
    let Ok(file) = File::parse(&source.bytes) else { return Notes::new() };
    let lines = listing(data.game, source, symbols).into_iter();
    let notes = lines.filter_map(|line| {
        let (action, is_written) =
            (decode(&file, line.offset?)?.action, line.kind == LineKind::Command);
        // Markers are listed as data, and yet are passed through.
        (is_written || matches!(action, Action::Marker { .. })).then_some(())?;
        let mut note = Note { is_written, ..Note::new(&line.text) };
        add_reads(&mut note, &action, symbols);
        Some((line.offset?, note))
    });
    notes.collect()
}

fn add_reads(note: &mut Note, action: &Action, symbols: &Symbols) {
    let condition = match *action {
        Action::End(condition) | Action::Branch { condition, .. } => condition,
        Action::Chain(ref it) | Action::Start(ref it) | Action::Stop(ref it) => it.condition,
        _ => None,
    };
    note.is_test = condition.is_some();
    let operands = match (action, condition) {
        (_, Some(Condition::Compare { left, right, .. })) => vec![left, right],
        (_, Some(Condition::Direct { test: Test::Running { number, .. }, .. })) => vec![number],
        (_, Some(Condition::Direct { test: Test::Buttons { pressed, .. }, .. })) => {
            let (name, kind) = if pressed { ("pressed", PRESSED) } else { ("held", HELD) };
            return note.add(name.into(), Tested(kind, 0));
        }
        (&Action::Seek { key: Some(key), .. }, _) => vec![key],
        (&Action::Expression { operator: Operator::Copy, source, .. }, _) => vec![source],
        (&Action::Expression { destination, source, .. }, _) => vec![destination, source],
        _ => Vec::new(),
    };
    let named = |kind, id, plain| symbols.name(kind, id).map_or(plain, String::from);
    for operand in operands {
        let (name, tested) = match operand {
            Operand::Flags(FlagRun { first, count }) => {
                let name = match count {
                    1 => named(Kind::Flag, first.into(), format!("flag[{first}]")),
                    _ => format!(
                        "flags[{}, {count}]",
                        named(Kind::Flag, first.into(), first.to_string())
                    ),
                };
                (name, Tested(FLAGS, count.min(0xFFFF) << 16 | u32::from(first)))
            }
            Operand::Value(id @ 1000..=1009) => {
                (named(Kind::Value, id, format!("local{}", id - 1000)), Tested(VALUE, id))
            }
            Operand::Value(id) => {
                (named(Kind::Value, id, format!("value[{id}]")), Tested(VALUE, id))
            }
            Operand::Time(fields) => ("the time".into(), Tested(TIME, fields.into())),
            Operand::SecondOfDay => ("the second".into(), Tested(SECOND_OF_DAY, 0)),
            _ => continue,
        };
        note.add(name, tested);
    }
}
