//! What a trigger needs and gives, from its script's control flow.
//!
//! Scripts only run forwards, so one pass in the order of offsets finds the condition under which
//! each instruction runs. A fight starts a second pass, with `won` set. Answers and rolls count as
//! free choices, and each test is taken to see the state in which the script began.

use std::collections::{BTreeMap, BTreeSet};

use evrecomp::games::mm2::decode::{
    Action, Days, Destination, END_MARK, Entrance, Given, Record, Selector, decode, skip,
};
use evrecomp_headless::Word;
use evrecomp_runtime::Offset;
use evrecomp_runtime::mm2::world::{ARENA_TICKETS, TIME_MACHINE, arena_prize};
use evrecomp_runtime::mm2::{Bits, Field, Member, Service, Variable, Who};

use super::effect::Effect;
use super::fact::{Measure, Whose};
use super::logic::{Guard, Logic};

/// Where a scan leaves the party.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Stay,
    To {
        map: u8,
        cell: u8,
    },
    /// To a cell of this map that is drawn at random, or of a map that is drawn too.
    Drawn(Option<u8>),
    /// To the door of an inn.
    Inn,
}

#[derive(Default)]
pub struct Behaviour {
    /// By the era afterwards. One whose guard is `NEVER` may still happen by some trick.
    pub exits: BTreeMap<(u8, Exit), Guard>,
    pub effects: BTreeMap<Effect, Guard>,
    /// Whether it fights, hurts or rolls.
    pub is_rough: bool,
}

/// What is known of `cond`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Cond {
    Known(u8),
    /// An answer or a roll, from 0 or 1 to this.
    Free(u8),
    /// The measure, which is at least `floor`, but 0 if it is below `least`.
    Read {
        measure: Measure,
        floor: u8,
        least: u8,
    },
    Days(u8, u8),
    Not(Measure),
}

/// In the order in which they are visited.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Point {
    won: bool,
    record: u8,
    offset: i32,
    era: u8,
    cond: Cond,
    /// An item was taken, so a pack has room.
    made_room: bool,
}

pub struct Reader<'a> {
    pub records: &'a [Option<Record<'a>>],
    pub logic: &'a mut Logic,
    /// The lines that scripts test for.
    pub words: &'a mut BTreeSet<Word>,
}

struct Pass<'r, 'a> {
    reader: &'r mut Reader<'a>,
    map: u8,
    gate: u8,
    script: u8,
    points: BTreeMap<Point, Guard>,
    behaviour: Behaviour,
}

impl Reader<'_> {
    /// The behaviour of a script of a map whose own era is `gate`.
    pub fn behaviour(&mut self, (map, gate): (u8, u8), script: u8, era: u8) -> Behaviour {
        let (points, behaviour) = Default::default();
        let mut pass = Pass { reader: self, map, gate, script, points, behaviour };
        pass.scan(false, era, Guard::ALWAYS);
        pass.scan(true, era, Guard::NEVER);
        while let Some((point, guard)) = pass.points.pop_first() {
            pass.run(point, guard);
        }
        pass.behaviour
    }
}

fn whose(who: Who) -> Whose {
    match who {
        Who::Party => Whose::Party,
        Who::Selected => Whose::Picked,
        Who::Member(number) => Whose::Member(if number > 8 { 1 } else { number }),
    }
}

fn read(measure: Measure, least: u8) -> Cond {
    Cond::Read { measure, floor: 0, least }
}

fn join<K: Ord>(logic: &mut Logic, table: &mut BTreeMap<K, Guard>, key: K, guard: Guard) {
    let known = table.entry(key).or_insert(Guard::NEVER);
    *known = logic.or(*known, guard);
}

impl Pass<'_, '_> {
    fn go(&mut self, point: Point, guard: Guard) {
        join(self.reader.logic, &mut self.points, point, guard);
    }

    fn exit(&mut self, era: u8, exit: Exit, guard: Guard) {
        join(self.reader.logic, &mut self.behaviour.exits, (era, exit), guard);
    }

    fn effect(&mut self, effect: Effect, guard: Guard) {
        join(self.reader.logic, &mut self.behaviour.effects, effect, guard);
    }

    /// `guard` where the measure is at least `least`, and where it is not.
    fn split(&mut self, guard: Guard, measure: Measure, least: u32) -> [Guard; 2] {
        let test = self.reader.logic.at_least(measure, least);
        self.divide(guard, test)
    }

    fn divide(&mut self, guard: Guard, test: Guard) -> [Guard; 2] {
        let opposite = self.reader.logic.not(test);
        [test, opposite].map(|test| self.reader.logic.and(guard, test))
    }

