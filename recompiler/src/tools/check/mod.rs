//! What is allowed in a game, yet is probably a mistake: references that lead nowhere, triggers
//! that never fire, texts that do not fit, and code that faults.
//!
//! It needs no compilation, so a cached build gets the same warnings. The cost is linear.

use crate::games::evd::check as evd;
use crate::games::mm2::check as mm2;
mod symbols;

use std::path::Path;

use evrecomp_runtime::mm2::RecordId;

use crate::config::Config;
use crate::games::mm2::input::{EventCells, Installation, amiga};
use crate::input::{GameData, Loaded, Source};
use crate::tools::asm::Assembled;
use crate::{Diagnostic, Game, Severity};

pub(crate) const FAULT_HELP: &str = "it compiles to a fault, which is harmless unless it runs";

/// Every warning about a game and its configuration, other than those of reading it.
pub fn warnings(loaded: &Loaded, config: &Config) -> Vec<Diagnostic> {
    let mut found = match loaded.data.game {
        Game::Evd => evd::warnings(&loaded.data),
        Game::Mm2 => {
            mm2::warnings(&loaded.data, Installation::of(&loaded.data).event_cells.as_ref())
        }
    };
    found.extend(symbols::warnings(&loaded.data, config));
    found
}

/// The warnings about one file, which was assembled from `source` and goes to `output`.
pub fn assembled(assembled: &Assembled, source: &Path, output: &Path) -> Vec<Diagnostic> {
    let origin = source.display().to_string();
    if assembled.game == Game::Evd {
        return evd::assembled(&assembled.bytes, source, output);
    }
    let Ok(records) = amiga::parse(&assembled.bytes) else { return Vec::new() };
    let sources = RecordId::all().zip(records).map(|(id, record)| Source {
        name: id.to_string(),
        origin: origin.clone(),
        bytes: record.unwrap_or_default().into(),
    });
    let data = GameData::new(Game::Mm2, sources.collect());
    // The DOS pair's output is a folder.
    let output = if output.is_dir() { &output.join("event") } else { output };
    match [output, source].iter().find_map(|at| EventCells::beside(at).transpose()).transpose() {
        Ok(cells) => mm2::warnings(&data, cells.as_ref()),
        Err(unusable) => {
            let unusable = Diagnostic { severity: Severity::Warning, ..unusable };
            [vec![unusable], mm2::warnings(&data, None)].concat()
        }
    }
}
