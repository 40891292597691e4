//! Plans an MM2 script: a case for each way in, and hints for the search that finds the rest.

use evrecomp_headless::games::mm2::lockstep::{Case, Engines, Entry, Setting};
use evrecomp_headless::verify::{GATE, Script, ScriptOf, Subject, Target};
use evrecomp_runtime::Offset;
use evrecomp_runtime::mm2::{Field, Member, RecordId, Who};

use super::Action;
use super::decode::{Days, Given, Part};
use super::dialect::*;
use crate::Diagnostic;
use crate::game::{Frontend, ScriptRef};
use crate::input::GameData;
use crate::ir::{Block, Condition, Function, Terminator};
use crate::pipeline::lifted;
use crate::tools::driver::Linkage;
use crate::tools::verify::edges::{Ends, edges};
use crate::tools::verify::{Options, Planner, Verification};

/// Offers verification, and the driver programs that it needs.
pub fn tools(tools: &mut crate::Tools<'_>) {
    tools.offer(&const { Verification::of::<Mm2>() });
    tools.offer(&Linkage { entry: "evrecomp_headless::games::mm2::serve", crates: &[] });
}

impl Ends for Mm2 {
    fn target(exit: &Exit) -> Target {
        if let Exit::Fault(_) = exit { Target::Fault } else { Target::End }
    }

    fn can_fault(_: &Block<Mm2>) -> bool {
        false
    }
}

impl Planner for Mm2 {
    type Lockstep = Engines;

    /// Refuses a record that `build` would: the limit is on its scripts together.
    fn check(data: &GameData) -> Result<(), Diagnostic> {
        for (index, source) in data.sources.iter().enumerate() {
            let parsed = Mm2::parse(data, index)?;
            for script in data.scripts_of(index) {
                Mm2::lift(&parsed, &script, &Default::default())
                    .map_err(|error| error.in_file(&source.origin))?;
            }
        }
        Ok(())
    }

    fn script(
        data: &GameData,
        script: &ScriptRef,
        options: &Options,
    ) -> Result<ScriptOf<Engines>, Diagnostic> {
        let ((number, start), mut rng) =
            (script.pooled.unwrap_or_default(), options.rng(&script.name));
        let (number, function) = (number as u8, lifted::<Mm2>(data, script)?);
        let open = open_edges(&function);
        let entries = function
            .resume_points
            .iter()
            .map(|&(at, _)| if at == start { Entry::Number(number) } else { Entry::At(at) });
        let cases = entries
            .map(|entry| Case {
                entry,
                seed: rng.u64(..),
                settings: vec![Setting::GateClosed(false)],
            })
            .collect();
        let edges = edges(&function, |block, index| open[block.index()][index]);
        Ok(Script { subject: script.subject(), edges, cases, hints: hints(&function) })
    }

    /// Every cell and facing, and every script number.
    fn source(_: &GameData, source: usize, options: &Options) -> Option<ScriptOf<Engines>> {
        let (record, every) = (RecordId(source as u8), || 0..=u8::MAX);
        let subject = Subject { name: record.to_string(), source, number: None };
        let scans = every()
            .filter(|_| !record.is_overlay())
            .flat_map(|cell| (0..4).map(move |facing| Entry::Scan(cell, facing)));
        let mut rng = options.rng(&subject.name);
        let cases = scans.chain(every().map(Entry::Number)).map(|entry| Case {
            entry,
            seed: rng.u64(..),
            settings: Vec::new(),
        });
        Some(Script { subject, edges: Vec::new(), cases: cases.collect(), hints: Vec::new() })
    }
}

/// Which of "zero" and "not zero" a register can be, as bits 0 and 1.
#[derive(Clone, Copy, Default, PartialEq)]
struct Registers {
    cond: u8,
    won: u8,
}

const EITHER: u8 = 0b11;

