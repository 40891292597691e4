//! Plays the port through its standard input.
#![cfg(sample)]

use std::io::Write;
use std::process::{Command, Stdio};

const WON: &str = "The quest is won.";

fn play(keys: &str) -> String {
    let mut port = Command::new(env!("CARGO_BIN_EXE_cold-hearth"));
    let mut port = port.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    port.stdin.take().unwrap().write_all(keys.as_bytes()).unwrap();
    let output = port.wait_with_output().unwrap();
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn the_quest_can_be_won() {
    let keys = "n\ny\n1\nn\n\nember\nn\n\n";
    for keys in [keys.into(), keys.to_uppercase().replace('\n', " \r\n")] {
        let screen = play(&keys);
        assert!(screen.contains("The ember catches") && screen.contains(WON), "{screen}");
    }
}

#[test]
fn bad_answers_are_asked_again_and_a_wrong_word_fails() {
    let screen = play("jump\ngo 60 0 0\nn\ny\n0\n9\n1\nn\n\nmuch too long a word\né\nashes\n");
    assert_eq!(screen.matches("member 1-4").count(), 3, "{screen}");
    assert_eq!(screen.matches("ten letters").count(), 3, "{screen}");
    assert!(screen.contains("The stone stays shut.") && !screen.contains(WON), "{screen}");
}

#[test]
fn the_patch_asks_and_then_runs_the_original() {
    let screen = play("w\nw\ny\nq\n");
    let (_, after_hint) = screen.split_once("is looking for help").expect(&screen);
    assert!(after_hint.contains("You visit the inn"), "{screen}");
    let screen = play("w\nw\nn\nq\n");
    assert!(screen.contains("You visit the inn") && !screen.contains("looking for"), "{screen}");
}
