//! `evrecomp play`: a movie's lines, typed one at a time.

mod command;
mod debugger;
mod history;
mod moments;
mod points;
mod question;
mod table;

use std::collections::HashMap;
use std::io::{self, BufReader, IsTerminal, Write};

use evrecomp_common::output::Output;
use evrecomp_common::read;
use evrecomp_common::text::printable;
use serde::{Deserialize, Serialize};

use super::{Editor, Engine, Engines, Knowledge, Local, Start, Stdout, check_way, counted};
use crate::expr::{Names, Scanner, Target};
use crate::movie::{Statement, Unreadable, read_line};
use crate::observe::Taps;
use crate::replay::Breach;
use crate::{Error, Input};
use command::Command;
use debugger::{Debugger, Stride};
use history::History;
use table::{Obeyed, Table, say, show};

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

struct Console<'a> {
    job: &'a PlayJob,
    names: Names,
    table: Table<'a>,
    movie: Output,
    /// A save state of this game may be replaced by a later one, but no other file.
    saves: HashMap<String, Output>,
}

impl PlayJob {
    pub(super) fn check(&self) -> Result<(), Error> {
        check_way(&self.output, None)
    }

    pub(super) fn run(self, engines: &Engines, local: Local<'_>) -> Result<u8, Error> {
        let game = engines.game(self.engine)?;
        self.check()?;
        let mut events = Vec::new();
        let mut listen = |event| events.push(event);
        let mut taps = Taps { events: Some(&mut listen), ..Taps::default() };
        let (origin, names, referee) = self.start.origin(game, &self.knowledge, &mut taps)?;
        let listing = local.listing.filter(|_| self.engine == Engine::Interpreter);
        let debugger = listing.map(|listing| Debugger::new(&origin.run, listing));
        let mut console = Console {
            job: &self,
            names,
            table: Table::new(History::new(origin, referee), debugger, self.verbose),
            movie: self.output.clone().unwrap_or_else(|| Output::new("play.movie", false)),
            saves: HashMap::new(),
        };
        if !console.movie.is_stream() {
            // This takes the name, before another `play` can.
            console.write_movie()?;
        }

        events.iter().for_each(|event| show(event, self.verbose));
        let played = console.converse(local.editor);
        // Whatever ended the game, what was played is kept.
        console.write_movie()?;
        let (run, path) = (console.table.run(), console.movie.path().to_string_lossy());
        let frames = counted(run.frames(), game.unit());
        let (path, hash) = (printable(&path), run.state_hash());
        writeln!(Stdout, "Recorded {frames} in {path}\nState hash: {hash:016x}")?;
        played.map(|()| 0)
    }
}

