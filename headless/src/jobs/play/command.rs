//! What can be typed in `play`.

use super::points::Point;
use super::table::Table;
use crate::AnyGame;
use crate::expr::{Expr, Names, Scanner, SyntaxError};
use crate::movie::Statement;

const SHARED_HELP: &str = "\
  look            show what runs, or the triggers of this map
  show EXPR       print a value; set PLACE = N changes one; assert EXPR records a check
  expect fault    allow a script to go wrong
  undo N          take back the last N lines
  save FILE       write a save state
  quit            write the movie and leave
  break SCRIPT    stop there; add an OFFSET or \"WORDS\" for a statement, and `if EXPR`
  break if EXPR   stop when it becomes true; watch EXPR stops when it changes
  break, delete N list them; take one away, or all
  step N, back N  one statement on or back; next keeps to the same script
  where, continue show the statement; go on to the next stop";

pub const NO_DEBUGGER: &str = "the debugger needs the game's bytecode: pass --engine interpreter";

pub enum Command {
    Record(Vec<Statement>),
    Show(Expr),
    Undo(usize),
    Save(String),
    Look,
    Help,
    Quit,
    Step(usize),
    Next(usize),
    Back(usize),
    Continue,
    Where,
    /// With its text as typed.
    Add(String, Point),
    List,
    Delete(Option<u32>),
}

pub fn help(game: &AnyGame) -> String {
    format!("  {}\n  {SHARED_HELP}", game.kind().help)
}

fn count(s: &mut Scanner<'_>) -> Result<usize, SyntaxError> {
    Ok(if s.is_done() { 1 } else { s.number("a count", 1..=1 << 30)? as usize })
}

fn debugging(
    s: &mut Scanner<'_>,
    table: &Table<'_>,
    names: &Names,
) -> Result<Option<Command>, SyntaxError> {
    let (run, is_watch) = (table.run(), { *s }.eat_word("watch"));
    let counted =
        [("step", Command::Step as fn(_) -> _), ("next", Command::Next), ("back", Command::Back)];
    // Otherwise `continue` may be an input of the game's.
    let may_continue =
        table.pause.is_some() || run.game.kind().inputs.iter().all(|it| it.0 != "continue");
    Ok(Some(if let Some(command) = s.choose(&counted) {
        command(count(s)?)
    } else if s.eat_word("c") || may_continue && s.eat_word("continue") {
        Command::Continue
    } else if s.eat_word("where") {
        Command::Where
    } else if s.eat_word("delete") {
        let number = (!s.is_done()).then(|| s.number("a number", 1..=1 << 30)).transpose()?;
        Command::Delete(number.map(|number| number as u32))
    } else if ["break", "b", "watch"].into_iter().any(|word| s.eat_word(word)) {
        let start = *s;
        let point = match &table.debugger {
            None => return Err(s.error(NO_DEBUGGER)),
            _ if s.is_done() => return Ok(Some(Command::List)),
            _ if is_watch => Point::Watch(Expr::read(s, names)?),
            Some(it) => Point::read(s, &run.game, &run.session.positions(), names, it.listing)?,
        };
        Command::Add(s.since(start).into(), point)
    } else {
        return Ok(None);
    }))
}

pub fn parse(line: &str, table: &Table<'_>, names: &Names) -> Result<Command, SyntaxError> {
    let (mut s, run) = (Scanner::new(line), table.run());
    // A shorthand is for the state in which the line that has stopped will end.
    let shorthand = || {
        let Some(pause) = &table.pause else { return run.session.shorthand(line) };
        let mut after = run.clone();
        _ = pause.rest.iter().try_for_each(|it| it.apply(&mut after, &mut Default::default()));
        after.session.shorthand(line)
    };
    let command = if s.is_done() && table.pause.is_some() {
        Command::Record(Vec::new())
    } else if let Some(command) = debugging(&mut s, table, names)? {
        command
    } else if let Some(inputs) = shorthand() {
        return Ok(Command::Record(inputs.into_iter().map(Statement::Input).collect()));
    } else if s.is_done() {
        Command::Record(Vec::new())
    } else if s.eat_word("show") {
        Command::Show(Expr::read(&mut s, names)?)
    } else if s.eat_word("undo") || s.eat_word("u") {
        Command::Undo(count(&mut s)?)
    } else if s.eat_word("save") {
        Command::Save(s.text("a file")?)
    } else if s.eat_word("look") || s.eat_word("l") {
        Command::Look
    } else if s.eat_word("help") || s.eat("?") {
        Command::Help
    } else if ["quit", "q", "exit"].into_iter().any(|word| s.eat_word(word)) {
        Command::Quit
    } else {
        Command::Record(vec![Statement::read(&mut s, &run.game, names)?])
    };
    s.finish().map(|()| command)
}
