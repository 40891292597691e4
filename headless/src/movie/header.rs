//! The lines of a movie's header, and the state that they describe.

use evrecomp_runtime::ContentHash;

use super::FIRST_LINE;
use crate::expr::{BYTE, Scanner, SyntaxError, WORD};
use crate::game::{Maps, WorldLine};
use crate::{AnyGame, Error, Run, save};

#[derive(Clone, Copy)]
pub enum Setting {
    Game,
    Seed,
    World(&'static WorldLine),
    Maps,
    Snapshot,
}

impl Setting {
    /// Takes the next word if it begins a header line.
    pub fn read(scanner: &mut Scanner<'_>, game: &AnyGame) -> Option<Setting> {
        let shared = [
            ("game", Self::Game),
            ("seed", Self::Seed),
            ("maps", Self::Maps),
            ("snapshot", Self::Snapshot),
        ];
        let world = game.kind().world.as_ref().filter(|world| scanner.eat_word(world.keyword));
        world.map(Setting::World).or_else(|| scanner.choose(&shared))
    }
}

#[derive(Default)]
pub struct Header {
    pub version: u8,
    pub has_game: bool,
    /// Why the movie is not for these very scripts.
    pub foreign: Option<(u64, SyntaxError)>,
    seed: Option<u32>,
    /// `Some(None)` is `open`.
    world: Option<Option<Vec<u8>>>,
    /// The line that asks for the game's own maps, and their hash unless any will do.
    maps: Option<(u64, Option<u64>)>,
    snapshot: Vec<u8>,
    /// Where the snapshot begins.
    snapshot_line: u64,
}

impl Header {
    /// The state in which the movie begins, on either engine. `world` serves if it states none.
    pub fn start(&self, game: &AnyGame, world: Option<&[u8]>, maps: &Maps) -> Result<Run, Error> {
        if let Some((line, wanted)) = self.maps {
            let refuse =
                |cause: String| Error::Movie { line, error: Scanner::new("").error(cause) };
            let missing = "this movie walks on the game's own maps, and none are at hand; put them beside its scripts, or give them to `Replay::maps`";
            let maps = maps
                .as_ref()
                .ok_or_else(|| refuse(missing.into()))?
                .as_ref()
                .map_err(|cause| refuse(cause.clone()))?;
            let found = ContentHash::of(maps);
            if let Some(wanted) = wanted.filter(|&wanted| wanted != found.0) {
                return Err(refuse(format!(
                    "the movie was made with other maps or characters (hash {wanted:016x}, but these have {found}); use the same files, or write `any` for the hash to try it anyway"
                )));
            }
            return Run::on_maps(game, maps, self.seed.unwrap_or(0))
                .ok_or_else(|| refuse(missing.into()));
        }
        if !self.snapshot.is_empty() {
            return Run::restore(game, &self.snapshot).map_err(|error| Error::Movie {
                line: self.snapshot_line,
                error: Scanner::new("").error(error.to_string()),
            });
        }
        let mut run = Run::new(game, self.seed.unwrap_or(0));
        if let Some(world) = self.world.as_ref().map_or(world, Option::as_deref) {
            run.session.set_world(world);
        }
        Ok(run)
    }

    /// Whether the movie itself says that it does without the world.
    pub fn opens_world(&self) -> bool {
        self.world == Some(None)
    }

    pub fn has_snapshot(&self) -> bool {
        !self.snapshot.is_empty()
    }

    pub fn read(
        &mut self,
        setting: Setting,
        scanner: &mut Scanner<'_>,
        game: &AnyGame,
        line: u64,
    ) -> Result<(), SyntaxError> {
        let start = *scanner;
        let repeated = match setting {
            Setting::Game => {
                self.foreign = check_game(scanner, game)?.map(|error| (line, error));
                std::mem::replace(&mut self.has_game, true)
            }
            Setting::Seed => self.seed.replace(scanner.number("a seed", WORD)? as u32).is_some(),
            Setting::World(line) => self.world.replace(read_world(scanner, line)?).is_some(),
            Setting::Maps => {
                let hash = if scanner.eat_word("any") { None } else { Some(scanner.hash(16)?) };
                self.maps.replace((line, hash)).is_some()
            }
            Setting::Snapshot => {
                if self.snapshot.is_empty() {
                    self.snapshot_line = line;
                }
                let bytes = scanner.word().and_then(decode_hex);
                self.snapshot.extend(bytes.ok_or_else(|| start.expected("hexadecimal bytes"))?);
                if self.snapshot.len() as u64 > save::MAX_MEGABYTES << 20 {
                    return Err(start.error("the snapshot is larger than any save state"));
                }
                false
            }
        };
        if repeated {
            return Err(start.error("the header says this twice; keep one"));
        }
        if !self.snapshot.is_empty() && (self.seed.is_some() || self.world.is_some()) {
            return Err(start.error("a snapshot has its own seed and gates; use `set random = N`"));
        }
        if self.maps.is_some() && (self.world.is_some() || !self.snapshot.is_empty()) {
            return Err(start.error("`maps` cannot go with gates or a snapshot; keep one"));
        }
        scanner.finish()
    }
}

pub fn read_version(scanner: &mut Scanner<'_>) -> Result<u8, SyntaxError> {
    let start = *scanner;
    if !(scanner.eat_word("evrecomp") && scanner.eat_word("movie")) {
        return Err(start.error(format!("this is not a movie, which begins with `{FIRST_LINE}`")));
    }
    match scanner.number("a version", 1..=0xFFFF)? {
        version @ 1..=2 => scanner.finish().map(|()| version as u8),
        later => Err(start.error(format!("movie version {later} needs a later evrecomp"))),
    }
}

pub fn game_line(game: &AnyGame) -> String {
    format!("game {} {}", game.kind().id, game.hash())
}

/// Refuses another game, and gives the objection to other scripts of this one.
fn check_game(
    scanner: &mut Scanner<'_>,
    game: &AnyGame,
) -> Result<Option<SyntaxError>, SyntaxError> {
    let (start, ours) = (*scanner, game.kind());
    if !scanner.eat_word(ours.id) {
        let theirs = ours.peers.iter().find(|peer| scanner.eat_word(peer.id));
        let theirs = theirs.ok_or_else(|| start.expected(&format!("`{}`", ours.id)))?;
        let [theirs, ours] = [theirs, ours].map(|kind| format!("{} ({})", kind.title, kind.id));
        return Err(start.error(format!("the movie is for {theirs}, but the game is {ours}")));
    }
    if scanner.eat_word("any") {
        return Ok(None);
    }
    match (scanner.hash(16)?, game.hash()) {
        (theirs, ours) if theirs == ours.0 => Ok(None),
        (theirs, ours) => Ok(Some(start.error(format!(
            "the movie was made with other scripts (game hash {theirs:016x}, but this game has \
             {ours}); use the same game data, or write `any` for the hash to try it anyway"
        )))),
    }
}

fn read_world(scanner: &mut Scanner<'_>, line: &WorldLine) -> Result<Option<Vec<u8>>, SyntaxError> {
    if scanner.eat_word("open") {
        return Ok(None);
    }
    (0..line.length).map(|_| scanner.number(line.expected, BYTE).map(|n| Some(n as u8))).collect()
}

fn decode_hex(digits: &str) -> Option<Vec<u8>> {
    let byte = |at: usize| u8::from_str_radix(digits.get(at..at + 2)?, 16).ok();
    (0..digits.len()).step_by(2).map(byte).collect()
}
