//! What a waiting script wants, and how the port answers.

/// How far a scan has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use = "a waiting machine goes on only when it is resumed"]
pub enum Step {
    /// The scan is over.
    Done,
    /// The scan goes on when this is answered.
    Wait(Request),
}

/// Something that takes time. `animate` says whether the picture keeps moving meanwhile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Request {
    /// Wait for the space bar. Answer [`Answer::Continue`].
    Key {
        /// Keep the picture moving.
        animate: bool,
    },
    /// Answer [`Answer::Yes`] or [`Answer::No`].
    YesNo {
        /// Keep the picture moving.
        animate: bool,
    },
    /// Answer [`Answer::Member`] or [`Answer::Cancel`]. Repeated for one who is absent or dead.
    Member {
        /// Keep the picture moving.
        animate: bool,
    },
    /// Answer [`Answer::Line`]. Repeated while the line is empty.
    Line,
    /// Wait this long, or until a key is pressed. Answer [`Answer::Continue`].
    Delay {
        /// How long.
        ticks: u16,
    },
    /// As `Delay`, in periods of 10 ticks.
    Pause {
        /// How long.
        periods: u8,
    },
    /// Fight, write the result to the state (`won`, `moved`, the position and the party), and
    /// answer [`Answer::Continue`].
    Combat {
        /// 0x80 or 0. Mode 0 with no monsters is a random encounter.
        mode: u8,
        /// Ten monster ids, then an extra monster's id and count.
        monsters: [u8; 12],
    },
    /// Run a shop or another native service, which may change any of the state, and answer
    /// [`Answer::Continue`].
    Service {
        /// Which one: match `Service(selector)` with the constants of [`Service`](super::Service).
        selector: u8,
    },
}

impl Request {
    /// Words for a player about a service selector; `None` if it is no service.
    pub const fn service_name(selector: u8) -> Option<&'static str> {
        Some(match selector {
            0x01 => "inn",
            0x02 => "training",
            0x03 => "tavern",
            0x04 => "temple",
            0x05 => "mage guild",
            0x06 => "smith",
            0x07 => "skill removal",
            0x08 => "arena",
            0x64 => "circus",
            0x7E => "teleporter",
            0x7F => "encounter",
            0x80 => "slide trap",
            0x81..=0x83 => "equipment rack",
            0xC9 | 0xCA => "lord's quest",
            0xCB..=0xCE => "exchange",
            0xCF => "time machine",
            0xE2 => "joke of the day",
            0xFD => "endgame",
            _ => return None,
        })
    }

    pub(super) fn to_bytes(self) -> [u8; 16] {
        let mut bytes = [0; 16];
        let head = match self {
            Request::Key { animate } => [1, animate.into(), 0],
            Request::YesNo { animate } => [2, animate.into(), 0],
            Request::Member { animate } => [3, animate.into(), 0],
            Request::Line => [4, 0, 0],
            Request::Delay { ticks } => [5, ticks as u8, (ticks >> 8) as u8],
            Request::Pause { periods } => [6, periods, 0],
            Request::Service { selector } => [7, selector, 0],
            Request::Combat { mode, monsters } => {
                bytes[4..].copy_from_slice(&monsters);
                [8, mode, 0]
            }
        };
        bytes[..3].copy_from_slice(&head);
        bytes
    }
}

/// The answer to a [`Request`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Answer<'a> {
    /// The key was pressed, the time is up, or the fight or service is over.
    Continue,
    /// Yes.
    Yes,
    /// No.
    No,
    /// This member, counted from 1.
    Member(u8),
    /// No member: the script ends.
    Cancel,
    /// Up to ten ASCII characters.
    Line(&'a str),
}
