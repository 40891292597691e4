//! Statements about a world that a script, a wall or a goal can depend on.

use std::fmt;

use evrecomp_runtime::mm2::world::{Prompt, World};
use evrecomp_runtime::mm2::{Field, Member, Skill, Variable};

use crate::names::Names;

/// Whose record is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Whose {
    /// The bits that any member has, or the sum of a number.
    Party,
    /// As scripts count: above the party's size it is member 1.
    Member(u8),
    /// As goals count: above the party's size it is nobody.
    Exactly(u8),
    /// Whichever member suits.
    Picked,
    /// A roster number, in the party or not.
    Character(u8),
}

/// Places and eras, each set as a mask.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Area {
    pub eras: u64,
    pub maps: u64,
    pub columns: u64,
    pub rows: u64,
}

impl Area {
    pub const EVERYWHERE: Area = Area { eras: !0, maps: !0, columns: !0, rows: !0 };

    pub fn contains(&self, era: u8, map: u8, cell: u8) -> bool {
        let has = |set: u64, number: u8| set.checked_shr(number.into()).is_some_and(|s| s & 1 != 0);
        has(self.eras, era)
            && has(self.maps, map)
            && has(self.columns, cell & 15)
            && has(self.rows, cell >> 4)
    }

    pub fn and(self, other: Area) -> Area {
        Area {
            eras: self.eras & other.eras,
            maps: self.maps & other.maps,
            columns: self.columns & other.columns,
            rows: self.rows & other.rows,
        }
    }
}

/// A number that can be read off a world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Measure {
    Byte {
        whose: Whose,
        byte: u8,
        mask: u8,
    },
    Number {
        whose: Whose,
        base: u8,
        width: u8,
    },
    /// With `flagged`, a hireling's number reads as 0x80.
    Roster {
        whose: Whose,
        mask: u8,
        flagged: bool,
    },
    /// Copies that are worn or in a pack.
    Held {
        whose: Whose,
        item: u8,
    },
    Packed(u8),
    /// Free places in the packs.
    Room,
    /// What the player characters can pay.
    Gold,
    Gems,
    Skill(u8),
    /// 1 if every member, or any, has one of the values in this byte.
    Makeup {
        every: bool,
        byte: u8,
        values: [u8; 2],
    },
    /// The most hit points of a member who can act.
    Stamina,
    /// 1 if the hirelings can be paid for a rest.
    Wages,
    /// 1 if this roster number is in the party.
    Present(u8),
    Size,
    Variable(u8),
    Day {
        mask: u16,
    },
    Waterwalk,
    /// 1 if the party is on this map, and the bar is off the cell.
    Passage {
        map: u8,
        cell: u8,
        bar: u8,
    },
    Area(Area),
    Ending,
    /// Stands for a part of a goal that none of these expresses. It is always 0.
    Unknown,
}

/// Whether a measure lies in a range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Test {
    pub measure: Measure,
    pub low: u32,
    pub high: u32,
}

/// A test and its wanted outcome.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fact {
    pub test: Test,
    pub passes: bool,
}

fn count(bytes: &[u8], id: u8) -> u32 {
    bytes.iter().filter(|&&found| found == id).count() as u32
}

fn pack(member: &Member) -> &[u8] {
    &member.record[Member::PACK..][..6]
}

impl Measure {
    pub fn whose(&self) -> Option<Whose> {
        match *self {
            Measure::Byte { whose, .. }
            | Measure::Number { whose, .. }
            | Measure::Roster { whose, .. }
            | Measure::Held { whose, .. } => Some(whose),
            _ => None,
        }
    }

    /// Whether another choice of members can change it.
    pub fn depends_on_company(&self) -> bool {
        use Measure::*;
        !matches!(self.whose(), Some(Whose::Character(_)))
            && !matches!(
                self,
                Variable(_) | Day { .. } | Waterwalk | Passage { .. } | Area(_) | Ending | Unknown
            )
    }

    /// Whether it is reached in steps, so that getting nearer is worth something.
    fn is_amount(&self) -> bool {
        use Measure::*;
        matches!(
            self,
            Number { .. } | Held { .. } | Gold | Gems | Skill(_) | Byte { mask: 0xFF, .. }
        )
    }

