//! What deserves a second look in a script: faults, overlapping commands and dead code.

use std::collections::BTreeSet;

use evrecomp_runtime::Offset;

use super::flow::{Ending, Flow};
use crate::tools::asm::{Line, LineKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Fault,
    /// From the check of the whole game.
    Reference,
    Overlap,
    Dead,
}

pub type Warning = (Offset, Kind, String);

pub fn warnings(flow: &Flow, lines: &[Line], overlaps: Vec<(Offset, String)>) -> Vec<Warning> {
    let mut found = Vec::from_iter(overlaps.into_iter().map(|it| (it.0, Kind::Overlap, it.1)));
    for block in &flow.blocks {
        if let (Some(Ending::Fault(cause)), Some(&last)) = (&block.ending, block.commands.last()) {
            found.push((last, Kind::Fault, cause.clone()));
        }
    }
    let reached: BTreeSet<_> = flow.commands().collect();
    let commands = lines.iter().filter(|line| line.kind == LineKind::Command);
    let commands: Vec<_> = commands.filter_map(|line| line.offset).collect();
    for run in commands.split(|offset| reached.contains(offset)) {
        let text = match run.len() {
            0 => continue,
            1 => "nothing leads to this command".into(),
            count => format!("nothing leads to these {count} commands"),
        };
        found.push((run[0], Kind::Dead, text));
    }
    found
}

/// A warning for each command that begins inside another. `end` gives the offset after a whole one.
pub fn overlaps(
    reached: &BTreeSet<Offset>,
    end: impl Fn(Offset) -> Option<Offset>,
) -> Vec<(Offset, String)> {
    let overlap = |&outer: &Offset| {
        let operands = Offset(outer.0 + 1)..end(outer).filter(|&end| end > outer)?;
        let inner = reached.range(operands).find(|&&inner| end(inner).is_some())?;
        Some((*inner, format!("this command begins inside the one at {outer}")))
    };
    reached.iter().filter_map(overlap).collect()
}
