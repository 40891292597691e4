//! What is known of the operands of engine commands.

use std::ops::RangeInclusive;

use evrecomp_runtime::evd::Opcode;

use crate::tools::asm::syntax::{Doubt, Kind};

/// Whether bit 0 of arg announces a character word as the first operand.
pub fn begins_with_character(opcode: Opcode) -> bool {
    matches!(
        opcode.0,
        0x15 | 0x17 | 0x19 | 0x1A | 0x20..=0x2B | 0x2D | 0x2F..=0x37 | 0x3B | 0x89 | 0x8B
            | 0xC0 | 0xC1 | 0xC3 | 0xC4 | 0xD0..=0xD5 | 0xE0
    )
}

/// The count of character words that come first: 0 or 1.
pub fn characters(opcode: Opcode, arg: u8) -> usize {
    usize::from(arg & 1 != 0 && begins_with_character(opcode))
}

/// How many words follow the character. The range is wide where the layout is not established.
fn count(opcode: Opcode, arg: u8) -> RangeInclusive<usize> {
    let set = |mask: u8| (arg & mask).count_ones() as usize;
    let name_if = |present: bool| 4 * usize::from(present);
    let exactly = match opcode.0 {
        0x13 | 0x22 | 0x25 | 0x27 | 0x29 | 0x41..=0x43 | 0x5A | 0x69 | 0x71 | 0x78 | 0x7D => 0,
        0x82 | 0xC3 | 0xD3 => 0,
        0x18 | 0x1D | 0x1F | 0x21 | 0x2B | 0x3B | 0x40 | 0x48 | 0x50 | 0x60 | 0x61 | 0x65 => 1,
        0x66 | 0x72..=0x74 | 0x76 | 0x80 | 0x83 | 0x88 | 0x89 | 0xC0 | 0xC5 | 0xD2 | 0xE0 => 1,
        0x2F | 0x34 | 0x70 => 2,
        0x17 | 0x7C | 0x8E => 3,
        0x49 | 0x6A => 4,
        0x12 if arg >> 2 & 3 != 3 => 1,
        0x19 => 1 - set(0x04) + set(0x20),
        0x1C => set(0x03).min(1) + 3 * set(0x0C),
        0x1E => 1 - set(0x01),
        0x23 => 2 + set(0x3E),
        0x39 => usize::from(arg & 0x1F),
        0x46 => name_if(arg & 3 == 1),
        0x47 => name_if(arg >> 6 == 1),
        0x4B => name_if(arg & 3 == 1) + 1,
        0x51 => usize::from(arg & 0xF == 3),
        0x53 => set(0x07),
        0x59 => 2 + set(0x08),
        0x63 => 1 - set(0x80),
        0x64 => 1 + set(0x80),
        0x8B => set(0x04),
        0x8F if arg >> 5 == 1 => 1,
        0x8F if arg >> 5 == 7 => 0,
        0xC1 => set(0x02),
        0xD4 => 1 + set(0x02),
        0x11 | 0x67 => return 1..=2,
        0xC4 => return 0..=2,
        0x1B | 0x20 => return 1..=255,
        0x8F if arg >> 5 == 0 => return 1..=255,
        _ => return 0..=255,
    };
    exactly..=exactly
}

/// Whether the word after the character is an id, of which only the low half is read.
fn begins_with_id(opcode: Opcode) -> bool {
    matches!(opcode.0, 0x18 | 0x1E | 0x40 | 0x61 | 0x65 | 0x72 | 0x80 | 0x88 | 0x89 | 0xC1 | 0xE0)
}

/// Whether the command's layout is known, and has no place for the id of a value or a flag.
fn takes_plain_numbers(opcode: Opcode, arg: u8) -> bool {
    match opcode.0 {
        0x12 | 0x8F | 0xD2 | 0xE0 => false,
        0x19 => arg & 0xE0 == 0,
        0x40 => arg & 0x80 == 0,
        0xC1 => arg & 0x04 == 0,
        _ => *count(opcode, arg).end() < 255,
    }
}

fn with_character(opcode: Opcode, arg: u8) -> String {
    format!("write `{}({})` to name a character", opcode.name().unwrap_or_default(), arg | 1)
}

/// Whether the command has more operands than it reads.
pub fn are_too_many(opcode: Opcode, arg: u8, given: usize) -> bool {
    given > characters(opcode, arg) + count(opcode, arg).end()
}

pub fn doubt(opcode: Opcode, arg: u8, operands: &[u32]) -> Option<Doubt> {
    let (first, given) = (characters(opcode, arg), operands.len());
    let (least, most) = count(opcode, arg).into_inner();
    let (least, most) = (first + least, first + most);
    if !(least..=most).contains(&given) {
        let wanted = match given < least {
            _ if least == most => least.to_string(),
            true => format!("at least {least}"),
            false => format!("at most {most}"),
        };
        let cause = format!("with arg {arg}, this command's operands number {wanted}, not {given}");
        let remedy = match (begins_with_character(opcode), first) {
            (true, 0) if given == most + 1 => with_character(opcode, arg),
            (true, 1) if given < least => format!("give {wanted}, of which the character is first"),
            _ => format!("give {wanted}"),
        };
        return Some(Doubt::new(cause, remedy));
    }
    let id = *operands.get(first).filter(|_| begins_with_id(opcode))?;
    (id > 0xFFFF).then(|| {
        let cause = format!("the game would read {id} as {}", id as u16);
        Doubt::new(cause, "use a number up to 65535")
    })
}

/// How an operand is spelt, where that says what it is meant to be.
#[derive(Clone, Copy)]
pub enum Spelling {
    Name(Kind),
    String,
}

/// A doubt about the operand that begins at word `index`.
pub fn misplaced(opcode: Opcode, arg: u8, index: usize, spelling: Spelling) -> Option<Doubt> {
    let is_character = index < characters(opcode, arg);
    let is_number = takes_plain_numbers(opcode, arg) && !are_too_many(opcode, arg, index + 1);
    let takes_a_second_character = matches!(opcode.0, 0x26 | 0xD1 | 0xD4);
    let (cause, remedy) = match spelling {
        Spelling::Name(Kind::Character) => {
            let leads = index == 0 && begins_with_character(opcode) && !takes_a_second_character;
            if is_character || !leads {
                return None;
            }
            let cause = "without bit 0 of arg, the character would be read as the next operand";
            (cause.to_owned(), with_character(opcode, arg))
        }
        Spelling::Name(Kind::Value) if opcode == Opcode::SLOT_DEFAULTS && arg & 0x80 != 0 => {
            return None;
        }
        Spelling::Name(kind) if is_character => (
            format!("the id of this {} would be read as a character", kind.word()),
            "name the character first".to_owned(),
        ),
        Spelling::Name(kind @ (Kind::Value | Kind::Flag)) if is_number => (
            format!("the command would get the id of this {}, not its contents", kind.word()),
            "write a number".to_owned(),
        ),
        Spelling::String if is_number && !matches!(opcode.0, 0x46 | 0x47 | 0x4B) => {
            ("the letters would be read as a number".to_owned(), "write a number".to_owned())
        }
        _ => return None,
    };
    Some(Doubt::of_spelling(cause, remedy))
}
