//! The host: prints what scripts show, and reads the player's answers.

use std::io::{Write, stdin, stdout};

use evrecomp_runtime::mm2::{Facing, Game, Host, State, TextStyle};

/// The bit of a cell that says that an event lives there.
const EVENT: u8 = 0x80;

pub struct Terminal {
    pub game: Game,
}

impl Terminal {
    /// Stands in for map.dat and attrib.dat: no walls, an event wherever a trigger is, any era.
    pub fn load_map(&self, state: &mut State) {
        state.cells = std::array::from_fn(|cell| {
            let (x, y) = (cell as u8 & 15, cell as u8 >> 4);
            let fires = |facing| self.game.trigger(state.screen, x, y, facing).is_some();
            if Facing::ALL.into_iter().any(fires) { EVENT } else { 0 }
        });
        state.gate = state.era;
    }
}

impl Host for Terminal {
    fn text(&mut self, _: TextStyle, text: &str) {
        // Game data may hold characters that would steer the terminal.
        text.lines().for_each(|line| println!("  {}", line.replace(char::is_control, " ")));
    }

    fn travel(&mut self, state: &mut State, from: u8) {
        if state.screen != from {
            self.load_map(state);
        }
        arrive(state);
    }
}

/// What the engine does whenever the party comes to a cell.
pub fn arrive(state: &mut State) {
    (state.here, state.won, state.rescan) = (state.cells[usize::from(state.cell())], 0, 1);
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
