//! Gives each reachable command its meaning in the IR, as one block and any that hang from it.

mod operands;
mod seek;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::sync::Arc;

use evrecomp_runtime::Offset;
use evrecomp_runtime::evd::{self as runtime, FaultKind, Inherit, Opcode};

pub use seek::SeekTable;

use super::decode::{Action, Command, Condition, DefaultCharacter, File, Launch, Operand, decode};
use super::dialect::*;
use crate::ir::{self, BlockId, Builder, Case, Function, Terminator};
use crate::pipeline::Instrumentation;

/// How many rows a script's seeks may have as `match` arms, in all. Further seeks share a table,
/// or many seeks of a long table would need the product of the two.
pub const INLINE_SEEK_ROWS: usize = 4096;

/// The operations of a block, and how it ends.
type Code = (Vec<Op>, Terminator<Evd>);

pub fn lift(
    file: &File,
    instrumentation: &Instrumentation,
    inline_seek_rows: usize,
) -> Function<Evd> {
    let mut builder = Builder::default();
    file.entries().into_iter().for_each(|entry| builder.resume_at(entry));
    let mut seeks = Seeks {
        tables: BTreeMap::new(),
        shared: BTreeSet::new(),
        rows_left: inline_seek_rows,
        most_rows: inline_seek_rows / 8,
    };
    builder.finish(|builder, offset| {
        let (mut ops, terminator) = match decode(file, offset) {
            None => (Vec::new(), Terminator::Return(Exit::Fault(FaultKind::Bounds))),
            Some(command) => {
                let mut lifter = Lifter { builder, file, seeks: &mut seeks, command: &command };
                let code = lifter.action();
                match instrumentation.hooks.get(&offset) {
                    Some(path) => lifter.hooked(path, code),
                    None => code,
                }
            }
        };
        if instrumentation.tracing {
            ops.insert(0, Op::Trace);
        }
        (ops, terminator)
    })
}

struct Seeks {
    /// By mode, and whether exact.
    tables: BTreeMap<(u8, bool), Arc<SeekTable>>,
    /// The tables whose targets have been made resume points.
    shared: BTreeSet<(u8, bool)>,
    rows_left: usize,
    /// For one seek.
    most_rows: usize,
}

struct Lifter<'a> {
    builder: &'a mut Builder<Evd>,
    file: &'a File,
    seeks: &'a mut Seeks,
    command: &'a Command,
}

