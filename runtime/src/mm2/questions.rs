//! The questions that scripts ask of the state.

use super::*;

/// Each leaves its result in `cond`, as the game does: a number that is true unless it is 0.
impl Script<'_> {
    #[inline]
    pub(super) fn note(&mut self, result: u8) -> bool {
        self.state.cond = result;
        result != 0
    }

    /// Whether the player has just said yes.
    #[inline]
    pub fn yes_no_answer(&self) -> bool {
        self.state.cond != 0
    }

    /// As [`yes_no_answer`](Self::yes_no_answer).
    #[inline]
    pub fn yes_no_animated_answer(&self) -> bool {
        self.yes_no_answer()
    }

    /// Whether a fight was won or avoided on this cell. It leaves `cond` alone.
    #[inline]
    pub fn fight_won(&self) -> bool {
        self.state.won != 0
    }

    /// Whether a member can still act. It leaves `cond` alone.
    #[inline]
    pub fn anyone_able(&self) -> bool {
        self.state.party().iter().any(Member::is_able)
    }

    /// Whether the last result is at least `least`, and not 0.
    #[inline]
    pub fn cond_at_least(&mut self, least: u8) -> bool {
        self.note(if self.state.cond < least { 0 } else { self.state.cond })
    }

    /// Whether a [`roll`](Self::roll) up to `high` comes to at least `least`.
    #[inline]
    pub fn rolls_at_least(&mut self, high: u8, least: u8) -> bool {
        self.state.cond = self.roll(high) as u8;
        self.cond_at_least(least)
    }

    /// Whether a variable is not 0.
    #[inline]
    pub fn is_set(&mut self, variable: Variable) -> bool {
        self.note(self.state.variable(variable))
    }

    /// Whether a member carries or wears the item.
    #[inline]
    pub fn has_item(&mut self, item: Item) -> bool {
        self.note(self.count_item(item))
    }

    /// Whether a living member has the skill.
    #[inline]
    pub fn has_skill(&mut self, skill: Skill) -> bool {
        self.note(self.count_skill(skill))
    }

    /// Whether this is the era.
    #[inline]
    pub fn era_is(&mut self, era: u8) -> bool {
        self.era_between(era, era)
    }

    /// Whether the era is one of `first` to `last`.
    #[inline]
    pub fn era_between(&mut self, first: u8, last: u8) -> bool {
        self.note((first..=last).contains(&self.state.era).into())
    }

    /// Whether the low byte of the day is one of `first` to `last`. An era above 9 has no day,
    /// which is a fault at offset `at`.
    #[inline]
    pub fn day_between(&mut self, at: i32, first: u8, last: u8) -> Result<bool, Failed> {
        Ok(self.note((first..=last).contains(&self.day(at)?).into()))
    }

    /// Whether the day is odd.
    #[inline]
    pub fn day_is_odd(&mut self, at: i32) -> Result<bool, Failed> {
        Ok(self.note(self.day(at)? & 1))
    }

    /// Whether the day is even.
    #[inline]
    pub fn day_is_even(&mut self, at: i32) -> Result<bool, Failed> {
        Ok(self.note(!self.day(at)? & 1))
    }

    #[inline]
    fn day(&self, at: i32) -> Result<u8, Failed> {
        let day = self.state.days.get(usize::from(self.state.era));
        day.map(|&day| day as u8).ok_or_else(|| self.fault(at, FaultKind::Era))
    }

    /// Whether the last line typed, in capitals, is this word.
    pub fn typed_is(&mut self, word: &[u8]) -> bool {
        let padded = core::array::from_fn(|i| word.get(i).copied().unwrap_or(b' '));
        let typed = self.state.typed.map(|letter| letter.to_ascii_uppercase());
        self.note((word.len() <= typed.len() && typed == padded).into())
    }
}
