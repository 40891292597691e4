//! What a listing looks like, and that editing it keeps every reference right.

use evrecomp::Game;
use evrecomp::asm::listing;
use evrecomp::config::{Kind, Symbols};
use evrecomp::input::Source;
use evrecomp_runtime::Offset;

use crate::{bytes, statements, text};

/// Makes the same change to a source and to its disassembly.
#[track_caller]
fn check_edit(game: Game, source: &str, old: &str, new: &str) {
    let source = format!("evasm 1 {}\n{source}", game.id());
    let listed = text(game, &bytes(&source));
    assert!(source.contains(old) && listed.contains(old), "{listed}");
    assert_eq!(bytes(&listed.replace(old, new)), bytes(&source.replace(old, new)), "{listed}");
}

#[test]
fn branches_and_the_table_follow_an_insertion() {
    let code = "top: if flag(1) goto out\nmusic_play\nmarker 1\ngoto top\nout: marker 2\nend";
    for source in [code.to_owned(), format!("{code}\ntable out, top\nword 0xdeadbeef")] {
        check_edit(Game::Evd, &source, "music_play", "music_play\nfade 1, 2");
    }
}

#[test]
fn overlapping_and_dead_branches_follow_an_insertion() {
    let source = "if flag(1) goto inner\nfade 7; over after\ninner: goto out\nafter: music_play\n\
        end\ngoto out\nout: yield\nend";
    check_edit(Game::Evd, source, "music_play", "music_play\nmovie_stop");
    check_edit(Game::Evd, "goto b + 4\nmusic_play\nb: local0 = 0\nend", "local0", "nop\nlocal0");
}

#[test]
fn skips_triggers_and_jumps_follow_an_insertion() {
    let source = "map 0\nat 1, 1 run second\nscript first = 1\nif cond goto out\nsound 1\nout:\n\
        script second\njump far\noverlay 61\nscript near_by = 1\nsound 1\nscript far\nabort";
    check_edit(Game::Mm2, source, "sound 1", "sound 1\nsound 255; unchecked\nshow line \"new\"");
}

#[test]
fn a_string_is_edited_where_it_is_shown() {
    let source = "map 0\nscript 1\nshow line \"old\"\nshow door \"other\"\nshow sign \"old\"";
    check_edit(Game::Mm2, source, "\"old\"", "\"much longer\"");
}

#[test]
fn a_listing_reads_as_the_source_would() {
    let lines = [
        "header at_once unique_character",
        "at_000c:",
        "if !pressed(talk) goto at_000c; yield",
        "if flags(4, 2) != local1 start act 2 for hero with locals",
        "value(7) %= property(party1, 3)",
        "wait 25 frames",
        "dialogue(0x01) 265/1, 12",
        "marker on_stop",
        "end",
        "word 0x01445645, 0x00000000",
    ];
    let file = bytes(&format!("evasm 1 evd\n{}", lines.join("\n")));
    assert_eq!(statements(&text(Game::Evd, &file)), lines);
}

#[test]
fn every_reachable_command_is_shown_as_one() {
    let source = include_str!("../fixtures/assembly/v1/evd.evasm");
    let file = bytes(&source.replace("chain", "if lit chain"));
    let listed = text(Game::Evd, &file);
    let raw = |line: &&str| line.starts_with("word") || line.starts_with("op_");
    let raw: Vec<_> = statements(&listed).into_iter().filter(raw).collect();
    assert_eq!(raw, ["op_07(0x03) 1"], "{listed}");
    assert_eq!(bytes(&listed), file);
}

#[test]
fn a_record_s_lines_have_offsets_and_names() {
    let record = [0x21, 1, 0xF0, 0, 0, 0, 9, 0, 0xFF, 0x1A, 0x32, 1, 0x0E, 0x09, 0xFF];
    let source = Source { name: "map_03".into(), origin: String::new(), bytes: record.into() };
    let mut symbols = Symbols::default();
    symbols.add(Kind::Variable, "quest_done".into(), 0x32);
    let lines = listing(Game::Mm2, &source, &symbols);
    let lines: Vec<_> = lines.iter().map(|line| (line.offset, line.text.trim())).collect();
    let expected = [
        (None, "map 3"),
        (Some(Offset(0)), "at 1, 2 run map_03_01"),
        (None, ""),
        (None, "script map_03_01 = 1"),
        (Some(Offset(9)), "quest_done = 1"),
        (Some(Offset(12)), "jump overlay_60_01"),
    ];
    assert_eq!(lines, expected);
}
