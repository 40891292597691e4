//! Name lists as modding tools ship them: a JSON object such as `{"0x0064": "Door Open"}`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;

use super::{Config, Kind, MAX_BYTES};
use crate::symbols::{GameNames, Numbering};
use crate::{Diagnostic, Error, Place};

/// An entry of the table `[lists]`.
#[derive(Clone, Debug)]
pub struct List {
    /// What its numbers are.
    pub numbering: Numbering,
    pub path: PathBuf,
    /// In the configuration.
    pub place: Place,
}

#[derive(Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(try_from = "String")]
struct Id(u32);

impl TryFrom<String> for Id {
    type Error = String;

    fn try_from(key: String) -> Result<Id, String> {
        Kind("number").read(&key).map(Id).ok_or_else(|| format!("the key {key:?} is no number"))
    }
}

impl List {
    /// By rising number. A tool's list may have numbers that no script can use; those are left out.
    pub(super) fn read(&self, config: &Config) -> Result<GameNames, Error> {
        let text = evrecomp_common::read::text(&self.path, MAX_BYTES).map_err(|cause| {
            let cause = format!("cannot read the list {}: {cause}", self.path.display());
            config.error("config", self.place, cause).help("give its path from this file's folder")
        })?;
        let names: BTreeMap<Id, String> = serde_json::from_str(&text).map_err(|error| {
            let (line, column, whole) = (error.line(), error.column(), error.to_string());
            let cause = whole.trim_end_matches(&format!(" at line {line} column {column}"));
            Diagnostic::error("name-list", cause)
                .in_file(self.path.display())
                .at(Place::Text { line: line as u32, column: column.max(1) as u32 })
                .help(r#"a list is one JSON object, as in {"0x0064": "Door Open"}, with straight quotes"#)
        })?;
        let usable = names.into_iter().filter(|(Id(id), _)| self.numbering.has(*id));
        Ok(GameNames(usable.map(|(Id(id), name)| (self.numbering.kind, id, name)).collect()))
    }
}
