//! Which commands ran, from the files that `verify --coverage` and `replay --trace` write.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use serde::Deserialize;

use super::Catalogue;
use crate::{Diagnostic, Error, Place};

const VERSION: u64 = 1;
const REMEDY: &str = "give a file from `evrecomp verify --coverage` or `evrecomp replay --trace`";

#[derive(Default)]
pub struct Coverage {
    pub(super) scripts: BTreeMap<String, Seen>,
    /// The files that name no script.
    empty: Vec<Diagnostic>,
}

/// What is known to have run of one script.
#[derive(Default)]
pub(super) struct Seen {
    /// The commands that `verify` ran.
    pub verified: BTreeSet<i32>,
    /// The commands with an edge that it never took. `None` if only traces name the script.
    pub missed: Option<BTreeSet<i32>>,
    /// The commands that caused an event in a replay. A trace says nothing of the others.
    pub traced: BTreeSet<i32>,
    /// Whether a cell fired it, which a trace gives no offset for.
    pub entered: bool,
}

/// A whole coverage file, or one line of a trace.
#[derive(Deserialize)]
#[serde(expecting = "an object")]
struct Document {
    evrecomp_coverage: Option<u64>,
    scripts: Option<serde_json::Value>,
    kind: Option<String>,
    script: Option<String>,
    offset: Option<i32>,
}

#[derive(Deserialize)]
struct Verified {
    executed: BTreeSet<i32>,
    missed: BTreeSet<i32>,
}

impl Coverage {
    /// Adds what a file of either kind holds.
    pub fn read(&mut self, path: &Path) -> Result<(), Error> {
        let mut reader = BufReader::new(File::open(path).map_err(Error::io(path))?);
        let mark = "\u{feff}".as_bytes();
        if reader.fill_buf().map_err(Error::io(path))?.starts_with(mark) {
            reader.consume(mark.len());
        }
        let mut names_scripts = false;
        let mut documents = serde_json::Deserializer::from_reader(reader).into_iter();
        let added = documents.try_for_each(|document| {
            let document: Document = document.map_err(malformed)?;
            names_scripts |= document.script.is_some() || document.scripts.is_some();
            self.add(document)
        });
        added.map_err(|error| error.in_file(path.display()))?;
        if !names_scripts {
            let warning = Diagnostic::warning("coverage", "the file names no script");
            self.empty.push(warning.in_file(path.display()).help(REMEDY));
        }
        Ok(())
    }

    pub(super) fn warnings(&self, game: &Catalogue<'_>) -> Vec<Diagnostic> {
        // MM2's records and empty scripts are named too, but have no commands.
        let ran =
            self.scripts.iter().filter(|(_, seen)| seen.verified.len() + seen.traced.len() > 0);
        let mut strangers =
            ran.map(|entry| entry.0).filter(|&name| !game.by_name.contains_key(name));
        let warning = strangers.next().map(|first| {
            let count = 1 + strangers.count();
            let cause = format!("the game lacks {count} of the covered scripts, such as `{first}`");
            Diagnostic::warning("coverage", cause).help("record it again from this input")
        });
        self.empty.iter().cloned().chain(warning).collect()
    }

    fn add(&mut self, document: Document) -> Result<(), Diagnostic> {
        match document {
            Document { evrecomp_coverage: Some(VERSION), scripts: Some(scripts), .. } => {
                let scripts: BTreeMap<String, Verified> =
                    serde_json::from_value(scripts).map_err(malformed)?;
                for (name, Verified { executed, missed }) in scripts {
                    let seen = self.scripts.entry(name).or_default();
                    // An edge stays missed unless a file has its command as run and not missed.
                    let mut still = seen.missed.take().unwrap_or_default();
                    let was_whole = |at: &i32| seen.verified.contains(at) && !still.contains(at);
                    let fresh: Vec<_> = missed.iter().filter(|at| !was_whole(at)).collect();
                    still.retain(|at| missed.contains(at) || !executed.contains(at));
                    still.extend(fresh);
                    seen.missed = Some(still);
                    seen.verified.extend(executed);
                }
            }
            Document { evrecomp_coverage: Some(version @ 2..), .. } => {
                let cause = format!("this is coverage of version {version}, not {VERSION}");
                return Err(Diagnostic::error("coverage", cause).help("use a later evrecomp"));
            }
            Document { kind: Some(_), script: None, .. } => {}
            Document { kind: Some(_), script: Some(script), offset, .. } => {
                let seen = self.scripts.entry(script).or_default();
                seen.traced.extend(offset);
                seen.entered |= offset.is_none();
            }
            _ => {
                let cause = "this JSON is neither coverage nor a trace";
                return Err(Diagnostic::error("coverage", cause).help(REMEDY));
            }
        }
        Ok(())
    }
}

fn malformed(error: serde_json::Error) -> Diagnostic {
    let (line, column) = (error.line() as u32, error.column() as u32);
    let message = error.to_string();
    let cause = message.trim_end_matches(&format!(" at line {line} column {column}"));
    let mut diagnostic =
        Diagnostic::error("coverage", format!("this is not coverage in UTF-8 JSON: {cause}"));
    diagnostic.place = (line > 0).then_some(Place::Text { line, column });
    diagnostic.help(REMEDY)
}
