//! What a game's `lift` works with: it turns pushes and pops into statements over expressions.

use evrecomp_runtime::Offset;
use evrecomp_runtime::kit::table::{Command, Flow, Id, Table};
use evrecomp_runtime::kit::{Cause, MOST_ARGUMENTS, MOST_VALUES, Reader};

use super::code::{Call, Cell, Op, Store, Value};
use super::term::{Operator, Term};

/// A larger expression is given a name, so that lines stay readable and no stage recurses deeply.
const MOST_TERMS: usize = 31;

/// A byte of the source to go to, or why a switch cannot go there.
pub type Target = Result<usize, Cause>;

/// A game's machine and `lift`, without their types.
#[derive(Clone, Copy)]
pub(super) struct Rules {
    pub table: &'static Table,
    pub depth: usize,
    pub resumes_in_dead_code: bool,
    pub lift: fn(&mut Lifter<'_>) -> Result<(), Cause>,
}

/// How a run of instructions ends.
pub(super) enum Ending {
    Jump(usize),
    /// Goes there if the value is not 0.
    Branch(Value, usize),
    Switch(Value, Vec<(u16, Target)>, Target),
    Wait(Option<Call>),
    Maybe(Call),
    End,
    Fault(Cause),
}

/// An operand, as the listing shows it.
#[derive(Clone, Copy)]
pub(super) enum Operand {
    Number(u32),
    Cell(Cell),
    Command(&'static Command),
    Target(Option<u16>, Target),
}

/// Instructions up to a jump, or until the stack is empty.
pub(super) struct Run {
    pub ops: Vec<Op>,
    pub ending: Ending,
    /// The values that stay on the stack.
    pub depth: usize,
    /// Where the last instruction begins, and the byte after it.
    pub last: Offset,
    pub next: usize,
    pub instructions: Vec<(&'static str, Vec<Operand>)>,
}

/// Takes down what one instruction does. An `Err` becomes a fault at that instruction.
///
/// A [`Value`] is an expression, which is evaluated where it is used. Those on the stack are kept
/// safe from stores and calls. Use a popped one before, or in, the next store or call.
pub struct Lifter<'a> {
    /// Stands at the instruction. Read its opcode and operands from here.
    pub code: Reader<'a>,
    rules: Rules,
    stack: Vec<Value>,
    ops: Vec<Op>,
    temporaries: u32,
    ending: Option<Ending>,
    instructions: Vec<(&'static str, Vec<Operand>)>,
}

impl<'a> Lifter<'a> {
    /// Lifts from where `code` stands, with so many values on the stack.
    pub(super) fn run(rules: Rules, code: Reader<'a>, depth: usize) -> Run {
        let stack = (0..depth).map(|depth| Term::Leaf(Store::Slot(depth))).collect();
        let (ops, instructions) = (Vec::new(), Vec::new());
        let mut this =
            Lifter { code, rules, stack, ops, temporaries: 0, ending: None, instructions };
        let mut ending = loop {
            let before = this.code.position;
            this.code.begin();
            this.instructions.push(("?", Vec::new()));
            match ((rules.lift)(&mut this), this.ending.take()) {
                (Err(cause), _) => break Ending::Fault(cause),
                (Ok(()), Some(ending)) => break ending,
                (Ok(()), None) if this.stack.is_empty() => break Ending::Jump(this.code.position),
                (Ok(()), None) => {
                    assert!(this.code.position > before, "`lift` must read its instruction")
                }
            }
        };
        match &mut ending {
            Ending::Wait(_) | Ending::End | Ending::Fault(_) => this.stack.clear(),
            Ending::Jump(_) => this.keep_stack(&mut []),
            Ending::Branch(value, _) | Ending::Switch(value, ..) => {
                this.keep_stack(std::slice::from_mut(value))
            }
            Ending::Maybe(call) => this.keep_stack(&mut call.arguments),
        }
        let Lifter { code, stack, ops, instructions, .. } = this;
        let (depth, last, next) = (stack.len(), code.instruction(), code.position);
        Run { ops, ending, depth, last, next, instructions }
    }

    /// Gives the instruction its name in listings. The methods below add its operands.
    pub fn name(&mut self, name: &'static str) {
        self.instructions.last_mut().expect("an instruction is under way").0 = name;
    }

    /// Pushes a constant.
    pub fn push_number(&mut self, number: impl Into<u32>) -> Result<(), Cause> {
        let number = number.into();
        self.show(Operand::Number(number));
        self.push(number.into())
    }

    /// Pushes a value.
    pub fn push(&mut self, value: Value) -> Result<(), Cause> {
        if self.stack.len() == self.rules.depth.min(MOST_VALUES) {
            return Err(Cause::StackFull);
        }
        let value = if value.size() > MOST_TERMS { self.fixed(value) } else { value };
        self.stack.push(value);
        Ok(())
    }

    /// Pops a value.
    pub fn pop(&mut self) -> Result<Value, Cause> {
        self.stack.pop().ok_or(Cause::StackEmpty)
    }

    /// Pops so many values. The one that was pushed first comes first.
    pub fn pop_many(&mut self, count: usize) -> Result<Vec<Value>, Cause> {
        let rest = self.stack.len().checked_sub(count).ok_or(Cause::StackEmpty)?;
        Ok(self.stack.split_off(rest))
    }

    /// Pops the right side, then the left, and pushes their result.
    pub fn combine(&mut self, operator: Operator) -> Result<(), Cause> {
        let (right, left) = (self.pop()?, self.pop()?);
        self.push(left.with(operator, right))
    }