/// For each block and successor, whether what is known of `cond` and `won` leaves that way open.
fn open_edges(function: &Function<Mm2>) -> Vec<[bool; 2]> {
    let (mut open, mut known) = (
        vec![[false; 2]; function.blocks.len()],
        vec![Registers::default(); function.blocks.len()],
    );
    let mut pending: Vec<_> = function
        .resume_points
        .iter()
        .map(|point| (point.1, Registers { cond: EITHER, won: EITHER }))
        .collect();
    while let Some((id, arriving)) = pending.pop() {
        let before = known[id.index()];
        let mut now =
            Registers { cond: before.cond | arriving.cond, won: before.won | arriving.won };
        if now == before {
            continue;
        }
        known[id.index()] = now;
        for statement in &function[id].statements {
            let Op::Do(action) = statement.op else { continue };
            now.cond = match action {
                Action::TypedIs { word: None } | Action::WriteField { .. } => 0b01,
                Action::EraBetween { first, last }
                | Action::DayIs { days: Days::Between(first, last) }
                    if first > last =>
                {
                    0b01
                }
                Action::Subtract { field, .. } if field.summed().is_none() => 0b10,
                Action::Add { .. }
                | Action::PayGold { amount: 0 }
                | Action::PayGems { amount: 0 }
                | Action::EraBetween { first: 0, last: 255 } => 0b10,
                Action::Threshold { least } => now.cond | u8::from(least >= 2),
                _ if action.spec().writes(Part::Cond) => EITHER,
                _ => now.cond,
            };
        }
        for (index, next) in function[id].terminator.successors().enumerate() {
            let mut after = now;
            if let Terminator::Branch { condition: Condition::Test { test, expected }, .. } =
                &function[id].terminator
            {
                let must_be = 1 << u8::from(*expected == (index == 0));
                match test {
                    Test::Cond => after.cond &= must_be,
                    Test::Won => after.won &= must_be,
                    _ => {}
                }
            }
            if after.cond != 0 && after.won != 0 {
                open[id.index()][index] = true;
                pending.push((next, after));
            }
        }
    }
    open
}

fn hints(function: &Function<Mm2>) -> Vec<(Offset, Vec<Setting>)> {
    let mut statements: Vec<_> =
        function.blocks.iter().flat_map(|block| &block.statements).collect();
    statements.sort_by_key(|statement| statement.offset);
    // A number that is read is often compared by one of the next instructions.
    let thresholds: Vec<_> = statements
        .iter()
        .filter_map(|statement| match statement.op {
            Op::Do(Action::Threshold { least }) => Some((statement.offset, least)),
            _ => None,
        })
        .collect();
    let numbers = |after: Offset| {
        let later = &thresholds[thresholds.partition_point(|threshold| threshold.0 < after)..];
        let mut numbers: Vec<u8> = later
            .iter()
            .take(12)
            .flat_map(|&(_, least)| [least.wrapping_sub(1), least])
            .chain([0, 1, 0xFF])
            .collect();
        numbers.sort();
        numbers.dedup();
        numbers
    };
    let mut hints = vec![(GATE, vec![Setting::GateClosed(true)])];
    for &(offset, _) in &function.resume_points {
        let registers = numbers(offset)
            .into_iter()
            .map(Setting::Cond)
            .chain([0, 1, 2, 9].map(Setting::Selected));
        hints.extend(
            registers.chain([1, 8].map(Setting::Size)).map(|setting| (offset, vec![setting])),
        );
    }
    for block in &function.blocks {
        if block.terminator.tests().contains(&&Test::Won) {
            hints.extend([0, 1].map(|won| (block.offset, vec![Setting::Won(won)])));
        }
    }
    for statement in &statements {
        hints.extend(
            hints_for(&statement.op, &numbers(statement.offset))
                .into_iter()
                .map(|hint| (statement.offset, hint)),
        );
    }
    hints.sort_by_key(|hint| hint.0);
    hints
}

fn field(member: Option<u8>, field: Field, number: u32) -> Setting {
    Setting::Field { member, base: field.base, width: field.width, number }
}

fn byte(member: Option<u8>, place: usize, number: u8) -> Setting {
    field(member, Field::at(place as u8, 1), number.into())
}

