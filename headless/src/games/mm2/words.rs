//! The names that MM2's places and numbers have without a configuration.

use std::sync::LazyLock;

use evrecomp_runtime::mm2::*;

use crate::expr::Target;

pub static WORDS: LazyLock<Vec<(String, Target)>> = LazyLock::new(|| {
    let place = |family: &str, id: u32| Target::Place(family.into(), id);
    let number = |number: u8| Target::Number(number.into());
    let spells = Spell::all().map(|spell| (spell.to_string(), place("spell", spell.0.into())));
    let words = [
        named(|Variable(id)| place("var", id.into())),
        named(|Skill(id)| place("skill", id.into())),
        named(|bits: Bits| place("bit", 8 * u32::from(bits.byte) + bits.mask.ilog2())),
        // The high half tells the width of a wider number, which is no index of `byte`.
        named(|field: Field| {
            place("byte", u32::from(field.base) | u32::from(field.width - 1) << 16)
        }),
        named(|Class(id)| number(id)),
        named(|Race(id)| number(id)),
        named(|Sex(id)| number(id)),
        named(|Status(id)| number(id)),
        spells.collect(),
    ];
    words.concat()
});

fn named<T: Named>(target: impl Fn(T) -> Target) -> Vec<(String, Target)> {
    T::NAMES.iter().map(|&(name, value)| (name.to_lowercase(), target(value))).collect()
}
