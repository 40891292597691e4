//! Builds a function by reachability: a command is lifted when something first leads to it.

use std::collections::{BTreeMap, HashMap};

use evrecomp_runtime::Offset;

use super::{Block, BlockId, Dialect, Function, Statement, Terminator};

pub struct Builder<D: Dialect> {
    /// `None` until the command has been lifted.
    blocks: Vec<Option<Block<D>>>,
    commands: HashMap<i32, BlockId>,
    pending: Vec<Offset>,
    resume_points: BTreeMap<Offset, BlockId>,
}

impl<D: Dialect> Default for Builder<D> {
    fn default() -> Self {
        Self {
            blocks: Vec::new(),
            commands: HashMap::new(),
            pending: Vec::new(),
            resume_points: BTreeMap::new(),
        }
    }
}

impl<D: Dialect> Builder<D> {
    /// The first block of the command at `offset`.
    pub fn command(&mut self, offset: Offset) -> BlockId {
        *self.commands.entry(offset.0).or_insert_with(|| {
            self.pending.push(offset);
            self.blocks.push(None);
            BlockId(self.blocks.len() as u32 - 1)
        })
    }

    /// Makes the command at `offset` a resume point.
    pub fn resume_at(&mut self, offset: Offset) {
        let block = self.command(offset);
        self.enter_at(offset, block);
    }

    /// Makes `block` the resume point for `offset`, unless there is one.
    pub fn enter_at(&mut self, offset: Offset, block: BlockId) {
        self.resume_points.entry(offset).or_insert(block);
    }

    /// A yield, after which the command at `resume` runs.
    pub fn pause(&mut self, pause: D::Pause, resume: Offset) -> Terminator<D> {
        self.resume_at(resume);
        Terminator::Yield { pause, resume }
    }

    /// A further block of the command at `offset`.
    pub fn block(&mut self, offset: Offset, ops: Vec<D::Op>, terminator: Terminator<D>) -> BlockId {
        self.blocks.push(Some(block(offset, false, ops, terminator)));
        BlockId(self.blocks.len() as u32 - 1)
    }

    /// Calls `lift` for each command that is reached, and makes its result that command's first block.
    pub fn finish(
        mut self,
        mut lift: impl FnMut(&mut Self, Offset) -> (Vec<D::Op>, Terminator<D>),
    ) -> Function<D> {
        while let Some(offset) = self.pending.pop() {
            let (ops, terminator) = lift(&mut self, offset);
            self.blocks[self.commands[&offset.0].index()] =
                Some(block(offset, true, ops, terminator));
        }
        Function {
            blocks: self.blocks.into_iter().flatten().collect(),
            resume_points: self.resume_points.into_iter().collect(),
        }
    }
}

fn block<D: Dialect>(
    offset: Offset,
    starts_command: bool,
    ops: Vec<D::Op>,
    terminator: Terminator<D>,
) -> Block<D> {
    let statements = ops.into_iter().map(|op| Statement { offset, op }).collect();
    Block {
        offset,
        starts_command,
        statements,
        last_offset: offset,
        joined: Vec::new(),
        terminator,
    }
}
