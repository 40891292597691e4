//! `evrecomp play`: a movie's lines, typed one at a time.

mod command;
mod history;
mod question;

use std::collections::HashMap;
use std::io::{self, BufReader, IsTerminal, Write};

use evrecomp_common::output::Output;
use evrecomp_common::read;
use evrecomp_common::text::printable;
use serde::{Deserialize, Serialize};

use super::{Engine, Engines, Knowledge, Start, Stdout, check_way, counted};
use crate::expr::{Names, Scanner, Target};
use crate::movie::{Statement, Unreadable, read_line};
use crate::observe::{Event, Taps};
use crate::replay::Breach;
use crate::{Error, Input};
use command::Command;
use history::History;
use question::Question;

/// Beyond this, the movie of piped input is written only at the end: each write plays it all.
const MAX_LINES_KEPT_CURRENT: usize = 2000;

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

/// Why a line was not carried out. At a terminal the game goes on; piped input ends there.
type Obeyed = Result<(), String>;

struct Console<'a> {
    job: &'a PlayJob,
    names: Names,
    history: History,
    question: Option<Question>,
    /// How many events of the coming frame were shown to lead up to a question.
    previewed: usize,
    movie: Output,
    /// A save state of this game may be replaced by a later one, but no other file.
    saves: HashMap<String, Output>,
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
        let (origin, names, referee) = self.start.origin(game, &self.knowledge, &mut taps)?;
        let mut console = Console {
            job: &self,
            names,
            history: History::new(origin, referee),
            question: None,
            previewed: 0,
            movie: self.output.clone().unwrap_or_else(|| Output::new("play.movie", false)),
            saves: HashMap::new(),
        };
        if !console.movie.is_stream() {
            // This takes the name, before another `play` can.
            console.write_movie()?;
        }

        events.iter().for_each(|event| self.show(event));
        let played = console.converse();
        // Whatever ended the game, what was played is kept.
        console.write_movie()?;
        let (run, path) = (console.history.run(), console.movie.path().to_string_lossy());
        let frames = counted(run.frames(), game.unit());
        let (path, hash) = (printable(&path), run.state_hash());
        writeln!(Stdout, "Recorded {frames} in {path}\nState hash: {hash:016x}")?;
        played.map(|()| 0)
    }

    /// An error in writing comes again with the next prompt.
    fn show(&self, event: &Event) {
        _ = match event.kind {
            _ if self.verbose => writeln!(Stdout, "{event}"),
            "text" => {
                event.text.lines().try_for_each(|line| writeln!(Stdout, "{}", printable(line)))
            }
            "request" | "travel" | "fault" => {
                writeln!(Stdout, "({}: {})", event.kind, printable(&event.text))
            }
            _ => Ok(()),
        };
    }
}

