//! What a search did not try. Its verdict says nothing about routes that need one of these.

use evrecomp_common::text::printable;

use super::findings::LeftOut;
use super::plan::{Explorable, Plan};
use super::trail::{Link, MAX_CHOICES, Trail};
use crate::observe::{Event, Taps};

/// What the moves that were tried ran into.
#[derive(Clone, Copy, Default)]
pub struct Met {
    pub roll: bool,
    /// A bit for each group of moves.
    pub groups: u64,
    pub question: bool,
    pub too_many_questions: bool,
    pub endless: bool,
    /// The first move on which a script went wrong.
    pub fault: Option<Link>,
    /// The first such move after which the goal held.
    pub fault_at_goal: Option<Link>,
}

impl Met {
    pub fn add(&mut self, later: &Met) {
        self.roll |= later.roll;
        self.groups |= later.groups;
        self.question |= later.question;
        self.too_many_questions |= later.too_many_questions;
        self.endless |= later.endless;
        self.fault = self.fault.or(later.fault);
        self.fault_at_goal = self.fault_at_goal.or(later.fault_at_goal);
    }
}

pub fn left_out(plan: &Plan, trail: &Trail<'_, impl Explorable>, met: &Met) -> Vec<LeftOut> {
    let counts = |group: &Option<usize>| group.is_none_or(|group| met.groups >> group & 1 != 0);
    let mut all: Vec<_> =
        plan.left_out.iter().filter(|it| counts(&it.0)).map(|it| it.1.clone()).collect();
    let mut add = |kind, text: &str| all.push(LeftOut { kind, text: text.into() });
    if met.question {
        add("choices", "dialogue choices above the highest that a script tests for");
    }
    if met.too_many_questions {
        add("choices", &format!("moves that ask for more than {MAX_CHOICES} dialogue choices"));
    }
    if let Some(link) = met.fault_at_goal.or(met.fault) {
        let which = if met.fault_at_goal.is_some() { "One reaches the goal" } else { "The first" };
        let fault = first_fault(trail, link);
        add("faults", &format!("moves on which a script faults. {which}: {fault}"));
    }
    if met.endless {
        add("endless", "moves after which the scripts never wait for the player");
    }
    if met.roll {
        let advice = "try --seed N, or after --from, --set 'random = N'";
        add("seeds", &format!("other seeds, although a script drew a random number; {advice}"));
    }
    all
}

/// Makes the move again, to hear what went wrong.
fn first_fault(trail: &Trail<'_, impl Explorable>, link: Link) -> String {
    let (mut run, route, mut first) = (trail.start.clone(), trail.route(link), None);
    let mut listen = |event: Event| {
        if event.kind == "fault" {
            first.get_or_insert(event);
        }
    };
    let mut taps = Taps { events: Some(&mut listen), ..Taps::default() };
    route.iter().for_each(|&input| _ = run.step(input, &mut taps));
    let (number, last) = (super::moves_in(&route), route[route.len() - 1]);
    let cause = first.map(|Event { script, offset, text, .. }| match script.zip(offset) {
        Some((script, offset)) => format!("{script} at {offset}: {text}"),
        None => text,
    });
    format!("`{last}` as move {number} ({})", printable(&cause.unwrap_or_default()))
}
