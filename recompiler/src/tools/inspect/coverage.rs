//! Which commands ran, from the files that `verify --coverage` and `replay --trace` write.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use evrecomp_common::read;
use evrecomp_runtime::ContentHash;
use serde::{Deserialize, Serialize};

use super::catalogue::{Catalogue, ScriptIndex};
use super::code::Code;
use crate::{Diagnostic, Error, Place};

/// Version 1 has no hashes.
const VERSION: u64 = 2;
const REMEDY: &str = "give a file from `evrecomp verify --coverage` or `evrecomp replay --trace`";

#[derive(Default)]
pub struct Coverage {
    files: Vec<String>,
    scripts: BTreeMap<String, Vec<Recording>>,
    /// The files that name no script.
    empty: Vec<Diagnostic>,
}

/// What one file says of one version of a script.
#[derive(Default)]
struct Recording {
    file: usize,
    /// Of the script's source.
    hash: Option<ContentHash>,
    /// The commands that `verify` ran, or that caused an event in a replay.
    ran: BTreeSet<i32>,
    /// The commands with an edge that `verify` never took. `None` in a trace.
    missed: Option<BTreeSet<i32>>,
    /// Whether a cell fired it, which a trace gives no offset for.
    entered: bool,
}

/// Whether a recording is of a script as it is now, and the file that it came from.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fit {
    Current,
    /// It has no hash, but each of its offsets is a command.
    Unchecked(usize),
    Stale(usize),
}

/// All the recordings that fit a script, added up.
#[derive(Default, Serialize)]
pub(crate) struct Overlay {
    pub ran: BTreeSet<i32>,
    /// `None` if nothing is known of the commands that are not in `ran`.
    pub missed: Option<BTreeSet<i32>>,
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
    hash: Option<String>,
}

#[derive(Deserialize)]
struct Verified {
    hash: Option<String>,
    executed: BTreeSet<i32>,
    missed: BTreeSet<i32>,
}

