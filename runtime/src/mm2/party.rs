//! Items, money, spells and damage, with the original's quirks.

use super::*;

/// A method that returns a `bool` leaves its result in `cond` too.
impl Script<'_> {
    /// Gives an item to the first member with room, or leaves it as loot and is false.
    pub fn give_item(&mut self, item: Item, charge: u8, flag: u8) -> bool {
        if self.state.pack(LootItem { item, charge, flag }) {
            return self.note(1);
        }
        let loot = &mut self.state.loot;
        let place = loot.items[..2].iter().position(|kept| kept.item.0 == 0).unwrap_or(2);
        (loot.items[place], loot.ready) = (LootItem { item, charge, flag }, 0xFF);
        self.note(0)
    }

    /// Takes an item out of the first pack that has it, if one does.
    pub fn take_item(&mut self, item: Item) -> bool {
        for member in self.state.party_mut() {
            if let Some(place) = (0..6).find(|&i| member.record[Member::PACK + i] == item.0) {
                for row in member.record[Member::PACK..Member::PACK + 18].chunks_exact_mut(6) {
                    row.copy_within(place + 1.., place);
                    row[5] = 0;
                }
                return self.note(1);
            }
        }
        self.note(0)
    }

    /// How many of an item the first member who has any holds.
    pub fn count_item(&self, item: Item) -> u8 {
        self.state
            .party()
            .iter()
            .map(|member| member.holds(item))
            .find(|&count| count != 0)
            .unwrap_or(0)
    }

    /// Takes gold from the player characters, if they have enough, and shares out the rest.
    pub fn pay_gold(&mut self, amount: u16) -> bool {
        self.pay(amount.into())
    }

    #[inline]
    pub(super) fn pay(&mut self, amount: u32) -> bool {
        let (payers, total) = self.purse(Field::GOLD);
        let Some(left) = total.checked_sub(amount) else { return self.note(0) };
        let (share, mut extra) = (left / payers.max(1), left % payers.max(1));
        for member in self.state.party_mut().iter_mut().filter(|member| !member.is_hireling()) {
            member.set(Field::GOLD, share + core::mem::take(&mut extra));
        }
        self.note(1)
    }

    /// As `pay_gold`, but the rest is shared with the hirelings, and their gems with it.
    pub fn pay_gems(&mut self, amount: u16) -> bool {
        let Some(left) = (self.purse(Field::GEMS).1 as u16).checked_sub(amount) else {
            return self.note(0);
        };
        let party = self.state.party_mut();
        let hirelings = party.iter().filter(|member| member.is_hireling());
        let left = u32::from(left) + hirelings.map(|member| member.get(Field::GEMS)).sum::<u32>();
        let (share, mut extra) = (left / party.len() as u32, left % party.len() as u32);
        for member in party {
            let extra = if member.is_hireling() { 0 } else { core::mem::take(&mut extra) };
            member.set(Field::GEMS, share + extra);
        }
        self.note(1)
    }

    /// How many player characters there are, and their wrapping total of a field.
    #[inline]
    fn purse(&self, field: Field) -> (u32, u32) {
        let payers = self.state.party().iter().filter(|member| !member.is_hireling());
        payers.fold((0, 0), |(count, total), member| {
            (count + 1, total.wrapping_add(member.get(field)))
        })
    }

    /// Leaves treasure for the Search command: up to three items, each with its charges and flags.
    #[inline]
    pub fn leave_loot(&mut self, gold: u32, gems: u16, items: &[(Item, u8, u8)]) {
        let slot = |i| items.get(i).map(|&(item, charge, flag)| LootItem { item, charge, flag });
        let items = core::array::from_fn(|i| slot(i).unwrap_or_default());
        self.state.loot = Loot { gold, gems, items, ready: 0xFF };
    }

    /// Teaches a spell to each member whose class can learn it.
    pub fn teach(&mut self, spell: Spell) {
        let Bits { byte, mask } = spell.bit();
        _ = self.teach_bits(0, spell.classes(), byte - Member::SPELLS as u8, mask);
    }

    /// Sets `bits` in byte `index` of the spells of each member of either class. Past the record,
    /// that is a fault at offset `at`.
    pub fn teach_bits(
        &mut self,
        at: i32,
        classes: [Class; 2],
        index: u8,
        bits: u8,
    ) -> Result<(), Failed> {
        let outside = self.fault(at, FaultKind::Field);
        for member in self.state.party_mut() {
            if classes.iter().any(|class| class.fits(member)) {
                *member.record.get_mut(Member::SPELLS + usize::from(index)).ok_or(outside)? |= bits;
            }
        }
        Ok(())
    }

    /// [`hurt`](Self::hurt)s the selected member. One above 8 is a fault at offset `at`.
    pub fn hurt_selected(&mut self, at: i32, damage: u16) -> Result<(), Failed> {
        self.hurt(Who::Selected, damage);
        if self.picked() > 8 { Err(self.fault(at, FaultKind::Member)) } else { Ok(()) }
    }

    /// Does damage, of which a member who resists takes a quarter.
    pub fn hurt(&mut self, who: Who, damage: u16) {
        self.state.redraw |= 2;
        let size = self.state.party().len();
        let (first, last) = match who {
            Who::Party => (1, size),
            Who::Member(number) if number == 0 || usize::from(number) > size => (1, 1),
            Who::Member(number) => (number.into(), number.into()),
            // An empty place in the party is passed over.
            Who::Selected => (self.picked().max(1).into(), size.min(self.picked().max(1).into())),
        };
        for index in first - 1..last {
            if self.state.members[index].status() >= 0x80 {
                continue;
            }
            let resistance =
                self.state.ward.wrapping_add(self.state.members[index].record[Member::RESISTANCE]);
            let damage = if u16::from(resistance) >= self.roll(100) { damage / 4 } else { damage };
            if damage != 0 {
                wound(&mut self.state.members[index], damage.into());
            }
        }
    }
}

