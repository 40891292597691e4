//! EVD's inputs, as movies and `play` spell them.

use super::session::Session;
use crate::expr::{HALF, Scanner, SyntaxError};
use crate::game::Keyword;
use crate::input::{BUTTONS, Input};
use crate::session::Console;

/// The frames that one line may run: 190 days of game time.
const MAX_REPEAT: i64 = 1_000_000_000;

pub const HELP: &str = "\
  BUTTON          press it for one frame and let go for one: talk, kick, up, right, start, ...
  pad BUTTONS xN  hold buttons for N frames: pad right+cross x10
  wait N          N frames with no button; an empty line is one
  choose N        answer a question; when one is asked, N alone will do
  start SCRIPT    start a script; stop SCRIPT stops it";

pub const KEYWORDS: &[Keyword] = &[
    ("wait", |s| pad(0, s)),
    ("pad", |s| pad(read_buttons(s)?, s)),
    ("choose", |s| Ok(Input::Choose(s.number("a choice", 1..=255)? as u8))),
];

fn pad(buttons: u16, scanner: &mut Scanner<'_>) -> Result<Input, SyntaxError> {
    let repeated = ["x", "X", "*"].into_iter().any(|sign| scanner.eat(sign)) || !scanner.is_done();
    let frames = if repeated { scanner.number("a count of frames", 0..=MAX_REPEAT)? } else { 1 };
    Ok(Input::Pad { buttons, frames: frames as u32 })
}

/// Reads buttons, by name or as a pad word, joined by `+`.
pub fn read_buttons(scanner: &mut Scanner<'_>) -> Result<u16, SyntaxError> {
    const ALIASES: &[(&str, u16)] = &[("none", 0), ("talk", 0x2000), ("kick", 0x4000)];
    let mut buttons = 0;
    loop {
        let start = *scanner;
        buttons |= if scanner.at_number() {
            scanner.number("a pad word", HALF)? as u16
        } else if let Some(alias) = scanner.choose(ALIASES) {
            alias
        } else {
            let word = scanner.word().unwrap_or_default();
            let bit = BUTTONS.iter().position(|name| word.eq_ignore_ascii_case(name));
            let known = || format!("a pad word or button (talk, kick, {})", BUTTONS.join(", "));
            1 << bit.ok_or_else(|| start.expected(&known()))?
        };
        if !scanner.eat("+") {
            return Ok(buttons);
        }
    }
}

impl Console for Session {
    fn shorthand(&self, line: &str) -> Option<Vec<Input>> {
        let (mut scanner, frame) =
            (Scanner::new(line), |buttons| Input::Pad { buttons, frames: 1 });
        if line.is_empty() {
            return Some(vec![frame(0)]);
        }
        // A lone digit is meant as an answer, not as a pad word.
        if scanner.at_number() && { scanner }.word()?.len() == 1 {
            return None;
        }
        let buttons = read_buttons(&mut scanner).ok().filter(|_| scanner.is_done())?;
        Some(vec![frame(buttons), frame(0)])
    }
}
