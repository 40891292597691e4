//! Finds the game among the inputs: an installation, modules as loose files, or both.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use evrecomp::input::{
    Contents, Evidence, Fact, GameData, InputFile, Loader, Log, Source, beside, has_name, read,
};
use evrecomp::kit::{GameNames, symbol_kind};
use evrecomp::{Diagnostic, Error, Place};
use evrecomp_sky_runtime::Object;

use crate::disk::{self, FIRST_MODULE, MODULE_BYTES, MODULES, TRIED};
use crate::objects;

const DIRECTORY: &str = "sky.dnr";
const DISK: &str = "sky.dsk";
const OBJECTS: &str = "sky.cpt";

/// Far more than the directory and the objects of any release take.
const SMALL_FILE_BYTES: u64 = 4 << 20;

pub struct Files;

/// Each module's origin and bytes, by its number.
type Modules = BTreeMap<u16, (String, Vec<u8>)>;

/// The module that a loose file is: `60402.bin` as the game numbers it, or `module_2.bin`.
fn loose_module(path: &Path) -> Option<u16> {
    let name = path.file_name()?.to_str()?.to_ascii_lowercase();
    (0..MODULES).find(|module| {
        name == format!("{}.bin", FIRST_MODULE + module) || name == format!("module_{module}.bin")
    })
}

fn neighbour(path: &Path, name: &str) -> Option<PathBuf> {
    beside(path, |path| has_name(path, name)).into_iter().next()
}

impl Loader for Files {
    fn accepted(&self) -> String {
        format!("the folder of Beneath a Steel Sky, with {DIRECTORY} and {DISK}")
    }

    fn recognise(&self, file: &mut InputFile, head: &[u8]) -> Evidence {
        let is = |name| has_name(&file.path, name);
        if is(DIRECTORY) && disk::directory_size(head) == Some(file.size) {
            Evidence::Content
        } else if is(DIRECTORY)
            || is(DISK)
            || is(OBJECTS) && file.named
            || loose_module(&file.path).is_some()
        {
            Evidence::Name
        } else {
            Evidence::None
        }
    }

    fn load(
        &self,
        files: &[InputFile],
        data: &mut GameData,
        log: &mut Log,
        _: &dyn Fn(u64, u64),
    ) -> Result<(), Error> {
        let (loose, installed): (Vec<_>, Vec<_>) =
            files.iter().map(|file| &*file.path).partition(|path| loose_module(path).is_some());
        let mut modules = Modules::new();
        // Any of its files stands for an installation, but objects may also come by themselves.
        let mut parts =
            installed.iter().filter(|path| !has_name(path, OBJECTS) || loose.is_empty());
        let first = parts.next().copied();
        if let Some(first) = first {
            if let Some(other) =
                parts.find(|other| other.parent() != first.parent() && !has_name(other, OBJECTS))
            {
                let cause = format!("this is a second copy of the game, after {}", first.display());
                let error = Diagnostic::error("two-games", cause).in_file(other.display());
                return Err(log.fail(error.help("give only one of their folders")));
            }
            installation(first, !loose.is_empty(), &mut modules, log)?;
        }
        let mut taken = BTreeMap::new();
        for (&path, module) in loose.iter().zip(loose.iter().filter_map(|path| loose_module(path)))
        {
            if let Some(earlier) = taken.get(&module) {
                let cause = format!("two files are module {module}: {earlier} is used");
                let error = Diagnostic::error("duplicate-name", cause).in_file(path.display());
                log.add(error.help("rename or remove one, or give only one as input"))?;
            } else if let Some(bytes) = log.accept(read(path, MODULE_BYTES as u64))? {
                taken.insert(module, path.display());
                modules.insert(module, (path.display().to_string(), bytes));
            }
        }
        for (origin, bytes) in modules.values() {
            check_table(bytes).map_or(Ok(()), |finding| log.add(finding.in_file(origin)))?;
        }
        // A source's index is its module's number, so a missing module is an empty source.
        for module in 0..modules.last_key_value().map_or(0, |last| last.0 + 1) {
            let (origin, bytes) = modules.remove(&module).unwrap_or(("missing".into(), Vec::new()));
            data.sources.push(Source {
                name: format!("module_{module}"),
                origin,
                bytes: bytes.into(),
            });
        }
        let given = installed.iter().find(|path| has_name(path, OBJECTS)).map(PathBuf::from);
        let near = || first.iter().chain(loose.first()).find_map(|path| neighbour(path, OBJECTS));
        given.or_else(near).map_or(Ok(()), |path| object_names(&path, data, log))
    }

