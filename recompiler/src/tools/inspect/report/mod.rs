//! A static site. The page loads an index, and the rest on demand.
//!
//! A page opened from a file may not fetch, so each piece of data is a script that hands its JSON
//! to `deliver`. The page puts game text only into text nodes; the graphs come as escaped SVG.

mod links;
mod page;

use std::collections::BTreeMap;
use std::path::Path;

use rayon::prelude::*;
use serde::Serialize;
use serde_json::json;

use self::page::{Note, Page};
use super::code::{Rust, excerpt};
use super::warnings::Kind;
use super::xref::{References, Xref};
use super::{Catalogue, Coverage, ScriptIndex, draw};
use crate::config::Config;
use crate::output::Files;
use crate::pipeline::{Options, compile_sources};
use crate::text::printable;
use crate::tools::check::{of_game, symbols};
use crate::workers::on_workers;
use crate::{Diagnostic, Error, Place, Style};

const SITE: [(&str, &str); 12] = [
    ("index.html", include_str!("site/index.html")),
    ("assets/report.css", include_str!("site/report.css")),
    ("assets/graph.css", draw::STYLE),
    ("assets/common.js", include_str!("site/common.js")),
    ("assets/panes.js", include_str!("site/panes.js")),
    ("assets/script.js", include_str!("site/script.js")),
    ("assets/walls.js", include_str!("site/walls.js")),
    ("assets/pages.js", include_str!("site/pages.js")),
    ("assets/references.js", include_str!("site/references.js")),
    ("assets/search.js", include_str!("site/search.js")),
    ("assets/list.js", include_str!("site/list.js")),
    ("assets/main.js", include_str!("site/main.js")),
];

/// Stands in place of the Rust, before the script's name.
const TANGLED: &str = "// The scripts here run through each other.\n\
                       // For the Rust of this one:\n// evrecomp show INPUT ";

pub struct Report {
    pub files: Files,
    /// How many warnings the site lists.
    pub warnings: usize,
    /// About the coverage.
    pub diagnostics: Vec<Diagnostic>,
}

/// `route` has the source, x and y after each step of a walk. `progress` is called once for each
/// source and once for each script.
pub fn report(
    game: &Catalogue<'_>,
    config: &Config,
    coverage: &Coverage,
    route: &[[u8; 3]],
    progress: &(dyn Fn() + Sync),
) -> Result<Report, Error> {
    let own = &of_game(game.data);
    let checked = by_script(game, &[&own[..], &symbols::warnings(game.data, config)].concat());
    let xref = Xref::new(game);
    let notes_of = |script| checked.get(&script).map_or(&[][..], Vec::as_slice);
    let pages = pages(game, config, progress, |script, rust| {
        Page::new(game, xref.as_ref().ok(), script, rust, coverage, notes_of(Some(script)))
    })?;
    let fits = pages.iter().flat_map(|page| page.fits.iter().map(|&fit| (page.script, fit)));
    let diagnostics = coverage.warnings(game, fits);

    let mut files: Files = SITE.iter().map(|&(path, text)| (path.into(), text.into())).collect();
    let links = match &xref {
        Ok(xref) => links::write(xref, &pages, &mut files),
        Err(lack) => json!({ "lack": format!("{}.", lack.cause) }),
    };
    let mut warnings: Vec<_> = listed(None, notes_of(None)).collect();
    warnings.extend(pages.iter().flat_map(|page| listed(Some(page.script), &page.warnings)));
    let missed: Vec<_> =
        pages.iter().flat_map(|page| listed(Some(page.script), &page.missed)).collect();
    let scripts = pages.iter().map(|page| {
        let script = &game.scripts[page.script.0];
        let (name, symbol) = (printable(&script.name), game.symbol(page.script).map(printable));
        let record = script.pooled.map(|_| &game.data.sources[script.source].name);
        (name, symbol, page.commands, page.warnings.len(), page.covered, page.missed.len(), record)
    });
    // A file's path would tell the site's readers about the writer's machine.
    let cautions = diagnostics.iter().map(|d| printable(&format!("A coverage file: {}.", d.cause)));
    let (sources, tool) = (&game.data.sources, game.data.game.tool::<dyn References>().ok());
    let sides = sources
        .iter()
        .enumerate()
        .filter_map(|(at, source)| Some((&source.name, tool?.sides(game.data, at)?)));
    let route = route
        .iter()
        .filter_map(|&[source, x, y]| Some((&sources.get(usize::from(source))?.name, x, y)));
    let index = json!({
        "game": game.data.game.to_string(),
        "scripts": scripts.collect::<Vec<_>>(),
        "extensions": Vec::from_iter(game.extensions()),
        "links": links,
        "sides": Vec::from_iter(sides),
        "route": Vec::from_iter(route),
        "coverage": coverage.is_given().then(|| cautions.collect::<Vec<_>>()),
    });
    files.extend([data("index", &index), data("warnings", &warnings), data("missed", &missed)]);
    let found = xref.as_ref().map_or(Ok(Vec::new()), |xref| links::findings(xref, own))?;
    files.extend([data("findings", &found)]);
    let warnings = warnings.len();
    files.extend(pages.into_iter().map(|page| page.file));

    Ok(Report { files, warnings, diagnostics })
}

