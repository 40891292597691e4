//! The constants below a script's function, which keep its machinery out of its body.

use std::collections::{BTreeMap, BTreeSet};

use evrecomp_runtime::Offset;

use crate::code;
use crate::emit::{Expr, Printer};
use crate::games::evd::{Evd, File, MarkerEntry};
use crate::ir::{Arm, Function};

/// How the constants of a module and of the runtime begin, or all of their name.
const OUR_PREFIXES: [&str; 10] = [
    "LABELS_",
    "IN_LOCAL",
    "AT_",
    "TO_",
    "FRAME_",
    "PROGRESS_",
    "SECOND_",
    "WATCH_",
    "EXACT_MODE_",
    "BAND_MODE_",
];
const OUR_NAMES: &str = "START ON_STOP SCRIPT PATCH END SELF HERO PARTY1 PARTY2 PARTY3 PARTY4 \
    PARTY5 SPEAKER CHOICE ANY_ITEM SECONDS MINUTES HOURS DAYS HOUR GIVE TAKE RELEASE JOIN LEAD";

pub struct Constants {
    /// The resume points that are named after their marker, and the start.
    marked: BTreeMap<Arm, String>,
    resume_points: usize,
    arms: BTreeMap<Arm, String>,
    /// By name: the type and the value.
    others: BTreeMap<String, (&'static str, Expr)>,
    watch_lists: BTreeMap<Vec<String>, String>,
}

impl Constants {
    pub fn new(file: &File, script: &Function<Evd>) -> Self {
        let (mut marked, mut taken) = (BTreeMap::from([(Arm(0), "START".into())]), BTreeSet::new());
        for (offset, entry) in file.marker_entries() {
            let name = match entry {
                MarkerEntry::ScheduleStep { second, .. } => format!("SECOND_{second}"),
                MarkerEntry::Percent { hundredths } => format!("PROGRESS_{hundredths}"),
                MarkerEntry::Animation { frame } => format!("FRAME_{frame}").replace('-', "MINUS_"),
                MarkerEntry::StopHandler => "ON_STOP".into(),
            };
            if taken.insert(name.clone()) {
                marked.entry(script.resume_point(offset)).or_insert(name);
            }
        }
        let (arms, others, watch_lists) = Default::default();
        Constants { marked, resume_points: script.resume_points.len(), arms, others, watch_lists }
    }

    pub fn arm_name(&self, arm: Arm, offset: Offset) -> String {
        match self.marked.get(&arm) {
            Some(name) => name.clone(),
            None if (arm.0 as usize) < self.resume_points => format!("AT_{:04X}", offset.0),
            // Several jumps can lead into one command.
            None => format!("TO_{:04X}_{}", offset.0, arm.0),
        }
    }

    /// The name of an arm, which is then defined.
    pub fn arm(&mut self, arm: Arm, offset: Offset) -> String {
        let name = self.arm_name(arm, offset);
        self.arms.entry(arm).or_insert(name).clone()
    }

    /// Leaves an arm to be defined elsewhere.
    pub fn forget(&mut self, arm: Arm) {
        self.arms.remove(&arm);
    }

    pub fn define(
        &mut self,
        name: String,
        kind: &'static str,
        value: impl FnOnce() -> Expr,
    ) -> String {
        self.others.entry(name.clone()).or_insert_with(|| (kind, value()));
        name
    }

    /// The word of the character at this path. No name of a user's ends in `_` or has two in a row.
    pub fn character(&mut self, path: &str, variant: u8) -> String {
        let name = path.trim_start_matches("characters::");
        if variant != 0 {
            let word = || code![path, ".word().in_variant(", variant, ")"];
            return self.define(format!("{name}__{variant}"), "CharacterWord", word);
        }
        let is_ours = OUR_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
            || OUR_NAMES.split(' ').any(|ours| ours == name);
        let name = format!("{name}{}", if is_ours { "_" } else { "" });
        self.define(name, "CharacterWord", || code![path, ".word()"])
    }

    pub fn watch_list(&mut self, watches: Vec<String>) -> String {
        let fresh = format!("WATCH_{}", self.watch_lists.len() + 1);
        let name = self.watch_lists.entry(watches.clone()).or_insert(fresh).clone();
        self.define(name, "&[Watch]", || Expr::slice(crate::emit::Layout::Fill, watches))
    }

    pub fn write(self, out: &mut Printer) {
        let arms = self.arms.into_iter().map(|(arm, name)| (name, ("u32", arm.0.into())));
        for group in [arms.collect(), Vec::from_iter(self.others)] {
            if !group.is_empty() {
                out.gap();
            }
            for (name, (kind, value)) in group {
                out.item(code!["const ", name, ": ", kind, " = ", value, ";"]);
            }
        }
    }
}
