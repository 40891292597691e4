//! Statements that would not do what they say are errors, unless they are marked.

use evrecomp::asm::assemble;

use crate::{bytes, text};

const EVD: &str = "evd\nflag lit = 7\ncharacter keeper = 265\nitem oil = 41\nvalue score = 9";
const MM2: &str = "mm2\nitem oil = 41\nmap 0\nat 1, 1 run a\nscript a = 1";

/// Each case is a statement, a part of its error, and the statement as the advice has it.
#[track_caller]
fn check(prelude: &str, cases: &[(&str, &str, &str)]) {
    for (version, &(statement, part, remedied)) in cases.iter().flat_map(|c| [(1, c), (2, c)]) {
        let source = |line: &str| format!("evasm {version} {prelude}\n    {line}\n");
        let errors = assemble(&source(statement)).err().unwrap_or_else(|| panic!("{statement}"));
        let message = errors[0].to_string();
        assert!(message.starts_with("line 6,") && message.contains(part), "{statement}: {message}");
        assert!(message.contains("`; unchecked`"), "{message}");

        let meant = assemble(&source(&format!("{statement}; unchecked"))).unwrap();
        assert_eq!(meant.warnings, []);
        assert_eq!(bytes(&text(meant.game, &meant.bytes)), meant.bytes, "{statement}");
        assert!(!text(meant.game, &bytes(&source(remedied))).contains("unchecked"), "{remedied}");
    }
}

#[test]
fn evd_flags_and_values_must_exist_and_hold_the_number() {
    check(
        EVD,
        &[
            ("set flag(8192)", "no flag 8192", "set flag(8191)"),
            ("clear flag(9000)", "no flag 9000", "clear flag(0)"),
            ("if flags(8190, 3) == 1 end", "no flag 8192", "if flags(8189, 3) == 1 end"),
            ("if flag(8192) start event 1", "no flag", "if lit start event 1"),
            ("seek band flags(8191, 2)", "no flag", "seek band flags(8190, 2)"),
            ("local0 = flag(8192)", "no flag", "local0 = lit"),
            ("flags(0, 33) = 1", "first 32", "flags(0, 32) = -1"),
            ("set flags(4, 2) to 9", "store 1, not 9", "set flags(4, 4) to 9"),
            ("lit = 2", "store 0, not 2", "lit = 1"),
            ("value(256) = 1", "lost", "value(255) = 1"),
            ("random = 1", "lost", "local9 = 1"),
            ("triggered += 1", "lost", "local0 += triggered"),
            ("5 = local0", "lost", "value(5) = local0"),
            ("position(7, 0) = 1", "lost", "position(1011, 0) = 1"),
            ("if value(1010) == 1 end", "no value 1010", "if value(1009) == 1 end"),
            ("if running(value(300)) end", "no value", "if running(score) end"),
            ("default character from value(300)", "no value", "default character from score"),
        ],
    );
}

#[test]
fn evd_commands_must_heed_what_they_are_given() {
    check(
        EVD,
        &[
            ("wait 0.5 frames", "would be 0", "wait 30 frames"),
            ("wait -1 frames", "from 0", "wait 0 frames"),
            ("wait 16777217 frames", "16777215", "wait 16777215 frames"),
            ("wait trigger 1", "missing operands", "wait trigger 1 with 30.0"),
            ("wait trigger 1 with 30", "would be 0", "wait 30 frames"),
            ("stop event 2 for keeper", "only for `act`", "stop event 2"),
            ("chain event 2 with object", "only `start`", "chain event 2"),
            ("start talk_reaction 3", "reaction 0", "start talk_reaction 0"),
            ("marker until 131073", "second 1", "marker until 86400"),
            ("if is_kind(hero, 8) end", "kind 8", "if is_kind(hero, 7) end"),
            ("write_flags", "missing operands", "write_flags 7"),
        ],
    );
}

#[test]
fn evd_operands_must_be_where_the_engine_reads_them() {
    check(
        EVD,
        &[
            ("dialogue keeper, 12", "`dialogue(1)`", "dialogue(1) keeper, 12"),
            ("dialogue 265, 12", "`dialogue(1)`", "dialogue(1) 265, 12"),
            ("actor_turn hero, 0", "`actor_turn(1)`", "actor_turn(1) hero, 0"),
            ("inventory(2) 1, oil:1", "`inventory(3)`", "inventory(3) 1, oil:1"),
            ("dialogue(1) 12", "number 2, not 1", "dialogue(1) keeper, 12"),
            ("dialogue(1) keeper, 12, 13", "number 2, not 3", "dialogue(1) keeper, 12"),
            ("actor_turn(1)", "at least 1", "actor_turn(1) hero"),
            ("music_play 3", "number 0, not 1", "music_play"),
            ("npc_change_map 5", "number 0, not 1", "npc_change_map(2) 5"),
            ("dialogue 70000", "as 4464", "dialogue 65535"),
            ("dialogue \"Hi\"", "letters", "dialogue 3"),
            ("inventory(1) oil, 1", "read as a character", "inventory(1) hero, oil:1"),
            ("map_load score", "not its contents", "map_load(0x80) score"),
            ("dialogue local0", "not its contents", "dialogue 3"),
        ],
    );
}

#[test]
fn mm2_operands_must_fit_what_they_change() {
    check(
        MM2,
        &[
            ("member(1).gems += 70000", "as 4464", "member(1).gems += 65000"),
            ("party.hit_points -= cond or 65536", "as 0", "party.hit_points -= cond or 9"),
            ("party.field(0x22) += 256", "as 0", "party.field(0x22) += 254"),
            ("party.field(0x28) += 1", "`bytes 2`", "party.field(0x28) += 1 bytes 2"),
            ("party.gold += 1 bytes 1", "`bytes 4`", "party.gold += 1 bytes 4"),
            ("party.gold = 100", "lowest byte", "party.gold += 100"),
            ("cond = party.gems", "lowest byte", "party.gems -= 1"),
            ("party.field(0) = 1", "lost", "party.field(2) = 1"),
            ("hurt member(10) by 1", "member 10", "hurt member(8) by 1"),
            ("hurt member(0) by 1", "whole party", "hurt party by 1"),
            ("cond = member(9).sex", "selected", "cond = selected.sex"),
            ("cond = party.status & 0", "every bit", "cond = party.status"),
            ("cond = day in 181..190", "odd", "cond = day in 180..190"),
            ("travel map 60 at 1, 1", "no map 60", "travel map 59 at 1, 1"),
            ("teach clerics 1 bits 1", "spells", "teach clerics 0x6e bits 1"),
        ],
    );
    let overlay = "mm2\noverlay 60\nscript a = 1\nabort\nscript b";
    check(overlay, &[("jump a", "drops", "abort"), ("select 9", "drops", "service inn")]);
}

#[test]
fn mm2_texts_must_show_as_written() {
    let [long, longest] = [236, 235].map(|length| format!("show line \"{}\"", "a".repeat(length)));
    check(
        MM2,
        &[
            (r#"show line "Gr\xfcn""#, "show as `|`", r#"show line "Gruen""#),
            (r#"show line "5 @ 2""#, "line break", r#"show line "5 at 2\n""#),
            (r#"show line 3 "ab\x80cd""#, "end the text", r#"show line 3 "abcd""#),
            (r#"string 3 "ab\x00""#, "end the text", r#"string 3 "ab""#),
            (&long, "235", &longest),
        ],
    );
}
