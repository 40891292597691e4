//! The data of one script's page.

use serde::Serialize;

use super::data;
use crate::Diagnostic;
use crate::inspect::coverage::Seen;
use crate::inspect::draw::{Detail, clipped, picture};
use crate::inspect::warnings::{Kind, Warning, warnings};
use crate::inspect::xref::{Finding, Origin, Reference, Subject};
use crate::inspect::{Catalogue, Code, Coverage, ScriptIndex, rust};

/// The listing beside the graph has the rest.
const DETAIL: Detail = Detail { lines: 7, letters: 34 };
const STATEMENT_LETTERS: usize = 100;

pub struct Page {
    pub script: ScriptIndex,
    pub file: (String, String),
    pub commands: usize,
    /// How many commands are known to have run, if the coverage names the script.
    pub covered: Option<usize>,
    pub warnings: Vec<Warning>,
    pub findings: Vec<Finding>,
}

#[derive(Serialize)]
struct Data<'a> {
    /// Offset and text.
    lines: Vec<(Option<i32>, &'a str)>,
    /// The offsets in each block.
    blocks: Vec<Vec<i32>>,
    graph: String,
    rust: String,
    /// Offset, subject, and what decides at run time.
    links: Vec<(i32, String, Option<&'static str>)>,
    warnings: Vec<(i32, Kind, &'a str)>,
    coverage: Option<Overlay>,
}

#[derive(Serialize)]
struct Overlay {
    ran: Vec<i32>,
    /// Null if nothing is known of the commands that are not in `ran`.
    missed: Option<Vec<i32>>,
}

impl Page {
    pub fn new(
        game: &Catalogue<'_>,
        script: ScriptIndex,
        module: &str,
        coverage: &Coverage,
    ) -> Result<Page, Diagnostic> {
        let code = game.code(script)?;
        let (warnings, mut findings, mut links) = (warnings(&code), game.cells(script), Vec::new());
        for reference in game.references(script, &code.lifted) {
            let Reference { origin: Origin::Command(_, offset), subject, .. } = &reference else {
                continue;
            };
            let link = match subject {
                Subject::Number(..) => Some(game.spell(subject).0),
                Subject::Script(script) => Some(format!("script:{}", script.0)),
                _ => None,
            };
            links.extend(link.map(|link| (offset.0, link, reference.certainty.reason())));
            let statement = clipped(code.statement(*offset), STATEMENT_LETTERS);
            findings.push(Finding { reference, statement });
        }
        let overlay = coverage.scripts.get(game.name(script)).map(|seen| overlay(&code, seen));
        let covered = overlay.as_ref().map(|overlay| overlay.ran.len());
        let blocks = code.flow.blocks.iter();
        let page = Data {
            lines: code
                .lines
                .iter()
                .map(|line| (line.offset.map(|o| o.0), &line.text[..]))
                .collect(),
            blocks: blocks.map(|block| block.commands.iter().map(|at| at.0).collect()).collect(),
            graph: picture(&code, &DETAIL, ""),
            rust: rust::excerpt(module, &game.scripts[script.0]),
            links,
            warnings: warnings.iter().map(|w| (w.offset.0, w.kind, &w.text[..])).collect(),
            coverage: overlay,
        };
        let (file, commands) =
            (data(&format!("scripts/{}", script.0), &page), code.flow.commands());
        Ok(Page { script, file, commands: commands.count(), covered, warnings, findings })
    }
}

fn overlay(code: &Code<'_>, seen: &Seen) -> Overlay {
    let mut ran = Vec::new();
    for block in &code.flow.blocks {
        // A block runs as a whole, so one event vouches for all of it.
        let is_traced = block.commands.iter().any(|at| seen.traced.contains(&at.0))
            || seen.entered && block.entry.as_deref() == Some("start");
        let offsets = block.commands.iter().map(|at| at.0);
        ran.extend(offsets.filter(|at| is_traced || seen.verified.contains(at)));
    }
    Overlay { ran, missed: seen.missed.as_ref().map(|missed| missed.iter().copied().collect()) }
}
