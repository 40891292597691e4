//! Finds waiting loops: yields that a slice reaches from their own resume point without changing
//! anything. Such a slot can sleep until something that the loop reads is different.

use std::collections::BTreeSet;

use evrecomp_runtime::evd::Watch;

use crate::games::evd::dialect::*;
use crate::ir::{Block, BlockId, Function, Terminator};

/// Giving up on a yield with more edges behind it than this keeps the pass linear.
const MOST_EDGES: usize = 128;

pub fn find_waiting_loops(function: &mut Function<Evd>) {
    let sources = function.predecessors();
    for site in function.block_ids() {
        if let Terminator::Yield { resume, .. } = function[site].terminator
            && let Some(watches) = watches(function, &sources, function.block_at(resume), site)
        {
            function[site].terminator = Terminator::Yield { pause: Pause::Idle(watches), resume };
        }
    }
}

/// What the paths from `entry` to `site` read, if there are any and all of them are quiet.
fn watches(
    function: &Function<Evd>,
    sources: &[Vec<BlockId>],
    entry: BlockId,
    site: BlockId,
) -> Option<Vec<Watch>> {
    let (mut behind, mut pending, mut edges) = (BTreeSet::new(), vec![site], 0);
    while let Some(block) = pending.pop() {
        if behind.insert(block) {
            edges += sources[block.index()].len();
            if edges > MOST_EDGES {
                return None;
            }
            pending.extend(&sources[block.index()]);
        }
    }
    if !behind.contains(&entry) {
        return None;
    }
    let (mut watches, mut pending) = (BTreeSet::new(), vec![entry]);
    while let Some(block) = pending.pop() {
        if behind.remove(&block) {
            watch_block(&function[block], block == entry, &mut watches)?;
            pending.extend(function[block].terminator.successors());
        }
    }
    let mut watches: Vec<_> = watches.into_iter().collect();
    watches.dedup_by(|later, earlier| match (earlier, later) {
        (Watch::Buttons(mask), Watch::Buttons(more)) => {
            *mask |= *more;
            true
        }
        _ => false,
    });
    Some(watches)
}

fn watch_block(block: &Block<Evd>, is_entry: bool, watches: &mut BTreeSet<Watch>) -> Option<()> {
    for (index, statement) in block.statements.iter().enumerate() {
        match &statement.op {
            Op::Spend => {}
            Op::Engine(run) => {
                watches.extend(run.iter().map(|command| Watch::Command(command.opcode())))
            }
            // It sets value 1101, but before anything can read the old one.
            Op::TestTrigger(_) if is_entry && index == 0 => _ = watches.insert(Watch::Answers),
            _ => return None,
        }
    }
    match &block.terminator {
        Terminator::Branch { condition, .. } => condition
            .tests()
            .into_iter()
            .try_for_each(|test| watch_question(&test.question, watches)),
        Terminator::Switch { key, .. } => watch_source(*key, watches),
        _ => Some(()),
    }
}

fn watch_question(question: &Question, watches: &mut BTreeSet<Watch>) -> Option<()> {
    match question {
        &Question::Compare(Source::Time(fields), _, Source::Literal(mark)) => {
            watches.insert(Watch::TimeAgainst(fields, mark))
        }
        &Question::Compare(Source::Time(fields), _, Source::Store(Store::Local(index))) => {
            watches.insert(Watch::TimeAgainstLocal(fields, index))
        }
        &Question::Compare(Source::Time(fields), _, Source::Store(Store::Global(value))) => {
            watches.insert(Watch::TimeAgainstValue(fields, value))
        }
        &Question::Compare(left, _, right) => {
            return watch_source(left, watches).and(watch_source(right, watches));
        }
        &Question::Flag(flag) => watches.insert(Watch::Flags(flag, 1)),
        Question::Buttons(Buttons { mask, unless, .. }) => {
            watches.extend(unless.iter().map(|&(flag, _)| Watch::Flags(flag, 1)));
            watches.insert(Watch::Buttons(unless.iter().fold(*mask, |mask, more| mask | more.1)))
        }
        Question::Engine { .. } => watches.insert(Watch::Answers),
        _ => return None,
    };
    Some(())
}

fn watch_source(source: Source, watches: &mut BTreeSet<Watch>) -> Option<()> {
    watches.extend(match source {
        // Only the slot's own slices change these.
        Source::Literal(_)
        | Source::Store(Store::Local(_))
        | Source::Waiting
        | Source::LastTest => None,
        Source::Store(Store::Flags(first, count)) => Some(Watch::Flags(first, count)),
        Source::Store(Store::Global(value)) => Some(Watch::Value(value)),
        Source::Time(fields) => Some(Watch::Time(fields)),
        Source::SecondOfDay => Some(Watch::Time(0b0111)),
        Source::Engine { .. } => Some(Watch::Answers),
        Source::Random | Source::Refused | Source::Store(Store::Property(..)) => return None,
    });
    Some(())
}
