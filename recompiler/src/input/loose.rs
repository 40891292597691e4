//! Games whose sources are named, and can be a file each.

use std::collections::BTreeMap;

use super::{Evidence, GameData, InputFile, Loader, Log, Source, has_extension, limits};
use crate::{Diagnostic, Error};

/// A whole [`Loader`]: each file becomes a source, magic and all, named after its stem.
pub struct LooseFiles {
    /// Without the dot.
    pub extension: &'static str,
    /// How each file begins. If this is empty, only the extension tells.
    pub magic: &'static [u8],
}

impl Loader for LooseFiles {
    fn accepted(&self) -> String {
        format!(".{} files", self.extension)
    }

    fn recognise(&self, file: &mut InputFile, head: &[u8]) -> Evidence {
        let has_name = has_extension(&file.path, &[self.extension]);
        // In a folder, a short magic alone would also claim notes that begin with it.
        match head.starts_with(self.magic) && (has_name || file.named && !self.magic.is_empty()) {
            true => Evidence::Content,
            false if has_name => Evidence::Name,
            false => Evidence::None,
        }
    }

    fn load(
        &self,
        files: &[InputFile],
        data: &mut GameData,
        log: &mut Log,
        _: &dyn Fn(u64, u64),
    ) -> Result<(), Error> {
        let mut sources = Sources::default();
        for file in files {
            let Some(bytes) = log.accept(file.bytes(limits::GAME_BYTES))? else { continue };
            let origin = file.path.display().to_string();
            if bytes.starts_with(self.magic) {
                sources.insert(Source { name: file.stem(), origin, bytes: bytes.into() }, log)?;
            } else {
                let cause = format!("the file does not begin with {}", self.magic.escape_ascii());
                let error = Diagnostic::error("unrecognised", cause).in_file(origin);
                log.add(error.help("copy it from the game again"))?;
            }
        }
        data.sources = sources.finish();
        Ok(())
    }

    fn script_extension(&self) -> Option<&str> {
        Some(self.extension)
    }
}

/// Collects sources: each name once, and within the limits of a game.
#[derive(Default)]
pub struct Sources {
    by_name: BTreeMap<String, Source>,
    bytes: u64,
}

impl Sources {
    /// Whether the source was taken. If not, the log says why.
    pub fn insert(&mut self, source: Source, log: &mut Log) -> Result<bool, Error> {
        if let Some(first) = self.by_name.get(&source.name) {
            return log.add(duplicate(first, &source)).map(|()| false);
        }
        self.bytes += source.bytes.len() as u64;
        if self.by_name.len() == limits::SCRIPTS || self.bytes > limits::GAME_BYTES {
            let (scripts, mib) = (limits::SCRIPTS, limits::GAME_BYTES >> 20);
            let cause = format!("a game may have {scripts} scripts, and {mib} MiB of them");
            let too_many = Diagnostic::error("too-many", cause).in_file(source.origin);
            return Err(log.fail(too_many.help("give fewer inputs")));
        }
        self.by_name.insert(source.name.clone(), source);
        Ok(true)
    }

    /// Sorted by name.
    pub fn finish(self) -> Vec<Source> {
        self.by_name.into_values().collect()
    }
}

fn duplicate(first: &Source, second: &Source) -> Diagnostic {
    let Source { name, origin, .. } = first;
    let diagnostic = if first.bytes == second.bytes {
        let cause = format!("two scripts are named {name}: this one is a copy of {origin}");
        Diagnostic::warning("duplicate-name", cause)
    } else {
        let cause = format!("two scripts are named {name}: {origin} is used, and this one is not");
        Diagnostic::error("duplicate-name", cause)
    };
    diagnostic.in_file(&second.origin).help("rename or remove one, or give only one as input")
}

#[test]
fn files_become_sources_by_name_and_a_bad_one_costs_only_itself() {
    let folder = tempfile::tempdir().unwrap();
    let files = [("b.toy", "TOY2"), ("c.toy", "junk"), ("a.toy", "TOY1")].map(|(name, text)| {
        std::fs::write(folder.path().join(name), text).unwrap();
        InputFile::new(&folder.path().join(name), false)
    });
    let (mut data, mut log) = (GameData::new(crate::Game::ALL[0], Vec::new()), Log::new(false));
    let toy = LooseFiles { extension: "toy", magic: b"TOY" };
    toy.load(&files, &mut data, &mut log, &|_, _| {}).unwrap();
    let sources = Vec::from_iter(data.sources.iter().map(|it| (&*it.name, &*it.bytes)));
    assert_eq!(sources, [("a", &b"TOY1"[..]), ("b", b"TOY2")]);
    assert!(log.finish().0[0].to_string().contains("c.toy: the file does not begin with TOY"));
}
