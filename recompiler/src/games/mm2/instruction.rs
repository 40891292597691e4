//! Decodes the one instruction at an offset, and resolves skips.

use evrecomp_runtime::Offset;
use evrecomp_runtime::mm2::{Item, RecordId, Variable};

use super::Record;

/// The length of opcodes 00 to 32.
const LENGTHS: [u8; 0x33] = [
    1, 2, 2, 2, 2, 2, 2, 1, 1, 1, 1, 3, 3, 2, 2, 1, // 00
    2, 2, 13, 11, 1, 4, 3, 3, 5, 5, 3, 2, 2, 2, 2, 7, // 10
    7, 4, 3, 3, 3, 3, 1, 1, 3, 1, 15, 2, 2, 3, 3, 1, // 20
    11, 4, 2, // 30
];

/// The first and last selector that lead to each overlay, from record 60 on.
const OVERLAYS: [(u8, u8); 11] = [
    (0x09, 0x10),
    (0x11, 0x37),
    (0x38, 0x4B),
    (0x4C, 0x54),
    (0x56, 0x5B),
    (0x5C, 0x5E),
    (0x65, 0x69),
    (0x6A, 0x7C),
    (0x97, 0x98),
    (0xE3, 0xF3),
    (0xF4, 0xFB),
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instruction {
    pub offset: Offset,
    pub next: Offset,
    pub opcode: u8,
    pub action: Action,
}

/// Operands are as written: `who`, `field`, `mode` and the like still hold their option bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Ends the script without finish, as `Abort` does.
    Invalid,
    /// `style` is the opcode, 1 to 6.
    Text {
        style: u8,
        string: u8,
    },
    WaitKey {
        animate: bool,
    },
    YesNo {
        animate: bool,
    },
    Picture {
        id: u8,
        place: u8,
    },
    Travel {
        map: u8,
        cell: u8,
    },
    Sound(u8),
    Select(u8),
    Finish,
    Skip {
        condition: SkipIf,
        count: u8,
    },
    /// Opcode 12 has mode 0x80. Opcode 13 has mode 0, and its last two bytes are 0.
    Fight {
        mode: u8,
        monsters: [u8; 12],
    },
    ClearEvent,
    ReadField {
        who: u8,
        field: u8,
        mask: u8,
    },
    CountItem(Item),
    ReadVariable(Variable),
    WriteField {
        who: u8,
        field: u8,
        keep: u8,
        bits: u8,
    },
    GiveItem {
        mode: u8,
        item: Item,
        charge: u8,
        flag: u8,
    },
    WriteVariable(Variable, u8),
    Threshold(u8),
    Roll(u8),
    Delay(u8),
    Pause(u8),
    AdjustField {
        subtract: bool,
        who: u8,
        field: u8,
        count: u8,
        value: u32,
    },
    SetCell {
        cell: u8,
        wall: u8,
        flags: u8,
    },
    EraBetween(u8, u8),
    DayBetween(u8, u8),
    PayGold(u16),
    PayGems(u16),
    PickMember {
        animate: bool,
    },
    TakeItem(Item),
    Abort,
    /// Each of `items` is id, charge and flag.
    Loot {
        gold: u32,
        gems: u16,
        items: [[u8; 3]; 3],
    },
    AddYears(u8),
    PartyIs(u8, u8),
    Teach {
        spells: u8,
        bits: u8,
    },
    ReadLine,
    TypedIs([u8; 10]),
    Hurt {
        who: u8,
        damage: u16,
    },
    CountSkill(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SkipIf {
    CondTrue,
    CondFalse,
    Won,
}

/// What the operand of opcode 0E stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selector {
    Service(u8),
    Overlay { record: RecordId, script: u8 },
    Undefined,
}

impl Selector {
    pub fn decode(selector: u8) -> Selector {
        if matches!(selector, 0x01..=0x08 | 0x64 | 0x7E..=0x83 | 0xC9..=0xCF | 0xE2 | 0xFD) {
            return Selector::Service(selector);
        }
        match OVERLAYS.iter().position(|&(first, last)| (first..=last).contains(&selector)) {
            Some(i) => Selector::Overlay {
                record: RecordId(RecordId::MAPS + i as u8),
                script: selector - OVERLAYS[i].0 + 1,
            },
            None => Selector::Undefined,
        }
    }
}

/// Why a skip has no target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Undecodable {
    PastEnd,
    /// The skip met a byte that has no entry in the game's table of lengths.
    NoLength,
}

