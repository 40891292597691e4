//! Finds the game files among the inputs, in an order that the file system does not affect.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::file::{InputFile, has_extension, is_clutter, not_a_file};
use super::log::{Log, unreadable};
use super::{Evidence, LoadOptions, Loader, assembly, foreign, limits};
use crate::{Diagnostic, Error, Game, Place};

const HEAD_BYTES: u64 = 512;

/// A game, and the files that are its own.
pub struct Claim {
    pub game: Game,
    pub loader: &'static dyn Loader,
    pub files: Vec<InputFile>,
}

#[derive(Default)]
pub struct Found {
    pub claims: Vec<Claim>,
    /// Why files in folders were passed over, in case there is nothing else.
    pub hints: Vec<Diagnostic>,
    /// Real paths, so that what is given twice, or linked to, is read once.
    seen: HashSet<PathBuf>,
}

fn is_assembly(path: &Path) -> bool {
    has_extension(path, &["evasm"])
}

impl Found {
    pub fn new(options: &LoadOptions<'_>) -> Result<Self, Diagnostic> {
        let other = options.game.iter().filter(|game| !options.games.contains(game));
        let claim = |&game: &Game| Ok(Claim { game, loader: game.tool()?, files: Vec::new() });
        let claims = other.chain(options.games).map(claim).collect::<Result<_, Diagnostic>>()?;
        Ok(Found { claims, ..Found::default() })
    }

    pub fn accepted(&self) -> String {
        Vec::from_iter(self.claims.iter().map(|claim| claim.loader.accepted())).join(", or ")
    }