    fn given(&mut self, guard: Guard, Bits { byte, mask, .. }: Bits) -> Guard {
        self.split(guard, Measure::Byte { whose: Whose::Party, byte, mask }, 1)[0]
    }

    fn scan(&mut self, won: bool, era: u8, guard: Guard) {
        let point = Point {
            won,
            record: self.map,
            offset: 0,
            era,
            cond: Cond::Free(0xFF),
            made_room: false,
        };
        self.enter(point, self.script, guard);
    }

    fn enter(&mut self, point: Point, script: u8, guard: Guard) {
        let Some(record) = &self.reader.records[usize::from(point.record)] else { return };
        match record.entrance(script) {
            Entrance::Script(start) if point.era == self.gate || !record.is_gated(start) => {
                self.go(Point { offset: start.0, ..point }, guard)
            }
            Entrance::PastEnd => {}
            _ => self.exit(point.era, Exit::Stay, guard),
        }
    }

    fn fight(&mut self, point: Point, guard: Guard) {
        self.behaviour.is_rough = true;
        if !point.won {
            self.scan(true, point.era, guard);
        }
    }

    /// Follows one instruction. A path that faults, or calls an unknown service, ends without an exit.
    fn run(&mut self, point: Point, guard: Guard) {
        let Some(record) = &self.reader.records[usize::from(point.record)] else { return };
        let Some(instruction) = decode(record, Offset(point.offset)) else { return };
        let next = Point { offset: instruction.next.0, ..point };
        let past = |count| {
            skip(record, instruction.next, count).ok().map(|to| Point { offset: to.0, ..point })
        };
        let (era, with) = (point.era, |cond| Point { cond, ..next });
        let action =
            if instruction.opcode == END_MARK { Action::Finish } else { instruction.action };
        match action {
            Action::Abort | Action::Finish | Action::ClearEvent => {
                self.exit(era, Exit::Stay, guard)
            }
            Action::Fight { .. } | Action::Encounter { .. } => self.fight(point, guard),
            Action::Travel { to: Destination::Cell { map, cell } } => {
                self.exit(era, Exit::To { map, cell }, guard)
            }
            Action::Travel { to } => self.exit(era, Exit::Drawn(to.map()), guard),
            Action::Select { selector: Selector::Service(service) } => {
                self.serve(Service(service), era, guard)
            }
            Action::Select { selector: Selector::Overlay { .. } } if point.record != self.map => {
                self.exit(era, Exit::Stay, guard)
            }
            Action::Select { selector: Selector::Overlay { record, script } } => {
                self.enter(Point { record: record.0, ..point }, script, guard)
            }
            Action::Select { selector: Selector::Undefined } => {}
            Action::SkipIfWon { count } if point.won => {
                past(count).into_iter().for_each(|to| self.go(to, guard))
            }
            Action::SkipIf { count } => self.branch(point.cond, guard, [past(count), Some(next)]),
            Action::SkipUnless { count } => {
                self.branch(point.cond, guard, [Some(next), past(count)])
            }
            Action::YesNo { .. } => self.go(with(Cond::Free(1)), guard),
            Action::PickMember { .. } => {
                self.exit(era, Exit::Stay, guard);
                self.go(with(Cond::Free(8)), guard);
            }
            Action::Roll { high } => {
                self.behaviour.is_rough = true;
                self.go(with(Cond::Free(high)), guard);
            }
            Action::TypedIs { word } => {
                self.reader.words.extend(
                    word.and_then(|word| Word::new(str::from_utf8(&word).ok()?.trim_end())),
                );
                self.go(with(Cond::Free(1)), guard);
            }
            Action::ReadVariable { variable } | Action::WriteVariable { variable, .. }
                if !variable.exists() => {}
            Action::WriteVariable { variable: Variable::ERA, number } => {
                self.go(Point { era: number, ..next }, guard)
            }
            Action::GiveItem { item, .. } => {
                let (first, last) = match (item, point.cond) {
                    (Given::Literal(item), _) => (item.0, item.0),
                    (_, Cond::Known(item)) => (item, item),
                    (_, Cond::Free(high)) => (1, high),
                    _ => (1, 0xFF),
                };
                let [room, full] = self.split(guard, Measure::Room, (!point.made_room).into());
                self.effect(Effect::Give { first, last }, room);
                self.go(Point { made_room: false, ..with(Cond::Known(1)) }, room);
                self.go(with(Cond::Known(0)), full);
            }
            Action::TakeItem { item } => {
                let [has, lacks] = self.split(guard, Measure::Packed(item.0), 1);
                self.effect(Effect::Take(item.0), has);
                self.go(Point { made_room: true, ..with(Cond::Known(1)) }, has);
                self.go(with(Cond::Known(0)), lacks);
            }
            Action::PayGold { amount } => {
                self.pay(Measure::Gold, (Whose::Party, Field::GOLD), amount.into(), next, guard)
            }
            Action::PayGems { amount } => {
                self.pay(Measure::Gems, (Whose::Party, Field::GEMS), amount.into(), next, guard)
            }
            Action::Subtract { who, field, amount, .. } => {
                let Some(field) = field.summed() else { return };
                let measure =
                    Measure::Number { whose: whose(who), base: field.base, width: field.width };
                self.pay(measure, (whose(who), field), amount.number, next, guard);
            }
            Action::Hurt { who, damage } => {
                self.behaviour.is_rough = true;
                let least = match (who, damage) {
                    (Who::Party, Given::Literal(damage)) => u32::from(damage) + 1,
                    _ => 0,
                };
                let [survives, _] = self.split(guard, Measure::Stamina, least);
                self.go(next, survives);
            }
            Action::WriteField { who: Who::Party, field, bits: Given::Literal(0x20..), .. }
                if field.byte() == Some(Member::STATUS as u8) =>
            {
                self.behaviour.is_rough = true;
                self.go(with(Cond::Known(0)), Guard::NEVER);
            }
            _ => {
                self.note_effects(action, point.cond, guard);
                self.go(with(result(action, point)), guard);
            }
        }
    }

