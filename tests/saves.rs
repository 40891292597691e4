//! Save states: between engines, between releases, and when they must be refused.

#[path = "support/games.rs"]
mod games;
mod support;

use std::fs;

use evrecomp_headless::{Error, Input, Replay, Run};
use evrecomp_runtime::{ContentHash, SaveError, evd};
use games::*;
use support::{checkout, evrecomp, run, succeed};

#[test]
fn saving_at_every_evd_frame_on_alternating_engines_ends_with_the_same_hash() {
    let (engines, movie) = (engines("evd"), demo("evd"));
    let whole = Replay::new(&engines[0]).text(&movie).unwrap().run;
    let mut run = Replay::new(&engines[0]).stop_at(0).text(&movie).unwrap().run;
    for frame in 1..=whole.frames() {
        let game = &engines[frame as usize % 2];
        let restored = Run::restore(game, &run.save()).unwrap();
        assert_eq!(restored.state_hash(), run.state_hash(), "frame {frame}");
        assert_eq!(restored.save(), run.save(), "frame {frame}");
        run = Replay::new(game).resume(restored).stop_at(frame).text(&movie).unwrap().run;
        assert_eq!(run.frames(), frame);
    }
    assert_eq!(run.evaluate("flag[100]").unwrap(), 1);
    assert_eq!(run.state_hash(), whole.state_hash());
}

#[test]
fn saving_at_every_mm2_wait_on_alternating_engines_ends_with_the_same_hash() {
    let (engines, movie) = (engines("mm2"), demo("mm2"));
    let is_input = |line: &&str| {
        engines[0].kind().inputs.iter().any(|input| line.split(' ').next() == Some(input.0))
    };
    let inputs: Vec<_> = movie.lines().filter(is_input).collect();
    let whole = Replay::new(&engines[0]).text(&movie).unwrap().run;

    for first_engine in 0..2 {
        let (mut run, _) = start(&engines[first_engine]);
        // Key waits and delays are yields too.
        run.execute("set keys = 1").unwrap();
        let (mut turn, mut passed) = (first_engine, 0);
        let mut hand_over = |run: &mut Run| {
            turn += 1;
            let restored = Run::restore(&engines[turn % 2], &run.save()).unwrap();
            assert_eq!((restored.state_hash(), restored.save()), (run.state_hash(), run.save()));
            *run = restored;
        };
        for line in &inputs {
            run.execute(line).unwrap();
            hand_over(&mut run);
            while run.step(Input::Continue).is_ok() {
                passed += 1;
                hand_over(&mut run);
            }
        }
        run.execute("set keys = 0").unwrap();
        assert!(passed >= 2, "the demo has a delay and a key wait");
        assert_eq!(run.evaluate("var[0x32]").unwrap(), 1);
        assert_eq!(run.state_hash(), whole.state_hash());
    }
}

#[test]
fn every_part_of_a_slot_is_saved() {
    let script =
        "default character 7/2\nslot_defaults(2) \"gate\"\nlocal9 = -5\nposition(0x3f5, 2) = 90
        test movie\nwait 9 frames; continue\nwait trigger 6 options 3 with 265\nset flag(1)\nend";
    let game = evd_game(&[("1_01", script)]);
    let mut run = Run::new(&game, 5);
    for line in ["start 1_01", "start 1_01", "set trigger[6] = 0", "set list[3] = 2", "pad up x2"] {
        run.execute(line).unwrap();
    }
    assert_eq!(Run::restore(&game, &run.save()).unwrap().state_hash(), run.state_hash());
    let mut ours = run.evd().unwrap().clone();
    ours.suspend(evd::SlotId::new(1).unwrap(), true);
    let restored = Run::restore(&game, &ours.save()).unwrap();
    let theirs = restored.evd().unwrap();
    assert_eq!(ours.state(), theirs.state());
    assert_eq!(ours.slots().collect::<Vec<_>>(), theirs.slots().collect::<Vec<_>>());
    assert_eq!(ours.slots().next().unwrap().1.waits().count(), 2);
    assert_eq!(theirs.state_hash(), ours.state_hash());
}

