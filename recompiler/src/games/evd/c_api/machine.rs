//! Making, running, saving and modding a machine.

use std::cell::RefCell;
use std::sync::LazyLock;

use evrecomp_boundary::{
    Boxed, Buffer, Family, Handle, In, Loan, OrStatus, Out, Owned, Result, Status,
};

use super::built::runtime::evd::{self, Context, Game, State};
use super::host::{Caller, Host, Room};
use super::{built, interface};

/// Indexing a whole game takes time, so all machines share one until they are given mods.
static GAME: LazyLock<Game> = LazyLock::new(built::game);

pub struct Machine {
    /// Stays borrowed while scripts run, as `host` does.
    pub core: RefCell<evd::Machine>,
    host: RefCell<(Host, Room)>,
    pub context: Loan<LentContext>,
    pub command: Loan<LentCommand>,
}

pub struct LentContext;

impl Family for LentContext {
    type Of<'a> = Context<'a>;
}

pub struct LentCommand;

impl Family for LentCommand {
    type Of<'a> = evd::Command<'a>;
}

impl Machine {
    fn give(mut core: evd::Machine, host: Host) -> *mut Boxed<Machine> {
        suit(&mut core, &host);
        let (host, (context, command)) = ((host, Room::default()).into(), Default::default());
        Boxed::give(Machine { core: core.into(), host, context, command })
    }

    #[inline]
    pub fn read<R>(&self, read: impl FnOnce(&State) -> R) -> Result<R> {
        match self.core.try_borrow() {
            Ok(core) => Ok(read(core.state())),
            Err(_) => self.running(|cx| read(cx)),
        }
    }

    #[inline]
    pub fn write<R>(&self, write: impl FnOnce(&mut State) -> R) -> Result<R> {
        match self.core.try_borrow_mut() {
            Ok(mut core) => Ok(write(core.state_mut())),
            Err(_) => self.running_mut(|cx| write(cx)),
        }
    }

    #[inline]
    pub fn running<R>(&self, read: impl FnOnce(&Context<'_>) -> R) -> Result<R> {
        self.context.read(read).ok_or_else(|| self.no_context())
    }

    #[inline]
    pub fn running_mut<R>(&self, write: impl FnOnce(&mut Context<'_>) -> R) -> Result<R> {
        self.context.write(write).ok_or_else(|| self.no_context())
    }

    fn no_context(&self) -> evrecomp_boundary::Error {
        match self.core.try_borrow() {
            Ok(_) => {
                Status::NotInCallback.because("no script is running; call this inside a callback")
            }
            Err(running) => running.into(),
        }
    }
}

/// Does something that runs scripts.
#[inline]
pub fn with_host<R>(
    machine: &Handle<Machine>,
    work: impl FnOnce(&mut evd::Machine, &mut Caller) -> Result<R>,
) -> Result<R> {
    let mut core = machine.core.try_borrow_mut()?;
    let (host, room) = &mut *machine.host.borrow_mut();
    work(&mut core, &mut Caller { machine, host, room })
}

/// This also wakes every script, since another host has other answers.
fn suit(core: &mut evd::Machine, host: &Host) {
    core.set_tracing(host.trace.is_some());
    core.set_sleeping(!bool::from(host.never_sleep));
}

interface! {
    functions {
        /// Makes a machine with every flag clear, every value 0 and every slot free. The host is
        /// copied, and may be null.
        fn machine_new(host: Option<In<Host>>, machine: Out<*mut Boxed<Machine>>) {
            let host = host.map(|In(host)| host).unwrap_or_default();
            machine.set(Machine::give(evd::Machine::new(&GAME), host))
        }

        /// Makes another machine with the same state, mods and host.
        fn machine_clone(machine: Handle<Machine>, copy: Out<*mut Boxed<Machine>>) {
            copy.set(Machine::give(machine.core.try_borrow()?.clone(), machine.host.borrow().0))
        }

        /// Frees a machine. It may be null.
        fn machine_free(machine: Owned<Machine>) {
            drop(machine);
            Ok(())
        }

        /// Replaces the host. It is copied, and may be null.
        fn set_host(machine: Handle<Machine>, host: Option<In<Host>>) {
            let host = host.map(|In(host)| host).unwrap_or_default();
            suit(&mut *machine.core.try_borrow_mut()?, &host);
            machine.host.borrow_mut().0 = host;
            Ok(())
        }

        /// Runs one frame: each live slot that is not waiting gets a slice.
        fn frame(machine: Handle<Machine>) {
            with_host(&machine, |core, host| {
                core.frame(host);
                Ok(())
            })
        }

        /// Runs frames with the same input, and passes over those in which nothing can happen.
        /// After `interrupt`, fewer are `done`.
        fn run(machine: Handle<Machine>, frames: u32, done: Out<u32>) {
            with_host(&machine, |core, host| {
                let before = core.activity().frames;
                core.run(host, frames.into());
                done.set((core.activity().frames - before) as u32)
            })
        }

        /// Ends the promise `lasting` for the answers so far. Call it when they change.
        fn wake(machine: Handle<Machine>) {
            machine.core.try_borrow_mut()?.wake();
            Ok(())
        }

        /// A hash of the state and all slots, the same on every platform.
        fn state_hash(machine: Handle<Machine>, hash: Out<u64>) {
            hash.set(machine.core.try_borrow()?.state_hash())
        }

        /// A save state, with the running scripts. It holds no mods.
        fn save(machine: Handle<Machine>, buffer[capacity]: Buffer<u8>, size: Out<usize>) {
            buffer.fill(&machine.core.try_borrow()?.save(), size)
        }

        /// Goes back to a save state. The machine keeps its host and its mods.
        fn restore(machine: Handle<Machine>, bytes[size]: &[u8]) {
            let mut core = machine.core.try_borrow_mut()?;
            *core = evd::Machine::restore(core.game(), bytes).or_status(Status::BadSave)?;
            suit(&mut core, &machine.host.borrow().0);
            Ok(())
        }

        /// Gives this machine a mod: adds or replaces a script that is not running. New bytecode
        /// runs on the interpreter. A script that has patches is refused, unless `over_patches`
        /// gives them up.
        fn load_script(machine: Handle<Machine>, script: &str, bytes[size]: &[u8], over_patches: bool) {
            let mut core = machine.core.try_borrow_mut()?;
            let load = if over_patches { Game::load_over_patches } else { Game::load };
            let mut game = core.game().clone();
            load(&mut game, script, bytes).or_status(Status::BadMod)?;
            core.switch_game(&game).map_err(|slot| {
                Status::BadMod.because(format_args!("that script is running in slot {slot}; stop it first"))
            })
        }
    }
}
