//! The folder in which driver programs are built and kept.
//!
//! A program is named after its content, and a link file leads from a key to it. Whatever is
//! missing or damaged is built again.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use evrecomp_runtime::ContentHash;

use crate::Error;
use crate::output::write_if_changed;

/// The user's folder may hold anything, so all that is written or removed lies below this one.
const OWN_FOLDER: &str = "evrecomp-drivers";

/// Makes backup tools, and evrecomp's own search for scripts, pass over the folder.
const CACHEDIR_TAG: &str = "Signature: 8a477f597d28d172789f06886806bc55\n";

/// How many programs and links are kept. The least recently used go first.
const KEPT_PROGRAMS: usize = 24;
const KEPT_LINKS: usize = 10 * KEPT_PROGRAMS;

/// What builds may leave for later ones: some times what the largest game needs.
const KEPT_WORK_BYTES: u64 = 4 << 30;

pub struct Cache {
    root: PathBuf,
    /// The versions of the dependencies that this release was tested with.
    pub(crate) lock_file: &'static str,
}

impl Cache {
    /// The folder in `EVRECOMP_CACHE`, or else the user's cache folder.
    pub fn open(lock_file: &'static str) -> Result<Cache, Error> {
        let chosen =
            std::env::var_os("EVRECOMP_CACHE").filter(|path| !path.is_empty()).map(PathBuf::from);
        let root = chosen.or_else(|| Some(dirs::cache_dir()?.join("evrecomp")));
        let missing =
            || Error::Driver("there is no cache folder; name one in EVRECOMP_CACHE".into());
        Cache::at(&root.ok_or_else(missing)?, lock_file)
    }

    pub fn at(folder: &Path, lock_file: &'static str) -> Result<Cache, Error> {
        let root = std::path::absolute(folder).map_err(Error::io(folder))?.join(OWN_FOLDER);
        write_if_changed(&root.join("CACHEDIR.TAG"), CACHEDIR_TAG.as_bytes()).map_err(|error| {
            Error::Driver(format!("{error}\n  help: name another folder in EVRECOMP_CACHE"))
        })?;
        Ok(Cache { root, lock_file })
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.root
    }

    /// Keeps other processes from building until the result is dropped.
    pub(crate) fn lock(&self, on_wait: impl FnOnce()) -> Result<File, Error> {
        let path = self.root.join("lock");
        let lock = File::create(&path).map_err(Error::io(&path))?;
        if lock.try_lock().is_err() {
            on_wait();
            lock.lock().map_err(Error::io(&path))?;
        }
        Ok(lock)
    }

    /// Where to build, emptied if it has grown too large or was another `toolchain`'s.
    pub(crate) fn work_folder(&self, toolchain: &str) -> PathBuf {
        let work = self.root.join("work");
        let sizes = walkdir::WalkDir::new(&work).into_iter().flatten().flat_map(|e| e.metadata());
        if sizes.map(|found| found.len()).sum::<u64>() > KEPT_WORK_BYTES
            || fs::read_to_string(work.join("toolchain")).ok().as_deref() != Some(toolchain)
        {
            _ = fs::remove_dir_all(&work);
        }
        work
    }

    /// The program for `key`, if it is there and whole.
    pub(crate) fn find(&self, key: ContentHash) -> Option<ContentHash> {
        let link = self.link_path(key);
        let program = fs::read_to_string(&link).ok()?.parse().ok()?;
        let path = self.program_path(program);
        // The time only orders the pruning, so a failure to set it does not matter.
        _ = File::options()
            .write(true)
            .open(link)
            .and_then(|it| it.set_modified(SystemTime::now()));
        (ContentHash::of(&fs::read(&path).ok()?) == program && can_run(&path)).then_some(program)
    }

