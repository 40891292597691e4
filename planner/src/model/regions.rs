//! The ground with everything merged that the party can freely walk about in.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::ground::{Gate, Ground, Node};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Border {
    pub from: u32,
    pub to: u32,
    pub gate: Gate,
}

pub struct Regions {
    /// By node.
    region: Vec<u32>,
    /// By the region that they lead out of.
    pub exits: Vec<Vec<Border>>,
    /// By gate.
    pub gated: Vec<Vec<Border>>,
}

impl Regions {
    pub fn new(ground: &Ground) -> Regions {
        let nodes = (0..ground.len() as u32).map(Node);
        let edges =
            nodes.flat_map(|from| ground.forward.of(from).iter().map(move |edge| (from, edge)));
        let edges = edges.filter(|(_, edge)| {
            edge.cost.usual.is_some() && ![Gate::SHUT, Gate::AWAY].contains(&edge.gate)
        });
        let mut graph = DiGraph::<(), ()>::with_capacity(ground.len(), ground.forward.all.len());
        (0..ground.len()).for_each(|_| _ = graph.add_node(()));
        for (from, edge) in edges.clone().filter(|(_, edge)| edge.gate == Gate::OPEN) {
            graph.add_edge(NodeIndex::new(from.index()), NodeIndex::new(edge.to.index()), ());
        }
        let (components, mut region) = (kosaraju_scc(&graph), vec![0; ground.len()]);
        for (number, component) in (0..).zip(&components) {
            component.iter().for_each(|node| region[node.index()] = number);
        }
        let borders = edges.map(|(from, edge)| Border {
            from: region[from.index()],
            to: region[edge.to.index()],
            gate: edge.gate,
        });
        let mut borders: Vec<_> = borders.filter(|border| border.from != border.to).collect();
        borders.sort_unstable();
        borders.dedup();
        let (mut exits, mut gated) =
            (vec![Vec::new(); components.len()], vec![Vec::new(); ground.gates.len()]);
        for border in borders {
            exits[border.from as usize].push(border);
            gated[border.gate.index()].push(border);
        }
        Regions { region, exits, gated }
    }

    pub fn of(&self, node: Node) -> u32 {
        self.region[node.index()]
    }

    /// Whether open gates lead from a node to any of these regions.
    pub fn connect(&self, from: Node, to: &[u32], is_open: impl Fn(Gate) -> bool) -> bool {
        let (mut seen, mut pending) = (vec![false; self.exits.len()], vec![self.of(from)]);
        seen[pending[0] as usize] = true;
        while let Some(region) = pending.pop() {
            let passed = self.exits[region as usize].iter().filter(|border| {
                is_open(border.gate) && !std::mem::replace(&mut seen[border.to as usize], true)
            });
            pending.extend(passed.map(|border| border.to));
        }
        to.iter().any(|&region| seen[region as usize])
    }

    pub fn of_all(&self, nodes: &[Node]) -> Vec<u32> {
        let mut regions: Vec<_> = nodes.iter().map(|&node| self.of(node)).collect();
        regions.sort_unstable();
        regions.dedup();
        regions
    }
}
