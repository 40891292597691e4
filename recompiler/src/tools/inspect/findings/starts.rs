//! Scripts that nothing can start.

use std::collections::{BTreeMap, BTreeSet};

use super::{Facts, Finding};
use crate::tools::inspect::ScriptIndex;
use crate::tools::inspect::xref::{Engine, Role, Subject, Xref};

/// Whether each script may ever run, and the findings.
pub fn never_started(xref: &Xref<'_>, facts: &[Facts]) -> (Vec<bool>, Vec<Finding>) {
    let all = || (0..facts.len()).map(ScriptIndex);
    let names = |script| [Some(Subject::Script(script)), xref.wildcard(&Subject::Script(script))];
    let starts = |script: ScriptIndex| {
        let references = facts[script.0].references.iter();
        let starts = references.filter(|it| matches!(it.2, Role::Starts | Role::Chains));
        starts.map(|it| &it.1).filter(move |&subject| *subject != Subject::Script(script))
    };
    let mut meant = BTreeMap::<_, Vec<_>>::new();
    for script in all() {
        names(script)
            .into_iter()
            .flatten()
            .for_each(|it| meant.entry(it).or_default().push(script));
    }
    // Where no script names another, the engine must be what starts them. It also needs a first.
    let has_starts = all().any(|script| starts(script).next().is_some());
    let is_pooled = |script: ScriptIndex| xref.game.scripts[script.0].pooled.is_some();
    let way_in = |script| match xref.engine(Role::Starts, &Subject::Script(script)) {
        _ if xref.firing(script).next().is_some() => Engine::Does,
        Engine::May if script.0 == 0 || !has_starts && is_pooled(script) => Engine::Does,
        engine => engine,
    };
    let ways: Vec<_> = all().map(way_in).collect();

    let mut can_run: Vec<_> = ways.iter().map(|&way| way != Engine::Never).collect();
    let mut pending: Vec<_> = all().filter(|script| can_run[script.0]).collect();
    let mut started = BTreeSet::new();
    while let Some(script) = pending.pop() {
        for subject in starts(script) {
            let Some(waiting) = meant.get_mut(subject) else { continue };
            for next in waiting.extract_if(.., |next| *next != script) {
                started.insert(next);
                if !std::mem::replace(&mut can_run[next.0], true) {
                    pending.push(next);
                }
            }
        }
    }

    let starter: BTreeMap<_, _> = all().flat_map(|by| starts(by).map(move |it| (it, by))).collect();
    let unstarted = all().filter(|it| ways[it.0] != Engine::Does && !started.contains(it));
    let found = unstarted.map(|script| {
        let text = match starter.get(&Subject::Script(script)) {
            Some(&by) => {
                format!("{} leads to this script, but never runs itself", xref.game.name(by))
            }
            None => "nothing starts this script".into(),
        };
        let unless = (ways[script.0] == Engine::May).then_some("the engine does");
        Finding { unless, ..Finding::new("never-started", xref.game.name(script), text) }
    });
    (can_run, found.collect())
}