impl Console<'_> {
    fn converse(&mut self, editor: Option<Editor<'_>>) -> Result<(), Error> {
        let (interactive, is_stream) = (io::stdin().is_terminal(), self.movie.is_stream());
        let refused =
            |number: u64, cause: &str| Error::Option(format!("input line {number}: {cause}"));
        writeln!(Stdout, "Type `help` for the commands, and `quit` to leave.")?;
        let (mut editor, mut input) = (editor.filter(|_| interactive), None);
        let (mut line, mut number) = (String::new(), 0);
        let mut shown = None;
        loop {
            let scene = self.table.run().session.scene().filter(|_| self.table.pause.is_none());
            if let Some(scene) = scene.filter(|scene| shown.as_ref() != Some(scene)) {
                writeln!(Stdout, "{}", shown.insert(scene))?;
            }
            let read = if let Some(editor) = &mut editor {
                Ok(editor(&self.prompt())?.map(|typed| line = typed).is_some())
            } else {
                write!(Stdout, "{}", self.prompt()).and_then(|()| Stdout.flush())?;
                let input = match &mut input {
                    Some(input) => input,
                    None => input.insert(BufReader::new(read::typed(io::stdin().lock())?)),
                };
                read_line(input, &mut line)
            };
            let command = match read {
                Ok(false) => break writeln!(Stdout)?,
                Ok(true) => {
                    say((!interactive).then(|| printable(line.trim())));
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
            let is_kept_current =
                interactive || self.table.history.lines() <= MAX_LINES_KEPT_CURRENT;
            if !is_stream
                && is_kept_current
                && input.as_ref().is_none_or(|it| it.buffer().is_empty())
            {
                self.write_movie()?;
            }
        }
        match (self.table.finish_line(), &self.table.question) {
            _ if interactive => Ok(()),
            (Err(cause), _) => Err(refused(number, &cause)),
            (_, Some(_)) => Err(refused(number, "the input ends at a question; add `choose N`")),
            _ if self.table.history.awaits_a_fault() => {
                Err(refused(number, &Breach::NoFault.to_string()))
            }
            _ => Ok(()),
        }
    }

    fn prompt(&self) -> String {
        let (run, Table { question, pause, .. }) = (self.table.run(), &self.table);
        let unit = run.game.unit();
        let prompt = match (question, pause) {
            (Some(question), _) => format!("choose 1 to {}", question.choices.end()),
            (_, Some(pause)) => format!("stopped in {unit} {}", pause.frame(run)),
            _ => run.session.prompt().unwrap_or(format!("{unit} {}", run.frames)),
        };
        prompt + " > "
    }

    fn parse(&self, line: &str) -> Result<Command, String> {
        let mut scanner = Scanner::new(line);
        let command = match &self.table.question {
            Some(question) if scanner.at_number() => {
                let choice = scanner.number("a choice", 1..=(*question.choices.end()).into());
                let answer =
                    |choice| Command::Record(vec![Statement::Input(Input::Choose(choice as u8))]);
                choice.and_then(|choice| scanner.finish().map(|()| answer(choice)))
            }
            Some(_) if scanner.is_done() => Ok(Command::Record(Vec::new())),
            _ => command::parse(line, &self.table, &self.names),
        };
        command.map_err(|error| error.cause)
    }

    fn obey(&mut self, command: Command) -> Obeyed {
        let table = &mut self.table;
        let reply = match command {
            Command::Record(statements) => return table.record(statements),
            Command::Continue if table.pause.is_none() => {
                table.debugger()?.stride = None;
                "No script is stopped.".into()
            }
            Command::Continue => return table.resume(None),
            Command::Step(count) | Command::Next(count) => {
                for _ in 0..count {
                    let is_next = matches!(command, Command::Next(_));
                    table.resume(Some(if is_next { table.own_stride() } else { Stride::Step }))?;
                    if table.pause.is_none() {
                        break;
                    }
                }
                return Ok(());
            }
            Command::Back(count) => {
                for _ in 0..count {
                    if !table.back()? {
                        say(["No earlier statement is in reach."]);
                        break;
                    }
                }
                table.show_stop();
                return Ok(());
            }
            Command::Where => match &table.debugger {
                Some(debugger) => {
                    debugger.whereabouts(table.run(), table.pause.as_ref()).join("\n")
                }
                None => table.run().session.waiting().join("\n"),
            },
            Command::Add(text, point) => table.debugger()?.add(text, point),
            Command::List => table.debugger()?.list().join("\n"),
            Command::Delete(number) => {
                table.debugger()?.delete(number).map(|()| "Deleted.")?.into()
            }
            Command::Show(expr) => match &table.pause {
                Some(pause) => pause.evaluate(table.run(), &expr).to_string(),
                None => expr.evaluate(table.run()).to_string(),
            },
            Command::Undo(count) => {
                format!("Took back {}.", counted(table.undo(count) as u64, "line"))
            }
            Command::Save(path) => {
                table.finish_line()?;
                let new = || Output::new(&path, false);
                let save = self.saves.entry(path.clone()).or_insert_with(new);
                let state = table.run().save();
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
            Command::Help | Command::Quit => command::help(&table.run().game),
        };
        writeln!(Stdout, "{reply}").map_err(|error| error.to_string())
    }

    fn look(&self) -> Vec<String> {
        let symbol = |script: &str| {
            let mut symbols = self.job.knowledge.symbols.iter();
            let found =
                symbols.find(|it| matches!(&it.target, Target::Script(name) if name == script));
            printable(found.map_or(script, |symbol| &symbol.name))
        };
        let session = &self.table.run().session;
        [session.waiting(), session.look(&symbol)].concat()
    }

    fn write_movie(&mut self) -> Result<(), Error> {
        let written =
            self.movie.write_or_move_on(self.table.history.recording.to_text().as_bytes());
        written.map_err(Error::in_file(self.movie.path()))
    }
}
