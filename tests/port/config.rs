//! `evrecomp.toml`: the constants that it gives, and its errors.

use evrecomp::{Build, Game};

use crate::support::{checkout, evrecomp, succeed};
use crate::{games, read, write};

const HASH: &str = "hash = 'da3608a42bcee65f'";

/// The code and the warnings, or the error.
fn generate(game: Game, config: impl AsRef<[u8]>) -> Result<(String, String), String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("evrecomp.toml");
    write(&path, config);
    let built = Build::new(game).input(games(game.id())).config(path).generate();
    let (code, warnings) = built.map_err(|error| error.to_string())?;
    Ok((code, warnings.iter().map(|warning| format!("{warning}\n")).collect()))
}

fn constants(code: &str) -> Vec<String> {
    let lines = code.lines().filter_map(|line| line.trim().strip_prefix("pub const "));
    lines.map(|line| line.split(';').next().unwrap().replace("evrecomp_runtime::", "")).collect()
}

#[track_caller]
fn refused(game: Game, config: &str, parts: &[&str]) {
    let error = generate(game, config).unwrap_err();
    for part in [&["evrecomp.toml"], parts].concat() {
        assert!(error.contains(part), "no {part:?} in: {error}");
    }
}

fn frozen(game: Game) -> String {
    read(&checkout(&format!("tests/fixtures/config/v1/{}.toml", game.id())))
}

#[test]
fn version_1_keeps_its_meaning() {
    let (code, warnings) = generate(Game::Evd, frozen(Game::Evd)).unwrap();
    let expected = [
        "KEEPER: evd::Character = evd::Character::new(265)",
        "DOOR_OPEN: evd::Flag = evd::Flag(100)",
        "_2ND_CAF_U00E9: evd::Flag = evd::Flag(101)",
        "SHED_KEY: u16 = 40",
        "COUNTER: usize = 2",
        "INTRO: &str = \"1_01\"",
        "SCORE: evd::Value = evd::Value(4)",
    ];
    assert_eq!(constants(&code), expected);
    assert_eq!(warnings, "");
    assert!(code.contains("crate::patches::intro") && code.contains("crate::patches::second_line"));

    let expected = [
        "TINDERBOX: mm2::Item = mm2::Item(17)",
        "PLAIN: (mm2::RecordId, u8) = (mm2::RecordId(1), 1)",
        "QUEST_DONE: mm2::Variable = mm2::Variable(50)",
    ];
    assert_eq!(constants(&generate(Game::Mm2, frozen(Game::Mm2)).unwrap().0), expected);
}

#[test]
fn a_file_saved_on_windows_gives_the_same_code() {
    let clean = frozen(Game::Evd);
    let saved = clean
        .replace('\n', " \r\n\r\n")
        .replace(" = ", "\t=\t")
        .replace("da3608a42bcee65f", "DA3608A42BCEE65F");
    assert_eq!(
        generate(Game::Evd, format!("\u{feff}{saved}")).unwrap(),
        generate(Game::Evd, &clean).unwrap()
    );
    refused(Game::Evd, "\u{feff}version = 1\r\n\r\n[flgas]\r\n", &["line 3, column 2"]);
    let utf16: Vec<_> =
        format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(generate(Game::Evd, utf16), generate(Game::Evd, &clean));
    assert!(generate(Game::Evd, b"\n# caf\xe9").unwrap_err().contains("line 2 is not UTF-8"));
}

#[test]
fn a_mistake_gets_its_line_and_a_remedy() {
    for (config, line, remedy) in [
        ("\n[falgs]\nlit = 1", 2, "did you mean `flags`"),
        ("[Flags]\nlit = 1", 1, "did you mean `flags`"),
        ("[scripts]\nintro = '1_O1'", 2, "did you mean `1_01`"),
        ("[scripts]\na = '1_01'\nb = 'a'", 3, "no script `a`"),
        ("[scripts]\nintro = '1_01'\n[[patch]]\nscript = 'itnro'\nfunction = 'a::b'", 4, "`intro`"),
        ("[[patch]]\nscript = '1_01'\nfuntcion = 'a::b'", 3, "did you mean `function`"),
        ("[[patch]]\nscript = '1_01'\npatch_file = 'p.rs'", 3, "above the first"),
        ("[patch]\nscript = '1_01'", 1, "two brackets"),
        ("[[patch]]\nscript = '1_01'", 1, "a patch has `script`"),
        ("patch_file = \"src\\patches.rs\"", 1, "write `/` in paths"),
        ("[flags]\nlit = 8192", 2, "0 to 8191"),
        ("[flags]\nlit = '1'", 2, "name = 12"),
        ("[flags]\nlit = 1\nlit = 2", 3, "each name once"),
        ("[flags]\ncafé = 1", 2, "in quotes"),
        ("[scripts]\nintro = 1_01", 2, "put this in \"quotes\""),
        ("[scripts]\nintro = “1_01”", 2, "straight quotes"),
        ("[flags]\nlit = 07", 2, "without leading zeros"),
        ("[flags]\nlit = -1", 2, "out of range"),
        ("[flags]\nlit\u{a0}= 1", 2, "no-break"),
        ("[flags]\nlit = 1 // on", 2, "begins with `#`"),
        ("# names\r[flags]\rlit = 1\r", 1, "lone carriage return"),
        ("```toml\n[flags]\n```", 1, "Markdown fence"),
        ("version = 2\n[later]", 1, "install a newer"),
    ] {
        refused(Game::Evd, config, &[&format!("line {line},"), remedy]);
    }
}

