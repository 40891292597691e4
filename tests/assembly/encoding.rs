//! What statements assemble to. The expected numbers are worked out from the formats.

use std::fs;

use evrecomp::games::mm2::input::amiga;

use crate::{bytes, statements, support, text};

const NAMES: &str = "flag lit = 7\nvalue score = 9\ncharacter keeper = 265\nitem oil = 41\n";

#[track_caller]
fn check_evd(source: &str, expected: &[u32]) {
    let file = bytes(&format!("evasm 1 evd\n{NAMES}{source}"));
    let words: Vec<_> = file.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    assert_eq!(format!("{:x?}", &words[3..]), format!("{expected:x?}"), "{source}");
}

fn map_0(source: &str) -> Vec<u8> {
    let file = bytes(&format!("evasm 1 mm2\nitem oil = 41\nmap 0\n{source}"));
    amiga::parse(&file).unwrap().swap_remove(0).unwrap()
}

#[track_caller]
fn check_mm2(source: &str, expected: &[u8]) {
    let record = map_0(&format!("script 0\n{source}"));
    assert_eq!(&record[5..record.len() - 1], expected, "{source}");
}

#[test]
fn evd_branches_count_from_their_own_base() {
    check_evd("top: goto top", &[0x8000_0102, 0x00FF_FFFE]);
    check_evd("top: if local2 < 31 goto top", &[0x8000_0302, 0x82FF_FFFC, 0x4000_03EA, 31]);
    check_evd("if lit goto done; yield\nend\ndone:", &[0x0302, 0x0100_0001, 7, 1, 0]);
}

#[test]
fn evd_conditions() {
    check_evd("if !all_pressed(talk) end", &[0x8083_0205, 0x0003_0000, 4]);
    check_evd("if flags(lit, 3) >= score end", &[0x8001_0205, 0xC002_0007, 9]);
    check_evd("if carried(keeper, oil) <= -1 end", &[0x8090_0205, 0x600A_4109, !0]);
    check_evd("if running(act 3 for hero) end", &[0x800A_0205, 0x0200_26AC, 0xC000_0003]);
    check_evd("if near(keeper/1, hero, 300) end", &[0x8006_0205, 0xAC01_0109, 0x012C_0026]);
}

#[test]
fn evd_commands() {
    check_evd("start act 2 for keeper with locals", &[0x8012_0204, 0x0004_0002, 265]);
    check_evd("if !lit chain event 5 for hero", &[0x8011_0401, 0x0100_0005, 7, 0, 0x26AC]);
    check_evd("wait 30 frames\ntest fade", &[0x0203, 1, 0x41F0_0000, 0x8080_0103, 3]);
    check_evd(
        "wait 1_024 frames\nwait 0x10 frames",
        &[0x203, 1, 0x4480_0000, 0x203, 1, 0x4180_0000],
    );
    check_evd("score -= random", &[0x8000_0314, 0x112, 9, 0]);
    check_evd("flags(lit, 4) = -2", &[0x8000_0314, 0xF00, 0x3_0007, !1]);
    check_evd("set lit\nuse event file 32769", &[0x8000_0110, 0x1_0007, 0x8001_0106, 1]);
    check_evd("seek exact score mode 4", &[0x808A_010D, 9]);
    check_evd("actor_turn(1) hero, oil:2, 1.5", &[0x8001_032D, 0x26AC, 0x2_0029, 0x3FC0_0000]);
    check_evd("text_print \"abcd\"", &[0x8000_028F, 0x6463_6261, 0]);
}

