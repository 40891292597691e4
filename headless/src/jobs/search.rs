//! `evrecomp search`.

use std::io::Write;
use std::time::{Duration, Instant};

use evrecomp_common::output::Output;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::start::parse;
use super::{Engine, Engines, Knowledge, Start, Stdout, check_way, counted};
use crate::expr::{Expr, Names, Scanner, SyntaxError, quote};
use crate::movie::{FIRST_LINE, Origin, read_buttons};
use crate::observe::Taps;
use crate::{AnyGame, Ending, Error, Findings, Input, Search, Word};

#[derive(Debug, Serialize, Deserialize)]
pub struct SearchJob {
    pub knowledge: Knowledge,
    pub start: Start,
    pub goal: String,
    pub engine: Engine,
    /// As the user wrote them. If there are none, `tested_pads`.
    pub buttons: Vec<String>,
    pub tested_pads: Vec<u16>,
    pub hold: u32,
    pub maps: Vec<u8>,
    pub words: Vec<String>,
    /// The MM2 moves to leave out: an answer, or a cell as `X,Y`.
    pub avoid: Vec<String>,
    pub threads: usize,
    pub time: Duration,
    pub megabytes: u64,
    pub max_moves: Option<u64>,
    pub output: Option<Output>,
    pub json: bool,
}

impl SearchJob {
    pub(super) fn check(&self, game: &AnyGame) -> Result<(), Error> {
        check_way(&self.output, Some(FIRST_LINE.as_bytes()))?;
        _ = self.search(game)?;
        // A pipe can be read only once.
        if self.start.from.as_ref().is_none_or(|path| path.is_file() || !path.exists()) {
            Expr::parse(&self.goal, &self.origin(game)?.1).map_err(Error::in_text(&self.goal))?;
        }
        Ok(())
    }

    fn origin(&self, game: &AnyGame) -> Result<(Origin, Names), Error> {
        self.start.origin(game, &self.knowledge, &mut Taps::default())
    }

    /// No button comes first, so that of equal routes the one with late, few presses is found.
    fn pads(&self) -> Result<Vec<u16>, Error> {
        let written = self.buttons.iter().map(|text| parse(text, read_buttons));
        let mut pads = written.collect::<Result<Vec<_>, _>>()?;
        if pads.is_empty() {
            pads.clone_from(&self.tested_pads);
        }
        pads.push(0);
        pads.sort_unstable();
        pads.dedup();
        Ok(pads)
    }

    fn search(&self, game: &AnyGame) -> Result<Search, Error> {
        let word = |text: &String| {
            let refuse = || format!("{}: the game takes 1 to 10 ASCII characters", quote(text));
            Word::new(text).ok_or_else(|| Error::Option(refuse()))
        };
        let avoided = self.avoid.iter().map(|text| parse(text, read_avoided));
        let avoided = avoided.collect::<Result<Vec<_>, _>>()?;
        let mut search = Search::new(&self.goal)
            .pads(self.pads()?)
            .hold(self.hold)
            .maps(self.maps.iter().copied())
            .words(self.words.iter().map(word).collect::<Result<Vec<_>, _>>()?)
            .threads(self.threads)
            .time_limit(self.time)
            .memory_limit(self.megabytes.saturating_mul(1 << 20).try_into().unwrap_or(usize::MAX))
            .max_moves(self.max_moves.unwrap_or(u64::MAX));
        if let AnyGame::Mm2(_) = game {
            search =
                search.allow(move |input| !avoided.iter().any(|avoided| avoided.covers(input)));
        }
        Ok(search)
    }

