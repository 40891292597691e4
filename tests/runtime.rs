//! The runtime's flags, waits and sleep, on the compiled sample and on small scripts.

use evd_scripts as sample;
use evrecomp_runtime::evd::*;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

/// Triggers fire only while `open`. It notes which are polled.
#[derive(Default)]
struct Gatekeeper {
    open: bool,
    polled: Vec<u8>,
    policy: Policy,
}

impl Host for Gatekeeper {
    fn command(&mut self, _: &mut Context<'_>, _: Command<'_>) {}

    fn trigger(&mut self, _: &Context<'_>, trigger: &Trigger) -> bool {
        self.polled.push(trigger.kind);
        self.open
    }

    fn policy(&self) -> Policy {
        self.policy
    }
}

fn running(assembly: &str, host: &mut Gatekeeper) -> Machine {
    let mut game = Game::default();
    let script = game
        .load("1_01", &evrecomp::asm::assemble(&format!("evasm 1 evd\n{assembly}")).unwrap().bytes)
        .unwrap();
    let mut machine = Machine::new(&game);
    machine.start(host, Start::script(script)).unwrap();
    machine
}

#[test]
fn a_wait_takes_the_place_of_a_cancelled_one() {
    let mut host = Gatekeeper::default();
    let mut machine = running(
        "wait fade; continue\nwait dialogue; continue\ncancel fade\nwait movie\nend",
        &mut host,
    );
    machine.run(&mut host, 2);
    assert_eq!(host.polled, [Trigger::MOVIE, Trigger::DIALOGUE]);
}

#[test]
fn a_promise_holds_for_one_run_unless_it_is_lasting() {
    let steady = Policy::new().steady_answers(true);
    for (policy, polls) in [(Policy::new(), 199), (steady, 2), (steady.lasting(true), 1)] {
        let mut host = Gatekeeper { policy, ..Gatekeeper::default() };
        let mut machine = running("wait fade\nend", &mut host);
        machine.run(&mut host, 100);
        machine.run(&mut host, 100);
        assert_eq!((host.polled.len(), machine.activity().frames), (polls, 200));
        host.open = true;
        machine.wake();
        machine.frame(&mut host);
        assert_eq!(machine.slots().count(), 0);
    }
}

proptest! {
    #![proptest_config(Config { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn sleeping_changes_no_result(
        inputs in prop::collection::vec((prop::sample::select(&[0, 0x20, 0x80, 0x2000, 0x4000][..]), 1..90u64, any::<bool>()), 1..40),
    ) {
        let [asleep, awake] = [true, false].map(|sleeping| {
            let policy = Policy::new().steady_answers(true).skip_presentation(true).lasting(true);
            let (mut machine, mut host) = (Machine::new(&sample::game()), Gatekeeper { policy, ..Gatekeeper::default() });
            machine.set_sleeping(sleeping);
            (machine.state_mut().event_file, machine.state_mut().clock_running) = (1, true);
            machine.start(&mut host, Start::new(StartMode::EVENT, 1));
            let hash_after = |&(pad, frames, open): &(u16, u64, bool)| {
                if std::mem::replace(&mut host.open, open) != open {
                    machine.wake();
                }
                (machine.state_mut().held, machine.state_mut().pressed) = (pad, pad);
                machine.frame(&mut host);
                machine.state_mut().pressed = 0;
                machine.run(&mut host, frames);
                let activity = machine.activity();
                (machine.state_hash(), activity.frames, activity.waiting, activity.slices + activity.asleep)
            };
            inputs.iter().map(hash_after).collect::<Vec<_>>()
        });
        prop_assert_eq!(asleep, awake);
    }
}

/// Both engines share these operations, so `verify` cannot tell if they are wrong.
#[test]
fn a_run_of_flags_is_its_single_flags_at_every_alignment() {
    let mut random = fastrand::Rng::with_seed(1);
    for (first, count) in (0..40).chain(8150..8200).flat_map(|id| (0..40).map(move |n| (id, n))) {
        let mut state = State::default();
        (0..100).chain(8100..8192).for_each(|id| state.set_flag(Flag(id), random.bool()));
        let places = || (0..count.min(32)).map(|bit| (bit, Flag(first + bit as u16)));
        let read = places().map(|(bit, flag)| u32::from(state.flag(flag)) << bit).sum::<u32>();
        assert_eq!(state.flags(Flag(first), count), read as i32, "{count} from {first}");

        let (bits, mut expected) = (random.i32(..), state.clone());
        places().for_each(|(bit, flag)| expected.set_flag(flag, bits >> bit & 1 != 0));
        state.set_flags(Flag(first), count, bits);
        assert!(state == expected, "{count} from {first}");
    }
}

#[test]
fn a_schedule_step_gives_its_end_and_its_person_flag() {
    let assembly = "evasm 1 evd\nyield\nmarker 0x80064 mode 1\nyield\nmarker until 200\nend";
    let mut game = Game::default();
    let list = game.load("list", &evrecomp::asm::assemble(assembly).unwrap().bytes).unwrap();
    let (mut machine, mut host) = (Machine::new(&game), Gatekeeper::default());
    let steps = [99, 100, 200].map(|second| {
        let step = machine.schedule(&mut host, list, Character::new(1), second)?;
        Some((step.until, step.person_flag))
    });
    assert_eq!(steps, [Some((100, true)), Some((200, false)), None]);
}

#[test]
fn a_timer_counts_the_frames_in_which_its_slot_is_visited() {
    let (slot, mut host) = (SlotId::new(0).unwrap(), Gatekeeper::default());
    for (pause_at, saves, at_once) in (1..12).flat_map(|at| [(at, true, 1), (at, false, 5)]) {
        let mut machine = running("wait 10 frames\nvalue(1) = 1\nwait 999 frames\nend", &mut host);
        (0..pause_at).for_each(|_| machine.frame(&mut host));
        let (hash, saved) = (machine.state_hash(), machine.save());
        machine.suspend(slot, true);
        machine.run(&mut host, 50);
        machine.suspend(slot, false);
        if saves {
            machine = Machine::restore(&machine.game().clone(), &saved).unwrap();
        }
        assert_eq!(machine.state_hash(), hash);
        let mut frames = pause_at;
        while machine.state().value(Value(1)) == 0 {
            let more = at_once.min(10u64.saturating_sub(frames)).max(1);
            machine.run(&mut host, more);
            frames += more;
        }
        assert_eq!(frames, 11, "paused after {pause_at}");
    }
}
