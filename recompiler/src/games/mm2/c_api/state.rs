//! Reading and writing the party and its world.

use evrecomp_boundary::{Handle, In, Out, Result, Status};

use super::built::runtime::mm2::{self, Field, Item, Random, RecordId, Variable};
use super::interface;
use super::machine::{Machine, below};
use super::requests::member_index;

interface! {
    structs {
        /// One item of the loot; 0 is none.
        LootItem { item: u8, charge: u8, flag: u8, }
        /// The small parts of the state.
        State {
            /// The result register: a number, and true unless 0. It carries over between scans.
            cond: u8,
            /// The member last picked, from 1; 0 for nobody.
            selected: u8,
            /// The current century, 0-9.
            era: u8,
            /// The era to which this map's scripts belong.
            gate: u8,
            /// The current map.
            screen: u8,
            /// The party's column, 0-15.
            x: u8,
            /// The party's row, 0-15.
            y: u8,
            /// The engine's copy of the party's entry in the map's `cells`.
            here: u8,
            /// Not 0 after a fight was won or avoided here.
            won: u8,
            /// Not 0 when another scan is wanted.
            rescan: u8,
            /// What must be repainted: bit 0 the message line, bit 1 the text panel, bit 2 the view.
            redraw: u8,
            /// The party's bonus to resistance.
            ward: u8,
            /// How many members there are, 1-8.
            size: u8,
            /// Not 0 when the party has changed cell, as by fleeing.
            moved: u16,
            /// The year counter of era 9.
            year: u16,
            /// The day of the year in each era.
            days: [u16; 10],
            /// The last line typed, padded with spaces.
            typed: [u8; 10],
            /// Treasure left for the Search command.
            loot_gold: u32,
            loot_gems: u16,
            loot_items: [LootItem; 3],
            /// 0xFF once a script has left something.
            loot_ready: u8,
            /// The default source of random numbers.
            random: u32,
        }
        /// A party member.
        Member {
            /// 0-23 for a player character, 24-47 for a hireling.
            roster: u8,
            /// The character's record, with numbers big-endian as on the Amiga.
            record: [u8; 130],
        }
        /// The current map's two planes, by `y * 16 + x`.
        Map {
            walls: [u8; 256],
            /// Bit 7 says that an event lives in the cell.
            cells: [u8; 256],
        }
    }
    functions {
        /// Puts the party on a map that is loaded afresh, and asks for a scan. `gate` is the era in
        /// which its scripts run: byte 15 of its entry in attrib.dat. `cells` is its second plane in
        /// map.dat, of 256 bytes. With a `count` of 0, an event lives wherever a trigger can fire.
        fn enter_map(machine: Handle<Machine>, map: u8, x: u8, y: u8, gate: u8, cells[count]: &[u8]) {
            let (map, at) = (below("map", map, RecordId::MAPS)?, (below("x", x, 16)?, below("y", y, 16)?));
            let cells = match cells {
                [] => machine.game.borrow().event_cells(map),
                _ => cells.try_into().map_err(|_| Status::OutOfRange.because("`count` must be 256 or 0"))?,
            };
            machine.write(|state| state.enter_map(map, at, gate, cells))
        }

        /// Walks to a cell of the current map, and asks for a scan. The last fight and its loot are
        /// left behind. Walls are not tested.
        fn step_to(machine: Handle<Machine>, x: u8, y: u8) {
            let (x, y) = (below("x", x, 16)?, below("y", y, 16)?);
            machine.write(|state| state.step_to(x, y))
        }

        /// Brings `here` up to date, and asks for a scan: after a turn, or travel within a map.
        fn refresh(machine: Handle<Machine>) {
            machine.write(mm2::State::refresh)
        }

        /// Whether to `scan` now. If so, the wish is used up. Ask in each pass of the main loop.
        fn take_scan(machine: Handle<Machine>, wanted: Out<bool>) {
            wanted.set(machine.write(mm2::State::take_scan)?)
        }

        /// Copies the small parts of the state.
        fn get_state(machine: Handle<Machine>, state: Out<State>) {
            state.set(machine.read(small_parts)?)
        }

        /// Replaces them: get them, change some and set them. Changed ones must be in their ranges.
        fn set_state(machine: Handle<Machine>, state: In<State>) {
            machine.write(|kept| set_small_parts(kept, state.0))?
        }

        /// Reads a script variable.
        fn get_variable(machine: Handle<Machine>, variable: u8, value: Out<u8>) {
            let variable = existing(variable)?;
            value.set(machine.read(|state| state.variable(variable))?)
        }

        /// Writes a script variable.
        fn set_variable(machine: Handle<Machine>, variable: u8, value: u8) {
            let variable = existing(variable)?;
            machine.write(|state| state.set_variable(variable, value))
        }

        /// Copies one of the members 1 to 8. The first `size` of them are the party.
        fn get_member(machine: Handle<Machine>, member: u8, copy: Out<Member>) {
            let &mm2::Member { roster, record, .. } = &read_member(&machine, member, Clone::clone)?;
            copy.set(Member { roster, record })
        }

        /// Replaces a member.
        fn set_member(machine: Handle<Machine>, member: u8, copy: In<Member>) {
            let roster = below("roster", copy.0.roster, 48)?;
            write_member(&machine, member, |kept| (kept.roster, kept.record) = (roster, copy.0.record))
        }

        /// Reads one of a member's `FIELD_` numbers.
        fn get_field(machine: Handle<Machine>, member: u8, field: u16, value: Out<u32>) {
            let field = field_at(field)?;
            value.set(read_member(&machine, member, |member| member.get(field))?)
        }

        /// Writes such a number, if it fits.
        fn set_field(machine: Handle<Machine>, member: u8, field: u16, value: u32) {
            let field = field_at(field)?;
            if u64::from(value) >> (8 * field.width) != 0 {
                return Err(Status::OutOfRange.because(format_args!("the field cannot hold {value}")));
            }
            write_member(&machine, member, |member| member.set(field, value))
        }

        /// Whether a member has any of some `BIT_`s of one byte, or a `SPELL_`.
        fn get_bits(machine: Handle<Machine>, member: u8, bits: u16, on: Out<bool>) {
            let (byte, mask) = bits_at(bits)?;
            on.set(read_member(&machine, member, |member| member.record[byte] & mask != 0)?)
        }

        /// Sets or clears such bits.
        fn set_bits(machine: Handle<Machine>, member: u8, bits: u16, on: bool) {
            let (byte, mask) = bits_at(bits)?;
            write_member(&machine, member, |member| {
                member.record[byte] = member.record[byte] & !mask | if on { mask } else { 0 }
            })
        }

        /// Copies the current map's planes.
        fn get_map(machine: Handle<Machine>, map: Out<Map>) {
            map.set(machine.read(|state| Map { walls: state.walls, cells: state.cells })?)
        }

        /// Replaces them.
        fn set_map(machine: Handle<Machine>, map: In<Map>) {
            machine.write(|state| (state.walls, state.cells) = (map.0.walls, map.0.cells))
        }
    }
}