    /// Takes in a program that has just been built for `key`. The caller holds the lock.
    pub(crate) fn keep(&self, key: ContentHash, built: &Path) -> Result<ContentHash, Error> {
        let program = ContentHash::of(&fs::read(built).map_err(Error::io(built))?);
        let (partial, path) = (self.root.join("partial"), self.program_path(program));
        self.link(key, program)?;
        fs::copy(built, &partial)
            .and_then(|_| fs::rename(&partial, &path))
            .map_err(Error::io(&path))?;
        self.prune(program);
        Ok(program)
    }

    pub(crate) fn link(&self, key: ContentHash, program: ContentHash) -> Result<(), Error> {
        write_if_changed(&self.link_path(key), program.to_string().as_bytes())
    }

    pub(crate) fn program_path(&self, program: ContentHash) -> PathBuf {
        self.root.join(format!("programs/driver-{program}{}", std::env::consts::EXE_SUFFIX))
    }

    fn link_path(&self, key: ContentHash) -> PathBuf {
        self.root.join(format!("programs/{key}.link"))
    }

    /// The hashes of the files that `path_of` names. No other file is ours to remove.
    fn list(&self, path_of: fn(&Cache, ContentHash) -> PathBuf) -> Vec<ContentHash> {
        let entries = fs::read_dir(self.root.join("programs")).into_iter().flatten().flatten();
        let hash = |path: PathBuf| {
            let hash = path.file_stem()?.to_str()?.trim_start_matches("driver-").parse().ok()?;
            (path_of(self, hash) == path).then_some(hash)
        };
        entries.filter_map(|entry| hash(entry.path())).collect()
    }

    fn prune(&self, newest: ContentHash) {
        let mut links: Vec<_> =
            self.list(Cache::link_path).into_iter().map(|key| self.link_path(key)).collect();
        links.sort_by_cached_key(|link| link.metadata().and_then(|found| found.modified()).ok());
        let mut kept = BTreeSet::from([newest]);
        for (age, link) in links.iter().rev().enumerate() {
            match fs::read_to_string(link).ok().and_then(|text| text.parse().ok()) {
                Some(program)
                    if age < KEPT_LINKS
                        && (kept.len() < KEPT_PROGRAMS || kept.contains(&program)) =>
                {
                    kept.insert(program);
                }
                _ => _ = fs::remove_file(link),
            }
        }
        let old = self.list(Cache::program_path).into_iter().filter(|hash| !kept.contains(hash));
        old.for_each(|program| _ = fs::remove_file(self.program_path(program)));
    }
}

/// A cache that was restored from an archive may have lost its modes.
fn can_run(program: &Path) -> bool {
    #[cfg(unix)]
    return program
        .metadata()
        .is_ok_and(|it| std::os::unix::fs::MetadataExt::mode(&it) & 0o100 != 0);
    #[cfg(not(unix))]
    return program.is_file();
}

#[test]
fn pruning_keeps_the_programs_used_last_and_all_that_is_not_ours() {
    let folder = tempfile::tempdir().unwrap();
    let cache = Cache::at(folder.path(), "").unwrap();
    let foreign = ["notes.link", "driver-1", "driver-notes"];
    let foreign = foreign.map(|name| cache.root.join("programs").join(name));
    foreign.iter().for_each(|path| write_if_changed(path, b"mine").unwrap());
    let built = folder.path().join("built");
    let programs: Vec<_> = (0..KEPT_PROGRAMS as u64 + 2)
        .map(|number| {
            fs::write(&built, number.to_string()).unwrap();
            let program = cache.keep(ContentHash(number), &built).unwrap();
            let link = File::options().write(true).open(cache.link_path(ContentHash(number)));
            let time = SystemTime::UNIX_EPOCH + std::time::Duration::from_secs(number);
            link.unwrap().set_modified(time).unwrap();
            cache.find(ContentHash(0));
            program
        })
        .collect();
    let gone: Vec<_> =
        (0..programs.len()).filter(|&n| !cache.program_path(programs[n]).exists()).collect();
    assert_eq!(gone, [1, 2]);
    assert!(foreign.iter().all(|path| path.exists()));
}
