//! The `evrecomp` command.

use evrecomp::Game;

fn main() -> std::process::ExitCode {
    evrecomp_cli::main(&[Game::Evd, Game::Mm2, evrecomp_sky::GAME])
}
