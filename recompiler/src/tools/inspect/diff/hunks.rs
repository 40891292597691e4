//! The difference between two listings of a script.
//!
//! Lines are first matched without their labels. A matched jump has changed only if its two targets
//! have different matched lines before them, so that neither a move nor an insertion changes it.

use std::collections::HashMap;
use std::ops::Range;

use evrecomp_runtime::Offset;
use imara_diff::{Algorithm, Diff, InternedInput};
use serde::Serialize;

use super::pieces::unlinked;
use crate::Game;
use crate::tools::asm::{Assembly, Line, LineKind};

/// How many unchanged lines are shown on each side of a change.
const CONTEXT: usize = 2;

/// Changes that lie close together.
#[derive(Debug, Serialize)]
pub struct Hunk {
    /// Where it begins in each version.
    pub old_offset: Option<Offset>,
    pub new_offset: Option<Offset>,
    pub lines: Vec<Row>,
}

#[derive(Debug, Serialize)]
pub struct Row {
    #[serde(rename = "in")]
    pub side: Side,
    /// As the new version has it, unless only the old one does.
    pub text: String,
}

/// Which versions have a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Both,
    Old,
    New,
}

/// The stretches of `old` that give way to stretches of `new`.
pub fn edits(old: &[String], new: &[String]) -> Vec<[Range<usize>; 2]> {
    let mut input = InternedInput::default();
    input.update_before(old.iter().map(String::as_str));
    input.update_after(new.iter().map(String::as_str));
    let mut diff = Diff::compute(Algorithm::Myers, &input);
    diff.postprocess_no_heuristic(&input);
    let range = |range: Range<u32>| range.start as usize..range.end as usize;
    diff.hunks().map(|hunk| [hunk.before, hunk.after].map(range)).collect()
}

/// A listing without its labels and blanks.
struct Listing<'a> {
    lines: Vec<&'a Line>,
    /// By the index of the line that follows it.
    labels: HashMap<usize, &'a Line>,
    /// Each line as it is compared, and the indexes of the lines that it leads to.
    keys: Vec<String>,
    targets: Vec<Vec<usize>>,
}

impl<'a> Listing<'a> {
    fn new(game: Game, all: &'a [Line]) -> Self {
        let (mut lines, mut labels, mut places) = (Vec::new(), HashMap::new(), HashMap::new());
        for line in all.iter().filter(|line| !line.text.is_empty()) {
            if let LineKind::Label(offset) = line.kind {
                labels.insert(lines.len(), line);
                places.insert(offset.0 as usize, lines.len());
            } else {
                lines.push(line);
            }
        }
        let assembly = game.tool::<dyn Assembly>().ok();
        let key = |line: &&Line| {
            let gist = assembly.and_then(|assembly| assembly.gist(&line.text));
            unlinked(gist.as_ref().unwrap_or(&line.text), |offset| places.get(&offset).copied())
        };
        let (keys, targets) = lines.iter().map(key).unzip();
        Listing { lines, labels, keys, targets }
    }

    fn offset(&self, index: usize) -> Option<Offset> {
        self.lines[index..].iter().find_map(|line| line.offset)
    }
}

pub fn between(game: Game, old: &[Line], new: &[Line]) -> Vec<Hunk> {
    let (old, new) = (Listing::new(game, old), Listing::new(game, new));
    let (mut matched, mut next) = (Vec::new(), (0, 0));
    let end = [old.lines.len(), new.lines.len()].map(|length| length..length);
    for [before, after] in edits(&old.keys, &new.keys).into_iter().chain([end.clone()]) {
        matched.extend((next.0..before.start).zip(next.1..));
        next = (before.end, after.end);
    }
    let leads_alike = |&&(before, after): &&(usize, usize)| {
        let was = old.targets[before].iter().map(|&to| matched.partition_point(|it| it.0 < to));
        was.eq(new.targets[after].iter().map(|&to| matched.partition_point(|it| it.1 < to)))
    };

    // Each line, with the index that each version has come to.
    let (mut rows, mut next) = (Vec::new(), (0, 0));
    for &(before, after) in matched.iter().filter(leads_alike).chain([&(end[0].end, end[1].end)]) {
        rows.extend((next.0..before).map(|index| (Side::Old, index, next.1)));
        rows.extend((next.1..after).map(|index| (Side::New, before, index)));
        rows.push((Side::Both, before, after));
        next = (before + 1, after + 1);
    }
    rows.pop();

    let changes: Vec<_> = (0..rows.len()).filter(|&index| rows[index].0 != Side::Both).collect();
    let hunk = |changes: &[usize]| {
        let end = rows.len().min(changes[changes.len() - 1] + CONTEXT + 1);
        let (rows, mut lines) = (&rows[changes[0].saturating_sub(CONTEXT)..end], Vec::new());
        for &(side, before, after) in rows {
            let label = new.labels.get(&after).filter(|_| side != Side::Old);
            lines.extend(label.map(|label| Row { side: Side::Both, text: label.text.clone() }));
            let line = if side == Side::Old { old.lines[before] } else { new.lines[after] };
            lines.push(Row { side, text: line.text.clone() });
        }
        Hunk { old_offset: old.offset(rows[0].1), new_offset: new.offset(rows[0].2), lines }
    };
    changes.chunk_by(|a, b| b - a <= 2 * CONTEXT + 1).map(hunk).collect()
}
