//! Steel Sky's sample under a port's host.

use evrecomp_runtime::{LoadError, SaveError};
use evrecomp_sky_runtime::*;

use crate::sample::{objects, scripts, variables};
use crate::{SAMPLE, SAMPLE_TEXT, text};

/// Replaces the ferrywoman: she first waits a frame.
pub fn ferrywoman(s: &mut Script<'_>, at: Resume, original: Original) -> Exit {
    match at {
        Resume::Start => s.pause(1, step(7)),
        _ => original.run(s, at),
    }
}

/// Stands before the crossing's last store.
pub fn keep_the_room(s: &mut Script<'_>) -> Hook {
    if s[Field::ROOM] == 0 { Hook::Run } else { Hook::Skip }
}

#[derive(Default)]
struct Log(Vec<String>);

impl Host for Log {
    fn call(&mut self, _: &mut Context<'_>, call: Call<'_>) -> u32 {
        self.0.push(format!("{}{:?}", call.command.name, call.arguments));
        0
    }
}

fn interpreted(text: &str) -> Game {
    let mut game = Game::new(&[]);
    game.load(0, &text::assemble(text)).unwrap();
    game
}

fn finish(game: &Game, mut thread: Thread, state: &mut State) -> Vec<String> {
    let mut log = Log::default();
    while game.run(&mut thread, state, &mut log).unwrap() == Status::Suspended {}
    log.0
}

/// The crossing after its first slice.
fn under_way(game: &Game) -> (State, Thread) {
    let (mut state, mut thread) = (new_game(), Thread::new(scripts::CROSSING));
    assert_eq!(game.run(&mut thread, &mut state, &mut Log::default()), Ok(Status::Suspended));
    (state, thread)
}

#[test]
fn a_call_can_run_a_slice_and_the_caller_sees_its_stores() {
    struct Nesting(Vec<Object>);
    impl Host for Nesting {
        fn turn_to(&mut self, cx: &mut Context<'_>, _: Direction) -> Answer {
            let mut thread = Thread::new(scripts::HAGGLE);
            cx.state.set(Var::CHOSEN_LINE, 11);
            assert_eq!(cx.run(&mut thread, self), Ok(Status::Suspended));
            assert_eq!(cx.script(), scripts::BOARD);
            Answer::Continue
        }

        fn send_sync(&mut self, _: &mut Context<'_>, id: Object, _: u32) {
            self.0.push(id);
        }
    }
    for game in [crate::sample::game(), interpreted(SAMPLE_TEXT)] {
        let (mut state, mut host) = (State::default(), Nesting(Vec::new()));
        state.set(Field::PLACE, objects::JETTY.0);
        game.run(&mut Thread::new(scripts::BOARD), &mut state, &mut host).unwrap();
        assert_eq!((state[variables::FARE_PAID], host.0), (1, vec![objects::FERRYWOMAN]));
    }
}

#[test]
fn a_thread_at_another_scripts_position_restarts_its_own() {
    for game in [crate::sample::game(), crate::patched::game(), interpreted(SAMPLE_TEXT)] {
        let (mut state, mut log) = (State::default(), Log::default());
        // The ferrywoman's script goes on here after `await_sync`.
        let mut thread = thread_at(&game, scripts::CROSSING, 8).unwrap();
        game.run(&mut thread, &mut state, &mut log).unwrap();
        thread = game.restore(&game.save(&state, &[thread]).unwrap()).unwrap().1[0];
        game.run(&mut thread, &mut state, &mut log).unwrap();
        assert_eq!(log.0, ["pause[25]", "run_frames[903]"]);
        assert_eq!(word_position(&game, thread), Some(189));
    }
}

#[test]
fn a_save_fits_either_engine_but_no_other_bytecode() {
    let games = [crate::sample::game(), interpreted(SAMPLE_TEXT)];
    let saves = games.each_ref().map(|game| {
        let (state, thread) = under_way(game);
        game.save(&state, &[thread, Thread::new(scripts::BOARD)]).unwrap()
    });
    assert_eq!(saves[0], saves[1]);
    let stored = include_bytes!("../../../fixtures/kit/v1.save");
    for (game, save) in games.iter().zip([&saves[0][..], stored]) {
        let (mut state, threads) = game.restore(save).unwrap();
        assert_eq!(threads[1], Thread::new(scripts::BOARD));
        assert_eq!(finish(game, threads[0], &mut state).len(), 10);
        assert_eq!((state[Field::X], state[Var(109)]), (40, 62));
    }
    let other = interpreted(&SAMPLE_TEXT.replace("number 25", "number 26"));
    assert!(matches!(other.restore(&saves[0]), Err(SaveError::ScriptChanged { .. })));
}

#[test]
fn a_mod_is_interpreted_and_refuses_the_threads_of_the_old_code() {
    let mut game = crate::sample::game();
    let (mut state, mut thread) = under_way(&game);
    game.load(0, &text::assemble(&SAMPLE_TEXT.replace("number 5; less", "number 1; less")))
        .unwrap();
    assert!(!game.is_compiled(scripts::CROSSING));
    let fault = game.run(&mut thread, &mut state, &mut Log::default()).unwrap_err();
    assert_eq!(fault.cause, Cause::OtherCode);
    assert_eq!(finish(&game, thread, &mut state), ["run_frames[903]", "random[3]", "stop_fx[0]"]);

    game.load(3, &text::assemble(SAMPLE_TEXT)).unwrap();
    assert!(game.is_compiled(ScriptId(3 * 4096 + 4)));
    for missing in [0, 5, 4097, u32::MAX] {
        let fault = game.run(&mut Thread::new(ScriptId(missing)), &mut state, &mut Log::default());
        assert_eq!(fault.unwrap_err().cause, Cause::NoScript);
    }
}

#[test]
fn patches_and_hooks_run_and_are_not_lost_to_a_mod() {
    let (mut game, mut log) = (crate::patched::game(), Log::default());
    let (mut state, mut thread) = (State::default(), Thread::new(scripts::FERRYWOMAN));
    game.run(&mut thread, &mut state, &mut log).unwrap();
    assert_eq!(game.position(thread), Some(Position::Step(7)));
    thread = game.restore(&game.save(&state, &[thread]).unwrap()).unwrap().1[0];
    (0..2).for_each(|_| _ = game.run(&mut thread, &mut state, &mut log).unwrap());
    assert_eq!(log.0, ["pause[1]", "await_sync[]", "pause[25]", "await_sync[]", "pause[25]"]);

    for (before, after) in [(0, 2), (9, 9)] {
        state.set(Field::ROOM, before);
        finish(&game, Thread::new(scripts::CROSSING), &mut state);
        assert_eq!(state[Field::ROOM], after);
    }
    let other = text::assemble("script; end");
    assert!(matches!(game.load(0, &other), Err(LoadError::Patched { .. })));
    game.load_over_patches(0, &other).unwrap();
}

#[test]
fn the_game_has_the_hash_of_its_data() {
    let build = evrecomp::Build::new(evrecomp_sky::GAME).input(SAMPLE);
    build.check(crate::sample::game().hash()).unwrap();
    assert!(build.check(crate::damaged::game().hash()).is_err());
}
