//! Compares a patched script with its original, and sorts what differs into few cases.
//!
//! The usual search takes the original along each of its edges, and each case is run in further
//! states. A case is reported only if it differs in a way that none before it has shown. An accepted
//! difference keeps its cases, so that it is recognised whatever the seed.

mod contrast;

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use contrast::{Contrast, Respect, Shape};
use evrecomp_runtime::{ContentHash, Offset};

use super::lockstep::{CaseOf, Lockstep, ScriptOf};
use super::plan::{Case, Deviation, Finding, Witness};
use super::search::{self, Announce};
use super::story::Story;

/// In how many states a case is run, to find rare differences and to pin an accepted one.
const STATES: u64 = 32;
/// For each unit of effort, a script with many cases gets about so many further runs in all.
const FURTHER_RUNS: usize = 1 << 13;
/// Among how many cases of one shape the clearest is chosen.
const CANDIDATES: usize = 12;
/// A kind of deed that has more texts than this takes them from the state.
const MOST_TEXTS: usize = 8;

/// Where a stretch begins; `None` for a start that has no offset.
type From = Option<Offset>;

pub fn check<L: Lockstep>(
    engines: &L,
    script: &ScriptOf<L>,
    effort: u32,
    accepted: &[Deviation],
    announce: &Announce<'_, L>,
) -> Finding {
    let (cases, waits) = (RefCell::new(Vec::new()), RefCell::new(BTreeMap::new()));
    let mut finding = search::check(engines, script, effort, announce, &|case, trial| {
        if let Some([original, _]) = engines.stories(&script.subject, case) {
            cases.borrow_mut().push(case.clone());
            waits.borrow_mut().extend(original.wait);
            trial.edges = original.edges;
            trial.end_steering();
        }
        Ok(())
    });
    if finding.mismatch.is_some() {
        return finding;
    }
    let (mut cases, known) = (cases.into_inner(), BTreeMap::new());
    let mut judge = Judge { engines, script, announce, waits: waits.into_inner(), known };
    for deviation in accepted.iter().filter(|it| it.script == script.subject.name) {
        let parse = |witness: &Witness| serde_json::from_str(&witness.case).ok();
        let own: Vec<CaseOf<L>> = deviation.cases.iter().filter_map(parse).collect();
        if own.iter().map(|case| judge.witness(case)).eq(deviation.cases.iter().cloned()) {
            own.iter().for_each(|case| judge.learn(case));
            finding.upheld.push(deviation.clone());
        } else {
            cases.extend(own);
        }
    }
    let states = (FURTHER_RUNS / cases.len().max(1)).clamp(1, STATES as usize) as u64;
    let states = states * u64::from(effort);
    finding.runs += states * cases.len() as u64;
    finding.deviations = judge.sort(cases.iter().flat_map(|case| variants(case, states)));
    finding
}

/// The case itself, and then with other seeds.
fn variants<E: Copy, S: Clone>(case: &Case<E, S>, count: u64) -> impl Iterator<Item = Case<E, S>> {
    let seed = |index: u64| case.seed ^ index.wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (0..count).map(move |index| Case { seed: seed(index), ..case.clone() })
}

struct Judge<'a, L: Lockstep> {
    engines: &'a L,
    script: &'a ScriptOf<L>,
    announce: &'a Announce<'a, L>,
    /// The kind of wait that leads to each resume point.
    waits: BTreeMap<Offset, &'static str>,
    /// What has been reported or accepted.
    known: BTreeMap<From, Vec<Shape>>,
}

