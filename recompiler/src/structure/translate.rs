//! Writes one part as a tree, with a label only where falling through will not do.
//!
//! The recursion is as deep as the part is long, which the split has bounded.

use std::collections::{BTreeMap, BTreeSet};

use petgraph::graph::NodeIndex;
use petgraph::unionfind::UnionFind;
use petgraph::visit::EdgeRef;

use super::flatten::dispatch;
use super::{Analysis, Label, Node};
use crate::ir::cfg;
use crate::ir::{Arm, BlockId, Dialect, Function, Terminator};

pub fn translate<D: Dialect>(
    function: &Function<D>,
    analysis: &Analysis<'_>,
    cut: &BTreeSet<BlockId>,
) -> Vec<Node> {
    let (graph, region) = (&analysis.cfg.graph, &analysis.region);
    let regions: Vec<_> =
        analysis.order[1..].iter().copied().filter(|&node| region[node.index()] == node).collect();
    let links: Vec<_> = graph
        .edge_references()
        .map(|edge| (region[edge.source().index()], region[edge.target().index()]))
        .filter(|&(from, to)| from != to && from != analysis.cfg.dispatch())
        .collect();
    let mut translator =
        Translator { function, analysis, cut, loops: Vec::new(), broken: BTreeSet::new() };
    translator.regions(&regions, &links, None).nodes
}

#[derive(Default)]
struct Code {
    nodes: Vec<Node>,
    /// Whether control can run off the end.
    falls: bool,
}

impl Code {
    fn jump(node: Node) -> Code {
        Code { nodes: vec![node], falls: false }
    }

    fn then(mut self, rest: Code) -> Code {
        self.nodes.extend(rest.nodes);
        Code { nodes: self.nodes, falls: rest.falls }
    }
}

/// In each method, `next` is the block that running off the end of the result leads to.
struct Translator<'a, D: Dialect> {
    function: &'a Function<D>,
    analysis: &'a Analysis<'a>,
    cut: &'a BTreeSet<BlockId>,
    /// The enclosing loops: the header, what follows the loop, and whether a break leaves it.
    loops: Vec<(BlockId, Option<BlockId>, bool)>,
    /// The followers of the scopes that a break leaves.
    broken: BTreeSet<BlockId>,
}

