//! A walk in `play`: short lines, and the map around the party.

use evrecomp_runtime::mm2::Facing;
use evrecomp_runtime::mm2::world::{Key, Map, Prompt, Side, Terrain, World};

use super::inputs::{compass, triggers};
use super::walk::{Walk, fitting_inputs};
use crate::Input;
use crate::expr::Scanner;
use crate::input::FACINGS;
use crate::session::Console;

/// How many cells are drawn to each side of the party: across, and up and down.
const REACH: (i8, i8) = (5, 3);

/// What the arrow keys send.
const ARROWS: [(&str, char); 4] =
    [("\x1b[A", 'F'), ("\x1b[B", 'B'), ("\x1b[D", 'L'), ("\x1b[C", 'R')];

const LEGEND: &str = "\
D locked door, d open door, : and . secret way, ! force field, ? event
^^^ mountain, &&& forest, ~~~ water, ,,, waste";

impl Console for Walk {
    fn shorthand(&self, line: &str) -> Option<Vec<Input>> {
        let mut scanner = Scanner::new(line);
        let input = match self.world.prompt() {
            Prompt::Key => {
                return self.keys_for(line).map(|keys| keys.into_iter().map(Input::key).collect());
            }
            Prompt::Inn if scanner.at_number() => {
                Input::Toggle(scanner.number("a character", 0..=47).ok()? as u8)
            }
            Prompt::Number if scanner.at_number() => {
                Input::Number(scanner.number("a number", 1..=9).ok()? as u8)
            }
            _ if scanner.at_number() => {
                Input::Member(scanner.number("a member", 1..=8).ok()? as u8)
            }
            _ => scanner.choose(&[("y", Input::Yes), ("n", Input::No)])?,
        };
        scanner.is_done().then(|| vec![input])
    }

    fn prompt(&self) -> Option<String> {
        let (world, state) = (&self.world, self.world.state());
        Some(match (world.prompt(), world.lobby()) {
            (Prompt::Key, _) => {
                format!(
                    "map {} at {},{} {}",
                    state.screen,
                    state.x,
                    state.y,
                    FACINGS[world.journey().facing as usize]
                )
            }
            (prompt, Some((town, party))) => {
                let waiting: Vec<_> =
                    (0..48).filter(|n| world.is_for_hire(*n, town) && !party.contains(n)).collect();
                format!(
                    "town {town}, party {party:?}, waiting {waiting:?}: {}",
                    fitting_inputs(prompt).replace('`', "")
                )
            }
            (prompt, None) => fitting_inputs(prompt).replace('`', ""),
        })
    }

    fn scene(&self) -> Option<String> {
        (self.world.prompt() == Prompt::Key).then(|| draw(&self.world))
    }

    fn look(&self, symbol: &dyn Fn(&str) -> String) -> Vec<String> {
        [vec![draw(&self.world), LEGEND.into()], triggers(self.world.machine(), symbol)].concat()
    }
}

impl Walk {
    /// Arrow keys, `keys` and the letters of a route, or a step by the compass.
    fn keys_for(&self, line: &str) -> Option<Vec<Key>> {
        let arrows = ARROWS.iter().fold(line.to_owned(), |line, (arrow, letter)| {
            line.replace(arrow, &letter.to_string())
        });
        if let Some(letters) =
            line.strip_prefix("keys ").or(line.starts_with('\x1b').then_some(&arrows))
        {
            return letters.chars().filter(|letter| *letter != ' ').map(Key::from_letter).collect();
        }
        let mut scanner = Scanner::new(line);
        let way = compass(&mut scanner).filter(|_| scanner.is_done())?;
        let turns: &[Key] = match (way as u8).wrapping_sub(self.world.journey().facing as u8) % 4 {
            0 => &[],
            1 => &[Key::Right],
            2 => &[Key::Right, Key::Right],
            _ => &[Key::Left],
        };
        Some([turns, &[Key::Forward]].concat())
    }
}

/// North is up. A wall has two sides, and the one towards the party is drawn.
fn draw(world: &World) -> String {
    let (state, map) = (world.state(), world.map());
    let (x, y) = (state.x as i8 & 15, state.y as i8 & 15);
    let columns = (x - REACH.0).max(0)..=(x + REACH.0).min(15);
    let rows = (y - REACH.1).max(0)..=(y + REACH.1).min(15);
    let bytes = |x: i8, y: i8| {
        [&state.walls, &state.cells].map(|plane| plane[(y as usize) << 4 | x as usize])
    };
    let side = |x: i8, y: i8, way: Facing| {
        let [wall, cell] = bytes(x, y);
        let across = usize::from(matches!(way, Facing::North | Facing::South));
        let signs = match (Side::of(wall, way), cell & Side::bar(way) != 0) {
            _ if map.is_outdoors() => [" ", "   "],
            (Side::Open, false) => [" ", "   "],
            (Side::Open, true) => ["!", "!!!"],
            (Side::Door, true) => ["D", "-D-"],
            (Side::Door, false) => ["d", "-d-"],
            (_, true) => ["|", "---"],
            (_, false) => [":", "..."],
        };
        signs[across]
    };
    // The side between a column or row and the one before it.
    let west_of = |at: i8, row| {
        if at > x { side(at - 1, row, Facing::East) } else { side(at, row, Facing::West) }
    };
    let south_of = |column, at: i8| {
        if at > y { side(column, at - 1, Facing::North) } else { side(column, at, Facing::South) }
    };
    let inside = |column: i8, row: i8| {
        let [wall, cell] = bytes(column, row);
        let ground = match Terrain::of(wall) {
            _ if !map.is_outdoors() => ' ',
            Terrain::Open => ' ',
            Terrain::Mountain => '^',
            Terrain::Forest => '&',
            Terrain::Waste if map.is_sea() => '~',
            Terrain::Waste => ',',
        };
        match (column, row) == (x, y) {
            true => ["(^)", "(>)", "(v)", "(<)"][world.journey().facing as usize].into(),
            false => format!("{ground}{}{ground}", if cell >= Map::EVENT { '?' } else { ground }),
        }
    };
    let border = |row: i8| {
        format!(
            "   {}+",
            columns.clone().map(|column| format!("+{}", south_of(column, row))).collect::<String>()
        )
    };
    let mut lines = vec![border(rows.end() + 1)];
    for row in rows.rev() {
        let cells: String = columns
            .clone()
            .map(|column| format!("{}{}", west_of(column, row), inside(column, row)))
            .collect();
        lines.extend([format!("{row:>2} {cells}{}", west_of(columns.end() + 1, row)), border(row)]);
    }
    lines.push(format!("  {}", columns.map(|column| format!("{column:>4}")).collect::<String>()));
    lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n")
}
