//! Makes `map.dat` and `attrib.dat` from drawings, in the signs that `play` uses.

use evrecomp_runtime::mm2::world::{Map, Side};
use evrecomp_runtime::mm2::{Facing, Game};

/// Each drawing is of one indoor map: its number, and its text with the rows' numbers on the left
/// and the columns' below. Every cell that is not drawn is walled in, and each trigger has its event.
pub fn files(game: &Game, drawings: &[(u8, &str)]) -> [Vec<u8>; 2] {
    let (mut planes, mut attributes) = (Vec::new(), Vec::new());
    for map in 0..60 {
        let (mut walls, mut cells) = ([0x55; 256], game.event_cells(map).map(|event| event | 0x55));
        for (_, drawing) in drawings.iter().filter(|drawing| drawing.0 == map) {
            let lines: Vec<_> = drawing.trim_matches('\n').lines().collect();
            let sign =
                |line: usize, at: usize| lines[line].as_bytes().get(at).copied().unwrap_or(b' ');
            let columns: Vec<usize> =
                lines[lines.len() - 1].split_whitespace().map(|x| x.parse().unwrap()).collect();
            for line in (1..lines.len() - 1).step_by(2) {
                let y: usize = lines[line][..2].trim().parse().unwrap();
                for (at, x) in (5..).step_by(4).zip(&columns) {
                    let signs = [
                        sign(line - 1, at),
                        sign(line, at + 2),
                        sign(line + 1, at),
                        sign(line, at - 2),
                    ];
                    let cell = 16 * y + x;
                    (walls[cell], cells[cell]) = (0, cells[cell] & Map::EVENT);
                    for (bar, sign) in Facing::ALL.map(Side::bar).into_iter().zip(signs) {
                        let (side, is_barred) = match sign {
                            b' ' => (Side::Open, false),
                            b'-' | b'|' => (Side::Wall, true),
                            b'.' | b':' => (Side::Wall, false),
                            b'D' => (Side::Door, true),
                            b'd' => (Side::Door, false),
                            other => panic!("{} is no sign for a side", other as char),
                        };
                        walls[cell] |= side as u8 * bar;
                        cells[cell] |= u8::from(is_barred) * bar;
                    }
                }
            }
        }
        planes.extend(walls.into_iter().chain(cells));
        let mut entry = [0; 64];
        entry[5..9].fill(map);
        // Encounters one time in 50, the entry cell, era 9, and doors that any bash can open.
        (entry[9], entry[14], entry[15], entry[19]) = (50, 0x88, 9, 50);
        attributes.extend(entry);
    }
    [planes, attributes]
}
