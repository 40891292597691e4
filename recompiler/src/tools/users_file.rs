//! A text file that both the user and evrecomp write, and that keeps the user's way of writing.

use std::path::Path;

use evrecomp_common::output::Output;
use evrecomp_common::read;
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, Value};

use crate::{Diagnostic, Error};

const MAX_BYTES: u64 = 64 << 20;

pub struct UsersFile {
    output: Output,
    /// As it was read. Empty if there was no file.
    bytes: Vec<u8>,
    has_returns: bool,
    /// With `\n` for each line's end.
    pub text: String,
}

impl UsersFile {
    pub fn open(path: &Path) -> Result<UsersFile, Error> {
        let bytes = if path.exists() { read::bytes(path, MAX_BYTES) } else { Ok(Vec::new()) };
        let bytes = bytes.map_err(Error::io(path))?;
        let text = read::decode(&bytes).map_err(Error::io(path))?;
        let (output, has_returns) = (Output::new(path, true), text.contains("\r\n"));
        Ok(UsersFile { output, bytes, has_returns, text: text.replace("\r\n", "\n") })
    }

    pub fn document(&self) -> Result<DocumentMut, Diagnostic> {
        self.text.parse().map_err(|cause: toml_edit::TomlError| {
            Diagnostic::error("toml", cause.message()).in_file(self.output.path().display())
        })
    }

    /// Refuses a file that cannot be written.
    pub fn check(&self) -> Result<(), Error> {
        self.output.check([]).map_err(Error::io(self.output.path()))
    }

    /// Writes the text with the line ends and the encoding that the file had.
    pub fn save(mut self) -> Result<(), Error> {
        let text = if self.has_returns { self.text.replace('\n', "\r\n") } else { self.text };
        let bytes = read::encode_like(&self.bytes, &text);
        self.output.write(&bytes).map_err(Error::io(self.output.path()))
    }
}

/// Adds `[[key]]` below all else, the last comments included.
pub fn append_table(document: &mut DocumentMut, key: &str, mut table: Table) {
    if let Some(Item::Value(Value::Array(inline))) = document.get_mut(key) {
        return inline.push(table.into_inline_table());
    }
    let comments = document.trailing().as_str().unwrap_or_default().trim_end().to_owned();
    document.set_trailing("");
    table
        .decor_mut()
        .set_prefix(comments.clone() + if comments.is_empty() { "\n" } else { "\n\n" });
    table.set_position(Some(isize::MAX));
    if let Item::ArrayOfTables(all) = document.entry(key).or_insert(ArrayOfTables::new().into()) {
        all.push(table);
    }
}
