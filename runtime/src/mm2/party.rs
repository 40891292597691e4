//! What scripts do to the party, with the original's quirks. Results are values for `cond`.

use core::ops::Range;

use super::*;

/// Whom an instruction acts on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum Who {
    Everyone,
    /// The member last picked, or the one that `cond` names.
    Selected,
    /// Counted from 1.
    Member(u8),
}

/// A byte of a member's record that opcode 2D tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum Trait {
    Class = Member::CLASS as isize,
    Race = Member::RACE as isize,
    Sex = Member::SEX as isize,
}

impl Script<'_> {
    /// Gives an item to the first member with room and returns 1, or leaves it as loot and returns 0.
    pub fn give_item(&mut self, item: Item, charge: u8, flag: u8) -> u8 {
        for member in self.state.party_mut() {
            if let Some(i) = (Member::PACK..Member::PACK + 6).find(|&i| member.record[i] == 0) {
                (member.record[i], member.record[i + 6], member.record[i + 12]) =
                    (item.0, charge, flag);
                return 1;
            }
        }
        let loot = &mut self.state.loot;
        let place = loot.items[..2].iter().position(|kept| kept.item.0 == 0).unwrap_or(2);
        (loot.items[place], loot.ready) = (LootItem { item, charge, flag }, 0xFF);
        0
    }

    /// Takes an item out of the first pack that has it and returns 1, or returns 0.
    pub fn take_item(&mut self, item: Item) -> u8 {
        for member in self.state.party_mut() {
            if let Some(place) = (0..6).find(|&i| member.record[Member::PACK + i] == item.0) {
                for row in member.record[Member::PACK..Member::PACK + 18].chunks_exact_mut(6) {
                    row.copy_within(place + 1.., place);
                    row[5] = 0;
                }
                return 1;
            }
        }
        0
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

    /// Takes gold from the player characters, shares out the rest and returns 1, or returns 0.
    pub fn pay_gold(&mut self, amount: u16) -> u8 {
        let (payers, total) = self.purse(Field::GOLD);
        let Some(left) = total.checked_sub(amount.into()) else { return 0 };
        let (share, mut extra) = (left / payers.max(1), left % payers.max(1));
        for member in self.state.party_mut().iter_mut().filter(|member| !member.is_hireling()) {
            member.set(Field::GOLD, share + core::mem::take(&mut extra));
        }
        1
    }

    /// As `pay_gold`, but the rest is shared with the hirelings, and their gems with it.
    pub fn pay_gems(&mut self, amount: u16) -> u8 {
        let Some(left) = (self.purse(Field::GEMS).1 as u16).checked_sub(amount) else { return 0 };
        let party = self.state.party_mut();
        let hirelings = party.iter().filter(|member| member.is_hireling());
        let left = u32::from(left) + hirelings.map(|member| member.get(Field::GEMS)).sum::<u32>();
        let (share, mut extra) = (left / party.len() as u32, left % party.len() as u32);
        for member in party {
            let extra = if member.is_hireling() { 0 } else { core::mem::take(&mut extra) };
            member.set(Field::GEMS, share + extra);
        }
        1
    }

    /// How many player characters there are, and their wrapping total of a field.
    #[inline]
    fn purse(&self, field: Field) -> (u32, u32) {
        let payers = self.state.party().iter().filter(|member| !member.is_hireling());
        payers.fold((0, 0), |(count, total), member| {
            (count + 1, total.wrapping_add(member.get(field)))
        })
    }

    /// The indexes of the members whose fields opcodes 15 and 18 read or write.
    #[inline]
    fn field_targets(&mut self, at: i32, who: Who) -> Result<Range<usize>, Failed> {
        let size = self.state.party().len();
        let present = |number: u8| if usize::from(number) > size { 1 } else { number };
        let number = match who {
            Who::Everyone => return Ok(0..size),
            Who::Member(number) => number,
            Who::Selected => {
                if self.state.selected == 0 {
                    self.state.selected = present(self.state.cond);
                }
                self.state.selected
            }
        };
        match usize::from(present(number)) {
            0 => Err(self.fault(at, FaultKind::Member)),
            number => Ok(number - 1..number),
        }
    }

    #[inline]
    fn read_bits(&mut self, at: i32, who: Who, read: impl Fn(&Member) -> u8) -> Result<u8, Failed> {
        let targets = self.field_targets(at, who)?;
        Ok(self.state.members[targets].iter().fold(0, |bits, member| bits | read(member)))
    }

    /// The member that `Who::Selected` means to opcodes 1F, 20 and 31, which do not remember it.
    #[inline]
    fn picked(&self) -> u8 {
        if self.state.selected == 0 { self.state.cond } else { self.state.selected }
    }

    /// The indexes of the members that opcodes 1F and 20 change.
    #[inline]
    fn sum_targets(&self, who: Who) -> Range<usize> {
        let size = self.state.party().len();
        let number = match who {
            Who::Everyone => 0,
            Who::Selected => self.picked(),
            Who::Member(number) => number,
        };
        match usize::from(number) {
            0 => 0..size,
            number if number > size => 0..0,
            number => number - 1..number,
        }
    }

    /// Changes a field of each target until `change` refuses, and stores `count` bytes of it.
    #[inline]
    fn adjust(
        &mut self,
        at: i32,
        who: Who,
        (field, count): (Field, u8),
        amount: u32,
        change: impl Fn(u32, u32, u32) -> Option<u32>,
    ) -> Result<u8, Failed> {
        let most = u32::MAX >> (32 - 8 * u32::from(field.width));
        let count = [0, 1, 2, 4, 4].get(usize::from(count)).copied().unwrap_or(0);
        let stored = self.game.release(self.record).stored(field, count);
        for index in self.sum_targets(who) {
            let Some(result) = change(self.state.members[index].get(field), amount & most, most)
            else {
                return Ok(0);
            };
            if stored.base + stored.width > 130 {
                return Err(self.fault(at, FaultKind::Field));
            }
            self.state.members[index].set(stored, result);
        }
        Ok(1)
    }
}

