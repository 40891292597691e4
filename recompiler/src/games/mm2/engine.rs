//! What the game's engine does to the state by itself, as far as that is known.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use evrecomp_runtime::mm2::Variable;

use super::Mm2;
use super::dialect::Exit;
use crate::game::GameData;
use crate::ir::Terminator;
use crate::pipeline::lifted;
use crate::symbols::Kind;
use crate::tools::inspect::xref::{Engine, Role, Subject};

/// The bytes of a member's record that are not the engine's own figures.
pub const QUEST_BYTES: RangeInclusive<u8> = 118..=129;

const INN: u8 = 0x01;
const TAVERN: u8 = 0x03;
pub const SMITH: u8 = 0x06;
const ARENA: u8 = 0x08;
const CIRCUS: u8 = 0x64;
const AMBUSH: u8 = 0x7F;
const HOARDALL: u8 = 0xC9;
const SLAYER: u8 = 0xCA;
pub const TIME_MACHINE: u8 = 0xCF;
const ENDGAME: u8 = 0xFD;

/// The services whose code has been read. What the others do is inferred from their prompts.
const UNDERSTOOD: [u8; 5] = [INN, ARENA, AMBUSH, TIME_MACHINE, ENDGAME];

/// Service, byte and mask.
type Bits = &'static [(u8, u8, u8)];

#[rustfmt::skip]
const SET: Bits = &[
    (TAVERN, 118, 0xFF), (TAVERN, 119, 0xFF), (CIRCUS, 125, 0x02), (ENDGAME, 129, 0x08),
    (HOARDALL, 120, 0xFF), (HOARDALL, 124, 0x1F), (SLAYER, 120, 0xFF), (SLAYER, 124, 0x1F),
    (ARENA, 126, 0x3F), (ARENA, 127, 0x6F),
];
const READ: Bits = &[(TIME_MACHINE, 128, 0x02), (ENDGAME, 129, 0x28)];

/// The services that a game's scripts call.
pub struct Services(BTreeSet<u8>);

impl Services {
    pub fn of(data: &GameData) -> Services {
        let functions = data.scripts().into_iter().flat_map(|it| lifted::<Mm2>(data, &it));
        let called =
            functions.flat_map(|it| it.blocks).filter_map(|block| match block.terminator {
                Terminator::Return(Exit::Service(selector)) => Some(selector),
                _ => None,
            });
        Services(called.collect())
    }

    pub fn has(&self, service: u8) -> bool {
        self.0.contains(&service)
    }

    /// Whether one of them is known to set this [`Kind::Bit`].
    pub fn set(&self, bit: u32) -> bool {
        self.touch(SET, bit)
    }

    fn touch(&self, bits: Bits, bit: u32) -> bool {
        let fits = |byte: u8, mask: u8| u32::from(byte) == bit / 8 && mask >> (bit % 8) & 1 != 0;
        bits.iter().any(|&(service, byte, mask)| self.has(service) && fits(byte, mask))
    }
}

/// Spell effects and the calendar, which the engine both sets and reads.
pub fn is_engines(Variable(id): Variable) -> bool {
    matches!(id, 0x23 | 0x27..=0x2C | 0x80..=0x84)
}

pub fn does(services: &Services, role: Role, subject: &Subject) -> Engine {
    let is_known = match (role, subject) {
        (_, Subject::Script(_)) => return Engine::Never,
        // The inn reads the hirelings' flags.
        (Role::Reads, Subject::Number(Kind::Variable, ..=0x17)) if services.has(INN) => true,
        (_, &Subject::Number(Kind::Variable, id)) => is_engines(Variable(id as u8)),
        (_, &Subject::Number(Kind::Bit, id)) if !QUEST_BYTES.contains(&((id / 8) as u8)) => true,
        (Role::Reads, &Subject::Number(Kind::Bit, id)) => {
            services.touch(READ, id) || services.set(id)
        }
        (_, &Subject::Number(Kind::Bit, id)) => services.set(id),
        _ => false,
    };
    match role {
        _ if is_known => Engine::Does,
        Role::Writes if services.0.iter().all(|it| UNDERSTOOD.contains(it)) => Engine::Never,
        _ => Engine::May,
    }
}
