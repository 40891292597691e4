//! Files that the user names as outputs, and what they may replace.
//!
//! Without `--force`, an output replaces only an empty file, what it wrote itself, or a trace or
//! the like that a command makes anew. A file that is being read is never replaced.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::write::{Draft, Stdout, folder_of, real_path};

/// A file to write. `-` is standard output.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Output {
    /// Not a `PathBuf`, which serde takes only as UTF-8.
    path: OsString,
    force: bool,
    /// How the files begin that can be made again.
    disposable: Option<String>,
    /// The length and time of the file as this output last left it.
    written: Option<(u64, SystemTime)>,
}

/// Content that is being written to an [`Output`]. A file has none of it until `finish`.
pub struct Writer<'a> {
    output: &'a mut Output,
    sink: Sink,
}

enum Sink {
    Stream(Box<dyn Write>),
    File(Draft),
}

impl Output {
    /// With `force` it replaces any file that is neither read-only nor being read.
    pub fn new(path: impl Into<PathBuf>, force: bool) -> Output {
        Output { path: path.into().into(), force, disposable: None, written: None }
    }

    /// Lets it replace a file that begins with `mark`.
    pub fn replacing(self, mark: &str) -> Output {
        Output { disposable: Some(mark.into()), ..self }
    }

    /// As the user gave it.
    pub fn path(&self) -> &Path {
        self.path.as_ref()
    }

    /// Whether this is a pipe, a device or an open file, which is added to and never replaced.
    pub fn is_stream(&self) -> bool {
        let path = self.path();
        ["-", "/dev/stdout", "/dev/stderr"].iter().any(|name| self.path == *name)
            || path.starts_with("/dev/fd")
            || path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
    }

    /// Refuses an output that cannot be written, or that is one of the files `in_use`.
    pub fn check<'a>(&self, in_use: impl IntoIterator<Item = &'a Path>) -> io::Result<()> {
        if self.is_stream() {
            return Ok(());
        }
        let (real, existing) = (real_path(self.path()), self.path().metadata().ok());
        let cause = if existing.as_ref().is_some_and(|found| found.is_dir()) {
            "this is a folder; name a file".into()
        } else if in_use.into_iter().any(|other| real_path(other) == real) {
            "this file is being read or written already; write to another".into()
        } else if existing.is_some_and(|found| found.permissions().readonly()) {
            "the file is read-only; write to another".into()
        } else if !folder_of(&real).is_dir() {
            "its folder does not exist".into()
        } else if let Err(error) = Draft::new(&real) {
            format!("its folder cannot be written to: {}", error.kind())
        } else {
            return Ok(());
        };
        Err(io::Error::other(cause))
    }

    /// Refuses now, to spare the wait, a file in the way that does not even begin with `beginning`.
    ///
    /// One that does may turn out to hold just what is written, and is refused only if it does not.
    pub fn check_way(&self, beginning: Option<&[u8]>) -> io::Result<()> {
        match self.is_stream() || self.is_free() || beginning.is_some_and(|it| self.begins(it)) {
            true => Ok(()),
            false => Err(in_the_way()),
        }
    }

    /// Writes the whole content. A file in the way is [`ErrorKind::AlreadyExists`].
    pub fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        let mut writer = self.writer()?;
        writer.write_all(bytes)?;
        writer.finish()
    }

    /// Like [`write`](Self::write), for what must not be lost: if a file is in the way, this
    /// output becomes the first of `NAME-2.EXT`, `NAME-3.EXT` and so on that is free.
    pub fn write_or_move_on(&mut self, bytes: &[u8]) -> io::Result<()> {
        let first = self.path().to_owned();
        for number in 2u64.. {
            // Even equal bytes, if another wrote them, are that one's to go on with.
            match self.check_way(None).and_then(|()| self.put(bytes)) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                done => return done,
            }
            let mut name = first.file_stem().unwrap_or_default().to_owned();
            name.push(format!("-{number}"));
            first.extension().inspect(|extension| name.extend([".".as_ref(), *extension]));
            *self = Output::new(first.with_file_name(name), false);
        }
        Err(in_the_way())
    }

    /// For content that does not fit in memory.
    pub fn writer(&mut self) -> io::Result<Writer<'_>> {
        self.check([])?;
        let sink = if self.path == "-" {
            Sink::Stream(Box::new(Stdout))
        } else if self.is_stream() {
            Sink::Stream(Box::new(File::options().append(true).open(self.path())?))
        } else {
            Sink::File(Draft::new(self.path())?)
        };
        Ok(Writer { output: self, sink })
    }

    fn put(&mut self, bytes: &[u8]) -> io::Result<()> {
        let mut writer = self.writer()?;
        writer.write_all(bytes)?;
        writer.publish()
    }

    fn is_free(&self) -> bool {
        let Ok(found) = self.path().metadata() else { return true };
        match self.written {
            // `--force` was about the file at the start, not about what another has put there since.
            Some(written) => found.modified().is_ok_and(|time| (found.len(), time) == written),
            None => {
                self.force
                    || found.len() == 0
                    || self.disposable.as_ref().is_some_and(|mark| self.begins(mark.as_bytes()))
            }
        }
    }

    fn begins(&self, mark: &[u8]) -> bool {
        let mut head = vec![0; mark.len()];
        File::open(self.path()).and_then(|mut file| file.read_exact(&mut head)).is_ok()
            && head == mark
    }
}

impl Writer<'_> {
    /// Puts the file in place, unless one with the same bytes is there.
    pub fn finish(mut self) -> io::Result<()> {
        if let Sink::File(draft) = &mut self.sink
            && let Ok(old) = File::open(self.output.path())
            && are_equal(&old, &mut draft.file)?
        {
            return Ok(());
        }
        self.publish()
    }

    fn publish(self) -> io::Result<()> {
        let draft = match self.sink {
            Sink::Stream(mut stream) => return stream.flush(),
            Sink::File(draft) => draft,
        };
        let exists = self.output.path().exists();
        self.output.check_way(None)?;
        let file = draft.publish(exists).map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists => in_the_way(),
            _ => error,
        })?;
        file.sync_all()?;
        let written = file.metadata()?;
        self.output.written = Some((written.len(), written.modified()?));
        Ok(())
    }

    fn sink(&mut self) -> &mut dyn Write {
        match &mut self.sink {
            Sink::Stream(stream) => stream,
            Sink::File(draft) => &mut draft.file,
        }
    }
}

impl Write for Writer<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.sink().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.sink().flush()
    }
}

fn are_equal(old: &File, new: &mut File) -> io::Result<bool> {
    if old.metadata()?.len() != new.metadata()?.len() {
        return Ok(false);
    }
    new.rewind()?;
    let (mut old, mut part) = (BufReader::new(old), Vec::new());
    while let chunk @ [_, ..] = old.fill_buf()? {
        part.resize(chunk.len(), 0);
        new.read_exact(&mut part)?;
        if part != chunk {
            return Ok(false);
        }
        old.consume(part.len());
    }
    Ok(true)
}

fn in_the_way() -> io::Error {
    let cause = "this file exists, with other content\n  \
                 help: name another file, or pass --force to replace it";
    io::Error::new(ErrorKind::AlreadyExists, cause)
}
