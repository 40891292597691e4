//! A machine with all that the kit offers and Steel Sky does not use. An instruction is two bytes.

use evrecomp_runtime::kit::table::Flow;
use evrecomp_runtime::kit::{Bytecode, Machine, Reader, Stack};

evrecomp_runtime::machine! {
    Calc "calc";
    cells {
        Word "word" [u32; 3] {}
        Byte "byte" [u8; 3] {}
    }
    ids {}
    locals { register }
    commands {
        0 go show(value: u32);
        1 value ask(value: u32);
        2 wait sleep(frames: u32);
        3 maybe poll(value: u32);
    }
}

pub const NUMBERS: [u32; 8] = [0, 1, 2, 7, 255, 0xFFFF, 0x8000_0000, u32::MAX];

fn apply(operator: u8, a: u32, b: u32) -> u32 {
    let truths = [a == b, a != b, a < b, a <= b, a > b, a >= b, a != 0 && b != 0, a | b != 0];
    let numbers = [a.wrapping_add(b), a.wrapping_sub(b), a.wrapping_mul(b), a & b, a | b, a ^ b];
    numbers.into_iter().chain(truths.map(u32::from)).nth(usize::from(operator % 14)).unwrap()
}

impl Bytecode for Calc {
    const SCRIPTS_PER_SOURCE: u16 = 1;

    fn scripts(_: &[u8]) -> Vec<(u16, usize)> {
        vec![(0, 0)]
    }

    fn interpret<const TRACE: bool>(s: &mut Script, code: &mut Reader) -> Result<Status, Cause> {
        let mut stack = Stack::<6>::default();
        loop {
            s.step::<TRACE>(code, stack.is_empty())?;
            let [opcode, n] = code.bytes()?;
            let cell = u32::from(n % 3);
            match opcode {
                0 => stack.push(NUMBERS[usize::from(n % 8)])?,
                1 => stack.push(s[Word(cell)])?,
                2 => stack.push(s[Byte(cell)])?,
                3 => stack.push(s.locals.register)?,
                4 => s[Word(cell)] = stack.pop()?,
                5 => s.cx.state.set(Byte(cell), stack.pop()?),
                6 => s.locals.register = stack.pop()?,
                7 => {
                    if stack.pop()? != 0 {
                        code.position = 2 * usize::from(n);
                    }
                }
                8 => {
                    let command = &Calc::TABLE.commands[usize::from(n % 4)];
                    match (command.flow, s.dispatch(command.number, &[stack.pop()?])?) {
                        (Flow::Value, value) => stack.push(value)?,
                        (_, 0) => {}
                        _ => return Ok(Status::Suspended),
                    }
                }
                9 => _ = stack.combine(|a, b| apply(n, a, b))?,
                10 => {
                    let top = stack.pop()?;
                    stack.push(top)?;
                    stack.push(top)?;
                }
                11 => {
                    let (b, a) = (stack.pop()?, stack.pop()?);
                    stack.push(b)?;
                    stack.push(a)?;
                }
                _ => return Ok(Status::Ended),
            }
        }
    }
}
