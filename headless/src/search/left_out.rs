//! What a search did not try. Its verdict says nothing about routes that need one of these.

use super::moves::Moves;
use super::trail::{Link, MAX_CHOICES, Trail};
use super::{Search, listed};
use crate::observe::{Printable, Taps};
use crate::run::Session;
use crate::{Event, Input, Run};

/// Something that a search left out.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct LeftOut {
    /// One of `engine`, `walls`, `maps`, `gates`, `words`, `avoided`, `lost_fights`, `buttons`,
    /// `holds`, `choices`, `faults`, `endless` and `seeds`. Later releases may add more.
    pub kind: &'static str,
    /// What it is, safe for a terminal.
    pub text: String,
}

/// What the moves that were tried ran into.
#[derive(Clone, Copy, Default)]
pub struct Met {
    pub roll: bool,
    pub line: bool,
    pub fight: bool,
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
        self.line |= later.line;
        self.fight |= later.fight;
        self.question |= later.question;
        self.too_many_questions |= later.too_many_questions;
        self.endless |= later.endless;
        self.fault = self.fault.or(later.fault);
        self.fault_at_goal = self.fault_at_goal.or(later.fault_at_goal);
    }
}

/// What holds for every verdict on this game, even one for which no move was made.
pub fn by_the_engine(start: &Run) -> LeftOut {
    let text = match start.session {
        Session::Evd(_) => {
            "the game's engine: its answers are the stand-in's or those of --set, and it starts \
             no script on talk, kick or schedule"
        }
        Session::Mm2(_) => {
            "the game's engine: shops, spells, rest, passing days, other parties, and what a \
             fight costs or earns; any fight can be won or fled"
        }
    };
    LeftOut { kind: "engine", text: text.into() }
}

pub fn left_out(search: &Search, moves: &Moves, trail: &Trail<'_>, met: &Met) -> Vec<LeftOut> {
    let mut all = vec![by_the_engine(trail.start)];
    let mut add = |kind, text: &str| all.push(LeftOut { kind, text: text.into() });
    match &trail.start.session {
        Session::Evd(_) => {
            let pads = moves.inputs.iter().map(|input| match *input {
                Input::Pad { buttons, .. } => Input::Pad { buttons, frames: 1 }.to_string(),
                other => other.to_string(),
            });
            let pads = listed(pads, "and");
            add("buttons", &format!("other buttons and chords than in {pads}; see --buttons"));
            if let hold @ 2.. = search.hold {
                add("holds", &format!("all but every {hold} frames, to press or to test the goal"));
            }
        }
        Session::Mm2(session) => {
            add("walls", "walls and doors: any cell is one move away, so the game may bar a walk");
            let maps = listed(search.maps.iter().map(u8::to_string), "and");
            let maps = if search.maps.is_empty() { "the party's own".into() } else { maps };
            add("maps", &format!("walks to other maps than {maps}; see --maps"));
            if session.world.gates.is_none() {
                add("gates", "era gates: all are open, as attrib.dat was not read");
            }
        }
    }
    if met.line && !search.every_word {
        let words = search.words.iter().map(|word| format!("{word:?}"));
        let words = listed(words.chain(["a wrong one".into()]), "and");
        add("words", &format!("other words than {words}; see --words"));
    }
    if !moves.avoided.is_empty() {
        add("avoided", &format!("avoided moves: {}", listed(moves.avoided.clone(), "and")));
    }
    if met.fight && !moves.inputs.contains(&Input::Lose) {
        add("lost_fights", "lost fights, after which the party cannot move");
    }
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
fn first_fault(trail: &Trail<'_>, link: Link) -> String {
    let (mut run, route, mut first) = (trail.start.clone(), trail.route(link), None);
    let mut listen = |event: Event| {
        if event.kind == "fault" {
            first.get_or_insert(event);
        }
    };
    let mut taps = Taps { events: Some(&mut listen), ..Taps::default() };
    route.iter().for_each(|&input| _ = run.step_observed(input, &mut taps));
    let (number, last) = (super::moves_in(&route), route[route.len() - 1]);
    let cause = first.map(|Event { script, offset, text, .. }| match script.zip(offset) {
        Some((script, offset)) => format!("{script} at {offset}: {text}"),
        None => text,
    });
    format!("`{last}` as move {number} ({})", Printable(&cause.unwrap_or_default()))
}
