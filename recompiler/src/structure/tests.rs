//! Random graphs of a toy dialect: the tree must take the same path as the graph.

use evrecomp_runtime::Offset;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::{Label, Node, Structured, structure};
use crate::ir::{Arm, BlockId, Builder, Case, Condition, Dialect, Function, Terminator};

#[derive(Clone, Debug)]
struct Toy;

impl Dialect for Toy {
    type Op = ();
    type Test = ();
    type Key = ();
    type Pause = ();
    type Exit = ();

    fn is_pure(_: &()) -> bool {
        false
    }
}

/// Each command has a kind and three targets.
fn function(commands: &[(u8, [usize; 3])]) -> Function<Toy> {
    let mut builder = Builder::default();
    builder.resume_at(Offset(0));
    let mut function = builder.finish(|builder, offset| {
        let (kind, targets) = commands[offset.0 as usize];
        let [a, b, c] = targets.map(|target| Offset((target % commands.len()) as i32));
        let next = Offset((offset.0 + 1) % commands.len() as i32);
        let terminator = match kind {
            0 => Terminator::Return(()),
            1 => builder.pause((), next),
            2 => {
                let cases =
                    [b, c].map(|target| Case { keys: Vec::new(), target: builder.command(target) });
                Terminator::Switch { key: (), cases: cases.into(), otherwise: builder.command(a) }
            }
            3..=5 => Terminator::Goto(builder.command(if kind == 3 { a } else { next })),
            _ => Terminator::Branch {
                condition: Condition::test(()),
                then: builder.command(a),
                otherwise: builder.command(next),
            },
        };
        (vec![()], terminator)
    });
    crate::passes::simplify(&mut function);
    function
}

/// One slice, whose choices come from a list.
struct Walk<'a> {
    function: &'a Function<Toy>,
    choices: std::slice::Iter<'a, usize>,
    visited: Vec<BlockId>,
}

enum Jump {
    Break(Label),
    Continue(BlockId),
    Dispatch(BlockId),
    /// The slice has ended, or has gone on for long enough.
    Stop,
}

impl Walk<'_> {
    fn visit(&mut self, block: BlockId) -> Result<(), Jump> {
        self.visited.push(block);
        if self.visited.len() < 200 { Ok(()) } else { Err(Jump::Stop) }
    }

    /// Copies of one way out count as the same.
    fn leave(&mut self, block: BlockId) -> Result<(), Jump> {
        let same = |other: &BlockId| self.function[*other].leaves_like(&self.function[block]);
        self.visited.extend(self.function.block_ids().find(same));
        Err(Jump::Stop)
    }

    fn choose(&mut self, among: usize) -> usize {
        self.choices.next().map_or(0, |choice| choice % among)
    }

    fn graph(&mut self, mut block: BlockId) -> Result<(), Jump> {
        loop {
            if !self.function[block].statements.is_empty() {
                self.visit(block)?;
            }
            let successors: Vec<_> = self.function[block].terminator.successors().collect();
            block = match successors[..] {
                [] => return self.leave(block),
                [only] => only,
                _ => successors[self.choose(successors.len())],
            };
        }
    }

    fn tree(&mut self, structured: &Structured, mut at: Arm) {
        loop {
            let part = structured.parts.iter().find(|part| part.arms.contains(&at)).unwrap();
            match self.nodes(&part.body, at) {
                Err(Jump::Dispatch(block)) => at = structured.arms[&block],
                Err(Jump::Stop) => return,
                _ => panic!("control has left the function"),
            }
        }
    }

    fn nodes(&mut self, nodes: &[Node], at: Arm) -> Result<(), Jump> {
        nodes.iter().try_for_each(|node| match node {
            Node::Statements(block) => self.visit(*block),
            Node::Leave(block) => self.leave(*block),
            Node::If { negated, then, otherwise, .. } => {
                let holds = self.choose(2) == 0;
                self.nodes(if holds != *negated { then } else { otherwise }, at)
            }
            Node::Switch { bodies, .. } => {
                let chosen = self.choose(bodies.len());
                self.nodes(&bodies[chosen], at)
            }
            Node::Dispatch(cases) => {
                self.nodes(&cases.iter().find(|case| case.0.contains(&at)).unwrap().1, at)
            }
            Node::Scope { follower, body } => match self.nodes(body, at) {
                Err(Jump::Break(label)) if label == Label::Before(*follower) => Ok(()),
                other => other,
            },
            Node::Loop { header, body } => loop {
                match self.nodes(body, at) {
                    Err(Jump::Break(label)) if label == Label::Loop(*header) => break Ok(()),
                    Err(Jump::Continue(target)) if target == *header => {}
                    other => other?,
                }
            },
            Node::Break(label) => Err(Jump::Break(*label)),
            Node::Continue(header) => Err(Jump::Continue(*header)),
            Node::Redispatch(block) | Node::Transfer(block) => Err(Jump::Dispatch(*block)),
        })
    }
}

proptest! {
    #![proptest_config(Config { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_tree_takes_the_graphs_path(
        commands in prop_oneof![9 => 1..30usize, 1 => 300..500usize].prop_flat_map(|count| prop::collection::vec((0..10u8, [0..500usize, 0..500, 0..500]), count)),
        choices in prop::collection::vec(0..6usize, 200),
    ) {
        let function = function(&commands);
        let structured = crate::workers::on_workers(|| structure(&function)).unwrap();
        for (number, &(_, block)) in (0..).zip(&function.resume_points) {
            let [mut graph, mut tree] = [(); 2].map(|()| Walk { function: &function, choices: choices.iter(), visited: Vec::new() });
            _ = graph.graph(block);
            tree.tree(&structured, Arm(number));
            prop_assert_eq!(graph.visited, tree.visited);
        }
    }
}
