//! The assembly of Might and Magic II's `event.dat`.

mod assemble;
mod disassemble;
pub mod dos;
mod doubts;
mod grammar;
mod list_record;
mod numbering;
mod record;

pub use assemble::File;
pub use disassemble::disassemble;
pub use grammar::GRAMMAR;
pub use list_record::list_record;

use evrecomp_runtime::mm2::RecordId;

/// The size of the directory at the start of the file.
const DIRECTORY_BYTES: usize = 6 * RecordId::COUNT as usize;

/// Ends a script or a string.
const END_MARK: u8 = 0xFF;

/// What `\n` stands for in a string.
const LINE_BREAK: u8 = b'@';

/// Each byte of a password is this less the letter.
const PASSWORD_KEY: u16 = 0x11A;

/// What a record holds if the text leaves it out: no trigger, one empty script and no string.
fn empty_record(id: RecordId) -> &'static [u8] {
    if id.is_overlay() { &[3, 0, END_MARK] } else { &[0, 0, 0, 3, 0, END_MARK] }
}

/// The name by which listings, movies and reports know a script.
fn script_name(id: RecordId, number: impl Into<usize>) -> String {
    format!("{id}_{:02}", number.into())
}

/// The reverse of [`script_name`].
fn script_named(name: &str) -> Option<(RecordId, usize)> {
    let name = name.trim_matches('`').to_ascii_lowercase();
    let mut numbers = name.rsplit('_');
    let (number, id) = (numbers.next()?.parse::<u16>().ok()?, numbers.next()?.parse().ok()?);
    (script_name(RecordId(id), number) == name).then_some((RecordId(id), number.into()))
}

/// Whether the game's table of lengths is right for this opcode, so that a skip can pass it.
fn can_be_skipped(opcode: u8) -> bool {
    matches!(opcode, 0x01..=0x24 | 0x26..=0x32)
}
