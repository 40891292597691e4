//! The container parsers on bytes in memory, for tests and fuzz targets.

use super::disc::EntryId;
use super::extent::{Content, Extent};
use super::kods::Header;
use super::names;
use super::reader::Reader;
use super::trail::{Root, Step, Trail};
use super::walk::{Visitor, walk};
use crate::input::{Loaded, Log};
use crate::{Diagnostic, Error};

/// Something in a container that is not itself one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Leaf {
    /// Such as `4/z0/1`.
    pub path: String,
    pub is_script: bool,
    pub bytes: Vec<u8>,
}

impl Visitor for Vec<Leaf> {
    const EVERYTHING: bool = true;

    fn leaf(&mut self, trail: &Trail, bytes: Vec<u8>, _: &mut Log) -> Result<(), Error> {
        let in_slot = matches!(trail.steps.last(), Some(Step::Slot { .. }));
        if !in_slot || bytes.iter().any(|&byte| byte != 0) {
            let is_script = Content::of(&bytes) == Content::Script;
            self.push(Leaf { path: trail.to_string(), is_script, bytes });
        }
        Ok(())
    }
}

/// Everything in a Kods, SLZ or SLE file, or in a bare payload with this header.
pub fn unpack(bytes: &[u8], header: Option<&[u8]>) -> (Vec<Leaf>, Vec<Diagnostic>) {
    let header = match header.map(|header| Header::parse(&header.to_vec().into())).transpose() {
        Ok(header) => header.map(Into::into),
        Err(diagnostic) => return (Vec::new(), vec![diagnostic]),
    };
    let (mut leaves, mut log) = (Vec::new(), Log::new(false));
    let trail = Trail::new("memory", Root::Loose(String::new()));
    match walk(trail, &bytes.to_vec().into(), header, &mut leaves, &mut log) {
        Err(Error::Input(diagnostics)) => (leaves, diagnostics),
        _ => (leaves, log.finish()),
    }
}

/// The game on a disc with these numbered entries.
pub fn load_entries(entries: &[(u16, &[u8])]) -> Result<Loaded, Error> {
    let entries = entries.iter().map(|&(id, bytes)| (EntryId(id), Extent::from(bytes.to_vec())));
    let mut log = Log::new(false);
    let mut reader = Reader::new(&mut log);
    reader.disc("memory", &entries.collect(), &|_| {})?;
    match reader.finish() {
        Some(loaded) => Ok(Loaded { diagnostics: log.finish(), ..loaded }),
        None => Err(log.fail(Diagnostic::error("no-scripts", "the disc has no scripts"))),
    }
}

/// The start name of a script at a path such as `186/516/5/z0/0`.
pub fn start_name(path: &str) -> Option<String> {
    let mut parts = path.split('/');
    let mut trail = Trail::new("", Root::Entry(EntryId(parts.next()?.parse().ok()?)));
    for part in parts {
        trail.steps.push(match part.strip_prefix('z') {
            Some(index) => Step::Block { index: index.parse().ok()?, only: false },
            None => Step::Slot { number: part.parse().ok()?, aliases: Vec::new(), has_ids: false },
        });
    }
    names::start_name(&trail).map(|start| start.name)
}
