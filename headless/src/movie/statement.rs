//! The lines of a movie's body.

use std::fmt;

use evrecomp_runtime::evd::Game;
use evrecomp_runtime::mm2::Facing;

use super::Checkpoint;
use crate::expr::{
    Definition, Expr, HALF, Meaning, Names, Place, Scanner, SyntaxError, escaped, quote, suggest,
    two_meanings,
};
use crate::input::{BUTTONS, FACINGS};
use crate::observe::{Printable, Taps};
use crate::run::Session;
use crate::{AnyGame, Input, Run, Word};

/// The frames that one line may run: 190 days of game time.
const MAX_REPEAT: i64 = 1_000_000_000;

/// One line. It prints without the user's names, so that a movie needs no symbol file.
#[derive(Clone)]
pub enum Statement {
    Input(Input),
    Set(Place, i64),
    /// Scripts go by name, since ids differ between the engines.
    Start {
        script: String,
        character: u16,
    },
    Stop {
        script: String,
    },
    /// With its text as written.
    Assert(Expr, String),
    Checkpoint(Checkpoint),
    /// This many more scripts are to go wrong in the lines that follow.
    ExpectFaults(u64),
}

type Read = Result<Statement, SyntaxError>;
type Keyword = (&'static str, fn(&mut Scanner<'_>, &AnyGame, &Names) -> Read);

const SHARED: &[Keyword] = &[
    ("set", |s, _, names| Statement::read_set(s, names)),
    ("assert", |s, _, names| {
        let start = *s;
        Ok(Statement::Assert(Expr::read(s, names)?, s.since(start).into()))
    }),
    ("checkpoint", |s, _, _| Checkpoint::read(s).map(Statement::Checkpoint)),
    ("expect", |s, _, _| {
        let count = if s.at_number() { s.number("a count", 1..=i64::MAX)? } else { 1 };
        let noun = s.choose(&[("fault", ()), ("faults", ())]);
        noun.map(|()| Statement::ExpectFaults(count as u64)).ok_or_else(|| s.expected("`fault`"))
    }),
];

const EVD: &[Keyword] = &[
    ("wait", |s, _, _| pad(0, s)),
    ("pad", |s, _, _| pad(read_buttons(s)?, s)),
    ("choose", |s, _, _| Ok(Statement::Input(Input::Choose(s.number("a choice", 1..=255)? as u8)))),
    ("start", Statement::read_start),
    ("stop", |s, game, names| Ok(Statement::Stop { script: script(s, game, names)? })),
];

const MM2: &[Keyword] = &[
    ("go", |s, _, _| go(s)),
    ("yes", |_, _, _| Ok(Statement::Input(Input::Yes))),
    ("no", |_, _, _| Ok(Statement::Input(Input::No))),
    ("member", |s, _, _| Ok(Statement::Input(Input::Member(s.number("a member", 1..=8)? as u8)))),
    ("cancel", |_, _, _| Ok(Statement::Input(Input::Cancel))),
    ("say", |s, _, _| {
        let start = *s;
        let word = Word::new(&s.text("a word")?);
        let word = word.ok_or_else(|| start.error("the game takes 1 to 10 ASCII characters"))?;
        Ok(Statement::Input(Input::Say(word)))
    }),
    ("win", |_, _, _| Ok(Statement::Input(Input::Win))),
    ("flee", |_, _, _| Ok(Statement::Input(Input::Flee))),
    ("lose", |_, _, _| Ok(Statement::Input(Input::Lose))),
    ("take", |_, _, _| Ok(Statement::Input(Input::TakeLoot))),
    ("continue", |_, _, _| Ok(Statement::Input(Input::Continue))),
];

impl Statement {
    /// Reads a whole line.
    pub fn read(scanner: &mut Scanner<'_>, game: &AnyGame, names: &Names) -> Read {
        let (own, other) = if let AnyGame::Evd(_) = game { (EVD, MM2) } else { (MM2, EVD) };
        if let Some(read) = scanner.choose(own).or_else(|| scanner.choose(SHARED)) {
            let statement = read(scanner, game, names)?;
            return scanner.finish().map(|()| statement);
        }
        let mut ahead = *scanner;
        let keywords: Vec<_> = own.iter().chain(SHARED).map(|keyword| keyword.0).collect();
        let mut error = scanner.expected(&format!("one of {}", keywords.join(", ")));
        error.cause += &match ahead.choose(other) {
            Some(_) => "; that is for the other game".into(),
            None => suggest(ahead.word().unwrap_or_default(), keywords),
        };
        Err(error)
    }

    /// Reads `PLACE = NUMBER`. A place that is 0 or 1 may stand alone, for 1.
    pub fn read_set(scanner: &mut Scanner<'_>, names: &Names) -> Read {
        let place = names.place(scanner)?;
        let numbers = place.family.numbers.clone();
        if scanner.is_done() && *numbers.end() == 1 {
            return Ok(Statement::Set(place, 1));
        }
        if !scanner.eat("=") {
            return Err(scanner.expected("`=` and a number"));
        }
        Ok(Statement::Set(place, names.number(scanner, "a number", numbers)?))
    }