impl Lifter<'_> {
    fn action(&mut self) -> Code {
        let offset = self.command.offset;
        let ops = match &self.command.action {
            Action::End(condition) => {
                return self.guarded(condition, (Vec::new(), Terminator::Return(Exit::End)));
            }
            Action::Branch { condition, target } => {
                let jump = self.jump(*target);
                return self.guarded(condition, jump);
            }
            Action::Chain(launch) => {
                let chain = Terminator::Return(Exit::Chain(address(launch)));
                return self.guarded(&launch.condition, (Vec::new(), chain));
            }
            Action::Start(launch) => {
                let start =
                    self.then_next(vec![Op::Start(address(launch), Inherit(launch.options))]);
                return self.guarded(&launch.condition, start);
            }
            Action::Stop(launch) => {
                let stop = self.then_next(vec![Op::Stop(address(launch))]);
                return self.guarded(&launch.condition, stop);
            }
            &Action::Seek { mode, exact, key: Some(key) } => return self.seek(mode, exact, key),
            Action::Trigger { arg, words } => vec![trigger(*arg, words)],
            Action::UseEventFile(file) => vec![Op::UseEventFile(*file)],
            &Action::WriteFlags { run, bits } => operands::assignment(
                super::Operator::Copy,
                Operand::Flags(run),
                Operand::Literal(bits.into()),
            ),
            &Action::Expression { operator, destination, source } => {
                operands::assignment(operator, destination, source)
            }
            Action::Defaults { character, name } => {
                let character = character.map(|character| match character {
                    DefaultCharacter::Word(word) => Op::SetCharacter(word),
                    DefaultCharacter::FromValue { value, variant } => Op::SetCharacterFrom(
                        operands::source(Operand::Value(value.into())),
                        variant,
                    ),
                });
                character.into_iter().chain(name.clone().map(Op::SetObjectName)).collect()
            }
            Action::Marker { mode: 2, value } => {
                let words = vec![2 << 28 | value << 8 | u32::from(Opcode::MARKER.0)];
                vec![Op::Engine(vec![EngineCommand { offset, words }])]
            }
            Action::Marker { mode: 7, .. } => vec![Op::PassStopMarker],
            Action::Engine { opcode, arg, operands } => {
                let header = u32::from_le_bytes([opcode.0, operands.len() as u8, *arg, 0]);
                let words = [&[header], &operands[..]].concat();
                vec![Op::Engine(vec![EngineCommand { offset, words }])]
            }
            Action::Nothing(_) | Action::Marker { .. } | Action::Seek { key: None, .. } => {
                Vec::new()
            }
        };
        self.then_next(ops)
    }

    /// The operations, and then the next command: at once, or after a yield.
    fn then_next(&mut self, ops: Vec<Op>) -> Code {
        let Command { next, keep_going, .. } = *self.command;
        let terminator = match keep_going {
            true => Terminator::Goto(self.builder.command(next)),
            false => self.builder.pause(Pause::Frame, next),
        };
        (ops, terminator)
    }

    fn jump(&mut self, target: Offset) -> Code {
        let pays = target <= self.command.offset;
        (Vec::from_iter(pays.then_some(Op::Spend)), Terminator::Goto(self.builder.command(target)))
    }

    fn block(&mut self, (ops, terminator): Code) -> BlockId {
        self.builder.block(self.command.offset, ops, terminator)
    }

    /// `code` if the condition holds, and otherwise the next command.
    fn guarded(&mut self, condition: &Option<Condition>, code: Code) -> Code {
        let Some(condition) = condition else { return code };
        let (ops, condition) = operands::condition(self.command.offset, condition);
        let next = self.then_next(Vec::new());
        (ops, Terminator::Branch { condition, then: self.block(code), otherwise: self.block(next) })
    }

    fn hooked(&mut self, path: &str, code: Code) -> Code {
        let test = Test { at: self.command.offset, question: Question::Hook(path.to_owned()) };
        let (condition, next) = (ir::Condition::test(test), self.then_next(Vec::new()));
        (
            Vec::new(),
            Terminator::Branch { condition, then: self.block(next), otherwise: self.block(code) },
        )
    }

    fn seek(&mut self, mode: u8, exact: bool, key: Operand) -> Code {
        let (key, next, markers) = (operands::source(key), self.command.next, &self.file.markers);
        let table = self.seeks.tables.entry((mode, exact));
        let table = table.or_insert_with(|| Arc::new(SeekTable::new(markers, mode, exact))).clone();
        if table.rows.len() > self.seeks.rows_left.min(self.seeks.most_rows) {
            if self.seeks.shared.insert((mode, exact)) {
                table.rows.iter().for_each(|row| self.builder.resume_at(row.1));
            }
            if table.keys_before().is_some() {
                self.builder.resume_at(next);
            }
            return self.then_next(vec![Op::TableSeek { table, key, next }]);
        }
        self.seeks.rows_left -= table.rows.len();

        // With keep-going set, a jump to the next command is the same as none.
        let before = table.keys_before().map(|keys| (keys, next));
        let rows = before
            .iter()
            .chain(&table.rows)
            .filter(|row| row.1 != next || !self.command.keep_going);
        let mut keys_by_target: BTreeMap<Offset, Vec<_>> = BTreeMap::new();
        for (keys, target) in rows {
            add_keys(keys_by_target.entry(*target).or_default(), keys.clone());
        }
        let mut cases = Vec::new();
        for (target, keys) in keys_by_target {
            let jump = self.jump(target);
            cases.push(Case { keys, target: self.block(jump) });
        }
        cases.sort_by_key(|case| *case.keys[0].start());
        let otherwise = self.then_next(Vec::new());
        (Vec::new(), Terminator::Switch { key, cases, otherwise: self.block(otherwise) })
    }
}

/// Appends higher keys, joining them to the last if they adjoin.
fn add_keys(all: &mut Vec<RangeInclusive<i32>>, keys: RangeInclusive<i32>) {
    let joined = all.pop_if(|last| last.end() + 1 == *keys.start());
    all.push(*joined.as_ref().unwrap_or(&keys).start()..=*keys.end());
}

fn address(launch: &Launch) -> runtime::Launch {
    runtime::Launch(launch.mode, launch.number, launch.character)
}

fn trigger(arg: u8, words: &[u32]) -> Op {
    let (kind, options) = (words[0] as u8, (words[0] >> 16) as u16);
    let frames = || f32::from_bits(words[1]) as i32;
    let trigger = || runtime::Trigger::new(kind, arg, options, &words[1..]);
    match (arg >> 6, kind) {
        (3, _) => Op::CancelWaits(kind),
        (2, runtime::Trigger::TIMER) => Op::SetLastTest(frames() <= 0),
        (2, _) => Op::TestTrigger(trigger()),
        (_, runtime::Trigger::TIMER) => Op::Sleep(frames()),
        _ => Op::Wait(trigger()),
    }
}
