//! What hosts.c does, in Rust and without the boundary: `rust-hosts GAME COUNT`.
#![allow(non_local_definitions, reason = "each game has a `Host`, imported where it is played")]

#[derive(Default)]
struct Counter {
    calls: u32,
    sum: u32,
}

impl Counter {
    fn add(&mut self, number: u32) {
        (self.calls, self.sum) = (self.calls + 1, self.sum.wrapping_add(number));
    }

    fn report(&self, hash: u64) {
        println!("State hash: {hash:016x} after {} calls, sum {}", self.calls, self.sum);
    }
}

fn play_mm2(steps: usize) {
    use mm2::runtime::mm2::*;

    impl Host for Counter {
        fn text(&mut self, _: TextStyle, text: &str) {
            self.add(text.len() as u32);
        }
    }

    let cells = [(8, 8), (8, 9), (7, 8), (6, 8), (9, 8), (9, 9), (7, 9), (8, 7)];
    let (game, mut host) = (mm2::game(), Counter::default());
    let mut machine = Machine::new(&game);
    machine.state_mut().enter_map(0, (8, 8), 0, game.event_cells(0));
    for step in 0..steps {
        machine.state_mut().step_to(cells[step % 8].0, cells[step % 8].1);
        let mut progress = machine.scan(&mut host, Facing::ALL[step / 8 % 4]).unwrap();
        while let Step::Wait(request) = progress {
            let answer = match request {
                Request::Member { .. } => Answer::Cancel,
                Request::YesNo { .. } => Answer::No,
                _ => Answer::Continue,
            };
            progress = machine.resume(&mut host, answer).unwrap();
        }
    }
    host.report(machine.state_hash());
}

fn play_evd(steps: usize) {
    use evd::runtime::evd::*;

    impl Host for Counter {
        fn command(&mut self, _: &mut Context<'_>, command: Command<'_>) {
            self.add(match command.view() {
                CommandView::Dialogue { message, .. } => message.into(),
                _ => command.opcode().0.into(),
            });
        }
    }

    let buttons = [0x2000, 0, 0x0020, 0, 0x2000, 0, 0x0080, 0];
    let (game, mut host) = (evd::game(), Counter::default());
    let mut machine = Machine::new(&game);
    machine.start(&mut host, Start::script(game.script("1_01").unwrap())).unwrap();
    for step in 0..steps {
        let state = machine.state_mut();
        (state.held, state.pressed) = (buttons[step % 8], buttons[step % 8]);
        machine.frame(&mut host);
    }
    host.report(machine.state_hash());
}

fn play_sky(steps: usize) {
    use sky::machine::*;
    use sky::scripts::*;

    impl Host for Counter {
        fn call(&mut self, _: &mut Context<'_>, _: Call<'_>) -> u32 {
            self.calls += 1;
            0
        }

        fn random(&mut self, cx: &mut Context<'_>, mask: u32) {
            self.calls += 1;
            cx.state.set(Var::RANDOM, self.calls & mask);
        }

        fn chooser(&mut self, cx: &mut Context<'_>) -> Answer {
            self.calls += 1;
            cx.state.set(Var::CHOSEN_LINE, 10 + self.calls % 3);
            Answer::Suspend
        }

        fn send_sync(&mut self, cx: &mut Context<'_>, _: Object, value: u32) {
            cx.state.set(Field::SIGNAL, value);
        }

        fn turn_to(&mut self, cx: &mut Context<'_>, _: Direction) -> Answer {
            match cx.run(&mut Thread::new(HAGGLE), self).unwrap() {
                Status::Suspended => Answer::Suspend,
                Status::Ended => Answer::Continue,
            }
        }
    }

    let (game, mut state, mut host) = (sky::game(), new_game(), Counter::default());
    let mut threads = [FERRYWOMAN, HAGGLE, BOARD, CROSSING].map(Thread::new);
    state.set(sky::variables::COINS, 50);
    for step in 0..steps {
        game.run(&mut threads[step % 4], &mut state, &mut host).unwrap();
    }
    println!("State hash: {:016x} after {} calls", state.hash(), host.calls);
}

fn main() {
    let arguments: Vec<_> = std::env::args().collect();
    let play = match &*arguments[1] {
        "mm2" => play_mm2,
        "evd" => play_evd,
        _ => play_sky,
    };
    play(arguments[2].parse().unwrap());
}
