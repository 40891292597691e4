//! The game's text encoding. It is here because a generated crate has no dependencies, and yet a
//! mod's text must reach the host as a string, and a string must give the script's bytes back.

mod letters;

use alloc::string::String;

/// Byte 0xA1 is this letter, and so on to 0xDF.
const HALF_WIDTH: u32 = 0xFF61;

/// The first letter of `bytes` and its length, if they begin with one.
pub fn letter(bytes: &[u8]) -> Option<(char, usize)> {
    let (pair, cell) = match *bytes {
        [byte @ ..=0x7F, ..] => return Some((byte.into(), 1)),
        [byte @ 0xA1..=0xDF, ..] => {
            return Some((char::from_u32(HALF_WIDTH + u32::from(byte - 0xA1))?, 1));
        }
        [lead @ (0x81..=0x9F | 0xE0..=0xFC), trail @ (0x40..=0x7E | 0x80..=0xFC), ..] => {
            (lead - if lead < 0xA0 { 0x81 } else { 0xC1 }, trail - 0x40 - u8::from(trail > 0x7F))
        }
        _ => return None,
    };
    let row = letters::ROWS.binary_search_by_key(&(2 * pair + cell / 94 + 1), |row| row.0).ok()?;
    let letter = letters::ROWS[row].1.chars().nth((cell % 94).into())?;
    (letter != '_').then_some((letter, 2))
}

/// A byte that is no part of a letter becomes U+FFFD.
pub fn decode(mut bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    while !bytes.is_empty() {
        let (letter, length) = letter(bytes).unwrap_or((char::REPLACEMENT_CHARACTER, 1));
        text.push(letter);
        bytes = &bytes[length..];
    }
    text
}

/// The one or two bytes of a letter, if the encoding has it.
pub fn encode(letter: char) -> Option<impl Iterator<Item = u8>> {
    let (lead, last) = match u32::from(letter) {
        code @ ..=0x7F => (None, code as u8),
        code @ HALF_WIDTH..=0xFF9F => (None, (code - HALF_WIDTH) as u8 + 0xA1),
        // Stray bytes read as this, and a search for it would go through the whole table.
        0xFFFD => return None,
        _ => letters::ROWS.iter().find_map(|&(row, cells)| {
            let (pair, second) = ((row - 1) / 2, (row - 1) % 2);
            let cell = 94 * second + cells[..cells.find(letter)?].chars().count() as u8;
            Some((
                Some(pair + if pair < 0x1F { 0x81 } else { 0xC1 }),
                cell + 0x40 + u8::from(cell >= 0x3F),
            ))
        })?,
    };
    Some(lead.into_iter().chain([last]))
}
