//! Every trigger of an MM2 game in turn, with answers.

use evrecomp_headless::Run;
use evrecomp_runtime::mm2::*;

use super::measure::{race, report};

const PASSES: u8 = 100;

#[derive(Default)]
struct Screen {
    digest: usize,
    traced: u64,
}

impl Host for Screen {
    fn text(&mut self, style: TextStyle, text: &str) {
        self.digest = self.digest.rotate_left(1)
            ^ (text.len() + style as usize + usize::from(text.bytes().next().unwrap_or(0)));
    }

    fn trace(&mut self, _: &State, _: Origin) {
        self.traced += 1;
    }
}

/// The passes alternate between yes and no, and between before and after each fight.
fn play(
    game: &Game,
    start: &State,
    triggers: &[(u8, u8, u8, Facing)],
    tracing: bool,
) -> ((u64, usize), u64) {
    let (mut machine, mut host) = (Machine::new(game), Screen::default());
    machine.set_tracing(tracing);
    for pass in 0..PASSES {
        machine.state_mut().clone_from(start);
        for &(map, x, y, facing) in triggers {
            let state = machine.state_mut();
            (state.screen, state.x, state.y, state.gate, state.won) =
                (map, x, y, state.era, pass & 1);
            let mut step = machine.scan(&mut host, facing);
            while let Ok(Step::Wait(request)) = step {
                let answer = match request {
                    Request::YesNo { .. } if pass & 2 == 0 => Answer::Yes,
                    Request::YesNo { .. } => Answer::No,
                    Request::Member { .. } if machine.state().party()[0].status() > 0x80 => {
                        Answer::Cancel
                    }
                    Request::Member { .. } => Answer::Member(1),
                    Request::Line => Answer::Line("word"),
                    _ => Answer::Continue,
                };
                step = machine.resume(&mut host, answer);
            }
        }
        host.digest ^= machine.state_hash() as usize;
    }
    ((machine.state_hash(), host.digest), host.traced)
}

pub fn run([interpreted, compiled]: &[Game; 2]) {
    let cells = (0..RecordId::MAPS)
        .flat_map(|map| (0..=u8::MAX).map(move |cell| (map, cell & 15, cell >> 4)));
    let firing = |(map, x, y)| {
        Facing::ALL
            .into_iter()
            .find(|&facing| interpreted.trigger(map, x, y, facing).is_some())
            .map(|facing| (map, x, y, facing))
    };
    let triggers: Vec<_> = cells.filter_map(firing).collect();
    let start = Run::new(interpreted.clone(), 1).mm2().unwrap().state().clone();
    let times = race(&[&|| play(interpreted, &start, &triggers, false).0, &|| {
        play(compiled, &start, &triggers, false).0
    }]);
    report(
        "mm2-scan",
        &times,
        play(interpreted, &start, &triggers, true).1,
        "instructions and end marks",
    );
    println!(
        "  {:.1} ns compiled, for each of {} triggers",
        times[1] * 1e9 / f64::from(PASSES) / triggers.len() as f64,
        triggers.len()
    );
}
