//! Finds the loops of one part, and where each block must be placed.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use petgraph::Direction::Incoming;
use petgraph::graph::NodeIndex;
use petgraph::visit::{Control, DfsEvent, depth_first_search};

use crate::ir::cfg::{Cfg, Node};
use crate::ir::{BlockId, Dialect, Function};

/// Each vector is indexed by graph node.
pub struct Analysis<'a> {
    pub cfg: &'a Cfg,
    /// Topological without the back edges, and otherwise by offset.
    pub order: Vec<NodeIndex>,
    pub is_loop: Vec<bool>,
    /// Whether the node is written in place of the one edge that leads to it.
    pub is_inline: Vec<bool>,
    /// The joins that come after the node's own code, in order.
    pub joins: Vec<Vec<NodeIndex>>,
    /// For a loop header, what comes after the loop, in order.
    pub exits: Vec<Vec<NodeIndex>>,
    /// The entry or join directly under the dispatch that dominates the node.
    pub region: Vec<NodeIndex>,
}

impl<'a> Analysis<'a> {
    /// Fails with the blocks at which a loop can be entered from the side.
    pub fn new<D: Dialect>(
        function: &Function<D>,
        cfg: &'a Cfg,
    ) -> Result<Self, BTreeSet<BlockId>> {
        let (graph, count) = (&cfg.graph, cfg.graph.node_count());
        let dominators = cfg.dominators();
        let mut retreating = Vec::new();
        depth_first_search(graph, Some(cfg.dispatch()), |event| {
            if let DfsEvent::BackEdge(from, to) = event {
                retreating.push((from, to));
            }
            Control::<()>::Continue
        });
        let dominates =
            |a, b| dominators.dominators(b).is_some_and(|mut above| above.any(|node| node == a));
        let side_entries: BTreeSet<_> = retreating
            .iter()
            .filter(|&&(from, to)| !dominates(to, from))
            .filter_map(|edge| cfg.block(edge.1))
            .collect();
        if !side_entries.is_empty() {
            return Err(side_entries);
        }

        let mut ways_in: Vec<_> = graph
            .node_indices()
            .map(|node| graph.neighbors_directed(node, Incoming).count())
            .collect();
        let mut latches = vec![Vec::new(); count];
        for (from, header) in retreating {
            ways_in[header.index()] -= 1;
            latches[header.index()].push(from);
        }
        let order = forward_order(cfg, ways_in.clone());
        let loops = Loops::find(cfg, &order, &latches);

        let mut analysis = Analysis {
            cfg,
            order: Vec::new(),
            is_loop: latches.iter().map(|latches| !latches.is_empty()).collect(),
            is_inline: vec![false; count],
            joins: vec![Vec::new(); count],
            exits: vec![Vec::new(); count],
            region: graph.node_indices().collect(),
        };
        for &node in &order {
            let Some(above) =
                dominators.immediate_dominator(node).filter(|&above| above != cfg.dispatch())
            else {
                continue;
            };
            analysis.region[node.index()] = analysis.region[above.index()];
            let single = ways_in[node.index()] == 1;
            let bare_return =
                single && cfg.block(node).is_some_and(|block| function[block].only_leaves());
            match loops.outermost_left(above, node) {
                Some(header) if !bare_return => analysis.exits[header.index()].push(node),
                _ if single => analysis.is_inline[node.index()] = true,
                _ => analysis.joins[above.index()].push(node),
            }
        }
        analysis.order = order;
        Ok(analysis)
    }

    /// Whether a block of this part leads to `block`, so that giving it an arm would move it.
    pub fn can_cut(&self, block: BlockId) -> bool {
        let sources = self
            .cfg
            .node(block)
            .into_iter()
            .flat_map(|node| self.cfg.graph.neighbors_directed(node, Incoming));
        sources.into_iter().any(|source| matches!(self.cfg.graph[source], Node::Block(_)))
    }
}

/// Kahn's algorithm, taking the lowest node first: blocks are numbered by offset.
fn forward_order(cfg: &Cfg, mut ways_in: Vec<usize>) -> Vec<NodeIndex> {
    let (mut order, mut ready) = (Vec::new(), BinaryHeap::from([Reverse((false, cfg.dispatch()))]));
    while let Some(Reverse((_, node))) = ready.pop() {
        order.push(node);
        for next in cfg.graph.neighbors(node) {
            // A count that is already 0 belongs to a loop header, met again by a back edge.
            if let Some(left) = ways_in[next.index()].checked_sub(1) {
                ways_in[next.index()] = left;
                ready.extend((left == 0).then_some(Reverse((cfg.block(next).is_some(), next))));
            }
        }
    }
    order
}

/// The nest of natural loops, each known by its header.
struct Loops {
    innermost: Vec<Option<NodeIndex>>,
    /// For a header, the loop around its own.
    parent: Vec<Option<NodeIndex>>,
}

impl Loops {
    fn find(cfg: &Cfg, order: &[NodeIndex], latches: &[Vec<NodeIndex>]) -> Loops {
        let mut loops =
            Loops { innermost: vec![None; latches.len()], parent: vec![None; latches.len()] };
        // Outer headers come first, so inner loops overwrite them.
        for &header in order.iter().filter(|header| !latches[header.index()].is_empty()) {
            loops.parent[header.index()] = loops.innermost[header.index()].replace(header);
            let mut pending = latches[header.index()].clone();
            while let Some(node) = pending.pop() {
                if loops.innermost[node.index()].replace(header) != Some(header) {
                    pending.extend(cfg.graph.neighbors_directed(node, Incoming));
                }
            }
        }
        loops
    }

    fn around(&self, node: NodeIndex) -> impl Iterator<Item = NodeIndex> + '_ {
        std::iter::successors(self.innermost[node.index()], |header| self.parent[header.index()])
    }

    /// The outermost loop that holds `from` but not `to`.
    fn outermost_left(&self, from: NodeIndex, to: NodeIndex) -> Option<NodeIndex> {
        let kept = self.around(to).find(|&header| header != to);
        self.around(from).take_while(|&header| Some(header) != kept).last()
    }
}
