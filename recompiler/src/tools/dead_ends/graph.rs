//! All of a game's commands as one graph, with what each reads and writes.

use std::collections::{BTreeMap, HashMap};

use evrecomp_runtime::Offset;

use crate::Diagnostic;
use crate::ir::{Dialect, Function, Terminator};
use crate::symbols::Kind;
use crate::tools::inspect::ScriptIndex;

/// A graph of more commands is refused.
const MOST_NODES: usize = 4_000_000;

/// A part of the state. A game may make up kinds for what has no number.
pub type Atom = (Kind, u32);

/// As an atom's number: whichever one of its kind the run picks.
pub const ANY: u32 = u32::MAX;

/// A bit for each of a game's registers. They are followed along paths, so that a test of one
/// depends only on the commands whose result can come to it.
pub type Registers = u8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(u32);

/// A command.
#[derive(Debug)]
pub struct Node {
    pub script: ScriptIndex,
    pub offset: Offset,
    /// Stands for the statement, if this is a test of the engine's that no trace shows.
    pub caption: Option<&'static str>,
    /// What can run next, at once or after a wait.
    pub next: Vec<NodeId>,
    pub reads: Vec<Atom>,
    pub writes: Vec<Atom>,
    pub uses: Registers,
    /// The registers that it may write, and those of them that it always does.
    pub defines: Registers,
    pub kills: Registers,
}

pub struct Graph {
    nodes: Vec<Node>,
    commands: HashMap<(ScriptIndex, Offset), NodeId>,
    /// Where the player can set a script off.
    pub entries: Vec<NodeId>,
    /// The registers that keep their value from one script to the next.
    pub lasting: Registers,
}

impl NodeId {
    /// Where scripts end.
    pub const END: NodeId = NodeId(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Default for Graph {
    fn default() -> Graph {
        let (nodes, commands, entries) = Default::default();
        let mut graph = Graph { nodes, commands, entries, lasting: 0 };
        graph.add(ScriptIndex(usize::MAX), Offset(0));
        graph
    }
}

impl Graph {
    /// A node that is no command, and leads nowhere yet.
    pub fn add(&mut self, script: ScriptIndex, offset: Offset) -> NodeId {
        let (caption, next, reads, writes, uses, defines, kills) = Default::default();
        self.nodes.push(Node {
            script,
            offset,
            caption,
            next,
            reads,
            writes,
            uses,
            defines,
            kills,
        });
        NodeId(self.nodes.len() as u32 - 1)
    }

    /// Adds a node for each command of a script as it was lifted. Every exit leads to the end.
    pub fn add_script<D: Dialect>(
        &mut self,
        script: ScriptIndex,
        function: &Function<D>,
    ) -> Result<BTreeMap<Offset, NodeId>, Diagnostic> {
        let firsts = || function.blocks.iter().filter(|block| block.starts_command);
        let ids: BTreeMap<_, _> =
            firsts().map(|it| (it.offset, self.add(script, it.offset))).collect();
        if self.nodes.len() > MOST_NODES {
            let cause = format!("the scripts reach more than {MOST_NODES} commands");
            return Err(Diagnostic::error("too-large", cause).help("give only a part of the game"));
        }
        for first in firsts() {
            let (mut pending, mut next) = (vec![first], Vec::new());
            while let Some(block) = pending.pop() {
                match block.terminator {
                    Terminator::Yield { resume, .. } => next.extend(ids.get(&resume)),
                    Terminator::Return(_) => next.push(NodeId::END),
                    _ => {}
                }
                for to in block.terminator.successors().map(|to| &function[to]) {
                    if to.starts_command { next.push(ids[&to.offset]) } else { pending.push(to) }
                }
            }
            next.sort_unstable();
            next.dedup();
            self[ids[&first.offset]].next = next;
        }
        self.commands.extend(ids.iter().map(|(&offset, &id)| ((script, offset), id)));
        Ok(ids)
    }

    pub fn command(&self, script: ScriptIndex, offset: Offset) -> Option<NodeId> {
        self.commands.get(&(script, offset)).copied()
    }

    /// All but the end.
    pub fn ids(&self) -> impl Iterator<Item = NodeId> + use<> {
        (1..self.nodes.len() as u32).map(NodeId)
    }

    /// A table with an entry for each node.
    pub(super) fn table<T: Clone>(&self, entry: T) -> Vec<T> {
        vec![entry; self.nodes.len()]
    }

    /// Each node after those that it leads to, except around a loop.
    pub(super) fn postorder(&self) -> Vec<NodeId> {
        let (mut order, mut seen) = (Vec::new(), self.table(false));
        seen[NodeId::END.index()] = true;
        let mut stack = Vec::new();
        for root in self.entries.iter().copied().chain(self.ids()) {
            stack.extend((!std::mem::replace(&mut seen[root.index()], true)).then_some((root, 0)));
            while let Some((id, taken)) = stack.pop() {
                let Some(&next) = self[id].next.get(taken) else {
                    order.push(id);
                    continue;
                };
                stack.push((id, taken + 1));
                stack.extend(
                    (!std::mem::replace(&mut seen[next.index()], true)).then_some((next, 0)),
                );
            }
        }
        order
    }
}

impl std::ops::Index<NodeId> for Graph {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }
}

impl std::ops::IndexMut<NodeId> for Graph {
    fn index_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id.index()]
    }
}
