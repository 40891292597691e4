//! Patches, hooks, mods and tracing in compiled EVD scripts.

use evrecomp_runtime::evd::*;
use evrecomp_runtime::{LoadError, Position, SaveError};

evrecomp_runtime::include_game!("evd_patched");

#[path = "../patches/evd.rs"]
mod patches;
mod hooked {
    evrecomp_runtime::include_game!("evd_hooked");
}
mod plain {
    evrecomp_runtime::include_game!("evd");
}
mod named {
    evrecomp_runtime::include_game!("named");
}
mod traced {
    evrecomp_runtime::include_game!("evd_traced");
}
mod shard_0 {
    evrecomp_runtime::include_game!("evd_shard_0");
}
mod shard_1 {
    evrecomp_runtime::include_game!("evd_shard_1");
}

const FIRST_SCRIPT: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/evd-1_01"));
const MOD: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/mods-evd"));

#[derive(Default)]
struct Recorder {
    messages: Vec<u16>,
    offsets: Vec<i32>,
    lines: Vec<String>,
}

impl Host for Recorder {
    fn command(&mut self, _: &mut Context<'_>, command: Command<'_>) {
        if let CommandView::Dialogue { message, .. } = command.view() {
            self.messages.push(message);
        }
    }

    fn explain(&mut self, line: &dyn std::fmt::Display) {
        self.lines.push(line.to_string());
    }

    fn trace(&mut self, cx: &Context<'_>) {
        self.offsets.push(cx.origin().offset.0);
    }
}

fn started(game: &Game, name: &str) -> (Machine, SlotId) {
    let mut machine = Machine::new(game);
    machine.state_mut().event_file = 1;
    let slot = machine.start(&mut Recorder::default(), Start::script(game.script(name).unwrap()));
    (machine, slot.unwrap())
}

fn run(machine: &mut Machine, frames: u64) -> Recorder {
    let mut host = Recorder::default();
    machine.run(&mut host, frames);
    host
}

fn messages(game: &Game, name: &str) -> Vec<u16> {
    run(&mut started(game, name).0, 20).messages
}

fn interpreted(game: &Game) -> Vec<&str> {
    game.interpreted().map(|script| game.name(script)).collect()
}

#[test]
fn a_patch_replaces_its_script_and_not_an_identical_one() {
    let (mut machine, slot) = started(&game(), "1_01");
    assert_eq!(run(&mut machine, 2).messages, [50]);
    assert_eq!(machine.position(slot), Some(Position::Step(7)));
    assert_eq!(run(&mut machine, 5).messages, [51]);
    assert_eq!(machine.slots().count(), 0);
    assert_eq!(messages(&game(), "1_03"), [10, 11]);
}

#[test]
fn a_patch_yields_around_an_original_that_yields() {
    let (mut machine, _) = started(&game(), scripts::WRAPPED);
    let frames: Vec<_> = (0..5).map(|_| run(&mut machine, 1).messages).collect();
    assert_eq!(frames, [&[60][..], &[10], &[11], &[61], &[]]);
}

#[test]
fn hooks_observe_skip_and_change() {
    assert_eq!(messages(&plain::game(), "1_04"), [20, 21, 22]);
    let (mut machine, _) = started(&game(), "1_04");
    assert_eq!(run(&mut machine, 1).messages, [20, 22, 23]);
    assert_eq!(machine.state().value(values::SEEN_AT), 0x0c);
}

#[test]
fn a_waiting_loop_with_a_hook_or_patch_does_not_sleep() {
    for (name, message) in [("1_05", 30), ("1_06", 31)] {
        let (mut machine, _) = started(&game(), name);
        run(&mut machine, 50);
        assert_eq!(machine.state().value(values::CALLS), 50, "{name}");
        machine.state_mut().set_flag(Flag(1), true);
        assert_eq!(run(&mut machine, 1).messages, [message]);
    }
}

#[test]
fn a_stop_handler_is_reached_through_the_patch() {
    let ((mut machine, slot), mut host) = (started(&game(), "1_07"), Recorder::default());
    run(&mut machine, 3);
    machine.stop(&mut host, slot);
    assert_eq!((host.messages, machine.state().value(values::CALLS)), (vec![40], 2));
}

#[test]
fn a_save_can_be_made_in_any_frame_of_a_patch() {
    for name in ["1_01", "1_02"] {
        let (mut machine, _) = started(&game(), name);
        for _ in 0..6 {
            let mut restored = Machine::restore(&game(), &machine.save()).unwrap();
            assert_eq!(restored.state_hash(), machine.state_hash());
            assert_eq!(run(&mut restored, 9).messages, run(&mut machine.clone(), 9).messages);
            run(&mut machine, 1);
        }
    }
}

