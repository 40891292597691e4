//! Patches, hooks, mods and tracing in compiled MM2 scripts.

use evrecomp_runtime::mm2::*;
use evrecomp_runtime::{LoadError, Position, SaveError};

evrecomp_runtime::include_game!("mm2_patched");

#[path = "../patches/mm2.rs"]
mod patches;
mod hooked {
    evrecomp_runtime::include_game!("mm2_hooked");
}
mod plain {
    evrecomp_runtime::include_game!("mm2");
}
mod traced {
    evrecomp_runtime::include_game!("mm2_traced");
}
mod shard_0 {
    evrecomp_runtime::include_game!("mm2_shard_0");
}
mod shard_1 {
    evrecomp_runtime::include_game!("mm2_shard_1");
}

const EVENT_DAT: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/mm2-event"));
const MOD: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/mods-mm2"));
const REPLACED: (RecordId, u8) = (RecordId(0), 1);
const UNPATCHED: (RecordId, u8) = (RecordId(1), 1);

#[derive(Default)]
struct Recorder {
    texts: Vec<String>,
    offsets: Vec<i32>,
    lines: Vec<String>,
}

impl Host for Recorder {
    fn text(&mut self, _: TextStyle, text: &str) {
        self.texts.push(text.into());
    }

    fn explain(&mut self, line: &dyn std::fmt::Display) {
        self.lines.push(line.to_string());
    }

    fn trace(&mut self, _: &State, origin: Origin) {
        self.offsets.push(origin.offset.0);
    }
}

fn enter(machine: &mut Machine, (record, script): (RecordId, u8)) -> Recorder {
    let mut host = Recorder::default();
    _ = machine.enter(&mut host, record, script).unwrap();
    host
}

/// Agrees to everything until the script is over.
fn finish(machine: &mut Machine, mut host: Recorder) -> Recorder {
    while let Some(request) = machine.request() {
        let is_question = matches!(request, Request::YesNo { .. });
        _ = machine
            .resume(&mut host, if is_question { Answer::Yes } else { Answer::Continue })
            .unwrap();
    }
    host
}

fn texts(game: &Game, script: (RecordId, u8)) -> Vec<String> {
    let mut machine = Machine::new(game);
    let host = enter(&mut machine, script);
    finish(&mut machine, host).texts
}

#[test]
fn a_patch_replaces_its_script_and_gets_the_answer() {
    assert_eq!(texts(&plain::game(), REPLACED), ["never"]);
    assert_eq!(texts(&game(), REPLACED), ["agreed"]);
    let mut machine = Machine::new(&game());
    let mut host = enter(&mut machine, REPLACED);
    assert_eq!(machine.position(), Some((RecordId(0), 1, Position::Step(7))));
    assert_eq!(machine.resume(&mut host, Answer::No), Ok(Step::Done));
    assert_eq!(host.texts, ["refused"]);
}

#[test]
fn a_patch_wraps_an_original_that_waits() {
    assert_eq!(texts(&game(), scripts::WRAPPED), ["before", "one", "two", "after"]);
}

#[test]
fn hooks_observe_skip_and_change() {
    assert_eq!(texts(&plain::game(), scripts::HOOKED), ["seen", "skipped"]);
    let mut machine = Machine::new(&game());
    machine.state_mut().x = 5;
    assert_eq!(enter(&mut machine, scripts::HOOKED).texts, ["seen", "lucky"]);
    assert_eq!(machine.state().variable(variables::SEEN_ON), 5);
}

#[test]
fn a_save_can_be_made_in_a_patch_and_in_its_original() {
    for (script, rest) in [(REPLACED, &["agreed"][..]), (scripts::WRAPPED, &["two", "after"])] {
        let mut machine = Machine::new(&game());
        enter(&mut machine, script);
        let mut restored = Machine::restore(&game(), &machine.save()).unwrap();
        assert_eq!(restored.state_hash(), machine.state_hash());
        assert_eq!(finish(&mut restored, Recorder::default()).texts, rest);
    }
}

#[test]
fn a_save_inside_a_patch_needs_the_patch() {
    let mut machine = Machine::new(&game());
    enter(&mut machine, REPLACED);
    let error = Machine::restore(&plain::game(), &machine.save()).unwrap_err();
    assert_eq!(Machine::restore(&hooked::game(), &machine.save()).unwrap_err(), error);
    assert!(
        matches!(error, SaveError::NoResumePoint { position: Position::Step(7), .. }),
        "{error}"
    );
}

#[test]
fn shards_join_into_the_whole_game() {
    let joined = Game::new(&[shard_0::SCRIPTS, shard_1::SCRIPTS]);
    assert_eq!(joined.hash(), game().hash());
    for record in RecordId::all() {
        let holds = |shard: Game| shard.content_hash(record).is_some();
        assert_ne!(holds(shard_0::game()), holds(shard_1::game()), "{record}");
    }
    assert_eq!(texts(&joined, REPLACED), ["agreed"]);
}

#[test]
fn only_the_records_that_a_mod_changes_are_interpreted_until_it_is_undone() {
    let mut game = game();
    let refusal = game.load_file(MOD).unwrap_err();
    assert!(matches!(refusal, LoadError::Patched { record: Some(0), .. }), "{refusal}");
    game.load_file(EVENT_DAT).unwrap();
    assert_eq!(texts(&game, REPLACED), ["agreed"]);
    game.load_file_over_patches(MOD).unwrap();
    assert_eq!(game.interpreted().collect::<Vec<_>>(), [RecordId(0)]);
    assert_eq!(texts(&game, REPLACED), ["modded"]);
    assert_eq!(texts(&game, UNPATCHED), ["plain", "end"]);
    game.load_file(EVENT_DAT).unwrap();
    assert_eq!(game.interpreted().count(), 0);
    assert_eq!(texts(&game, REPLACED), ["agreed"]);
}

#[test]
fn a_damaged_mod_changes_nothing() {
    let mut modded = game();
    assert!(matches!(
        modded.load_file_over_patches(&MOD[..MOD.len() - 1]),
        Err(LoadError::Malformed { .. })
    ));
    assert_eq!(modded.load(RecordId(71), &[]), Err(LoadError::NoSuchRecord));
    assert_eq!(modded.hash(), game().hash());
}

#[test]
fn only_a_tracing_build_reports_offsets_and_the_interpreter_agrees() {
    let offsets = |game: &Game, tracing| {
        let mut machine = Machine::new(game);
        machine.set_tracing(tracing);
        let host = enter(&mut machine, UNPATCHED);
        finish(&mut machine, host).offsets
    };
    assert_eq!(offsets(&traced::game(), false), [0x06, 0x08, 0x09, 0x0b]);
    assert!(offsets(&plain::game(), true).is_empty());
    let mut bytecode = Game::default();
    bytecode.load_file(EVENT_DAT).unwrap();
    assert_eq!(offsets(&bytecode, true), [0x06, 0x08, 0x09, 0x0b]);
}

#[test]
fn a_tracing_build_explains_each_statement() {
    let lines = |game: &Game| enter(&mut Machine::new(game), (RecordId(0), 3)).lines;
    let explained = lines(&traced::game());
    assert_eq!(explained.len(), 5, "{explained:#?}");
    assert!(explained[0].starts_with("map_00_03 0x") && explained[0].ends_with("\"seen\""));
    assert!(explained[3].ends_with("# cond is 0 -> taken"), "{explained:#?}");
    assert!(lines(&plain::game()).is_empty());
}
