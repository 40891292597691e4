//! Mistakes in a text.

use evrecomp::asm::assemble;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

#[track_caller]
fn check(source: &str, place: &str, parts: &[&str]) {
    let message = assemble(source).unwrap_err()[0].to_string();
    let fits = message.starts_with(place) && parts.iter().all(|part| message.contains(part));
    assert!(fits, "{message}");
}

#[track_caller]
fn check_evd(source: &str, place: &str, parts: &[&str]) {
    check(&format!("evasm 1 evd\nflag lit = 7\n{source}"), place, parts);
}

#[track_caller]
fn check_mm2(source: &str, place: &str, parts: &[&str]) {
    check(&format!("evasm 1 mm2\nmap 0\nscript a = 1\n{source}"), place, parts);
}

#[test]
fn the_first_line_names_version_and_game() {
    check("", "line 1, column 1", &["empty", "evasm 2 evd"]);
    check("end", "line 1, column 1", &["evasm 2 evd"]);
    check("\nevasm 3 evd", "line 2, column 7", &["version 3", "newer"]);
    check("evasm 1 mm3", "line 1, column 9", &["did you mean `mm2`"]);
}

#[test]
fn misspellings_get_suggestions() {
    check_evd("  dialog 1", "line 3, column 3", &["did you mean `dialogue`"]);
    check_evd("set litt", "line 3, column 5", &["did you mean `lit`"]);
    check_evd("again: goto agian", "line 3, column 13", &["no label", "`again`"]);
    check_evd("if presed(talk) end", "line 3, column 4", &["did you mean `pressed`"]);
    check_mm2("show panle \"x\"", "line 4, column 6", &["did you mean `panel`"]);
}

#[test]
fn numbers_must_fit() {
    check_evd("start event 65536", "line 3, column 13", &["0 to 65535"]);
    check_evd("if local0 < 3000000000 end", "line 3, column 13", &["to 2147483647"]);
    check_evd("if value(4096) == 0 end", "line 3, column 10", &["0 to 4095"]);
    check_evd("value big = 4096\nif big == 0 end", "line 4, column 4", &["value 4096"]);
    check_evd(&format!("fade {}1", "1, ".repeat(255)), "line 3, column 1", &["not 256"]);
    check_mm2("travel map 1 at 16, 0", "line 4, column 17", &["0 to 15"]);
    check_mm2("cond = typed \"elevenchars\"", "line 4, column 14", &["10"]);
}

#[test]
fn names_are_defined_once_and_have_a_kind() {
    check_evd("value LIT = 1", "line 3, column 7", &["already defined on line 2"]);
    check_evd("flag hero = 1", "line 3, column 6", &["keyword", "backticks"]);
    check_evd("default character lit", "line 3, column 19", &["which is flag 7"]);
    check_evd("set ready", "line 3, column 5", &["`flag ready = NUMBER`"]);
    check_evd("a:\na:", "line 4, column 1", &["line 3"]);
    check_evd("flag lit = 8", "line 3, column 6", &["already defined on line 2"]);
    check_evd("Lit: end", "line 3, column 1", &["a label here, and flag 7 on line 2"]);
    check_mm2("item oil = 3\noil:", "line 5, column 1", &["label here, and item 3 on line 4"]);
    check_mm2("map 1\nscript a", "line 5, column 8", &["already defined on line 3"]);
    let script = "evasm 2 mm2\nitem oil = 3\nmap 0\nscript oil = 1";
    check(script, "line 4, column 8", &["a script here, and item 3 on line 2"]);
}

#[test]
fn evd_layout_mistakes() {
    check_evd("if lit set lit", "line 3, column 8", &["can follow a condition"]);
    check_evd("\u{1b}[1mend", "line 3, column 1", &["control character 0x1b"]);
    check_evd("byte 1\nend", "line 4, column 1", &["whole word"]);
    check_evd("a: goto a + 2", "line 3, column 9", &["word boundary"]);
    check_evd("table past\npast:", "line 3, column 7", &["table entry"]);
    check_evd("text_print \"né\"", "line 3, column 14", &["not in Shift-JIS"]);
    check_evd("text_print \"open", "line 3, column 12", &["closing \""]);
}

#[test]
fn mm2_layout_mistakes() {
    check_mm2("top: if cond goto top", "line 4, column 19", &["forward"]);
    check_mm2("if won goto b\ncond = pay 1 gems\nb:", "line 4, column 13", &["gems", "line 5"]);
    check_mm2("if won goto b\nscript c\nb:", "line 4, column 13", &["end of its script"]);
    check_mm2("sound 255\nscript 2", "line 4, column 1", &["number is 3 on line 5", "255"]);
    check_mm2("jump a", "line 4, column 6", &["no selector"]);
    check_mm2("map 1\nat 1, 1 run a", "line 5, column 13", &["map_00"]);
    check_mm2("show line 1 \"a\"\nstring 1 \"b\"", "line 5, column 10", &["line 4"]);
    check_mm2(&"sound 1\n".repeat(1200), "line 2, column 1", &["2220"]);
    check_mm2("map 0", "line 4, column 1", &["line 2"]);
}

#[test]
fn a_statement_may_not_undo_another() {
    check_evd("end; yield; continue", "line 3, column 13", &["undo the `yield`"]);
    check_evd("end; bits 1; bits 2", "line 3, column 14", &["undo the `bits`"]);
    check_evd("header\nheader at_once", "line 4, column 1", &["line 3"]);
    check_mm2("anchor 9\nanchor 8", "line 5, column 1", &["line 4"]);
}

#[test]
fn what_word_processors_put_in_is_named() {
    check_mm2("show line “a”", "line 4, column 11", &["U+201C", "straight"]);
    check_mm2("show line \"it’s\"", "line 4, column 14", &["U+2019", "straight"]);
    check_evd("local0 = −1", "line 3, column 10", &["plain `-`"]);
    check_evd("end\u{200b}", "line 3, column 4", &["U+200B"]);
}

#[test]
fn reading_stops_at_a_limit() {
    let errors =
        assemble(&format!("evasm 2 mm2\nmap 0\nscript 1\n{}oops", "byte 1\n".repeat(65_600)));
    assert!(matches!(&errors.unwrap_err()[..], [only] if only.cause.contains("65535 statements")));
    check_evd(&",".repeat((1 << 20) + 1), "line 3", &["a line may have"]);
}

#[test]
fn each_bad_line_is_reported_up_to_a_limit() {
    let count = |lines| assemble(&format!("evasm 1 evd\n{}", "oops\n".repeat(lines))).unwrap_err();
    assert_eq!(assemble("evasm 1 mm2\nscript a\nscript b\nabort").unwrap_err().len(), 1);
    assert_eq!((count(3).len(), count(100_000).len()), (3, 20));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_damaged_text_assembles_or_has_a_placed_error(
        source in prop::sample::select(&[
            include_str!("../fixtures/assembly/v1/evd.evasm"),
            include_str!("../fixtures/assembly/v1/mm2.evasm"),
        ][..]),
        edits in prop::collection::vec(
            (any::<prop::sample::Index>(), 0..30usize, "[-0-9x\"`\\\\:;,.é\n ]{0,4}"),
            1..4,
        ),
    ) {
        let mut letters: Vec<char> = source.chars().collect();
        for (at, removed, inserted) in edits {
            let at = at.index(letters.len());
            letters.splice(at..letters.len().min(at + removed), inserted.chars());
        }
        let errors = assemble(&String::from_iter(letters)).err().unwrap_or_default();
        prop_assert!(errors.iter().all(|error| error.place.is_some()));
    }
}
