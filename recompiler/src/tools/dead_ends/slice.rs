//! The part of a game that a goal depends on: a backward slice.
//!
//! A command matters if it writes something that matters, or if the next command that matters
//! depends on which way it goes. What it reads then matters too. Each round is linear in the game,
//! and there is one for each link in the longest chain of dependences.

use std::collections::BTreeSet;

use super::graph::{ANY, Atom, Graph, NodeId, Registers};
use crate::symbols::Kind;
use crate::tools::inspect::ScriptIndex;

/// The kind of atom that says whether a script is running. It matters if a command of it does.
pub const RUNNING: Kind = Kind("running");

pub struct Slice {
    pub graph: Graph,
    pub atoms: BTreeSet<Atom>,
    /// The registers in which one script leaves something that matters for another.
    pub carried: Registers,
    matters: Vec<bool>,
    leads: Vec<bool>,
    pub(super) before: Vec<Vec<NodeId>>,
}

impl Slice {
    pub fn new(graph: Graph, goal: impl IntoIterator<Item = Atom>) -> Slice {
        let (matters, leads, mut before) =
            (graph.table(false), graph.table(false), graph.table(Vec::new()));
        for id in graph.ids() {
            graph[id].next.iter().for_each(|next| before[next.index()].push(id));
        }
        let (order, mut live) = (graph.postorder(), graph.table(0));
        let atoms = goal.into_iter().collect();
        let mut slice = Slice { graph, atoms, carried: 0, matters, leads, before };
        while slice.round(&order, &mut live) {}
        slice
    }

    /// Says whether anything was added. `live` has the registers that matter before each node.
    fn round(&mut self, order: &[NodeId], live: &mut [Registers]) -> bool {
        // The next node that matters. The way back to a loop's head counts as one, since a test
        // that only repeats the loop decides whether anything follows.
        let mut first: Vec<_> = [NodeId::END].into_iter().chain(self.graph.ids()).collect();
        let mut has_grown = false;
        for &id in order {
            let node = &self.graph[id];
            let ahead =
                |next: &NodeId| if self.leads(*next) { first[next.index()] } else { NodeId::END };
            let way = node.next.first().map_or(NodeId::END, ahead);
            let after = node.next.iter().fold(0, |all, next| all | live[next.index()]);
            let matters = self.matters(id)
                || node.defines & after != 0
                || node.next.iter().any(|next| ahead(next) != way)
                || node.writes.iter().any(|&atom| self.has(atom));
            first[id.index()] = if matters { id } else { way };
            let now = after & !node.kills | if matters { node.uses } else { 0 };
            has_grown |= now & !live[id.index()] != 0;
            live[id.index()] |= now;
            if matters && !self.matters(id) {
                has_grown = true;
                self.add(id);
            }
        }
        let at_entries = self.graph.entries.iter().fold(0, |all, entry| all | live[entry.index()]);
        self.carried = at_entries & self.graph.lasting;
        live[NodeId::END.index()] = self.carried;
        has_grown
    }

    fn add(&mut self, id: NodeId) {
        self.matters[id.index()] = true;
        self.atoms.extend(&self.graph[id].reads);
        self.atoms.insert((RUNNING, self.graph[id].script.0 as u32));
        let mut pending = vec![id];
        while let Some(id) = pending.pop() {
            if !std::mem::replace(&mut self.leads[id.index()], true) {
                pending.extend(&self.before[id.index()]);
            }
        }
    }

    /// Whether the goal depends on this.
    pub fn has(&self, (kind, number): Atom) -> bool {
        match number {
            ANY => self.numbers(kind).next().is_some(),
            _ => self.atoms.contains(&(kind, number)) || self.atoms.contains(&(kind, ANY)),
        }
    }

    pub fn numbers(&self, kind: Kind) -> impl Iterator<Item = u32> {
        self.atoms.range((kind, 0)..=(kind, ANY)).map(|atom| atom.1)
    }

    pub fn has_script(&self, script: ScriptIndex) -> bool {
        self.has((RUNNING, script.0 as u32))
    }

    pub fn matters(&self, id: NodeId) -> bool {
        self.matters[id.index()]
    }

    /// Whether this node or one after it matters.
    pub fn leads(&self, id: NodeId) -> bool {
        self.leads[id.index()]
    }

    /// The nodes that matter.
    pub fn ids(&self) -> impl Iterator<Item = NodeId> {
        self.graph.ids().filter(|&id| self.matters(id))
    }
}
