//! What a player can press, what the world asks, and how it is answered.

use core::fmt;

use crate::mm2::{Fault, Request, Service, Spell};

/// A key of the main loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Key {
    /// Up: a step ahead.
    Forward,
    /// Down: a step back, without turning.
    Back,
    /// A quarter turn.
    Left,
    /// A quarter turn.
    Right,
    /// B: bash the door ahead.
    Bash,
    /// U: pick its lock.
    Unlock,
    /// R: rest.
    Rest,
    /// S: pick up loot.
    Search,
    /// A member's digit and C: cast a spell.
    Cast,
    /// D: dismiss a hireling.
    Dismiss,
    /// O: a side panel. Not even a number is drawn.
    Options,
    /// P: the other side panel.
    Protection,
    /// Space, or any key without a meaning. It risks an encounter, as a turn does.
    Space,
}

impl Key {
    /// Every key, with the letter and the word that stand for it in routes and movies.
    #[rustfmt::skip]
    pub const ALL: [(Key, char, &'static str); 13] = [
        (Key::Forward, 'F', "forward"), (Key::Back, 'B', "back"), (Key::Left, 'L', "left"),
        (Key::Right, 'R', "right"), (Key::Bash, 'b', "bash"), (Key::Unlock, 'u', "unlock"),
        (Key::Rest, 'r', "rest"), (Key::Search, 's', "search"), (Key::Cast, 'c', "cast"),
        (Key::Dismiss, 'd', "dismiss"), (Key::Options, 'o', "options"),
        (Key::Protection, 'p', "protection"), (Key::Space, '.', "space"),
    ];

    /// Its letter.
    pub const fn letter(self) -> char {
        Key::ALL[self as usize].1
    }

    /// Its word.
    pub const fn name(self) -> &'static str {
        Key::ALL[self as usize].2
    }

    /// The key of a letter. The case matters.
    pub fn from_letter(letter: char) -> Option<Key> {
        Key::ALL.iter().find(|known| known.1 == letter).map(|known| known.0)
    }
}

/// What the world waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Prompt {
    /// Play has not begun, so the state can still be set up. [`Reply::Continue`] loads the party's
    /// map and runs the main loop up to the first key.
    Begin,
    /// A [`Key`].
    Key,
    /// [`Reply::Continue`], after the space bar or the delay that the request names.
    Continue(Request),
    /// [`Reply::Yes`] or [`Reply::No`].
    YesNo,
    /// [`Reply::Member`] or [`Reply::Cancel`].
    Member,
    /// [`Reply::Number`] or [`Reply::Cancel`]: a spell's level or number, or the time machine's goal.
    Number,
    /// [`Reply::Line`].
    Line,
    /// [`Reply::Line`] with this word. An empty line lets the time run out.
    Cipher {
        /// Eight ASCII letters.
        word: [u8; 8],
    },
    /// [`Reply::Toggle`], [`Reply::Town`] or [`Reply::Leave`].
    Inn,
    /// [`Reply::Won`], [`Reply::Fled`] or [`Reply::Lost`].
    Fight {
        /// 0x80 for a fixed fight, 3 for one that ends a rest, 0x83 for the last, and otherwise 0.
        mode: u8,
        /// As in [`Request::Combat`]. With none, they are drawn at random.
        monsters: [u8; 12],
    },
    /// [`Reply::Clock`]: the game seeds its generator anew when a prompt is cancelled.
    Reseed,
    /// [`Reply::Continue`], after the port has run a service that the world does not.
    Service(Service),
    /// [`Reply::Continue`], after the port has cast a spell that the world does not, and charged it.
    Spell {
        /// The caster, from 1.
        member: u8,
        /// The spell, which the caster knows.
        spell: Spell,
    },
    /// [`Reply::Continue`], after the port has opened the chest that its combat left in the loot.
    Chest,
    /// Nothing: nobody is able, or the last riddle's time ran out.
    Dead,
    /// Nothing: the game is won.
    Ending,
}

/// The answer to a [`Prompt`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reply<'a> {
    /// Go on.
    Continue,
    /// Yes.
    Yes,
    /// No.
    No,
    /// This member, 1-9.
    Member(u8),
    /// A digit, 1-9.
    Number(u8),
    /// Escape.
    Cancel,
    /// Up to ten ASCII characters.
    Line(&'a str),
    /// This roster number joins the party, or leaves it.
    Toggle(u8),
    /// Form a new party in this town, 1-5.
    Town(u8),
    /// Leave the inn.
    Leave,
    /// The party won, hid or bribed.
    Won,
    /// The party ran to the map's entry cell.
    Fled,
    /// Every member is dead.
    Lost,
    /// The low byte of the system clock's microseconds.
    Clock(u8),
}

/// Why a key or a reply failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WorldError {
    /// A script went wrong. The world waits for the next key.
    Fault(Fault),
    /// The world is at this prompt, which that does not answer. Nothing has changed.
    Unfitting(Prompt),
    /// A party of hirelings cannot leave the inn. The menu is still open.
    OnlyHirelings,
    /// Scripts send the party round in a circle and never wait. The world waits for the next key.
    Endless,
}

impl fmt::Display for WorldError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            WorldError::Fault(fault) => fault.fmt(f),
            WorldError::Unfitting(prompt) => write!(f, "that is no answer to {prompt:?}"),
            WorldError::OnlyHirelings => f.write_str("a party needs a player character"),
            WorldError::Endless => f.write_str("scripts move the party on and on without waiting"),
        }
    }
}

impl core::error::Error for WorldError {}
