//! EVD's part in `show`, `xref` and the report.

use std::collections::BTreeSet;

use evrecomp_runtime::Offset;
use evrecomp_runtime::evd::{Address, Flag, StartMode};

use super::dialect::Exit;
use super::{Evd, FIRST_COMMAND, MarkerEntry, decode, kinds, xref};
use crate::game::GameData;
use crate::symbols::Kind;
use crate::tools::inspect::xref::{Collector, Engine, Numbers, References, Role, Subject};
use crate::tools::inspect::{Catalogue, Inspect, View, overlaps};

impl Inspect for Evd {
    // A seek through a long table has no edges: it jumps to resume points.
    const OTHER_ENTRY: &'static str = "seek target";

    fn entries(view: &View<'_, Evd>) -> Vec<(Offset, String)> {
        let caption = |entry| match entry {
            MarkerEntry::ScheduleStep { second, .. } => format!("step {second}"),
            MarkerEntry::Percent { hundredths } => format!("at {}%", f64::from(hundredths) / 100.0),
            MarkerEntry::Animation { frame } => format!("animation {frame}"),
            MarkerEntry::StopHandler => "stop handler".into(),
        };
        let markers = view.parsed.marker_entries().map(|it| (it.0, caption(it.1)));
        [(FIRST_COMMAND, "start".into())].into_iter().chain(markers).collect()
    }

    fn fault(exit: &Exit) -> Option<String> {
        matches!(exit, Exit::Fault(_)).then(|| "no whole command lies here".into())
    }

    fn overlaps(view: &View<'_, Evd>, reached: &BTreeSet<Offset>) -> Vec<(Offset, String)> {
        overlaps(reached, |offset| Some(decode(&view.parsed, offset)?.next))
    }
}

impl References for Evd {
    fn numbers(&self, _: &GameData) -> Vec<Numbers> {
        let fixed = [("random", 0), ("waiting", 1100), ("triggered", 1101), ("refused", 1102)];
        let locals = (0..10).map(|local| (format!("local{local}"), 1000 + local));
        let values = Numbers {
            // The engine cannot reach a slot's own values.
            wild: 1..=255,
            abbreviations: &["val"],
            words: locals.chain(fixed.map(|(word, id)| (word.into(), id))).collect(),
            ..Numbers::new(Kind::Value, [0..=255, 1000..=1009, 1100..=1102])
        };
        let named = |kind| Numbers { stored: false, ..Numbers::new(kind, [0..=0xFFFF]) };
        vec![
            Numbers::new(Kind::Flag, [0..=u32::from(Flag::COUNT) - 1]),
            values,
            Numbers {
                abbreviations: &["char", "chr"],
                ..Numbers::new(Kind::Character, [0..=0xFFFF])
            },
            Numbers::new(Kind::Item, [0..=0xFFFF]),
            Numbers { abbreviations: &["location"], ..named(kinds::MAP) },
            named(kinds::EVENT),
            named(kinds::MUSIC),
        ]
    }

    fn collect(&self, out: &mut Collector<'_>) {
        xref::collect(out, out.function());
    }

    fn engine(&self, game: &Catalogue<'_>, role: Role, subject: &Subject) -> Engine {
        let does = match *subject {
            // Characters' scripts, and those without a start name, run when the engine likes.
            Subject::Script(script) => game.name(script).parse().ok().is_none_or(|at: Address| {
                !matches!((at.mode, at.number), (StartMode::EVENT, _) | (StartMode::MAP, 1..))
            }),
            // Engine commands leave a result in 17 and 18, whether it is wanted or not.
            Subject::Number(Kind::Value, 17 | 18) => role == Role::Reads,
            Subject::Number(Kind::Value, id) => !(1..=255).contains(&id),
            // They take buttons out of a test.
            Subject::Number(Kind::Flag, 891 | 892) => true,
            _ => false,
        };
        if does { Engine::Does } else { Engine::May }
    }

    fn any_script(&self, name: &str) -> Option<Subject> {
        name.parse().ok().map(|address: Address| xref::any_script(address.mode, address.number))
    }
}
