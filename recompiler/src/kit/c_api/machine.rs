//! Making and modding a machine, and running scripts in it.

use std::cell::RefCell;
use std::sync::LazyLock;

use evrecomp_boundary::{Boxed, Family, Handle, In, Loan, OrStatus, Out, Owned, Result, Status};

use super::built::machine::{self as game, Call, Context, Game, State};
use super::built::runtime::Offset;
use super::built::{self, Host};
use super::interface;

static GAME: LazyLock<Game> = LazyLock::new(built::game);

pub struct Machine {
    /// While scripts run, this stays borrowed for writing, and the next two for reading.
    pub state: RefCell<State>,
    pub game: RefCell<Game>,
    pub host: RefCell<Host>,
    pub context: Loan<LentContext>,
}

pub struct LentContext;

impl Family for LentContext {
    type Of<'a> = Context<'a>;
}

impl Machine {
    fn give(state: State, mut game: Game, host: Host) -> *mut Boxed<Machine> {
        if host.trace.is_some() {
            game.set_tracing(true);
        }
        let context = Loan::default();
        Boxed::give(Machine { state: state.into(), game: game.into(), host: host.into(), context })
    }

    /// Every callback may reach the cells.
    #[inline]
    pub fn cells<R>(&self, work: impl FnOnce(&mut State) -> R) -> Result<R> {
        match self.state.try_borrow_mut() {
            Ok(mut state) => Ok(work(&mut state)),
            Err(running) => self.context.write(|cx| work(cx.state)).ok_or_else(|| running.into()),
        }
    }
}

/// The runtime's host for one call from C.
pub struct Caller<'a> {
    pub machine: &'a Handle<'a, Machine>,
    pub host: &'a Host,
}

impl game::Host for Caller<'_> {
    #[inline]
    fn call(&mut self, cx: &mut Context<'_>, call: Call<'_>) -> u32 {
        self.machine.context.lend(cx, || built::call(self.host, self.machine.raw(), call))
    }

    fn trace(&mut self, cx: &mut Context<'_>, at: Offset) {
        if let (Some(callback), script) = (self.host.trace, cx.script().0) {
            self.machine
                .context
                .lend(cx, || callback(self.host.user, self.machine.raw(), script, at.0));
        }
    }
}

interface! {
    functions {
        /// Makes a machine with the cells of a new game. The host is copied, and may be null.
        fn machine_new(host: Option<In<Host>>, machine: Out<*mut Boxed<Machine>>) {
            let host = host.map(|In(host)| host).unwrap_or_default();
            machine.set(Machine::give(built::new_game(), GAME.clone(), host))
        }

        /// Makes another machine with the same cells, mods and host.
        fn machine_clone(machine: Handle<Machine>, copy: Out<*mut Boxed<Machine>>) {
            let state = machine.state.try_borrow()?.clone();
            copy.set(Machine::give(state, machine.game.borrow().clone(), *machine.host.borrow()))
        }

        /// Frees a machine. It may be null.
        fn machine_free(machine: Owned<Machine>) {
            drop(machine);
            Ok(())
        }

        /// Replaces the host. It is copied, and may be null.
        fn set_host(machine: Handle<Machine>, host: Option<In<Host>>) {
            let host = host.map(|In(host)| host).unwrap_or_default();
            machine.game.try_borrow_mut()?.set_tracing(host.trace.is_some());
            machine.host.replace(host);
            Ok(())
        }

        /// Gives this machine a mod: adds or replaces the source with this number. New bytecode runs
        /// on the interpreter, and threads that were suspended in the old are refused from then on.
        /// A source that has patches is refused, unless `over_patches` gives them up.
        fn load_source(machine: Handle<Machine>, source: u16, bytes[size]: &[u8], over_patches: bool) {
            let load = if over_patches { Game::load_over_patches } else { Game::load };
            load(&mut *machine.game.try_borrow_mut()?, source, bytes).or_status(Status::BadMod)
        }
    }
}
