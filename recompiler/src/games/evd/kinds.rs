//! The numbered things that have names in EVD, beyond those that all games share.

use evrecomp_runtime::evd::table::Use;

use crate::symbols::Kind;

pub const MAP: Kind = Kind("map");
/// An event file.
pub const EVENT: Kind = Kind("event");
pub const MUSIC: Kind = Kind("music");
/// No operand is known to be one, so their names only become constants.
pub const SKILL: Kind = Kind("skill");

/// The kind of a field that holds a plain id.
pub fn of(purpose: Use) -> Option<Kind> {
    match purpose {
        Use::GivesItem | Use::TakesItem | Use::CountsItem => Some(Kind::Item),
        Use::Map | Use::AsksMap => Some(MAP),
        Use::Music => Some(MUSIC),
        _ => None,
    }
}
