//! Caps the depth of a tree, for its readers and because syn, prettyplease and rustc recurse.

use std::collections::BTreeSet;

use super::Node;
use crate::ir::BlockId;

const DEEPEST: usize = 14;

/// Gives the tree back, or fails with blocks that should be dispatch arms to make it shallower.
pub fn check(
    body: Vec<Node>,
    can_cut: impl Fn(BlockId) -> bool,
) -> Result<Vec<Node>, BTreeSet<BlockId>> {
    let mut cuts = BTreeSet::new();
    let mut pending = vec![(body.as_slice(), 0)];
    while let Some((nodes, mut depth)) = pending.pop() {
        if depth >= DEEPEST
            && nodes.iter().any(|node| !node.bodies().is_empty())
            && let Some(block) = nodes.iter().filter_map(anchor).find(|&block| can_cut(block))
        {
            cuts.insert(block);
            depth = 0;
        }
        for node in nodes {
            pending.extend(node.bodies().into_iter().map(|body| (body, depth + 1)));
        }
    }
    if cuts.is_empty() { Ok(body) } else { Err(cuts) }
}

/// The block because of which a node stands where it does.
fn anchor(node: &Node) -> Option<BlockId> {
    match *node {
        Node::Statements(block)
        | Node::If { block, .. }
        | Node::Switch { block, .. }
        | Node::Leave(block) => Some(block),
        Node::Loop { header, .. } => Some(header),
        Node::Scope { follower, .. } => Some(follower),
        _ => None,
    }
}
