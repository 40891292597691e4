//! What can be typed in `play`.

use evrecomp_runtime::mm2::Facing;

use crate::expr::{Expr, Names, Scanner, SyntaxError};
use crate::movie::{Statement, read_buttons};
use crate::{AnyGame, Input, Run};

const EVD_HELP: &str = "\
  BUTTON          press it for one frame and let go for one: talk, kick, up, right, start, ...
  pad BUTTONS xN  hold buttons for N frames: pad right+cross x10
  wait N          N frames with no button; an empty line is one
  choose N        answer a question; when one is asked, N alone will do
  start SCRIPT    start a script; stop SCRIPT stops it";

const MM2_HELP: &str = "\
  n, e, s, w      take one step
  go X,Y FACING   walk to any cell; go map M X,Y FACING to one on another map
  yes, no, member N, cancel, say WORD, win, flee, lose, take";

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
    let own = if let AnyGame::Evd(_) = game { EVD_HELP } else { MM2_HELP };
    format!("  {own}\n  {SHARED_HELP}")
}

pub fn parse(line: &str, run: &Run, game: &AnyGame, names: &Names) -> Result<Command, SyntaxError> {
    let mut s = Scanner::new(line);
    let command = if let Some(inputs) = shorthand(line, run) {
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
        Command::Record(vec![Statement::read(&mut s, game, names)?])
    };
    s.finish().map(|()| command)
}

/// The inputs for a line that is short for them.
fn shorthand(line: &str, run: &Run) -> Option<Vec<Input>> {
    let mut scanner = Scanner::new(line);
    let Some(machine) = run.mm2() else {
        let frame = |buttons| Input::Pad { buttons, frames: 1 };
        if line.is_empty() {
            return Some(vec![frame(0)]);
        }
        // A lone digit is meant as an answer, not as a pad word.
        if scanner.at_number() && { scanner }.word()?.len() == 1 {
            return None;
        }
        let buttons = read_buttons(&mut scanner).ok().filter(|_| scanner.is_done())?;
        return Some(vec![frame(buttons), frame(0)]);
    };
    let input = if machine.request().is_none() {
        let letters = ["n", "e", "s", "w", "north", "east", "south", "west"];
        let way = letters.into_iter().position(|word| scanner.eat_word(word))? % 4;
        let (right, up) = [(0, 1), (1, 0), (0, -1), (-1, 0)][way];
        let state = machine.state();
        let (x, y) = (state.x.wrapping_add_signed(right), state.y.wrapping_add_signed(up));
        Input::Go { map: None, x, y, facing: Facing::ALL[way] }
    } else if scanner.at_number() {
        Input::Member(scanner.number("a member", 1..=8).ok()? as u8)
    } else {
        scanner.choose(&[("y", Input::Yes), ("n", Input::No)])?
    };
    scanner.is_done().then(|| vec![input])
}