impl Console<'_> {
    fn converse(&mut self) -> Result<(), Error> {
        let (interactive, is_stream) = (io::stdin().is_terminal(), self.movie.is_stream());
        let refused =
            |number: u64, cause: &str| Error::Option(format!("input line {number}: {cause}"));
        writeln!(Stdout, "Type `help` for the commands, and `quit` to leave.")?;
        self.prompt()?;
        let mut input = BufReader::new(read::typed(io::stdin().lock())?);
        let (mut line, mut number) = (String::new(), 0);
        loop {
            let command = match read_line(&mut input, &mut line) {
                Ok(false) => break writeln!(Stdout)?,
                Ok(true) if interactive => self.parse(line.trim()),
                Ok(true) => {
                    writeln!(Stdout, "{}", printable(line.trim()))?;
                    self.parse(line.trim())
                }
                Err(Unreadable::Text(cause)) => Err(cause.into()),
                Err(Unreadable::Io(error)) => return Err(error.into()),
            };
            number += 1;
            if let Ok(Command::Quit) = command {
                break;
            }
            match command.and_then(|command| self.obey(command)) {
                Err(cause) if interactive => writeln!(Stdout, "? {cause}")?,
                Err(cause) => return Err(refused(number, &cause)),
                Ok(()) => {}
            }
            // So that Ctrl-C loses nothing.
            let is_kept_current = interactive || self.history.lines() <= MAX_LINES_KEPT_CURRENT;
            if !is_stream && is_kept_current && input.buffer().is_empty() {
                self.write_movie()?;
            }
            self.prompt()?;
        }
        match (interactive, &self.question) {
            (false, Some(_)) => {
                Err(refused(number, "the input ends at a question; add `choose N`"))
            }
            (false, None) if self.history.awaits_a_fault() => {
                Err(refused(number, &Breach::NoFault.to_string()))
            }
            _ => Ok(()),
        }
    }

    fn prompt(&self) -> io::Result<()> {
        let run = self.history.run();
        let prompt = match &self.question {
            Some(question) => format!("choose 1 to {}", question.choices.end()),
            None => run.session.prompt().unwrap_or(format!("{} {}", run.game.unit(), run.frames)),
        };
        write!(Stdout, "{prompt} > ")?;
        Stdout.flush()
    }

    fn parse(&self, line: &str) -> Result<Command, String> {
        let mut scanner = Scanner::new(line);
        let command = match &self.question {
            Some(question) if scanner.at_number() => {
                let choice = scanner.number("a choice", 1..=(*question.choices.end()).into());
                let answer =
                    |choice| Command::Record(vec![Statement::Input(Input::Choose(choice as u8))]);
                choice.and_then(|choice| scanner.finish().map(|()| answer(choice)))
            }
            Some(_) if scanner.is_done() => Ok(Command::Record(Vec::new())),
            _ => command::parse(line, self.history.run(), &self.names),
        };
        command.map_err(|error| error.cause)
    }

    fn obey(&mut self, command: Command) -> Obeyed {
        let reply = match command {
            Command::Record(statements) => return self.record(statements),
            Command::Show(expr) => expr.evaluate(self.history.run()).to_string(),
            Command::Undo(count) => {
                (self.question, self.previewed) = (None, 0);
                format!("Took back {}.", counted(self.history.undo(count) as u64, "line"))
            }
            Command::Save(path) => {
                let new = || Output::new(&path, false);
                let save = self.saves.entry(path.clone()).or_insert_with(new);
                let state = self.history.run().save();
                let saved = save.check([self.movie.path()]).and_then(|()| save.write(&state));
                saved.map_err(|error| match error.kind() {
                    io::ErrorKind::AlreadyExists => {
                        format!("{} exists; name another file", printable(&path))
                    }
                    _ => format!("{}: {error}", printable(&path)),
                })?;
                "Saved.".into()
            }
            Command::Look => self.look().join("\n"),
            Command::Help | Command::Quit => command::help(&self.history.run().game),
        };
        writeln!(Stdout, "{reply}").map_err(|error| error.to_string())
    }

    /// Plays a line, as far as the first question that it meets.
    fn record(&mut self, mut line: Vec<Statement>) -> Obeyed {
        match (&self.question, &line[..]) {
            (_, []) => return Ok(()),
            (Some(question), [Statement::Input(Input::Choose(_))]) => {
                line.extend_from_slice(&question.rest)
            }
            (Some(_), [Statement::ExpectFaults(_)]) => {
                return self.history.play(line, &mut Taps::default());
            }
            (Some(_), _) => {
                return Err("a script waits for a choice; type `choose N`, or `undo`".into());
            }
            (None, _) => {}
        }
        let question = question::split_off(self.history.run(), &mut line);
        let (job, mut shown) = (self.job, self.previewed);
        let mut listen = |event: Event| match shown.checked_sub(1) {
            Some(fewer) => shown = fewer,
            None => job.show(&event),
        };
        let mut taps =
            Taps { events: Some(&mut listen), each_frame: job.verbose, ..Taps::default() };
        self.history.play(line, &mut taps)?;
        self.previewed = question.as_ref().map_or(0, |question| self.preview(question, shown));
        self.question = question;
        Ok(())
    }

    /// Shows what the asking frame does before it asks, past `shown` events, and counts them all.
    fn preview(&self, question: &Question, shown: usize) -> usize {
        let mut events = Vec::new();
        let mut listen = |event| events.push(event);
        let asking = match &question.rest[0] {
            Statement::Input(input) => Statement::Input(input.lasting(1)),
            other => other.clone(),
        };
        let mut taps = Taps { events: Some(&mut listen), ..Taps::default() };
        _ = asking.apply(&mut self.history.run().clone(), &mut taps);
        let before = events.iter().take_while(|event| event.kind != "request");
        before.clone().skip(shown).for_each(|event| self.job.show(event));
        before.count()
    }

    fn look(&self) -> Vec<String> {
        let symbol = |script: &str| {
            let mut symbols = self.job.knowledge.symbols.iter();
            let found =
                symbols.find(|it| matches!(&it.target, Target::Script(name) if name == script));
            printable(found.map_or(script, |symbol| &symbol.name))
        };
        let session = &self.history.run().session;
        [session.waiting(), session.look(&symbol)].concat()
    }

    fn write_movie(&mut self) -> Result<(), Error> {
        let written = self.movie.write_or_move_on(self.history.recording.to_text().as_bytes());
        written.map_err(Error::in_file(self.movie.path()))
    }
}
