//! MM2's inputs, as movies and `play` spell them.

use evrecomp_runtime::mm2::world::Key;
use evrecomp_runtime::mm2::{Facing, Machine, RecordId};

use super::host::fitting_inputs;
use super::session::{Session, script_name};
use super::world::cells;
use crate::expr::{Scanner, SyntaxError};
use crate::game::Keyword;
use crate::input::{FACINGS, Input, Word};
use crate::session::Console;

pub const HELP: &str = "\
  n, e, s, w      take one step
  go X,Y FACING   jump to any cell; go map M X,Y FACING to one on another map
  yes, no, member N, cancel, say WORD, win, flee, lose, take
  With walls, also the arrow keys and Return; keys FFLb; forward x3, back, left, right,
  bash, unlock, rest, search, cast, dismiss, space; number N, toggle N, town N, leave, solve";

pub const KEYWORDS: &[Keyword] = &[
    ("go", go),
    ("yes", |_| Ok(Input::Yes)),
    ("no", |_| Ok(Input::No)),
    ("member", |s| Ok(Input::Member(s.number("a member", 1..=8)? as u8))),
    ("cancel", |_| Ok(Input::Cancel)),
    ("say", |s| {
        let (start, word) = (*s, Word::new(&s.text("a word")?));
        word.map(Input::Say).ok_or_else(|| start.error("the game takes 1 to 10 ASCII characters"))
    }),
    ("win", |_| Ok(Input::Win)),
    ("flee", |_| Ok(Input::Flee)),
    ("lose", |_| Ok(Input::Lose)),
    ("take", |_| Ok(Input::TakeLoot)),
    ("continue", |_| Ok(Input::Continue)),
    ("forward", |s| key(s, Key::Forward)),
    ("back", |s| key(s, Key::Back)),
    ("left", |s| key(s, Key::Left)),
    ("right", |s| key(s, Key::Right)),
    ("bash", |s| key(s, Key::Bash)),
    ("unlock", |s| key(s, Key::Unlock)),
    ("rest", |s| key(s, Key::Rest)),
    ("search", |s| key(s, Key::Search)),
    ("cast", |s| key(s, Key::Cast)),
    ("dismiss", |s| key(s, Key::Dismiss)),
    ("options", |s| key(s, Key::Options)),
    ("protection", |s| key(s, Key::Protection)),
    ("space", |s| key(s, Key::Space)),
    ("number", |s| Ok(Input::Number(s.number("a number", 1..=9)? as u8))),
    ("toggle", |s| Ok(Input::Toggle(s.number("a roster number", 0..=47)? as u8))),
    ("town", |s| Ok(Input::Town(s.number("a town", 1..=5)? as u8))),
    ("leave", |_| Ok(Input::Leave)),
    ("solve", |_| Ok(Input::Solve)),
    ("reseed", |s| Ok(Input::Reseed(s.number("a byte of the clock", 0..=255)? as u8))),
];

fn key(scanner: &mut Scanner<'_>, key: Key) -> Result<Input, SyntaxError> {
    let repeats = scanner.eat("x") || scanner.eat("X");
    Ok(Input::Key {
        key,
        times: if repeats { scanner.number("a count", 1..=100_000)? as u32 } else { 1 },
    })
}

/// Reads `n` or `north`, and so on.
pub fn compass(scanner: &mut Scanner<'_>) -> Option<Facing> {
    let words = ["n", "e", "s", "w"].into_iter().chain(FACINGS);
    words.into_iter().position(|word| scanner.eat_word(word)).map(|way| Facing::North.turned(way))
}

fn go(scanner: &mut Scanner<'_>) -> Result<Input, SyntaxError> {
    let mut map = None;
    if scanner.eat_word("map") {
        map = Some(scanner.number("a map", 0..=59)? as u8);
    }
    let x = scanner.number("a column", 0..=15)? as u8;
    scanner.eat(",");
    let y = scanner.number("a row", 0..=15)? as u8;
    let start = *scanner;
    let word = scanner.word().unwrap_or("north");
    let named =
        |name: &&str| word.eq_ignore_ascii_case(name) || word.eq_ignore_ascii_case(&name[..1]);
    let facing = FACINGS.iter().position(named).map(|index| Facing::ALL[index]);
    let facing = facing.ok_or_else(|| start.expected("north, east, south or west"))?;
    Ok(Input::Go { map, x, y, facing })
}

impl Console for Session {
    fn shorthand(&self, line: &str) -> Option<Vec<Input>> {
        let (mut scanner, state) = (Scanner::new(line), self.machine.state());
        let input = if self.machine.request().is_none() {
            let facing = compass(&mut scanner)?;
            let (right, up) = [(0, 1), (1, 0), (0, -1), (-1, 0)][facing as usize];
            let (x, y) = (state.x.wrapping_add_signed(right), state.y.wrapping_add_signed(up));
            Input::Go { map: None, x, y, facing }
        } else if scanner.at_number() {
            Input::Member(scanner.number("a member", 1..=8).ok()? as u8)
        } else {
            scanner.choose(&[("y", Input::Yes), ("n", Input::No)])?
        };
        scanner.is_done().then(|| vec![input])
    }

    fn prompt(&self) -> Option<String> {
        let state = self.machine.state();
        Some(match self.machine.request() {
            None => format!("map {} at {},{}", state.screen, state.x, state.y),
            request => fitting_inputs(request).replace('`', ""),
        })
    }

    fn look(&self, symbol: &dyn Fn(&str) -> String) -> Vec<String> {
        triggers(&self.machine, symbol)
    }
}

/// Those of the party's map.
pub fn triggers(machine: &Machine, symbol: &dyn Fn(&str) -> String) -> Vec<String> {
    let (map, mut lines) = (machine.state().screen, Vec::new());
    for (x, y) in cells() {
        let fired = Facing::ALL.map(|facing| machine.game().trigger(map, x, y, facing));
        let firsts = (0..4).filter(|&way| !fired[..way].contains(&fired[way]));
        for script in firsts.filter_map(|way| fired[way]) {
            let facings = Facing::ALL.into_iter().filter(|&f| fired[f as usize] == Some(script));
            let letters: String = facings.map(Facing::letter).collect();
            let name = symbol(&script_name(RecordId(map), script));
            lines.push(format!("{x:>2},{y:<2} {letters:<4} {name}"));
        }
    }
    lines
}