    /// Reads `SCRIPT` or `SCRIPT for CHARACTER`.
    pub fn read_start(s: &mut Scanner<'_>, game: &AnyGame, names: &Names) -> Read {
        let script = script(s, game, names)?;
        let character = if s.eat_word("for") { names.number(s, "a character", HALF)? } else { 0 };
        Ok(Statement::Start { script, character: character as u16 })
    }

    /// Whether scripts may run, and so ask a question.
    pub fn runs_scripts(&self) -> bool {
        match self {
            Statement::Input(input) => input.frames() > 0,
            other => matches!(other, Statement::Start { .. } | Statement::Stop { .. }),
        }
    }

    /// Makes the line's change, or says why it cannot be made. Checks change nothing.
    pub fn apply(&self, run: &mut Run, taps: &mut Taps<'_>) -> Result<(), String> {
        taps.frame = run.frames;
        let (done, cause) = match (self, &mut run.session) {
            (Statement::Input(input), _) => {
                return run.step_observed(*input, taps).map_err(|refusal| refusal.to_string());
            }
            (Statement::Set(place, number), _) => place.set(run, *number).map(|()| (true, ""))?,
            (Statement::Start { script, character }, Session::Evd(session)) => {
                let script = session.machine.game().script(script);
                let started = script.is_some_and(|script| session.start(script, *character, taps));
                (started, "the script cannot start: no slot is free, or it refuses to run twice")
            }
            (Statement::Stop { script }, Session::Evd(session)) => {
                let script = session.machine.game().script(script);
                (
                    script.is_some_and(|script| session.stop(script, taps)),
                    "the script is not running",
                )
            }
            _ => return Ok(()),
        };
        run.edits = run.edits.saturating_add(done.into());
        if done { Ok(()) } else { Err(cause.into()) }
    }
}

fn pad(buttons: u16, scanner: &mut Scanner<'_>) -> Read {
    let repeated = ["x", "X", "*"].into_iter().any(|sign| scanner.eat(sign)) || !scanner.is_done();
    let frames = if repeated { scanner.number("a count of frames", 0..=MAX_REPEAT)? } else { 1 };
    Ok(Statement::Input(Input::Pad { buttons, frames: frames as u32 }))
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

fn go(scanner: &mut Scanner<'_>) -> Read {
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
    Ok(Statement::Input(Input::Go { map, x, y, facing }))
}

/// Reads a script's name or symbol, and gives its name in the game.
fn script(scanner: &mut Scanner<'_>, game: &AnyGame, names: &Names) -> Result<String, SyntaxError> {
    let (start, written) = (*scanner, scanner.text("a script's name")?);
    let AnyGame::Evd(game) = game else {
        return Err(start.error("only EVD scripts are started; MM2 begins at a cell"));
    };
    let is_script = |meaning: &Meaning| matches!(meaning, Meaning::Script(_));
    let found = || {
        let symbol = names.symbols.find(&written, is_script)?;
        let named = match symbol {
            Some(symbol @ Definition { meaning: Meaning::Script(name), .. }) => {
                Some((symbol, find_script(game, name)?))
            }
            _ => None,
        };
        match (find_script(game, &written)?, named) {
            (Some(own), Some((symbol, Some(other)))) if own != other => {
                Err(two_meanings(&written, "the game's script of that name", symbol))
            }
            (Some(script), _) | (_, Some((_, Some(script)))) => Ok(script.into()),
            (None, Some((symbol, None))) => {
                Err(format!("{} is {symbol}, which the game does not have", quote(&written)))
            }
            (None, None) => {
                let scripts = game.scripts().map(|script| game.name(script));
                let hint = suggest(&written, scripts.chain(names.symbols.names(is_script)));
                Err(format!("the game has no script {}{hint}", quote(&written)))
            }
        }
    };
    found().map_err(|cause| start.error(cause))
}

/// The script with this name, or else the one that has it in other letter case.
fn find_script<'a>(game: &'a Game, name: &str) -> Result<Option<&'a str>, String> {
    if let Some(script) = game.script(name) {
        return Ok(Some(game.name(script)));
    }
    let names = game.scripts().map(|script| game.name(script));
    let mut alike = names.filter(|known| known.eq_ignore_ascii_case(name));
    match (alike.next(), alike.next()) {
        (Some(one), Some(other)) => Err(two_meanings(name, quote(one), quote(other))),
        (found, _) => Ok(found),
    }
}

impl fmt::Display for Statement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Statement::Input(input) => input.fmt(f),
            Statement::Set(place, number) => write!(f, "set {place} = {number}"),
            Statement::Start { script, character: 0 } => write!(f, "start {}", escaped(script)),
            Statement::Start { script, character } => {
                write!(f, "start {} for {character}", escaped(script))
            }
            Statement::Stop { script } => write!(f, "stop {}", escaped(script)),
            Statement::Assert(expr, written) if expr.to_string() == *written => {
                write!(f, "assert {expr}")
            }
            Statement::Assert(expr, written) => {
                write!(f, "assert {expr}  # {}", Printable(written))
            }
            Statement::Checkpoint(checkpoint) => checkpoint.fmt(f),
            Statement::ExpectFaults(1) => f.write_str("expect fault"),
            Statement::ExpectFaults(count) => write!(f, "expect {count} faults"),
        }
    }
}
