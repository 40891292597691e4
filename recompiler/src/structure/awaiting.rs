//! Turns each yield into a statement, with an edge to where the script goes on.

use std::collections::{BTreeMap, BTreeSet};
use std::marker::PhantomData;

use evrecomp_runtime::Offset;

use crate::ir::{Arm, Block, BlockId, Dialect, Function, Statement, Terminator};

/// A dialect in which waiting is a statement.
#[derive(Clone, Debug)]
pub struct Awaiting<D>(PhantomData<D>);

#[derive(Clone, Debug)]
pub struct Wait<D: Dialect> {
    pub pause: D::Pause,
    /// Its command.
    pub at: Offset,
    /// The resume point at which it goes on, and the offset of that.
    pub arm: Arm,
    pub resume: Offset,
}

#[derive(Clone, Debug)]
pub enum Step<D: Dialect> {
    Do(D::Op),
    Wait(Wait<D>),
    /// A resume point that follows no wait.
    Entry(Arm),
    /// The start of a block that another section jumps to.
    Label(BlockId),
}

#[derive(Clone, Debug)]
pub enum Asked<D: Dialect> {
    Test(D::Test),
    /// Waits, and is true if the answer is.
    Answer(Wait<D>),
}

impl<D: Dialect> Dialect for Awaiting<D> {
    type Op = Step<D>;
    type Test = Asked<D>;
    type Key = D::Key;
    type Pause = std::convert::Infallible;
    type Exit = D::Exit;

    fn is_pure(test: &Asked<D>) -> bool {
        matches!(test, Asked::Test(test) if D::is_pure(test))
    }
}

/// The same blocks, and after them one for each wait. Copies of a yield share theirs.
pub fn with_waits<D: Dialect>(script: &Function<D>) -> Function<Awaiting<D>> {
    let (mut waits, mut copies) = (Vec::new(), BTreeMap::<_, Vec<(&D::Pause, BlockId)>>::new());
    let mut blocks = Vec::new();
    for block in &script.blocks {
        let at = block.last_offset;
        let terminator = match block.terminator {
            Terminator::Yield { ref pause, resume } => {
                let known = copies.entry((resume, at)).or_default();
                let found = known.iter().find(|it| it.0 == pause).map(|it| it.1);
                Terminator::Goto(found.unwrap_or_else(|| {
                    let op = Step::Wait(Wait {
                        pause: pause.clone(),
                        at,
                        arm: script.resume_point(resume),
                        resume,
                    });
                    let id = BlockId((script.blocks.len() + waits.len()) as u32);
                    waits.push(Block {
                        offset: at,
                        starts_command: false,
                        statements: vec![Statement { offset: at, op }],
                        last_offset: at,
                        joined: Vec::new(),
                        terminator: Terminator::Goto(script.block_at(resume)),
                    });
                    known.push((pause, id));
                    id
                }))
            }
            Terminator::Goto(target) => Terminator::Goto(target),
            Terminator::Branch { ref condition, then, otherwise } => Terminator::Branch {
                condition: condition.map(&mut |test| Asked::Test(test.clone())),
                then,
                otherwise,
            },
            Terminator::Switch { ref key, ref cases, otherwise } => {
                Terminator::Switch { key: key.clone(), cases: cases.clone(), otherwise }
            }
            Terminator::Return(ref exit) => Terminator::Return(exit.clone()),
        };
        let step = |it: &Statement<D>| Statement { offset: it.offset, op: Step::Do(it.op.clone()) };
        blocks.push(Block {
            offset: block.offset,
            starts_command: block.starts_command,
            statements: block.statements.iter().map(step).collect(),
            last_offset: at,
            joined: block.joined.clone(),
            terminator,
        });
    }
    blocks.append(&mut waits);
    let mut function = Function { blocks, resume_points: script.resume_points.clone() };
    let awaited: BTreeSet<_> = copies.keys().map(|key| key.0).collect();
    for (number, &(offset, block)) in (0..).zip(&script.resume_points).skip(1) {
        if !awaited.contains(&offset) {
            function[block]
                .statements
                .insert(0, Statement { offset, op: Step::Entry(Arm(number)) });
        }
    }
    fuse_answers(&mut function);
    // A block that only led to its wait would stand between the tests of a loop and that wait.
    let is_empty = |block: &Block<Awaiting<D>>| match block.terminator {
        Terminator::Goto(wait)
            if block.statements.is_empty() && wait.index() >= script.blocks.len() =>
        {
            Some(wait)
        }
        _ => None,
    };
    let shortcuts: Vec<_> = function.blocks.iter().map(is_empty).collect();
    let shorten = |block: BlockId| shortcuts[block.index()].unwrap_or(block);
    function.blocks.iter_mut().for_each(|block| block.terminator.retarget(shorten));
    function.resume_points.iter_mut().for_each(|point| point.1 = shorten(point.1));
    function
}

/// Moves each question into the test of its answer, if nothing else leads to that.
fn fuse_answers<D: Dialect>(function: &mut Function<Awaiting<D>>) {
    let (sources, start) = (function.predecessors(), function.resume_points[0].1);
    for id in function.block_ids().filter(|&id| id != start) {
        let (&[source], block) = (&sources[id.index()][..], &function[id]) else { continue };
        let [Statement { op: Step::Wait(wait), .. }] = &function[source].statements[..] else {
            continue;
        };
        let Terminator::Branch { ref condition, then, otherwise } = block.terminator else {
            continue;
        };
        if block.statements.is_empty()
            && condition.begins_with_test()
            && matches!(condition.tests()[0], Asked::Test(test) if D::is_answer(&wait.pause, test))
        {
            let mut answer = Some(Asked::Answer(wait.clone()));
            let condition =
                condition.map(&mut |test| answer.take().unwrap_or_else(|| test.clone()));
            function[id].terminator = Terminator::Branch { condition, then, otherwise };
            function[source].statements.clear();
        }
    }
}
