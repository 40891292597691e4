//! What deserves a second look in a script: faults, overlapping commands and dead code.

use std::collections::{BTreeSet, HashMap};

use evrecomp_runtime::Offset;

use super::code::{Code, Lifted};
use super::flow::Ending;
use crate::games::mm2::pool::END_MARK;
use crate::games::{evd, mm2};
use crate::ir::Terminator;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Fault,
    /// From the check of the whole game.
    Reference,
    Overlap,
    Dead,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Warning {
    pub offset: Offset,
    pub kind: Kind,
    pub text: String,
}

/// By offset.
pub fn warnings(code: &Code<'_>) -> Vec<Warning> {
    let reached: BTreeSet<_> = code.flow.commands().collect();
    let mut found = faults(code);
    let mut own = reached.clone();
    code.handovers.iter().for_each(|(offset, _)| _ = own.remove(offset));
    found.extend(overlaps(&code.lifted, &own));

    let is_data = |text: &str| {
        matches!(text.split_whitespace().next(), Some("word" | "byte" | "table" | "marker" | "#"))
    };
    let commands = code.lines.iter().filter(|line| !is_data(&line.text));
    let commands: Vec<_> = commands.filter_map(|line| line.offset).collect();
    for run in commands.split(|offset| reached.contains(offset)) {
        let text = match run.len() {
            0 => continue,
            1 => "nothing leads to this command".into(),
            count => format!("nothing leads to these {count} commands"),
        };
        found.push(Warning { offset: run[0], kind: Kind::Dead, text });
    }
    found.sort();
    found
}

fn faults(code: &Code<'_>) -> Vec<Warning> {
    let mut causes = HashMap::new();
    if let Lifted::Mm2(_, function) = &code.lifted {
        for block in &function.blocks {
            if let Terminator::Return(mm2::dialect::Exit::Fault(kind)) = block.terminator {
                causes.entry(block.offset).or_insert(kind);
            }
        }
    }
    let faulting = code.flow.blocks.iter().filter(|block| block.ending == Some(Ending::Fault));
    let warning = |&offset: &Offset| Warning {
        offset,
        kind: Kind::Fault,
        text: causes.get(&offset).map_or_else(
            || "no whole command lies here".into(),
            |kind| format!("the script {kind}"),
        ),
    };
    faulting.filter_map(|block| block.commands.last()).map(warning).collect()
}

fn overlaps(lifted: &Lifted<'_>, reached: &BTreeSet<Offset>) -> Vec<Warning> {
    let end = |offset| match lifted {
        Lifted::Evd(file, _) => evd::decode(file, offset).map(|command| command.next),
        Lifted::Mm2(record, _) => mm2::decode(record, offset).map(|instruction| instruction.next),
    };
    let mut found = Vec::new();
    let mut warn = |offset, text| found.push(Warning { offset, kind: Kind::Overlap, text });
    for &offset in reached {
        let Some(inside) = end(offset).filter(|&end| end > offset) else { continue };
        let operands = Offset(offset.0 + 1)..inside;
        if let Some(inner) = reached.range(operands.clone()).find(|&&inner| end(inner).is_some()) {
            warn(*inner, format!("this command begins inside the one at {offset}"));
        }
        if let Lifted::Mm2(record, _) = lifted
            && let Some(bytes) = record.bytes.get(operands.start.0 as usize..inside.0 as usize)
            && bytes.contains(&END_MARK)
        {
            warn(offset, "an operand is 0xff, so the next script begins inside this one".into());
        }
    }
    found
}
