//! Where a movie goes, for `report --route`.

use std::fs::File;
use std::path::Path;

use super::Knowledge;
use crate::expr::Expr;
use crate::movie::{Reader, Statement};
use crate::observe::Taps;
use crate::{AnyGame, Error, Run};

/// Far more than can be told apart in a drawing.
const MOST_STEPS: usize = 100_000;

/// The map, x and y at a movie's start and after each step. Its checks are passed over.
pub fn route_of(path: &Path, game: &AnyGame, knowledge: &Knowledge) -> Result<Vec<[u8; 3]>, Error> {
    let places = ["map", "x", "y"].map(|name| Expr::parse(name, &game.names(&[])));
    let [Ok(map), Ok(x), Ok(y)] = places else {
        return Err(Error::Option(format!(
            "{} has no cells to draw a route on",
            game.kind().title
        )));
    };
    let place = |run: &Run| [&map, &x, &y].map(|place| place.evaluate(run) as u8);
    let follow = || {
        let mut reader = Reader::open(File::open(path)?, game, game.names(&knowledge.symbols))?;
        let mut run = reader.header.start(game, knowledge.world.as_deref(), &knowledge.maps)?;
        let mut route = vec![place(&run)];
        while let Some(statement) = reader.next_statement()? {
            let (line, steps) = match statement {
                Statement::Input(input) => (Statement::Input(input.lasting(1)), input.frames()),
                other => (other, 0),
            };
            for _ in 0..steps.max(1) {
                line.apply(&mut run, &mut Taps::default()).map_err(|cause| reader.error(cause))?;
                route.truncate(route.len() - usize::from(steps == 0));
                route.push(place(&run));
            }
            if route.len() > MOST_STEPS {
                return Err(reader.error(format!("a route to draw may have {MOST_STEPS} steps")));
            }
        }
        Ok(route)
    };
    follow().map_err(Error::in_file(path))
}