#[test]
fn evd_text_is_shift_jis() {
    check_evd("text_print \"あソｱ\"", &[0x8000_028F, 0x5C83_A082, 0xB1]);
    check_evd("text_print \"\u{301c}\u{ff5e}\"", &[0x8000_028F, 0x6081_6081, 0]);
    let listing = text(evrecomp::Game::Evd, &bytes("evasm 2 evd\ntext_print \"あソｱ\\x81\"\nend"));
    assert!(listing.contains(r#"text_print "あソｱ\x81""#), "{listing}");
}

/// The runtime has its own table, since a generated crate has no dependencies.
#[test]
fn every_pair_of_bytes_is_the_letter_that_encoding_rs_gives() {
    use evrecomp_runtime::evd::shift_jis;

    let mut letters = 0;
    for pair in (0x8100..=0xFFFF).map(u16::to_be_bytes) {
        let theirs =
            encoding_rs::SHIFT_JIS.decode_without_bom_handling_and_without_replacement(&pair);
        let theirs = theirs.filter(|text| text.chars().count() == 1);
        let Some((ours, 2)) = shift_jis::letter(&pair) else {
            // These repeat other rows, or are for private use.
            assert!(theirs.is_none() || matches!(pair[0], 0xED..=0xF9), "{pair:x?}");
            continue;
        };
        assert_eq!(theirs.as_deref(), Some(&ours.to_string()[..]), "{pair:x?}");
        let encoded: Vec<_> = shift_jis::encode(ours).unwrap().collect();
        assert_eq!(encoded, &*encoding_rs::SHIFT_JIS.encode(&theirs.unwrap()).0, "{ours}");
        letters += 1;
    }
    assert_eq!(letters, 7350);
}

#[test]
fn markers_fill_the_table() {
    let source = "marker 5\nmarker 6; unlisted\nmarker frame -1; yield";
    check_evd(source, &[0x8000_05F0, 0x8000_06F0, 0x3FFF_FFF0, 2, 3, 5]);
    check_evd("table b, a\na: marker 1\nb: end", &[2, 7, 6, 0x8000_01F0, 0]);
}

#[test]
fn mm2_instructions() {
    check_mm2("cond = pay 258 gold\ncond = pay 258 gems", &[0x24, 2, 1, 0x25, 1, 2]);
    check_mm2("if !cond goto out\nsound 1\nwait key\nout: abort", &[0x11, 2, 0x0D, 1, 7, 0x29]);
    check_mm2("travel map 3 at 1, 2", &[0x0C, 3, 0x21]);
    check_mm2("selected.gold -= cond or 5", &[0x20, 0x89, 0x3E, 4, 5, 0, 0]);
    check_mm2("party.status = old & 0xef | 1", &[0x18, 0, 0x43, 0xEF, 1]);
    check_mm2("cond = give oil charge 2", &[0x19, 0, 41, 2, 0]);
    check_mm2("fight 1, 2 plus 9 of 3", &[0x12, 1, 2, 0, 0, 0, 0, 0, 0, 0, 0, 3, 9]);
    check_mm2("cond = typed \"ab\"", b"\x30\xD9\xD8\xFA\xFA\xFA\xFA\xFA\xFA\xFA\xFA");
}

#[test]
fn an_mm2_record_numbers_its_scripts_and_strings() {
    let source = "at 1, 2 facing west north run second\n\
        script first = 1\nshow line \"a\\nb\"\nsound 255\n\
        script second\nshow sign \"a\\nb\"";
    let expected = b"\x21\x03\x90\0\0\0\x0B\0\xFF\x01\x01\x0D\xFF\xFF\x06\x01\xFF\xFFa@b\xFF";
    assert_eq!(map_0(source), expected);
}

#[test]
fn the_way_a_text_was_saved_does_not_matter() {
    let clean = "evasm 1 evd\nflag lit = 0x1f\ntop:\n  if !lit goto top; yield # wait\n  end\n";
    let variants = [
        format!("\u{feff}{}", clean.replace('\n', "  \r\n\r\n")),
        clean.replace('\n', "\r"),
        clean.replace(' ', "\t"),
        clean.replace(' ', "\u{a0}"),
        clean.to_uppercase(),
        format!("# a title\n\n{}", clean.trim_end()),
    ];
    for variant in variants {
        assert_eq!(bytes(&variant), bytes(clean), "{variant:?}");
    }
}

#[test]
fn the_manual_s_examples_assemble() {
    let manual = fs::read_to_string(support::checkout("docs/assembly.md")).unwrap();
    let examples: Vec<_> = manual.split("```").filter_map(|b| b.strip_prefix("evasm\n")).collect();
    assert!(examples.len() >= 2);
    for example in examples {
        let assembled = evrecomp::asm::assemble(example).unwrap();
        assert!(!statements(&text(assembled.game, &assembled.bytes)).is_empty());
    }
}
