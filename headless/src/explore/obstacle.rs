//! Why a goal cannot come about, where the scripts show that without being run.
//!
//! Effects err on one side only: they may allow what never happens, since no test is looked at.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::listed;
use super::numbers::Numbers;
use crate::expr::{Expr, Place};

/// How many entrances the advice names.
const NAMED: usize = 5;

/// How many of them are tried against the whole goal, each at the cost of all that runs.
const TRIED: usize = 64;

/// What the compiler reads from a game's scripts for a search.
#[derive(Serialize, Deserialize)]
pub struct Survey<T, E: Ord> {
    /// The inputs that they test for.
    pub tested: Vec<T>,
    /// What each may do, by its name.
    pub effects: BTreeMap<String, BTreeSet<E>>,
}

impl<T, E: Ord + Clone> Survey<T, E> {
    pub fn of(&self, script: &str) -> Vec<E> {
        self.effects.get(script).into_iter().flatten().cloned().collect()
    }
}

/// These effects, and all that they lead to.
pub fn follow<E: Ord + Clone>(mut pending: Vec<E>, next: impl Fn(&E) -> Vec<E>) -> BTreeSet<E> {
    let mut found = BTreeSet::new();
    while let Some(effect) = pending.pop() {
        if found.insert(effect.clone()) {
            pending.extend(next(&effect));
        }
    }
    found
}

/// The cause and the remedy, if the effects that can be `reached` cannot make `goal` true.
///
/// `entrances` are what an option could add, by name, and `advice` tells how to add those names.
/// `bounds` gives the numbers that a place can come to hold.
pub fn obstacle<E: Ord + Clone>(
    goal: &Expr,
    reached: BTreeSet<E>,
    entrances: impl Iterator<Item = (String, BTreeSet<E>)>,
    bounds: impl Fn(&Place, &BTreeSet<E>) -> Numbers,
    advice: fn(&str) -> String,
) -> Option<String> {
    let can_hold = |expr: &Expr, effects: &BTreeSet<E>| {
        Numbers::of(expr, &|place| bounds(place, effects)).can_be(true)
    };
    if can_hold(goal, &reached) {
        return None;
    }
    let parts = if let Expr::All(parts) = goal { &parts[..] } else { std::slice::from_ref(goal) };
    let unmet = parts.iter().filter(|part| !can_hold(part, &reached));
    let mut blamed: Vec<(Place, Numbers)> = Vec::new();
    for place in unmet.flat_map(Expr::places) {
        let numbers = bounds(&place, &reached);
        if numbers != Numbers::any() && blamed.iter().all(|(other, _)| *other != place) {
            blamed.push((place, numbers));
        }
    }
    if blamed.is_empty() {
        return Some("it is false in every state. Correct --goal".into());
    }
    let facts = blamed.iter().map(|(place, numbers)| format!("{place} can only be {numbers}"));
    let facts = listed(facts, "and");

    let widens = |effects: &BTreeSet<E>| {
        let mut widened = blamed.iter().map(|(place, old)| (old, bounds(place, effects)));
        widened.any(|(old, new)| !old.covers(&new))
    };
    let entrances: Vec<_> = entrances.filter(|(_, effects)| widens(effects)).collect();
    let with = |entrances: &[(String, BTreeSet<E>)]| {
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
    let names = helpful.iter().take(NAMED).map(|(name, _)| name.clone());
    let others = (helpful.len() > NAMED).then(|| "others".to_owned());
    Some(format!("{facts} {}", advice(&listed(names.chain(others), word))))
}
