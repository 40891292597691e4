//! The cross-references of the whole game, by subject.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value, json};

use super::data;
use super::page::Page;
use crate::config::Kind;
use crate::output::Files;
use crate::text::printable;
use crate::tools::inspect::xref::{Finding, Origin, Subject};
use crate::tools::inspect::{Catalogue, ScriptIndex};

/// About how many references a file holds.
const ROWS_A_FILE: usize = 4000;

/// A subject's key, names, count of references, the file that has them, and its wildcard's key.
pub type Entry = (String, Vec<String>, usize, usize, Option<String>);

/// Role, place, statement, and what decides at run time.
type Row<'a> = (&'static str, Place<'a>, &'a str, Option<&'static str>);

#[derive(Serialize)]
#[serde(untagged)]
enum Place<'a> {
    Command(ScriptIndex, i32),
    Cell { map: &'a str, x: u8, y: u8 },
}

/// What the site calls a subject.
pub fn key(game: &Catalogue<'_>, subject: &Subject) -> String {
    match subject {
        Subject::Script(script) => format!("script:{}", script.0),
        Subject::Any(kind) => format!("any:{}", kind.word()),
        Subject::AnyScript(mode, number) => format!("any:{}:{number}", mode.0),
        Subject::Number(..) | Subject::Text(_) => game.spell(subject).0,
    }
}

/// Writes the lists of references and texts.
pub fn write(game: &Catalogue<'_>, pages: &[Page], files: &mut Files) -> Vec<Entry> {
    let mut names = BTreeMap::<_, Vec<_>>::new();
    for (kind, name, id) in game.number_names().filter(|e| game.has_number(e.0, e.2)) {
        names.entry(Subject::Number(kind, id)).or_default().push(printable(name));
    }
    let scripts: Vec<_> = pages.iter().map(|page| Subject::Script(page.script)).collect();
    let mut by_subject: BTreeMap<_, Vec<&Finding>> =
        scripts.iter().chain(names.keys()).map(|subject| (subject, Vec::new())).collect();
    for finding in pages.iter().flat_map(|page| &page.findings) {
        by_subject.entry(&finding.reference.subject).or_default().push(finding);
    }
    let place = |finding: &Finding| match finding.reference.origin {
        Origin::Command(script, offset) => Place::Command(script, offset.0),
        Origin::Cell { source, x, y, .. } => {
            Place::Cell { map: &game.data.sources[source].name, x, y }
        }
    };

    let (mut entries, mut texts) = (Vec::new(), Vec::new());
    let (mut shards, mut rows_in_last) = (Vec::<BTreeMap<_, Vec<Row<'_>>>>::new(), ROWS_A_FILE);
    for (subject, mut found) in by_subject {
        if let Subject::Text(text) = subject {
            let text = printable(&text.split_whitespace().collect::<Vec<_>>().join(" "));
            texts.push((text, found.into_iter().map(place).collect::<Vec<_>>()));
            continue;
        }
        found.sort_by_key(|finding| (finding.reference.certainty, finding.reference.role));
        let rows = found.iter().map(|&finding| {
            let Finding { reference, statement } = finding;
            (reference.role.word(), place(finding), &statement[..], reference.certainty.reason())
        });
        if rows_in_last >= ROWS_A_FILE {
            shards.push(BTreeMap::new());
            rows_in_last = 0;
        }
        rows_in_last += 1 + found.len();
        let shard = shards.len() - 1;
        shards[shard].insert(key(game, subject), rows.collect());
        let names = names.get(subject).cloned().unwrap_or_default();
        let wildcard = game.wildcard(subject).map(|any| key(game, &any));
        entries.push((key(game, subject), names, found.len(), shard, wildcard));
    }
    files.extend(
        shards.iter().enumerate().map(|(n, shard)| data(&format!("references/{n}"), shard)),
    );
    files.extend([data("texts", &texts)]);
    entries
}

/// For each kind of number: the ranges that exist, those that a wildcard can mean, and whether
/// keys are hexadecimal. With these the site has a page for a number that no script names.
pub fn kinds(game: &Catalogue<'_>) -> Value {
    let ranges = |ids: &[u32]| -> Vec<_> {
        ids.chunk_by(|a, b| a + 1 == *b).map(|run| (run[0], run[run.len() - 1])).collect()
    };
    let entry = |kind: Kind| {
        let mut ids: Vec<_> =
            (0..=u16::MAX.into()).filter(|&id| game.has_number(kind, id)).collect();
        let all = ranges(&ids);
        ids.retain(|&id| game.wildcard(&Subject::Number(kind, id)).is_some());
        let hex = key(game, &Subject::Number(kind, 0)).contains("0x");
        (kind.word(), json!({ "ids": all, "wild": ranges(&ids), "hex": hex }))
    };
    Kind::ALL.into_iter().map(entry).collect()
}
