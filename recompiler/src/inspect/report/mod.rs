//! A static site. The page loads an index, and the rest on demand.
//!
//! A page opened from a file may not fetch, so each piece of data is a script that hands its JSON
//! to `deliver`. The page puts game text only into text nodes; the graphs come as escaped SVG.

mod links;
mod page;

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::Serialize;
use serde_json::{Value, json};

use super::{Catalogue, Coverage, ScriptIndex, draw};
use crate::compile::{Options, compile, on_workers};
use crate::config::Config;
use crate::emit::mm2::trigger_rows;
use crate::frontend::mm2::Record;
use crate::output::Files;
use crate::text::printable;
use crate::{Diagnostic, Error, Game};

const SITE: [(&str, &str); 8] = [
    ("index.html", include_str!("site/index.html")),
    ("assets/report.css", include_str!("site/report.css")),
    ("assets/graph.css", draw::STYLE),
    ("assets/common.js", include_str!("site/common.js")),
    ("assets/panes.js", include_str!("site/panes.js")),
    ("assets/script.js", include_str!("site/script.js")),
    ("assets/pages.js", include_str!("site/pages.js")),
    ("assets/main.js", include_str!("site/main.js")),
];

pub struct Report {
    pub files: Files,
    /// How many warnings the site lists.
    pub warnings: usize,
    /// About the coverage.
    pub diagnostics: Vec<Diagnostic>,
}

/// `progress` is called once for each source and once for each script.
pub fn report(
    game: &Catalogue<'_>,
    config: &Config,
    coverage: &Coverage,
    progress: &(dyn Fn() + Sync),
) -> Result<Report, Error> {
    let units = compile(game.data, config, &Options::default(), progress)?.units;
    let pages: Vec<Vec<_>> = on_workers(|| {
        let of_unit = |unit: crate::compile::Unit| {
            let scripts = unit.sources.iter().flat_map(|source| game.scripts_of(source.0));
            let page = |script| page::Page::new(game, script, &unit.module.text, coverage);
            scripts.map(page).inspect(|_| progress()).collect()
        };
        units.into_par_iter().map(of_unit).collect::<Result<_, Diagnostic>>()
    })?;
    let mut pages: Vec<_> = pages.into_iter().flatten().collect();
    pages.sort_by_key(|page| page.script);

    let mut files: Files = SITE.iter().map(|&(path, text)| (path.into(), text.into())).collect();
    let subjects = links::write(game, &pages, &mut files);
    let warnings = pages
        .iter()
        .flat_map(|page| page.warnings.iter().map(|w| (page.script, w.offset.0, w.kind, &w.text)));
    let warnings: Vec<_> = warnings.collect();
    let scripts = pages.iter().map(|page| {
        let (name, symbol) = (game.name(page.script), game.symbol(page.script));
        (printable(name), symbol.map(printable), page.commands, page.warnings.len(), page.covered)
    });
    let index = json!({
        "game": game.data.game.to_string(),
        "scripts": scripts.collect::<Vec<_>>(),
        "subjects": subjects,
        "maps": maps(game),
    });
    files.extend([data("index", &index), data("warnings", &warnings)]);
    let warnings = warnings.len();
    files.extend(pages.into_iter().map(|page| page.file));

    Ok(Report { files, warnings, diagnostics: coverage.warnings(game) })
}

/// The path and text of the file that the page loads as `name`.
fn data(name: &str, value: &impl Serialize) -> (String, String) {
    let json = serde_json::to_string(value).expect("every key is a string");
    (format!("data/{name}.js"), format!("deliver(\"{name}\", {json});\n"))
}

/// The triggers of each MM2 map, by its name: x, y, facings, script number and script.
fn maps(game: &Catalogue<'_>) -> BTreeMap<String, Vec<Value>> {
    let triggers = |name: &str, record: &Record<'_>| {
        let rows = trigger_rows(record).into_iter().map(|row| {
            let script: Option<&ScriptIndex> =
                game.by_name.get(&format!("{name}_{:02}", row.script));
            json!([row.x, row.y, row.facings, row.script, script])
        });
        rows.collect()
    };
    let sources = game.data.sources.iter().enumerate().filter(|_| game.data.game == Game::Mm2);
    let maps = sources.filter_map(|(index, source)| {
        let record = game.data.record(index).filter(|record| !record.triggers.is_empty())?;
        Some((source.name.clone(), triggers(&source.name, &record)))
    });
    maps.collect()
}