#[test]
fn of_colliding_names_the_first_wins_and_a_unique_one_is_never_displaced() {
    let (code, warnings) =
        generate(Game::Evd, "[flags]\na_b = 9\na-b = 1\na_b_2 = 2\n'A B' = 3").unwrap();
    let names = [("A_B", 9), ("A_B_3", 1), ("A_B_2", 2), ("A_B_4", 3)];
    assert_eq!(
        constants(&code),
        names.map(|(name, id)| format!("{name}: evd::Flag = evd::Flag({id})"))
    );
    assert!(code.contains("s.flag(flags::A_B_3)"));
    assert_eq!(warnings.matches("is taken").count(), 2, "{warnings}");
    assert!(warnings.contains("line 3,") && warnings.contains("line 5,"), "{warnings}");
}

#[test]
fn a_name_that_the_game_has_no_use_for_is_a_warning() {
    let (code, warnings) = generate(Game::Mm2, "[flags]\nlit = 1\n[items]\nbig = 256").unwrap();
    assert!(constants(&code).is_empty());
    assert_eq!(warnings.matches("is left out").count(), 2, "{warnings}");
}

#[test]
fn hostile_text_stays_text() {
    let (name, steers) = (r#""\u001b[2J\r\n\u202e""#, ['\u{1b}', '\r', '\u{202e}']);
    let (code, _) = generate(Game::Mm2, format!("[scripts]\n{name} = 'map_01_01'")).unwrap();
    let (_, warning) = generate(Game::Mm2, format!("[flags]\n{name} = 1")).unwrap();
    let error = generate(Game::Mm2, format!("[scripts]\na = {name}")).unwrap_err();
    for text in [code, warning, error] {
        assert!(text.contains(r"\u{1b}[2J\r\n") && !text.contains(steers), "{text}");
    }
}

#[test]
fn a_function_must_be_a_whole_path() {
    for path in
        ["", "intro", "super::intro", "crate::", "crate::fn", "a::b; fn c() {}", "a::b::<u8>"]
    {
        let config = format!("[[patch]]\nscript = '1_01'\n{HASH}\nfunction = '{path}'");
        refused(Game::Evd, &config, &["line 4,", "crate::patches::intro"]);
    }
}

#[test]
fn a_patch_or_hook_must_fit_the_game() {
    for (game, script, hash, offset) in [
        (Game::Evd, "1_01", "da3608a42bcee65f", 0x0c),
        (Game::Mm2, "map_00_03", "c306ec3179e2545b", 0x0f),
    ] {
        let entry = |kind, rest: &str| {
            format!("[[{kind}]]\nscript = '{script}'\nfunction = 'a::b'\n{rest}\n")
        };
        let hook = |offset: i32| entry("hook", &format!("hash = '{hash}'\noffset = {offset}"));
        assert!(generate(game, hook(offset)).is_ok());
        refused(game, &entry("patch", ""), &["line 2,", &format!("add hash = \"{hash}\"")]);
        refused(game, &entry("patch", "hash = '0123456789abcdef'"), &["0123456789abcdef", hash]);
        refused(game, &entry("patch", "hash = 'xyz'"), &["line 4,", "16 hexadecimal digits"]);
        refused(game, &entry("hook", ""), &["has no `offset`"]);
        refused(game, &hook(offset).repeat(2), &["line 7,", "already has a function"]);
        for stray in [offset + 1, 0x1000, -4] {
            refused(game, &hook(stray), &["line 2,", "has no command at"]);
        }
    }
}

#[test]
fn names_appear_in_disassembly() {
    let folder = tempfile::tempdir().unwrap();
    let bytes = evrecomp::asm::assemble(&read(&games("evd/1_05.evasm"))).unwrap().bytes;
    write(&folder.path().join("1_05.evd"), bytes);
    write(&folder.path().join("evrecomp.toml"), "[flags]\nlamp_lit = 1");
    let listing = succeed(evrecomp().arg("disasm").arg(folder.path().join("1_05.evd")));
    assert!(listing.contains("if lamp_lit goto"), "{listing}");
}

const SCRIPT: &str = "evasm 1 evd\nset flag(7)\nend\n";

/// Builds `inputs` among these files.
fn build(files: &[(&str, &str)], inputs: &[&str]) -> Result<(String, String), String> {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| write(&folder.path().join(name), text));
    let game = if files[0].1.starts_with("evasm 1 mm2") { Game::Mm2 } else { Game::Evd };
    let build = inputs.iter().fold(Build::new(game), |b, path| b.input(folder.path().join(path)));
    let (code, warnings) = build.strict(false).generate().map_err(|error| error.to_string())?;
    Ok((code, warnings.iter().map(|warning| format!("{warning}\n")).collect()))
}