    fn script_extension(&self) -> Option<&str> {
        Some("bin")
    }

    fn is_piecemeal(&self, _: &GameData) -> bool {
        false
    }

    fn contents<'a>(&self, data: &'a GameData) -> Contents<'a> {
        let row = |(index, source)| {
            (source, vec![("scripts", Fact::Count(Some(data.scripts_of(index).len())))])
        };
        Contents {
            noun: "module",
            rows: data.sources.iter().enumerate().map(row).collect(),
            counts: None,
        }
    }
}

/// Reads the modules of the installation that `part` belongs to.
fn installation(
    part: &Path,
    has_loose: bool,
    modules: &mut Modules,
    log: &mut Log,
) -> Result<(), Error> {
    let (directory, disk) = match (neighbour(part, DIRECTORY), neighbour(part, DISK)) {
        (Some(directory), Some(disk)) => (directory, disk),
        (Some(_), None) if has_loose => return Ok(()),
        (directory, _) => {
            let missing = if directory.is_none() { DIRECTORY } else { DISK };
            let error =
                Diagnostic::error("missing-file", format!("there is no {missing} beside it"));
            let help = format!("put {DIRECTORY} and {DISK} in one folder");
            return log.add(error.in_file(part.display()).help(help));
        }
    };
    log.was_read(&directory);
    log.was_read(&disk);
    let disk_size = std::fs::metadata(&disk).map_or(0, |metadata| metadata.len());
    let listed =
        read(&directory, SMALL_FILE_BYTES).and_then(|bytes| disk::directory(&bytes, disk_size));
    let Some(listed) = log.accept(listed.map_err(|error| error.in_file(directory.display())))?
    else {
        return Ok(());
    };
    if listed.release != TRIED {
        let cause = format!("this is the release {}; only {TRIED} has been tried", listed.release);
        let warning = Diagnostic::warning("untried-release", cause).in_file(directory.display());
        log.add(
            warning.help("the names of variables and the values of a new game may not fit it"),
        )?;
    }
    for entry in &listed.modules {
        if let Some(bytes) = log.accept(entry.read(&disk))? {
            let origin = format!("{}, file {}", disk.display(), FIRST_MODULE + entry.module);
            modules.insert(entry.module, (origin, bytes));
        }
    }
    Ok(())
}

/// An error if the module cannot have all the scripts that it counts.
fn check_table(module: &[u8]) -> Option<Diagnostic> {
    let count = usize::from(u16::from_le_bytes(*module.first_chunk()?));
    let room = (module.len() / 2 - 1).min(4095);
    (count > room).then(|| {
        let cause = format!("the module counts {count} scripts, but can have only {room}");
        let error = Diagnostic::error("truncated", cause).at(Place::Offset(0));
        error.help("copy it from the game again")
    })
}

fn object_names(path: &Path, data: &mut GameData, log: &mut Log) -> Result<(), Error> {
    log.was_read(path);
    let Some(names) = read(path, SMALL_FILE_BYTES).ok().and_then(|it| objects::names(&it)) else {
        let cause = "the file is damaged or unreadable, so objects are shown by number";
        let warning = Diagnostic::warning("damaged", cause).in_file(path.display());
        return log.add(warning.help("use the sky.cpt that comes with the game or with ScummVM"));
    };
    let names = names.into_iter().map(|(name, id)| (symbol_kind(Object::ABOUT), id, name));
    data.extras.insert(GameNames(names.collect()));
    Ok(())
}