#[test]
fn a_save_inside_a_patch_needs_the_patch() {
    let (mut machine, _) = started(&game(), "1_01");
    run(&mut machine, 1);
    let error = Machine::restore(&plain::game(), &machine.save()).unwrap_err();
    assert_eq!(Machine::restore(&hooked::game(), &machine.save()).unwrap_err(), error);
    let SaveError::NoResumePoint { script, position, .. } = error else { panic!("{error}") };
    assert_eq!((script.as_str(), position), ("1_01", Position::Step(7)));
}

#[test]
fn shards_join_into_the_whole_game() {
    let joined = Game::new(&[shard_1::SCRIPTS, shard_0::SCRIPTS]);
    let sizes = [shard_0::game(), shard_1::game()].map(|shard| shard.scripts().len());
    assert!(!sizes.contains(&0) && sizes[0] + sizes[1] == 7, "{sizes:?}");
    assert_eq!(joined.hash(), game().hash());
    for name in joined.scripts().map(|script| joined.name(script)) {
        assert_eq!(messages(&joined, name), messages(&game(), name));
    }
}

#[test]
fn a_mod_is_interpreted_and_starts_compiled_scripts() {
    let mut game = game();
    game.load("1_09", MOD).unwrap();
    assert_eq!(interpreted(&game), ["1_09"]);
    assert_eq!(messages(&game, "1_09"), [90, 10, 11]);
}

#[test]
fn known_bytes_run_compiled_and_without_another_scripts_patch() {
    let mut game = game();
    game.load("1_09", FIRST_SCRIPT).unwrap();
    assert!(interpreted(&game).is_empty());
    assert_eq!(messages(&game, "1_09"), [10, 11]);
}

#[test]
fn a_mod_displaces_a_patch_only_on_request_and_until_it_is_undone() {
    let mut game = game();
    for name in ["1_01", "1_04"] {
        assert!(matches!(game.load(name, MOD), Err(LoadError::Patched { .. })), "{name}");
    }
    game.load("1_01", FIRST_SCRIPT).unwrap();
    assert_eq!(messages(&game, "1_01"), [50, 51]);
    game.load_over_patches("1_01", MOD).unwrap();
    assert_eq!(messages(&game, "1_01"), [90, 10, 11]);
    game.load("1_01", FIRST_SCRIPT).unwrap();
    assert!(interpreted(&game).is_empty());
    assert_eq!(messages(&game, "1_01"), [50, 51]);
}

#[test]
fn a_damaged_mod_changes_nothing() {
    let mut modded = game();
    assert!(matches!(
        modded.load_over_patches("1_01", &MOD[..5]),
        Err(LoadError::Malformed { .. })
    ));
    assert_eq!(modded.hash(), game().hash());
}

#[test]
fn only_a_tracing_build_reports_offsets_and_the_interpreter_agrees() {
    let offsets = |game: &Game, tracing| {
        let (mut machine, _) = started(game, "1_01");
        machine.set_tracing(tracing);
        run(&mut machine, 5).offsets
    };
    assert_eq!(offsets(&traced::game(), false), [0x0c, 0x18, 0x1c, 0x28]);
    assert!(offsets(&plain::game(), true).is_empty());
    let mut bytecode = Game::default();
    bytecode.load("1_01", FIRST_SCRIPT).unwrap();
    assert_eq!(offsets(&bytecode, true), [0x0c, 0x18, 0x1c, 0x28]);
}

#[test]
fn awkward_symbols_become_typed_constants() {
    use named::flags::*;
    let flags = [TYPE, SELF, _2ND_DOOR, CAF_U00E9, U9375, X_COMPILE_ERROR_ESCAPED_U202E];
    assert_eq!(flags, [1, 2, 3, 4, 5, 6].map(Flag));
    assert_eq!([named::scripts::CRATE, named::scripts::UNNAMED], ["1_01", "1_02"]);
    assert_eq!((named::values::FN, named::locals::COUNTER), (Value(1), 0));
    assert_eq!((named::characters::MOD.id, named::items::UNNAMED), (1, 9));
}

#[test]
fn a_tracing_build_explains_each_statement() {
    let lines = run(&mut started(&traced::game(), "1_01").0, 5).lines;
    assert_eq!([&lines[1], &lines[3]], ["1_01 0x0018  yield", "1_01 0x0028  end"]);
}
