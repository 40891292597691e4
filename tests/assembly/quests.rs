//! The sample quests can be won as their READMEs say, and nothing in them faults.

use std::collections::BTreeSet;
use std::fs;

use evrecomp::config::Config;
use evrecomp::games::mm2::input::amiga;
use evrecomp::games::mm2::{Record, decode};
use evrecomp_runtime::mm2::{Answer, Facing, RecordId, Request, Step, Variable};
use evrecomp_runtime::{evd, mm2};

use crate::{bytes, support};

const TALK: u16 = 0x2000;
const RIGHT: u16 = 0x0020;
const STRIKE: u16 = 0x4000;

/// Gives one answer to every question.
struct Engine(bool);

impl evd::Host for Engine {
    fn command(&mut self, _: &mut evd::Context<'_>, command: evd::Command<'_>) {
        let is_whole = !matches!(command.view(), evd::CommandView::Other { .. });
        assert!(is_whole, "{command} lacks operands");
    }

    fn test(&mut self, _: &evd::Context<'_>, _: evd::Query) -> bool {
        self.0
    }

    fn number(&mut self, _: &evd::Context<'_>, _: evd::Query) -> i32 {
        2 * i32::from(self.0)
    }

    fn fault(&mut self, _: &evd::Context<'_>, fault: evd::Fault) {
        panic!("{fault:?}");
    }
}

impl mm2::Host for Engine {
    fn text(&mut self, _: mm2::TextStyle, text: &str) {
        assert!(!text.is_empty());
    }
}

fn lighthouse() -> evd::Game {
    let mut game = evd::Game::default();
    for entry in fs::read_dir(support::checkout("samples/evd")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "evasm") {
            let name = path.file_stem().unwrap().to_str().unwrap();
            game.load(name, &bytes(&fs::read_to_string(&path).unwrap())).unwrap();
        }
    }
    game
}

fn wins_lighthouse(presses: &[u16], pause: u64, answer: bool) -> bool {
    let (mut machine, host) = (evd::Machine::new(&lighthouse()), &mut Engine(answer));
    machine.state_mut().event_file = 1;
    machine.start(host, evd::Start::new(evd::StartMode::EVENT, 1)).unwrap();
    for &button in presses {
        machine.run(host, pause);
        machine.state_mut().pressed = button;
        machine.frame(host);
        machine.state_mut().pressed = 0;
    }
    machine.run(host, 3000);
    machine.state().flag(evd::Flag(100))
}

#[test]
fn the_lighthouse_is_lit_in_six_presses() {
    let solution = [TALK, RIGHT, TALK, RIGHT, TALK, STRIKE];
    for answer in [false, true] {
        assert!(wins_lighthouse(&solution, 2, answer));
        assert!(wins_lighthouse(&solution, 100, answer));
        assert!(!wins_lighthouse(&solution, 200, answer), "the wick goes damp");
        assert!(wins_lighthouse(&[&[TALK, TALK], &solution[..]].concat(), 2, answer));
    }
    for left_out in 0..solution.len() {
        let mut presses = solution.to_vec();
        presses.remove(left_out);
        assert!(!wins_lighthouse(&presses, 2, false), "{presses:x?}");
    }
}

#[test]
fn the_host_can_enter_every_lighthouse_script() {
    let (game, keeper) = (lighthouse(), evd::Character::new(265));
    for (script, answer) in game.scripts().flat_map(|script| [(script, false), (script, true)]) {
        let (mut machine, host) = (evd::Machine::new(&game), &mut Engine(answer));
        machine.animate(host, script, keeper, 0, 30);
        machine.schedule(host, script, keeper, 50_000);
        let slot = machine.start(host, evd::Start::script(script).progress(6000)).unwrap();
        machine.run(host, 500);
        machine.stop(host, slot);
        assert!(machine.slot(slot).is_none());
    }
}

fn hearth_file() -> Vec<u8> {
    bytes(&fs::read_to_string(support::checkout("samples/mm2/event.evasm")).unwrap())
}

fn hearth() -> mm2::Machine {
    let mut game = mm2::Game::default();
    game.load_file(&hearth_file()).unwrap();
    let mut machine = mm2::Machine::new(&game);
    (machine.state_mut().x, machine.state_mut().y) = (8, 8);
    machine
}

/// Wins every fight, and otherwise answers `yes` and `word`.
fn answer_all(machine: &mut mm2::Machine, mut step: Step, yes: bool, word: &str) {
    while let Step::Wait(request) = step {
        let answer = match request {
            Request::YesNo { .. } if yes => Answer::Yes,
            Request::YesNo { .. } => Answer::No,
            Request::Member { .. } => Answer::Member(1),
            Request::Line => Answer::Line(word),
            _ => Answer::Continue,
        };
        machine.state_mut().won |= u8::from(matches!(request, Request::Combat { .. }));
        step = machine.resume(&mut Engine(yes), answer).unwrap();
    }
}

fn wins_hearth(yes: bool, word: &str) -> bool {
    let mut machine = hearth();
    for _ in 0..3 {
        let state = machine.state_mut();
        (state.y, state.won, state.rescan) = (state.y + 1, 0, 1);
        while std::mem::take(&mut machine.state_mut().rescan) != 0 {
            let step = machine.scan(&mut Engine(yes), Facing::North).unwrap();
            answer_all(&mut machine, step, yes, word);
        }
    }
    machine.state().variable(Variable(0x32)) == 1
}

#[test]
fn the_hearth_is_lit_in_three_steps() {
    assert!(wins_hearth(true, "ember"));
    assert!(!wins_hearth(false, "ember"));
    assert!(!wins_hearth(true, "amber"));
}

#[test]
fn the_hearth_uses_every_opcode_without_a_fault() {
    let symbols =
        Config::read(&support::checkout("samples/mm2/evrecomp.toml"), evrecomp::Game::Mm2)
            .unwrap()
            .symbols;
    let mut opcodes = BTreeSet::new();
    for (id, record) in RecordId::all().zip(amiga::parse(&hearth_file()).unwrap()) {
        let record = record.unwrap();
        let record = Record::parse(&record, id.into()).unwrap();
        for (number, mut at) in record.scripts().skip(1) {
            assert!(symbols.script_symbol(&format!("{id}_{number:02}")).is_some());
            while let Some(instruction) = decode(&record, at).filter(|i| i.opcode != 0xFF) {
                opcodes.insert(instruction.opcode);
                at = instruction.next;
            }
            for yes in [false, true] {
                let mut machine = hearth();
                machine.state_mut().members[0].set(mm2::Field::GEMS, yes.into());
                let step = machine.enter(&mut Engine(yes), id, number).unwrap();
                answer_all(&mut machine, step, yes, "ember");
            }
        }
    }
    assert_eq!(opcodes, (0x01..=0x32).collect());
}
