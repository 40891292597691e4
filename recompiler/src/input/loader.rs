//! What a game does to get from its files to its bytecode.

use super::{GameData, InputFile, Log, Source};
use crate::{Diagnostic, Error, Tool};

/// Reads a game's files. If each script is a file, offer [`LooseFiles`](super::LooseFiles).
///
/// Shared code walks the folders, assembles `.evasm` files, and asks every game about each other
/// file. The one game that claims files then loads them.
pub trait Loader: Sync {
    /// What users can give, to follow "give": "the folder of Toy Quest, or its .toy files".
    fn accepted(&self) -> String;

    /// Whether the file is this game's. `head` is its first 512 bytes, or none if it is unreadable.
    /// What `load` needs to know of it can be left in its `extras`.
    fn recognise(&self, file: &mut InputFile, head: &[u8]) -> Evidence;

    /// Fills `data` from the claimed and the assembled files, which are sorted by path.
    ///
    /// A bad file is given to `log` and left out; `?` on the result ends a strict run. To leave
    /// `data` without sources means that there is no game. `progress` takes bytes done and in all.
    fn load(
        &self,
        files: &[InputFile],
        data: &mut GameData,
        log: &mut Log,
        progress: &dyn Fn(u64, u64),
    ) -> Result<(), Error>;

    /// Sees all claimed files before the game is chosen, to give up those that mean nothing alone.
    fn review(&self, _files: &mut Vec<InputFile>) {}

    /// For a file whose content no game knows: how to convert it, if it may hold this game.
    fn advise(&self, _file: &InputFile, _head: &[u8]) -> Option<Diagnostic> {
        None
    }

    /// The extension under which a source is a file of its own, if it can be. `extract` needs one.
    fn script_extension(&self) -> Option<&str> {
        None
    }

    /// Whether the sources came file by file, so that the user may have picked only some.
    fn is_piecemeal(&self, _data: &GameData) -> bool {
        self.script_extension().is_some()
    }

    /// What `list` shows.
    fn contents<'a>(&self, data: &'a GameData) -> Contents<'a> {
        let rows = data.sources.iter().map(|source| (source, Vec::new())).collect();
        Contents { noun: "script", rows, counts: None }
    }

    /// Lines about the whole input, for `list` and for the commands that work on a whole game.
    fn summary(&self, _data: &GameData) -> Option<String> {
        None
    }

    /// A line that every command shows.
    fn note(&self, _data: &GameData) -> Option<&str> {
        None
    }
}

impl Tool for dyn Loader {
    const NAME: &'static str = "reader for its files";
}

/// Why a file is taken for a game's. The strongest claim wins, and among equals the first game's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    None,
    /// Only the name fits, so the file is probably damaged. `load` says how.
    Name,
    Content,
}

/// The table that `list` prints.
pub struct Contents<'a> {
    /// What a row is: "script".
    pub noun: &'static str,
    /// Each source, and what is shown besides its name, size and origin.
    pub rows: Vec<(&'a Source, Facts<'a>)>,
    /// The [summary](Loader::summary) as data, for JSON.
    pub counts: Option<Vec<Facts<'a>>>,
}

/// Values with their keys.
pub type Facts<'a> = Vec<(&'static str, Fact<'a>)>;

#[derive(serde::Serialize)]
#[serde(untagged)]
pub enum Fact<'a> {
    /// A column of the table. One named `scripts` is also added up.
    Count(Option<usize>),
    /// Shown in JSON only.
    Text(Option<&'a str>),
    /// Further names of the source.
    Aliases(Vec<&'a str>),
}