impl<D: Dialect> Translator<'_, D> {
    /// The code of entries and of the joins that they share; `links` are the edges between them.
    fn regions(
        &mut self,
        regions: &[NodeIndex],
        links: &[(NodeIndex, NodeIndex)],
        next: Option<BlockId>,
    ) -> Code {
        let graph = &self.analysis.cfg.graph;
        let mut connected = UnionFind::new(graph.node_count());
        links.iter().for_each(|&(from, to)| _ = connected.union(from.index(), to.index()));
        let (mut groups, mut places) = (Vec::<(usize, Vec<NodeIndex>)>::new(), BTreeMap::new());
        for &region in regions {
            let root = connected.find_mut(region.index());
            let place = *places.entry(root).or_insert_with(|| {
                groups.push((root, Vec::new()));
                groups.len() - 1
            });
            groups[place].1.push(region);
        }

        let (mut cases, mut falls) = (Vec::new(), false);
        for (root, group) in groups {
            let (&last, earlier) = group.split_last().expect("a group has a member");
            let code = if earlier.is_empty() {
                self.tree(last, next)
            } else {
                let inner = |link: &&(NodeIndex, NodeIndex)| {
                    link.1 != last && connected.find(link.1.index()) == root
                };
                let links: Vec<_> = links.iter().filter(inner).copied().collect();
                self.followed(&[last], next, |this, next| this.regions(earlier, &links, next))
            };
            let mut arms: Vec<Arm> = group.iter().filter_map(|&node| graph[node].arm()).collect();
            arms.sort();
            falls |= code.falls;
            cases.push((arms, code.nodes));
        }
        Code { nodes: dispatch(cases), falls }
    }

    /// The code of a node and of all that it dominates.
    fn tree(&mut self, node: NodeIndex, next: Option<BlockId>) -> Code {
        let analysis = self.analysis;
        let joins = &analysis.joins[node.index()];
        let Some(header) = analysis.cfg.block(node).filter(|_| analysis.is_loop[node.index()])
        else {
            return self.followed(joins, next, |this, next| this.own_code(node, next));
        };
        self.followed(&analysis.exits[node.index()], next, |this, after| {
            this.loops.push((header, after, false));
            let body =
                this.followed(joins, Some(header), |this, next| this.own_code(node, next)).nodes;
            let falls = this.loops.pop().is_some_and(|(_, _, broken)| broken);
            Code { nodes: vec![Node::Loop { header, body }], falls }
        })
    }

    /// `first`, then each follower, which all the code before it can break to.
    fn followed(
        &mut self,
        followers: &[NodeIndex],
        next: Option<BlockId>,
        first: impl FnOnce(&mut Self, Option<BlockId>) -> Code,
    ) -> Code {
        let cfg = self.analysis.cfg;
        let before = |index: usize| followers.get(index).map_or(next, |&node| cfg.block(node));
        let mut code = first(self, before(0));
        for (index, &node) in followers.iter().enumerate() {
            if let Some(follower) = cfg.block(node).filter(|follower| self.broken.remove(follower))
            {
                code.nodes = vec![Node::Scope { follower, body: code.nodes }];
            }
            code = code.then(self.tree(node, before(index + 1)));
        }
        code
    }

    fn own_code(&mut self, node: NodeIndex, next: Option<BlockId>) -> Code {
        let cfg = self.analysis.cfg;
        let cfg::Node::Block(id) = cfg.graph[node] else {
            let entered = cfg.graph.neighbors(node).find_map(|node| cfg.block(node));
            return self.enter(entered.expect("an entry leads to a block"), next);
        };
        let block = &self.function[id];
        let statements = (!block.statements.is_empty()).then_some(Node::Statements(id));
        Code { nodes: statements.into_iter().collect(), falls: true }.then(match block.terminator {
            Terminator::Goto(target) => self.edge(target, next),
            Terminator::Branch { then, otherwise, .. } => self.branch(id, then, otherwise, next),
            Terminator::Switch { .. } => {
                let bodies: Vec<_> =
                    block.terminator.successors().map(|target| self.edge(target, next)).collect();
                let falls = bodies.iter().any(|body| body.falls);
                let bodies = bodies.into_iter().map(|body| body.nodes).collect();
                Code { nodes: vec![Node::Switch { block: id, bodies }], falls }
            }
            Terminator::Yield { .. } | Terminator::Return(_) => Code::jump(Node::Leave(id)),
        })
    }

    fn branch(
        &mut self,
        block: BlockId,
        then: BlockId,
        otherwise: BlockId,
        next: Option<BlockId>,
    ) -> Code {
        let sides = [(then, false), (otherwise, true)];
        let mut sides = sides.map(|(target, negated)| (self.edge(target, next), target, negated));
        let ending = self.shared_ending(sides.each_mut().map(|side| &mut side.0));
        // First comes a side that leaves, as a guard, the flatter of two such. Last comes
        // one that makes an `else if`. Otherwise the script's order holds.
        sides.sort_by_key(|(code, target, _)| {
            let weight = if code.falls {
                (0, matches!(code.nodes[..], [Node::If { .. }]))
            } else {
                (depth(&code.nodes), code.nodes.len() > 1)
            };
            (code.nodes.is_empty(), code.falls, weight, self.function[*target].offset)
        });
        let [(first, _, negated), (second, ..)] = sides;
        let test = |otherwise| Code {
            nodes: vec![Node::If { block, negated, then: first.nodes, otherwise }],
            falls: true,
        };
        let code = if first.falls { test(second.nodes) } else { test(Vec::new()).then(second) };
        ending.into_iter().fold(code, Code::then)
    }

    /// Takes the last node off both sides, if it is the same way out after straight code.
    fn shared_ending(&self, sides: [&mut Code; 2]) -> Option<Code> {
        let ending = |code: &Code| match code.nodes[..] {
            [Node::Leave(block)] | [Node::Statements(_), Node::Leave(block)] => {
                Some(&self.function[block])
            }
            _ => None,
        };
        if !ending(sides[0])?.leaves_like(ending(sides[1])?) {
            return None;
        }
        let [last, _] = sides.map(|code| {
            code.falls = true;
            code.nodes.pop()
        });
        last.map(Code::jump)
    }

    fn edge(&mut self, target: BlockId, next: Option<BlockId>) -> Code {
        match self.analysis.cfg.node(target) {
            None => Code::jump(Node::Transfer(target)),
            Some(_) if self.cut.contains(&target) => Code::jump(Node::Redispatch(target)),
            Some(_) => self.enter(target, next),
        }
    }

    fn enter(&mut self, target: BlockId, next: Option<BlockId>) -> Code {
        if let Some(node) =
            self.analysis.cfg.node(target).filter(|node| self.analysis.is_inline[node.index()])
            && self.loops.iter().all(|&(header, ..)| header != target)
        {
            return self.tree(node, next);
        }
        if next == Some(target) {
            return Code { nodes: Vec::new(), falls: true };
        }
        for (header, after, broken) in self.loops.iter_mut().rev() {
            if *header == target {
                return Code::jump(Node::Continue(target));
            }
            if *after == Some(target) {
                *broken = true;
                return Code::jump(Node::Break(Label::Loop(*header)));
            }
        }
        self.broken.insert(target);
        Code::jump(Node::Break(Label::Before(target)))
    }
}

fn depth(nodes: &[Node]) -> usize {
    nodes.iter().flat_map(Node::bodies).map(|body| 1 + depth(body)).max().unwrap_or(0)
}
