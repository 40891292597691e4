//! Keeps a large game's code in a temporary file, from its translation until it is written.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, PoisonError};

use crate::Error;
use crate::pipeline::Unit;

/// So much code stays in memory, which is all of most games'.
const HELD_BYTES: usize = 32 << 20;

/// The ends of module files. [`Files`](super::Files) has only their headings.
#[derive(Default)]
pub struct Spool(Mutex<Contents>);

#[derive(Default)]
struct Contents {
    seen_bytes: usize,
    file: Option<File>,
    /// Offset and length, by [`module_path`].
    places: BTreeMap<String, (u64, usize)>,
}

/// Where a unit's file is, in its crate.
pub(super) fn module_path(unit: &Unit) -> String {
    format!("src/code/{}.rs", unit.name)
}

impl Spool {
    /// Takes a unit's text, once enough is held, and drops its line map.
    pub fn take(&self, unit: &mut Unit) -> Result<(), Error> {
        unit.module.excerpts = Vec::new();
        let mut contents = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        contents.seen_bytes += unit.module.text.len();
        if contents.seen_bytes > HELD_BYTES {
            let text = std::mem::take(&mut unit.module.text);
            contents.add(module_path(unit), &text).map_err(Error::io(&std::env::temp_dir()))?;
        }
        Ok(())
    }

    /// The whole of the file at `path`, given what is held of it.
    pub(super) fn complete(&self, path: &str, held: &str) -> Result<Vec<u8>, Error> {
        let (mut bytes, in_crate) = (held.as_bytes().to_vec(), path.rfind("src/").unwrap_or(0));
        let Contents { file, places, .. } =
            &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let (Some(file), Some(&(offset, length))) = (file, places.get(&path[in_crate..])) {
            bytes.resize(held.len() + length, 0);
            file.seek(SeekFrom::Start(offset))
                .and_then(|_| file.read_exact(&mut bytes[held.len()..]))
                .map_err(Error::io(&std::env::temp_dir()))?;
        }
        Ok(bytes)
    }
}

impl Contents {
    fn add(&mut self, path: String, text: &str) -> io::Result<()> {
        let file = match &mut self.file {
            Some(file) => file,
            none => none.insert(tempfile::tempfile()?),
        };
        self.places.insert(path, (file.seek(SeekFrom::End(0))?, text.len()));
        file.write_all(text.as_bytes())
    }
}

#[test]
fn a_file_is_the_same_whether_or_not_its_text_was_taken() {
    let (spool, texts) = (Spool::default(), ["a".repeat(HELD_BYTES), "b\n".into(), "é".into()]);
    let units = Vec::from_iter(texts.iter().enumerate().map(|(number, text)| {
        let mut unit = Unit {
            name: format!("m{number}"),
            hash: evrecomp_runtime::ContentHash(0),
            sources: Vec::new(),
            is_patched: false,
            bytes: 0,
            commands: 0,
            module: crate::emit::Module { text: text.clone(), ..Default::default() },
        };
        spool.take(&mut unit).unwrap();
        unit
    }));
    assert_eq!(Vec::from_iter(units.iter().map(|it| it.module.text.len())), [HELD_BYTES, 0, 0]);
    for (unit, text) in units.iter().zip(texts) {
        let (path, held) = (module_path(unit), format!("// x\n{}", unit.module.text));
        let whole = spool.complete(&format!("shards/007/{path}"), &held).unwrap();
        assert!(whole == format!("// x\n{text}").as_bytes());
    }
    assert_eq!(spool.complete("src/lib.rs", "own").unwrap(), b"own");
}
