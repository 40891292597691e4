use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, anyhow, bail};
use evrecomp::asm::{disassemble, disassemble_dos};
use evrecomp::config::{Config, Symbols};
use evrecomp::games::evd::MAX_FILE_BYTES;
use evrecomp::games::mm2::input::amiga;
use evrecomp::games::mm2::input::dos;
use evrecomp::games::mm2::input::dos::Half;
use evrecomp::{Error, Game};
use evrecomp_common::read;
use evrecomp_runtime::mm2::RecordId;

use super::asm::{find, folder_of, shown};
use crate::output::{self, Force};

/// Print an EVD file or a game's event files as text that `asm` turns back into them
#[derive(clap::Args)]
#[command(after_help = "Example:\n  evrecomp disasm event.dat -o event.evasm")]
pub struct Args {
    /// One EVD file, an event.dat, either file of the DOS pair, or the folder of those
    #[arg(value_name = "INPUT")]
    input: PathBuf,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    /// Take names from this file [default: evrecomp.toml beside the input]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Read the file as this game's, whatever it holds: evd or mm2
    #[arg(long)]
    game: Option<Game>,
}

impl Args {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let file = if self.input.is_dir() { event_file(&self.input)? } else { self.input.clone() };
        let config = Config::find(self.config.as_deref(), std::slice::from_ref(&file))?;
        let (text, other_half) = self.list(&file, &config.symbols)?;
        let read = [&file].into_iter().chain(&other_half);
        let read = read.chain(&config.path).chain(&config.patch_file);
        let output = self.force.output(self.output.unwrap_or("-".into()));
        output::write(output, text.as_bytes(), read.map(AsRef::as_ref).collect())?;
        Ok(ExitCode::SUCCESS)
    }

    /// The text, and the other file that it stands for if `file` is one of a pair.
    fn list(&self, file: &Path, symbols: &Symbols) -> anyhow::Result<(String, Option<PathBuf>)> {
        let bytes = read_file(file)?;
        let head = &bytes[..bytes.len().min(amiga::HEADER_BYTES)];
        let pair = Half::of_header(head).map(|half| dos_records(file, half));
        let game = match (self.game, pair) {
            (None | Some(Game::Mm2), Some(Ok((records, other)))) => {
                return Ok((disassemble_dos(&records, symbols), Some(other)));
            }
            (Some(game), _) => game,
            _ if head.starts_with(b"EVD") => Game::Evd,
            _ if amiga::is_header(head) => Game::Mm2,
            (_, Some(Err(error))) => return Err(error),
            _ => bail!(
                "{}: this is neither an EVD file nor an event file of Might and Magic II\n  \
                 help: if it is a damaged one, say which with `--game evd` or `--game mm2`",
                shown(file)
            ),
        };
        Ok((disassemble(game, &bytes, symbols), None))
    }
}

fn read_file(path: &Path) -> Result<Vec<u8>, Error> {
    read::bytes(path, MAX_FILE_BYTES as u64).map_err(Error::io(path))
}

/// A folder's event.dat, or one of its DOS pair.
fn event_file(folder: &Path) -> anyhow::Result<PathBuf> {
    let [indoor, outdoor] = Half::BOTH.map(|half| find(folder, half.file_name()));
    match (find(folder, "event.dat")?, indoor?.or(outdoor?)) {
        (Some(file), None) | (None, Some(file)) => Ok(file),
        (Some(amiga), Some(dos)) => bail!(
            "{}: this folder has the event files of two releases\n  help: name {} or {}",
            shown(folder),
            shown(&amiga),
            shown(&dos)
        ),
        (None, None) => bail!(
            "{}: this folder has neither an event.dat nor the DOS pair\n  \
             help: name one file, or use `evrecomp show FOLDER SCRIPT --as asm`",
            shown(folder)
        ),
    }
}

/// The 71 records of the pair that `file` belongs to, and the other file.
fn dos_records(file: &Path, half: Half) -> anyhow::Result<(Vec<Vec<u8>>, PathBuf)> {
    let missing = Half::BOTH[1 - half as usize].file_name();
    let other = find(folder_of(file), missing)?.with_context(|| {
        let help = "copy it from the game into the same folder";
        format!("{}: the other DOS records are in {missing}\n  help: {help}", shown(file))
    })?;
    let paths = if half == Half::Indoor { [file, &other] } else { [&other, file] };
    let parse = |path: &Path| -> anyhow::Result<_> {
        Ok(dos::parse(&read_file(path)?).map_err(|error| error.in_file(path.display()))?)
    };
    let mut halves = [parse(paths[0])?, parse(paths[1])?];
    let record = |id: RecordId| {
        // The file where the game looks wins, should both claim the record.
        let home = Half::of_record(id) as usize;
        let take = |half: usize| Some((half, halves[half][usize::from(id.0)].take()?));
        let (half, record) = [home, 1 - home].into_iter().find_map(take).ok_or_else(|| {
            let help = "copy the file from the game again";
            anyhow!("{}: {id} is in neither file of the pair\n  help: {help}", shown(paths[home]))
        })?;
        Ok(record.map_err(|error| error.in_file(paths[half].display()))?)
    };
    Ok((RecordId::all().map(record).collect::<anyhow::Result<_>>()?, other))
}
