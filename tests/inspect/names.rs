//! An MM2 name means the same in Rust, listings, the assembler, `xref`, movies, goals and the report.

use std::fs;
use std::path::Path;

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{evrecomp, run, shared};
use crate::{Site, ask, folder, refusal};

/// In numbers alone, as the release listed it.
const GAME: &str = r#"evasm 1 mm2
map 0
    at 8, 9 run 1
    at 8, 7 run 2
script 1
    cond = skill 10
    if cond goto free
    cond = pay 20 gold
    if !cond goto done
free:
    cond = give 2
    party.field(0x76) = old & 0xfe | 0x01
    party.field(0x76) = old & 0x9f | 0x20
    party.field(0x28) += 300 bytes 2
    teach clerics 0x70 bits 0x08
    variable(0x23) = 1
done:
    finish
script 2
    cond = party.field(0x76) & 0x01
    if cond goto away
    fight 1, 1, 1 plus 2 of 2
away:
    party.field(0x76) = old & 0xfe | 0x00
    travel map 17 at 1, 2
script 3
    service encounter
"#;

fn table(names: &[&str], entry_bytes: usize, name_bytes: usize, high_bit: u8) -> Vec<u8> {
    let entry = |id: usize| {
        let name = format!("{:name_bytes$}", names.get(id).unwrap_or(&""));
        let letters = name.into_bytes().into_iter().map(move |letter| letter | high_bit);
        letters.chain(std::iter::repeat(0x41)).take(entry_bytes)
    };
    (0..256).flat_map(entry).collect()
}

fn installation(config: &str) -> TempDir {
    let game = folder(&[("evrecomp.toml", config)]);
    let write = |name, bytes| fs::write(game.path().join(name), bytes).unwrap();
    write("event.dat", evrecomp::asm::assemble(GAME).unwrap().bytes);
    write("ITEMS.DAT", table(&["none", "Tin Whistle", "Elk's Horn", "Tin Whistle"], 20, 12, 0));
    write("monsters.dat", table(&["none", "Bog Toad", "Merchant"], 26, 14, 0x80));
    game
}

fn rust(game: &Path) -> String {
    evrecomp::Build::new(evrecomp::Game::Mm2).input(game).generate().unwrap().0
}

#[track_caller]
fn has_all(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no {part:?} in:\n{text}"));
}

/// The listing, which must give the file back.
fn listing(game: &Path) -> String {
    let text = ask("disasm", game, &[]);
    assert!(
        evrecomp::asm::assemble(&text).unwrap().bytes == fs::read(game.join("event.dat")).unwrap()
    );
    text
}

/// The subject, and then each reference's role and script.
fn xref(game: &Path, what: &str) -> String {
    let answer: Value = serde_json::from_str(&ask("xref", game, &[what, "--json"])).unwrap();
    let references = answer["references"].as_array().unwrap().iter();
    let words = references.flat_map(|it| [&it["role"], &it["script"]]);
    Vec::from_iter([&answer["subject"]].into_iter().chain(words).filter_map(Value::as_str))
        .join(" ")
}

fn replay(game: &Path, lines: &str) {
    let movie = game.join("test.movie");
    fs::write(&movie, format!("evrecomp movie 1\ngame mm2 any\nseed 1\ngates open\n{lines}"))
        .unwrap();
    ask("replay", game, &[movie.to_str().unwrap(), "--engine", "interpreter"]);
}

