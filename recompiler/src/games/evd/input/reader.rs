//! Feeds each kind of input file to the walk.

use std::collections::BTreeMap;

use super::disc::{self, EntryId};
use super::extent::{Content, Extent, damaged};
use super::folder::index_beside;
use super::index::{Detached, Index};
use super::kods::Header;
use super::library::Library;
use super::trail::{Root, Trail};
use super::walk::walk;
use super::{format, image, limits};
use crate::games::evd::MAX_FILE_BYTES;
use crate::input::{InputFile, Log};
use crate::{Diagnostic, Error};

pub struct Reader<'a> {
    pub library: Library,
    log: &'a mut Log,
    work: u64,
}

impl<'a> Reader<'a> {
    pub fn new(log: &'a mut Log) -> Self {
        Reader { library: Library::default(), log, work: 0 }
    }

    pub fn script(&mut self, file: &InputFile) -> Result<(), Error> {
        let Some(bytes) = self.log.accept(file.bytes(MAX_FILE_BYTES as u64))? else {
            return Ok(());
        };
        self.library.add(file.stem(), file.path.display().to_string(), bytes, self.log).map(drop)
    }

    /// A Kods, SLZ or SLE file.
    pub fn container(&mut self, file: &InputFile) -> Result<(), Error> {
        self.file(file, Root::Loose(file.stem()), None)
    }

    /// A bare payload, whose header is the file beside it.
    pub fn payload(&mut self, file: &InputFile) -> Result<(), Error> {
        let Some(path) = format::header_of(&file.path) else { return self.container(file) };
        let header = Extent::open(&path)
            .and_then(|extent| Header::parse(&extent).map_err(|e| e.in_file(path.display())));
        self.log.was_read(&path);
        let Some(header) = self.log.accept(header)? else { return Ok(()) };
        self.file(file, Root::Loose(file.stem()), Some(header.into()))
    }

    pub fn image(&mut self, file: &InputFile, progress: &dyn Fn(u64)) -> Result<(), Error> {
        let name = file.path.display().to_string();
        let opened = self.log.accept(Extent::open(&file.path))?;
        let Some((image, sector)) = opened.as_ref().and_then(image::open) else { return Ok(()) };
        let table = disc::entries(&image, sector).map_err(|error| error.in_file(&name));
        let mut entries = BTreeMap::new();
        for entry in self.log.accept(table)?.unwrap_or_default() {
            let (id, end) = (entry.id.0, entry.start + entry.size);
            if end <= image.size {
                entries.insert(entry.id, image.slice(entry.start, entry.size));
                continue;
            }
            let cause = format!("entry {id} ends at {end:#x}, past the end of the image");
            self.log.add(damaged("truncated", image.size, cause).in_file(&name))?;
        }
        let total: u64 = entries.values().map(|entry| entry.size).sum();
        let share = |done: u64| u128::from(done) * u128::from(file.size) / u128::from(total.max(1));
        let index = entries.get(&EntryId::INDEX).map(|extent| Index::open(&name, extent));
        let mut index = index.map(|index| self.log.accept(index)).transpose()?.flatten();
        let mut done = 0;
        for (&id, extent) in &entries {
            if let Some(headers) = self.headers(id, &name, &mut index)? {
                self.walk(Trail::new(&name, Root::Entry(id)), extent, headers)?;
            }
            done += extent.size;
            progress(share(done) as u64);
        }
        Ok(())
    }

    /// The entries of an extraction folder. `advance` is told of each file that is done.
    pub fn folder(
        &mut self,
        entries: &BTreeMap<EntryId, &InputFile>,
        advance: &dyn Fn(&InputFile),
    ) -> Result<(), Error> {
        let given = entries.get(&EntryId::INDEX).map(|file| file.path.clone());
        let path = given.or_else(|| {
            let (_, file) = entries.iter().find(|(id, _)| id.needs_index())?;
            index_beside(&file.path)
        });
        let index =
            path.as_ref().map(|path| Index::open(&path.to_string_lossy(), &Extent::open(path)?));
        let mut index = index.map(|index| self.log.accept(index)).transpose()?.flatten();
        path.inspect(|path| self.log.was_read(path));
        for (&id, file) in entries {
            if let Some(headers) = self.headers(id, &file.path.to_string_lossy(), &mut index)? {
                self.file(file, Root::Entry(id), headers)?;
            }
            advance(file);
        }
        Ok(())
    }

    /// `None` if the entry is not to be walked, else its detached headers, if it has any.
    fn headers(
        &mut self,
        id: EntryId,
        file: &str,
        index: &mut Option<Index>,
    ) -> Result<Option<Option<Detached>>, Error> {
        match index {
            _ if id == EntryId::TABLE || id == EntryId::INDEX => Ok(None),
            _ if !id.needs_index() => Ok(Some(None)),
            Some(index) => index.headers(id, self.log).map(Some),
            None => {
                let cause = format!(
                    "entry {} has its header in entry 5, which is missing or damaged",
                    id.0
                );
                let help = "give a whole disc image, or put the tool's file 0005_* beside this one";
                self.log.add(Diagnostic::error("no-header", cause).in_file(file).help(help))?;
                Ok(None)
            }
        }
    }

    fn file(
        &mut self,
        file: &InputFile,
        root: Root,
        headers: Option<Detached>,
    ) -> Result<(), Error> {
        let Some(extent) = self.log.accept(Extent::open(&file.path))? else { return Ok(()) };
        let promised = format::by_name(&file.path).is_some();
        if promised && headers.is_none() && extent.content() == Ok(Content::Other) {
            let cause = "the file does not begin with Kods, SLZ, SLE or EVD";
            return self.log.add(damaged("unrecognised", 0, cause).in_file(file.path.display()));
        }
        self.walk(Trail::new(file.path.display(), root), &extent, headers)
    }

    fn walk(
        &mut self,
        trail: Trail,
        extent: &Extent,
        headers: Option<Detached>,
    ) -> Result<(), Error> {
        let origin = trail.origin();
        self.work += walk(trail, extent, headers, &mut self.library, self.log)?;
        if self.work <= limits::TOTAL_WORK {
            return Ok(());
        }
        let cause = format!("the input unpacks past the limit of {} GiB", limits::TOTAL_WORK >> 30);
        let too_large = Diagnostic::error("too-large", cause).in_file(origin);
        Err(self.log.fail(too_large.help("give one disc at a time")))
    }
}
