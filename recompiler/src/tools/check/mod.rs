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
use crate::games::mm2::input::{EventCells, amiga};
use crate::input::{GameData, Loaded, Source};
use crate::tools::asm::Assembled;
use crate::{Diagnostic, Game, Severity};

pub(crate) const FAULT_HELP: &str = "it compiles to a fault, which is harmless unless it runs";

/// Every warning about a game and its configuration, other than those of reading it.
pub fn warnings(loaded: &Loaded, config: &Config) -> Vec<Diagnostic> {
    let mut found = match loaded.data.game {
        Game::Evd => evd::warnings(&loaded.data),
        Game::Mm2 => mm2::warnings(&loaded.data, loaded.event_cells.as_ref()),
    };
    found.extend(symbols::warnings(&loaded.data, config));
    found
}

/// The warnings about one file, which was assembled from `source`.
pub fn assembled(assembled: &Assembled, source: &Path) -> Vec<Diagnostic> {
    let origin = source.display().to_string();
    if assembled.game == Game::Evd {
        // What it starts lies in other files.
        let name = source.file_stem().unwrap_or_default().to_string_lossy().into();
        return evd::faults(&Source { name, origin, bytes: assembled.bytes[..].into() });
    }
    let Ok(records) = amiga::parse(&assembled.bytes) else { return Vec::new() };
    let sources = RecordId::all().zip(records).map(|(id, record)| Source {
        name: id.to_string(),
        origin: origin.clone(),
        bytes: record.unwrap_or_default().into(),
    });
    let data = GameData { game: Game::Mm2, sources: sources.collect() };
    match EventCells::beside(source) {
        Ok(cells) => mm2::warnings(&data, cells.as_ref()),
        Err(unusable) => {
            let unusable = Diagnostic { severity: Severity::Warning, ..unusable };
            [vec![unusable], mm2::warnings(&data, None)].concat()
        }
    }
}
