//! The data of one script's page.

use serde::Serialize;

use super::{data, links};
use crate::Diagnostic;
use crate::tools::inspect::coverage::{Fit, Overlay};
use crate::tools::inspect::draw::{Detail, clipped, picture};
use crate::tools::inspect::warnings::{Kind, Warning, warnings};
use crate::tools::inspect::xref::{Finding, Origin, Reference, Subject};
use crate::tools::inspect::{Catalogue, Code, Coverage, ScriptIndex, rust};

/// The listing beside the graph has the rest.
const DETAIL: Detail = Detail { lines: 7, letters: 34 };
const STATEMENT_LETTERS: usize = 100;

/// A row of the warnings or of what the coverage lacks: offset, kind and text.
pub type Note<Kind> = (Option<i32>, Kind, String);

pub struct Page {
    pub script: ScriptIndex,
    pub file: (String, String),
    pub commands: usize,
    /// How many commands are green, if the coverage names the script.
    pub covered: Option<usize>,
    pub fits: Vec<Fit>,
    pub missed: Vec<Note<Gap>>,
    pub warnings: Vec<Note<Kind>>,
    pub findings: Vec<Finding>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Gap {
    /// The command ran, but one of its edges was never taken.
    Partly,
    /// The block never ran from this command on.
    Unrun,
}

#[derive(Serialize)]
struct Data<'a> {
    /// Offset and text.
    lines: Vec<(Option<i32>, &'a str)>,
    /// The offsets in each block.
    blocks: Vec<Vec<i32>>,
    graph: String,
    rust: &'a str,
    /// A test, and the first test of the condition that it became a part of.
    joined: Vec<(i32, i32)>,
    /// Offset, subject, and what decides at run time.
    links: Vec<(i32, String, Option<&'static str>)>,
    warnings: &'a [Note<Kind>],
    coverage: Option<Overlay>,
    missed: &'a [Note<Gap>],
    caution: Option<&'static str>,
}

impl Page {
    /// `checked` are the script's warnings from the check of the whole game.
    pub fn new(
        game: &Catalogue<'_>,
        script: ScriptIndex,
        rust: &str,
        coverage: &Coverage,
        checked: &[Note<Kind>],
    ) -> Result<Page, Diagnostic> {
        let code = game.own_code(script)?;
        let (mut findings, mut links) = (game.cells(script), Vec::new());
        for reference in game.references(script, &code.lifted) {
            let Reference { origin: Origin::Command(_, offset), subject, .. } = &reference else {
                continue;
            };
            if let Subject::Number(..) | Subject::Script(_) = subject {
                links.push((offset.0, links::key(game, subject), reference.certainty.reason()));
            }
            let statement = clipped(code.statement(*offset), STATEMENT_LETTERS);
            findings.push(Finding { reference, statement });
        }
        for &(offset, owner) in &code.handovers {
            links.push((offset.0, links::key(game, &Subject::Script(owner)), None));
        }
        let note = |Warning { offset, kind, text }| (Some(offset.0), kind, text);
        let mut warnings: Vec<_> = warnings(&code).into_iter().map(note).collect();
        warnings.extend_from_slice(checked);
        warnings.sort();

        let (overlay, fits) = coverage.overlay(game, script, &code);
        let covered = overlay.as_ref().map(Overlay::green);
        let missed = overlay.as_ref().map(|overlay| gaps(&code, overlay)).unwrap_or_default();
        let blocks = code.flow.blocks.iter();
        let page = Data {
            lines: code
                .lines
                .iter()
                .map(|line| (line.offset.map(|o| o.0), &line.text[..]))
                .collect(),
            blocks: blocks.map(|block| block.commands.iter().map(|at| at.0).collect()).collect(),
            graph: picture(&code, &DETAIL, ""),
            rust,
            joined: rust::joined_tests(&code.lifted).iter().map(|t| (t.0.0, t.1.0)).collect(),
            links,
            warnings: &warnings,
            coverage: overlay,
            missed: &missed,
            caution: fits.iter().max().and_then(|fit| fit.caution()),
        };
        let file = data(&format!("scripts/{}", script.0), &page);
        let commands = code.flow.commands().count();
        Ok(Page { script, file, commands, covered, fits, missed, warnings, findings })
    }
}

fn gaps(code: &Code<'_>, Overlay { ran, missed }: &Overlay) -> Vec<Note<Gap>> {
    let Some(missed) = missed else { return Vec::new() };
    let mut gaps = Vec::new();
    for block in &code.flow.blocks {
        let commands = || block.commands.iter().copied();
        let partly = commands().filter(|at| ran.contains(&at.0) && missed.contains(&at.0));
        let unrun = commands().find(|at| !ran.contains(&at.0)).map(|at| (at, Gap::Unrun));
        for (at, gap) in partly.map(|at| (at, Gap::Partly)).chain(unrun) {
            gaps.push((Some(at.0), gap, clipped(code.statement(at), STATEMENT_LETTERS)));
        }
    }
    gaps
}
