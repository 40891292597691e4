//! What EVD scripts ask of the engine, grouped by the method of `Host` that gets it.

use evrecomp_runtime::Offset;
use evrecomp_runtime::evd::table::{Form, Row};
use evrecomp_runtime::evd::{CharacterWord, Domain, Opcode, Query, QueryView, TriggerView};

use super::dialect::*;
use super::{Evd, File, MarkerEntry};
use crate::Diagnostic;
use crate::game::{Frontend, GameData, ScriptRef};
use crate::ir::Terminator;
use crate::tools::duties::{Description, Duties, Duty};

/// The id of a command or trigger is its number, above the index of its form or this.
const NO_FORM: u32 = 0xFF;

impl Duties for Evd {
    fn of_script(
        &self,
        data: &GameData,
        script: &ScriptRef,
    ) -> Result<Vec<(Offset, Duty)>, Diagnostic> {
        let source = &data.sources[script.source];
        let file =
            File::parse_for_lifting(&source.bytes).map_err(|it| it.in_file(&source.origin))?;
        let is_schedule =
            file.marker_entries().any(|entry| matches!(entry.1, MarkerEntry::ScheduleStep { .. }));
        let mut walk = Walk { found: Vec::new(), at: Offset(0), is_schedule };
        for block in &Evd::lift(&file, script, &Default::default())?.blocks {
            walk.at = block.offset;
            block.statements.iter().for_each(|statement| walk.operation(&statement.op));
            block.terminator.tests().iter().for_each(|test| walk.question(&test.question));
            if let Terminator::Return(Exit::Chain(launch)) = block.terminator {
                walk.character(launch.2);
            }
        }
        Ok(walk.found)
    }

    fn describe(&self, Duty { group, id }: Duty) -> Description {
        let (number, index) = ((id >> 8) as u8, id as usize & 0xFF);
        let view = |kind, row: Option<&'static Row>, owner| {
            Some(by_form(kind, row?.forms.get(index)?, owner))
        };
        let plain = |kind, name, pattern, about| Description { kind, name, pattern, about };
        match group {
            "command" => {
                view("command", Opcode(number).row(), "CommandView").unwrap_or_else(|| {
                    let name = Opcode(number).to_string();
                    let pattern = format!(
                        "CommandView::Other {{ opcode: Opcode::{}, arg, operands }}",
                        name.to_uppercase()
                    );
                    plain("command", format!("{name}, cut short"), pattern, "Operands are missing.")
                })
            }
            "trigger" => {
                view("trigger", TriggerView::row(number), "TriggerView").unwrap_or_else(|| {
                    let pattern = format!("_ if trigger.kind == {number}");
                    plain(
                        "trigger",
                        format!("trigger {number}"),
                        pattern,
                        "Its layout is not known.",
                    )
                })
            }
            "test" | "number" => view("condition", QueryView::row(number), "QueryView")
                .expect("the table has every base that the engine is asked about"),
            "character" => plain("character", format!("code {id:#x}"), format!("{id:#x}"), ""),
            _ => {
                let domain = ["Character", "System", "Item", "Position"]
                    [id as usize - Domain::Character as usize];
                plain(
                    "property",
                    format!("{group} {}", domain.to_lowercase()),
                    format!("Domain::{domain}"),
                    "",
                )
            }
        }
    }

    fn template(&self) -> &'static str {
        include_str!("host.rs.in")
    }
}

fn by_form(kind: &'static str, form: &'static Form, owner: &str) -> Description {
    let fields = String::from_iter(form.fields.iter().flat_map(|field| [field.name, ", "]));
    let words = form
        .variant
        .chars()
        .flat_map(|c| [c.is_uppercase().then_some('_'), Some(c.to_ascii_lowercase())]);
    let name = words.flatten().skip(1).collect();
    Description {
        kind,
        name,
        pattern: format!("{owner}::{} {{ {fields}.. }}", form.variant),
        about: form.doc,
    }
}

struct Walk {
    found: Vec<(Offset, Duty)>,
    at: Offset,
    /// There the engine carries out the starts.
    is_schedule: bool,
}

impl Walk {
    fn add(&mut self, group: &'static str, id: u32) {
        self.found.push((self.at, Duty { group, id }));
    }

    fn form(&mut self, group: &'static str, number: u8, row: Option<&Row>, form: Option<&Form>) {
        let index = row
            .zip(form)
            .and_then(|(row, form)| row.forms.iter().position(|it| it.variant == form.variant));
        self.add(group, u32::from(number) << 8 | index.map_or(NO_FORM, |index| index as u32));
    }

    fn operation(&mut self, op: &Op) {
        match *op {
            Op::Engine(ref run) => {
                for command in run {
                    let opcode = command.opcode();
                    self.form("command", opcode.0, opcode.row(), command.raw().view().form());
                }
            }
            Op::Assign(destination, expression) => {
                if let Destination::Store(Store::Property(domain, _)) = destination {
                    self.add("write", domain as u32);
                }
                match expression {
                    Expression::Read(source) => self.read(source),
                    Expression::Binary(a, _, b) => [a, b].into_iter().for_each(|it| self.read(it)),
                }
            }
            Op::Discard(source) => self.read(source),
            Op::Wait(trigger) | Op::TestTrigger(trigger) => {
                self.form(
                    "trigger",
                    trigger.kind,
                    TriggerView::row(trigger.kind),
                    trigger.view().form(),
                );
            }
            Op::Start(..) if self.is_schedule => {
                self.add("command", u32::from(Opcode::START.0) << 8)
            }
            Op::Start(launch, _) | Op::Stop(launch) => self.character(launch.2),
            Op::SetCharacter(word) => self.character(Some(word)),
            _ => {}
        }
    }

    fn question(&mut self, question: &Question) {
        match *question {
            Question::Compare(left, ..) => self.read(left),
            Question::Engine { base, .. } => self.add("test", u32::from(base) << 8),
            Question::IsFlagged(..) => self.add("test", u32::from(Query::IS_KIND) << 8),
            Question::IsHero(word) | Question::IsInParty(word) | Question::HasIdIn(word, _) => {
                self.character(Some(word));
            }
            Question::Running { character, .. } => self.character(character),
            _ => {}
        }
    }

    fn read(&mut self, source: Source) {
        match source {
            Source::Engine { base, .. } => self.add("number", u32::from(base) << 8),
            Source::Store(Store::Property(domain, _)) => self.add("read", domain as u32),
            _ => {}
        }
    }

    /// A word that the runtime must resolve.
    fn character(&mut self, word: Option<CharacterWord>) {
        if let Some(word) = word.filter(|word| word.needs_engine()) {
            self.add("character", word.code().into());
        }
    }
}
