//! The cross-references of the whole game, by subject.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value, json};

use super::data;
use super::page::Page;
use crate::Diagnostic;
use crate::output::Files;
use crate::text::printable;
use crate::tools::inspect::xref::{Cell, Numbers, Origin, Reference, Subject, Xref};
use crate::tools::inspect::{self, Finding, ScriptIndex};

/// About how many references a file holds.
const ROWS_A_FILE: usize = 4000;

/// A subject's key, names, count of references, the file that has them, and its wildcard's key.
type Entry = (String, Vec<String>, usize, usize, Option<String>);

/// Role, place, statement, and what decides at run time.
type Row<'a> = (&'static str, Place<'a>, &'a str, Option<&'static str>);

#[derive(Serialize)]
#[serde(untagged)]
enum Place<'a> {
    Command(ScriptIndex, i32),
    Cell { map: &'a str, x: u8, y: u8 },
}

/// What the site calls a subject.
pub fn key(xref: &Xref<'_>, subject: &Subject) -> String {
    match subject {
        Subject::Script(script) => format!("script:{}", script.0),
        _ => xref.spell(subject).0,
    }
}

/// What `check` finds: script, offset, kind, text, what could explain it, and the subject's key.
pub fn findings(xref: &Xref<'_>, checked: &[Diagnostic]) -> Result<Vec<Value>, Diagnostic> {
    let row = |it: Finding| {
        let script =
            xref.game.named(&it.script).map_or(json!(printable(&it.script)), |it| json!(it));
        let subject = it.subject.map(|subject| key(xref, &subject));
        json!([script, it.offset, it.kind, printable(&it.text), it.unless, subject])
    };
    Ok(inspect::findings(xref, checked, &|| ())?.into_iter().map(row).collect())
}

/// Writes the lists of references and texts, and returns their part of the index.
pub fn write(xref: &Xref<'_>, pages: &[Page], files: &mut Files) -> Value {
    let (sources, mut names) = (&xref.game.data.sources, BTreeMap::<_, Vec<_>>::new());
    for (kind, name, id) in xref.number_names().filter(|e| xref.has_number(e.0, e.2)) {
        names.entry(Subject::Number(kind, id)).or_default().push(printable(name));
    }
    let scripts: Vec<_> = pages.iter().map(|page| Subject::Script(page.script)).collect();
    let mut by_subject: BTreeMap<_, Vec<&Reference>> =
        scripts.iter().chain(names.keys()).map(|subject| (subject, Vec::new())).collect();
    for finding in pages.iter().flat_map(|page| &page.findings) {
        by_subject.entry(&finding.subject).or_default().push(finding);
    }
    let place = |finding: &Reference| match finding.origin {
        Origin::Command(script, offset) => Place::Command(script, offset.0),
        Origin::Cell(source, Cell { x, y, .. }) => Place::Cell { map: &sources[source].name, x, y },
    };

    let (mut entries, mut texts) = (Vec::<Entry>::new(), Vec::new());
    let (mut shards, mut rows_in_last) = (Vec::<BTreeMap<_, Vec<Row<'_>>>>::new(), ROWS_A_FILE);
    for (subject, mut found) in by_subject {
        if let Subject::Text(text) = subject {
            let text = printable(&text.split_whitespace().collect::<Vec<_>>().join(" "));
            texts.push((text, found.into_iter().map(place).collect::<Vec<_>>()));
            continue;
        }
        found.sort_by_key(|finding| (finding.certainty, finding.role));
        let rows = found
            .iter()
            .map(|&it| (it.role.word(), place(it), &*it.statement, it.certainty.reason()));
        if rows_in_last >= ROWS_A_FILE {
            shards.push(BTreeMap::new());
            rows_in_last = 0;
        }
        rows_in_last += 1 + found.len();
        let shard = shards.len() - 1;
        shards[shard].insert(key(xref, subject), rows.collect());
        let names = names.get(subject).cloned().unwrap_or_default();
        let wildcard = xref.wildcard(subject).map(|any| key(xref, &any));
        entries.push((key(xref, subject), names, found.len(), shard, wildcard));
    }
    files.extend(
        shards.iter().enumerate().map(|(n, shard)| data(&format!("references/{n}"), shard)),
    );
    files.extend([data("texts", &texts)]);

    // With these the site has a page for a number that no script names.
    let kinds = xref.numbers.iter().map(|Numbers { kind, ids, wild, hex, .. }| {
        (kind.word(), json!({ "ids": ids, "wild": wild, "hex": hex }))
    });
    let maps = xref.cells.iter().enumerate().filter(|map| !map.1.is_empty()).map(|(map, cells)| {
        let script = |cell: &Cell| xref.game.pooled(map, cell.script);
        let rows = cells.iter().map(|it| json!([it.x, it.y, it.facings, it.script, script(it)]));
        (&sources[map].name, rows.collect::<Value>())
    });
    json!({
        "subjects": entries,
        "topics": Vec::from_iter(xref.topics()),
        "kinds": Vec::from_iter(kinds),
        "maps": Vec::from_iter(maps),
    })
}
