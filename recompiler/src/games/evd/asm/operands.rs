//! Checks the operands of engine commands against the command table.

use std::ops::RangeInclusive;

use evrecomp_runtime::evd::Opcode;
use evrecomp_runtime::evd::table::{self, Field, Form, Length, Place, Use};

use crate::tools::asm::syntax::{Doubt, Kind};

fn form(opcode: Opcode, arg: u8) -> Option<&'static Form> {
    opcode.row().filter(|_| opcode.is_engine())?.form(arg)
}

/// The fields after the leading character.
fn fields(opcode: Opcode, arg: u8) -> impl Iterator<Item = &'static Field> {
    let fields = form(opcode, arg).into_iter().flat_map(|form| form.fields);
    fields.filter(|field| field.place != Place::Leading)
}

/// Whether bit 0 of arg announces a character word as the first operand.
fn begins_with_character(opcode: Opcode) -> bool {
    let forms = opcode.row().into_iter().flat_map(|row| row.forms);
    opcode == Opcode::SLOT_DEFAULTS
        || forms.flat_map(|form| form.fields).any(|field| field.place == Place::Leading)
}

/// The field that begins at this operand word, or the list that has it.
pub fn field_at(opcode: Opcode, arg: u8, index: usize) -> Option<&'static Field> {
    let mut next = characters(opcode, arg);
    fields(opcode, arg).find(|field| {
        let (start, size) = (next, words(field, arg).1);
        next += size;
        size > 0 && start == index || start <= index && matches!(field.place, Place::Rest(_))
    })
}

/// The count of character words that come first: 0 or 1.
pub fn characters(opcode: Opcode, arg: u8) -> usize {
    usize::from(arg & 1 != 0 && begins_with_character(opcode))
}

/// How many words follow the character. The range is wide where the layout is not established.
fn count(opcode: Opcode, arg: u8) -> RangeInclusive<usize> {
    if form(opcode, arg).is_none_or(|form| form.open.holds(arg)) {
        return 0..=255;
    }
    fields(opcode, arg).fold(0..=0, |sum, field| {
        let (least, most) = words(field, arg);
        sum.start() + least..=(sum.end() + most).min(255)
    })
}

/// The fewest and the most words that a field takes.
fn words(field: &Field, arg: u8) -> (usize, usize) {
    let size = match field.kind {
        table::Kind::Name => 4,
        table::Kind::Words(count) | table::Kind::Floats(count) => count.into(),
        _ => 1,
    };
    let exactly = match field.place {
        Place::Optional => return (0, size),
        Place::Rest(Length::Open) => return (0, 255),
        Place::Rest(Length::AtLeastOne) => return (1, 255),
        Place::Rest(Length::Counted(mask)) => (arg & mask).into(),
        Place::Rest(Length::OneIf(mask)) => (arg & mask != 0).into(),
        Place::EachIf(low) => (arg >> low & 0xF).count_ones() as usize,
        Place::Arg(..) | Place::Bits(..) | Place::Options => 0,
        Place::When(gate) if !gate.holds(arg) => 0,
        _ => size,
    };
    (exactly, exactly)
}

/// Whether all that follows the character is an id, of which only the low half is read.
fn takes_an_id(opcode: Opcode, arg: u8) -> bool {
    let is_in_arg = |field: &&Field| matches!(field.place, Place::Arg(..) | Place::Options);
    let in_words: Vec<_> = fields(opcode, arg).filter(|field| !is_in_arg(field)).collect();
    matches!(in_words[..], [only] if only.kind == table::Kind::U16 || only.place == Place::Next(0, 15))
}

/// Whether the command's layout is known, and has no place for the id of a value or a flag.
fn takes_plain_numbers(opcode: Opcode, arg: u8) -> bool {
    let is_id = |it| matches!(it, Use::ReadsValue | Use::WritesValue | Use::MaybeValue | Use::Flag);
    *count(opcode, arg).end() < 255 && !fields(opcode, arg).any(|field| field.uses(arg).any(is_id))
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
    let id = *operands.get(first).filter(|_| takes_an_id(opcode, arg))?;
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
    let takes = |kind| fields(opcode, arg).any(|field| field.kind == kind);
    let (cause, remedy) = match spelling {
        Spelling::Name(Kind::Character) => {
            let leads =
                index == 0 && begins_with_character(opcode) && !takes(table::Kind::Character);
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
        Spelling::String if is_number && !takes(table::Kind::Name) => {
            ("the letters would be read as a number".to_owned(), "write a number".to_owned())
        }
        _ => return None,
    };
    Some(Doubt::of_spelling(cause, remedy))
}
