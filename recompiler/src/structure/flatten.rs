//! Turns nested tests of the resume point into a row of them.
//!
//! Each wait that a script may skip adds a way in, and so a test around all the code before it.
//! The resume point does not change on the way, so a test at the start of a case can as well come
//! before the test that it was in.

use super::{Label, Node};
use crate::ir::{Arm, BlockId};

/// One test inside another reads better than two in a row.
const DEEPEST: usize = 2;

type Cases = Vec<(Vec<Arm>, Vec<Node>)>;

pub fn flatten(body: Vec<Node>) -> Vec<Node> {
    if depth(&body) > DEEPEST { hoist(body) } else { body }
}

/// Before hoisting, such a test is only ever the first node of a body.
fn depth(nodes: &[Node]) -> usize {
    match nodes.first() {
        Some(Node::Scope { body, .. }) => depth(body),
        Some(Node::Dispatch(cases)) => {
            1 + cases.iter().map(|case| depth(&case.1)).max().unwrap_or(0)
        }
        _ => 0,
    }
}

fn hoist(nodes: Vec<Node>) -> Vec<Node> {
    let mut nodes = nodes.into_iter();
    let mut row = match nodes.next() {
        Some(Node::Scope { follower, body }) => {
            let mut row = hoist(body);
            let is_free = |node: &&Node| is_test(node) && !breaks_to(node, follower);
            let body = row.split_off(row.iter().take_while(is_free).count());
            row.push(Node::Scope { follower, body });
            row
        }
        Some(Node::Dispatch(cases)) => hoist_cases(cases),
        other => Vec::from_iter(other),
    };
    row.extend(nodes);
    row
}

fn hoist_cases(mut cases: Cases) -> Vec<Node> {
    let mut row = Vec::new();
    for index in 0..cases.len() {
        let mut tests = hoist(std::mem::take(&mut cases[index].1));
        cases[index].1 = split_tests(&mut tests);
        if !tests.is_empty() {
            let others = cases[..index].iter().chain(&cases[index + 1..]);
            let others: Vec<_> = others.flat_map(|case| &case.0).copied().collect();
            row.extend(only_for(&cases[index].0, &others, tests));
        }
    }
    row.extend(dispatch(cases));
    row
}

/// The same code for `arms`, written so that `others` pass through it untouched.
fn only_for(arms: &[Arm], others: &[Arm], mut nodes: Vec<Node>) -> Vec<Node> {
    let (rest, passing) = (split_tests(&mut nodes), || (others.to_vec(), Vec::new()));
    let mut row = Vec::new();
    for test in nodes {
        match test {
            Node::Dispatch(mut cases) => {
                cases.push(passing());
                row.extend(dispatch(cases));
            }
            Node::Scope { follower, body } => {
                row.push(Node::Scope { follower, body: only_for(arms, others, body) })
            }
            _ => unreachable!("only tests are left"),
        }
    }
    row.extend(dispatch(vec![(arms.to_vec(), rest), passing()]));
    row
}

/// Leaves the tests with which `nodes` begins, and returns the rest.
fn split_tests(nodes: &mut Vec<Node>) -> Vec<Node> {
    nodes.split_off(nodes.iter().take_while(|node| is_test(node)).count())
}

/// The code that runs one of these cases. The arms that go straight on share the last.
pub fn dispatch(cases: Cases) -> Vec<Node> {
    let (empty, mut cases): (Cases, Cases) = cases.into_iter().partition(|case| case.1.is_empty());
    cases.sort_by_key(|case| case.0[0]);
    if !empty.is_empty() {
        cases.push((empty.into_iter().flat_map(|case| case.0).collect(), Vec::new()));
    }
    if cases.len() == 1 { cases.remove(0).1 } else { vec![Node::Dispatch(cases)] }
}

/// Whether the first thing that the node does is to test the resume point.
fn is_test(node: &Node) -> bool {
    match node {
        Node::Scope { body, .. } => body.first().is_some_and(is_test),
        _ => matches!(node, Node::Dispatch(_)),
    }
}

fn breaks_to(node: &Node, follower: BlockId) -> bool {
    *node == Node::Break(Label::Before(follower))
        || node.bodies().into_iter().flatten().any(|inner| breaks_to(inner, follower))
}
