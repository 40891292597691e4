//! Making, saving and modding a machine.

use std::cell::RefCell;

use evrecomp_boundary::{
    Boxed, Buffer, Family, Handle, In, Loan, OrStatus, Out, Owned, Result, Status, Text,
};

use super::built::runtime::LoadError;
use super::built::runtime::mm2::{self, Game, RecordId, State};
use super::host::Host;
use super::{built, interface};

pub struct Machine {
    /// Stays borrowed while scripts run, as `host` does.
    pub core: RefCell<mm2::Machine>,
    pub host: RefCell<Host>,
    /// That of `core`, for callbacks.
    pub game: RefCell<Game>,
    pub lent: Loan<LentState>,
    pub text: RefCell<Text>,
}

pub struct LentState;

impl Family for LentState {
    type Of<'a> = State;
}

impl Machine {
    fn give(mut core: mm2::Machine, host: Host) -> *mut Boxed<Machine> {
        core.set_tracing(host.trace.is_some());
        let (game, (lent, text)) = (core.game().clone().into(), Default::default());
        Boxed::give(Machine { core: core.into(), host: host.into(), game, lent, text })
    }

    #[inline]
    pub fn read<R>(&self, read: impl FnOnce(&State) -> R) -> Result<R> {
        match self.core.try_borrow() {
            Ok(core) => Ok(read(core.state())),
            Err(running) => self.lent.read(read).ok_or_else(|| running.into()),
        }
    }

    #[inline]
    pub fn write<R>(&self, write: impl FnOnce(&mut State) -> R) -> Result<R> {
        match self.core.try_borrow_mut() {
            Ok(mut core) => Ok(write(core.state_mut())),
            Err(running) => self.lent.write(write).ok_or_else(|| running.into()),
        }
    }

    fn load(&self, load: impl FnOnce(&mut Game) -> std::result::Result<(), LoadError>) -> Result {
        let mut core = self.core.try_borrow_mut()?;
        let mut game = core.game().clone();
        load(&mut game).or_status(Status::BadMod)?;
        core.switch_game(&game).map_err(|record| {
            Status::BadMod.because(format_args!("this changes {record}, in which a script waits"))
        })?;
        self.game.replace(game);
        Ok(())
    }
}

interface! {
    functions {
        /// Makes a machine with one member and all else 0. The host is copied, and may be null.
        fn machine_new(host: Option<In<Host>>, machine: Out<*mut Boxed<Machine>>) {
            let host = host.map(|In(host)| host).unwrap_or_default();
            machine.set(Machine::give(mm2::Machine::new(&built::game()), host))
        }

        /// Makes another machine with the same state, mods and host.
        fn machine_clone(machine: Handle<Machine>, copy: Out<*mut Boxed<Machine>>) {
            copy.set(Machine::give(machine.core.try_borrow()?.clone(), *machine.host.borrow()))
        }

        /// Frees a machine. It may be null.
        fn machine_free(machine: Owned<Machine>) {
            drop(machine);
            Ok(())
        }

        /// Replaces the host. It is copied, and may be null.
        fn set_host(machine: Handle<Machine>, host: Option<In<Host>>) {
            let host = host.map(|In(host)| host).unwrap_or_default();
            machine.core.try_borrow_mut()?.set_tracing(host.trace.is_some());
            machine.host.replace(host);
            Ok(())
        }

        /// A hash of the state and of what waits, the same on every platform.
        fn state_hash(machine: Handle<Machine>, hash: Out<u64>) {
            hash.set(machine.core.try_borrow()?.state_hash())
        }

        /// A save state, with any script that waits. It holds no mods.
        fn save(machine: Handle<Machine>, buffer[capacity]: Buffer<u8>, size: Out<usize>) {
            buffer.fill(&machine.core.try_borrow()?.save(), size)
        }

        /// Goes back to a save state. The machine keeps its host and its mods.
        fn restore(machine: Handle<Machine>, bytes[size]: &[u8]) {
            let mut core = machine.core.try_borrow_mut()?;
            *core = mm2::Machine::restore(core.game(), bytes).or_status(Status::BadSave)?;
            core.set_tracing(machine.host.borrow().trace.is_some());
            Ok(())
        }

        /// Gives this machine a mod: an Amiga event.dat, or one of the two DOS files. Changed
        /// records run on the interpreter. One that has patches is refused, unless `over_patches`
        /// gives them up.
        fn load_file(machine: Handle<Machine>, bytes[size]: &[u8], over_patches: bool) {
            let load = if over_patches { Game::load_file_over_patches } else { Game::load_file };
            machine.load(|game| load(game, bytes))
        }

        /// As `load_file`, for one of the records 0 to 70.
        fn load_record(machine: Handle<Machine>, record: u8, bytes[size]: &[u8], over_patches: bool) {
            let load = if over_patches { Game::load_over_patches } else { Game::load };
            let record = RecordId(below("record", record, RecordId::COUNT)?);
            machine.load(|game| load(game, record, bytes))
        }
    }
}

/// The argument `name`, if it is below `end`.
#[inline]
pub fn below(name: &str, number: u8, end: u8) -> Result<u8> {
    if number >= end {
        return Err(Status::OutOfRange
            .because(format_args!("`{name}` is {number}, but must be below {end}")));
    }
    Ok(number)
}