#[test]
fn no_configuration_is_passed_over() {
    let files = [
        ("base/1_01.evasm", SCRIPT),
        ("mod/1_02.evasm", SCRIPT),
        ("mod/evrecomp.toml", "[flags]\nlit = 7"),
        ("base/evrecomp.toml", ""),
    ];
    for inputs in [&["base", "mod"][..], &["mod/1_02.evasm", "base"], &["."]] {
        let error = build(&files, inputs).unwrap_err();
        assert_eq!(error.matches("evrecomp.toml").count(), 2, "{error}");
        assert!(build(&files[..3], inputs).unwrap().0.contains("flags::LIT"));
    }
    assert!(build(&files, &["mod", "base/../mod"]).is_ok());
    let error = build(&[files[0], ("base/evrecomp.toml.txt", "")], &["base"]).unwrap_err();
    assert!(error.contains("rename it to evrecomp.toml"), "{error}");
}

#[test]
fn a_patch_is_left_out_only_with_the_file_of_its_script() {
    let patched = |script: &str, inputs: &[&str]| {
        let config = format!("[[patch]]\nscript = '{script}'\n{HASH}\nfunction = 'a::b'");
        let files = [("1_01.evasm", SCRIPT), ("1_02.evasm", "damaged"), ("evrecomp.toml", &config)];
        build(&files, inputs)
    };
    for inputs in [["1_01.evasm"], ["."]] {
        assert!(patched("1_O1", &inputs).unwrap_err().contains("did you mean `1_01`"));
        assert!(patched("1_02", &inputs).unwrap().1.contains("this is left out"));
    }
}

#[test]
fn a_symbol_that_is_another_scripts_name_is_refused_where_it_is_used() {
    let symbol = "[scripts]\n1_01 = '1_02'\n";
    assert!(generate(Game::Evd, symbol).unwrap().1.contains("`1_01` is a script of the game"));
    let patch = format!("{symbol}[[patch]]\nscript = '1_01'\n{HASH}\nfunction = 'a::b'");
    refused(Game::Evd, &patch, &["line 4,", "line 2,", "rename the symbol"]);
}

#[test]
fn a_name_means_the_same_as_in_assembly() {
    let evd = ("1_01.evasm", "evasm 1 evd\nflag gate = 7\nset gate\nend\n");
    let mm2 = ("event.evasm", "evasm 1 mm2\nmap 0\nscript 1\nfinish\nscript inn\nfinish\n");
    for (file, config, places) in [
        (evd, "[flags]\ngate = 7\n[items]\ngate = 9", None),
        (evd, "[scripts]\ngate = '1_01'", None),
        (mm2, "[scripts]\ninn = 'map_00_02'", None),
        (evd, "[flags]\nGate = 9", Some(["flag 9 here, but flag 7", "1_01.evasm, line 2"])),
        (evd, "[items]\ngate = 7", Some(["item 7 here, but flag 7", "1_01.evasm, line 2"])),
        (mm2, "[scripts]\ninn = 'map_00_01'", Some(["but map_00_02", "event.evasm, line 5"])),
    ] {
        let error = build(&[file, ("evrecomp.toml", config)], &["."]).err();
        assert_eq!(error.is_some(), places.is_some(), "{config}: {error:?}");
        if let Some((error, [meanings, place])) = error.zip(places) {
            let parts = ["evrecomp.toml, line 2", meanings, place];
            assert!(parts.iter().all(|part| error.contains(part)), "{error}");
        }
    }
}

