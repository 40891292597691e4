//! Game folders, and the two packed files of the DOS release.

use std::fs;
use std::path::Path;

use evrecomp::asm::assemble;
use evrecomp::games::mm2::input::dos;
use evrecomp_runtime::ContentHash;
use evrecomp_runtime::mm2::{Field, Game, Host, Machine, RecordId, Release, TextStyle};

use crate::support::{self, evrecomp, run, succeed};

const PAIR: [&str; 2] = ["EVENTSI.DAT", "EVENTSO.DAT"];
const TEXT: &str = "evasm 2 mm2 dos\nmap 0\nscript 1\nsound 1\nmap 5\nscript 1\nsound 2\n";

fn pair(folder: &Path) -> [Vec<u8>; 2] {
    PAIR.map(|name| fs::read(folder.join(name)).unwrap())
}

#[track_caller]
fn refused(folder: &Path, arguments: &[&str], cause: &str) {
    let finished = run(evrecomp().current_dir(folder).args(arguments));
    assert!(finished.code == Some(1) && finished.stderr.contains(cause), "{finished:?}");
}

#[test]
fn the_real_pair_comes_back_byte_for_byte() {
    let Some(game) = support::shared("corpus/mm2/dos") else { return };
    let scratch = tempfile::tempdir().unwrap();
    let listing = scratch.path().join("event.evasm");
    succeed(evrecomp().arg("disasm").arg(&game).arg("-o").arg(&listing));
    succeed(evrecomp().arg("asm").arg(&listing).arg("-o").arg(scratch.path()));
    assert!(pair(scratch.path()) == pair(&game));
}

#[test]
fn records_of_any_length_unpack_again() {
    for length in [0u32, 1, 254, 255, 256, 257, 3900, 20_000] {
        let record =
            Vec::from_iter((0..length).map(|i| (i.wrapping_mul(i * 31 + 7) % 251 + i / 251) as u8));
        let lines: String = record.iter().map(|byte| format!("byte {byte}\n")).collect();
        let assembled = assemble(&format!("evasm 2 mm2 dos\nmap 0 raw\n{lines}")).unwrap();
        let [(_, indoor), _] = assembled.dos_files().unwrap();
        let mut game = Game::default();
        game.load_file(&indoor).unwrap();
        assert_eq!(game.content_hash(RecordId(0)), Some(ContentHash::of(&record)));
        assert_eq!(dos::parse(&indoor).unwrap()[0], Some(Ok(record)));
    }
}

#[test]
fn the_folder_or_either_file_stands_for_the_pair() {
    let scratch = tempfile::tempdir().unwrap();
    let root = scratch.path();
    let command = |arguments: &[&str]| succeed(evrecomp().current_dir(root).args(arguments));
    fs::write(root.join("a.evasm"), TEXT).unwrap();
    command(&["asm", "a.evasm", "-o", "game"]);
    command(&["asm", "a.evasm", "-o", "EVENTSO.DAT"]);
    assert_eq!(pair(root), pair(&root.join("game")));

    fs::rename(root.join("game/EVENTSO.DAT"), root.join("game/eventso.dat")).unwrap();
    let listing = command(&["disasm", "game"]);
    assert!(listing.starts_with("evasm 2 mm2 dos\n") && listing.contains("sound 2"), "{listing}");
    for input in ["game/EVENTSI.DAT", "game/eventso.dat", "EVENTSI.DAT"] {
        assert_eq!(command(&["disasm", input]), listing);
    }
    fs::write(root.join("a.evasm"), TEXT.replace("sound 2", "sound 3")).unwrap();
    command(&["asm", "a.evasm", "-o", "game", "--force"]);
    assert!(command(&["disasm", "game"]).contains("sound 3"));

    fs::write(root.join("b.evasm"), TEXT.replace(" dos", "")).unwrap();
    fs::create_dir(root.join("amiga")).unwrap();
    command(&["asm", "b.evasm", "-o", "amiga/EVENT.DAT"]);
    assert_eq!(command(&["disasm", "amiga"]), listing.replace(" dos", ""));
}

