//! Collects diagnostics, and decides whether reading goes on.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{io, mem};

use super::limits;
use crate::{Diagnostic, Error, Severity};

/// What was noticed while a game was read, and which files that took.
pub struct Log {
    strict: bool,
    diagnostics: Vec<Diagnostic>,
    read: BTreeSet<PathBuf>,
}

impl Log {
    pub(super) fn new(strict: bool) -> Self {
        Log { strict, diagnostics: Vec::new(), read: BTreeSet::new() }
    }

    /// Records a file beside the claimed ones, so that Cargo watches it and no output replaces it.
    pub fn was_read(&mut self, path: &Path) {
        self.read.insert(path.into());
    }

    /// Records a finding. In a strict run, an error ends the reading.
    pub fn add(&mut self, diagnostic: Diagnostic) -> Result<(), Error> {
        if self.strict && diagnostic.severity == Severity::Error {
            return Err(self.fail(diagnostic));
        }
        if self.diagnostics.len() == limits::DIAGNOSTICS {
            let cause = format!("reading stopped after {} findings", limits::DIAGNOSTICS);
            return Err(self.fail(Diagnostic::error("too-many", cause)));
        }
        self.diagnostics.push(diagnostic);
        Ok(())
    }

    /// The value, or `None` after recording why there is none.
    pub fn accept<T>(&mut self, result: Result<T, Diagnostic>) -> Result<Option<T>, Error> {
        result.map(Some).or_else(|diagnostic| self.add(diagnostic).map(|()| None))
    }

    /// Ends the reading with everything found so far, and this last.
    pub fn fail(&mut self, diagnostic: Diagnostic) -> Error {
        self.diagnostics.push(diagnostic);
        Error::Input(mem::take(&mut self.diagnostics))
    }

    /// Ends the reading, with this as the reason if no earlier error is.
    pub(super) fn fail_unless_explained(mut self, diagnostic: Diagnostic) -> Error {
        match self.diagnostics.iter().any(|earlier| earlier.severity == Severity::Error) {
            true => Error::Input(self.diagnostics),
            false => self.fail(diagnostic),
        }
    }

    pub(super) fn finish(self) -> (Vec<Diagnostic>, Vec<PathBuf>) {
        (self.diagnostics, Vec::from_iter(self.read))
    }
}

pub fn unreadable(path: &Path, cause: &io::Error) -> Diagnostic {
    Diagnostic::error("unreadable", format!("it cannot be read: {cause}"))
        .in_file(path.display())
        .help("check that it is there and that you may read it")
}
