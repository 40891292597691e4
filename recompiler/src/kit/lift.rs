//! Builds a script's blocks by reachability.
//!
//! A command is a run of instructions from one empty stack to the next. Where a jump finds values
//! on the stack, its target gets a further block for that depth.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use evrecomp_runtime::Offset;
use evrecomp_runtime::kit::{Cause, Reader};

use super::code::{Code, Exit, Op, Test};
use super::lifter::{Ending, Lifter, Rules, Run, Target};
use crate::Diagnostic;
use crate::game::Instrumentation;
use crate::ir::{Block, BlockId, Case, Condition, Function, Statement, Terminator};

/// Scripts may share code, and each gets its own copy. This many instructions are allowed for each
/// byte of a source, and [`FREE_INSTRUCTIONS`] more.
const INSTRUCTIONS_PER_BYTE: usize = 4;
const FREE_INSTRUCTIONS: usize = 1 << 16;

/// A source, with what is left of its allowance.
pub struct Parsed<'a> {
    pub(super) rules: Rules,
    pub(super) bytes: &'a [u8],
    /// Each script's number and first byte.
    pub(super) scripts: Vec<(u16, usize)>,
    starts: BTreeSet<usize>,
    allowance: Cell<usize>,
}

impl<'a> Parsed<'a> {
    pub(super) fn new(rules: Rules, bytes: &'a [u8], scripts: Vec<(u16, usize)>) -> Self {
        let allowance = Cell::new(INSTRUCTIONS_PER_BYTE * bytes.len() + FREE_INSTRUCTIONS);
        let starts = scripts.iter().map(|script| script.1).collect();
        Parsed { rules, bytes, scripts, starts, allowance }
    }

    /// Where the script with this number begins.
    pub(super) fn start(&self, number: u16) -> usize {
        let index = self.scripts.binary_search_by_key(&number, |script| script.0);
        self.scripts[index.expect("the source lists the script")].1
    }

    /// The instructions from `at` on, in the script that begins at `start`.
    pub(super) fn run(&self, start: usize, at: usize, depth: usize) -> Result<Run, Diagnostic> {
        let run = Lifter::run(self.rules, Reader::new(self.bytes, start, at), depth);
        let cost = run.instructions.iter().map(|instruction| instruction.1.len().max(1)).sum();
        let left = self.allowance.get().checked_sub(cost).ok_or_else(|| {
            let cause = format!(
                "its scripts share so much code that they have over {INSTRUCTIONS_PER_BYTE} \
                 instructions for each of its bytes"
            );
            Diagnostic::error("too-large", cause).help("check that the file is not damaged")
        })?;
        self.allowance.set(left);
        Ok(run)
    }

    /// Adds the resume point of each wait from `start` up to the next script.
    fn sweep(&self, start: usize, blocks: &mut Blocks) -> Result<(), Diagnostic> {
        let end = self.starts.range(start + 1..).next().map_or(self.bytes.len(), |&next| next);
        let (mut at, mut depth) = (start, 0);
        while at < end {
            let run = self.run(start, at, depth)?;
            match run.ending {
                Ending::Wait(_) | Ending::Maybe(_) => _ = blocks.resume_at(run.next),
                Ending::Fault(_) => break,
                _ => {}
            }
            (at, depth) = (run.next, run.depth);
        }
        Ok(())
    }

    pub(super) fn lift(
        &self,
        number: u16,
        woven: &Instrumentation,
    ) -> Result<Function<Code>, Diagnostic> {
        self.lift_with(number, woven, &mut |_, _| {}, &|_| false)
    }

    /// Also shows each run to `see`, with the byte at which it begins. The script ends at
    /// each offset for which `stops` holds.
    pub(super) fn lift_with(
        &self,
        number: u16,
        woven: &Instrumentation,
        see: &mut dyn FnMut(usize, &Run),
        stops: &dyn Fn(Offset) -> bool,
    ) -> Result<Function<Code>, Diagnostic> {
        let (start, mut blocks) = (self.start(number), Blocks::default());
        let first = blocks.resume_at(start);
        if self.rules.resumes_in_dead_code && !stops(offset(start)) {
            self.sweep(start, &mut blocks)?;
        }
        while let Some((id, at, depth)) = blocks.pending.pop() {
            if stops(offset(at)) {
                let end = Terminator::Return(Exit::End);
                blocks.blocks[id.index()] = Some(block(offset(at), depth == 0, Vec::new(), end));
                continue;
            }
            let run = self.run(start, at, depth)?;
            see(at, &run);
            blocks.fill(id, offset(at), depth == 0, run, woven);
        }
        // The start must be the first resume point, even of a script that jumps back before it.
        if blocks.resume_points.first_key_value().is_some_and(|(_, &block)| block != first) {
            blocks.resume_points.insert(Offset(0), first);
        }
        let resume_points = blocks.resume_points.into_iter().collect();
        Ok(Function { blocks: blocks.blocks.into_iter().flatten().collect(), resume_points })
    }
}

