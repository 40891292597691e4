//! The compiler's side of that machine.

use evrecomp::kit::Operator::{self, *};
use evrecomp::kit::{self, Cause, Language, Lifter, Loader, LooseFiles, RuntimeCrate};

use crate::machine::{Byte, Calc, NUMBERS, Word};

pub const GAME: evrecomp::Game = kit::game::<Calculator>();

#[rustfmt::skip]
const OPERATORS: [Operator; 14] = [
    Add, Subtract, Multiply, BitAnd, BitOr, BitXor,
    Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual, And, Or,
];

struct Calculator;

impl Language for Calculator {
    type Machine = Calc;

    const TITLE: &str = "Calculator";
    const RUNTIME: RuntimeCrate =
        RuntimeCrate { name: "crate::machine", files: &[], dependencies: "" };
    const LOADER: &dyn Loader = &LooseFiles { extension: "calc", magic: b"" };
    const STACK: usize = 6;

    fn lift(l: &mut Lifter) -> Result<(), Cause> {
        let [opcode, n] = l.code.bytes()?;
        let (word, byte) = (l.cell(Word((n % 3).into()))?, l.cell(Byte((n % 3).into()))?);
        match opcode {
            0 => l.push_number(NUMBERS[usize::from(n % 8)])?,
            1 => l.push(word.into())?,
            2 => l.push(byte.into())?,
            3 => l.push(l.local("register"))?,
            4..=8 => match (opcode, l.pop()?) {
                (4, value) => l.set(word, value),
                (5, value) => l.set(byte, value),
                (6, value) => l.set_local("register", value),
                (7, value) => l.jump_if(value, 2 * usize::from(n)),
                (_, value) => {
                    let command = l.command(n % 4)?;
                    l.call(command, vec![value])?.map_or(Ok(()), |value| l.push(value))?;
                }
            },
            9 => l.combine(OPERATORS[usize::from(n % 14)])?,
            10 => {
                let top = l.pop()?;
                l.push(top.clone())?;
                l.push(top)?;
            }
            11 => l.pop_many(2)?.into_iter().rev().try_for_each(|value| l.push(value))?,
            _ => l.end(),
        }
        Ok(())
    }
}
