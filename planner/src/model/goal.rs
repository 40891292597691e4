//! A goal expression as a guard. The expression itself still decides when the goal is reached.

use evrecomp_headless::expr::{Expr, Place, Reading};
use evrecomp_runtime::mm2::{Bits, Field, Member, Spell, Variable};

use super::fact::{Area, Measure, Whose};
use super::logic::{Guard, Logic};

/// A state in which every place has this value.
struct Everywhere(i64);

impl Reading for Everywhere {
    fn read(&self, _: &Place) -> i64 {
        self.0
    }
}

fn only_place(expr: &Expr) -> Option<Place> {
    let places = expr.places();
    places.first().copied().filter(|first| places.iter().all(|place| place == first))
}

/// The area in which `expr` holds, if it speaks of nothing else and that is one.
fn exact_area(expr: &Expr) -> Option<Area> {
    let (place, all) = (only_place(expr)?, Area::EVERYWHERE);
    let set = (0..64).filter(|&n| expr.holds(&Everywhere(n))).fold(0, |set, n| set | 1 << n);
    Some(match (place.family.name, place.indexes.as_slice()) {
        ("era", _) => Area { eras: set, ..all },
        ("var", &[id]) if id == u32::from(Variable::ERA.0) => Area { eras: set, ..all },
        ("map", _) => Area { maps: set, ..all },
        ("x", _) => Area { columns: set, ..all },
        ("y", _) => Area { rows: set, ..all },
        ("at", &[map, x, y]) if set & 3 == 2 => {
            Area { maps: 1 << map, columns: 1 << x, rows: 1 << y, ..all }
        }
        _ => return None,
    })
}

/// An area outside which `expr` is false.
pub fn area(expr: &Expr) -> Area {
    match expr {
        Expr::All(parts) => parts.iter().map(area).fold(Area::EVERYWHERE, Area::and),
        _ => exact_area(expr).unwrap_or(Area::EVERYWHERE),
    }
}

pub fn guard(expr: &Expr, logic: &mut Logic) -> Guard {
    condition(expr, true, logic)
}

/// Where the truth of `expr` is `wanted`. Negations are pushed inwards, to what is unknown.
fn condition(expr: &Expr, wanted: bool, logic: &mut Logic) -> Guard {
    let holds = match expr {
        Expr::Not(inner) => return condition(inner, !wanted, logic),
        Expr::All(parts) if wanted => {
            // A place is needed as a whole: its column here and its row there will not do.
            let whole = Some(area(expr)).filter(|&area| area != Area::EVERYWHERE);
            let first = whole.map_or(Guard::ALWAYS, |area| logic.has(Measure::Area(area)));
            let others = parts.iter().filter(|part| exact_area(part).is_none());
            return others.fold(first, |all, part| {
                let part = condition(part, true, logic);
                logic.and(all, part)
            });
        }
        Expr::All(parts) | Expr::Any(parts) => {
            let any = matches!(expr, Expr::Any(_)) == wanted;
            return parts.iter().fold(
                if any { Guard::NEVER } else { Guard::ALWAYS },
                |so_far, part| {
                    let part = condition(part, wanted, logic);
                    if any { logic.or(so_far, part) } else { logic.and(so_far, part) }
                },
            );
        }
        _ if !expr.happenings().is_empty() => None,
        _ if expr.places().is_empty() => {
            Some(if expr.holds(&Everywhere(0)) { Guard::ALWAYS } else { Guard::NEVER })
        }
        _ => match exact_area(expr) {
            Some(area) => Some(logic.has(Measure::Area(area))),
            None => only_place(expr).and_then(measure).map(|measure| values(expr, measure, logic)),
        },
    };
    match holds {
        None => logic.has(Measure::Unknown),
        Some(holds) if wanted => holds,
        Some(holds) => logic.not(holds),
    }
}

fn measure(place: Place) -> Option<Measure> {
    let index = |position| place.indexes.get(position).map(|index| index as u8);
    let whose = |position| index(position).map_or(Whose::Party, Whose::Exactly);
    let number = |Field { base, width, .. }| Measure::Number { whose: whose(0), base, width };
    let byte = |byte: u8| Measure::Byte { whose: whose(0), byte, mask: 0xFF };
    Some(match place.family.name {
        "var" => Measure::Variable(index(0)?),
        "item" => Measure::Held { whose: whose(1), item: index(0)? },
        "day" => Measure::Day { mask: !0 },
        "size" => Measure::Size,
        "gold" => number(Field::GOLD),
        "gems" => number(Field::GEMS),
        "experience" => number(Field::EXPERIENCE),
        "hp" => number(Field::HIT_POINTS),
        "class" => byte(Member::CLASS as u8),
        "status" => byte(Member::STATUS as u8),
        "byte" => match index(2) {
            None | Some(1) => byte(index(1)?),
            Some(width) => number(Field::at(index(1)?, width.min(130 - index(1)?))),
        },
        "bit" => Measure::Byte { whose: whose(2), byte: index(0)?, mask: index(1)? },
        "spell" => {
            let Bits { byte, mask, .. } = Spell(index(0)?).bit();
            // Any class may have that bit, so the goal itself must tell.
            return (index(1).is_some()).then_some(Measure::Byte { whose: whose(1), byte, mask });
        }
        "skill" if index(1).is_none() => Measure::Skill(index(0)?),
        "roster" => Measure::Roster { whose: whose(0), mask: 0xFF, flagged: false },
        "waterwalk" => Measure::Waterwalk,
        "ending" => Measure::Ending,
        _ => return None,
    })
}

/// The values of its one place for which `expr` holds.
fn values(expr: &Expr, measure: Measure, logic: &mut Logic) -> Guard {
    let holds = |value: u32| expr.holds(&Everywhere(value.into()));
    if matches!(measure, Measure::Byte { mask, .. } if mask != 0xFF) {
        let ([off, on], is_set) = (
            [0, 1].map(|value| if holds(value) { Guard::ALWAYS } else { Guard::NEVER }),
            logic.has(measure),
        );
        return logic.choose(is_set, on, off);
    }
    let (mut points, mut masks, mut stack): (Vec<u32>, _, _) =
        ((0..=256).collect(), false, vec![expr]);
    while let Some(part) = stack.pop() {
        if let &Expr::Number(number) = part {
            points.extend([number, number.saturating_add(1)].into_iter().flat_map(u32::try_from));
        }
        masks |= matches!(part, Expr::Bits(_) | Expr::Sum(..));
        stack.extend(part.parts());
    }
    if let Measure::Byte { whose, byte, .. } = measure
        && masks
    {
        return logic.by_bits(whose, byte, 0xFF, 0, &|value| holds(value.into()));
    }
    // Between two numbers that the expression names, its truth does not change.
    points.sort_unstable();
    points.dedup_by_key(|point| holds(*point));
    let ends = points.iter().skip(1).map(|next| next - 1).chain([u32::MAX]);
    points.iter().zip(ends).filter(|(low, _)| holds(**low)).fold(
        Guard::NEVER,
        |any, (&low, high)| {
            let range = logic.within(measure, low, high);
            logic.or(any, range)
        },
    )
}
