//! What each instruction does.

use evrecomp::kit::{Cause, Cell, Lifter, Operator, Target, Value};
use evrecomp_sky_runtime::{Command, Field, Var};

/// By opcode.
const NAMES: [&str; 21] = [
    "var",
    "less",
    "number",
    "not_equal",
    "and",
    "jump_zero",
    "set_var",
    "sub",
    "add",
    "jump",
    "or",
    "call",
    "greater",
    "end",
    "switch",
    "field",
    "set_field",
    "equal",
    "jump_nonzero",
    "stop",
    "restart",
];

/// What the original's interpreter happens to have left in its second argument.
const SPARE: &str = "spare";

/// These read a second argument, even where a script gives only one.
const TAKE_SPARE: [Command; 4] =
    [Command::draw_screen, Command::get_to, Command::send_sync, Command::fade_up];

/// The upper halves of pointers.
const HIDDEN_FIELDS: [u16; 4] = [12, 50, 100, 110];

pub fn instruction(l: &mut Lifter<'_>) -> Result<(), Cause> {
    let name = *NAMES.get(usize::from(l.code.u16()?)).ok_or(Cause::Opcode)?;
    l.name(name);
    match name {
        "number" => {
            let number = l.code.u16()?;
            l.push_number(number)?;
        }
        "var" | "field" => {
            let cell = if name == "var" { variable(l)? } else { field(l)? };
            l.push(cell.into())?;
        }
        "set_var" => {
            let (cell, value) = (variable(l)?, l.pop()?);
            let stored = if let Value::Number(_) = value { value.clone() } else { cell.into() };
            l.set(cell, value);
            l.set_local(SPARE, stored);
        }
        "set_field" => {
            let (cell, value) = (field(l)?, l.pop()?);
            l.set(cell, value);
        }
        "add" => binary(l, Operator::Add)?,
        "sub" => binary(l, Operator::Subtract)?,
        "equal" => binary(l, Operator::Equal)?,
        "not_equal" => binary(l, Operator::NotEqual)?,
        "less" => binary(l, Operator::Less)?,
        "greater" => binary(l, Operator::Greater)?,
        "and" => binary(l, Operator::And)?,
        "or" => binary(l, Operator::Or)?,
        "jump" => {
            let target = usize::from(even(l)?) + l.code.position;
            l.jump(target);
        }
        "jump_zero" => {
            let (target, value) = (usize::from(even(l)?) + l.code.position, l.pop()?);
            l.jump_if(value.negated(), target);
        }
        "jump_nonzero" => {
            let (distance, value) = (even(l)? as i16, l.pop()?);
            l.jump_if(value, l.code.position.wrapping_add_signed(distance.into()));
        }
        "switch" => switch(l)?,
        "call" => call(l)?,
        "restart" => l.restart(),
        _ => l.end(),
    }
    Ok(())
}

/// An operand that must be a multiple of `unit`.
fn multiple(l: &mut Lifter<'_>, unit: u16) -> Result<u16, Cause> {
    let operand = l.code.u16()?;
    if operand % unit == 0 { Ok(operand) } else { Err(Cause::Operand) }
}

fn even(l: &mut Lifter<'_>) -> Result<u16, Cause> {
    multiple(l, 2)
}

fn variable(l: &mut Lifter<'_>) -> Result<Cell, Cause> {
    let address = multiple(l, 4)?;
    l.cell(Var((address / 4).into()))
}

fn field(l: &mut Lifter<'_>) -> Result<Cell, Cause> {
    let offset = l.code.u16()?;
    let cell = l.cell(Field(offset.into()))?;
    if HIDDEN_FIELDS.contains(&offset) { Err(Cause::Operand) } else { Ok(cell) }
}

fn binary(l: &mut Lifter<'_>, operator: Operator) -> Result<(), Cause> {
    let (right, left) = (l.pop()?, l.pop()?);
    l.set_local(SPARE, left.clone());
    l.push(left.with(operator, right))
}

fn call(l: &mut Lifter<'_>) -> Result<(), Cause> {
    let (count, address) = (l.code.u16()?, multiple(l, 4)?);
    let command = l.command(address / 4)?;
    if count > 3 {
        return Err(Cause::Operand);
    }
    let mut arguments = l.pop_many(count.into())?;
    if let Some(second) = arguments.get(1) {
        l.set_local(SPARE, second.clone());
    } else if count == 1 && TAKE_SPARE.iter().any(|&taker| taker as u16 == command.number) {
        arguments.push(l.local(SPARE));
    }
    l.call(command, arguments).map(drop)
}

/// A damaged table faults only for the keys that lead to the damage.
fn switch(l: &mut Lifter<'_>) -> Result<(), Cause> {
    fn target(l: &mut Lifter<'_>) -> Target {
        let from = l.code.position;
        Ok(from + usize::from(even(l)?))
    }
    let count = l.code.u16()?;
    if count == 0 {
        return Err(Cause::Operand);
    }
    let key = l.pop()?.with(Operator::BitAnd, 0xFFFF);
    let cases = (0..count).map_while(|_| Some((l.code.u16().ok()?, target(l)))).collect();
    let otherwise = target(l);
    l.switch(key, cases, otherwise);
    Ok(())
}