fn halfway(sample: &str) -> Run {
    let frame = if sample == "evd" { 100 } else { 11 };
    Replay::new(&engines(sample)[1]).stop_at(frame).text(&demo(sample)).unwrap().run
}

#[test]
fn a_damaged_save_is_refused_wherever_the_damage_is() {
    for sample in SAMPLES {
        let ([game, _], saved) = (engines(sample), halfway(sample).save());
        for at in 0..saved.len() {
            let mut flipped = saved.clone();
            flipped[at] ^= 1 << (at % 8);
            for damaged in [&flipped, &saved[..at]] {
                let expected = if at < 4 { SaveError::NotASave } else { SaveError::Damaged };
                let error = Run::restore(&game, damaged).unwrap_err();
                assert!(matches!(error, Error::Save(found) if found == expected), "{sample} {at}");
            }
        }
    }
}

/// Someone's own tool can write nonsense with a good checksum.
#[test]
fn nonsense_with_a_good_checksum_is_refused_or_runs() {
    let mut random = fastrand::Rng::with_seed(5);
    let mut scramble = |mut bytes: Vec<u8>| {
        bytes.truncate(bytes.len() - 8);
        let at = random.usize(6..bytes.len());
        bytes[at] = random.u8(..);
        bytes.extend(ContentHash::of(&bytes).0.to_le_bytes());
        bytes
    };
    let mut accepted = 0;
    for (sample, game) in SAMPLES.into_iter().flat_map(|s| engines(s).map(|game| (s, game))) {
        let saved = halfway(sample);
        let machine = saved.evd().map_or_else(|| saved.mm2().unwrap().save(), |evd| evd.save());
        for _ in 0..500 {
            let Ok(mut run) = Run::restore(&game, &scramble(machine.clone())) else { continue };
            accepted += 1;
            for line in ["pad talk x200", "say ember", "go 8,10", "flee", "go 8,9"] {
                _ = run.execute(line);
            }
            assert_eq!(Run::restore(&game, &run.save()).unwrap().state_hash(), run.state_hash());
        }
    }
    assert!((1..2000).contains(&accepted), "{accepted}");
}

#[test]
fn a_save_for_changed_scripts_is_refused_with_the_reason() {
    let game = |waiting, other| evd_game(&[("1_01", waiting), ("1_02", other)]);
    let mut run = Run::new(game("wait 5 frames\nend", "end"), 1);
    run.execute("start 1_01").unwrap();
    let refusal = |game| Run::restore(game, &run.save()).unwrap_err().to_string();
    assert!(refusal(game("wait 6 frames\nend", "end")).contains("script 1_01 has changed"));
    assert!(refusal(game("wait 5 frames\nend", "yield\nend")).contains("saved with other scripts"));
    assert!(refusal(mm2_game("")).contains("for another game"));

    let other = mm2_game("map 0\nat 1, 1 run a\nscript a = 1\nwait key");
    let error = Run::restore(other, &halfway("mm2").save()).unwrap_err().to_string();
    assert!(error.contains("script map_00_03 has changed"), "{error}");
}

#[test]
fn a_save_from_a_later_release_says_so() {
    let mut saved = halfway("evd").save();
    saved.truncate(saved.len() - 8);
    saved[5] = 3;
    saved.extend(ContentHash::of(&saved).0.to_le_bytes());
    let error = Run::restore(&engines("evd")[0], &saved).unwrap_err();
    assert!(matches!(error, Error::Save(SaveError::Version(3))));
}

