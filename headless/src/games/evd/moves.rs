//! The moves of an EVD search: frames of pad input.

use super::effects::{Survey, obstacle};
use super::engine::Key;
use super::inputs::read_buttons;
use super::session::Session;
use crate::error::parse;
use crate::explore::{Explorable, Plan, Query, listed};
use crate::expr::Expr;
use crate::session::decode;
use crate::{Error, Input};

const ENGINE: &str = "the game's engine: its answers are the stand-in's or those of --set, and it \
                      starts no script on talk, kick or schedule";

impl Explorable for Session {
    /// The 48 slots.
    const HEAP_BYTES: usize = 24 << 10;

    fn plan(&self, goal: &Expr, query: &Query) -> Result<Plan, Error> {
        let (mut plan, frames) = (Plan::default(), query.hold.unwrap_or(1));
        let singles = [0].into_iter().chain((0..16).map(|bit| 1 << bit)).collect();
        let mut pads = query.pads.clone().unwrap_or(singles);
        if let Some(survey) = query.survey.as_deref().and_then(decode::<Survey>) {
            pads = typed_pads(query, &survey)?;
            plan.obstacle = obstacle(goal, self, &survey);
        }
        let avoided = |input: &Input| (!query.allows(input)).then(|| format!("`{input}`"));
        let pads =
            plan.add(pads.into_iter().map(|buttons| Input::Pad { buttons, frames }), avoided);
        // Without a script, nothing changes but the clock.
        let sees_clock = goal.places().iter().any(|place| place.family.name == "clock");
        plan.groups = vec![pads.clone(), if sees_clock { pads } else { 0..0 }];

        let pads = listed(plan.inputs.iter().map(|input| input.lasting(1).to_string()), "and");
        plan.leave_out(None, "engine", ENGINE);
        plan.leave_out(
            None,
            "buttons",
            &format!("other buttons and chords than in {pads}; see --buttons"),
        );
        if frames > 1 {
            let text = format!("all but every {frames} frames, to press or to test the goal");
            plan.leave_out(None, "holds", &text);
        }
        plan.leave_out_avoided();
        plan.to_reach_farther.push("make each move last longer with --hold");
        plan.to_narrow.extend((plan.inputs.len() > 2).then_some("try fewer --buttons"));
        let merge = "merge the states of different frames with --set 'clock_running = 0'";
        plan.to_narrow.extend(self.machine.state().clock_running.then_some(merge));
        Ok(plan)
    }

    /// 1 if no script runs, or is about to.
    #[inline]
    fn group(&self) -> usize {
        (self.machine.slots().next().is_none() && self.engine.get(Key::MapSetup) == 0).into()
    }

    #[inline]
    fn key(&mut self, parent: Option<&Self>) -> u64 {
        let state = self.machine.state();
        let same = parent.filter(|parent| state.has_words_of(parent.machine.state()));
        self.words = same.map_or_else(|| state.words_digest(), |parent| parent.words);
        self.engine.hash_into(self.machine.key(parent.map(|it| &it.machine), self.words))
    }

    #[inline]
    fn copy_changed(&mut self, source: &Self) {
        self.machine.copy_changed(&source.machine);
        self.copy_stand_in(source);
    }

    #[inline]
    fn random(&self) -> u32 {
        self.machine.state().random.0
    }
}

/// No button comes first, so that of equal routes the one with late, few presses is found.
fn typed_pads(query: &Query, survey: &Survey) -> Result<Vec<u16>, Error> {
    if !(query.maps.is_empty() && query.words.is_empty() && query.avoid.is_empty()) {
        let cause = "--maps, --words and --avoid are for MM2; restrict EVD with --buttons";
        return Err(Error::Option(cause.into()));
    }
    let typed = query.buttons.iter().map(|text| parse(text, read_buttons));
    let mut pads = typed.collect::<Result<std::collections::BTreeSet<_>, _>>()?;
    pads.extend(survey.tested.iter().filter(|_| query.buttons.is_empty()).chain(&[0]));
    Ok(pads.into_iter().collect())
}
