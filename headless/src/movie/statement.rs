//! The lines of a movie's body.

use std::fmt;

use evrecomp_common::text::printable;

use super::Checkpoint;
use crate::expr::{
    Definition, Expr, HALF, Meaning, Names, Place, Scanner, SyntaxError, escaped, quote, suggest,
    two_meanings,
};
use crate::game::Kind;
use crate::observe::Taps;
use crate::session::Session;
use crate::{AnyGame, Input, Run};

/// One line. It prints without the user's names, so that a movie needs no symbol file.
#[derive(Clone)]
#[doc(hidden)]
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
    ("assert", |s, game, names| {
        let start = *s;
        let expr = Expr::read_assertion(s, names, &|s| Statement::read_script(s, game, names))?;
        Ok(Statement::Assert(expr, s.since(start).into()))
    }),
    ("checkpoint", |s, _, names| Checkpoint::read(s, names).map(Statement::Checkpoint)),
    ("expect", |s, _, _| {
        let count = if s.at_number() { s.number("a count", 1..=i64::MAX)? } else { 1 };
        let noun = s.choose(&[("fault", ()), ("faults", ())]);
        noun.map(|()| Statement::ExpectFaults(count as u64)).ok_or_else(|| s.expected("`fault`"))
    }),
];

const BY_NAME: &[Keyword] = &[
    ("start", Statement::read_start),
    ("stop", |s, game, names| Ok(Statement::Stop { script: script(s, game, names)? })),
];

fn keywords(kind: &Kind) -> Vec<&'static str> {
    let others = BY_NAME.iter().filter(|_| kind.starts_scripts).chain(SHARED);
    kind.inputs.iter().map(|input| input.0).chain(others.map(|other| other.0)).collect()
}

