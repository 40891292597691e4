//! What can be typed in `play`.

use crate::expr::{Expr, Names, Scanner, SyntaxError};
use crate::movie::Statement;
use crate::{AnyGame, Run};

const SHARED_HELP: &str = "\
  look            show what runs, or the triggers of this map
  show EXPR       print a value; set PLACE = N changes one; assert EXPR records a check
  expect fault    allow a script to go wrong
  undo N          take back the last N lines
  save FILE       write a save state
  quit            write the movie and leave";

pub enum Command {
    Record(Vec<Statement>),
    Show(Expr),
    Undo(usize),
    Save(String),
    Look,
    Help,
    Quit,
}

pub fn help(game: &AnyGame) -> String {
    format!("  {}\n  {SHARED_HELP}", game.kind().help)
}

pub fn parse(line: &str, run: &Run, names: &Names) -> Result<Command, SyntaxError> {
    let mut s = Scanner::new(line);
    let command = if let Some(inputs) = run.session.shorthand(line) {
        return Ok(Command::Record(inputs.into_iter().map(Statement::Input).collect()));
    } else if s.is_done() {
        Command::Record(Vec::new())
    } else if s.eat_word("show") {
        Command::Show(Expr::read(&mut s, names)?)
    } else if s.eat_word("undo") || s.eat_word("u") {
        Command::Undo(if s.is_done() { 1 } else { s.number("a count", 1..=1 << 30)? as usize })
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