    pub(super) fn run(self, engines: &Engines) -> Result<u8, Error> {
        let game = engines.game(self.engine)?;
        self.check(game)?;
        let (origin, names) = self.origin(game)?;
        let began = Instant::now();
        let findings = self.search(game)?.run_from(origin, &names)?;
        let seconds = began.elapsed().as_secs_f64();

        if let Some((mut output, movie)) = self.output.clone().zip(findings.movie.as_ref()) {
            let written = output.write(movie.as_bytes());
            // The route may have taken long to find.
            let written = written.inspect_err(|_| crate::notify!("The route:\n{movie}"));
            written.map_err(Error::in_file(output.path()))?;
        }
        let mut summary = self.verdict(&findings, game);
        if let AnyGame::Evd(_) = game {
            let pad = |buttons| Input::Pad { buttons, frames: self.hold }.to_string();
            let moves: Vec<_> = self.pads()?.into_iter().map(pad).collect();
            summary += &format!("\nMoves: {}", moves.join(", "));
        }
        let (states, steps) = (counted(findings.states, "state"), counted(findings.steps, "move"));
        summary += &format!("\nSaw {states} and tried {steps} in {seconds:.3} s");

        let mut out = Stdout;
        match (&findings.movie, &self.output) {
            _ if self.json => writeln!(out, "{:#}", to_json(&findings, seconds))?,
            (None, _) => crate::notify!("{summary}"),
            (Some(_), Some(_)) => writeln!(out, "{summary}")?,
            (Some(movie), None) => {
                crate::notify!("{summary}");
                out.write_all(movie.as_bytes())?;
            }
        }
        Ok(findings.route.is_none().into())
    }

    fn verdict(&self, findings: &Findings, game: &AnyGame) -> String {
        let unit = if matches!(game, AnyGame::Evd(_)) && self.hold == 1 { "frame" } else { "move" };
        let length = counted(findings.lower_bound, unit);
        let limit = match findings.ending {
            Ending::Found if findings.proven_shortest => {
                return format!("Found a route of {length}, proven shortest for these moves");
            }
            Ending::Found => {
                let hold = self.hold;
                return format!(
                    "Found a route of {length} of {hold} frames, not proven shortest: one with --hold 1 may take fewer frames"
                );
            }
            Ending::Exhausted => {
                return "There is no route: every state that the moves reach was seen".into();
            }
            Ending::TimeLimit => "--time-limit",
            Ending::MemoryLimit => "--memory-limit",
            Ending::MoveLimit => "--max-moves",
        };
        format!(
            "No route found within {limit}; any route has at least {length}. Raise the limit, allow fewer moves, or start nearer with --from"
        )
    }
}

fn to_json(findings: &Findings, seconds: f64) -> serde_json::Value {
    let route = findings.route.as_ref();
    json!({
        "found": route.is_some(),
        "ending": match findings.ending {
            Ending::Found => "found",
            Ending::Exhausted => "exhausted",
            Ending::TimeLimit => "time_limit",
            Ending::MemoryLimit => "memory_limit",
            Ending::MoveLimit => "move_limit",
        },
        "proven_shortest": findings.proven_shortest,
        "length": route.map(Vec::len),
        "lower_bound": findings.lower_bound,
        "route": route.map(|route| route.iter().map(Input::to_string).collect::<Vec<_>>()),
        "movie": findings.movie,
        "states": findings.states,
        "steps": findings.steps,
        "seconds": seconds,
    })
}

#[derive(Clone, Copy)]
enum Avoided {
    Answer(Input),
    Cell(u8, u8),
}

impl Avoided {
    fn covers(self, input: &Input) -> bool {
        match (self, *input) {
            (Avoided::Answer(answer), input) => answer == input,
            (Avoided::Cell(column, row), Input::Go { x, y, .. }) => (column, row) == (x, y),
            _ => false,
        }
    }
}

fn read_avoided(scanner: &mut Scanner<'_>) -> Result<Avoided, SyntaxError> {
    use Input::*;
    let answers = [("yes", Yes), ("no", No), ("cancel", Cancel), ("win", Win), ("flee", Flee)];
    if let Some(answer) = scanner.choose(&answers) {
        return Ok(Avoided::Answer(answer));
    }
    if scanner.eat_word("member") {
        return Ok(Avoided::Answer(Member(scanner.number("a member", 1..=8)? as u8)));
    }
    let x = scanner.number("yes, no, cancel, win, flee, member N, or X,Y with a column", 0..=15)?;
    scanner.eat(",");
    Ok(Avoided::Cell(x as u8, scanner.number("a row", 0..=15)? as u8))
}