/// Changes of the state that take an operation to each of its outcomes, and to their boundaries.
fn hints_for(op: &Op, numbers: &[u8]) -> Vec<Vec<Setting>> {
    let each = |settings: &mut dyn Iterator<Item = Setting>| {
        settings.map(|setting| vec![setting]).collect()
    };
    let around =
        |number: u32| [0, number.wrapping_sub(1), number, number + 1, u32::MAX].into_iter();
    let ends = |first: u8, last: u8| {
        [first.wrapping_sub(1), first, last, last.wrapping_add(1)].into_iter()
    };
    let purse = |coins: Field, amount: u16| {
        let alone = |total| {
            vec![Setting::Roster(None, 0), field(None, coins, 0), field(Some(0), coins, total)]
        };
        around(amount.into()).map(alone).collect()
    };
    let (&Op::Do(action), numbers) = (op, numbers.iter().copied()) else { return Vec::new() };
    match action {
        Action::Teach { spells } => {
            each(&mut spells.classes.into_iter().map(|class| byte(None, Member::CLASS, class)))
        }
        Action::Hurt { damage, .. } => {
            let damage = if let Given::Literal(damage) = damage { damage.into() } else { 1 };
            let well = around(damage).map(|points| {
                vec![byte(None, Member::STATUS, 0), field(None, Field::HIT_POINTS, points)]
            });
            well.chain([0x40, 0x81].map(|status| vec![byte(None, Member::STATUS, status)]))
                .collect()
        }
        Action::ReadVariable { variable } => {
            each(&mut numbers.map(|number| Setting::Variable(variable.0, number)))
        }
        Action::Roll { .. } => {
            let rolls = [None, Some(0), Some(1), Some(2)];
            each(&mut numbers.flat_map(|result| rolls.map(|nth| Setting::Roll { nth, result })))
        }
        Action::ReadField { who, field: read, mask } => {
            let mask = if mask == 0 { 0xFF } else { mask };
            let own = if let Who::Member(number) = who { Some(number - 1) } else { None };
            let settings = |number| match read.byte() {
                Some(place) => {
                    vec![
                        Setting::Bits { byte: place, mask, bits: number },
                        byte(None, place.into(), number),
                        byte(own, place.into(), number),
                    ]
                }
                _ => vec![Setting::Roster(None, number), Setting::Roster(own, number)],
            };
            let settings = numbers.chain([mask, !mask, 23, 24]).flat_map(settings);
            settings
                .map(|setting| own.map(|_| Setting::Size(8)).into_iter().chain([setting]).collect())
                .collect()
        }
        Action::Add { field: changed, amount, .. }
        | Action::Subtract { field: changed, amount, .. } => around(amount.number)
            .filter_map(|number| changed.summed().zip(Some(number)))
            .flat_map(|(changed, number)| {
                [1, 8].map(|size| vec![Setting::Size(size), field(None, changed, number)])
            })
            .collect(),
        Action::CountItem { item } | Action::TakeItem { item } => {
            each(&mut numbers.map(|count| Setting::Carry { item: item.0, count }))
        }
        Action::GiveItem { .. } => each(&mut [true, false].into_iter().map(Setting::PacksFull)),
        Action::PayGold { amount } => purse(Field::GOLD, amount),
        Action::PayGems { amount } => purse(Field::GEMS, amount),
        Action::EraBetween { first, last } => each(&mut ends(first, last).map(Setting::Era)),
        Action::DayIs { days: Days::Between(first, last) } => {
            each(&mut ends(first, last).map(Setting::Day))
        }
        Action::DayIs { .. } => each(&mut (1..=2).map(Setting::Day)),
        Action::PartyIs { test } => {
            let values = test.values().iter().copied().chain([0x10]);
            each(&mut values.flat_map(|value| {
                [None, Some(0)].map(|member| byte(member, test.which as usize, value))
            }))
        }
        Action::TypedIs { word: Some(line) } => {
            let wrong =
                (0..10).map(|place| std::array::from_fn(|i| line[i] ^ u8::from(i == place)));
            each(
                &mut wrong
                    .chain([line.map(|letter| letter.to_ascii_lowercase()), line])
                    .map(Setting::Typed),
            )
        }
        Action::CountSkill { skill } => {
            let with = |count: u8| {
                let nibble = |index: u8| if index < count { skill & 15 } else { !skill & 15 };
                let skills = (0..8)
                    .map(|i| byte(Some(i), Member::SKILLS, nibble(2 * i) << 4 | nibble(2 * i + 1)));
                skills.chain([Setting::Size(8), byte(None, Member::STATUS, 0)]).collect()
            };
            numbers.map(with).collect()
        }
        _ => Vec::new(),
    }
}
