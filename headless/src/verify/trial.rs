//! Recording what an engine does, and saying where two records part.

use std::fmt::Debug;

use evrecomp_runtime::Offset;

use super::plan::{Difference, Edge, GATE, Target};

/// How many of an engine's last steps a difference shows.
const SHOWN_STEPS: usize = 10;

/// A call of the host.
#[derive(PartialEq)]
pub struct Seen<C> {
    pub offset: Offset,
    pub call: C,
    /// A hash of the state that the host could see.
    pub state: u64,
}

/// What one engine has done in a turn.
pub struct Record<C> {
    pub calls: Vec<Seen<C>>,
    pub steps: Steps,
}

impl<C> Default for Record<C> {
    fn default() -> Self {
        Record { calls: Vec::new(), steps: Steps::default() }
    }
}

/// Turns the interpreter's trace into edges.
#[derive(Default)]
pub struct Steps {
    pub edges: Vec<Edge>,
    current: Option<(Offset, Option<bool>)>,
}

impl Steps {
    pub fn arrive(&mut self, offset: Offset) {
        self.leave(Target::Command(offset));
        self.current = Some((offset, None));
    }

    pub fn decide(&mut self, holds: bool) {
        self.current.get_or_insert((GATE, None)).1 = Some(holds);
    }

    pub fn leave(&mut self, to: Target) {
        self.edges.extend(self.current.take().map(|(from, holds)| Edge { from, holds, to }));
    }

    /// Forgets the command under way: it failed inside the runtime, where there is no edge.
    pub fn abandon(&mut self) {
        self.current = None;
    }
}

/// What one case shows.
pub struct Trial<'a> {
    /// The interpreter's steps in the script under test.
    pub(super) edges: Vec<Edge>,
    /// How many of them the case's settings steered.
    pub(super) steered: usize,
    /// Tells the watchdog that a turn has ended.
    pub(super) pulse: &'a dyn Fn(),
}

impl Trial<'_> {
    /// Says that the settings steered the steps so far, so that a search can go on from them.
    pub fn end_steering(&mut self) {
        self.steered = self.edges.len();
    }

    /// Compares one turn of both engines, the interpreter's first, and empties their records.
    ///
    /// `facts` is only called if `is_same_state` is false, and lists each machine's state.
    pub fn compare<C: PartialEq + Debug>(
        &mut self,
        records: [&mut Record<C>; 2],
        is_same_state: bool,
        facts: impl FnOnce() -> [Vec<String>; 2],
    ) -> Result<(), Difference> {
        (self.pulse)();
        let [expected, found] = records.map(std::mem::take);
        let steps = &expected.steps.edges;
        self.edges.extend(steps);
        Difference::between([&expected.calls, &found.calls], steps, is_same_state, facts)
            .or_else(|| Difference::of_traces(steps, &found.steps.edges))
            .map_or(Ok(()), Err)
    }
}

impl Difference {
    /// Compares the commands that both engines report, if the compiled code was built to trace.
    fn of_traces(steps: &[Edge], traced: &[Edge]) -> Option<Difference> {
        let commands = steps.iter().filter(|step| step.from != GATE);
        let (step, other) = commands
            .zip(traced)
            .find(|(step, other)| (step.from, step.to) != (other.from, other.to))?;
        Some(Difference::new(step.from, format!("the step {step}"), format!("the step {other}")))
    }

    /// Compares the calls, then the facts.
    fn between<C: PartialEq + Debug>(
        calls: [&[Seen<C>]; 2],
        steps: &[Edge],
        is_same_state: bool,
        facts: impl FnOnce() -> [Vec<String>; 2],
    ) -> Option<Difference> {
        let agreed = calls[0].iter().zip(calls[1]).take_while(|(a, b)| a == b).count();
        let (offset, [expected, found]) = match calls.map(|calls| calls.get(agreed)) {
            [None, None] if is_same_state => return None,
            [None, None] => {
                (steps.last().map_or(Offset(0), |edge| edge.from), first_unequal(facts()))
            }
            [Some(a), Some(b)] if (a.offset, &a.call) == (b.offset, &b.call) => {
                let [expected, found] = if is_same_state {
                    ["one state", "another state"].map(Into::into)
                } else {
                    first_unequal(facts())
                };
                (a.offset, [format!("{expected} (it differs by the call {:?})", a.call), found])
            }
            both @ ([Some(first), _] | [None, Some(first)]) => {
                let show = |seen: Option<&Seen<C>>| {
                    seen.map_or("no further call".into(), |seen| {
                        format!("{:?} at {}", seen.call, seen.offset)
                    })
                };
                (first.offset, both.map(show))
            }
        };
        let last_calls = |calls: &[Seen<C>]| {
            let shown = &calls[..calls.len().min(agreed + 1)];
            shown[shown.len().saturating_sub(SHOWN_STEPS)..]
                .iter()
                .map(|seen| (seen.offset, format!("{:?}", seen.call)))
                .collect::<Vec<_>>()
        };
        let [called, compiled_steps] = calls.map(last_calls);
        let until = steps
            .iter()
            .position(|edge| edge.from == offset)
            .map_or(steps.len(), |index| index + 1);
        let describe = |edge: &Edge| {
            let call = called.iter().rfind(|call| call.0 == edge.from).map(|call| call.1.clone());
            (
                edge.from,
                call.or(edge.holds.map(|holds| holds.to_string())).unwrap_or_else(|| "ran".into()),
            )
        };
        let traced: Vec<_> =
            steps[until.saturating_sub(SHOWN_STEPS)..until].iter().map(describe).collect();
        let interpreter_steps = if traced.is_empty() { called } else { traced };
        Some(Difference { offset, expected, found, interpreter_steps, compiled_steps })
    }
}

fn first_unequal([expected, found]: [Vec<String>; 2]) -> [String; 2] {
    let agreed = expected.iter().zip(&found).take_while(|(a, b)| a == b).count();
    [expected, found]
        .map(|facts| facts.into_iter().nth(agreed).unwrap_or_else(|| "nothing more".into()))
}

pub(super) fn panic_message(panic: &dyn std::any::Any) -> &str {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    text.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default()
}