impl State {
    /// How often the living members have a skill.
    pub fn count_skill(&self, Skill(skill): Skill) -> u8 {
        let living = self.party().iter().filter(|member| member.status() < 0x81);
        let skills = living.map(|member| member.record[Member::SKILLS]);
        skills.map(|both| u8::from(both & 15 == skill) + u8::from(both >> 4 == skill)).sum()
    }

    /// Leaves the loot behind, as a step or a fight does. The game forgets to clear `ready`.
    #[inline]
    pub fn drop_loot(&mut self) {
        self.loot = Loot { ready: self.loot.ready, ..Loot::default() };
    }

    /// Picks up the loot: shares out the money, of which remainders are lost, and packs what fits.
    pub fn take_loot(&mut self) {
        let (gold, gems) =
            (core::mem::take(&mut self.loot.gold), core::mem::take(&mut self.loot.gems));
        let party = self.party_mut();
        let payers = party.iter().filter(|member| !member.is_hireling()).count().max(1);
        let (gold, gems) = (gold / payers as u32, u32::from(gems) / party.len() as u32);
        for member in party {
            let gold = if member.is_hireling() { 0 } else { gold };
            member.set(Field::GOLD, member.get(Field::GOLD).wrapping_add(gold));
            member.set(Field::GEMS, member.get(Field::GEMS) + gems);
        }
        self.loot.ready = 0;
        for (slot, found) in
            self.loot.items.into_iter().enumerate().filter(|slot| slot.1.item.0 != 0)
        {
            if !self.pack(found) {
                self.loot.ready = 0xFF;
                break;
            }
            self.loot.items[slot] = LootItem::default();
        }
    }

    /// Says whether a member had room.
    fn pack(&mut self, LootItem { item, charge, flag }: LootItem) -> bool {
        self.party_mut().iter_mut().any(|Member { record, .. }| {
            let free = (Member::PACK..Member::PACK + 6).find(|&at| record[at] == 0);
            free.map(|at| (record[at], record[at + 6], record[at + 12]) = (item.0, charge, flag))
                .is_some()
        })
    }
}

impl Loot {
    /// Whether a search would find nothing.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.gold == 0 && self.gems == 0 && self.items.iter().all(|slot| slot.item.0 == 0)
    }
}

pub(super) fn wound(member: &mut Member, damage: u32) {
    let (awake, points) = (member.status() & !0x10, member.get(Field::HIT_POINTS));
    let (status, points) = match points.saturating_sub(damage) {
        _ if awake & 0x40 != 0 => (0x81, 0),
        0 => (awake | 0x40, 0),
        left => (awake, left),
    };
    member.record[Member::STATUS] = status;
    member.set(Field::HIT_POINTS, points);
}
