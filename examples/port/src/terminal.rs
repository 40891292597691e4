//! The host: prints what scripts show, and reads the player's answers.

use std::io::{Write, stdin, stdout};

use evrecomp_runtime::mm2::{Game, Host, State, TextStyle};

/// The bit of a cell that says that an event lives there.
const EVENT: u8 = 0x80;

pub struct Terminal {
    pub game: Game,
}

impl Terminal {
    /// Stands in for map.dat and attrib.dat: no walls, an event wherever a trigger is, any era.
    pub fn enter_map(&self, state: &mut State, map: u8, position: (u8, u8)) {
        state.enter_map(map, position, state.era, self.game.event_cells(map));
    }
}

impl Host for Terminal {
    fn text(&mut self, _: TextStyle, text: &str) {
        // Game data may hold characters that would steer the terminal.
        text.lines().for_each(|line| println!("  {}", line.replace(char::is_control, " ")));
    }

    fn travel(&mut self, state: &mut State, from: u8) {
        if state.screen == from {
            state.refresh();
        } else {
            self.enter_map(state, state.screen, (state.x, state.y));
        }
        state.won = 0;
    }
}

pub fn draw_map(state: &State) {
    for y in (0..16).rev() {
        let symbol = |x: u8| match state.cells[usize::from(y << 4 | x)] & EVENT {
            _ if (x, y) == (state.x, state.y) => " @",
            0 => " .",
            _ => " ?",
        };
        println!("{}", (0..16).map(symbol).collect::<String>());
    }
}

/// The player's next line, in capitals. `None` when the input ends.
pub fn ask(prompt: &str) -> Option<String> {
    print!("{prompt}> ");
    stdout().flush().ok()?;
    stdin().lines().next()?.ok().map(|line| line.trim().to_ascii_uppercase())
}
