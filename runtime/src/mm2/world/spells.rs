//! Casting, and the five spells that a way to the ending can need.

use super::task::Next;
use super::*;
use crate::mm2::{Class, Field, Quality, Spell, Variable};

/// A spell that the world casts itself. Its effect lasts until a rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Cast {
    /// Its name.
    pub name: &'static str,
    /// The spell.
    pub spell: Spell,
    /// Its cost in spell points.
    pub points: u8,
    /// Its cost in gems.
    pub gems: u8,
    /// The variable that it sets. Without one it sets [`Journey::waterwalk`].
    pub sets: Option<Variable>,
}

const fn cast(
    name: &'static str,
    (level, number): (u8, u8),
    gems: u8,
    sets: Option<Variable>,
) -> Cast {
    Cast { name, spell: Spell::cleric(level, number), points: level, gems, sets }
}

/// The spells that the world casts. For any other, the port gets [`Prompt::Spell`].
pub const SPELLS: [Cast; 5] = [
    cast("Walk on Water", (3, 6), 2, None),
    cast("Air Transmutation", (4, 2), 3, Some(Variable::AIR_TRANSMUTED)),
    cast("Earth Transmutation", (6, 1), 6, Some(Variable::EARTH_TRANSMUTED)),
    cast("Water Transmutation", (6, 5), 6, Some(Variable::WATER_TRANSMUTED)),
    cast("Fire Transmutation", (8, 2), 8, Some(Variable::FIRE_TRANSMUTED)),
];

impl Member {
    /// The spell of this level and number in the member's school, if the member knows it.
    pub fn spell(&self, level: u8, number: u8) -> Option<Spell> {
        let sorcery = Class::ARCHER.fits(self) || Class::SORCERER.fits(self);
        let mut school = Spell::all().filter(|spell| (spell.0 < Spell::IN_SCHOOL) == sorcery);
        let spell = school.find(|spell| (spell.place().1, spell.place().2) == (level, number))?;
        (self.record[usize::from(spell.bit().byte)] & spell.bit().mask != 0).then_some(spell)
    }
}

impl World {
    pub(super) fn pick_caster(&mut self, member: u8) -> Next {
        match self.awake(member) {
            Some(caster) if caster.get(Field::BASE_SPELL_LEVEL) != 0 => {
                Next::Wait(Task::SpellLevel { member })
            }
            _ => Next::KeyDone,
        }
    }

    pub(super) fn pick_level(&mut self, member: u8, level: u8) -> Next {
        let most = self.awake(member).map_or(0, |caster| caster.get(Field::SPELL_LEVEL));
        Next::Wait(if u32::from(level) > most {
            self.task
        } else {
            Task::SpellNumber { member, level }
        })
    }

    pub(super) fn pick_spell(
        &mut self,
        host: &mut dyn WorldHost,
        member: u8,
        level: u8,
        number: u8,
    ) -> Next {
        let Some(spell) = self.awake(member).and_then(|caster| caster.spell(level, number)) else {
            return Next::Wait(self.task);
        };
        let Some(&cast) = SPELLS.iter().find(|cast| cast.spell == spell) else {
            return Next::Wait(Task::OtherSpell { member, spell: spell.0 });
        };
        let roofed = self.map().has_roof(self.state().cell());
        let (state, journey) = self.parts_mut();
        let caster = &mut state.members[usize::from(member - 1)];
        let gems = caster.get(Field::GEMS).checked_sub(cast.gems.into());
        let points = caster.get(Field::SPELL_POINTS).checked_sub(cast.points.into());
        let Some((gems, points)) = gems.zip(points).filter(|_| !roofed) else {
            return Next::KeyDone;
        };
        caster.set(Field::GEMS, gems);
        caster.set(Field::SPELL_POINTS, points);
        if state.here & Map::NO_MAGIC == 0 {
            match cast.sets {
                Some(variable) => state.set_variable(variable, 1),
                None => journey.waterwalk = 1,
            }
            host.notice(Notice::Cast(cast));
        }
        Next::KeyDone
    }
}
