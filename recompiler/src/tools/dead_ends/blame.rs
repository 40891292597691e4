//! Which tests keep a lost goal out of reach.
//!
//! Some command that writes what the goal reads never runs. A test that does run stands before it,
//! and never goes that way. What the test reads is then followed in the same way.

use std::collections::{BTreeSet, VecDeque};

use super::graph::{ANY, Atom, NodeId};
use super::slice::Slice;

pub struct Blocker {
    /// The commands whose result is tested, and last the test. None if nothing leads to `guarded`.
    pub test: Vec<NodeId>,
    /// The write that never runs.
    pub guarded: NodeId,
}

/// The tests nearest to the goal come first. `ran` is all that can still run.
pub fn blockers(slice: &Slice, goal: Vec<Atom>, ran: impl Iterator<Item = NodeId>) -> Vec<Blocker> {
    let (graph, mut ran) = (&slice.graph, BTreeSet::from_iter(ran));
    let reached = ran.iter().flat_map(|&id| &graph[id].next).chain(&graph.entries);
    ran.extend(Vec::from_iter(reached.copied().filter(|&id| graph[id].caption.is_some())));

    let idle = Vec::from_iter(slice.ids().filter(|id| !ran.contains(id)));
    let (mut wanted, mut asked, mut seen) =
        (VecDeque::from(goal), BTreeSet::new(), BTreeSet::new());
    let mut found = Vec::new();
    while let Some((kind, number)) = wanted.pop_front() {
        if !asked.insert((kind, number)) {
            continue;
        }
        let fits = |it: &Atom| it.0 == kind && (it.1 == number || it.1 == ANY || number == ANY);
        for &guarded in idle.iter().filter(|&&id| graph[id].writes.iter().any(fits)) {
            let (mut pending, mut is_explained) = (vec![guarded], false);
            let mut own = BTreeSet::new();
            while let Some(id) = pending.pop() {
                if !own.insert(id) {
                    continue;
                }
                if !seen.insert(id) {
                    is_explained = true;
                } else if ran.contains(&id) {
                    let test = sources(slice, id, &ran);
                    wanted.extend(test.iter().flat_map(|&id| &graph[id].reads));
                    found.push(Blocker { test, guarded });
                    is_explained = true;
                } else {
                    pending.extend(&slice.before[id.index()]);
                }
            }
            if !is_explained {
                // What would start the script is the next thing to ask about.
                wanted.push_back((super::slice::RUNNING, graph[guarded].script.0 as u32));
                found.push(Blocker { test: Vec::new(), guarded });
            }
        }
    }
    found
}

/// The commands that give a test its registers, in order, and then the test.
fn sources(slice: &Slice, test: NodeId, ran: &BTreeSet<NodeId>) -> Vec<NodeId> {
    let (mut found, mut seen) = (BTreeSet::new(), BTreeSet::new());
    let mut pending = vec![(test, slice.graph[test].uses)];
    while let Some((id, wanted)) = pending.pop().filter(|it| it.1 != 0) {
        for &earlier in slice.before[id.index()].iter().filter(|&id| ran.contains(id)) {
            let node = &slice.graph[earlier];
            let gives = node.defines & wanted != 0;
            found.extend(gives.then_some(earlier));
            let wanted = wanted & !node.kills | if gives { node.uses } else { 0 };
            pending.extend(
                (wanted != 0 && seen.insert((earlier, wanted))).then_some((earlier, wanted)),
            );
        }
    }
    let mut found = Vec::from_iter(found.into_iter().filter(|&id| id != test));
    found.sort_by_key(|&id| (slice.graph[id].script, slice.graph[id].offset));
    found.push(test);
    found
}