#[test]
fn no_half_of_a_pair_is_lost_or_taken_for_the_whole() {
    let scratch = tempfile::tempdir().unwrap();
    let root = scratch.path();
    fs::write(root.join("a.evasm"), TEXT).unwrap();
    fs::write(root.join("amiga.evasm"), TEXT.replace(" dos", "")).unwrap();
    fs::write(root.join(PAIR[1]), "mine").unwrap();
    refused(root, &["asm", "a.evasm", "-o", "."], "--force");
    assert!(!root.join(PAIR[0]).exists());
    refused(root, &["asm", "a.evasm", "-o", "event.dat"], "name a folder");
    refused(root, &["asm", "amiga.evasm", "-o", PAIR[1], "--force"], "not for DOS");
    assert_eq!(fs::read(root.join(PAIR[1])).unwrap(), b"mine");

    succeed(evrecomp().current_dir(root).args(["asm", "a.evasm", "-o", ".", "--force"]));
    refused(root, &["disasm", PAIR[0], "-o", PAIR[1], "--force"], "being read");
    fs::write(root.join(PAIR[1]), &pair(root)[1][..300]).unwrap();
    refused(root, &["disasm", "."], "EVENTSO.DAT, offset");
    fs::remove_file(root.join(PAIR[1])).unwrap();
    refused(root, &["disasm", "."], "are in EVENTSO.DAT");
}

/// Sums that store one byte of two, and four, and a text that lies past what the Amiga loads.
fn sums(release: &str) -> String {
    let filler: String =
        (1..=11).map(|n| format!("string {n} \"{}\"\n", "x".repeat(200))).collect();
    format!(
        "evasm 2 mm2 {release}\nmap 0 oversize\nat 1, 1 run 1\nscript 1\n\
         member(1).hit_points += 5 bytes 1; unchecked\nmember(1).gems -= 3 bytes 4; unchecked\n\
         show line 12 \"far\"\nvariable(0x32) = 1\n{filler}"
    )
}

#[test]
fn load_file_runs_each_file_by_the_rules_of_its_release() {
    struct Silent;
    impl Host for Silent {
        fn text(&mut self, _: TextStyle, _: &str) {}
    }
    let run = |game: &Game| {
        let mut machine = Machine::new(game);
        machine.state_mut().members[0].set(Field::HIT_POINTS, 0x0132);
        machine.state_mut().members[0].set(Field::GEMS, 10);
        let ended = machine.enter(&mut Silent, RecordId(0), 1).is_ok();
        (machine.state().members[0].record[92..96].to_vec(), ended)
    };
    let (amiga, dos) = (assemble(&sums("")).unwrap(), assemble(&sums("dos")).unwrap());
    let mut game = Game::default();
    for (_, file) in dos.dos_files().unwrap() {
        assert!(game.load_file(&file[..file.len() - 4]).is_err());
        game.load_file(&file).unwrap();
    }
    assert_eq!(
        (run(&game), game.release(RecordId(5))),
        ((vec![0, 7, 0x01, 0x37], true), Release::Dos)
    );
    game.load_file(&amiga.bytes).unwrap();
    assert_eq!(run(&game), (vec![0, 0, 0, 7], false));
}

#[test]
fn both_engines_run_dos_records_by_the_dos_rules() {
    let scratch = tempfile::tempdir().unwrap();
    let [text, game, movie] =
        ["sums.evasm", "game", "sums.movie"].map(|name| scratch.path().join(name));
    fs::write(&text, sums("dos")).unwrap();
    succeed(evrecomp().arg("asm").arg(&text).arg("-o").arg(&game));
    let hash = {
        let mut whole = Game::default();
        pair(&game).iter().for_each(|file| whole.load_file(file).unwrap());
        whole.hash()
    };
    let lines = "go 1,1 north\nassert hp[1] == 55 and gems[1] == 7 and var[0x32] == 1";
    fs::write(&movie, format!("evrecomp movie 1\ngame mm2 {hash}\n{lines}\n")).unwrap();
    for input in [game, text] {
        succeed(evrecomp().arg("replay").arg(input).arg(&movie).args(["--engine", "both"]));
    }
}
