//! What one thread works with, and what the threads share.

use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use evrecomp_headless::Input;
use evrecomp_runtime::mm2::world::World;
use rustc_hash::FxHashMap;

use super::keys::{Presser, Spare};
use super::outlook::{Agenda, Outlook};
use super::shorten::Leg;
use super::sketch::Ways;
use super::stop::Stop;
use super::sweep::Sweep;
use crate::Task;
use crate::model::{FactId, Model};

/// How many plans are kept to go on from.
pub const KEPT_PLANS: usize = 6;

#[derive(Default)]
pub struct Findings {
    pub route: Option<(u32, Vec<Input>)>,
    /// The best plans by their sketches, the best first.
    pub plans: Vec<(u32, Vec<Stop>)>,
    /// The stops of the route, if it came of a plan.
    pub stops: Vec<Stop>,
    /// The shortest agenda that was met, and its facts, those that come first last.
    pub nearest: Option<(u32, Vec<FactId>)>,
    /// How many rounds have ended since the route last got shorter.
    pub idle_rounds: u32,
}

pub struct Shared {
    findings: Mutex<Findings>,
    lower_bound: AtomicU32,
    pub is_done: AtomicBool,
    pub presses: AtomicU64,
    pub states: AtomicU64,
    pub began: Instant,
    pub deadline: Instant,
}

impl Shared {
    pub fn new(deadline: Instant) -> Shared {
        let (findings, lower_bound, is_done, presses, states) = Default::default();
        Shared { findings, lower_bound, is_done, presses, states, began: Instant::now(), deadline }
    }

    pub fn findings(&self) -> MutexGuard<'_, Findings> {
        self.findings.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn keys(&self) -> Option<u32> {
        self.findings().route.as_ref().map(|route| route.0)
    }

    pub fn lower_bound(&self) -> u32 {
        self.lower_bound.load(Relaxed)
    }

    pub fn raise_lower_bound(&self, keys: u32) {
        self.lower_bound.fetch_max(keys, Relaxed);
        self.end_if_proven();
    }

    fn end_if_proven(&self) {
        if self.keys().is_some_and(|keys| keys <= self.lower_bound()) {
            self.is_done.store(true, Relaxed);
        }
    }

    pub fn offer_route(&self, keys: u32, inputs: &[Input]) {
        self.offer_trip(keys, inputs, &[]);
    }

    pub fn offer_trip(&self, keys: u32, inputs: &[Input], stops: &[Stop]) {
        let mut findings = self.findings();
        if findings.route.as_ref().is_none_or(|route| keys < route.0) {
            (findings.route, findings.stops, findings.idle_rounds) =
                (Some((keys, inputs.to_vec())), stops.to_vec(), 0);
        }
        drop(findings);
        self.end_if_proven();
    }

    /// Says whether the plan is among the best, and new.
    pub fn offer_plan(&self, keys: u32, stops: &[Stop]) -> bool {
        let plans = &mut self.findings().plans;
        let place = plans.partition_point(|plan| plan.0 < keys);
        let is_new = plans.get(place).is_none_or(|plan| plan.0 != keys) && place < KEPT_PLANS;
        if is_new {
            plans.insert(place, (keys, stops.to_vec()));
            plans.truncate(KEPT_PLANS);
        }
        is_new
    }

    /// The moment when this share of the time is used.
    pub fn after(&self, share: f64) -> Instant {
        self.began + self.deadline.saturating_duration_since(self.began).mul_f64(share)
    }
}

pub struct Worker<'a> {
    pub task: &'a Task<'a>,
    pub model: &'a Model,
    pub shared: &'a Shared,
    pub random: fastrand::Rng,
    pub presser: Presser<'a>,
    pub spare: Spare,
    pub sweep: Sweep,
    pub ways: Ways,
    /// The fewest keys that each has taken in a sketch.
    pub legs: FxHashMap<Leg, u32>,
    /// How many states one search may go through, for the sake of memory.
    pub most_states: usize,
}

impl<'a> Worker<'a> {
    pub fn new(task: &'a Task<'a>, model: &'a Model, shared: &'a Shared, number: usize) -> Self {
        Worker {
            task,
            model,
            shared,
            random: fastrand::Rng::with_seed(number as u64),
            presser: Presser::new(&model.words),
            spare: Spare::default(),
            sweep: Sweep::new(&model.ground),
            ways: Ways::default(),
            legs: FxHashMap::default(),
            // Each leaves up to three more in the queue.
            most_states: (task.memory / task.threads.max(1) / (4 * size_of::<World>())).max(500),
        }
    }

    #[inline]
    pub fn is_goal(&self, world: &World) -> bool {
        self.task.is_reached(world)
    }

    pub fn is_over(&self) -> bool {
        self.shared.is_done.load(Relaxed) || Instant::now() >= self.shared.deadline
    }

    /// Whether what is left of the time is needed for walking the best plan with care.
    pub fn is_late(&self) -> bool {
        self.is_over() || Instant::now() >= self.shared.after(0.92)
    }

    /// By gate.
    pub fn open_gates(&self, world: &World) -> Vec<bool> {
        self.model.gates.iter().map(|&need| self.model.meets(need, world)).collect()
    }

    pub fn note_agenda(&self, agenda: &Agenda, outlook: &Outlook<'_>) {
        self.shared.states.fetch_add(1, Relaxed);
        let nearest = &mut self.shared.findings().nearest;
        if nearest.as_ref().is_none_or(|nearest| agenda.length < nearest.0) {
            let mut facts = agenda.facts.clone();
            facts.sort_by(|&a, &b| outlook.fact_cost(b).total_cmp(&outlook.fact_cost(a)));
            *nearest = Some((agenda.length, facts));
        }
    }
}
