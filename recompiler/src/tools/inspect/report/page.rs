//! The data of one script's page.

use serde::Serialize;

use super::data;
use super::links::key;
use crate::Diagnostic;
use crate::tools::inspect::code::Rust;
use crate::tools::inspect::coverage::{Fit, Overlay};
use crate::tools::inspect::draw::{Detail, clipped, picture};
use crate::tools::inspect::warnings::Kind;
use crate::tools::inspect::xref::{Origin, Reference, Subject, Xref};
use crate::tools::inspect::{Catalogue, Code, Coverage, ScriptIndex};

/// The listing beside the graph has the rest.
const DETAIL: Detail = Detail { lines: 7, letters: 34 };
/// Of a statement in a list.
const LETTERS: usize = 100;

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
    pub findings: Vec<Reference>,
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
    /// Each line of the Rust, with each command that it comes from.
    origins: Vec<(u32, i32)>,
    /// The same two in source style.
    source: &'a str,
    source_origins: Vec<(u32, i32)>,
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
        xref: Option<&Xref<'_>>,
        script: ScriptIndex,
        [(rust, origins), (source, source_origins)]: [Rust<'_>; 2],
        coverage: &Coverage,
        checked: &[Note<Kind>],
    ) -> Result<Page, Diagnostic> {
        let owner = game.owner(script);
        let lifted = game.lift(script, &owner)?;
        let code = lifted.code(game, script, &owner)?;
        let (mut findings, mut links) = (Vec::new(), Vec::new());
        if let Some(xref) = xref {
            findings.extend(xref.firing(script));
            for (at, subject, role, certainty) in xref.made_by(script, &*lifted) {
                if let Subject::Number(..) | Subject::Script(_) = subject {
                    links.push((at.0, key(xref, &subject), certainty.reason()));
                }
                let (origin, statement) =
                    (Origin::Command(script, at), clipped(code.statement(at), LETTERS));
                findings.push(Reference { origin, subject, role, certainty, statement });
            }
        }
        links.extend(code.handovers.iter().map(|it| (it.0.0, format!("script:{}", it.1.0), None)));
        let notes = code.warnings.iter().map(|(at, kind, text)| (Some(at.0), *kind, text.clone()));
        let mut warnings: Vec<_> = notes.collect();
        warnings.extend_from_slice(checked);
        warnings.sort();

        let (overlay, fits) = coverage.overlay(game, script, &code);
        let covered = overlay.as_ref().map(Overlay::green);
        let missed = overlay.as_ref().map(|overlay| gaps(&code, overlay)).unwrap_or_default();
        let blocks = code.flow.blocks.iter();
        let page = Data {
            lines: code.lines.iter().map(|it| (it.offset.map(|at| at.0), &*it.text)).collect(),
            blocks: blocks.map(|block| block.commands.iter().map(|at| at.0).collect()).collect(),
            graph: picture(&code, &DETAIL, ""),
            rust,
            origins: origins.iter().map(|(line, offset)| (*line, offset.0)).collect(),
            source,
            source_origins: source_origins.iter().map(|(line, offset)| (*line, offset.0)).collect(),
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

fn gaps(code: &Code, Overlay { ran, missed }: &Overlay) -> Vec<Note<Gap>> {
    let Some(missed) = missed else { return Vec::new() };
    let mut gaps = Vec::new();
    for block in &code.flow.blocks {
        let commands = || block.commands.iter().copied();
        let partly = commands().filter(|at| ran.contains(&at.0) && missed.contains(&at.0));
        let unrun = commands().find(|at| !ran.contains(&at.0)).map(|at| (at, Gap::Unrun));
        for (at, gap) in partly.map(|at| (at, Gap::Partly)).chain(unrun) {
            gaps.push((Some(at.0), gap, clipped(code.statement(at), LETTERS)));
        }
    }
    gaps
}