/// The fields that have the same name and type on both sides.
macro_rules! alike {
    ($($field:ident)+) => {
        fn small_parts(state: &mm2::State) -> State {
            let item = |slot: mm2::LootItem| LootItem { item: slot.item.0, charge: slot.charge, flag: slot.flag };
            State {
                $($field: state.$field,)+
                loot_gold: state.loot.gold,
                loot_gems: state.loot.gems,
                loot_items: state.loot.items.map(item),
                loot_ready: state.loot.ready,
                random: state.random.0,
            }
        }

        fn set_alike(kept: &mut mm2::State, new: &State) {
            $(kept.$field = new.$field;)+
        }
    };
}

alike!(cond selected era gate screen x y here won rescan redraw ward size moved year days typed);

/// A script can leave a number out of its range, and that must not keep C from changing others.
fn set_small_parts(kept: &mut mm2::State, new: State) -> Result {
    for (name, old, number, range) in [
        ("selected", kept.selected, new.selected, 0..=8),
        ("era", kept.era, new.era, 0..=9),
        ("screen", kept.screen, new.screen, 0..=RecordId::MAPS - 1),
        ("x", kept.x, new.x, 0..=15),
        ("y", kept.y, new.y, 0..=15),
        ("size", kept.size, new.size, 1..=8),
    ] {
        if number != old && !range.contains(&number) {
            let (low, high) = range.into_inner();
            return Err(Status::OutOfRange
                .because(format_args!("`{name}` is {number}, but must be from {low} to {high}")));
        }
    }
    set_alike(kept, &new);
    let item = |LootItem { item, charge, flag }| mm2::LootItem { item: Item(item), charge, flag };
    (kept.loot.gold, kept.loot.gems) = (new.loot_gold, new.loot_gems);
    (kept.loot.items, kept.loot.ready) = (new.loot_items.map(item), new.loot_ready);
    kept.random = Random(new.random);
    Ok(())
}

fn existing(variable: u8) -> Result<Variable> {
    let missing =
        || Status::OutOfRange.because(format_args!("the game has no variable {variable}"));
    Some(Variable(variable)).filter(|variable| variable.exists()).ok_or_else(missing)
}

fn read_member<R>(
    machine: &Machine,
    member: u8,
    read: impl FnOnce(&mm2::Member) -> R,
) -> Result<R> {
    let index = member_index(member)?;
    machine.read(|state| read(&state.members[index]))
}

fn write_member(machine: &Machine, member: u8, write: impl FnOnce(&mut mm2::Member)) -> Result {
    let index = member_index(member)?;
    machine.write(|state| write(&mut state.members[index]))
}

const RECORD_BYTES: u8 = 130;

fn field_at(field: u16) -> Result<Field> {
    match field.to_be_bytes() {
        [width @ (1 | 2 | 4), base] if base <= RECORD_BYTES - width => Ok(Field::at(base, width)),
        _ => Err(Status::OutOfRange.because(format_args!("{field:#x} is no field of a member"))),
    }
}

fn bits_at(bits: u16) -> Result<(usize, u8)> {
    let [byte, mask] = bits.to_be_bytes();
    Ok((below("bits / 256", byte, RECORD_BYTES)?.into(), mask))
}
