//! What a player does.

use std::fmt;

pub(crate) use evrecomp_runtime::evd::buttons::NAMES as BUTTONS;
use evrecomp_runtime::mm2::Facing;
use evrecomp_runtime::mm2::world::Key;

pub(crate) const FACINGS: [&str; 4] = ["north", "east", "south", "west"];

/// One move, in the words that all games share with their users. It prints as its line in a movie.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Input {
    /// EVD: runs frames with these buttons down. Those that were up are pressed in the first.
    Pad {
        /// The pad word; 0 for no button.
        buttons: u16,
        /// How many frames.
        frames: u32,
    },
    /// EVD: answers the next dialogue question, with a choice counted from 1. It takes no frame,
    /// and comes before the frame in which a script reads the choice.
    Choose(u8),
    /// MM2: walks onto a cell, whatever lies between, and runs its event if it has one.
    Go {
        /// The map; `None` for the current one.
        map: Option<u8>,
        /// The column, 0-15.
        x: u8,
        /// The row, 0-15.
        y: u8,
        /// The way that the party looks when it arrives.
        facing: Facing,
    },
    /// MM2: answers a question.
    Yes,
    /// MM2: answers a question.
    No,
    /// MM2: picks a member, counted from 1.
    Member(u8),
    /// MM2: picks no member.
    Cancel,
    /// MM2: types a line.
    Say(Word),
    /// MM2: wins the fight, at no cost.
    Win,
    /// MM2: flees from the fight to the nearest cell that has no event.
    Flee,
    /// MM2: loses the fight, which kills the party.
    Lose,
    /// MM2: ends a key wait, delay or service. Needed only while the place `keys` is 1.
    Continue,
    /// MM2: picks up what scripts have left on this cell, as the game's Search command does.
    TakeLoot,
    /// MM2, with its maps: presses a key of the game.
    Key {
        /// Which.
        key: Key,
        /// How often. Each press is a step of the movie.
        times: u32,
    },
    /// MM2: a spell's level or number, or the time machine's goal.
    Number(u8),
    /// MM2: at an inn, this roster number joins the party or leaves it.
    Toggle(u8),
    /// MM2: at an inn, forms a new party in this town, 1-5.
    Town(u8),
    /// MM2: leaves the inn.
    Leave,
    /// MM2: types the right answer to the last cipher.
    Solve,
    /// MM2: the low byte of the clock's microseconds, from which a cancelled prompt takes a new seed.
    Reseed(u8),
    /// A move of a game that none of the above fits.
    Other(&'static str, u32),
}

impl Input {
    /// One press of an MM2 key.
    pub const fn key(key: Key) -> Input {
        Input::Key { key, times: 1 }
    }

    /// The frames (EVD) or steps (MM2) that it takes.
    pub(crate) fn frames(self) -> u64 {
        match self {
            Input::Pad { frames, .. } | Input::Key { times: frames, .. } => frames.into(),
            Input::Choose(_) => 0,
            _ => 1,
        }
    }

    /// The same buttons for no more frames than before. Other inputs cannot be divided.
    pub(crate) fn lasting(self, frames: u64) -> Input {
        match self {
            Input::Pad { buttons, .. } => Input::Pad { buttons, frames: frames as u32 },
            Input::Key { key, .. } => Input::Key { key, times: frames as u32 },
            _ => self,
        }
    }
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Input::Pad { buttons: 0, frames } => write!(f, "wait {frames}"),
            Input::Pad { buttons, frames } => {
                let down = (0..16).filter(|bit| buttons >> bit & 1 != 0).map(|bit| BUTTONS[bit]);
                write!(f, "pad {}", down.collect::<Vec<_>>().join("+"))?;
                if frames == 1 { Ok(()) } else { write!(f, " x{frames}") }
            }
            Input::Go { map, x, y, facing } => {
                let map = map.map(|map| format!("map {map} ")).unwrap_or_default();
                write!(f, "go {map}{x},{y} {}", FACINGS[facing as usize])
            }
            Input::Choose(choice) => write!(f, "choose {choice}"),
            Input::Other(keyword, number) => write!(f, "{keyword} {number}"),
            Input::Key { key, times: 1 } => f.write_str(key.name()),
            Input::Key { key, times } => write!(f, "{} x{times}", key.name()),
            Input::Number(number) => write!(f, "number {number}"),
            Input::Toggle(number) => write!(f, "toggle {number}"),
            Input::Town(town) => write!(f, "town {town}"),
            Input::Leave => f.write_str("leave"),
            Input::Solve => f.write_str("solve"),
            Input::Reseed(clock) => write!(f, "reseed {clock}"),
            Input::TakeLoot => f.write_str("take"),
            Input::Yes => f.write_str("yes"),
            Input::No => f.write_str("no"),
            Input::Member(number) => write!(f, "member {number}"),
            Input::Cancel => f.write_str("cancel"),
            Input::Say(word) => {
                write!(f, "say \"{}\"", word.as_str().replace('\\', r"\\").replace('"', "\\\""))
            }
            Input::Win => f.write_str("win"),
            Input::Flee => f.write_str("flee"),
            Input::Lose => f.write_str("lose"),
            Input::Continue => f.write_str("continue"),
        }
    }
}

/// A line for [`Input::Say`]. It is kept in capitals, as the game compares it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Word([u8; 10]);

impl Word {
    /// `None` unless `text` is one to ten printable ASCII characters.
    pub fn new(text: &str) -> Option<Word> {
        let mut letters = [0; 10];
        letters.get_mut(..text.len())?.copy_from_slice(text.as_bytes());
        letters.make_ascii_uppercase();
        let printable = text.bytes().all(|byte| matches!(byte, b' '..=b'~'));
        (printable && !text.is_empty()).then_some(Word(letters))
    }

    /// The line.
    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.0).unwrap_or_default().trim_end_matches('\0')
    }
}

impl fmt::Debug for Word {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

/// An input does not fit the state. The run is unchanged, except after [`Refusal::Endless`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// It is an input of the other game.
    #[error("this input belongs to the other game")]
    OtherGame,
    /// The game waits for something else, which this describes.
    #[error("this input does not fit: the game waits for {0}")]
    WaitsFor(&'static str),
    /// A real key, in a run without the game's maps.
    #[error(
        "real keys need walls: map.dat and attrib.dat beside the event file, and `maps any` in a movie's header"
    )]
    NoWalls,
    /// The map or cell does not exist.
    #[error("maps are numbered from 0 to 59, and columns and rows from 0 to 15")]
    NoSuchCell,
    /// The member is not in the party, or is dead.
    #[error("that member is absent or dead; pick another")]
    NoSuchMember,
    /// The choice is 0, or too many wait to be asked for.
    #[error("choices count from 1, and 255 may wait to be asked for")]
    NoSuchChoice,
    /// Nothing lies on the party's cell.
    #[error("there is no loot here; a walk or a fight drops it")]
    NoLoot,
    /// No member can act.
    #[error("the party cannot move, since no member is able to")]
    PartyDown,
    /// The scripts send the party from trigger to trigger and never wait for the player.
    #[error("the scripts keep moving the party and never wait for the player")]
    Endless,
}