impl Statement {
    /// Reads a whole line.
    pub fn read(scanner: &mut Scanner<'_>, game: &AnyGame, names: &Names) -> Read {
        let kind = game.kind();
        let by_name = if kind.starts_scripts { BY_NAME } else { &[] };
        let statement = if let Some(read) = scanner.choose(kind.inputs) {
            Statement::Input(read(scanner)?)
        } else if let Some(read) = scanner.choose(by_name).or_else(|| scanner.choose(SHARED)) {
            read(scanner, game, names)?
        } else {
            let mut error = scanner.expected(&format!("one of {}", keywords(kind).join(", ")));
            let worlds = kind.peers.iter().flat_map(|peer| &peer.world).map(|line| line.keyword);
            let mut foreign = kind.peers.iter().flat_map(|peer| keywords(peer)).chain(worlds);
            error.cause += &match foreign.any(|word| scanner.eat_word(word)) {
                true => "; that is for the other game".into(),
                false => suggest(scanner.word().unwrap_or_default(), keywords(kind)),
            };
            return Err(error);
        };
        scanner.finish().map(|()| statement)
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

    /// Reads a script's name or symbol, and gives its name in the game.
    pub fn read_script(
        s: &mut Scanner<'_>,
        game: &AnyGame,
        names: &Names,
    ) -> Result<String, SyntaxError> {
        let start = *s;
        script_named(&s.operand("a script's name")?, game, names).map_err(|it| start.error(it))
    }

    pub fn frames(&self) -> u64 {
        if let Statement::Input(input) = self { input.frames() } else { 0 }
    }

    /// The same, for no more frames than these.
    pub fn lasting(&self, frames: u64) -> Statement {
        match self {
            Statement::Input(input) => Statement::Input(input.lasting(frames.min(input.frames()))),
            other => other.clone(),
        }
    }

    /// One line for both, if they are frames with the same buttons.
    pub fn followed_by(&self, next: &Statement) -> Option<Statement> {
        if let (
            &Self::Input(Input::Key { key, times }),
            &Self::Input(Input::Key { key: same, times: more }),
        ) = (self, next)
        {
            return (key == same && times.max(more) < 1_000)
                .then(|| Statement::Input(Input::Key { key, times: times + more }));
        }
        let (
            &Self::Input(Input::Pad { buttons, frames }),
            &Self::Input(Input::Pad { buttons: held, frames: more }),
        ) = (self, next)
        else {
            return None;
        };
        (buttons == held && frames.max(more) < 1_000_000)
            .then(|| Statement::Input(Input::Pad { buttons, frames: frames + more }))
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
        let Some(mut heard) = run.heard.take() else { return self.change(run, taps) };
        match *self {
            Statement::Assert(..) => heard.judge(),
            _ if !self.runs_scripts() => {}
            Statement::Input(input) => heard.begin(Some(input)),
            _ => heard.begin(None),
        }
        taps.heard = Some(heard);
        let changed = self.change(run, taps);
        run.heard = taps.heard.take();
        changed
    }

    fn change(&self, run: &mut Run, taps: &mut Taps<'_>) -> Result<(), String> {
        if let Statement::Input(input) = self {
            return run.step_observed(*input, taps).map_err(|refusal| refusal.to_string());
        }
        taps.frame = run.frames;
        let is_edit = self.carry_out(&mut *run.session, taps)?;
        run.edits = run.edits.saturating_add(is_edit.into());
        Ok(())
    }

    /// The same without counting frames and edits. Says whether the line is one that changes things.
    pub fn carry_out(
        &self,
        session: &mut dyn Session,
        taps: &mut Taps<'_>,
    ) -> Result<bool, String> {
        match self {
            Statement::Input(input) => session.step(*input, taps).map_err(|it| it.to_string())?,
            Statement::Set(place, number) => session.write(place, *number)?,
            Statement::Start { script, character } => {
                session.control(script, Some(*character), taps)?
            }
            Statement::Stop { script } => session.control(script, None, taps)?,
            _ => return Ok(false),
        }
        Ok(true)
    }
}

/// Reads a script to start or stop.
fn script(scanner: &mut Scanner<'_>, game: &AnyGame, names: &Names) -> Result<String, SyntaxError> {
    let (start, written) = (*scanner, scanner.text("a script's name")?);
    if !game.kind().starts_scripts {
        return Err(start.error(format!("{} starts no script by name", game.kind().title)));
    }
    script_named(&written, game, names).map_err(|cause| start.error(cause))
}

pub fn script_named(written: &str, game: &AnyGame, names: &Names) -> Result<String, String> {
    let is_script = |meaning: &Meaning| matches!(meaning, Meaning::Script(_));
    let symbol = names.symbols.find(written, is_script)?;
    let named = match symbol {
        Some(symbol @ Definition { meaning: Meaning::Script(name), .. }) => {
            Some((symbol, find_script(game, name)?))
        }
        _ => None,
    };
    match (find_script(game, written)?, named) {
        (Some(own), Some((symbol, Some(other)))) if own != other => {
            Err(two_meanings(written, "the game's script of that name", symbol))
        }
        (Some(script), _) | (_, Some((_, Some(script)))) => Ok(script.into()),
        (None, Some((symbol, None))) => {
            Err(format!("{} is {symbol}, which the game does not have", quote(written)))
        }
        (None, None) => {
            let scripts = game.startable().into_iter();
            let hint = suggest(written, scripts.chain(names.symbols.names(is_script)));
            Err(format!("the game has no script {}{hint}", quote(written)))
        }
    }
}

/// The script with this name, or else the one that has it in other letter case.
fn find_script<'a>(game: &'a AnyGame, name: &'a str) -> Result<Option<&'a str>, String> {
    if game.script_number(name).is_some() {
        return Ok(Some(name));
    }
    let mut alike = game.startable().into_iter().filter(|known| known.eq_ignore_ascii_case(name));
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
                write!(f, "assert {expr}  # {}", printable(written))
            }
            Statement::Checkpoint(checkpoint) => checkpoint.fmt(f),
            Statement::ExpectFaults(1) => f.write_str("expect fault"),
            Statement::ExpectFaults(count) => write!(f, "expect {count} faults"),
        }
    }
}
