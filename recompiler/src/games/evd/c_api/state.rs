//! Reading and writing what scripts share.

use evrecomp_boundary::{Bool, Error, Handle, In, Out, Result, Status};

use super::built::runtime::evd::{Flag, Random, Value};
use super::interface;
use super::machine::Machine;

interface! {
    structs {
        /// The state, but for flags, values and schedule lists.
        State {
            /// The event file in which `MODE_EVENT` looks. Scripts set it too.
            event_file: u16,
            /// The map in which `MODE_MAP` looks.
            map: u16,
            /// Game time in frames, 60 to a second.
            clock: u32,
            /// Whether the machine adds one to the clock at the end of each frame.
            clock_running: Bool,
            /// Whether a fade is running, which hides pad bits 12-15 from scripts.
            fading: Bool,
            /// The pad buttons that are down.
            held: u16,
            /// The pad buttons that went down in this frame.
            pressed: u16,
            /// The id of the character whom the player controls.
            hero: u16,
            /// The ids of the party; 0 is an empty place.
            party: [u16; 5],
            /// The default source of random numbers.
            random: u32,
        }
    }
    functions {
        /// Copies the state.
        fn get_state(machine: Handle<Machine>, state: Out<State>) {
            state.set(machine.read(|it| State {
                event_file: it.event_file,
                map: it.map,
                clock: it.clock,
                clock_running: it.clock_running.into(),
                fading: it.fading.into(),
                held: it.held,
                pressed: it.pressed,
                hero: it.hero,
                party: it.party,
                random: it.random.0,
            })?)
        }

        /// Replaces it: get it, change some and set it.
        fn set_state(machine: Handle<Machine>, state: In<State>) {
            let In(new) = state;
            machine.write(|it| {
                (it.event_file, it.map, it.clock) = (new.event_file, new.map, new.clock);
                (it.clock_running, it.fading) = (new.clock_running.into(), new.fading.into());
                (it.hero, it.party, it.random) = (new.hero, new.party, Random(new.random));
                (it.held, it.pressed) = (new.held, new.pressed);
            })
        }

        /// Sets only `held` and `pressed`, as a port does before each frame.
        fn set_pad(machine: Handle<Machine>, held: u16, pressed: u16) {
            machine.write(|state| (state.held, state.pressed) = (held, pressed))
        }

        /// Reads one of the flags 0 to 8191.
        fn get_flag(machine: Handle<Machine>, flag: u16, on: Out<bool>) {
            let flag = existing(flag)?;
            on.set(machine.read(|state| state.flag(flag))?)
        }

        /// Sets or clears a flag.
        fn set_flag(machine: Handle<Machine>, flag: u16, on: bool) {
            let flag = existing(flag)?;
            machine.write(|state| state.set_flag(flag, on))
        }

        /// Reads one of the values 1 to 255 or, in a callback, of the running script's 1000 to 1009.
        fn get_value(machine: Handle<Machine>, value: u16, number: Out<i32>) {
            number.set(match value {
                1..=255 => machine.read(|state| state.value(Value(value as u8))),
                1000..=1009 => machine.running(|cx| cx.locals[usize::from(value - 1000)]),
                _ => Err(no_value(value)),
            }?)
        }

        /// Writes such a value.
        fn set_value(machine: Handle<Machine>, value: u16, number: i32) {
            match value {
                1..=255 => machine.write(|state| state.set_value(Value(value as u8), number)),
                1000..=1009 => machine.running_mut(|cx| cx.locals[usize::from(value - 1000)] = number),
                _ => Err(no_value(value)),
            }
        }

        /// A character's current schedule list, which decides where starts find its scripts.
        fn get_list(machine: Handle<Machine>, character: u16, list: Out<u16>) {
            list.set(machine.read(|state| state.list(character))?)
        }

        /// Changes that list.
        fn set_list(machine: Handle<Machine>, character: u16, list: u16) {
            machine.write(|state| state.set_list(character, list))
        }
    }
}

fn existing(flag: u16) -> Result<Flag> {
    let missing = || Status::OutOfRange.because(format_args!("there is no flag {flag}"));
    (flag < Flag::COUNT).then_some(Flag(flag)).ok_or_else(missing)
}

fn no_value(value: u16) -> Error {
    Status::OutOfRange.because(format_args!("there is no value {value}"))
}
