//! The headers of `build --c-api`. `scripts/check-c` links and runs the libraries.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::build;
use crate::support::*;

/// Compiles a program as C99 and as C++11, and runs both.
fn runs(folder: &Path, program: &str) {
    fs::write(folder.join("main.c"), program).unwrap();
    for (compiler, language) in [("cc", ["-xc", "-std=c99"]), ("c++", ["-xc++", "-std=c++11"])] {
        if Command::new(compiler).arg("--version").output().is_err() {
            return skip(&format!("there is no {compiler}"));
        }
        let strict = ["-Wall", "-Wextra", "-Wpedantic", "-Werror", "main.c", "-o", "main"];
        succeed(Command::new(compiler).current_dir(folder).args(language).args(strict));
        succeed(&mut Command::new(folder.join("main")));
    }
}

#[test]
fn the_samples_headers_compile_together_and_twice() {
    let root = tempfile::tempdir().unwrap();
    let mut program = String::new();
    for game in ["evd", "mm2", "sky"] {
        succeed(build(&checkout("samples").join(game), &root.path().join(game)).arg("--c-api"));
        program += &format!("#include \"{game}/include/{game}_scripts.h\"\n").repeat(2);
    }
    program += "int main(void) { return !(EVD_SCRIPTS_FLAGS_HAS_KEY == 101 && \
                MM2_SCRIPTS_SCRIPTS_HOMECOMING == 60 * 256 + 1 && SKY_SCRIPTS_SCRIPTS_HAGGLE == 2); }\n";
    runs(root.path(), &program);
}

#[test]
fn the_header_of_the_real_event_dat_compiles() {
    let Some(file) = shared("corpus/mm2/event.dat") else { return };
    let root = tempfile::tempdir().unwrap();
    succeed(build(&file, root.path()).args(["--c-api", "--name", "real-mm2"]));
    let program = "#include \"include/real_mm2.h\"\n\
                   int main(void) { return REAL_MM2_SERVICE_TEMPLE != 4; }\n";
    runs(root.path(), program);
}

#[test]
fn names_stay_text_in_a_header() {
    let root = tempfile::tempdir().unwrap();
    let (game, name) = (root.path().join("game"), "a??)'é1\"");
    let name = if cfg!(windows) { "a'é1" } else { name };
    fs::create_dir(&game).unwrap();
    fs::write(game.join(format!("{name}.evasm")), "evasm 1 evd\nend\n").unwrap();
    let config = format!(
        "[scripts]\n\"*/ #error\\n\" = {name:?}\n[flags]\n\"2nd café\" = 1\nint = 2\nINT = 3\n"
    );
    fs::write(game.join("evrecomp.toml"), config).unwrap();
    succeed(build(&game, &root.path().join("out")).args(["--c-api", "--name", "g"]));
    let bytes: String = name.bytes().map(|byte| format!("\\x{byte:02x}")).collect();
    let program = format!(
        "#include <string.h>\n#include \"out/include/g.h\"\n\
         int main(void) {{ return strcmp(G_SCRIPTS_ERROR, \"{bytes}\") || \
         G_FLAGS_2ND_CAF_U00E9 != 1 || G_FLAGS_INT != 2 || G_FLAGS_INT_2 != 3; }}\n"
    );
    runs(root.path(), &program);
}

#[test]
fn a_configured_name_has_the_value_that_the_functions_take() {
    let root = tempfile::tempdir().unwrap();
    let config = root.path().join("names.toml");
    fs::write(&config, "[bytes]\nmeals = 37\n[spells]\nfirst = 0\n").unwrap();
    let mut command = build(&checkout("samples/mm2"), &root.path().join("out"));
    succeed(command.args(["--c-api", "--name", "g", "--config"]).arg(config));
    let program = "#include \"out/include/g.h\"\nint main(void) { \
                   return G_BYTES_MEALS != G_FIELD_FOOD || G_SPELLS_FIRST != G_SPELL_SORCERER_1_1; }\n";
    runs(root.path(), program);
}