    fn pay(
        &mut self,
        purse: Measure,
        (whose, field): (Whose, Field),
        amount: u32,
        next: Point,
        guard: Guard,
    ) {
        let [rich, poor] = self.split(guard, purse, amount);
        self.effect(Effect::add(whose, field, -i64::from(amount)), rich);
        self.go(Point { cond: Cond::Known(1), ..next }, rich);
        self.go(Point { cond: Cond::Known(0), ..next }, poor);
    }

    /// Goes to the first point if `cond` is true, and otherwise to the second.
    fn branch(&mut self, cond: Cond, guard: Guard, [yes, no]: [Option<Point>; 2]) {
        let logic = &mut *self.reader.logic;
        let (test, when_true) = match cond {
            Cond::Known(number) => {
                return (if number != 0 { yes } else { no })
                    .into_iter()
                    .for_each(|to| self.go(to, guard));
            }
            Cond::Free(_) => (None, cond),
            Cond::Days(first, last) => (
                Some(logic.within(Measure::Day { mask: 0xFF }, first.into(), last.into())),
                Cond::Known(1),
            ),
            Cond::Not(measure) => (Some(logic.within(measure, 0, 0)), Cond::Known(1)),
            Cond::Read { measure, floor, least } => {
                let least = least.max(1);
                let test = match floor {
                    0 => logic.at_least(measure, least.into()),
                    _ if least <= floor => Guard::ALWAYS,
                    // Two thresholds in a row test for one range, as for a roster number.
                    _ => {
                        let between = logic.within(measure, floor.into(), u32::from(least) - 1);
                        logic.not(between)
                    }
                };
                (Some(test), Cond::Read { measure, floor: floor.max(least), least: 0 })
            }
        };
        let guards = test.map_or([guard; 2], |test| self.divide(guard, test));
        for ((to, cond), guard) in [(yes, when_true), (no, Cond::Known(0))].into_iter().zip(guards)
        {
            to.into_iter().for_each(|to| self.go(Point { cond, ..to }, guard));
        }
    }

    fn note_effects(&mut self, action: Action, cond: Cond, guard: Guard) {
        let effect = match action {
            Action::WriteField { who, field, keep, bits } => field.byte().map(|byte| {
                let bits = match (bits, cond) {
                    (Given::Literal(bits), _) | (_, Cond::Known(bits)) => Some(bits),
                    _ => None,
                };
                Effect::Write { whose: whose(who), byte, keep, bits }
            }),
            Action::Add { who, field, amount, .. } => {
                let amount = amount.number.max(amount.or_cond.into());
                field.summed().map(|field| Effect::add(whose(who), field, amount.into()))
            }
            Action::Teach { spells } => {
                spells.index.checked_add(Member::SPELLS as u8).map(|byte| Effect::Write {
                    whose: Whose::Party,
                    byte,
                    keep: 0xFF,
                    bits: Some(spells.bits),
                })
            }
            Action::WriteVariable { variable, number } => {
                Some(Effect::Variable { id: variable.0, value: number })
            }
            Action::SetCell { cell, flags, .. } => {
                Some(Effect::Cell { map: self.map, cell, flags })
            }
            Action::AddYears { .. } => {
                self.behaviour.is_rough = true;
                None
            }
            Action::Loot { gold, gems, items } => {
                let [room, _] = self.split(guard, Measure::Room, 1);
                for id in items.map(|slot| slot.item.0).into_iter().filter(|&id| id != 0) {
                    self.effect(Effect::Give { first: id, last: id }, room);
                }
                self.effect(Effect::add(Whose::Party, Field::GEMS, gems.into()), guard);
                Some(Effect::add(Whose::Party, Field::GOLD, gold.into()))
            }
            _ => None,
        };
        effect.into_iter().for_each(|effect| self.effect(effect, guard));
    }

