//! Which row each node is in, and where along it.

use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::DfsPostOrder;

use super::Rectangle;

const GAP: i64 = 28;
/// How far a node may be from the axis before it is pulled back.
const DRIFT: i64 = 400;

pub struct Rows {
    pub row_of: Vec<usize>,
    pub members: Vec<Vec<usize>>,
}

impl Rows {
    /// Every edge leads to a later row, except those that close a loop.
    pub fn new(count: usize, edges: &[(usize, usize)]) -> Rows {
        let mut graph = DiGraph::<(), (), usize>::with_capacity(count, edges.len());
        (0..count).for_each(|_| _ = graph.add_node(()));
        graph.extend_with_edges(edges);
        let (mut search, mut finished) = (DfsPostOrder::empty(&graph), Vec::new());
        for root in 0..count {
            search.move_to(NodeIndex::new(root));
            finished.extend(std::iter::from_fn(|| search.next(&graph)));
        }
        let (mut row_of, mut is_placed) = (vec![0; count], vec![false; count]);
        let mut members = Vec::<Vec<_>>::new();
        for &node in finished.iter().rev() {
            let row = row_of[node.index()];
            is_placed[node.index()] = true;
            members.resize(members.len().max(row + 1), Vec::new());
            members[row].push(node.index());
            for next in graph.neighbors(node).filter(|next| !is_placed[next.index()]) {
                row_of[next.index()] = row_of[next.index()].max(row + 1);
            }
        }
        Rows { row_of, members }
    }

    /// Sets each node's `x`: as near to the middle of its parents as its neighbours allow.
    pub fn spread(&self, nodes: &mut [Rectangle], edges: &[(usize, usize)]) {
        let mut parents = vec![Vec::new(); nodes.len()];
        for &(from, to) in edges.iter().filter(|e| self.row_of[e.0] + 1 == self.row_of[e.1]) {
            parents[to].push(from);
        }
        for members in &self.members {
            let wish = |&node: &usize| {
                let sum: i64 = parents[node].iter().map(|&parent| nodes[parent].centre()).sum();
                // The pull towards the axis keeps a long chain of branches from drifting away.
                let mean = sum / parents[node].len().max(1) as i64;
                (if mean.abs() > DRIFT { mean * 3 / 4 } else { mean }, node)
            };
            let mut wishes: Vec<_> = members.iter().map(wish).collect();
            wishes.sort_unstable();

            // Pool adjacent violators: neighbours that collide move as one, by their mean wish.
            let (mut groups, mut packed) = (Vec::<(i64, i64)>::new(), 0);
            for &(centre, node) in &wishes {
                nodes[node].x = packed;
                packed += nodes[node].width + GAP;
                let (mut sum, mut count) = (centre - nodes[node].centre(), 1);
                while let Some(before) = groups.pop_if(|group| group.0 / group.1 > sum / count) {
                    (sum, count) = (sum + before.0, count + before.1);
                }
                groups.push((sum, count));
            }
            let shifts =
                groups.iter().flat_map(|&(sum, count)| (0..count).map(move |_| sum / count));
            wishes.iter().zip(shifts).for_each(|(wish, shift)| nodes[wish.1].x += shift);
        }
    }
}