/// A game that uses one number of each kind, with a list for each.
fn game_with_lists(flags: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let script = "evasm 2 evd\nuse event file 500\nmap_load 171\nbattle_prepare 171:28, 0, 0\n\
                  dialogue(1) 265/1, 1\ndialogue 2\ninventory 41:1\nset flag(100)\nset flag(101)\nend";
    write(&folder.path().join("1_01.evasm"), script);
    let lists = [
        ("characters", r#"{"0x0000": "None", "0x0109": "Jack"}"#),
        ("items", r#"{"0x0029": "Jack's Oil", "0x002A": "Map", "0x002B": "???"}"#),
        ("locations", r#"{"0x00AB": "Theater Vancoor"}"#),
        ("events", r#"{"0x01F4": "Prologue"}"#),
        ("music", r#"{"0x001C": "Theater Vancoor"}"#),
        ("skills", r#"{"0x0001": "火"}"#),
        ("flags", flags),
    ];
    lists
        .iter()
        .for_each(|(key, json)| write(&folder.path().join(format!("names/{key}.json")), json));
    let table = lists.map(|(key, _)| format!("{key} = 'names/{key}.json'\n")).concat();
    write(&folder.path().join("evrecomp.toml"), format!("[lists]\n{table}"));
    folder
}

#[test]
fn a_name_from_a_list_works_everywhere() {
    let flags =
        "\u{feff}{\r\n\"0x0065\": \"Door Open\", \"0x0064\": \"Door Open\", \"0xFFFF\": \"Far\"}";
    let folder = game_with_lists(flags);
    let ask = |arguments: &[&str]| succeed(evrecomp().current_dir(folder.path()).args(arguments));
    let has = |text: &str, parts: &[&str]| {
        parts.iter().for_each(|part| assert!(text.contains(part), "no {part:?} in: {text}"));
    };

    let (code, warnings) = Build::new(Game::Evd).input(folder.path()).generate().unwrap();
    assert!(warnings.is_empty() && !code.contains("FAR"), "{warnings:?}");
    has(
        &code,
        &[
            "s.event_file = events::PROLOGUE",
            "map: maps::THEATER_VANCOOR",
            "music: music::THEATER_VANCOOR_28",
            "character: JACK__1",
            "character: SELF",
            "(items::JACKS_OIL, 1)",
            "(flags::DOOR_OPEN, true)",
            "(flags::DOOR_OPEN_101, true)",
            "const U706B: u16 = 1",
        ],
    );

    ask(&["asm", "1_01.evasm", "-o", "first.bin"]);
    let listing = ask(&["disasm", "first.bin"]);
    has(
        &listing,
        &[
            "use event file prologue",
            "map_load theater_vancoor",
            "theater_vancoor:theater_vancoor_28",
            "jack/1",
            "jacks_oil:1",
            "set door_open_101",
        ],
    );
    let bytes = std::fs::read(folder.path().join("first.bin")).unwrap();
    assert_eq!(evrecomp::asm::assemble(&listing).unwrap().bytes, bytes);

    write(
        &folder.path().join("mod.txt"),
        "evasm 2 evd\njack: set door_open\nmap_load theater_vancoor\ngoto jack",
    );
    ask(&["asm", "mod.txt", "-o", "mod.bin"]);
    let plain = evrecomp::asm::assemble("evasm 2 evd\ntop: set flag(100)\nmap_load 171\ngoto top");
    assert_eq!(std::fs::read(folder.path().join("mod.bin")).unwrap(), plain.unwrap().bytes);

    for name in ["door_open", "Door Open", "theater_vancoor", "map:171", "prologue", "music:28"] {
        has(&ask(&["xref", "1_01.evasm", name]), &["1_01"]);
    }
    let movie = "evrecomp movie 2\ngame evd any\nstart 1_01\nwait 1\nassert door_open and map == theater_vancoor\n";
    write(&folder.path().join("a.movie"), movie);
    let goal = "map == theater_vancoor and event_file == prologue";
    ask(&["replay", "1_01.evasm", "a.movie", "--engine", "interpreter", "--until", goal]);
}

#[test]
fn a_bad_list_is_refused_with_its_place() {
    for (json, parts) in [
        ("{\n\"door\": \"Door\"}", ["flags.json", "line 2", "\"door\" is no number"]),
        ("{\"1\": \"Door\",\n}", ["flags.json", "line 2", "trailing comma"]),
        ("[\"Door\"]", ["flags.json", "line 1", "one JSON object"]),
    ] {
        let folder = game_with_lists(json);
        let error = Build::new(Game::Evd).input(folder.path()).generate().unwrap_err().to_string();
        assert!(parts.iter().all(|part| error.contains(part)), "{error}");
    }
    refused(Game::Evd, "[lists]\nflags = 'none.json'", &["line 2", "none.json"]);
    refused(Game::Evd, "[lists]\nflag = 'a.json'", &["line 2", "`flags`"]);
}