/// Where passing over `count` instructions from `from` leads.
pub fn skip(record: &Record<'_>, from: Offset, count: u8) -> Result<Offset, Undecodable> {
    let mut position = from.0 as usize;
    for _ in 0..count {
        position += usize::from(match *record.bytes.get(position).ok_or(Undecodable::PastEnd)? {
            // The game's table is wrong for these two.
            0x00 => 0,
            0x25 => 2,
            opcode => *LENGTHS.get(usize::from(opcode)).ok_or(Undecodable::NoLength)?,
        });
    }
    Ok(Offset(position as i32))
}

/// The instruction at `offset`, or `None` if it is not wholly inside the record.
pub fn decode(record: &Record<'_>, offset: Offset) -> Option<Instruction> {
    let (&opcode, rest) = record.bytes.get(offset.0 as usize..)?.split_first()?;
    let length = LENGTHS.get(usize::from(opcode)).copied().unwrap_or(1);
    let operands = rest.get(..usize::from(length) - 1)?;
    let mut padded = [0; 14];
    padded[..operands.len()].copy_from_slice(operands);
    let next = Offset(offset.0 + i32::from(length));
    Some(Instruction { offset, next, opcode, action: action(opcode, padded) })
}

fn action(opcode: u8, operands: [u8; 14]) -> Action {
    let [a, b, c, d, e, f, ..] = operands;
    let skip = |condition| Action::Skip { condition, count: a };
    match opcode {
        0x01..=0x06 => Action::Text { style: opcode, string: a },
        0x07 | 0x08 => Action::WaitKey { animate: opcode == 0x08 },
        0x09 | 0x0A => Action::YesNo { animate: opcode == 0x0A },
        0x0B => Action::Picture { id: a, place: b },
        0x0C => Action::Travel { map: a, cell: b },
        0x0D => Action::Sound(a),
        0x0E => Action::Select(a),
        0x0F => Action::Finish,
        0x10 => skip(SkipIf::CondTrue),
        0x11 => skip(SkipIf::CondFalse),
        0x12 | 0x13 => {
            let mode = if opcode == 0x12 { 0x80 } else { 0 };
            Action::Fight { mode, monsters: std::array::from_fn(|i| operands[i]) }
        }
        0x14 => Action::ClearEvent,
        0x15 => Action::ReadField { who: a, field: b, mask: c },
        0x16 => Action::CountItem(Item(b)),
        0x17 => Action::ReadVariable(Variable(a)),
        0x18 => Action::WriteField { who: a, field: b, keep: c, bits: d },
        0x19 => Action::GiveItem { mode: a, item: Item(b), charge: c, flag: d },
        0x1A => Action::WriteVariable(Variable(a), b),
        0x1B => Action::Threshold(a),
        0x1C => Action::Roll(a),
        0x1D => Action::Delay(a),
        0x1E => Action::Pause(a),
        0x1F | 0x20 => {
            let value = u32::from_le_bytes([d, e, f, 0]);
            Action::AdjustField { subtract: opcode == 0x20, who: a, field: b, count: c, value }
        }
        0x21 => Action::SetCell { cell: a, wall: b, flags: c },
        0x22 => Action::EraBetween(a, b),
        0x23 => Action::DayBetween(a, b),
        0x24 => Action::PayGold(u16::from_le_bytes([a, b])),
        0x25 => Action::PayGems(u16::from_be_bytes([a, b])),
        0x26 | 0x27 => Action::PickMember { animate: opcode == 0x27 },
        0x28 => Action::TakeItem(Item(b)),
        0x29 => Action::Abort,
        0x2A => Action::Loot {
            gold: u32::from_le_bytes([a, b, c, 0]),
            gems: u16::from_le_bytes([d, e]),
            items: std::array::from_fn(|slot| std::array::from_fn(|i| operands[5 + 3 * slot + i])),
        },
        0x2B => skip(SkipIf::Won),
        0x2C => Action::AddYears(a),
        0x2D => Action::PartyIs(a, b),
        0x2E => Action::Teach { spells: a, bits: b },
        0x2F => Action::ReadLine,
        0x30 => Action::TypedIs(std::array::from_fn(|i| operands[i])),
        0x31 => Action::Hurt { who: a, damage: u16::from_le_bytes([b, c]) },
        0x32 => Action::CountSkill(a),
        _ => Action::Invalid,
    }
}
