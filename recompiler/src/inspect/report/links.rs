//! The cross-references of the whole game, by subject.

use std::collections::{BTreeMap, HashSet};

use serde::Serialize;

use super::data;
use super::page::Page;
use crate::inspect::Catalogue;
use crate::inspect::xref::{Finding, Origin, Subject};
use crate::output::Files;
use crate::text::printable;

/// About how many references a file holds.
const ROWS_A_FILE: usize = 4000;

/// A subject's spelling, symbol, count of references, and the file that has them.
pub type Entry = (String, Option<String>, usize, usize);

/// Role, script (or map), offset, statement, and what decides at run time.
type Row<'a> = (&'static str, usize, Option<i32>, &'a str, Option<&'static str>);

#[derive(Serialize)]
struct Listing<'a> {
    rows: Vec<Row<'a>>,
    /// How many other commands could mean this subject at run time.
    possible: usize,
}

/// Writes the lists of references and texts. A script's entry is `script:INDEX`.
pub fn write(game: &Catalogue<'_>, pages: &[Page], files: &mut Files) -> Vec<Entry> {
    let mut by_subject = BTreeMap::<&Subject, Vec<&Finding>>::new();
    let scripts: Vec<_> = pages.iter().map(|page| Subject::Script(page.script)).collect();
    by_subject.extend(scripts.iter().map(|script| (script, Vec::new())));
    for finding in pages.iter().flat_map(|page| &page.findings) {
        by_subject.entry(&finding.reference.subject).or_default().push(finding);
    }
    let place = |finding: &Finding| match finding.reference.origin {
        Origin::Command(script, offset) => (script.0, Some(offset.0)),
        Origin::Cell { source, .. } => (source, None),
    };
    let wild =
        by_subject.iter().filter(|e| matches!(e.0, Subject::Any(_) | Subject::AnyScript(..)));
    let wild: BTreeMap<_, HashSet<_>> =
        wild.map(|(&subject, found)| (subject, found.iter().map(|f| place(f)).collect())).collect();

    let (mut entries, mut texts) = (Vec::new(), Vec::new());
    let (mut shards, mut rows_in_last) = (Vec::<BTreeMap<_, _>>::new(), ROWS_A_FILE);
    for (&subject, found) in &mut by_subject {
        let (key, symbol) = match subject {
            Subject::Number(..) => game.spell(subject),
            Subject::Script(script) => (format!("script:{}", script.0), None),
            Subject::Text(text) => {
                let text = printable(&text.split_whitespace().collect::<Vec<_>>().join(" "));
                texts.push((text, found.iter().map(|f| place(f)).collect::<Vec<_>>()));
                continue;
            }
            Subject::Any(_) | Subject::AnyScript(..) => continue,
        };
        found.sort_by_key(|finding| (finding.reference.certainty, finding.reference.role));
        let possible = game.wildcard(subject).and_then(|any| wild.get(&any)).map_or(0, |places| {
            let listed: HashSet<_> = found.iter().map(|finding| place(finding)).collect();
            places.len() - listed.iter().filter(|place| places.contains(place)).count()
        });
        let rows = found.iter().map(|&finding| {
            let (reference, (from, offset)) = (&finding.reference, place(finding));
            (
                reference.role.word(),
                from,
                offset,
                &finding.statement[..],
                reference.certainty.reason(),
            )
        });
        if rows_in_last >= ROWS_A_FILE {
            shards.push(BTreeMap::new());
            rows_in_last = 0;
        }
        rows_in_last += 1 + found.len();
        let shard = shards.len() - 1;
        shards[shard].insert(key.clone(), Listing { rows: rows.collect(), possible });
        entries.push((key, symbol.map(printable), found.len(), shard));
    }
    files.extend(
        shards.iter().enumerate().map(|(n, shard)| data(&format!("references/{n}"), shard)),
    );
    files.extend([data("texts", &texts)]);
    entries
}
