//! Recompiles two small games, each plain, hooked, patched and traced, and assembles their mods.

use std::path::PathBuf;

use evrecomp::{Build, Error, Game, Style};

fn main() -> Result<(), Error> {
    for game in [Game::Evd, Game::Mm2] {
        let id = game.id();
        let build = Build::new(game).input(format!("games/{id}"));
        build.compile()?;
        build.clone().name(format!("{id}_source")).style(Style::Source).compile()?;
        build.clone().name(format!("{id}_traced")).tracing(true).compile()?;
        build
            .clone()
            .config(format!("games/{id}_hooked.toml"))
            .name(format!("{id}_hooked"))
            .compile()?;
        let patched = build.config(format!("games/{id}.toml"));
        patched.clone().name(format!("{id}_patched")).compile()?;
        for index in 0..2 {
            patched.clone().name(format!("{id}_shard_{index}")).shard(index, 2).compile()?;
        }
    }
    for (game, name) in
        [(Game::Evd, "evd_edit"), (Game::Mm2, "mm2_edit_1"), (Game::Mm2, "mm2_edit_2")]
    {
        let build = Build::new(game).input(format!("games/{}", game.id()));
        build.config(format!("games/{name}.toml")).name(name).compile()?;
    }
    Build::new(Game::Evd).input("games/evd").config("games/names.toml").name("named").compile()?;
    Build::new(Game::Evd)
        .input("games/evd")
        .config("games/misuse.toml")
        .name("misuse")
        .compile()?;

    let out_dir = PathBuf::from(std::env::var_os("OUT_DIR").unwrap());
    for path in ["evd/1_01", "mm2/event", "mods/evd", "mods/mm2"] {
        let source = format!("games/{path}.evasm");
        println!("cargo::rerun-if-changed={source}");
        let bytes =
            evrecomp::asm::assemble(&std::fs::read_to_string(source).unwrap()).unwrap().bytes;
        std::fs::write(out_dir.join(path.replace('/', "-")), bytes).unwrap();
    }
    Ok(())
}
