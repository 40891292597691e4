//! A range of a file or of an unpacked block, read only when asked.

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::path::Path;
use std::rc::Rc;

use super::disc::SECTOR;
use crate::input::unreadable;
use crate::{Diagnostic, Place};

trait Medium: Read + Seek {}
impl<T: Read + Seek> Medium for T {}

#[derive(Clone)]
pub struct Extent {
    medium: Rc<RefCell<dyn Medium>>,
    start: u64,
    pub size: u64,
    /// In a raw image: the size of a stored sector, and where its data starts.
    raw: Option<(u64, u64)>,
}

impl Extent {
    pub fn open(path: &Path) -> Result<Self, Diagnostic> {
        let open = || -> io::Result<Self> {
            let file = File::open(path)?;
            let size = file.metadata()?.len();
            Ok(Extent { medium: Rc::new(RefCell::new(file)), start: 0, size, raw: None })
        };
        open().map_err(|cause| unreadable(path, &cause))
    }

    /// As much of this range as lies inside.
    pub fn slice(&self, offset: u64, size: u64) -> Extent {
        let offset = offset.min(self.size);
        let size = size.min(self.size - offset);
        Extent { start: self.start + offset, size, ..self.clone() }
    }

    /// The data of a whole file's sectors, each of which takes `stride` bytes and has it at `start`.
    pub fn sectors(&self, stride: u64, start: u64) -> Extent {
        let last = (self.size % stride).saturating_sub(start).min(SECTOR);
        let raw = (stride != SECTOR).then_some((stride, start));
        Extent { size: self.size / stride * SECTOR + last, raw, ..self.clone() }
    }

    /// The bytes of [`slice`](Self::slice). The caller bounds `size`.
    pub fn read(&self, offset: u64, size: u64) -> Result<Vec<u8>, Diagnostic> {
        let part = self.slice(offset, size);
        let mut bytes = vec![0; part.size as usize];
        let read = part.fill(&mut bytes);
        read.map(|()| bytes).map_err(|cause| {
            Diagnostic::error("unreadable", format!("it cannot be read: {cause}"))
                .at(Place::Offset(offset))
                .help("check the drive, or copy the file again")
        })
    }

    fn fill(&self, mut bytes: &mut [u8]) -> io::Result<()> {
        let (mut medium, mut at) = (self.medium.borrow_mut(), self.start);
        while !bytes.is_empty() {
            let (position, run) = match self.raw {
                Some((stride, start)) => {
                    (at / SECTOR * stride + start + at % SECTOR, (SECTOR - at % SECTOR) as usize)
                }
                None => (at, usize::MAX),
            };
            let (now, later) = bytes.split_at_mut(run.min(bytes.len()));
            medium.seek(SeekFrom::Start(position))?;
            medium.read_exact(now)?;
            (at, bytes) = (at + now.len() as u64, later);
        }
        Ok(())
    }

    pub fn content(&self) -> Result<Content, Diagnostic> {
        Ok(Content::of(&self.read(0, 4)?))
    }
}

impl From<Vec<u8>> for Extent {
    fn from(bytes: Vec<u8>) -> Self {
        let size = bytes.len() as u64;
        Extent { medium: Rc::new(RefCell::new(Cursor::new(bytes))), start: 0, size, raw: None }
    }
}

/// What the first four bytes say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    Archive,
    Stream,
    Script,
    Other,
}

impl Content {
    pub fn of(head: &[u8]) -> Content {
        match head {
            [b'K', b'o', b'd', b's', ..] => Content::Archive,
            [b'S', b'L', b'Z' | b'E', ..] => Content::Stream,
            [b'E', b'V', b'D', 1, ..] => Content::Script,
            _ => Content::Other,
        }
    }
}

/// An error at an offset in an extent. The walk adds the file and the path inside it.
pub fn damaged(code: &'static str, offset: u64, cause: impl Into<String>) -> Diagnostic {
    Diagnostic::error(code, cause).at(Place::Offset(offset)).help("copy it from the disc again")
}
