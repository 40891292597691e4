//! The keys for resting and for searching.

use super::task::{Cause, Next};
use super::*;
use crate::mm2::{Bits, Class, Field, Item, LootItem, Quality, Status, Variable};

/// What a statistic adds to a roll.
pub(super) fn bonus(statistic: u8) -> i8 {
    const STEPS: [u8; 22] = [
        4, 6, 9, 13, 15, 17, 19, 22, 26, 30, 45, 60, 75, 90, 105, 120, 135, 150, 175, 200, 225, 250,
    ];
    STEPS.partition_point(|&step| step < statistic) as i8 - 3
}

/// Ends what scripts and spells have done to a member's current statistics.
pub(super) fn restore(member: &mut Member) {
    let (base, current) = (usize::from(Field::BASE_MIGHT.base), Field::MIGHT.base.into());
    member.record.copy_within(base..base + 6, current);
    member.set(Field::LEVEL, member.get(Field::BASE_LEVEL));
    member.set(Field::SPELL_LEVEL, member.get(Field::BASE_SPELL_LEVEL));
    member.set(Field::ENDURANCE, member.get(Field::BASE_ENDURANCE));
}

fn gain(member: &Member, statistic: Field) -> u32 {
    bonus(member.get(statistic) as u8).max(0) as u32
}

impl World {
    pub(super) fn ask_to_rest(&mut self) -> Next {
        self.state_mut().redraw = 1;
        if self.state().here & Map::NO_REST != 0 { self.end_rest() } else { Next::Wait(Task::Rest) }
    }

    pub(super) fn end_rest(&mut self) -> Next {
        self.state_mut().rescan = 1;
        Next::KeyDone
    }

    pub(super) fn rest(&mut self, host: &mut dyn WorldHost) -> Next {
        let hirelings = self.state().party().iter().filter(|member| member.is_hireling());
        let wages = hirelings.fold(0, |sum: u32, member| sum.wrapping_add(member.get(Field::GOLD)));
        if !self.opcodes(host).pay(wages) {
            return self.end_rest();
        }
        let safe = core::mem::take(&mut self.journey.shelter) != 0 || self.journey.guard != 0;
        if self.state().here < Map::EVENT && !safe && self.roll(host, 1, 50) == 2 {
            let living = self.state_mut().party_mut().iter_mut().filter(|m| m.status() < 0x80);
            living.for_each(|member| member.record[Member::STATUS] |= Bits::ASLEEP.mask);
            return self.fight(3, [0; 12], Cause::Rest);
        }
        let (state, journey) = self.parts_mut();
        (journey.light, journey.magic, journey.waterwalk, journey.guard) = (0, 0, 0, 0);
        state.ward = 0;
        let effects = Variable::WATER_TRANSMUTED.0..=Variable::WIZARD_EYE_STEPS.0;
        effects.chain([Variable::LEVITATING.0]).for_each(|id| state.set_variable(Variable(id), 0));
        for index in 0..state.party().len() {
            let member = &self.state().members[index];
            if member.status() < 0x80 {
                let dies = member.get(Field::AGE) >= 80 && self.roll(host, 1, 100) < 50;
                recover(&mut self.state_mut().members[index], dies);
            }
        }
        for member in self.state_mut().party_mut() {
            let armour = member.get(Field::ARMOUR_BONUS) + gain(member, Field::BASE_SPEED);
            member.set(Field::ARMOUR_CLASS, armour.min(255));
        }
        self.tick(85);
        host.notice(Notice::Rested);
        if self.state().era != 9 && self.roll(host, 1, 60) < 10 {
            self.state_mut().era = 9;
            self.enter(0, self.atlas.map(0).entry_cell());
        }
        self.end_rest()
    }

    pub(super) fn search(&mut self, host: &mut dyn WorldHost, by_key: bool) -> Next {
        let state = self.state_mut();
        if state.loot.is_empty() {
            return if by_key { Next::KeyDone } else { Next::Ready };
        }
        let chest = state.loot.ready == 0;
        if !chest {
            if state.loot.ready != 0xFF {
                state.loot.items[0] = LootItem { item: Item(state.loot.ready), charge: 0, flag: 0 };
            }
            state.take_loot();
            host.notice(Notice::Loot);
        }
        Next::Wait(Task::Searched { chest, by_key })
    }
}

fn recover(member: &mut Member, dies: bool) {
    let lasting = Bits::CURSED.mask | Bits::DISEASED.mask | Bits::POISONED.mask;
    let status = if dies { Status::DEAD.0 } else { member.status() & lasting };
    member.record[Member::STATUS] = status;
    member.set(Field::HIT_POINTS, member.get(Field::HIT_POINTS).max(1));
    let most = match status & Bits::POISONED.mask {
        0 => member.get(Field::BASE_MAX_HIT_POINTS),
        _ => member.get(Field::MAX_HIT_POINTS) / 2,
    };
    member.set(Field::MAX_HIT_POINTS, most);
    let Some(food) = member.get(Field::FOOD).checked_sub(1) else { return };
    member.set(Field::FOOD, food);
    if status & Bits::DISEASED.mask == 0 {
        member.set(Field::HIT_POINTS, most);
    }
    if member.get(Field::BASE_SPELL_LEVEL) != 0 {
        let sorcery = Class::ARCHER.fits(member) || Class::SORCERER.fits(member);
        let source = if sorcery { Field::BASE_INTELLECT } else { Field::BASE_PERSONALITY };
        let points = member.get(Field::BASE_LEVEL) * (3 + gain(member, source));
        member.set(Field::MAX_SPELL_POINTS, points);
    }
    restore(member);
    member.set(Field::SPELL_POINTS, member.get(Field::MAX_SPELL_POINTS));
}