/// These files never change. Each has its own small game, so that the samples can.
#[test]
fn version_1_movies_and_saves_still_work() {
    for kind in SAMPLES {
        let folder = checkout("tests/fixtures/replay/v1").join(kind);
        let (game, copies) = (interpret(&folder), tempfile::tempdir().unwrap());
        // The EVD game gives two items at once, which value 17 now tells.
        let [movie, snapshot] = ["frozen.movie", "snapshot.movie"].map(|name| {
            let (copy, old) =
                (copies.path().join(name), fs::read_to_string(folder.join(name)).unwrap());
            fs::write(&copy, &old).unwrap();
            succeed(evrecomp().arg("replay").args([&folder, &copy]).args([
                "--engine",
                "interpreter",
                "--update",
            ]));
            let new = fs::read_to_string(&copy).unwrap();
            let changed: Vec<_> = new.lines().zip(old.lines()).filter(|(a, b)| a != b).collect();
            assert_eq!(changed.len(), usize::from(kind == "evd"), "{new}");
            assert!(changed.iter().all(|(line, _)| line.starts_with("checkpoint ")));
            copy
        });
        let whole = evrecomp_headless::assert_movie(&game, &movie);
        let saved = Run::restore_file(&game, folder.join("frozen.save")).unwrap();
        assert!((1..whole.frames()).contains(&saved.frames()));
        let resumed = Replay::new(&game).resume(saved).file(&movie).unwrap();
        assert!(resumed.checks > 0);
        assert_eq!(resumed.run.state_hash(), whole.state_hash());
        evrecomp_headless::assert_movie(&game, snapshot);
    }
}

/// Like those of version 1, these files never change.
#[test]
fn version_2_movies_and_saves_still_work() {
    for kind in SAMPLES {
        let folder = checkout("tests/fixtures/replay/v2").join(kind);
        let (game, movie) = (interpret(&folder), folder.join("frozen.movie"));
        let saved = Run::restore_file(&game, folder.join("frozen.save")).unwrap();
        assert_eq!(saved.save(), fs::read(folder.join("frozen.save")).unwrap());
        let resumed = Replay::new(&game).resume(saved).file(&movie).unwrap();
        assert_eq!((resumed.checks, resumed.run.faults()), (2, 1));
        let whole = evrecomp_headless::assert_movie(&game, movie);
        assert_eq!(resumed.run.state_hash(), whole.state_hash());
    }
}

#[test]
fn a_state_is_resumed_only_in_a_movie_that_leads_to_it() {
    let game = evd_game(&[("1_01", "a:\nyield\nif !pressed(talk) goto a\nset flag(3)\nend")]);
    let own = movie(&game, "start 1_01\nwait 2\npad talk\nwait 7");
    let saved = Replay::new(&game).text(&own).unwrap().run;
    let resume = |text: &str| Replay::new(&game).resume(saved.clone()).text(text);
    assert_eq!(resume(&format!("{own}0\nassert flag[3]")).unwrap().played, 63);
    for other in [
        movie(&game, "start 1_01\nwait 20\nassert flag[3]"),
        own.replace("start", "seed 2\nstart"),
        own.replace("wait 7", "wait 6"),
    ] {
        assert!(resume(&other).unwrap_err().to_string().contains("not saved from this movie"));
    }
}

#[test]
fn the_command_saves_on_one_engine_and_resumes_on_the_other() {
    for sample in SAMPLES {
        let folder = tempfile::tempdir().unwrap();
        let save = folder.path().join("state.save");
        let replay = |engine: &str| {
            let mut command = evrecomp();
            command.args([
                "replay",
                &format!("samples/{sample}"),
                &format!("samples/{sample}/demo.movie"),
            ]);
            command.args(["--json", "--engine", engine]);
            command
        };
        let hash = |json: String| {
            serde_json::from_str::<serde_json::Value>(&json).unwrap()["state_hash"].clone()
        };
        let whole = hash(succeed(&mut replay("interpreter")));
        for [first, second] in [["compiled", "interpreter"], ["interpreter", "compiled"]] {
            assert_ne!(
                hash(succeed(replay(first).args(["--stop-at", "11", "--save"]).arg(&save))),
                whole
            );
            assert_eq!(hash(succeed(replay(second).arg("--load").arg(&save))), whole);
        }
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1, "no temporary file is left");

        fs::write(&save, &fs::read(&save).unwrap()[..40]).unwrap();
        let refused = run(replay("interpreter").arg("--load").arg(&save));
        assert_eq!(refused.code, Some(1));
        assert!(refused.stderr.contains("state.save: this save state is damaged"), "{refused:?}");
    }
}
