//! The lines of a movie's header, and the state that they describe.

use super::FIRST_LINE;
use crate::expr::{BYTE, Scanner, SyntaxError, WORD};
use crate::games::mm2::{Gates, MAPS};
use crate::{AnyGame, Error, Run, save};

#[derive(Clone, Copy)]
pub enum Setting {
    Game,
    Seed,
    Gates,
    Snapshot,
}

pub const SETTINGS: &[(&str, Setting)] = &[
    ("game", Setting::Game),
    ("seed", Setting::Seed),
    ("gates", Setting::Gates),
    ("snapshot", Setting::Snapshot),
];

#[derive(Default)]
pub struct Header {
    pub version: u8,
    pub has_game: bool,
    seed: Option<u32>,
    /// `Some(None)` is `gates open`.
    gates: Option<Option<Gates>>,
    snapshot: Vec<u8>,
    /// Where the snapshot begins.
    snapshot_line: u64,
}

impl Header {
    /// The state in which the movie begins, on either engine. `gates` serve if it states none.
    pub fn start(&self, game: &AnyGame, gates: Option<Gates>) -> Result<Run, Error> {
        if !self.snapshot.is_empty() {
            return Run::restore(game, &self.snapshot).map_err(|error| Error::Movie {
                line: self.snapshot_line,
                error: Scanner::new("").error(error.to_string()),
            });
        }
        let mut run = Run::new(game, self.seed.unwrap_or(0));
        if let Some(gates) = self.gates.unwrap_or(gates) {
            run.set_gates(gates);
        }
        Ok(run)
    }

    /// Whether the movie itself says that every era gate is open.
    pub fn opens_gates(&self) -> bool {
        self.gates == Some(None)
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
                check_game(scanner, game)?;
                std::mem::replace(&mut self.has_game, true)
            }
            Setting::Seed => self.seed.replace(scanner.number("a seed", WORD)? as u32).is_some(),
            Setting::Gates if matches!(game, AnyGame::Evd(_)) => {
                return Err(start.error("only MM2 has era gates"));
            }
            Setting::Gates => self.gates.replace(read_gates(scanner)?).is_some(),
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
        if !self.snapshot.is_empty() && (self.seed.is_some() || self.gates.is_some()) {
            return Err(start.error("a snapshot has its own seed and gates; use `set random = N`"));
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
    let kind = if let AnyGame::Evd(_) = game { "evd" } else { "mm2" };
    format!("game {kind} {}", game.hash())
}

fn check_game(scanner: &mut Scanner<'_>, game: &AnyGame) -> Result<(), SyntaxError> {
    let start = *scanner;
    let title = |evd| if evd { "Radiata Stories (evd)" } else { "Might and Magic II (mm2)" };
    let evd = scanner.choose(&[("evd", true), ("mm2", false)]);
    let evd = evd.ok_or_else(|| start.expected("`evd` or `mm2`"))?;
    if evd != matches!(game, AnyGame::Evd(_)) {
        let (theirs, ours) = (title(evd), title(!evd));
        return Err(start.error(format!("the movie is for {theirs}, but the game is {ours}")));
    }
    if scanner.eat_word("any") {
        return Ok(());
    }
    match (scanner.hash(16)?, game.hash()) {
        (theirs, ours) if theirs == ours.0 => Ok(()),
        (theirs, ours) => Err(start.error(format!(
            "the movie was made with other scripts (game hash {theirs:016x}, but this game has \
             {ours}); use the same game data, or write `any` for the hash to try it anyway"
        ))),
    }
}

fn read_gates(scanner: &mut Scanner<'_>) -> Result<Option<Gates>, SyntaxError> {
    if scanner.eat_word("open") {
        return Ok(None);
    }
    let mut gates = [0; MAPS];
    for gate in &mut gates {
        *gate = scanner.number("`open`, or for each of the 60 maps an era", BYTE)? as u8;
    }
    Ok(Some(gates))
}

fn decode_hex(digits: &str) -> Option<Vec<u8>> {
    let byte = |at: usize| u8::from_str_radix(digits.get(at..at + 2)?, 16).ok();
    (0..digits.len()).step_by(2).map(byte).collect()
}