pub(super) fn offset(position: usize) -> Offset {
    Offset(position as i32)
}

#[derive(Default)]
struct Blocks {
    /// `None` until it has been lifted.
    blocks: Vec<Option<Block<Code>>>,
    /// By byte and depth of the stack.
    known: HashMap<(usize, usize), BlockId>,
    pending: Vec<(BlockId, usize, usize)>,
    resume_points: BTreeMap<Offset, BlockId>,
}

impl Blocks {
    fn at(&mut self, position: usize, depth: usize) -> BlockId {
        *self.known.entry((position, depth)).or_insert_with(|| {
            let id = BlockId(self.blocks.len() as u32);
            self.blocks.push(None);
            self.pending.push((id, position, depth));
            id
        })
    }

    fn resume_at(&mut self, position: usize) -> BlockId {
        let block = self.at(position, 0);
        self.resume_points.insert(offset(position), block);
        block
    }

    fn add(&mut self, at: Offset, ops: Vec<Op>, terminator: Terminator<Code>) -> BlockId {
        self.blocks.push(Some(block(at, false, ops, terminator)));
        BlockId(self.blocks.len() as u32 - 1)
    }

    fn fill(
        &mut self,
        id: BlockId,
        at: Offset,
        is_command: bool,
        run: Run,
        woven: &Instrumentation,
    ) {
        let Run { mut ops, ending, depth, last, next, .. } = run;
        let fault = |cause: Cause| Terminator::Return(Exit::Fault(cause, last));
        let branch = |test, then, otherwise| Terminator::Branch {
            condition: Condition::test(test),
            then,
            otherwise,
        };
        let mut terminator = match ending {
            Ending::Jump(target) => Terminator::Goto(self.at(target, depth)),
            Ending::Branch(value, target) => {
                branch(Test::Holds(value), self.at(target, depth), self.at(next, depth))
            }
            Ending::Switch(key, rows, otherwise) => {
                let mut lead = |target: Target| match target {
                    Ok(target) => self.at(target, depth),
                    Err(cause) => self.add(at, Vec::new(), fault(cause)),
                };
                let (mut seen, mut by_target) = (HashSet::new(), HashMap::new());
                let mut cases = Vec::<Case>::new();
                for (key, target) in rows.into_iter().filter(|row| seen.insert(row.0)) {
                    let index = *by_target.entry(target).or_insert_with(|| {
                        cases.push(Case { keys: Vec::new(), target: lead(target) });
                        cases.len() - 1
                    });
                    cases[index].keys.push(key.into()..=key.into());
                }
                Terminator::Switch { key, cases, otherwise: lead(otherwise) }
            }
            Ending::Wait(pause) => {
                self.resume_at(next);
                Terminator::Yield { pause, resume: offset(next) }
            }
            Ending::Maybe(call) => {
                self.resume_at(next);
                let wait = Terminator::Yield { pause: None, resume: offset(next) };
                branch(Test::Suspends(call), self.add(at, Vec::new(), wait), self.at(next, depth))
            }
            Ending::End => Terminator::Return(Exit::End),
            Ending::Fault(cause) => fault(cause),
        };
        if let Some(hook) = woven.hooks.get(&at).filter(|_| is_command) {
            let body = self.add(at, std::mem::take(&mut ops), terminator);
            terminator = branch(Test::Hook(hook.clone()), body, self.at(next, 0));
        }
        if woven.tracing && is_command {
            ops.insert(0, Op::Trace);
        }
        self.blocks[id.index()] = Some(block(at, is_command, ops, terminator));
    }
}

fn block(
    offset: Offset,
    starts_command: bool,
    ops: Vec<Op>,
    terminator: Terminator<Code>,
) -> Block<Code> {
    let statements = ops.into_iter().map(|op| Statement { offset, op }).collect();
    Block {
        offset,
        starts_command,
        statements,
        last_offset: offset,
        joined: Vec::new(),
        terminator,
    }
}
