//! The instructions and strings whose bytes would not do what their text says.

use evrecomp_runtime::mm2::{RecordId, Who};

use super::grammar::RESERVED_FIELDS;
use crate::games::mm2::decode::{Action, Days, FieldNumber, Operand, Selector};
use crate::tools::asm::syntax::{Doubt, Parser, Token};

/// What the game's buffer for a text holds.
const LONGEST_TEXT: usize = 235;

pub fn of_instruction(record: RecordId, action: Action) -> Option<Doubt> {
    if let Some(Who::Member(number @ 9..)) = who(action) {
        let cause = format!("no party has a member {number}");
        return Some(Doubt::new(cause, "use a member from 1 to 8"));
    }
    match action {
        Action::WriteField { field, .. } if field.byte().is_none() => {
            Some(Doubt::new("a write to this field would be lost", "use a field from 2 up"))
        }
        Action::Add { field, count, amount, .. }
        | Action::Subtract { field, count, amount, .. } => sum(field, count, amount.number),
        Action::Travel { to } => to.map().filter(|&map| map >= RecordId::MAPS).map(|map| {
            let remedy = format!("use a map up to {}", RecordId::MAPS - 1);
            Doubt::new(format!("there is no map {map}"), remedy)
        }),
        Action::Select { selector: Selector::Overlay { .. } } => of_jump(record),
        Action::Teach { spells } if spells.index > 5 => Some(Doubt::new(
            "this would write outside the member's spells",
            "use a number from 0x6e to 0x73",
        )),
        _ => None,
    }
}

fn who(action: Action) -> Option<Who> {
    if let Some(&Operand::Who(who)) = action.operands().first() { Some(who) } else { None }
}

pub fn of_jump(from: RecordId) -> Option<Doubt> {
    from.is_overlay().then(|| {
        Doubt::new("the game drops a `jump` from an overlay", "repeat that script's lines here")
    })
}

/// Numbers that the game takes for something else. A listing spells out what they mean.
pub fn of_spelling(action: Action, line: &Parser<'_, '_>) -> Option<Doubt> {
    let (cause, remedy) = match action {
        Action::ReadField { .. } | Action::WriteField { .. }
            if RESERVED_FIELDS.iter().any(|name| line.mentions(name)) =>
        {
            // The listings of version 1 have this spelling.
            return Some(Doubt::new(
                "this would use only the lowest byte of the field",
                "use `+=` or `-=`, which work on the whole number and set `cond` if they can",
            ));
        }
        _ if line.mentions("member") && who(action) == Some(Who::Party) => {
            ("member 0 would be the whole party", "count members from 1, or write `party`")
        }
        _ if line.mentions("member") && who(action) == Some(Who::Selected) => {
            ("member 9 would be the selected one", "use a member up to 8, or write `selected`")
        }
        Action::ReadField { mask: 0, .. } if line.mentions("&") => {
            ("the mask 0 would keep every bit", "remove `& 0`, or give the bits to test")
        }
        Action::DayIs { days: Days::Odd | Days::Even } if line.mentions("..") => (
            "a range from day 181 or 182 would test for an odd or an even day",
            "begin the range at another day",
        ),
        _ => return None,
    };
    Some(Doubt::of_spelling(cause, remedy))
}

fn sum(field: FieldNumber, count: u8, amount: u32) -> Option<Doubt> {
    let width = if field.0 < 0x80 { field.summed()?.width } else { 1 };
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
