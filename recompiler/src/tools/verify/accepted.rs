//! The file of the differences between patches and originals that the user has meant.

use std::path::Path;

use evrecomp_headless::verify::Deviation;
use serde::Deserialize;
use toml_edit::{Array, InlineTable, Item, Table, Value, value};

use crate::tools::users_file::{UsersFile, append_table};
use crate::{Diagnostic, Error};

const VERSION: u32 = 1;
const KEY: &str = "difference";
const HEADING: &str = "\
# What the patches do differently on purpose. `evrecomp verify --patches --accept` writes this file,
# and keeps your comments. Remove an entry to take it back.
";

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Version1 {
    #[serde(rename = "version")]
    _version: u32,
    #[serde(default)]
    difference: Vec<Deviation>,
}

pub struct Accepted {
    file: UsersFile,
    /// In the order of the file.
    pub entries: Vec<Deviation>,
}

impl Accepted {
    /// What the file is called, beside the configuration.
    pub const FILE_NAME: &str = "accepted-differences.toml";

    /// A missing file has no entries.
    pub fn open(path: &Path) -> Result<Accepted, Error> {
        let mut file = UsersFile::open(path)?;
        if file.text.trim().is_empty() {
            file.text = format!("{HEADING}version = {VERSION}\n");
        }
        let refusal = |cause: String| {
            Diagnostic::error(
                "accepted",
                format!("this is no file of accepted differences: {cause}"),
            )
            .in_file(path.display())
            .help("mend it, or remove it and run `evrecomp verify --patches --accept`")
        };
        let located = |error: toml::de::Error| {
            let before = &file.text[..error.span().unwrap_or_default().start];
            refusal(format!("line {}: {}", 1 + before.matches('\n').count(), error.message()))
        };
        let Versioned { version } = toml::from_str(&file.text).map_err(located)?;
        if version != VERSION {
            return Err(refusal(format!("it has version {version}, not {VERSION}")).into());
        }
        let Version1 { difference, .. } = toml::from_str(&file.text).map_err(located)?;
        Ok(Accepted { file, entries: difference })
    }

    /// Writes the file without the entries that are `stale`, and with the `new` ones.
    pub fn save<'a>(
        mut self,
        stale: impl Fn(&Deviation) -> bool,
        new: impl Iterator<Item = &'a Deviation>,
    ) -> Result<(), Error> {
        let mut document = self.file.document()?;
        let mut kept = self.entries.iter().map(|entry| !stale(entry));
        match document.get_mut(KEY) {
            Some(Item::ArrayOfTables(all)) => all.retain(|_| kept.next() == Some(true)),
            Some(Item::Value(Value::Array(all))) => all.retain(|_| kept.next() == Some(true)),
            _ => {}
        }
        new.for_each(|deviation| append_table(&mut document, KEY, table(deviation)));
        self.file.text = document.to_string();
        self.file.save()
    }
}

fn table(deviation: &Deviation) -> Table {
    let Deviation { script, from, state, answers, original, patch, cases } = deviation;
    let mut table = Table::new();
    table["script"] = value(script);
    table.extend(from.map(|offset| ("from", value(i64::from(offset.0)))));
    for (key, lines) in
        [("state", state), ("answers", answers), ("original", original), ("patch", patch)]
    {
        table[key] = rows(lines.iter().collect());
    }
    let cases =
        cases.iter().map(|it| InlineTable::from_iter([("check", &it.check), ("case", &it.case)]));
    table["cases"] = rows(cases.collect());
    table
}

/// A line for each item, if there are several, so that a change of the file is easy to review.
fn rows(mut array: Array) -> Item {
    if array.len() > 1 {
        array.iter_mut().for_each(|item| item.decor_mut().set_prefix("\n    "));
        array.set_trailing_comma(true);
        array.set_trailing("\n");
    }
    value(array)
}
