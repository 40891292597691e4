//! What scripts do to the members' records, with the original's quirks.

use core::ops::Range;

use super::*;

/// Whom an instruction acts on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Who {
    /// Every member. A read gives the bits that any of them has.
    Party,
    /// The member last picked or, if there is none, the one that `cond` names.
    Selected,
    /// Counted from 1. Above the party's size, sums do nothing and all else acts on member 1.
    Member(u8),
}

/// The members' records. A method that returns a `bool` leaves its result in `cond` too, and a
/// write clears `cond`.
impl Script<'_> {
    /// [`Who::Selected`] for a read or write, which is a fault at offset `at` if that is nobody.
    #[inline]
    pub fn selected_member(&self, at: i32) -> Result<Who, Failed> {
        match self.state.selected | self.state.cond {
            0 => Err(self.fault(at, FaultKind::Member)),
            _ => Ok(Who::Selected),
        }
    }

    /// The field's one byte.
    #[inline]
    pub fn read(&mut self, who: Who, field: Field) -> u8 {
        self.read_with(who, |member| member.record[usize::from(field.byte)])
    }

    /// Whether any of the bits is set.
    #[inline]
    pub fn has(&mut self, who: Who, bits: impl Into<Bits>) -> bool {
        self.has_at_least(who, bits, 0)
    }

    /// Whether all of the bits are set. In a party, they may be different members'.
    #[inline]
    pub fn has_all(&mut self, who: Who, bits: impl Into<Bits>) -> bool {
        let bits = bits.into();
        self.has_at_least(who, bits, bits.mask)
    }

    /// Whether the bits, or a field's one byte, come to at least `least`, and not to 0.
    #[inline]
    pub fn has_at_least(&mut self, who: Who, bits: impl Into<Bits>, least: u8) -> bool {
        let Bits { byte, mask } = bits.into();
        self.state.cond = self.read(who, Field::at(byte, 1)) & mask;
        self.cond_at_least(least)
    }

    /// Whether they come to one of `first` to `last`, and not to 0. `cond` is left 0 unless they
    /// come to more.
    #[inline]
    pub fn has_between(&mut self, who: Who, bits: impl Into<Bits>, first: u8, last: u8) -> bool {
        self.has_at_least(who, bits, first) && !self.cond_above(last)
    }

    /// The same for the roster number.
    pub fn roster_between(&mut self, who: Who, first: u8, last: u8) -> bool {
        self.roster_at_least(who, first) && !self.cond_above(last)
    }

    #[inline]
    fn cond_above(&mut self, most: u8) -> bool {
        self.note(if self.state.cond > most { self.state.cond } else { 0 })
    }

    /// Whether the roster number is at least `least`, and not 0.
    pub fn roster_at_least(&mut self, who: Who, least: u8) -> bool {
        self.state.cond = self.read_roster(who);
        self.cond_at_least(least)
    }

    /// The roster number.
    pub fn read_roster(&mut self, who: Who) -> u8 {
        self.read_with(who, |member| member.roster)
    }

    /// The roster number, or 0x80 for a hireling.
    pub fn read_hireling(&mut self, who: Who) -> u8 {
        self.read_with(who, |member| if member.is_hireling() { 0x80 } else { member.roster })
    }

    /// Whether this is a hireling, or the party has one.
    pub fn is_hireling(&mut self, who: Who) -> bool {
        let read = self.read_hireling(who);
        self.note(read & 0x80)
    }

    /// Keeps the bits `keep` of the field's one byte, and sets `bits`.
    #[inline]
    pub fn write_bits(&mut self, who: Who, field: Field, keep: u8, bits: u8) {
        for index in self.targets(who) {
            let kept = &mut self.state.members[index].record[usize::from(field.byte)];
            *kept = *kept & keep | bits;
        }
        self.state.cond = 0;
    }

    /// Replaces the field's one byte.
    #[inline]
    pub fn write(&mut self, who: Who, field: Field, number: u8) {
        self.write_bits(who, field, 0, number);
    }

    /// Sets the bits.
    #[inline]
    pub fn set(&mut self, who: Who, bits: impl Into<Bits>) {
        let bits = bits.into();
        self.write_bits(who, Field::at(bits.byte, 1), 0xFF, bits.mask);
    }

    /// Clears the bits.
    #[inline]
    pub fn clear(&mut self, who: Who, bits: impl Into<Bits>) {
        let bits = bits.into();
        self.write_bits(who, Field::at(bits.byte, 1), !bits.mask, 0);
    }

    /// Replaces the whole status.
    pub fn set_status(&mut self, who: Who, status: Status) {
        self.write(who, Field::STATUS, status.0);
    }

    /// Replaces the skill in the low half of the byte.
    pub fn set_first_skill(&mut self, who: Who, skill: Skill) {
        self.write_bits(who, Field::SKILLS, 0xF0, skill.0 & 15);
    }

    /// Replaces the skill in the high half of the byte.
    pub fn set_second_skill(&mut self, who: Who, skill: Skill) {
        self.write_bits(who, Field::SKILLS, 0x0F, skill.0 << 4);
    }

    /// Adds to a number, up to the most that it can hold. The result is always true.
    pub fn add(&mut self, who: Who, field: Field, amount: u32) -> bool {
        self.sum(who, field, field, amount, plus)
    }

    /// Subtracts from one member after the other, and is false at the first who has too little.
    pub fn subtract(&mut self, who: Who, field: Field, amount: u32) -> bool {
        self.sum(who, field, field, amount, minus)
    }

    /// `cond` as an amount, or `otherwise` if it is 0.
    #[inline]
    pub fn cond_or(&self, otherwise: u32) -> u32 {
        if self.state.cond == 0 { otherwise } else { self.state.cond.into() }
    }

    /// As [`add`](Self::add), but stores `count` bytes whatever the field's width.
    pub fn add_bytes(
        &mut self,
        at: i32,
        who: Who,
        field: Field,
        count: u8,
        amount: u32,
    ) -> Result<bool, Failed> {
        self.sum_bytes(at, who, (field, count), amount, plus)
    }

    /// As [`subtract`](Self::subtract), but stores `count` bytes whatever the field's width.
    pub fn subtract_bytes(
        &mut self,
        at: i32,
        who: Who,
        field: Field,
        count: u8,
        amount: u32,
    ) -> Result<bool, Failed> {
        self.sum_bytes(at, who, (field, count), amount, minus)
    }

    /// A sum on the roster number, which is a fault if there is a member to act on.
    pub fn adjust_roster(&mut self, at: i32, who: Who) -> Result<bool, Failed> {
        match self.sum_targets(who).is_empty() {
            true => Ok(self.note(1)),
            false => Err(self.fault(at, FaultKind::Field)),
        }
    }

    /// Whether a member has this class, race or sex.
    #[inline]
    pub fn any_member<T: Quality>(&mut self, wanted: T) -> bool {
        let found = self.state.party().iter().any(|member| wanted.fits(member));
        self.note(found.into())
    }

    /// Whether each member has one of these classes, races or sexes.
    #[inline]
    pub fn every_member<T: Quality>(&mut self, wanted: &[T]) -> bool {
        let fits = |member| wanted.iter().any(|wanted| wanted.fits(member));
        self.note(self.state.party().iter().all(fits).into())
    }

    /// The indexes of the members whose bytes are read or written.
    #[inline]
    fn targets(&mut self, who: Who) -> Range<usize> {
        let size = self.state.party().len();
        let present = |number: u8| if usize::from(number) > size { 1 } else { number };
        let number = match who {
            Who::Party => return 0..size,
            Who::Member(number) => number,
            Who::Selected => {
                if self.state.selected == 0 {
                    self.state.selected = present(self.state.cond);
                }
                self.state.selected
            }
        };
        let number = usize::from(present(number));
        number.saturating_sub(1)..number
    }

    #[inline]
    fn read_with(&mut self, who: Who, read: impl Fn(&Member) -> u8) -> u8 {
        let targets = self.targets(who);
        self.state.members[targets].iter().fold(0, |bits, member| bits | read(member))
    }

    /// The member that `Who::Selected` means to sums and damage, which do not remember it.
    #[inline]
    pub(super) fn picked(&self) -> u8 {
        if self.state.selected == 0 { self.state.cond } else { self.state.selected }
    }

    /// The indexes of the members that sums change.
    #[inline]
    fn sum_targets(&self, who: Who) -> Range<usize> {
        let size = self.state.party().len();
        let number = match who {
            Who::Party => 0,
            Who::Selected => self.picked(),
            Who::Member(number) => number,
        };
        match usize::from(number) {
            0 => 0..size,
            number if number > size => 0..0,
            number => number - 1..number,
        }
    }

    /// Changes a field of each target until `change` refuses.
    #[inline]
    fn sum(
        &mut self,
        who: Who,
        field: Field,
        stored: Field,
        amount: u32,
        change: impl Change,
    ) -> bool {
        let most = u32::MAX >> (32 - 8 * u32::from(field.width));
        let targets = self.sum_targets(who);
        let all = self.state.members[targets].iter_mut().all(|member| {
            let result = change(member.get(field), amount & most, most);
            result.map(|result| member.set(stored, result)).is_some()
        });
        self.note(all.into())
    }

    #[inline]
    fn sum_bytes(
        &mut self,
        at: i32,
        who: Who,
        (field, count): (Field, u8),
        amount: u32,
        change: impl Change,
    ) -> Result<bool, Failed> {
        let count = [0, 1, 2, 4, 4].get(usize::from(count)).copied().unwrap_or(0);
        let stored = self.game.release(self.record).stored(field, count);
        // Only one-byte fields lie so near the end, and the first target decides.
        if stored.base + stored.width > 130
            && let Some(first) = self.state.members[self.sum_targets(who)].first()
            && change(first.get(field), amount & 0xFF, 0xFF).is_some()
        {
            return Err(self.fault(at, FaultKind::Field));
        }
        Ok(self.sum(who, field, stored, amount, change))
    }
}

/// From a number, an amount and the largest number to the result, if there is one.
trait Change: Fn(u32, u32, u32) -> Option<u32> {}

impl<F: Fn(u32, u32, u32) -> Option<u32>> Change for F {}

fn plus(now: u32, amount: u32, most: u32) -> Option<u32> {
    Some(now.saturating_add(amount).min(most))
}

fn minus(now: u32, amount: u32, _: u32) -> Option<u32> {
    now.checked_sub(amount)
}
