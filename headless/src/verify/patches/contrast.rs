//! How two stories differ.

use std::collections::BTreeSet;

use evrecomp_runtime::Offset;

use crate::verify::story::{Deed, Story};

/// One respect in which a patch differs, free of the numbers of any one state.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Respect {
    /// The original does this, and the patch does not.
    Omits(String, Option<Offset>),
    /// The patch does a deed of this kind with this text, which may depend on the state.
    Adds(String, String),
    /// The part of the state with this name ends up otherwise.
    State(String),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shape {
    /// The kinds of deed that only the patch does. They include the answers to its own questions.
    pub added: BTreeSet<String>,
    pub respects: BTreeSet<Respect>,
}

#[derive(Debug, Default)]
pub struct Contrast {
    pub shape: Shape,
    /// Those respects in which the patch does something else, as against nothing.
    pub active: BTreeSet<Respect>,
    /// If the patch asks questions of its own: the kinds of all its deeds.
    pub course: Option<Vec<String>>,
    /// What only the original does, then what only the patch does.
    pub lines: [Vec<(Option<Respect>, String)>; 2],
}

impl Contrast {
    /// `None` if they agree.
    pub fn of([original, patch]: &[Story; 2]) -> Option<Contrast> {
        let mut found = Contrast::default();
        let names: BTreeSet<_> = original.changes.keys().chain(patch.changes.keys()).collect();
        for name in names {
            let changes = [original, patch].map(|story| story.changes.get(name));
            if changes[0] == changes[1] {
                continue;
            }
            let respect = Respect::State(name.clone());
            for (lines, change) in found.lines.iter_mut().zip(changes) {
                let text = format!("{name}: {}", change.map_or("unchanged", String::as_str));
                lines.push((Some(respect.clone()), text));
            }
            found.note(respect, changes[1].is_some());
        }

        let (omitted, added) = unshared(&original.deeds, &patch.deeds);
        found.shape.added = added.iter().map(|it| it.0.kind.clone()).collect();
        for (Deed { kind, text }, _) in added.iter().filter(|it| it.0.kind != it.0.text) {
            found.note(Respect::Adds(kind.clone(), text.clone()), true);
        }
        found.lines[1].splice(..0, added.iter().map(|it| (None, it.0.text.clone())));
        for (index, (deed, at)) in omitted.into_iter().enumerate() {
            let respect = Respect::Omits(deed.kind.clone(), *at);
            found.lines[0].insert(index, (Some(respect.clone()), deed.text.clone()));
            found.note(respect, found.shape.added.contains(&deed.kind));
        }
        let course = || patch.deeds.iter().map(|it| it.0.kind.clone()).collect();
        found.course = (patch.answers.len() > original.answers.len()).then(course);
        (found.shape != Shape::default()).then_some(found)
    }

    fn note(&mut self, respect: Respect, is_active: bool) {
        self.active.extend(is_active.then(|| respect.clone()));
        self.shape.respects.insert(respect);
    }
}

type Located = (Deed, Option<Offset>);

/// The deeds of each side that lie outside their longest common subsequence.
fn unshared<'a>(old: &'a [Located], new: &'a [Located]) -> (Vec<&'a Located>, Vec<&'a Located>) {
    let shared = old.iter().zip(new).take_while(|(a, b)| a.0 == b.0).count();
    let (old, new) = (&old[shared..], &new[shared..]);
    let mut longest = vec![vec![0_u16; new.len() + 1]; old.len() + 1];
    for i in (0..old.len()).rev() {
        for j in (0..new.len()).rev() {
            longest[i][j] = match old[i].0 == new[j].0 {
                true => longest[i + 1][j + 1] + 1,
                false => longest[i + 1][j].max(longest[i][j + 1]),
            };
        }
    }
    let (mut omitted, mut added, mut i, mut j) = (Vec::new(), Vec::new(), 0, 0);
    while i < old.len() && j < new.len() {
        if old[i].0 == new[j].0 {
            (i, j) = (i + 1, j + 1);
        } else if longest[i + 1][j] >= longest[i][j + 1] {
            omitted.push(&old[i]);
            i += 1;
        } else {
            added.push(&new[j]);
            j += 1;
        }
    }
    omitted.extend(&old[i..]);
    added.extend(&new[j..]);
    (omitted, added)
}
