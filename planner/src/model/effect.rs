//! What a script or a key can change, and which facts that can make true.

use evrecomp_runtime::mm2::{Field, Member};

use super::fact::{Fact, Measure, Whose};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    /// `bits` is `None` if they are not known beforehand.
    Write {
        whose: Whose,
        byte: u8,
        keep: u8,
        bits: Option<u8>,
    },
    Add {
        whose: Whose,
        base: u8,
        width: u8,
        amount: i64,
    },
    /// One of the items from `first` to `last`.
    Give {
        first: u8,
        last: u8,
    },
    Take(u8),
    Variable {
        id: u8,
        value: u8,
    },
    Cell {
        map: u8,
        cell: u8,
        flags: u8,
    },
    Waterwalk,
    Ending,
}

/// How an effect helps a fact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Help {
    Outright,
    /// It narrows the gap by this much each time.
    By(u32),
}

impl Effect {
    pub fn add(whose: Whose, field: Field, amount: i64) -> Effect {
        Effect::Add { whose, base: field.base, width: field.width, amount }
    }

    pub fn helps(&self, fact: &Fact) -> Option<Help> {
        let measure = fact.test.measure;
        if let (Effect::Write { whose, .. } | Effect::Add { whose, .. }, Some(wanted)) =
            (*self, measure.whose())
            && let (Whose::Member(a), Whose::Member(b) | Whose::Exactly(b)) = (whose, wanted)
            && a != b
        {
            return None;
        }
        let outright = |helps: bool| helps.then_some(Help::Outright);
        let becomes = |value: u32| outright(fact.gap_of(value) == 0);
        let by = |amount: i64| {
            (amount != 0 && fact.gains_by(amount > 0))
                .then_some(Help::By(amount.unsigned_abs() as u32))
        };
        // The bytes that the measure is a number of.
        let field = match measure {
            Measure::Number { base, width, .. } => Some(Field::at(base, width)),
            Measure::Gold => Some(Field::GOLD),
            Measure::Gems => Some(Field::GEMS),
            Measure::Stamina => Some(Field::HIT_POINTS),
            _ => None,
        };
        let weight = |byte: u8| {
            let field =
                field.filter(|field| (field.base..field.base + field.width).contains(&byte))?;
            Some(1 << (8 * (field.byte - byte)))
        };
        match (*self, measure) {
            (_, Measure::Unknown) => outright(fact.passes),
            (Effect::Write { byte, keep, bits, .. }, Measure::Byte { byte: wanted, mask, .. })
                if byte == wanted =>
            {
                let holds = |value: u8| fact.gap_of((value & mask).into()) == 0;
                outright(bits.is_none_or(|bits| {
                    (0..=255).any(|old| !holds(old) && holds(old & keep | bits))
                }))
            }
            (Effect::Write { byte, bits: Some(bits), .. }, Measure::Skill(skill)) => {
                let teaches =
                    usize::from(byte) == Member::SKILLS && [bits & 15, bits >> 4].contains(&skill);
                by(teaches.into())
            }
            (Effect::Write { byte, .. }, Measure::Makeup { byte: wanted, .. }) => {
                outright(byte == wanted)
            }
            (Effect::Write { byte, bits, .. }, _) => {
                becomes(weight(byte)? * u32::from(bits.unwrap_or(0xFF)))
            }
            (Effect::Add { base, width, amount, .. }, Measure::Byte { byte, mask, .. }) => {
                let touches = (base..base + width).contains(&byte);
                if mask == 0xFF && width == 1 {
                    by(amount).filter(|_| touches)
                } else {
                    outright(touches)
                }
            }
            (Effect::Add { base, width, amount, .. }, _) => {
                by(amount * i64::from(weight(base + width - 1)?))
            }
            (Effect::Give { first, last }, Measure::Held { item, .. } | Measure::Packed(item)) => {
                by((first..=last).contains(&item).into())
            }
            (Effect::Take(taken), Measure::Held { item, .. } | Measure::Packed(item))
                if taken == item =>
            {
                by(-1)
            }
            (Effect::Take(_), Measure::Room) => by(1),
            (Effect::Variable { id, value }, Measure::Variable(wanted)) if id == wanted => {
                becomes(value.into())
            }
            (Effect::Cell { map, cell, flags }, Measure::Passage { map: m, cell: c, bar })
                if (map, cell) == (m, c) =>
            {
                becomes((flags & bar == 0).into())
            }
            (Effect::Waterwalk, Measure::Waterwalk) | (Effect::Ending, Measure::Ending) => {
                becomes(1)
            }
            _ => None,
        }
    }
}
