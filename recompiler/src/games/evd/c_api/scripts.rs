//! Starting and stopping scripts, and looking at those that run.

use evrecomp_boundary::{Bool, Buffer, Char, Handle, In, Out, Result, Status};

use super::built::runtime::Position;
use super::built::runtime::evd::{self, ScriptId, SlotId, Start, StartMode, Vector};
use super::host::{Character, c_string};
use super::interface;
use super::machine::{Machine, with_host};

/// In place of a slot: the script that calls the host.
pub const RUNNING: u8 = 254;
pub const NO_SLOT: u8 = 255;

interface! {
    structs {
        /// How to start a script. All zero is the default.
        StartOptions {
            /// Its default character.
            character: Character,
            /// Use `slot`, and not the lowest free one.
            has_slot: Bool,
            slot: u8,
            /// Resumes an act script part of the way through, in hundredths of a percent.
            progress: u32,
        }
        /// What a script keeps for itself.
        Registers {
            /// Values 1000 to 1009.
            locals: [i32; 10],
            position: [f32; 4],
            /// In radians.
            angle: [f32; 4],
        }
        /// A slot and its script. If it is not live, all but `number` is zero.
        Slot {
            /// `SLOT_NONE` for an animation or a schedule.
            number: u8,
            is_live: bool,
            is_suspended: bool,
            /// Where it goes on, or what it is running; -1 inside a patch.
            offset: i32,
            /// Its default character.
            character: Character,
            /// Its default object name, in Shift JIS.
            object_name: [Char; 33],
        }
        /// The step of a schedule list that has run, if one has.
        ScheduleStep {
            is_found: bool,
            /// The second of the day at which it ends.
            until: u32,
            /// The game copies this to a flag of the person.
            person_flag: bool,
        }
    }
    functions {
        /// Starts the script with this name, and stores its slot, which an at-once script may
        /// already have left. `options` may be null. `ERROR_REFUSED` if no slot is free, or the
        /// script does not run twice.
        fn start(machine: Handle<Machine>, script: &str, options: Option<In<StartOptions>>, slot: Out<u8>) {
            let script = find(&*machine.core.try_borrow()?, script)?;
            launch(&machine, Start::script(script), options, slot)
        }

        /// As `start`, for what a `MODE_` and a number mean in the current state. If they mean no
        /// script, that is `ERROR_REFUSED` too.
        fn start_number(machine: Handle<Machine>, mode: u8, number: u16, options: Option<In<StartOptions>>, slot: Out<u8>) {
            launch(&machine, Start::new(StartMode(mode), number), options, slot)
        }

        /// Stops the script in a slot, if there is one, and runs its stop handler.
        fn stop(machine: Handle<Machine>, slot: u8) {
            with_host(&machine, |core, host| slot_id(slot).map(|slot| core.stop(host, slot)))
        }

        /// Makes frames pass over a live slot, or visit it again.
        fn suspend(machine: Handle<Machine>, slot: u8, is_suspended: bool) {
            machine.core.try_borrow_mut()?.suspend(slot_id(slot)?, is_suspended);
            Ok(())
        }

        /// Runs what an animation script does as the animation moves from frame `after` to `until`.
        fn animate(machine: Handle<Machine>, script: &str, character: In<Character>, after: i32, until: i32) {
            with_host(&machine, |core, host| {
                find(core, script).map(|script| core.animate(host, script, character.0.into(), after, until))
            })
        }

        /// Runs the step of a schedule list that covers this second of the day.
        fn schedule(machine: Handle<Machine>, script: &str, character: In<Character>, second: u32, step: Out<ScheduleStep>) {
            let found = with_host(&machine, |core, host| {
                Ok(core.schedule(host, find(core, script)?, character.0.into(), second))
            })?;
            let (until, person_flag) = found.map_or((0, false), |step| (step.until, step.person_flag));
            step.set(ScheduleStep { is_found: found.is_some(), until, person_flag })
        }

        /// Describes a slot. Here and in the three functions below, a callback can pass only
        /// `SLOT_RUNNING`, and only a callback can.
        fn get_slot(machine: Handle<Machine>, slot: u8, about: Out<Slot>) {
            let live = |number, offset, character: evd::Character, name: &[u8]| {
                let (character, object_name) = (character.into(), c_string(name));
                Slot { number, is_live: true, is_suspended: false, offset, character, object_name }
            };
            if slot == RUNNING {
                return about.set(machine.running(|cx| {
                    let number = cx.slot().map_or(NO_SLOT, SlotId::number);
                    live(number, cx.origin().offset.0, cx.default_character(), cx.object_name())
                })?);
            }
            let (core, id) = (machine.core.try_borrow()?, slot_id(slot)?);
            let offset = if let Some(Position::Offset(offset)) = core.position(id) { offset.0 } else { -1 };
            about.set(match core.slot(id) {
                Some(it) => Slot { is_suspended: core.is_suspended(id), ..live(slot, offset, it.character, it.object_name()) },
                None => Slot { is_live: false, ..live(slot, 0, Default::default(), &[]) },
            })
        }

        /// The name of the script in a slot.
        fn script_name(machine: Handle<Machine>, slot: u8, buffer[capacity]: Buffer<Char>, size: Out<usize>) {
            if slot == RUNNING {
                return machine.running(|cx| buffer.print(cx.script_name(), size))?;
            }
            let core = machine.core.try_borrow()?;
            buffer.print(core.game().name(live(core.slot(slot_id(slot)?))?.script()), size)
        }

        /// Copies the registers of the script in a slot.
        fn get_registers(machine: Handle<Machine>, slot: u8, registers: Out<Registers>) {
            let all = |locals, [position, angle]: [_; 2]| Registers { locals, position, angle };
            if slot == RUNNING {
                return registers.set(machine.running(|cx| all(cx.locals, VECTORS.map(|it| cx.vector(it))))?);
            }
            let core = machine.core.try_borrow()?;
            let slot = live(core.slot(slot_id(slot)?))?;
            registers.set(all(slot.locals, VECTORS.map(|it| slot.vector(it))))
        }

        /// Replaces them.
        fn set_registers(machine: Handle<Machine>, slot: u8, registers: In<Registers>) {
            let In(Registers { locals, position, angle }) = registers;
            let vectors = VECTORS.into_iter().zip([position, angle]);
            if slot == RUNNING {
                return machine.running_mut(|cx| {
                    cx.locals = locals;
                    vectors.for_each(|(which, vector)| cx.set_vector(which, vector));
                });
            }
            let mut core = machine.core.try_borrow_mut()?;
            let slot = live(core.slot_mut(slot_id(slot)?))?;
            slot.locals = locals;
            vectors.for_each(|(which, vector)| slot.set_vector(which, vector));
            Ok(())
        }
    }
}

const VECTORS: [Vector; 2] = [Vector::Position, Vector::Angle];

fn find(core: &evd::Machine, name: &str) -> Result<ScriptId> {
    let missing = || Status::NotFound.because(format_args!("there is no script {name:?}"));
    core.game().script(name).ok_or_else(missing)
}

fn slot_id(slot: u8) -> Result<SlotId> {
    SlotId::new(slot)
        .ok_or_else(|| Status::OutOfRange.because(format_args!("there is no slot {slot}")))
}

fn live<T>(slot: Option<T>) -> Result<T> {
    slot.ok_or_else(|| Status::NotFound.because("no script is in that slot"))
}

fn launch(
    machine: &Handle<Machine>,
    mut start: Start,
    options: Option<In<StartOptions>>,
    slot: Out<u8>,
) -> Result {
    if let Some(In(options)) = options {
        start = start.character(options.character.into()).progress(options.progress);
        if options.has_slot.into() {
            start = start.in_slot(slot_id(options.slot)?);
        }
    }
    let started = with_host(machine, |core, host| Ok(core.start(host, start)))?;
    let cause =
        "the script did not start: it does not exist, has no free slot, or does not run twice";
    slot.set(started.ok_or_else(|| Status::Refused.because(cause))?.number())
}