/// Calls `page` with each script and its Rust in both styles. The pages come in the order of the scripts.
fn pages(
    game: &Catalogue<'_>,
    config: &Config,
    progress: &(dyn Fn() + Sync),
    page: impl Fn(ScriptIndex, [Rust<'_>; 2]) -> Result<Page, Diagnostic> + Sync + Copy,
) -> Result<Vec<Page>, Error> {
    // The Rust of a tangled pool repeats what its scripts share, so it is not even made.
    let (tangled, plain): (Vec<_>, Vec<_>) =
        (0..game.data.sources.len()).into_par_iter().partition(|&s| game.owners(s).is_some());
    tangled.iter().for_each(|_| progress());
    let options = Options { style: Style::Source, ..Options::default() };
    let stories = compile_sources(game.data, config, &options, plain.clone(), &|| ())?.units;
    let units = compile_sources(game.data, config, &Options::default(), plain, progress)?.units;
    let pages: Vec<Vec<_>> = on_workers(|| {
        let compiled = units.into_par_iter().zip(stories).map(|(unit, story)| {
            let scripts = unit.sources.iter().flat_map(|source| game.scripts_of(source.0));
            let rust = |script: ScriptIndex| {
                [&unit, &story].map(|it| excerpt(&it.module, game.scripts[script.0].number()))
            };
            scripts.map(|script| page(script, rust(script))).inspect(|_| progress()).collect()
        });
        let others = tangled.into_par_iter().map(|source| {
            let page = |script| {
                page(script, [(&format!("{TANGLED}{}\n", game.name(script))[..], &[][..]); 2])
            };
            game.scripts_of(source).map(page).inspect(|_| progress()).collect()
        });
        compiled.chain(others).collect::<Result<_, Diagnostic>>()
    })??;
    let mut pages: Vec<_> = pages.into_iter().flatten().collect();
    pages.sort_by_key(|page| page.script);
    Ok(pages)
}

/// Without the faults, which a page finds by itself. `None` has those that name no script.
fn by_script(
    game: &Catalogue<'_>,
    checked: &[Diagnostic],
) -> BTreeMap<Option<ScriptIndex>, Vec<Note<Kind>>> {
    let mut notes = BTreeMap::<_, Vec<_>>::new();
    for warning in checked.iter().filter(|warning| warning.code != "fault") {
        let script = warning.script.as_ref().and_then(|name| game.named(name));
        let offset = match warning.place {
            Some(Place::Offset(offset)) => i32::try_from(offset).ok(),
            _ => None,
        };
        let file = warning.file.as_deref().and_then(|file| Path::new(file).file_name()?.to_str());
        let about = warning.script.as_deref().or(file).filter(|_| script.is_none());
        let parts = [about, Some(&warning.cause), warning.help.as_deref()];
        let text = printable(&parts.into_iter().flatten().collect::<Vec<_>>().join(" · "));
        notes.entry(script).or_default().push((offset, Kind::Reference, text));
    }
    notes
}

/// A script's notes as rows of a list for the whole game.
fn listed<K: Copy>(
    script: Option<ScriptIndex>,
    notes: &[Note<K>],
) -> impl Iterator<Item = (Option<ScriptIndex>, Option<i32>, K, &str)> {
    notes.iter().map(move |(offset, kind, text)| (script, *offset, *kind, &text[..]))
}

/// The path and text of the file that the page loads as `name`.
fn data(name: &str, value: &impl Serialize) -> (String, String) {
    let json = serde_json::to_string(value).expect("every key is a string");
    (format!("data/{name}.js"), format!("deliver(\"{name}\", {json});\n"))
}