    /// Its value over `members`, who are those that its `whose` names, or else the party.
    fn read(&self, world: &World, members: &[Member]) -> u32 {
        let (state, all) = (world.state(), members.iter());
        let total = |sum: u32, number: u32| sum.saturating_add(number);
        let purse =
            |field| all.clone().filter(|m| !m.is_hireling()).map(|m| m.get(field)).fold(0, total);
        match *self {
            Measure::Byte { byte, mask, .. } => {
                (all.fold(0, |bits, member| bits | member.record[usize::from(byte)]) & mask).into()
            }
            Measure::Number { base, width, .. } => {
                all.map(|m| m.get(Field::at(base, width))).fold(0, total)
            }
            Measure::Roster { mask, flagged, .. } => {
                let read = |m: &Member| if flagged && m.is_hireling() { 0x80 } else { m.roster };
                (all.fold(0, |bits, member| bits | read(member)) & mask).into()
            }
            Measure::Held { item, .. } => all
                .map(|m| count(pack(m), item) + count(&m.record[Member::WORN..][..6], item))
                .sum(),
            Measure::Packed(item) => all.map(|member| count(pack(member), item)).sum(),
            Measure::Room => all.map(|member| count(pack(member), 0)).sum(),
            Measure::Gold => purse(Field::GOLD),
            Measure::Gems => purse(Field::GEMS),
            Measure::Skill(skill) => {
                let both = all.filter(|m| m.status() < 0x81).map(|m| m.record[Member::SKILLS]);
                both.map(|both| count(&[both & 15, both >> 4], skill)).sum()
            }
            Measure::Makeup { every, byte, values } => {
                let fitting = all.filter(|m| values.contains(&m.record[usize::from(byte)])).count();
                (fitting >= if every { members.len() } else { 1 }).into()
            }
            Measure::Stamina => {
                all.filter(|m| m.is_able()).map(|m| m.get(Field::HIT_POINTS)).max().unwrap_or(0)
            }
            Measure::Wages => {
                let wages = all.clone().filter(|m| m.is_hireling()).map(|m| m.get(Field::GOLD));
                (wages.fold(0, total) <= purse(Field::GOLD)).into()
            }
            Measure::Present(number) => members.iter().any(|member| member.roster == number).into(),
            Measure::Size => members.len() as u32,
            Measure::Variable(id) => state.variable(Variable(id)).into(),
            Measure::Day { mask } => {
                state.days.get(usize::from(state.era)).map_or(0, |day| day & mask).into()
            }
            Measure::Waterwalk => world.journey().waterwalk.into(),
            Measure::Passage { map, cell, bar } => {
                (state.screen == map && state.cells[usize::from(cell)] & bar == 0).into()
            }
            Measure::Area(area) => area.contains(state.era, state.screen, state.cell()).into(),
            Measure::Ending => (world.prompt() == Prompt::Ending).into(),
            Measure::Unknown => 0,
        }
    }
}

/// A character's record, wherever it is.
pub fn character(world: &World, roster: u8) -> Option<Member> {
    let Some(&record) = world.benched(roster) else {
        return world.state().party().iter().find(|member| member.roster == roster).copied();
    };
    let mut member = Member::default();
    (member.roster, member.record) = (roster, record);
    Some(member)
}

impl Test {
    pub fn at_least(measure: Measure, low: u32) -> Test {
        Test { measure, low, high: u32::MAX }
    }
}

impl Fact {
    /// How far it is from being true; 0 if it is.
    pub fn gap(&self, world: &World) -> u32 {
        self.gap_with(world, world.state().party())
    }

    /// The same, if `party` were the party.
    pub fn gap_with(&self, world: &World, party: &[Member]) -> u32 {
        let gap = |members: &[Member]| self.gap_of(self.test.measure.read(world, members));
        let one = |number: u8| party.get(usize::from(number) - 1..usize::from(number));
        match self.test.measure.whose() {
            None | Some(Whose::Party) => gap(party),
            Some(Whose::Member(number)) => gap(one(number).unwrap_or(&party[..1])),
            Some(Whose::Exactly(number)) => gap(one(number).unwrap_or(&[])),
            Some(Whose::Picked) => party.chunks(1).map(gap).min().unwrap_or(1),
            Some(Whose::Character(number)) => gap(character(world, number).as_slice()),
        }
    }

