//! Recompiles the sample games for the tests and benchmarks, the way that a port does.

use evrecomp::{Build, Error, Game};

fn main() -> Result<(), Error> {
    Build::new(Game::Evd).input("samples/evd").strict(true).compile()?;
    Build::new(Game::Mm2).input("samples/mm2").strict(true).compile()
}