    fn serve(&mut self, service: Service, era: u8, guard: Guard) {
        let set = |Bits { byte, mask, .. }| Effect::Write {
            whose: Whose::Party,
            byte,
            keep: 0xFF,
            bits: Some(mask),
        };
        match service {
            Service::INN => self.exit(era, Exit::Inn, guard),
            Service::AMBUSH => self.behaviour.is_rough = true,
            Service::ARENA => {
                for (index, ticket) in (0..).zip(ARENA_TICKETS) {
                    let ([admitted, _], (gold, flag)) = (
                        self.split(guard, Measure::Packed(ticket.0), 1),
                        arena_prize(index, self.map),
                    );
                    let prize = Effect::add(Whose::Party, Field::GOLD, gold.into());
                    [Effect::Take(ticket.0), set(flag), prize]
                        .into_iter()
                        .for_each(|e| self.effect(e, admitted));
                }
            }
            Service::TIME_MACHINE => {
                let allowed = self.given(guard, Bits::MAY_TIME_TRAVEL);
                for (to, map, x, y) in TIME_MACHINE {
                    self.exit(to.unwrap_or(era), Exit::To { map, cell: y << 4 | x }, allowed);
                }
            }
            Service::ENDGAME => {
                let wins = self.given(guard, Bits::KNOWS_PASSWORD);
                let prize = Effect::add(Whose::Party, Field::EXPERIENCE, 50_000_000);
                [Effect::Ending, set(Bits::GAME_WON), prize]
                    .into_iter()
                    .for_each(|e| self.effect(e, wins));
                self.exit(era, Exit::To { map: self.map, cell: 0 }, guard);
                return self.exit(era, Exit::Stay, wins);
            }
            _ => return,
        }
        self.exit(era, Exit::Stay, guard);
    }
}

/// `cond` after an instruction that has one way on.
fn result(action: Action, Point { cond, era, .. }: Point) -> Cond {
    match action {
        Action::ReadField { who, field, mask } => {
            let (whose, mask) = (whose(who), if mask == 0 { 0xFF } else { mask });
            let roster = Measure::Roster { whose, mask, flagged: field.0 & 1 != 0 };
            read(field.byte().map_or(roster, |byte| Measure::Byte { whose, byte, mask }), 0)
        }
        Action::CountItem { item } => read(Measure::Held { whose: Whose::Party, item: item.0 }, 0),
        Action::ReadVariable { variable: Variable::ERA } => Cond::Known(era),
        Action::ReadVariable { variable } => read(Measure::Variable(variable.0), 0),
        Action::CountSkill { skill } => read(Measure::Skill(skill), 0),
        Action::EraBetween { first, last } => Cond::Known((first..=last).contains(&era).into()),
        Action::DayIs { days: Days::Odd } => read(Measure::Day { mask: 1 }, 0),
        Action::DayIs { days: Days::Even } => Cond::Not(Measure::Day { mask: 1 }),
        Action::DayIs { days: Days::Between(first, last) } => Cond::Days(first, last),
        Action::PartyIs { test } => {
            let values = [test.values()[0], test.values()[test.values().len() - 1]];
            read(Measure::Makeup { every: test.every, byte: test.which as u8, values }, 0)
        }
        Action::Threshold { least } => match cond {
            Cond::Known(number) if number < least => Cond::Known(0),
            Cond::Read { measure, floor, least: old } => {
                Cond::Read { measure, floor, least: least.max(old) }
            }
            Cond::Days(..) | Cond::Not(_) if least > 1 => Cond::Known(0),
            _ => cond,
        },
        Action::WriteField { .. } => Cond::Known(0),
        Action::Add { .. } => Cond::Known(1),
        _ => cond,
    }
}
