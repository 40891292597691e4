//! From a record's bytes to its instructions.

mod operand;
mod record;
mod table;

use evrecomp_runtime::Offset;
use evrecomp_runtime::mm2::{Bits, FaultKind, Field};
pub use operand::*;
pub use record::{END_MARK, Entrance, Record, RecordKind, Trigger};
pub use table::{Action, Part, Spec, TABLE, UNNUMBERED, Use};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instruction {
    pub next: Offset,
    pub opcode: u8,
    /// An invalid opcode acts as `Abort`.
    pub action: Action,
}

impl Spec {
    pub fn of(opcode: u8) -> Option<&'static Spec> {
        TABLE.iter().find(|spec| spec.opcodes.contains(&opcode))
    }

    /// An invalid opcode is one byte.
    pub fn length_of(opcode: u8) -> usize {
        Spec::of(opcode).map_or(1, |spec| spec.length)
    }

    pub fn writes(&self, part: Part) -> bool {
        self.effects.contains(&(Use::Writes, part))
    }
}

/// What an instruction does with single bits of the members' records.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BitUse {
    Tests,
    Sets,
    Clears,
    /// To what only the run shows.
    Writes,
}

impl Action {
    /// The bits that a read or a write of one byte concerns.
    pub fn bits(self) -> Vec<(BitUse, Bits)> {
        let (field, masks) = match self {
            Action::ReadField { field, mask, .. } => {
                (field, vec![(BitUse::Tests, if mask == 0 { 0xFF } else { mask })])
            }
            Action::WriteField { field, keep, bits: Given::Literal(bits), .. } => {
                (field, vec![(BitUse::Sets, bits), (BitUse::Clears, !keep & !bits)])
            }
            Action::WriteField { field, .. } => (field, vec![(BitUse::Writes, 0xFF)]),
            _ => return Vec::new(),
        };
        let of_byte = |(what, mask)| Some((what, Field::at(field.byte()?, 1).bits(mask)));
        masks.into_iter().filter_map(of_byte).collect()
    }
}

/// An instruction's bytes as the table counts their bits.
pub fn bits_of(bytes: &[u8]) -> u128 {
    bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte))
}

/// The instruction at `offset`, or `None` if it is not wholly inside the record.
pub fn decode(record: &Record<'_>, offset: Offset) -> Option<Instruction> {
    let rest = record.bytes.get(offset.0 as usize..)?;
    let bytes = rest.get(..Spec::length_of(*rest.first()?))?;
    let action = Action::from_bits(bits_of(bytes)).unwrap_or(Action::Abort);
    Some(Instruction { next: Offset(offset.0 + bytes.len() as i32), opcode: bytes[0], action })
}

/// How far a skip moves at this opcode. The game's own table is wrong for two.
pub fn skip_length(opcode: u8) -> Option<usize> {
    match opcode {
        0x00 => Some(0),
        0x25 => Some(2),
        _ => Spec::of(opcode).map(|spec| spec.length),
    }
}

/// Where passing over `count` instructions from `from` leads.
pub fn skip(record: &Record<'_>, from: Offset, count: u8) -> Result<Offset, FaultKind> {
    let mut position = from.0 as usize;
    for _ in 0..count {
        let opcode = *record.bytes.get(position).ok_or(FaultKind::PastEnd)?;
        position += skip_length(opcode).ok_or(FaultKind::Skip)?;
    }
    Ok(Offset(position as i32))
}
