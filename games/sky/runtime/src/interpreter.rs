//! The reference interpreter. It reads the raw words, and shares no decoding with the lifter.

use alloc::vec::Vec;

use evrecomp_runtime::kit::{Bytecode, Cause, Reader, Stack, Status};

use crate::{Field, Script, Sky, Var};

#[inline(always)]
fn variable(code: &mut Reader<'_>) -> Result<Var, Cause> {
    match u32::from(code.u16()?) {
        address if address % 4 == 0 && address / 4 < 838 => Ok(Var(address / 4)),
        _ => Err(Cause::Operand),
    }
}

#[inline(always)]
fn field(code: &mut Reader<'_>) -> Result<Field, Cause> {
    match u32::from(code.u16()?) {
        // The upper halves of pointers.
        12 | 50 | 100 | 110 => Err(Cause::Operand),
        offset if offset % 2 == 0 && offset < 114 => Ok(Field(offset)),
        _ => Err(Cause::Operand),
    }
}

#[inline(always)]
fn distance(code: &mut Reader<'_>) -> Result<u16, Cause> {
    Some(code.u16()?).filter(|bytes| bytes % 2 == 0).ok_or(Cause::Operand)
}

impl Bytecode for Sky {
    const SCRIPTS_PER_SOURCE: u16 = 4096;

    fn scripts(code: &[u8]) -> Vec<(u16, usize)> {
        let mut words = code.as_chunks().0.iter().map(|&word| u16::from_le_bytes(word));
        let count = words.next().unwrap_or(0).min(4095);
        (1..=count).zip(words.map(|word| 2 * usize::from(word))).collect()
    }

    #[inline(always)]
    fn interpret<const TRACE: bool>(
        s: &mut Script<'_>,
        code: &mut Reader<'_>,
    ) -> Result<Status, Cause> {
        let (mut stack, mut spare) = (Stack::<19>::default(), 0);
        loop {
            s.step::<TRACE>(code, stack.is_empty())?;
            match code.u16()? {
                0 => stack.push(s[variable(code)?])?,
                1 => spare = stack.combine(|l, r| l < r)?,
                2 => stack.push(code.u16()?.into())?,
                3 => spare = stack.combine(|l, r| l != r)?,
                4 => spare = stack.combine(|l, r| l != 0 && r != 0)?,
                5 => {
                    let bytes = distance(code)?;
                    if stack.pop()? == 0 {
                        code.position += usize::from(bytes);
                    }
                }
                6 => {
                    let variable = variable(code)?;
                    spare = stack.pop()?;
                    s[variable] = spare;
                }
                7 => spare = stack.combine(u32::wrapping_sub)?,
                8 => spare = stack.combine(u32::wrapping_add)?,
                9 => {
                    let bytes = distance(code)?;
                    code.position += usize::from(bytes);
                }
                10 => spare = stack.combine(|l, r| l != 0 || r != 0)?,
                11 => {
                    let (count, address) = (code.u16()?, code.u16()?);
                    if count > 3 || address % 4 != 0 || address / 4 > 114 {
                        return Err(Cause::Operand);
                    }
                    let (number, mut arguments) = (address / 4, stack.pop_many(count.into())?);
                    let completed;
                    match *arguments {
                        [_, second, ..] => spare = second,
                        [first] if matches!(number, 2 | 19 | 44 | 110) => {
                            completed = [first, spare];
                            arguments = &completed;
                        }
                        _ => {}
                    }
                    if s.dispatch(number, arguments)? != 0 {
                        return Ok(Status::Suspended);
                    }
                }
                12 => spare = stack.combine(|l, r| l > r)?,
                13 | 19 => return Ok(Status::Ended),
                14 => code.position = switch(code, stack.pop())?,
                15 => stack.push(s[field(code)?])?,
                16 => {
                    let field = field(code)?;
                    s[field] = stack.pop()? & 0xFFFF;
                }
                17 => spare = stack.combine(|l, r| l == r)?,
                18 => {
                    let bytes = distance(code)? as i16;
                    if stack.pop()? != 0 {
                        code.position = code.position.wrapping_add_signed(bytes.into());
                    }
                }
                20 => (code.position, spare) = (code.start(), 0),
                _ => return Err(Cause::Opcode),
            }
        }
    }
}

/// Where a switch leads. It reads no further than the pair that matches.
#[inline(always)]
fn switch(code: &mut Reader<'_>, key: Result<u32, Cause>) -> Result<usize, Cause> {
    let count = Some(code.u16()?).filter(|&count| count != 0).ok_or(Cause::Operand)?;
    let key = key? as u16;
    for _ in 0..count {
        if code.u16()? == key {
            break;
        }
        code.position += 2;
    }
    let from = code.position;
    Ok(from + usize::from(distance(code)?))
}