    /// The cell that a place such as `Var(3)` names.
    pub fn cell<P: Id>(&mut self, place: P) -> Result<Cell, Cause> {
        let (number, mut banks) = (place.number(), self.rules.table.banks.iter());
        let bank = banks.position(|&kind| Some(kind) == P::KIND).ok_or(Cause::Operand)?;
        let cells = P::KIND.and_then(|kind| kind.cells).ok_or(Cause::Operand)?;
        let cell = Cell { bank, number, max: cells.max };
        self.show(Operand::Cell(cell));
        cells.index(number).map(|_| cell).ok_or(Cause::Operand)
    }

    /// Stores as many of the value's low bits as the cell holds.
    pub fn set(&mut self, cell: Cell, value: Value) {
        self.protect(|store| *store == Store::Cell(cell));
        self.ops.push(Op::Set(Store::Cell(cell), value.with(Operator::BitAnd, cell.max)));
    }

    /// One of the machine's locals, by its name.
    pub fn local(&self, name: &'static str) -> Value {
        Term::Leaf(Store::Local(name))
    }

    /// Stores in one of the machine's locals. Stores that nothing reads cost nothing.
    pub fn set_local(&mut self, name: &'static str, value: Value) {
        self.protect(|store| *store == Store::Local(name));
        self.ops.push(Op::Set(Store::Local(name), value));
    }

    /// The value as it is now, whatever is stored or called before it is used.
    pub fn fixed(&mut self, value: Value) -> Value {
        if let Term::Number(_) | Term::Leaf(Store::Temporary(_)) = value {
            return value;
        }
        let temporary = self.temporary();
        self.ops.push(Op::Set(temporary, value));
        Term::Leaf(temporary)
    }

    /// The command with this number.
    pub fn command(&mut self, number: impl Into<u16>) -> Result<&'static Command, Cause> {
        let command = self.rules.table.command(number.into()).ok_or(Cause::Operand)?;
        self.show(Operand::Command(command));
        Ok(command)
    }

    /// Calls the host, and returns the command's value if it has one. If the command can suspend
    /// the script, this must be the last thing that the instruction does.
    pub fn call(
        &mut self,
        command: &'static Command,
        arguments: Vec<Value>,
    ) -> Result<Option<Value>, Cause> {
        if arguments.len() > MOST_ARGUMENTS {
            return Err(Cause::Operand);
        }
        let call = Call { command, arguments };
        self.protect(|store| matches!(store, Store::Cell(_)));
        let result = (command.flow == Flow::Value).then(|| self.temporary());
        match command.flow {
            Flow::Go | Flow::Value => self.ops.push(Op::Call(call, result)),
            Flow::Wait if call.is_regular() => self.ending = Some(Ending::Wait(Some(call))),
            Flow::Wait => {
                self.ops.push(Op::Call(call, None));
                self.suspend();
            }
            Flow::Maybe => self.ending = Some(Ending::Maybe(call)),
        }
        Ok(result.map(Term::Leaf))
    }

    /// Goes to this byte of the source.
    pub fn jump(&mut self, target: usize) {
        self.show(Operand::Target(None, Ok(target)));
        self.ending = Some(Ending::Jump(target));
    }

    /// Goes to this byte of the source if the value is not 0.
    pub fn jump_if(&mut self, value: Value, target: usize) {
        self.show(Operand::Target(None, Ok(target)));
        self.ending = Some(Ending::Branch(value, target));
    }

    /// Goes to the target of the first case that equals the key, or else to `otherwise`.
    pub fn switch(&mut self, key: Value, cases: Vec<(u16, Target)>, otherwise: Target) {
        cases.iter().for_each(|&(key, target)| self.show(Operand::Target(Some(key), target)));
        self.show(Operand::Target(None, otherwise));
        self.ending = Some(Ending::Switch(key, cases, otherwise));
    }

    /// Sets the locals to 0, and goes to the start of the thread's script. That is another script
    /// than this one if a port has paired it with a position here.
    pub fn restart(&mut self) {
        self.rules.table.locals.iter().for_each(|local| self.set_local(local, 0.into()));
        // The runtime cannot carry a stack into another function.
        self.ops.extend(self.stack.is_empty().then_some(Op::Restart));
        self.ending = Some(Ending::Jump(self.code.start()));
    }

    /// Ends the slice. The next one begins after this instruction, with an empty stack.
    pub fn suspend(&mut self) {
        self.ending = Some(Ending::Wait(None));
    }

    /// Ends the script.
    pub fn end(&mut self) {
        self.ending = Some(Ending::End);
    }

    fn show(&mut self, operand: Operand) {
        self.instructions.last_mut().expect("an instruction is under way").1.push(operand);
    }

    fn temporary(&mut self) -> Store {
        self.temporaries += 1;
        Store::Temporary(self.temporaries - 1)
    }

    /// Evaluates the values on the stack that read what is about to change.
    fn protect(&mut self, changes: impl Fn(&Store) -> bool) {
        for depth in 0..self.stack.len() {
            if self.stack[depth].reads(&changes) {
                self.stack[depth] = self.fixed(self.stack[depth].clone());
            }
        }
    }

    /// Moves the stack into its slots, after which `pending` is still to be evaluated.
    fn keep_stack(&mut self, pending: &mut [Value]) {
        let moved: Vec<_> = (0..self.stack.len())
            .filter(|&depth| self.stack[depth] != Term::Leaf(Store::Slot(depth)))
            .collect();
        let is_moved = |store: &Store| moved.iter().any(|&depth| *store == Store::Slot(depth));
        for value in pending.iter_mut().filter(|value| value.reads(&is_moved)) {
            *value = self.fixed(value.clone());
        }
        self.protect(is_moved);
        for depth in moved {
            self.ops.push(Op::Set(Store::Slot(depth), self.stack[depth].clone()));
        }
    }
}

impl From<Cell> for Value {
    fn from(cell: Cell) -> Value {
        Term::Leaf(Store::Cell(cell))
    }
}
