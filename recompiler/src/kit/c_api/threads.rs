//! Running and saving threads. C holds them in the terms of the bytecode, which can be checked.

use evrecomp_boundary::{Buffer, Handle, InOut, OrStatus, Out, Result, Status};

use super::built::machine::{self as game, Game, ScriptId};
use super::built::runtime::{Offset, Position, kit};
use super::interface;
use super::machine::{Caller, Machine};

interface! {
    structs {
        /// A script and where its next slice begins. It is plain data, and yours. To start a script,
        /// set `script` and leave the rest 0.
        Thread {
            script: u32,
            /// The byte at which it goes on.
            offset: i32,
            /// Inside a patch, one more than its step. Otherwise 0.
            step: u32,
            /// 0 at the start. Otherwise it tells the bytecode that `offset` belongs to from a mod's.
            code: u32,
        }
    }
    functions {
        /// Runs a thread until it ends or is suspended, and updates it. When it has ended, and after
        /// `ERROR_SCRIPT_FAULT`, it is back at its start. A callback may call this. Nothing limits a
        /// slice: a script that loops without waiting does not return.
        fn run(machine: Handle<Machine>, thread: InOut<Thread>, is_suspended: Out<bool>) {
            let (game, host) = (machine.game.borrow(), machine.host.borrow());
            let (mut running, host) = (checked(&game, thread.0)?, &mut Caller { machine: &machine, host: &host });
            let status = machine.cells(|state| game.run(&mut running, state, host))?;
            thread.1.set(plain(&game, running))?;
            is_suspended.set(status.or_status(Status::ScriptFault)? == kit::Status::Suspended)
        }

        /// The thread that goes on at a byte of its script's source, as the original game's saves
        /// have it. The script must be able to wait there.
        fn thread_at(machine: Handle<Machine>, script: u32, offset: i32, thread: Out<Thread>) {
            let game = machine.game.borrow();
            let code = code(&game, ScriptId(script))?;
            thread.set(plain(&game, checked(&game, Thread { script, offset, step: 0, code })?))
        }

        /// In a callback: the script that calls.
        fn running_script(machine: Handle<Machine>, script: Out<u32>) {
            let outside = || Status::NotInCallback.because("no script is running; call this inside a callback");
            script.set(machine.context.read(|cx| cx.script().0).ok_or_else(outside)?)
        }

        /// A save state with the cells and these threads. It holds no mods.
        fn save(machine: Handle<Machine>, threads[count]: &[Thread], buffer[capacity]: Buffer<u8>, size: Out<usize>) {
            let (state, game) = (machine.state.try_borrow()?, machine.game.borrow());
            let threads: Vec<_> = threads.iter().map(|&thread| checked(&game, thread)).collect::<Result<_>>()?;
            buffer.fill(&game.save(&state, &threads).or_status(Status::BadSave)?, size)
        }

        /// Goes back to a save state, and stores its threads. The machine keeps its host and mods.
        fn restore(machine: Handle<Machine>, bytes[size]: &[u8], threads[capacity]: Buffer<Thread>, count: Out<usize>) {
            let (mut state, game) = (machine.state.try_borrow_mut()?, machine.game.borrow());
            let (cells, saved) = game.restore(bytes).or_status(Status::BadSave)?;
            threads.fill(&saved.into_iter().map(|thread| plain(&game, thread)).collect::<Vec<_>>(), count)?;
            *state = cells;
            Ok(())
        }
    }
}

/// What a suspended thread of this script has as its `code`.
#[inline]
fn code(game: &Game, script: ScriptId) -> Result<u32> {
    let missing = || Status::NotFound.because(format_args!("there is no script {}", script.0));
    Ok(game.content_hash(script).ok_or_else(missing)?.0 as u32 | 1)
}

#[inline]
fn checked(game: &Game, thread: Thread) -> Result<game::Thread> {
    let (script, offset) = (ScriptId(thread.script), thread.offset);
    match (thread.code, code(game, script)?) {
        (0, _) if offset == 0 && thread.step == 0 => return Ok(game::Thread::new(script)),
        (0, _) => {
            return Err(Status::OutOfRange
                .because("a thread has an `offset` but no `code`; use `thread_at`"));
        }
        (given, own) if given != own => {
            return Err(Status::Refused.because("the thread was suspended in other bytecode"));
        }
        _ => {}
    }
    let position = u16::try_from(thread.step.wrapping_sub(1))
        .map_or(Position::Offset(Offset(offset)), Position::Step);
    game.thread_at(script, position).ok_or_else(|| {
        Status::OutOfRange.because(format_args!("script {} never waits at {position}", script.0))
    })
}

#[inline]
fn plain(game: &Game, thread: game::Thread) -> Thread {
    let script = thread.script();
    if thread == game::Thread::new(script) {
        return Thread { script: script.0, offset: 0, step: 0, code: 0 };
    }
    let (offset, step) = match game.position(thread).expect("the thread is this game's") {
        Position::Offset(offset) => (offset.0, 0),
        Position::Step(step) => (0, u32::from(step) + 1),
        other => unreachable!("C has no form for {other}"),
    };
    Thread { script: script.0, offset, step, code: code(game, script).expect("its script exists") }
}
