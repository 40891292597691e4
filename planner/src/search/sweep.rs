//! Shortest ways over the ground, by Dial's algorithm and by A*.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::model::ground::{Edge, Edges, Gate, Ground, Node};

const UNSEEN: u16 = u16::MAX;

/// Which of an edge's costs counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Luck {
    Usual,
    Best,
}

/// The distances of one search, and the memory for the next.
pub struct Sweep {
    distances: Vec<u16>,
    /// The node before, and the gate between.
    previous: Vec<(Node, Gate)>,
    seen: Vec<Node>,
    /// By distance, modulo 256.
    buckets: Vec<Vec<Node>>,
    /// Every node that is nearer than this has its distance.
    radius: u16,
}

impl Sweep {
    pub fn new(ground: &Ground) -> Sweep {
        Sweep {
            distances: vec![UNSEEN; ground.len()],
            previous: vec![(Node(0), Gate::OPEN); ground.len()],
            seen: Vec::new(),
            buckets: vec![Vec::new(); 256],
            radius: 0,
        }
    }

    /// Goes out from `sources` until it is `margin` past the first node that `is_end`, and gives that.
    #[inline]
    pub fn run(
        &mut self,
        edges: &Edges,
        sources: &[Node],
        (luck, margin): (Luck, u16),
        mut is_open: impl FnMut(Gate) -> bool,
        is_end: impl Fn(Node) -> bool,
    ) -> Option<Node> {
        self.seen.drain(..).for_each(|node| self.distances[node.index()] = UNSEEN);
        self.buckets.iter_mut().for_each(Vec::clear);
        sources.iter().for_each(|node| self.distances[node.index()] = 0);
        self.seen.extend(sources);
        self.buckets[0].extend(sources);
        let (mut end, mut last, mut farthest) = (None, UNSEEN - 256, 0);
        self.radius = 0;
        while self.radius <= last.min(farthest) {
            while let Some(node) = self.buckets[usize::from(self.radius) % 256].pop() {
                if self.distances[node.index()] != self.radius {
                    continue;
                }
                if end.is_none() && is_end(node) {
                    (end, last) = (Some(node), last.min(self.radius.saturating_add(margin)));
                    if margin == 0 {
                        return end;
                    }
                }
                for &Edge { to, gate, cost } in edges.of(node) {
                    let Some(cost) =
                        (if luck == Luck::Best { Some(cost.least) } else { cost.usual })
                    else {
                        continue;
                    };
                    let (distance, known) =
                        (self.radius + u16::from(cost), self.distances[to.index()]);
                    if distance < known && (gate == Gate::OPEN || is_open(gate)) {
                        self.seen.extend((known == UNSEEN).then_some(to));
                        (self.distances[to.index()], self.previous[to.index()]) =
                            (distance, (node, gate));
                        self.buckets[usize::from(distance) % 256].push(to);
                        farthest = farthest.max(distance);
                    }
                }
            }
            self.radius += 1;
        }
        if farthest < self.radius {
            self.radius = UNSEEN;
        }
        end
    }

    /// Goes from `source` to the nearest node that `is_end`, by a `guide` that never overestimates.
    /// Also gives the gates that are not `open` and might make the way shorter.
    pub fn aim(
        &mut self,
        edges: &Edges,
        source: Node,
        guide: &[u16],
        open: &[bool],
        is_end: impl Fn(Node) -> bool,
    ) -> (Option<Node>, Vec<Gate>) {
        self.seen.drain(..).for_each(|node| self.distances[node.index()] = UNSEEN);
        (self.distances[source.index()], self.radius) = (0, UNSEEN);
        self.seen.push(source);
        // By the estimate of the whole, and then the farthest along.
        let mut queue = BinaryHeap::from([(Reverse(0), 0, source)]);
        let (mut end, mut past_gate) = (None, vec![UNSEEN; open.len()]);
        while let Some((_, here, node)) = queue.pop() {
            if self.distances[node.index()] != here {
                continue;
            }
            if is_end(node) {
                end = Some(node);
                break;
            }
            for &Edge { to, gate, cost } in edges.of(node) {
                let Some(distance) = cost.usual.map(|keys| here + u16::from(keys)) else {
                    continue;
                };
                let (whole, known) =
                    (distance.saturating_add(guide[to.index()]), self.distances[to.index()]);
                if distance >= known || whole == UNSEEN {
                    continue;
                }
                if !open[gate.index()] {
                    past_gate[gate.index()] = whole.min(past_gate[gate.index()]);
                    continue;
                }
                self.seen.extend((known == UNSEEN).then_some(to));
                (self.distances[to.index()], self.previous[to.index()]) = (distance, (node, gate));
                queue.push((Reverse(whole), distance, to));
            }
        }
        let length = end.map_or(UNSEEN, |end| self.distances[end.index()]);
        let shut = (0..).map(Gate).zip(past_gate).filter(|&(_, whole)| whole < length);
        (end, shut.map(|(gate, _)| gate).collect())
    }

    /// By node, after a run without an end.
    pub fn distances(&self) -> &[u16] {
        &self.distances
    }

    /// The distance, or a lower bound of it; `None` if there is no way.
    #[inline]
    pub fn distance(&self, node: Node) -> Option<u32> {
        Some(self.distances[node.index()].min(self.radius))
            .filter(|&near| near != UNSEEN)
            .map(u32::from)
    }

    /// The nodes from `source` to `end`, each with the gate before it.
    pub fn path(&self, source: Node, mut end: Node) -> Vec<(Node, Gate)> {
        let mut path = Vec::new();
        while end != source {
            let (before, gate) = self.previous[end.index()];
            path.push((end, gate));
            end = before;
        }
        path.reverse();
        path
    }
}