impl Coverage {
    /// Adds what a file of either kind holds.
    pub fn read(&mut self, path: &Path) -> Result<(), Error> {
        let reader = BufReader::new(read::utf8(File::open(path).map_err(Error::io(path))?));
        self.files.push(path.display().to_string());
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

    fn add(&mut self, document: Document) -> Result<(), Diagnostic> {
        let file = self.files.len() - 1;
        match document {
            Document { evrecomp_coverage: Some(1..=VERSION), scripts: Some(scripts), .. } => {
                let scripts: BTreeMap<String, Verified> =
                    serde_json::from_value(scripts).map_err(malformed)?;
                for (name, Verified { hash, executed: ran, missed }) in scripts {
                    let (hash, missed) = (parse_hash(hash)?, Some(missed));
                    let recording = Recording { file, hash, ran, missed, entered: false };
                    self.scripts.entry(name).or_default().push(recording);
                }
            }
            Document { evrecomp_coverage: Some(version), .. } if version > VERSION => {
                let cause = format!("this is coverage of version {version}, not {VERSION}");
                return Err(Diagnostic::error("coverage", cause).help("use a later evrecomp"));
            }
            Document { kind: Some(_), script: None, .. } => {}
            Document { kind: Some(_), script: Some(script), offset, hash, .. } => {
                // A hash holds for the script's later lines too.
                let (hash, recordings) =
                    (parse_hash(hash)?, self.scripts.entry(script).or_default());
                let continued = recordings.pop_if(|last| {
                    last.file == file
                        && last.missed.is_none()
                        && (hash.is_none() || hash == last.hash)
                });
                let mut recording =
                    continued.unwrap_or(Recording { file, hash, ..Recording::default() });
                recording.ran.extend(offset);
                recording.entered |= offset.is_none();
                recordings.push(recording);
            }
            _ => {
                let cause = "this JSON is neither coverage nor a trace";
                return Err(Diagnostic::error("coverage", cause).help(REMEDY));
            }
        }
        Ok(())
    }

    pub(crate) fn is_given(&self) -> bool {
        !self.files.is_empty()
    }

    /// What is known to have run of a script, and how each recording of it fits.
    pub(crate) fn overlay(
        &self,
        game: &Catalogue<'_>,
        script: ScriptIndex,
        code: &Code,
    ) -> (Option<Overlay>, Vec<Fit>) {
        let script = &game.scripts[script.0];
        let Some(recordings) = self.scripts.get(&script.name) else { return (None, Vec::new()) };
        let hash = ContentHash::of(&game.data.sources[script.source].bytes);
        let commands: BTreeSet<_> = code.flow.commands().map(|at| at.0).collect();
        let fit = |recording: &Recording| match recording.hash {
            Some(recorded) if recorded == hash => Fit::Current,
            None if recording.ran.is_subset(&commands) || !code.handovers.is_empty() => {
                Fit::Unchecked(recording.file)
            }
            _ => Fit::Stale(recording.file),
        };
        let (mut overlay, mut whole, mut traced) = (None, BTreeSet::new(), BTreeSet::new());
        for recording in recordings.iter().filter(|r| !matches!(fit(r), Fit::Stale(_))) {
            let overlay: &mut Overlay = overlay.get_or_insert_default();
            if let Some(missed) = &recording.missed {
                overlay.ran.extend(recording.ran.intersection(&commands));
                overlay.missed.get_or_insert_default().extend(missed.intersection(&commands));
                whole.extend(recording.ran.difference(missed).copied());
            } else {
                traced.extend(&recording.ran);
                traced.extend(script.pooled.filter(|_| recording.entered).map(|(_, at)| at.0));
            }
        }
        if let Some(Overlay { ran, missed }) = &mut overlay {
            // A block runs as a whole, so one event vouches for all of it.
            let blocks = code.flow.blocks.iter().map(|block| block.commands.iter().map(|at| at.0));
            ran.extend(blocks.filter(|b| b.clone().any(|at| traced.contains(&at))).flatten());
            // An edge stays missed unless a file has its command as run and not missed.
            missed.iter_mut().for_each(|missed| missed.retain(|at| !whole.contains(at)));
        }
        let fits: BTreeSet<_> = recordings.iter().map(fit).collect();
        (overlay, fits.into_iter().collect())
    }

    pub(crate) fn warnings(
        &self,
        game: &Catalogue<'_>,
        fits: impl Iterator<Item = (ScriptIndex, Fit)>,
    ) -> Vec<Diagnostic> {
        let mut found = self.empty.clone();
        let warning =
            |cause| Diagnostic::warning("coverage", cause).help("record it again from this input");
        // Pools and their empty scripts are named too, but have no commands.
        let ran = self.scripts.iter().filter(|entry| entry.1.iter().any(|r| !r.ran.is_empty()));
        let mut strangers = ran.map(|entry| entry.0).filter(|&name| game.named(name).is_none());
        found.extend(strangers.next().map(|first| {
            let count = 1 + strangers.count();
            warning(format!("the game lacks {count} of the covered scripts, such as `{first}`"))
        }));
        let mut by_fit = BTreeMap::new();
        fits.for_each(|(script, fit)| by_fit.entry(fit).or_insert((game.name(script), 0)).1 += 1);
        for (fit, (first, count)) in by_fit {
            let (file, cause) = match fit {
                Fit::Current => continue,
                Fit::Unchecked(file) => (file, "it has no hashes, so it may be out of date for"),
                Fit::Stale(file) => (file, "it is out of date, and so left out, for"),
            };
            let cause = format!("{cause} {count} of the scripts, such as `{first}`");
            found.push(warning(cause).in_file(&self.files[file]));
        }
        found
    }
}

impl Fit {
    /// For the script's page.
    pub fn caution(self) -> Option<&'static str> {
        match self {
            Fit::Current => None,
            Fit::Unchecked(_) => Some("The coverage has no hash, so it may be out of date."),
            Fit::Stale(_) => Some("Coverage of another version of this script is left out."),
        }
    }
}

impl Overlay {
    /// How many commands ran, and missed no edge.
    pub fn green(&self) -> usize {
        self.missed.as_ref().map_or(self.ran.len(), |missed| self.ran.difference(missed).count())
    }
}

fn parse_hash(text: Option<String>) -> Result<Option<ContentHash>, Diagnostic> {
    let refuse = |text: &str| Diagnostic::error("coverage", format!("`{text}` is no hash"));
    text.map(|text| text.parse().map_err(|_| refuse(&text).help(REMEDY))).transpose()
}

fn malformed(error: serde_json::Error) -> Diagnostic {
    let (line, column) = (error.line() as u32, error.column() as u32);
    let message = error.to_string();
    let cause = message.trim_end_matches(&format!(" at line {line} column {column}"));
    let mut diagnostic =
        Diagnostic::error("coverage", format!("this is not coverage in JSON: {cause}"));
    diagnostic.place = (line > 0).then_some(Place::Text { line, column });
    diagnostic.help(REMEDY)
}
