//! Plans a walk to a goal in Might and Magic II, key by key, for `evrecomp search`.
//!
//! It knows the engine's rules, and nothing of any quest, item or place: `model` derives from the
//! scripts and maps what can matter, `search` finds and shortens routes, and `story` replays one.
//! The interface is the command line's own, and changes with it.

mod job;
mod model;
mod names;
mod obstacle;
mod search;
mod story;

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use evrecomp_headless::Input;
use evrecomp_headless::expr::Expr;
use evrecomp_headless::games::mm2::View;
use evrecomp_runtime::mm2::world::{Prompt, World};
pub use job::plan_walk;
use model::Model;
use names::Names;
use search::keys::Presser;
use search::outlook::{Leaning, Outlook};
use search::worker::{Shared, Worker};

/// What to plan, and within which limits.
struct Task<'a> {
    /// The 71 records that `start` runs.
    pub records: Vec<&'a [u8]>,
    pub start: World,
    /// What must hold when the game waits for a key, or is won.
    pub goal: &'a Expr,
    pub names: Names<'a>,
    /// When to stop.
    pub deadline: Instant,
    /// At least 1.
    pub threads: usize,
    /// The bytes that states may take.
    pub memory: usize,
}

/// How far the search is.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// The length of the best route.
    pub keys: Option<u32>,
    /// The fewest things that were left to do in any state.
    pub needs_left: Option<u32>,
}

/// What came of a search.
#[derive(Clone, Debug, Default)]
struct Findings {
    /// The keys and answers of the best route.
    pub route: Option<Vec<Input>>,
    /// No route with every fight won, and without other services, has fewer keys.
    pub lower_bound: u32,
    /// Without a route: the need that was not met.
    pub obstacle: Option<String>,
    /// Whether that need cannot be met by anything that the scripts were seen to do.
    pub is_hopeless: bool,
    /// How many states were judged.
    pub states: u64,
    /// How many keys were simulated.
    pub steps: u64,
}

impl Task<'_> {
    #[inline]
    fn is_reached(&self, world: &World) -> bool {
        self.goal.holds(&View::of(world))
    }

    /// From a start at a fight or a question, which is declined if it can be.
    fn plan_after_answers(&self, goes_on: &mut dyn FnMut(Progress) -> bool) -> Findings {
        let words = Model::derive(&self.records, &self.start, self.goal).words;
        let opened = Presser::new(&words)
            .open(&self.start)
            .filter(|(start, _)| start.prompt() == Prompt::Key || self.is_reached(start));
        let Some((start, answers)) = opened else {
            let obstacle = Some("the party cannot go on from the start".into());
            return Findings { obstacle, is_hopeless: true, ..Findings::default() };
        };
        let findings = Task { start, records: self.records.clone(), ..*self }.plan(goes_on);
        let lower_bound = if answers.iter().all(|&answer| answer == Input::Win) {
            findings.lower_bound
        } else {
            0
        };
        Findings {
            route: findings.route.map(|route| [answers, route].concat()),
            lower_bound,
            ..findings
        }
    }

    /// Searches until the deadline, or until `goes_on`, which is asked many times a second, says no.
    fn plan(&self, goes_on: &mut dyn FnMut(Progress) -> bool) -> Findings {
        if self.start.prompt() != Prompt::Key
            && !(self.start.prompt() == Prompt::Ending && self.is_reached(&self.start))
        {
            return self.plan_after_answers(goes_on);
        }
        if self.is_reached(&self.start) {
            return Findings { route: Some(Vec::new()), ..Findings::default() };
        }
        let model = &Model::derive(&self.records, &self.start, self.goal);
        let outlook = |gambles| {
            Outlook::new(
                model,
                &self.start,
                &Leaning { weights: vec![1.0; model.actions.len()], gambles },
            )
        };
        let (must_gamble, widest) = (!outlook(false).can_meet(model.goal), outlook(true));
        let (shared, is_hopeless) = (&Shared::new(self.deadline), !widest.can_meet(model.goal));
        std::thread::scope(|scope| {
            let work = |number| {
                scope.spawn(move || match Worker::new(self, model, shared, number) {
                    // The analysis is not exact, so what is near is still tried.
                    mut worker if is_hopeless => {
                        worker.prove(self.deadline.min(Instant::now() + Duration::from_secs(1)))
                    }
                    mut worker => worker.work(number == 0, must_gamble),
                })
            };
            let workers: Vec<_> =
                (0..if is_hopeless { 1 } else { self.threads }).map(work).collect();
            while !workers.iter().all(|worker| worker.is_finished()) {
                let needs_left = shared.findings().nearest.as_ref().map(|nearest| nearest.0);
                if !goes_on(Progress { keys: shared.keys(), needs_left }) {
                    shared.is_done.store(true, Relaxed);
                }
                std::thread::sleep(Duration::from_millis(20));
            }
        });
        let (lower_bound, findings) =
            (shared.lower_bound(), std::mem::take(&mut *shared.findings()));
        let obstacle = findings.route.is_none().then(|| match findings.nearest {
            _ if is_hopeless => obstacle::explain(model, &widest, self.names),
            Some((_, facts)) if !facts.is_empty() => {
                let needs: Vec<_> = facts
                    .iter()
                    .rev()
                    .take(4)
                    .map(|&fact| model[fact].describe(self.names))
                    .collect();
                format!(
                    "the nearest state still needs {}{}",
                    needs.join(", then "),
                    if facts.len() > 4 { ", and more" } else { "" }
                )
            }
            _ => "no state was found in which the goal itself holds".into(),
        });
        Findings {
            is_hopeless: is_hopeless && obstacle.is_some(),
            route: findings.route.map(|route| route.1),
            lower_bound,
            obstacle,
            states: shared.states.load(Relaxed),
            steps: shared.presses.load(Relaxed),
        }
    }
}
