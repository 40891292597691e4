//! Loose scripts, among whatever else a folder holds.

use evrecomp::Game;
use evrecomp::games::evd::input::meant_name;
use evrecomp::input::LoadOptions;

use crate::pack::{amiga, records, script};
use crate::support::checkout;
use crate::{codes, folder, load, names, refusal, try_load};

#[test]
fn ordinary_mess_makes_no_difference() {
    let files = folder(&[
        ("516_05.EVD", &script(1)),
        ("mes scènes/日本語/1st try-fn.evd", &script(2)),
        ("1000_05.evd", &script(3)),
        ("2024_final.evd", &script(4)),
        ("no extension", &script(5)),
        ("516_05.EVD.bak", &script(6)),
        ("._516_05.EVD", b"\0\x05\x16\x07"),
        (".git/516_05.evd", &script(7)),
        ("target/CACHEDIR.TAG", b""),
        ("target/516_05.evd", &script(8)),
        ("notes.txt", b"EVD files from the disc"),
        ("more notes.txt", b"SLZ is the packing"),
        ("2024_photo.bin", &[9; 2048]),
        ("old.zip", b"PK\x03\x04"),
        ("empty", b""),
    ]);
    let loaded = load(&files);
    assert_eq!(names(&loaded), ["1000_05", "1st try-fn", "2024_final", "516_05", "no extension"]);
    assert_eq!(loaded.diagnostics, []);
    assert!(loaded.read.contains(&files.path().join("mes scènes")));
    assert!(loaded.read.contains(&files.path().join("516_05.EVD")));
}

#[test]
fn what_editors_leave_is_passed_over() {
    let (stale, conflict) = (script(2), b"<<<<<<< HEAD");
    let copies = "a.evd~ a.evd.~1~ #a.evd# .a.evd.swp a.evd.swp a.evd.orig a.evd.BAK2 a.old a.evd.tmp \
        a.evd.save.1 a.evd___jb_old___ ~$a.evd __MACOSX/a.evd $RECYCLE.BIN/a.evd a_LOCAL_77.evd";
    let mut all: Vec<(&str, &[u8])> = copies.split(' ').map(|name| (name, &stale[..])).collect();
    let own = script(1);
    all.extend([("a_BACKUP_77.evd", &conflict[..]), ("._b.evasm", b"\0\x05")]);
    all.extend(["a.evd", "b_BASE_1.evd", "old", "save.evd", "#1.evd"].map(|name| (name, &own[..])));
    let files = folder(&all);
    #[cfg(unix)]
    for lock in [".#b.evasm", ".#a.evd", "b.evd~"] {
        std::os::unix::fs::symlink("nobody.1", files.path().join(lock)).unwrap();
    }
    let loaded = load(&files);
    assert_eq!(
        (names(&loaded), &loaded.diagnostics[..]),
        (vec!["#1", "a", "b_BASE_1", "old", "save"], &[][..])
    );
    assert_eq!(crate::contents(&load(files.path().join("a.old"))), [("a", &stale[..])]);
}

#[test]
fn only_the_chosen_games_assembly_counts() {
    let old = b"evasm 1 evd\nflag lit = 7\nwait 1.5 frames\nend";
    let files = folder(&[("a.evasm", old), ("b.evasm", b"evasm 2 mm2")]);
    let with = |game| {
        let options = LoadOptions { game: Some(game), ..LoadOptions::default() };
        let loaded = try_load(&[files.path().into()], options).unwrap();
        (loaded.diagnostics.len(), loaded.declared.iter().flat_map(|file| &file.names).count())
    };
    assert_eq!([Game::Evd, Game::Mm2].map(with), [(1, 1), (0, 0)]);
}

#[test]
fn what_is_given_twice_is_read_once() {
    let files = folder(&[("in/a.evd", &script(1))]);
    #[cfg(unix)]
    for (target, link) in [("..", "in/loop"), ("in", "again"), ("nowhere", "broken")] {
        std::os::unix::fs::symlink(target, files.path().join(link)).unwrap();
    }
    let inputs = ["", "in", "in/../in/a.evd"].map(|name| files.path().join(name));
    let loaded = try_load(&inputs, LoadOptions::default()).unwrap();
    assert_eq!((names(&loaded), &loaded.diagnostics[..]), (vec!["a"], &[][..]));
}

