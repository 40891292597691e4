//! The intermediate form of a script, shared by every game.
//!
//! The IR knows control flow only. What a statement, a test or an exit means is up to a game's
//! [`Dialect`], so a new game needs no change here, in the passes, or in the structurer.

mod builder;
pub mod cfg;
mod condition;
mod explanation;
mod print;
mod validate;

use std::fmt::Debug;
use std::ops::{Index, IndexMut, RangeInclusive};

pub use builder::Builder;
pub use condition::Condition;
use evrecomp_runtime::Offset;
pub use explanation::{Explanation, Notes};

/// A game's operations.
pub trait Dialect: Clone + Debug + Sized {
    /// A statement.
    type Op: Clone + Debug;
    /// Something true or false.
    type Test: Clone + Debug;
    /// The number on which a switch turns.
    type Key: Clone + Debug;
    /// Why a script yields.
    type Pause: Clone + Debug + PartialEq;
    /// How a script ends.
    type Exit: Clone + Debug + PartialEq;

    /// Whether evaluating the test has no effect, so that it may be dropped.
    fn is_pure(test: &Self::Test) -> bool;

    /// Whether the test, made right after this pause, is true just if the runtime's answer to that
    /// is. Source style then writes both as one expression.
    fn is_answer(_pause: &Self::Pause, _test: &Self::Test) -> bool {
        false
    }

    /// The statement by which a tracing build explains a command, if the game has one.
    fn explain(_: Explanation) -> Option<Self::Op> {
        None
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BlockId(pub u32);

impl BlockId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A number that a script function can be called with. The resume points come first, in the order
/// of their offsets; the structurer adds more for jumps that it cannot express otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Arm(pub u32);

#[derive(Clone, Debug)]
pub struct Statement<D: Dialect> {
    pub offset: Offset,
    pub op: D::Op,
}

/// The keys that lead to one target.
#[derive(Clone, Debug)]
pub struct Case {
    pub keys: Vec<RangeInclusive<i32>>,
    pub target: BlockId,
}

#[derive(Clone, Debug)]
pub enum Terminator<D: Dialect> {
    Goto(BlockId),
    Branch {
        condition: Condition<D::Test>,
        then: BlockId,
        otherwise: BlockId,
    },
    Switch {
        key: D::Key,
        cases: Vec<Case>,
        otherwise: BlockId,
    },
    /// Leaves the function. `resume` is a resume point, not a successor.
    Yield {
        pause: D::Pause,
        resume: Offset,
    },
    Return(D::Exit),
}

impl<D: Dialect> Terminator<D> {
    pub fn successors(&self) -> impl Iterator<Item = BlockId> + '_ {
        let (cases, fixed): (&[Case], _) = match *self {
            Terminator::Goto(target) => (&[], [Some(target), None]),
            Terminator::Branch { then, otherwise, .. } => (&[], [Some(then), Some(otherwise)]),
            Terminator::Switch { ref cases, otherwise, .. } => (cases, [Some(otherwise), None]),
            Terminator::Yield { .. } | Terminator::Return(_) => (&[], [None, None]),
        };
        cases.iter().map(|case| case.target).chain(fixed.into_iter().flatten())
    }

    pub fn retarget(&mut self, mut map: impl FnMut(BlockId) -> BlockId) {
        match self {
            Terminator::Goto(target) => *target = map(*target),
            Terminator::Branch { then, otherwise, .. } => {
                (*then, *otherwise) = (map(*then), map(*otherwise))
            }
            Terminator::Switch { cases, otherwise, .. } => {
                cases.iter_mut().for_each(|case| case.target = map(case.target));
                *otherwise = map(*otherwise);
            }
            Terminator::Yield { .. } | Terminator::Return(_) => {}
        }
    }

    /// The tests of a branch, in order.
    pub fn tests(&self) -> Vec<&D::Test> {
        match self {
            Terminator::Branch { condition, .. } => condition.tests(),
            _ => Vec::new(),
        }
    }

    pub fn leaves_function(&self) -> bool {
        matches!(self, Terminator::Yield { .. } | Terminator::Return(_))
    }
}

#[derive(Clone, Debug)]
pub struct Block<D: Dialect> {
    /// The command in which the block begins.
    pub offset: Offset,
    /// Whether the block begins where that command does. A command can take several blocks.
    pub starts_command: bool,
    pub statements: Vec<Statement<D>>,
    /// The command that the terminator comes from.
    pub last_offset: Offset,
    /// The further commands whose tests were joined into its condition.
    pub joined: Vec<Offset>,
    pub terminator: Terminator<D>,
}

impl<D: Dialect> Block<D> {
    /// Whether both blocks end with the same yield or return, from the same command.
    pub fn leaves_like(&self, other: &Self) -> bool {
        self.last_offset == other.last_offset
            && match (&self.terminator, &other.terminator) {
                (
                    Terminator::Yield { pause: a, resume },
                    Terminator::Yield { pause: b, resume: same },
                ) => a == b && resume == same,
                (Terminator::Return(a), Terminator::Return(b)) => a == b,
                _ => false,
            }
    }

    /// Whether the block does nothing but yield or return.
    pub fn only_leaves(&self) -> bool {
        self.statements.is_empty() && self.terminator.leaves_function()
    }
}

/// One script.
#[derive(Clone, Debug)]
pub struct Function<D: Dialect> {
    pub blocks: Vec<Block<D>>,
    /// Where the script can be entered, by rising offset. The first is its start.
    pub resume_points: Vec<(Offset, BlockId)>,
}

impl<D: Dialect> Function<D> {
    pub fn block_ids(&self) -> impl DoubleEndedIterator<Item = BlockId> + use<D> {
        (0..self.blocks.len() as u32).map(BlockId)
    }

    /// The number of the resume point at `offset`, which `validate` has shown to exist.
    pub fn resume_point(&self, offset: Offset) -> Arm {
        Arm(self.resume_points.partition_point(|point| point.0 < offset) as u32)
    }

    /// The block of the resume point at `offset`.
    pub fn block_at(&self, offset: Offset) -> BlockId {
        self.resume_points[self.resume_point(offset).0 as usize].1
    }

    /// The offset of each command. Only a function as it was lifted has a block for every one.
    pub fn commands(&self) -> impl Iterator<Item = Offset> + '_ {
        self.blocks.iter().filter(|block| block.starts_command).map(|block| block.offset)
    }

    /// For each block, the blocks that lead to it.
    pub fn predecessors(&self) -> Vec<Vec<BlockId>> {
        let mut sources = vec![Vec::new(); self.blocks.len()];
        for block in self.block_ids() {
            self[block]
                .terminator
                .successors()
                .for_each(|target| sources[target.index()].push(block));
        }
        sources
    }
}

impl<D: Dialect> Index<BlockId> for Function<D> {
    type Output = Block<D>;

    fn index(&self, block: BlockId) -> &Block<D> {
        &self.blocks[block.index()]
    }
}

impl<D: Dialect> IndexMut<BlockId> for Function<D> {
    fn index_mut(&mut self, block: BlockId) -> &mut Block<D> {
        &mut self.blocks[block.index()]
    }
}
