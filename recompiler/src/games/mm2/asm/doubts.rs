//! The instructions and strings whose bytes would not do what their text says.

use evrecomp_runtime::mm2::{Field, RecordId};

use crate::games::mm2::Selector;
use crate::tools::asm::syntax::{Doubt, Parser, Token};

/// What the game's buffer for a text holds.
const LONGEST_TEXT: usize = 235;

/// The `who` of `selected`. Members count from 1 and end before it.
const SELECTED: u8 = 9;

/// `bytes` may go on past the instruction.
pub fn of_instruction(record: RecordId, bytes: &[u8]) -> Option<Doubt> {
    match *bytes {
        [0x15 | 0x18 | 0x1F | 0x20 | 0x31, who, ..] if who & 0x7F > SELECTED => {
            Some(no_member(who))
        }
        [0x15 | 0x18, _, field, ..] if is_named_and_wide(field) => Some(Doubt::new(
            "this would use only the lowest byte of the field",
            "use `+=` or `-=`, which work on the whole number and set `cond` if they can",
        )),
        [0x18, _, field, ..] if Field::from_number(field).is_none() => {
            Some(Doubt::new("a write to this field would be lost", "use a field from 2 up"))
        }
        [0x1F | 0x20, _, field, count, low, middle, high, ..] => {
            sum(field, count, u32::from_le_bytes([low, middle, high, 0]))
        }
        [0x0C, map, ..] if map & 0x40 == 0 && map & 0x3F >= RecordId::MAPS => Some(Doubt::new(
            format!("there is no map {}", map & 0x3F),
            format!("use a map up to {}", RecordId::MAPS - 1),
        )),
        [0x0E, selector, ..] if matches!(Selector::decode(selector), Selector::Overlay { .. }) => {
            of_jump(record)
        }
        [0x2E, group, ..] if !(0x6E..=0x73).contains(&(group & 0x7F)) => Some(Doubt::new(
            "this would write outside the member's spells",
            "use a number from 0x6e to 0x73",
        )),
        _ => None,
    }
}

pub fn of_jump(from: RecordId) -> Option<Doubt> {
    from.is_overlay().then(|| {
        Doubt::new("the game drops a `jump` from an overlay", "repeat that script's lines here")
    })
}

/// Numbers that the game takes for something else. A listing spells out what they mean.
pub fn of_spelling(bytes: &[u8], line: &Parser<'_, '_>) -> Option<Doubt> {
    let (cause, remedy) = match *bytes {
        [_, who, ..] if line.mentions("member") && who & 0x7F == 0 => {
            ("member 0 would be the whole party", "count members from 1, or write `party`")
        }
        [_, who, ..] if line.mentions("member") && who & 0x7F == SELECTED => {
            ("member 9 would be the selected one", "use a member up to 8, or write `selected`")
        }
        [0x15, _, _, 0, ..] if line.mentions("&") => {
            ("the mask 0 would keep every bit", "remove `& 0`, or give the bits to test")
        }
        [0x23, 0xB5 | 0xB6, ..] if line.mentions("..") => (
            "a range from day 181 or 182 would test for an odd or an even day",
            "begin the range at another day",
        ),
        _ => return None,
    };
    Some(Doubt::of_spelling(cause, remedy))
}

fn no_member(who: u8) -> Doubt {
    Doubt::new(format!("no party has a member {}", who & 0x7F), "use a member from 1 to 8")
}

/// `field(N)` promises no more than a byte, but a name such as `gold` does.
fn is_named_and_wide(number: u8) -> bool {
    let named = [Field::GEMS, Field::HIT_POINTS, Field::EXPERIENCE, Field::GOLD];
    number < 0x80 && Field::from_number(number).is_some_and(|field| named.contains(&field))
}

fn sum(number: u8, count: u8, amount: u32) -> Option<Doubt> {
    let width = if number < 0x80 { Field::from_number(number)?.width } else { 1 };
    let most = u32::MAX >> (32 - 8 * width);
    if amount > most {
        let cause = format!("the game would read {amount} as {} for this field", amount & most);
        return Some(Doubt::new(cause, format!("use an amount up to {most}")));
    }
    let stored = if count == 3 { 4 } else { count };
    (stored != width).then(|| {
        let cause = format!("this field's width in bytes is {width}, but {stored} would be stored");
        Doubt::new(cause, format!("write `bytes {width}` after the amount"))
    })
}

pub fn of_text(text: &[u8]) -> Option<Doubt> {
    if let Some(&byte) = text.iter().find(|&&byte| byte == 0 || !byte.is_ascii()) {
        let effect = match char::from(byte & 0x7F) {
            '\0' => "end the text".to_owned(),
            '@' => "break the line".to_owned(),
            shown => format!("show as `{shown}`, since the game has only ASCII"),
        };
        return Some(Doubt::new(format!(r"\x{byte:02x} would {effect}"), "write plain letters"));
    }
    (text.len() > LONGEST_TEXT).then(|| {
        let cause = format!("the game has room for {LONGEST_TEXT} letters, not {}", text.len());
        Doubt::new(cause, "shorten the text, or show it in parts with `wait key` between them")
    })
}

pub fn of_string(string: Token<'_>) -> Option<Doubt> {
    let has_at_sign = string.bytes(b'\n').is_ok_and(|letters| letters.contains(&b'@'));
    has_at_sign.then(|| {
        Doubt::of_spelling("the game shows `@` as a line break", r"write `\n`, or the word `at`")
    })
}
