//! `evrecomp play`: a movie's lines, typed one at a time.

use std::collections::HashMap;
use std::io::{self, BufRead, IsTerminal, Read, Write};

use evrecomp_common::output::Output;
use evrecomp_runtime::mm2::{Facing, RecordId};
use serde::{Deserialize, Serialize};

use super::{Engine, Engines, Knowledge, Start, check_way, counted};
use crate::expr::{Expr, Names, Scanner, Symbol, SyntaxError};
use crate::movie::{Recording, Statement, read_buttons};
use crate::observe::{Printable, Taps};
use crate::{AnyGame, Error, Event, Failure, Input, Run, mm2};

const MAX_LINE_BYTES: u64 = 64 << 10;

const EVD_HELP: &str = "\
  BUTTON          press it for one frame and let go for one: talk, kick, up, right, start, ...
  pad BUTTONS xN  hold buttons for N frames: pad right+cross x10
  wait N          N frames with no button; an empty line is one
  start SCRIPT    start a script; stop SCRIPT stops it";

const MM2_HELP: &str = "\
  n, e, s, w      take one step
  go X,Y FACING   walk to any cell; go map M X,Y FACING to one on another map
  yes, no, member N, cancel, say WORD, win, flee, lose";

const MAX_LINES_KEPT_CURRENT: usize = 2000;

const SHARED_HELP: &str = "\
  look            show what runs, or the triggers of this map
  show EXPR       print a value; set PLACE = N changes one; assert EXPR records a check
  undo N          take back the last N lines
  save FILE       write a save state
  quit            write the movie and leave";

#[derive(Debug, Serialize, Deserialize)]
pub struct PlayJob {
    pub knowledge: Knowledge,
    pub start: Start,
    pub engine: Engine,
    /// By default `play.movie`, or the first free name after it.
    pub output: Option<Output>,
    /// Whether to show engine commands, sounds and the like too.
    pub verbose: bool,
}

enum Command {
    Record(Vec<Statement>),
    Show(Expr),
    Undo(usize),
    Save(String),
    Look,
    Help,
    Quit,
}

struct Console<'a> {
    job: &'a PlayJob,
    game: &'a AnyGame,
    names: Names,
    run: Run,
    recording: Recording,
    movie: Output,
    /// A save state of this game may be replaced by a later one, but no other file.
    saves: HashMap<String, Output>,
    /// Before each recorded line: the saved state, and how many statements there were.
    history: Vec<(Vec<u8>, usize)>,
}

impl PlayJob {
    pub(super) fn check(&self) -> Result<(), Error> {
        check_way(&self.output, None)
    }

    pub(super) fn run(self, engines: &Engines) -> Result<u8, Error> {
        let game = engines.game(self.engine)?;
        self.check()?;
        let mut events = Vec::new();
        let mut listen = |event| events.push(event);
        let mut taps = Taps { events: Some(&mut listen), ..Taps::default() };
        let (origin, names) = self.start.origin(game, &self.knowledge, &mut taps)?;
        let run = origin.run.clone();
        let recording = Recording { origin, statements: Vec::new() };
        let movie = self.output.clone().unwrap_or_else(|| Output::new("play.movie", false));
        let (saves, history) = Default::default();
        let mut console =
            Console { job: &self, game, names, run, recording, movie, saves, history };
        if !console.movie.is_stream() {
            // This takes the name, before another `play` can.
            console.write_movie()?;
        }

        events.iter().try_for_each(|event| self.show(event))?;
        let played = console.converse();
        // Whatever ended the game, what was played is kept.
        console.write_movie()?;
        played?;
        let unit = if console.run.evd().is_some() { "frame" } else { "step" };
        let (frames, path) =
            (counted(console.run.frames(), unit), console.movie.path().to_string_lossy());
        let hash = console.run.state_hash();
        writeln!(
            io::stdout(),
            "Recorded {frames} in {}\nState hash: {hash:016x}",
            Printable(&path)
        )?;
        Ok(0)
    }

    fn show(&self, event: &Event) -> io::Result<()> {
        let mut out = io::stdout().lock();
        match event.kind {
            _ if self.verbose => writeln!(out, "{event}"),
            "text" => event.text.lines().try_for_each(|line| writeln!(out, "{}", Printable(line))),
            "request" | "travel" | "fault" => {
                writeln!(out, "({}: {})", event.kind, Printable(&event.text))
            }
            _ => Ok(()),
        }
    }
}

