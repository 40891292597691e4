//! Start names: how one script finds another.

use core::fmt;
use core::str::FromStr;

/// The kind of container in which a start looks for its script.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StartMode(pub u8);

impl StartMode {
    /// The current event file.
    pub const EVENT: Self = Self(1);
    /// The character's first set of act scripts, for its current list.
    pub const ACT: Self = Self(2);
    /// The current map.
    pub const MAP: Self = Self(3);
    /// The character's second set of act scripts, for its current list.
    pub const SECOND_ACT: Self = Self(4);
    /// The schedule-selection file.
    pub const SELECTION: Self = Self(11);
    /// The character's reaction to a kick.
    pub const KICK: Self = Self(12);
    /// The character's reaction to being talked to.
    pub const TALK: Self = Self(13);
    /// A schedule list. No start finds one: [`Machine::schedule`](super::Machine::schedule) runs it.
    pub const SCHEDULE: Self = Self(15);
}

/// Where a start finds a script. It prints as the start name, and is parsed from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Address {
    /// The kind of container.
    pub mode: StartMode,
    /// The event file, map or character id; 0 for the selection file.
    pub container: u16,
    /// The character's list. `None` in other containers, and for a script that serves every list.
    pub list: Option<u16>,
    /// The script's number in its container.
    pub number: u16,
}

impl Address {
    /// The address with these parts.
    pub const fn new(mode: StartMode, container: u16, list: Option<u16>, number: u16) -> Self {
        Self { mode, container, list, number }
    }

    fn parse_loosely(name: &str) -> Option<Self> {
        let (container, number) = name.rsplit_once('_')?;
        let at = |mode, id: &str, list| {
            Some(Self::new(mode, id.parse().ok()?, list, number.parse().ok()?))
        };
        if container == "sel" {
            return at(StartMode::SELECTION, "0", None);
        }
        if let Some(map) = container.strip_prefix("map") {
            return at(StartMode::MAP, map, None);
        }
        let Some(character) = container.strip_prefix("chr") else {
            return at(StartMode::EVENT, container, None);
        };
        let (character, mode) = character.split_once("_m")?;
        let mode = StartMode(mode.parse().ok().filter(|mode| matches!(mode, 2 | 4 | 12 | 13))?);
        match character.split_once("_l") {
            Some((id, list)) => at(mode, id, Some(list.parse().ok()?)),
            None => at(mode, character, None),
        }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { mode, container, list, number } = *self;
        match (mode, list) {
            (StartMode::EVENT, _) => write!(f, "{container}"),
            (StartMode::MAP, _) => write!(f, "map{container}"),
            (StartMode::SELECTION, _) => write!(f, "sel"),
            (_, Some(list)) => write!(f, "chr{container}_l{list}_m{}", mode.0),
            (_, None) => write!(f, "chr{container}_m{}", mode.0),
        }?;
        write!(f, "_{number:02}")
    }
}

/// The name is not a start name, so only the host can run that script.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NoAddress;

impl fmt::Display for NoAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("not a start name such as 516_05, map171_00 or chr265_l2_m2_01")
    }
}

impl core::error::Error for NoAddress {}

impl FromStr for Address {
    type Err = NoAddress;

    /// Takes only the one spelling that an address prints as, so no two names share an address.
    fn from_str(name: &str) -> Result<Self, NoAddress> {
        Self::parse_loosely(name)
            .filter(|address| alloc::format!("{address}") == name)
            .ok_or(NoAddress)
    }
}
