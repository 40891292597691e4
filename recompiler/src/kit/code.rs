//! The dialect of the IR that all games of the kit share.

use evrecomp_runtime::Offset;
use evrecomp_runtime::kit::Cause;
use evrecomp_runtime::kit::table::{Command, Kind};

use super::term::{Leaf, Term};
use crate::ir::{Block, Condition, Dialect, Function, Statement, Terminator};

/// A number that a script computes.
pub type Value = Term<Store>;

/// A cell of the state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    /// The index of its bank in the machine's table.
    pub bank: usize,
    /// Its number, as scripts and users give it.
    pub number: u32,
    /// The highest value that it holds.
    pub max: u32,
}

/// Where a number is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Store {
    /// In the state, where the host can see and change it.
    Cell(Cell),
    /// In one of the machine's locals.
    Local(&'static str),
    /// At this depth of the stack, across a jump.
    Slot(usize),
    /// Until the end of the statement.
    Temporary(u32),
}

impl Leaf for Store {
    fn max_value(&self) -> u32 {
        match self {
            Store::Cell(cell) => cell.max,
            _ => u32::MAX,
        }
    }
}

/// A call of the host.
#[derive(Clone, Debug)]
pub struct Call {
    /// Its row of the machine's table.
    pub command: &'static Command,
    /// As the script passes them, which can be more or less than the command takes.
    pub arguments: Vec<Value>,
}

impl Call {
    /// Whether it passes just what the command takes.
    pub fn is_regular(&self) -> bool {
        self.arguments.len() == self.command.parameters.len()
    }

    /// The constants that it passes for parameters of this kind.
    pub fn numbers(&self, kind: &'static Kind) -> impl Iterator<Item = u32> {
        let pairs = self.command.parameters.iter().zip(&self.arguments);
        pairs.filter(move |pair| pair.0.1 == Some(kind)).filter_map(|pair| pair.1.number())
    }
}

impl PartialEq for Call {
    fn eq(&self, other: &Call) -> bool {
        self.command.number == other.command.number && self.arguments == other.arguments
    }
}

/// A statement.
#[derive(Clone, Debug)]
pub enum Op {
    /// The value fits the store.
    Set(Store, Value),
    /// With the store for its value, if that is used.
    Call(Call, Option<Store>),
    /// Tells the host of the statement.
    Trace,
    /// The jump to the start that follows is to the start of the thread's script, which may be
    /// another. Only a function as it was lifted has this.
    Restart,
}

/// Something true or false.
#[derive(Clone, Debug)]
pub enum Test {
    /// The value is not 0.
    Holds(Value),
    /// The host answers that the script must wait.
    Suspends(Call),
    /// The hook at this path wants the statement run.
    Hook(String),
}

/// How a script ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Exit {
    /// As it should.
    End,
    /// By beginning again.
    Restart,
    /// At a bad instruction.
    Fault(Cause, Offset),
}

/// The dialect. A yield has the call that causes it, unless that call has been made already.
#[derive(Clone, Debug)]
pub struct Code;

impl Dialect for Code {
    type Op = Op;
    type Test = Test;
    type Key = Value;
    type Pause = Option<Call>;
    type Exit = Exit;

    fn is_pure(test: &Test) -> bool {
        matches!(test, Test::Holds(_))
    }
}

/// A dialect with the operations of [`Code`].
pub trait Alike:
    Dialect<Op = Op, Test = Test, Key = Value, Pause = Option<Call>, Exit = Exit>
{
}

impl<D: Dialect<Op = Op, Test = Test, Key = Value, Pause = Option<Call>, Exit = Exit>> Alike for D {}

/// The same function under another name, so that the kit's stages are compiled once for all games.
#[allow(clippy::map_identity, reason = "the statement changes its type")]
pub(super) fn retyped<A: Alike, B: Alike>(function: Function<A>) -> Function<B> {
    let block = |block: Block<A>| Block {
        offset: block.offset,
        starts_command: block.starts_command,
        statements: (block.statements.into_iter())
            .map(|Statement { offset, op }| Statement { offset, op })
            .collect(),
        last_offset: block.last_offset,
        joined: block.joined,
        terminator: match block.terminator {
            Terminator::Goto(target) => Terminator::Goto(target),
            Terminator::Branch { condition, then, otherwise } => {
                Terminator::Branch { condition, then, otherwise }
            }
            Terminator::Switch { key, cases, otherwise } => {
                Terminator::Switch { key, cases, otherwise }
            }
            Terminator::Yield { pause, resume } => Terminator::Yield { pause, resume },
            Terminator::Return(exit) => Terminator::Return(exit),
        },
    };
    let blocks = function.blocks.into_iter().map(block).collect();
    Function { blocks, resume_points: function.resume_points }
}

impl Op {
    /// What it evaluates.
    pub fn values(&self) -> &[Value] {
        match self {
            Op::Set(_, value) => std::slice::from_ref(value),
            Op::Call(call, _) => &call.arguments,
            Op::Trace | Op::Restart => &[],
        }
    }

    pub(super) fn values_mut(&mut self) -> &mut [Value] {
        match self {
            Op::Set(_, value) => std::slice::from_mut(value),
            Op::Call(call, _) => &mut call.arguments,
            Op::Trace | Op::Restart => &mut [],
        }
    }
}

/// What a block's terminator evaluates.
pub(super) fn values(terminator: &Terminator<Code>) -> Vec<&Value> {
    fn of_test(test: &Test) -> &[Value] {
        match test {
            Test::Holds(value) => std::slice::from_ref(value),
            Test::Suspends(call) => &call.arguments,
            Test::Hook(_) => &[],
        }
    }
    match terminator {
        Terminator::Switch { key, .. } => vec![key],
        Terminator::Yield { pause: Some(call), .. } => call.arguments.iter().collect(),
        _ => terminator.tests().into_iter().flat_map(of_test).collect(),
    }
}

/// The one test of a branch as it was lifted.
pub(super) fn lifted_test(terminator: &Terminator<Code>) -> Option<&Test> {
    match terminator {
        Terminator::Branch { condition: Condition::Test { test, .. }, .. } => Some(test),
        _ => None,
    }
}

/// The call that a terminator makes, as it was lifted.
pub(super) fn lifted_call(terminator: &Terminator<Code>) -> Option<&Call> {
    match (terminator, lifted_test(terminator)) {
        (Terminator::Yield { pause: Some(call), .. }, _) | (_, Some(Test::Suspends(call))) => {
            Some(call)
        }
        _ => None,
    }
}
