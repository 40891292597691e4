//! Why a goal cannot come about, where the scripts show that without being run.

use super::bounds::bounds;
use super::effects::{Effects, Entrance, Reach, ScriptEffects};
use super::numbers::Numbers;
use super::{listed, places};
use crate::Run;
use crate::expr::{Expr, Place};
use crate::observe::Printable;

/// How many maps or scripts the advice names.
const NAMED: usize = 5;

/// How many of them are tried against the whole goal, each at the cost of all that runs.
const TRIED: usize = 64;

/// The cause and the remedy, if no moves from `start` can make `goal` true.
pub fn obstacle(goal: &Expr, start: &Run, maps: &[u8], scripts: &ScriptEffects) -> Option<String> {
    let reach = Reach::new(scripts, start);
    let can_hold = |expr: &Expr, effects: &Effects| {
        Numbers::of(expr, &|place| bounds(place, start, effects)).can_be(true)
    };
    let reached = reach.effects(maps);
    if can_hold(goal, &reached) {
        return None;
    }
    let parts = if let Expr::All(parts) = goal { &parts[..] } else { std::slice::from_ref(goal) };
    let unmet = parts.iter().filter(|part| !can_hold(part, &reached));
    let mut blamed: Vec<(Place, Numbers)> = Vec::new();
    for place in unmet.flat_map(places) {
        let numbers = bounds(&place, start, &reached);
        if numbers != Numbers::any() && blamed.iter().all(|(other, _)| *other != place) {
            blamed.push((place, numbers));
        }
    }
    if blamed.is_empty() {
        return Some("it is false in every state. Correct --goal".into());
    }
    let facts = blamed.iter().map(|(place, numbers)| format!("{place} can only be {numbers}"));
    let facts = listed(facts, "and");

    let widens = |effects: &Effects| {
        let mut widened = blamed.iter().map(|(place, old)| (old, bounds(place, start, effects)));
        widened.any(|(old, new)| !old.covers(&new))
    };
    let entrances: Vec<_> = reach.entrances().filter(|(_, effects)| widens(effects)).collect();
    let with = |entrances: &[(Entrance<'_>, Effects)]| {
        let more = entrances.iter().flat_map(|(_, effects)| effects);
        can_hold(goal, &reached.iter().chain(more).cloned().collect())
    };
    if !with(&entrances) {
        return Some(format!(
            "{facts}, and no script that can be made to run changes that enough. If the game's \
             engine does it, as in a shop or a fight, stand in for that with --set"
        ));
    }
    let tried = entrances.iter().take(TRIED);
    let enough: Vec<_> = tried.filter(|&entrance| with(std::slice::from_ref(entrance))).collect();
    let (helpful, word) =
        if enough.is_empty() { (entrances.iter().collect(), "and") } else { (enough, "or") };
    let names = helpful.iter().take(NAMED).map(|(entrance, _)| match entrance {
        Entrance::Map(map) => map.to_string(),
        Entrance::Script(name) => Printable(name).to_string(),
    });
    let others = (helpful.len() > NAMED).then(|| "others".to_owned());
    let names = listed(names.chain(others), word);
    Some(match start.mm2() {
        Some(_) => format!(
            "{facts} on the maps that the moves lead to. It takes map {names}: list every map to \
             walk on in --maps"
        ),
        None => format!(
            "{facts} by the scripts that run or get started. It takes {names}: name every script \
             to run with --start"
        ),
    })
}