    pub fn search(&mut self, inputs: &[PathBuf], log: &mut Log) -> Result<(), Error> {
        let mut folders = Vec::new();
        for input in inputs {
            match fs::metadata(input) {
                Ok(metadata) if metadata.is_dir() => folders.push(input),
                Ok(metadata) if metadata.is_file() => self.add_file(input, true, log)?,
                Ok(_) => log.add(not_a_file(input))?,
                Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
                    return Err(log.fail(self.missing(input)));
                }
                Err(cause) => log.add(unreadable(input, &cause))?,
            }
        }
        for folder in folders {
            self.add_folder(folder, limits::FOLDER_ENTRIES, log)?;
        }
        for claim in &mut self.claims {
            claim.files.sort_by(|a, b| a.path.cmp(&b.path));
            claim.loader.review(&mut claim.files);
        }
        Ok(())
    }

    fn missing(&self, path: &Path) -> Diagnostic {
        let help = format!(
            "evrecomp comes with no game data; put your own copy at {}: {}",
            std::path::absolute(path).as_deref().unwrap_or(path).display(),
            self.accepted()
        );
        Diagnostic::error("missing", "there is no such file or folder")
            .in_file(path.display())
            .help(help)
    }

    /// The strongest claim on the file, and the index of the game that makes it.
    fn recognise(&self, file: &mut InputFile, head: &[u8]) -> (Evidence, usize) {
        let all = self.claims.iter().map(|claim| claim.loader.recognise(file, head)).zip(0..);
        all.fold((Evidence::None, 0), |best, next| if next.0 > best.0 { next } else { best })
    }

    fn is_named_like_data(&self, path: &Path) -> bool {
        is_assembly(path)
            || self.recognise(&mut InputFile::new(path, false), &[]).0 > Evidence::None
    }

    fn add_folder(&mut self, folder: &Path, most: usize, log: &mut Log) -> Result<(), Error> {
        let mut entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
        // The folder itself, and the end, take a turn each.
        for _ in 0..most + 2 {
            let entry = match entries.next() {
                None => return Ok(()),
                Some(Ok(entry)) => entry,
                Some(Err(error)) => {
                    let path = error.path().unwrap_or(folder);
                    let matters = path == folder || self.is_named_like_data(path);
                    match error.io_error() {
                        _ if error.depth() > 0 && is_clutter(path) => {}
                        Some(cause) if matters => log.add(unreadable(path, cause))?,
                        Some(cause) if path.is_dir() => log.add(Diagnostic {
                            severity: crate::Severity::Warning,
                            ..unreadable(path, cause)
                        })?,
                        _ => {}
                    }
                    continue;
                }
            };
            let wanted = entry.depth() == 0 || !is_clutter(entry.path());
            if entry.file_type().is_dir() {
                let real = entry.path().canonicalize().unwrap_or_else(|_| entry.path().into());
                let is_output = entry.depth() > 0 && entry.path().join("CACHEDIR.TAG").exists();
                match wanted && !is_output && self.seen.insert(real) {
                    true => log.was_read(entry.path()),
                    false => entries.skip_current_dir(),
                }
            } else if wanted && entry.file_type().is_file() {
                self.add_file(entry.path(), false, log)?;
            }
        }
        let cause = format!("it holds more than {most} files and folders");
        let help = "give the folder that holds just the game";
        Err(log.fail(Diagnostic::error("too-many", cause).in_file(folder.display()).help(help)))
    }

    fn add_file(&mut self, path: &Path, named: bool, log: &mut Log) -> Result<(), Error> {
        // A link's own name counts, since a script is named after its file.
        let real = path.canonicalize().unwrap_or_else(|_| path.into());
        if !self.seen.insert(real.join(path.file_name().unwrap_or_default())) {
            return Ok(());
        }
        let mut file = InputFile::new(path, named);
        let owner = if is_assembly(path) {
            let games = Vec::from_iter(self.claims.iter().map(|claim| claim.game));
            file.assembled = assembly::assemble(path, &games, log)?.map(Box::new);
            file.assembled.as_ref().and_then(|it| games.iter().position(|&game| game == it.game))
        } else {
            match self.owner(&mut file) {
                Err(error) if named || self.is_named_like_data(path) => log.accept(Err(error))?,
                Ok(Some(owner)) => Some(owner),
                passed_over => {
                    self.hints.extend(passed_over.err());
                    return Ok(());
                }
            }
        };
        log.was_read(path);
        if let Some(owner) = owner {
            self.claims[owner].files.push(file);
        }
        Ok(())
    }

    /// The index of the file's game, `None` for an unrelated file, or why it cannot be used.
    fn owner(&self, file: &mut InputFile) -> Result<Option<usize>, Diagnostic> {
        let mut head = Vec::with_capacity(HEAD_BYTES as usize);
        File::open(&file.path)
            .and_then(|opened| opened.take(HEAD_BYTES).read_to_end(&mut head))
            .map_err(|cause| unreadable(&file.path, &cause))?;
        let (evidence, owner) = self.recognise(file, &head);
        if evidence == Evidence::Content || evidence == Evidence::Name && !file.named {
            return Ok(Some(owner));
        }
        let of_games = || self.claims.iter().find_map(|claim| claim.loader.advise(file, &head));
        let error = match foreign::advise(&file.path, &head).or_else(of_games) {
            Some(advice) => advice,
            None if evidence == Evidence::Name => return Ok(Some(owner)),
            None if !file.named => return Ok(None),
            None => {
                let cause =
                    if head.is_empty() { "the file is empty" } else { "this is no game file" };
                let error = Diagnostic::error("unrecognised", cause).at(Place::Offset(0));
                error.help(format!("give {}", self.accepted()))
            }
        };
        Err(error.in_file(file.path.display()))
    }
}

/// With a small limit, since a million files take too long to make.
#[test]
fn a_folder_may_hold_just_so_many_entries() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("a")).unwrap();
    ["a/b", "c"].iter().for_each(|name| fs::write(folder.path().join(name), "").unwrap());
    let search = |most| Found::default().add_folder(folder.path(), most, &mut Log::new(false));
    assert!(search(3).is_ok());
    assert!(search(2).unwrap_err().to_string().contains("more than 2 files"));
}