/// For generated code. `at` is the offset of the instruction.
#[doc(hidden)]
impl Script<'_> {
    /// The bits that any target has in a byte of its record.
    #[inline]
    pub fn read_byte(&mut self, at: i32, who: Who, byte: u8) -> Result<u8, Failed> {
        self.read_bits(at, who, |member| member.record[usize::from(byte)])
    }

    pub fn read_roster(&mut self, at: i32, who: Who) -> Result<u8, Failed> {
        self.read_bits(at, who, |member| member.roster)
    }

    /// As `read_roster`, but a hireling reads as 0x80.
    pub fn read_hireling(&mut self, at: i32, who: Who) -> Result<u8, Failed> {
        self.read_bits(at, who, |member| if member.is_hireling() { 0x80 } else { member.roster })
    }

    #[inline]
    pub fn write_byte(
        &mut self,
        at: i32,
        who: Who,
        byte: u8,
        keep: u8,
        bits: u8,
    ) -> Result<(), Failed> {
        for index in self.field_targets(at, who)? {
            let kept = &mut self.state.members[index].record[usize::from(byte)];
            *kept = *kept & keep | bits;
        }
        self.state.cond = 0;
        Ok(())
    }

    /// `cond` as an amount, or `otherwise` if it is 0.
    #[inline]
    pub fn cond_or(&self, otherwise: u32) -> u32 {
        if self.state.cond == 0 { otherwise } else { self.state.cond.into() }
    }

    pub fn add(
        &mut self,
        at: i32,
        who: Who,
        field: Field,
        count: u8,
        amount: u32,
    ) -> Result<u8, Failed> {
        self.adjust(at, who, (field, count), amount, |now, amount, most| {
            Some(now.saturating_add(amount).min(most))
        })
    }

    pub fn subtract(
        &mut self,
        at: i32,
        who: Who,
        field: Field,
        count: u8,
        amount: u32,
    ) -> Result<u8, Failed> {
        self.adjust(at, who, (field, count), amount, |now, amount, _| now.checked_sub(amount))
    }

    /// Adding to or subtracting from the roster number, which is a fault if there is a target.
    pub fn adjust_roster(&mut self, at: i32, who: Who) -> Result<u8, Failed> {
        if self.sum_targets(who).is_empty() { Ok(1) } else { Err(self.fault(at, FaultKind::Field)) }
    }

    #[inline]
    pub fn any_member(&self, which: Trait, values: &[u8]) -> u8 {
        self.state
            .party()
            .iter()
            .any(|member| values.contains(&member.record[which as usize]))
            .into()
    }

    #[inline]
    pub fn every_member(&self, which: Trait, values: &[u8]) -> u8 {
        self.state
            .party()
            .iter()
            .all(|member| values.contains(&member.record[which as usize]))
            .into()
    }

    /// Sets `bits` in byte `index` of the spells of each member of either class.
    pub fn teach(&mut self, at: i32, classes: [u8; 2], index: u8, bits: u8) -> Result<(), Failed> {
        let outside = self.fault(at, FaultKind::Field);
        for member in self.state.party_mut() {
            if classes.contains(&member.record[Member::CLASS]) {
                *member.record.get_mut(Member::SPELLS + usize::from(index)).ok_or(outside)? |= bits;
            }
        }
        Ok(())
    }

    pub fn count_skill(&self, skill: u8) -> u8 {
        let living = self.state.party().iter().filter(|member| member.status() < 0x81);
        let skills = living.map(|member| member.record[Member::SKILLS]);
        skills.map(|both| u8::from(both & 15 == skill) + u8::from(both >> 4 == skill)).sum()
    }

    #[inline]
    pub fn anyone_able(&self) -> bool {
        self.state.party().iter().any(Member::is_able)
    }

    pub fn hurt(&mut self, at: i32, who: Who, damage: u16) -> Result<(), Failed> {
        self.state.redraw |= 2;
        let size = self.state.party().len();
        let (first, last) = match who {
            Who::Everyone => (1, size),
            Who::Member(number) if usize::from(number) > size => (1, 1),
            Who::Member(number) => (number.into(), number.into()),
            Who::Selected if self.picked() > 8 => return Err(self.fault(at, FaultKind::Member)),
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
        Ok(())
    }
}

fn wound(member: &mut Member, damage: u32) {
    let (awake, points) = (member.status() & !0x10, member.get(Field::HIT_POINTS));
    let (status, points) = match points.saturating_sub(damage) {
        _ if awake & 0x40 != 0 => (0x81, 0),
        0 => (awake | 0x40, 0),
        left => (awake, left),
    };
    member.record[Member::STATUS] = status;
    member.set(Field::HIT_POINTS, points);
}
