//! Structured control flow, free of any syntax.

use crate::ir::{Arm, BlockId};

/// What a `break` leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    /// The scope that this block follows.
    Before(BlockId),
    /// The loop that begins with this block.
    Loop(BlockId),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Node {
    /// A block's statements.
    Statements(BlockId),
    /// A block's branch. `then` runs if the condition differs from `negated`.
    If {
        block: BlockId,
        negated: bool,
        then: Vec<Node>,
        otherwise: Vec<Node>,
    },
    /// A block's switch: a body for each case, and last the one for other keys.
    Switch {
        block: BlockId,
        bodies: Vec<Vec<Node>>,
    },
    /// A block's yield or return.
    Leave(BlockId),
    Loop {
        header: BlockId,
        body: Vec<Node>,
    },
    /// A labelled block, after which `follower` comes.
    Scope {
        follower: BlockId,
        body: Vec<Node>,
    },
    Break(Label),
    Continue(BlockId),
    /// A test of the arm with which the function was called. The cases cover all that can come.
    Dispatch(Vec<(Vec<Arm>, Vec<Node>)>),
    /// Goes to a block of this part by way of the dispatch.
    Redispatch(BlockId),
    /// Goes to a block of another part.
    Transfer(BlockId),
}

impl Node {
    pub fn bodies(&self) -> Vec<&[Node]> {
        match self {
            Node::If { then, otherwise, .. } => vec![then, otherwise],
            Node::Switch { bodies, .. } => bodies.iter().map(Vec::as_slice).collect(),
            Node::Loop { body, .. } | Node::Scope { body, .. } => vec![body],
            Node::Dispatch(cases) => cases.iter().map(|case| case.1.as_slice()).collect(),
            _ => Vec::new(),
        }
    }
}