    pub fn gap_of(&self, value: u32) -> u32 {
        let Test { measure, low, high } = self.test;
        match low.saturating_sub(value).max(value.saturating_sub(high)) {
            outside if !self.passes => (outside == 0).into(),
            outside if measure.is_amount() => outside,
            outside => outside.min(1),
        }
    }

    /// Whether a rise of its measure, or else a fall, can make it true.
    pub fn gains_by(&self, rise: bool) -> bool {
        if rise == self.passes { self.test.low > 0 } else { self.test.high < u32::MAX }
    }
}

impl fmt::Display for Area {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sets = [
            ("era", self.eras, 10),
            ("map", self.maps, 60),
            ("x", self.columns, 16),
            ("y", self.rows, 16),
        ];
        let described = sets.into_iter().filter_map(|(name, set, size)| {
            let numbers: Vec<_> =
                (0..size).filter(|n| set >> n & 1 != 0).map(|n| n.to_string()).collect();
            let listed = if numbers.is_empty() { "none".into() } else { numbers.join("/") };
            (numbers.len() < size).then(|| format!("{name} {listed}"))
        });
        f.write_str(&described.collect::<Vec<_>>().join(", "))
    }
}

impl Fact {
    pub fn describe(&self, names: Names<'_>) -> String {
        let Test { measure, low, high } = self.test;
        let field = |base, width| names.field(Field::at(base, width));
        let subject = match measure {
            Measure::Byte { byte, mask: 0xFF, .. } => field(byte, 1),
            Measure::Byte { byte, mask, .. } => names.bits(Field::at(byte, 1).bits(mask)),
            Measure::Number { base, width, .. } => field(base, width),
            Measure::Roster { mask: 0x80, flagged: true, .. } => "a hireling".into(),
            Measure::Roster { .. } => "the roster number".into(),
            Measure::Held { item, .. } | Measure::Packed(item) => names.item(item),
            Measure::Room => "room in a pack".into(),
            Measure::Gold => "gold".into(),
            Measure::Gems => "gems".into(),
            Measure::Skill(skill) => format!("the skill {}", names.skill(Skill(skill))),
            Measure::Makeup { every, byte, values: [a, b] } => {
                let (who, or) =
                    (if every { "only members" } else { "a member" }, format!(" or {b}"));
                format!("{who} of {} {a}{}", field(byte, 1), if a == b { "" } else { &or })
            }
            Measure::Stamina => "a member's hit points".into(),
            Measure::Wages => "the hirelings' wages".into(),
            Measure::Present(number) => format!("character {number} in the party"),
            Measure::Size => "the party's size".into(),
            Measure::Variable(id) => names.variable(Variable(id)),
            Measure::Day { mask: 1 } => "an odd day".into(),
            Measure::Day { .. } => "the day".into(),
            Measure::Waterwalk => "walking on water".into(),
            Measure::Passage { map, cell, .. } => {
                format!("an open way out of {},{} on map {map}", cell & 15, cell >> 4)
            }
            Measure::Area(area) => format!("being at {area}"),
            Measure::Ending => "the ending".into(),
            Measure::Unknown => "the goal".into(),
        };
        let test = match (self.passes, low, high) {
            (true, 1, u32::MAX) => subject,
            (false, 1, u32::MAX) => format!("doing without {subject}"),
            (passes, _, u32::MAX) => format!("{subject} {} {low}", if passes { ">=" } else { "<" }),
            (passes, ..) => {
                format!("{subject} {}in {low}..{high}", if passes { "" } else { "not " })
            }
        };
        match measure.whose() {
            Some(Whose::Member(n) | Whose::Exactly(n)) => format!("{test} for member {n}"),
            Some(Whose::Character(number)) => format!("{test} for character {number}"),
            _ => test,
        }
    }
}
