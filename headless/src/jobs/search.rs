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
use crate::replay::HOME_ERA;
pub use crate::search::effects::{Effect, ScriptEffects};
use crate::search::listed;
use crate::{AnyGame, Ending, Error, Findings, Input, Run, Search, Word};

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
    /// As the user wrote them. If there are none, `tested_words`.
    pub words: Vec<String>,
    pub tested_words: Vec<String>,
    pub effects: ScriptEffects,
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
        if self.can_read_start_twice() {
            Expr::parse(&self.goal, &self.origin(game)?.1).map_err(Error::in_text(&self.goal))?;
        }
        Ok(())
    }

    /// Whether the answer needs no move to be made, and so no compiled game.
    pub fn is_ruled_out(&self, game: &AnyGame) -> bool {
        let verdict = || {
            let (origin, names) = self.origin(game)?;
            self.search(game)?.rule_out(&origin.run, &names, &self.effects)
        };
        self.can_read_start_twice() && matches!(verdict(), Ok(Some(_)))
    }

    /// Not if it comes from a pipe.
    fn can_read_start_twice(&self) -> bool {
        self.start.from.as_ref().is_none_or(|path| path.is_file() || !path.exists())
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
        let words = if self.words.is_empty() { &self.tested_words } else { &self.words };
        let mut search = Search::new(&self.goal)
            .pads(self.pads()?)
            .hold(self.hold)
            .maps(self.maps.iter().copied())
            .words(words.iter().map(word).collect::<Result<Vec<_>, _>>()?)
            .threads(self.threads)
            .time_limit(self.time)
            .memory_limit(self.megabytes.saturating_mul(1 << 20).try_into().unwrap_or(usize::MAX))
            .max_moves(self.max_moves.unwrap_or(u64::MAX));
        search.every_word = self.words.is_empty();
        search.seed = self.start.from.is_none().then_some(self.start.seed);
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
        let clock_runs = origin.run.evd().is_some_and(|machine| machine.state().clock_running);
        let ungated = self.start.guesses_gates(&origin).then(|| origin.run.clone());
        let search = self.search(game)?;
        let findings = match search.rule_out(&origin.run, &names, &self.effects)? {
            Some(findings) => findings,
            None => search.run_from(origin, &names)?,
        };
        if ungated.zip(findings.route.as_ref()).is_some_and(|(run, route)| needs_gates(run, route))
        {
            return Err(Error::Option(super::needs_gates()));
        }
        let seconds = began.elapsed().as_secs_f64();

        if let Some((mut output, movie)) = self.output.clone().zip(findings.movie.as_ref()) {
            let written = output.write(movie.as_bytes());
            // The route may have taken long to find.
            let written = written.inspect_err(|_| crate::notify!("The route:\n{movie}"));
            written.map_err(Error::in_file(output.path()))?;
        }
        let verdict = self.verdict(&findings, game, clock_runs);
        let mut summary = format!("{verdict}\nLeft out:");
        for left_out in &findings.left_out {
            summary += &format!("\n  - {}", left_out.text);
        }
        if findings.ending != Ending::Unreachable {
            let states = counted(findings.states, "state");
            let steps = counted(findings.steps, "move");
            summary += &format!("\nSaw {states} and tried {steps} in {seconds:.3} s");
        }

        let mut out = Stdout;
        match (&findings.movie, &self.output) {
            _ if self.json => writeln!(out, "{:#}", to_json(&findings, &verdict, seconds))?,
            (None, _) => crate::notify!("{summary}"),
            (Some(_), Some(_)) => writeln!(out, "{summary}")?,
            (Some(movie), None) => {
                crate::notify!("{summary}");
                out.write_all(movie.as_bytes())?;
            }
        }
        Ok(findings.route.is_none().into())
    }

    fn verdict(&self, findings: &Findings, game: &AnyGame, clock_runs: bool) -> String {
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
                return "No route among the moves that were tried: every state that they reach \
                        was seen. A route needs something that was left out"
                    .into();
            }
            Ending::Unreachable => {
                let obstacle = findings.obstacle.as_deref().unwrap_or_default();
                return format!("The scripts cannot bring the goal about: {obstacle}");
            }
            Ending::TimeLimit => "--time-limit",
            Ending::MemoryLimit => "--memory-limit",
            Ending::MoveLimit => "--max-moves",
        };
        format!(
            "No route found within {limit}; a route of these moves has at least {length}, if \
             there is one. You can {}",
            listed(self.remedies(findings.ending, limit, game, clock_runs), "or")
        )
    }

    /// What gets a search past a limit. Fewer moves make it smaller, but no route shorter.
    fn remedies(
        &self,
        ending: Ending,
        limit: &str,
        game: &AnyGame,
        clock_runs: bool,
    ) -> Vec<String> {
        let (is_large, is_evd) = (ending != Ending::MoveLimit, matches!(game, AnyGame::Evd(_)));
        let raise = format!("raise {limit}");
        let remedies = [
            (true, raise.as_str()),
            (is_evd, "make each move last longer with --hold"),
            (
                is_large && is_evd && self.pads().is_ok_and(|pads| pads.len() > 2),
                "try fewer --buttons",
            ),
            (
                is_large && clock_runs,
                "merge the states of different frames with --set 'clock_running = 0'",
            ),
            (is_large && !is_evd, "leave moves out with --avoid"),
            (is_large && self.maps.len() > 1, "list fewer --maps"),
            (
                ending == Ending::TimeLimit && self.engine == Engine::Interpreter,
                "use --engine compiled",
            ),
            (true, "search for an earlier stage and pass its movie to --from"),
        ];
        remedies.into_iter().filter(|remedy| remedy.0).map(|remedy| remedy.1.into()).collect()
    }
}

/// Whether a route may run scripts in another era, where only the gates can say which do run.
fn needs_gates(mut run: Run, route: &[Input]) -> bool {
    let at = |run: &Run| run.mm2().map(|machine| (machine.state().era, machine.state().screen));
    route.iter().any(|&input| {
        let before = at(&run);
        _ = run.step(input);
        before.zip(at(&run)).is_some_and(|((era, map), (new_era, new_map))| {
            era != HOME_ERA || (new_era != HOME_ERA && new_map != map)
        })
    })
}

fn to_json(findings: &Findings, verdict: &str, seconds: f64) -> serde_json::Value {
    let route = findings.route.as_ref();
    json!({
        "found": route.is_some(),
        "ending": match findings.ending {
            Ending::Found => "found",
            Ending::Exhausted => "exhausted",
            Ending::Unreachable => "unreachable",
            Ending::TimeLimit => "time_limit",
            Ending::MemoryLimit => "memory_limit",
            Ending::MoveLimit => "move_limit",
        },
        "verdict": verdict,
        "left_out": findings.left_out,
        "proven_shortest": findings.proven_shortest,
        "length": route.map(|_| findings.lower_bound),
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
    let answers = [
        ("yes", Yes),
        ("no", No),
        ("cancel", Cancel),
        ("win", Win),
        ("flee", Flee),
        ("lose", Lose),
        ("take", TakeLoot),
    ];
    if let Some(answer) = scanner.choose(&answers) {
        return Ok(Avoided::Answer(answer));
    }
    if scanner.eat_word("member") {
        return Ok(Avoided::Answer(Member(scanner.number("a member", 1..=8)? as u8)));
    }
    let x = scanner
        .number("yes, no, cancel, win, flee, lose, take, member N, or X,Y with a column", 0..=15)?;
    scanner.eat(",");
    Ok(Avoided::Cell(x as u8, scanner.number("a row", 0..=15)? as u8))
}
