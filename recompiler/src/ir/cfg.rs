//! A function's control-flow graph, as petgraph sees it.
//!
//! Node 0 is the dispatch on resume. Each way in has a node of its own between the dispatch and
//! its block, so a block that is both an entry and a jump target shows as the join that it is.

use std::collections::HashMap;

use petgraph::algo::dominators::{self, Dominators};
use petgraph::graph::{DiGraph, NodeIndex};

use crate::ir::{Arm, BlockId, Dialect, Function};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Node {
    #[default]
    Dispatch,
    Entry(Arm),
    Block(BlockId),
}

pub struct Cfg {
    pub graph: DiGraph<Node, ()>,
    nodes: HashMap<BlockId, NodeIndex>,
}

impl Cfg {
    /// The graph of `blocks`, entered at `entries`. It has the edges to the blocks that `keeps`.
    pub fn new<D: Dialect>(
        function: &Function<D>,
        blocks: &[BlockId],
        entries: impl IntoIterator<Item = (Arm, BlockId)>,
        keeps: impl Fn(BlockId) -> bool,
    ) -> Cfg {
        let mut graph = DiGraph::with_capacity(2 * blocks.len(), 3 * blocks.len());
        let dispatch = graph.add_node(Node::Dispatch);
        let nodes: HashMap<_, _> =
            blocks.iter().map(|&block| (block, graph.add_node(Node::Block(block)))).collect();
        for (arm, block) in entries {
            let entry = graph.add_node(Node::Entry(arm));
            graph.extend_with_edges([(dispatch, entry), (entry, nodes[&block])]);
        }
        for block in blocks {
            let targets = function[*block].terminator.successors().filter(|&target| keeps(target));
            graph.extend_with_edges(
                targets.filter_map(|target| Some((nodes[block], *nodes.get(&target)?))),
            );
        }
        Cfg { graph, nodes }
    }

    pub fn dispatch(&self) -> NodeIndex {
        NodeIndex::new(0)
    }

    pub fn node(&self, block: BlockId) -> Option<NodeIndex> {
        self.nodes.get(&block).copied()
    }

    pub fn block(&self, node: NodeIndex) -> Option<BlockId> {
        match self.graph[node] {
            Node::Block(block) => Some(block),
            _ => None,
        }
    }

    pub fn dominators(&self) -> Dominators<NodeIndex> {
        dominators::simple_fast(&self.graph, self.dispatch())
    }
}

impl Node {
    pub fn arm(self) -> Option<Arm> {
        match self {
            Node::Entry(arm) => Some(arm),
            _ => None,
        }
    }
}