impl Console<'_> {
    fn converse(&mut self) -> Result<(), Error> {
        let (mut out, interactive) = (io::stdout(), io::stdin().is_terminal());
        writeln!(out, "Type `help` for the commands, and `quit` to leave.")?;
        let (mut input, mut bytes) = (io::BufReader::new(io::stdin()), Vec::new());
        let is_stream = self.movie.is_stream();
        loop {
            write!(out, "{} > ", self.prompt())?;
            out.flush()?;
            bytes.clear();
            if input.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes)? == 0 {
                return Ok(writeln!(out)?);
            }
            if bytes.len() as u64 == MAX_LINE_BYTES {
                return Err(Error::Option("a line may have 64 KiB".into()));
            }
            let line = String::from_utf8_lossy(&bytes);
            let line = line.trim_start_matches('\u{feff}').trim();
            if !interactive {
                writeln!(out, "{}", Printable(line))?;
            }
            match self.parse(line) {
                Ok(Command::Quit) => return Ok(()),
                Ok(command) => self.obey(command)?,
                Err(error) => writeln!(out, "? {}", error.cause)?,
            }
            // So that Ctrl-C loses nothing. Long piped input is spared, or its cost would be quadratic.
            let will_wait =
                input.buffer().is_empty() && self.history.len() <= MAX_LINES_KEPT_CURRENT;
            if !is_stream && (interactive || will_wait) {
                self.write_movie()?;
            }
        }
    }

    fn prompt(&self) -> String {
        let Some(machine) = self.run.mm2() else { return format!("frame {}", self.run.frames()) };
        match (machine.request(), machine.state()) {
            (None, state) => format!("map {} at {},{}", state.screen, state.x, state.y),
            (request, _) => mm2::fitting_inputs(request).replace('`', ""),
        }
    }

    fn parse(&self, line: &str) -> Result<Command, SyntaxError> {
        let mut s = Scanner::new(line);
        let command = if let Some(inputs) = self.shorthand(line) {
            return Ok(Command::Record(inputs.into_iter().map(Statement::Input).collect()));
        } else if s.is_done() {
            Command::Record(Vec::new())
        } else if s.eat_word("show") {
            Command::Show(Expr::read(&mut s, &self.names)?)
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
            Command::Record(vec![Statement::read(&mut s, self.game, &self.names)?])
        };
        s.finish().map(|()| command)
    }

    /// The inputs for a line that is short for them.
    fn shorthand(&self, line: &str) -> Option<Vec<Input>> {
        let mut scanner = Scanner::new(line);
        let Some(machine) = self.run.mm2() else {
            let frame = |buttons| Input::Pad { buttons, frames: 1 };
            if line.is_empty() {
                return Some(vec![frame(0)]);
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

    fn obey(&mut self, command: Command) -> Result<(), Error> {
        let reply = match command {
            Command::Record(statements) => return self.record(statements),
            Command::Show(expr) => expr.evaluate(&self.run).to_string(),
            Command::Undo(count) => {
                let first = self.history.len().saturating_sub(count);
                let undone = self.history.split_off(first);
                if let Some((saved, statements)) = undone.first() {
                    self.run = Run::restore(self.game, saved)?;
                    self.recording.statements.truncate(*statements);
                }
                format!("Took back {}.", counted(undone.len() as u64, "line"))
            }
            Command::Save(path) => {
                let new = || Output::new(&path, false);
                let save = self.saves.entry(path.clone()).or_insert_with(new);
                match save.check([self.movie.path()]).and_then(|()| save.write(&self.run.save())) {
                    Ok(()) => "Saved.".into(),
                    Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                        format!("? {} exists; name another file", Printable(&path))
                    }
                    Err(error) => format!("? {}: {error}", Printable(&path)),
                }
            }
            Command::Look => self.look().join("\n"),
            Command::Help | Command::Quit => {
                let own = if self.run.evd().is_some() { EVD_HELP } else { MM2_HELP };
                format!("  {own}\n  {SHARED_HELP}")
            }
        };
        Ok(writeln!(io::stdout(), "{reply}")?)
    }

    /// Plays the statements of one line: all of them, or none.
    fn record(&mut self, statements: Vec<Statement>) -> Result<(), Error> {
        let (mut run, mut shown) = (self.run.clone(), Ok(()));
        let mut listen = |event: Event| {
            if shown.is_ok() {
                shown = self.job.show(&event);
            }
        };
        let mut taps = Taps { events: Some(&mut listen), ..Taps::default() };
        let played = statements.iter().try_for_each(|statement| {
            match *statement {
                // One at a time, so that events bear their frame.
                Statement::Input(Input::Pad { buttons, frames }) if self.job.verbose => {
                    let frame = Statement::Input(Input::Pad { buttons, frames: 1 });
                    (0..frames).try_for_each(|_| frame.apply(&mut run, &mut taps))?;
                }
                _ => statement.apply(&mut run, &mut taps)?,
            }
            Failure::of_check(statement, &run, 0)
                .map_or(Ok(()), |(failure, _)| Err(failure.summary))
        });
        shown?;
        match played {
            Err(cause) => writeln!(io::stdout(), "? {cause}")?,
            Ok(()) if statements.is_empty() => {}
            Ok(()) => {
                self.history.push((self.run.save(), self.recording.statements.len()));
                self.recording.statements.extend(statements);
                self.run = run;
            }
        }
        Ok(())
    }

    fn look(&self) -> Vec<String> {
        let mut lines = self.run.waiting();
        let Some(machine) = self.run.mm2() else { return lines };
        let map = machine.state().screen;
        for (x, y) in (0..16).flat_map(|y| (0..16).map(move |x| (x, y))) {
            let fired = Facing::ALL.map(|facing| machine.game().trigger(map, x, y, facing));
            for (first, script) in fired.iter().enumerate().filter_map(|(i, s)| Some((i, (*s)?))) {
                if fired[..first].contains(&Some(script)) {
                    continue;
                }
                let facings =
                    Facing::ALL.into_iter().filter(|&f| fired[f as usize] == Some(script));
                let letters: String = facings.map(Facing::letter).collect();
                let name = mm2::script_name(RecordId(map), script);
                lines.push(format!("{x:>2},{y:<2} {letters:<4} {}", Printable(self.symbol(&name))));
            }
        }
        lines
    }

    fn symbol<'s>(&'s self, script: &'s str) -> &'s str {
        let mut symbols = self.job.knowledge.symbols.iter();
        let found =
            symbols.find(|(_, symbol)| matches!(symbol, Symbol::Script(name) if name == script));
        found.map_or(script, |(symbol, _)| symbol)
    }

    fn write_movie(&mut self) -> Result<(), Error> {
        let written = self.movie.write_or_move_on(self.recording.to_text().as_bytes());
        written.map_err(Error::in_file(self.movie.path()))
    }
}
