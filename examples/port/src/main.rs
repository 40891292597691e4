//! A terminal port of Might and Magic II's events. It has no walls or shops, and wins every fight.

#[cfg(sample)]
mod sample;
mod terminal;

mod generated {
    evrecomp_runtime::include_game!("mm2");
}

use evrecomp_runtime::mm2::{Answer, Error, Facing, Field, Machine, RecordId, Request, Step};
use terminal::{Terminal, ask, draw_map};

const HELP: &str = "Type n, e, s or w to walk, m for the map, `go MAP X Y` or q, then Enter.";

struct Port {
    machine: Machine,
    host: Terminal,
    facing: Facing,
}

fn main() {
    let mut port = Port::new();
    println!("{HELP}");
    port.play();
}

impl Port {
    fn new() -> Port {
        let game = generated::game();
        let mut machine = Machine::new(&game);
        let state = machine.state_mut();
        state.size = 4;
        for member in state.party_mut() {
            member.set(Field::GOLD, 100);
            member.set(Field::GEMS, 1);
            member.set(Field::HIT_POINTS, 20);
        }
        let mut port = Port { machine, host: Terminal { game }, facing: Facing::North };
        port.teleport(0, 8, 8);
        port
    }

    /// The main loop. Here and below, `None` means that the player has left.
    fn play(&mut self) -> Option<()> {
        loop {
            while self.machine.state_mut().take_scan() {
                self.scan()?;
            }
            let state = self.machine.state();
            #[cfg(sample)]
            if sample::is_won(state) {
                println!("The quest is won.");
                return Some(());
            }
            let line = ask(&format!("map {} at {},{}", state.screen, state.x, state.y))?;
            match line.split([' ', '\t', ',']).filter(|word| !word.is_empty()).collect::<Vec<_>>()[..]
            {
                ["N"] => self.walk(Facing::North, 0, 1),
                ["E"] => self.walk(Facing::East, 1, 0),
                ["S"] => self.walk(Facing::South, 0, -1),
                ["W"] => self.walk(Facing::West, -1, 0),
                ["M"] => draw_map(state),
                ["Q"] => return None,
                ["GO", map, x, y] => match [map, x, y].map(str::parse) {
                    [Ok(map @ ..RecordId::MAPS), Ok(x @ ..16), Ok(y @ ..16)] => {
                        self.teleport(map, x, y)
                    }
                    _ => println!("Maps go from 0 to 59, and X and Y from 0 to 15."),
                },
                _ => println!("{HELP}"),
            }
        }
    }

    fn walk(&mut self, facing: Facing, east: i8, north: i8) {
        let state = self.machine.state_mut();
        let along = |from: u8, by| from.saturating_add_signed(by).min(15);
        state.step_to(along(state.x, east), along(state.y, north));
        self.facing = facing;
    }

    fn teleport(&mut self, map: u8, x: u8, y: u8) {
        let state = self.machine.state_mut();
        self.host.enter_map(state, map, (x, y));
        state.won = 0;
    }

    /// Runs the event on the party's cell to its end.
    fn scan(&mut self) -> Option<()> {
        let mut step = self.machine.scan(&mut self.host, self.facing);
        loop {
            step = match step {
                Ok(Step::Done) => return Some(()),
                // The machine goes on waiting after an answer that does not fit.
                Ok(Step::Wait(request)) | Err(Error::Unanswered(request)) => {
                    let mut line = String::new();
                    let answer = self.serve(request, &mut line)?;
                    self.machine.resume(&mut self.host, answer)
                }
                Err(error) => {
                    println!("The script failed: {error}");
                    return Some(());
                }
            }
        }
    }

    fn serve<'a>(&mut self, request: Request, line: &'a mut String) -> Option<Answer<'a>> {
        Some(match request {
            Request::YesNo { .. } if ask("y or n")?.starts_with('Y') => Answer::Yes,
            Request::YesNo { .. } => Answer::No,
            Request::Member { .. } => {
                ask("member 1-4, or Enter for none")?.parse().map_or(Answer::Cancel, Answer::Member)
            }
            Request::Line => {
                *line = ask("up to ten letters")?;
                Answer::Line(line)
            }
            Request::Key { .. } => ask("Enter").map(|_| Answer::Continue)?,
            Request::Combat { .. } => {
                ask("Monsters! Enter to beat them")?;
                self.machine.state_mut().won = 1;
                Answer::Continue
            }
            Request::Service { selector } => {
                println!(
                    "  (You visit the {}.)",
                    Request::service_name(selector).unwrap_or("shop")
                );
                Answer::Continue
            }
            _ => Answer::Continue,
        })
    }
}
