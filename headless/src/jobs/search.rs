//! `evrecomp search`.

use std::io::Write;
use std::time::Instant;

use evrecomp_common::output::Output;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Engine, Engines, Knowledge, Start, Stdout, check_way, counted, refusal};
use crate::explore::listed;
use crate::expr::Expr;
use crate::movie::{FIRST_LINE, Origin, Statement};
use crate::observe::Taps;
use crate::{AnyGame, Ending, Error, Findings, Input, Run, Search};

#[derive(Serialize, Deserialize)]
pub struct SearchJob {
    pub knowledge: Knowledge,
    pub start: Start,
    pub search: Search,
    pub engine: Engine,
    pub output: Option<Output>,
    pub json: bool,
}

/// A search's start and goal, for a planner outside this crate.
pub struct Beginning {
    origin: Origin,
    pub goal: Expr,
}

impl Beginning {
    pub fn run(&self) -> &Run {
        &self.origin.run
    }
}

impl SearchJob {
    pub fn begin(&self, game: &AnyGame) -> Result<Beginning, Error> {
        check_way(&self.output, Some(FIRST_LINE.as_bytes()))?;
        let (origin, names, _) = self.start.origin(game, &self.knowledge, &mut Taps::default())?;
        Ok(Beginning { origin, goal: self.search.goal(&names)? })
    }

    /// The movie of a route that has been played, which is written to the output if there is one.
    pub fn record(
        &self,
        Beginning { origin, goal }: Beginning,
        route: &[Input],
    ) -> Result<String, Error> {
        let movie = self.search.movie(origin, route, goal);
        self.write(&movie).map(|()| movie)
    }

    fn write(&self, movie: &str) -> Result<(), Error> {
        let Some(mut output) = self.output.clone() else { return Ok(()) };
        let written = output.write(movie.as_bytes());
        // The route may have taken long to find.
        let written = written.inspect_err(|_| crate::notify!("The route:\n{movie}"));
        written.map_err(Error::in_file(output.path()))
    }

    /// Makes no move, and says whether the answer needs one.
    pub(super) fn check(&mut self, game: &AnyGame) -> Result<bool, Error> {
        check_way(&self.output, Some(FIRST_LINE.as_bytes()))?;
        // A pipe can be read only once.
        if self.start.from.as_ref().is_some_and(|path| path.exists() && !path.is_file()) {
            return Ok(true);
        }
        let max_moves = self.search.query.max_moves.replace(0);
        let needs_moves = self.search(game)?.ending == Ending::MoveLimit;
        self.search.query.max_moves = max_moves;
        self.engine = if needs_moves { self.engine } else { Engine::Interpreter };
        Ok(needs_moves)
    }

    fn search(&mut self, game: &AnyGame) -> Result<Findings, Error> {
        let (origin, names, referee) =
            self.start.origin(game, &self.knowledge, &mut Taps::default())?;
        self.search.query.seed = self.start.from.is_none().then_some(self.start.seed);
        let mut run = origin.run.clone();
        let findings = self.search.run_from(origin, &names)?;
        // The route may rest on a guess about the world.
        let breach = findings.route.iter().flatten().find_map(|&input| {
            _ = run.step(input);
            referee.after(&Statement::Input(input), &run)
        });
        breach.map_or(Ok(findings), |breach| Err(Error::Option(refusal(breach))))
    }

    pub(super) fn run(mut self, engines: &Engines) -> Result<u8, Error> {
        let (game, began) = (engines.game(self.engine)?, Instant::now());
        check_way(&self.output, Some(FIRST_LINE.as_bytes()))?;
        let findings = self.search(game)?;
        let seconds = began.elapsed().as_secs_f64();

        findings.movie.iter().try_for_each(|movie| self.write(movie))?;
        let verdict = self.verdict(&findings, game);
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

    fn verdict(&self, findings: &Findings, game: &AnyGame) -> String {
        let hold = self.search.query.hold.unwrap_or(1);
        let unit = if game.kind().has_frames && hold == 1 { "frame" } else { "move" };
        let length = counted(findings.lower_bound, unit);
        let limit = match findings.ending {
            Ending::Found if findings.proven_shortest => {
                return format!("Found a route of {length}, proven shortest for these moves");
            }
            Ending::Found => {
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
        let is_slow = findings.ending == Ending::TimeLimit && self.engine == Engine::Interpreter;
        let remedies =
            findings.remedies.iter().copied().chain(is_slow.then_some("use --engine compiled"));
        let remedies = remedies.chain(["search for an earlier stage and pass its movie to --from"]);
        format!(
            "No route found within {limit}; a route of these moves has at least {length}, if \
             there is one. You can {}",
            listed([format!("raise {limit}")].into_iter().chain(remedies.map(String::from)), "or")
        )
    }
}

fn to_json(findings: &Findings, verdict: &str, seconds: f64) -> serde_json::Value {
    let route = findings.route.as_ref();
    json!({
        "found": route.is_some(),
        "ending": findings.ending.word(),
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
