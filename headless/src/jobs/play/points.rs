//! Breakpoints and watches, and how they are typed.

use evrecomp_runtime::Offset;

use crate::AnyGame;
use crate::explain::Listing;
use crate::expr::{Expr, Names, Scanner, SyntaxError, quote};
use crate::movie::script_named;
use crate::observe::Site;

pub enum Point {
    /// Before a statement, if the condition holds there.
    At(Site, Option<Expr>),
    /// Before whichever statement a script runs next, and from then on at its start.
    Waiting(Site),
    /// When the condition becomes true.
    When(Expr),
    /// When the value changes.
    Watch(Expr),
}

impl Point {
    pub fn expr(&self) -> Option<&Expr> {
        match self {
            Point::At(_, condition) => condition.as_ref(),
            Point::Waiting(_) => None,
            Point::When(expr) | Point::Watch(expr) => Some(expr),
        }
    }

    /// Reads what follows `break`: `SCRIPT [OFFSET | "WORDS"] [if EXPR]`, or `[if] EXPR`.
    pub fn read(
        s: &mut Scanner<'_>,
        game: &AnyGame,
        waiting: &[(Site, bool)],
        names: &Names,
        listing: &dyn Listing,
    ) -> Result<Point, SyntaxError> {
        if s.eat_word("if") {
            return Expr::read(s, names).map(Point::When);
        }
        let (start, mut ahead) = (*s, *s);
        let written = match ahead.word() {
            Some(word) => word.into(),
            None => ahead.text("a script").unwrap_or_default(),
        };
        let name = match script_named(&written, game, names) {
            Ok(name) => name,
            Err(cause) => {
                let is_meant = !written.is_empty() && (ahead.is_done() || ahead.at_number());
                let explain = |error| if is_meant { start.error(cause) } else { error };
                return Expr::read(s, names).map(Point::When).map_err(explain);
            }
        };
        *s = ahead;
        let found = game.script_number(&name).zip(listing.script(&name));
        let (script, listed) = found.ok_or_else(|| start.error("that script is empty"))?;

        _ = s.eat(":") || s.eat("@") || s.eat_word("at");
        let at = *s;
        let offset = if s.is_done() || { *s }.eat_word("if") {
            None
        } else if { *s }.eat("\"") {
            let words = s.text("words")?;
            let mut later = listed.notes.range(listed.start..listed.end);
            let found = later.find(|(_, note)| note.text.contains(&words));
            let missing = || at.error(format!("no statement of {name} has {}", quote(&words)));
            Some(*found.ok_or_else(missing)?.0)
        } else if s.eat("at_") {
            let digits = s.word().and_then(|digits| i32::from_str_radix(digits, 16).ok());
            Some(Offset(digits.ok_or_else(|| at.expected("a label"))?))
        } else {
            Some(Offset(s.number("an offset", 0..=i32::MAX.into())? as i32))
        };
        if let Some(offset) =
            offset.filter(|at| !listed.notes.contains_key(at) || *at < listed.start)
        {
            return Err(at.error(format!(
                "no statement of {name} begins at {offset}; `evrecomp show` lists the offsets"
            )));
        }
        let site = Site { script, offset: offset.unwrap_or(listed.start) };
        Ok(match s.eat_word("if").then(|| Expr::read(s, names)).transpose()? {
            None if offset.is_none() && waiting.iter().any(|it| it.0.script == script) => {
                Point::Waiting(site)
            }
            condition => Point::At(site, condition),
        })
    }
}