impl<L: Lockstep> Judge<'_, L> {
    fn stories(&self, case: &CaseOf<L>) -> Option<[Story; 2]> {
        (self.announce)(&Arc::new(case.clone()));
        self.engines.stories(&self.script.subject, case)
    }

    fn contrast(&self, case: &CaseOf<L>) -> Option<Contrast> {
        Contrast::of(&self.stories(case)?)
    }

    fn learn(&mut self, case: &CaseOf<L>) {
        let shape = self.contrast(case).map(|contrast| contrast.shape);
        self.known.entry(L::start(case.entry)).or_default().extend(shape);
    }

    /// Whether the shape adds a new deed, and its new respects. A respect is known only from a
    /// case that adds nothing more: gold that is kept after a "no" says nothing of a "yes".
    fn news<'s>(&self, from: From, shape: &'s Shape) -> (bool, Vec<&'s Respect>) {
        let known = self.known.get(&from).map_or(&[][..], Vec::as_slice);
        let is_new = |kind: &String| known.iter().all(|it| !it.added.contains(kind));
        let related = || known.iter().filter(|it| it.added.is_subset(&shape.added));
        let respects = shape.respects.iter();
        let respects =
            respects.filter(|respect| related().all(|it| !it.respects.contains(respect)));
        (shape.added.iter().any(is_new), respects.collect())
    }

    fn sort(&mut self, cases: impl Iterator<Item = CaseOf<L>>) -> Vec<Deviation> {
        let (mut groups, mut texts) =
            (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, BTreeSet<_>>::new());
        for case in cases {
            let Some(Contrast { shape, active, .. }) = self.contrast(&case) else { continue };
            for respect in &shape.respects {
                if let Respect::Adds(kind, text) = respect {
                    texts.entry(kind.clone()).or_default().insert(text.clone());
                }
            }
            // First the fewest added deeds, and among those the case that shows most.
            let order = (shape.added.len(), Reverse((active.len(), shape.respects.len())));
            let group = groups.entry((L::start(case.entry), order, shape, active)).or_default();
            if group.len() < CANDIDATES
                && group.last().is_none_or(|it| !same_settings::<L>(it, &case))
            {
                group.push(case);
            }
        }
        let mut found: Vec<(Contrast, Deviation)> = Vec::new();
        for ((from, _, shape, active), group) in groups {
            let (adds, mut respects) = self.news(from, &shape);
            respects.retain(
                |it| !matches!(it, Respect::Adds(kind, _) if texts[kind].len() > MOST_TEXTS),
            );
            if !adds && respects.is_empty() {
                continue;
            }
            let case = self.clearest(group, &shape);
            // A case goes with an earlier one if it meets the same edit by another way in, or if
            // the patch only leaves out more in it.
            let only_omits = !respects.iter().any(|respect| active.contains(respect));
            let contrast = self.contrast(&case).unwrap_or_default();
            let is_like = |(other, deviation): &&mut (Contrast, Deviation)| {
                let adds_the_same = !shape.added.is_empty() && other.shape.added == shape.added;
                let runs_the_same = other.course.is_some() && other.course == contrast.course;
                other.shape == shape
                    || only_omits && deviation.from == from && (adds_the_same || runs_the_same)
            };
            match found.iter_mut().rfind(is_like) {
                Some((_, deviation)) => deviation.cases.push(self.witness(&case)),
                None => found.push((contrast, self.describe(&case))),
            }
            self.learn(&case);
        }
        found.into_iter().map(|it| it.1).collect()
    }

    /// In how many states the case's settings give this shape. 0 if its own state does not.
    fn reliability(&self, case: &CaseOf<L>, shape: &Shape) -> usize {
        let has_shape = |case: &CaseOf<L>| self.contrast(case).is_some_and(|it| it.shape == *shape);
        if has_shape(case) { variants(case, STATES).filter(has_shape).count() } else { 0 }
    }

    /// The case that owes least to its seed, without the settings that do not help.
    fn clearest(&self, group: Vec<CaseOf<L>>, shape: &Shape) -> CaseOf<L> {
        let rated = group.into_iter().rev().map(|case| (self.reliability(&case, shape), case));
        let (mut best, mut case) = rated.max_by_key(|it| it.0).expect("a group has a member");
        search::drop_settings(&mut case, |smaller| {
            let reliability = self.reliability(smaller, shape);
            best = best.max(reliability);
            reliability == best
        });
        // Of the states that show it, the one that takes the fewest words.
        let words = |case: CaseOf<L>| {
            let lines = self.contrast(&case).filter(|it| it.shape == *shape)?.lines;
            Some((lines.iter().flatten().map(|line| line.1.len()).sum::<usize>(), case))
        };
        let shortest = variants(&case, STATES).filter_map(words).min_by_key(|it| it.0);
        shortest.map_or(case, |it| it.1)
    }

    /// The case, with a hash of how the patch differs in its respects, in all its states.
    fn witness(&self, case: &CaseOf<L>) -> Witness {
        let shape = self.contrast(case).unwrap_or_default().shape;
        let mut all = String::new();
        for (index, variant) in variants(case, STATES).enumerate() {
            let alike = self.contrast(&variant).filter(|it| it.shape.added == shape.added);
            for (side, lines) in alike.unwrap_or_default().lines.into_iter().enumerate() {
                for (respect, text) in lines {
                    if respect.is_none_or(|respect| shape.respects.contains(&respect)) {
                        all += &format!("{index} {side} {text}\n");
                    }
                }
            }
        }
        let case = serde_json::to_string(case).expect("a case is plain data");
        Witness { case, check: ContentHash::of(all.as_bytes()).to_string() }
    }

    fn describe(&self, case: &CaseOf<L>) -> Deviation {
        let (from, stories) = (L::start(case.entry), self.stories(case).unwrap_or_default());
        let lines = Contrast::of(&stories).unwrap_or_default().lines;
        let mut shown = case.clone();
        search::drop_settings(&mut shown, |it| {
            self.contrast(it).is_some_and(|it| it.lines == lines)
        });
        let [original, patch] = lines.map(|lines| lines.into_iter().map(|it| it.1).collect());
        let wait = from.and_then(|from| self.waits.get(&from));
        let first = stories[0].answer_to.iter().find(|it| Some(&it.0) == wait).map(|it| &it.1);
        let later = if stories[1].answers.is_empty() { &stories[0] } else { &stories[1] };
        Deviation {
            script: self.script.subject.name.clone(),
            from,
            state: shown.settings.iter().filter_map(L::describe).collect(),
            answers: first.into_iter().chain(&later.answers).cloned().collect(),
            original,
            patch,
            cases: vec![self.witness(case)],
        }
    }
}

fn same_settings<L: Lockstep>(a: &CaseOf<L>, b: &CaseOf<L>) -> bool {
    let bytes = |case: &CaseOf<L>| postcard::to_allocvec(&case.settings).ok();
    bytes(a) == bytes(b)
}