#[test]
fn the_games_own_names_need_no_configuration() {
    let game = installation("");
    let game = game.path();
    has_all(
        &rust(game),
        &[
            "if s.has_skill(Skill::MERCHANT) || s.pay_gold(20) {",
            "s.give_item(items::ELKS_HORN, 0, 0);",
            "s.set(Who::Party, Bits::GOBLET_QUEST);",
            "s.clear(Who::Party, Field::ERRANDS.bits(0x40));",
            "s.add(Who::Party, Field::SPELL_POINTS, 300);",
            "s.teach(Spell::cleric(3, 6));",
            "s.set_variable(Variable::LEVITATING, 1);",
            "s.fight_plus([monsters::BOG_TOAD; 3], 2, monsters::MERCHANT)",
            "s.service(Service::AMBUSH)",
            "pub const TIN_WHISTLE_3:",
        ],
    );
    has_all(
        &listing(game),
        &[
            "cond = skill merchant",
            "cond = give elks_horn",
            "set party.goblet_quest",
            "party.errands = old & 0x9f | 0x20",
            "party.spell_points += 300",
            "teach cleric_3_6",
            "levitating = 1",
            "cond = party has goblet_quest",
            "clear party.goblet_quest",
            "fight bog_toad, bog_toad, bog_toad plus 2 of merchant",
            "service ambush",
        ],
    );
    let quest = "bit:123:0x01 sets map_00_01 clears map_00_02 tests map_00_02";
    for (what, expected) in [
        ("goblet_quest", quest),
        ("bit:123:1", quest),
        ("bit:123:0x40", "bit:123:0x40 clears map_00_01"),
        ("map:17", "map:17 sends map_00_02"),
        ("Bog Toad", "monster:1 fights map_00_02"),
        ("service:ambush", "service:0x7f calls map_00_03"),
        ("skill:merchant", "skill:10 tests map_00_01"),
        ("cleric_3_6", "spell:67 gives map_00_01"),
        ("spell_points", "byte:88 writes map_00_01"),
        ("elks_horn", "item:2 gives map_00_01"),
    ] {
        assert_eq!(xref(game, what), expected);
    }
    has_all(&refusal("xref", game, &["merchant"]), &["monster:2", "skill:10"]);
    replay(
        game,
        "set skill[merchant] = 1\nset class[1] = cleric\nset spell_points[1] = 256
        assert not goblet_quest and not cleric_3_6\ngo 8,9 north
        assert goblet_quest and goblet_quest[2] and bit[123, 0x20] and gold == 600 and merchant[1]
        assert errands[1] == 0x21 and byte[1, errands] == byte[1, 123] and spell_points[1] == 556
        assert cleric_3_6[1] and not sorcerer_3_6[1] and levitating and elks_horn == 1
        set goblet_quest[1] = 0\nassert errands[1] == 0x20 and goblet_quest",
    );
    has_all(
        &ask("search", game, &["--goal", "goblet_quest", "--no-walls", "--engine", "interpreter"]),
        &["go 8"],
    );
    let index = Site::new(game, &[]).data("index").to_string();
    has_all(&index, &[r#"["bit:123:0x01",["goblet_quest"],3,"#, r#"["monster:1",["bog_toad"],1,"#]);
}

#[test]
fn the_configuration_wins() {
    let game = installation(
        "[items]\nhorn = 2\n[monsters]\ntoad = 1\n[maps]\ncellar = 17\n[spells]\nwade = 'cleric 3 6'
        [bits]\nerrand = 'goblet_quest'\nrumour = '123:0x20'\ngoblet_quest = '124:1'
        [variables]\nskill = 0x23\ntin_whistle = 1\n[scripts]\nambush = 'map_00_03'",
    );
    let game = game.path();
    has_all(
        &rust(game),
        &[
            "items::HORN,",
            "[monsters::TOAD; 3]",
            "s.travel(maps::CELLAR, 1, 2)",
            "s.teach(spells::WADE)",
            "s.has(Who::Party, bits::ERRAND)",
            "s.set(Who::Party, bits::RUMOUR)",
            "const ELKS_HORN:",
            "const TIN_WHISTLE_1:",
        ],
    );
    has_all(
        &listing(game),
        &[
            "bit errand = 123:0x01",
            "set party.errand",
            "# sets rumour",
            "travel map cellar at",
            "teach wade",
            "`skill` = 1",
            "service ambush",
        ],
    );
    assert_eq!(xref(game, "goblet_quest"), "bit:124:0x01");
    assert_eq!(xref(game, "ambush"), "script:map_00_03");
    assert_eq!(xref(game, "cellar"), "map:17 sends map_00_02");
    replay(
        game,
        "go 8,9 north\nassert errand and rumour[1] and not goblet_quest and skill and horn
        go 8,7 north\nassert map == cellar and at[cellar, 1, 2] and not errand",
    );
}

#[test]
fn a_name_for_what_the_game_lacks_is_explained() {
    for (config, help) in [
        ("[bits]\na = 5", "\"123:0x01\""),
        ("[bits]\na = '123:3'", "a mask of one bit"),
        ("[bits]\na = '130:1'", "129:0x80"),
        ("[spells]\na = 'cleric 3 7'", "did you mean"),
        ("[maps]\na = -1", "0 to 59"),
        ("\n[monstres]\na = 1", "did you mean `monsters`"),
    ] {
        has_all(&refusal("xref", installation(config).path(), &["map:1"]), &["line 2", help]);
    }
}

#[test]
fn a_damaged_table_of_names_only_warns() {
    let game = installation("");
    fs::write(game.path().join("monsters.dat"), [0; 100]).unwrap();
    let listed = run(evrecomp().arg("disasm").arg(game.path()));
    has_all(&listed.stderr, &["warning", "monsters.dat", "6656"]);
    has_all(&listed.stdout, &["fight 1, 1, 1", "elks_horn"]);
    has_all(&rust(game.path()), &["[Monster(1); 3]", "items::ELKS_HORN"]);
}

#[test]
fn the_real_game_reads_without_numbers_or_its_register() {
    let Some(game) = shared("corpus/mm2") else { return };
    let code = rust(&game.join("event.dat"));
    let scripts = &code[code.find("mod evrecomp_code").unwrap()..];
    let count = |part: &str| scripts.matches(part).count();
    assert!(count("Item(") <= 10 && count("s.cond") <= 50 && count("s.gate") == 0);
    assert_eq!(count("Monster(") + count("Field::at("), 0);
    assert!(code.lines().all(|line| line.len() <= 120));
    let monsters = |code: &str| {
        code.split_once("pub mod monsters").unwrap().1.split_once("\n}").unwrap().0.to_owned()
    };
    assert!(monsters(&rust(&game.join("dos"))) == monsters(&code));
}

#[test]
fn a_failed_checkpoint_shows_the_games_names() {
    let game = installation("");
    let movie = game.path().join("test.movie");
    let lines = "evrecomp movie 2\ngame mm2 any\ngates open
        set goblet_quest[2] = 1\nset levitating = 1\ncheckpoint 0000000000000000";
    fs::write(&movie, lines).unwrap();
    let failed =
        refusal("replay", game.path(), &[movie.to_str().unwrap(), "--engine", "interpreter"]);
    has_all(&failed, &["errands[2] (byte[2, 123]) is 1", "levitating (var[35]) is 1"]);
}