#[test]
fn two_scripts_with_one_name_are_both_named() {
    let with = |second| load(folder(&[("x/a.evd", &script(1)), ("y/a.EVD", &script(second))]));
    let (copy, clash) = (with(1), with(2));
    assert_eq!((copy.has_errors(), codes(&copy.diagnostics)), (false, vec!["duplicate-name"]));
    assert!(clash.has_errors());
    let message = clash.diagnostics[0].to_string();
    assert!(["a.evd", "a.EVD", "rename"].iter().all(|part| message.contains(part)), "{message}");
}

#[test]
fn bad_files_cost_only_themselves_unless_strict() {
    let files =
        folder(&[("a.evd", b"EVD\x01"), ("b.evd", b"text"), ("c.evd", &script(1)), ("d.slz", b"")]);
    let loaded = load(&files);
    assert_eq!(names(&loaded), ["c"]);
    assert_eq!(codes(&loaded.diagnostics), ["truncated", "not-evd", "unrecognised"]);
    let strict = LoadOptions { strict: true, ..LoadOptions::default() };
    assert_eq!(codes(&try_load(&[files.path().into()], strict).unwrap_err()), ["truncated"]);
}

#[test]
fn an_oversized_script_is_refused_unread() {
    let files = folder(&[]);
    crate::pack::sparse(&files.path().join("a.evd"), 1 << 40, &[(0, script(1))]);
    assert_eq!(codes(&refusal(&files)), ["too-large"]);
}

#[test]
fn two_games_need_a_choice() {
    let files = folder(&[("a.evd", &script(1)), ("event.dat", &amiga(&records()))]);
    assert_eq!(codes(&refusal(&files)), ["two-games"]);
    let only = |game| LoadOptions { game: Some(game), strict: true, ..LoadOptions::default() };
    for game in [Game::Evd, Game::Mm2] {
        assert_eq!(try_load(&[files.path().into()], only(game)).unwrap().data.game, game);
    }
    let wrong = try_load(&[files.path().join("a.evd")], only(Game::Mm2));
    assert_eq!(codes(&wrong.unwrap_err()), ["wrong-game"]);
}

#[test]
fn no_data_says_what_to_put_where() {
    let files = folder(&[("notes.txt", b"text")]);
    let help = refusal(files.path().join("data")).remove(0).help.unwrap();
    assert!(
        help.contains(files.path().join("data").to_str().unwrap()) && help.contains("event.dat")
    );
    assert_eq!(codes(&refusal(&files)), ["no-scripts"]);
    assert_eq!(codes(&refusal(files.path().join("notes.txt"))), ["unrecognised"]);
}

#[test]
fn assembly_text_loads_as_a_game() {
    let (evd, mm2) = (load(checkout("samples/evd")), load(checkout("samples/mm2")));
    assert!(names(&evd).contains(&"1_01") && evd.data.game == Game::Evd && !evd.has_errors());
    assert!(names(&mm2).len() == 71 && mm2.data.game == Game::Mm2 && !mm2.has_errors());
    let errors = refusal(folder(&[("a.EVASM", b"nonsense"), ("b.evasm", b"# Gr\xFCn")]));
    assert!(errors[0].to_string().contains("a.EVASM, line 1"), "{}", errors[0]);
    assert_eq!(errors[1].code, "encoding");
}

#[test]
fn a_name_that_nearly_is_a_start_name_is_known_as_such() {
    for (meant, names) in [
        ("1_02", &["1_2", "001_02", "1-02", "1_002", "1_02.evd", "1_02 "][..]),
        ("map171_00", &["MAP171_00", "map_171_0"]),
        ("sel_07", &["sel7"]),
        ("chr265_l2_m2_10", &["Chr0265_L02_M2_10"]),
    ] {
        assert!(names.iter().all(|name| meant_name(name).as_deref() == Some(meant)), "{meant}");
        assert_eq!(meant_name(meant), None);
    }
    assert_eq!(
        ["town_k3", "2488_k18", "1", "1_99999", "日本_1"].map(meant_name),
        [const { None }; 5]
    );
}
