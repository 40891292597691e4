//! Route search.

#[path = "support/games.rs"]
mod games;
#[path = "search/maps.rs"]
mod maps;
mod support;
#[path = "search/verdicts.rs"]
mod verdicts;
#[path = "search/walks.rs"]
mod walks;

use std::time::Duration;

use evrecomp_headless::{Ending, Input, Replay, Run, Search, Word};
use evrecomp_runtime::mm2::Facing;
use games::*;
use serde_json::Value;
use support::{evrecomp, run, shared, succeed};

/// No button, and each that the sample tests.
const PADS: [u16; 6] = [0, 0x0020, 0x0040, 0x0080, TALK, 0x4000];

fn search(goal: &str) -> Search {
    Search::new(goal).pads(PADS).words(Word::new("ember"))
}

/// Tries every sequence of up to `depth` moves, merging nothing. `spare` has a run for each depth.
fn reaches(
    run: &Run,
    spare: &mut [Run],
    moves: &dyn Fn(&Run) -> Vec<Input>,
    goal: &dyn Fn(&Run) -> bool,
) -> bool {
    let Some((next, deeper)) = spare.split_first_mut().filter(|_| !goal(run)) else {
        return goal(run);
    };
    moves(run).into_iter().any(|input| {
        next.clone_from(run);
        next.step(input).is_ok() && reaches(next, deeper, moves, goal)
    })
}

#[test]
fn brute_force_finds_no_shorter_evd_route() {
    let [compiled, interpreted] = engines("evd");
    let (start, goal) = start(&compiled);
    // With all sixteen buttons, to show that the others add nothing.
    let findings = Search::new(goal).run(&start).unwrap();
    assert!(findings.proven_shortest);
    let length = findings.route.unwrap().len();
    assert_eq!(
        Replay::new(&compiled).against(&interpreted).text(&findings.movie.unwrap()).unwrap().checks,
        2
    );

    let start = games::start(&interpreted).0;
    let done = |run: &Run| run.evd().unwrap().state().flag(evrecomp_runtime::evd::Flag(100));
    let within = |depth| {
        reaches(&start, &mut vec![start.clone(); depth], &|_| PADS.map(frame).into(), &done)
    };
    assert!(!within(length - 1) && within(length), "{length}");
}

#[test]
fn brute_force_finds_no_shorter_mm2_route() {
    let [compiled, interpreted] = engines("mm2");
    let (start, goal) = start(&compiled);
    let findings = search(goal).run(&start).unwrap();
    assert!(findings.proven_shortest);
    let length = findings.route.unwrap().len();
    assert_eq!(
        Replay::new(&compiled).against(&interpreted).text(&findings.movie.unwrap()).unwrap().checks,
        2
    );

    // Scripts cannot see the facing, and no trigger that the sample travels to depends on it.
    let start = games::start(&interpreted).0;
    let walks = [0, 1].map(|map| {
        let game = start.mm2().unwrap().game();
        let cells = (0..16).flat_map(|x| (0..16).map(move |y| (x, y)));
        let walk = |(x, y)| {
            let facing = Facing::ALL
                .into_iter()
                .find(|&facing| game.trigger(map, x, y, facing).is_some())?;
            Some(Input::Go { map: None, x, y, facing })
        };
        cells.filter_map(walk).collect::<Vec<_>>()
    });
    let words = ["ember", "ashes"].map(|word| Input::Say(Word::new(word).unwrap()));
    let answers = [Input::Yes, Input::No, Input::Cancel, Input::Win, Input::Flee, Input::Lose];
    let answers: Vec<_> =
        answers.into_iter().chain(words).chain((1..=6).map(Input::Member)).collect();
    let moves = |run: &Run| match run.mm2().unwrap() {
        machine if machine.request().is_some() => answers.clone(),
        machine => walks[usize::from(machine.state().screen)].clone(),
    };
    let done =
        |run: &Run| run.mm2().unwrap().state().variable(evrecomp_runtime::mm2::Variable(0x32)) == 1;
    let within = |depth| reaches(&start, &mut vec![start.clone(); depth], &moves, &done);
    assert!(!within(length - 1) && within(length), "{length}");
}

#[test]
fn the_result_is_the_same_on_any_number_of_threads_and_on_either_engine() {
    for sample in SAMPLES {
        let [compiled, interpreted] = engines(sample);
        let found = |game, threads| {
            let (start, goal) = start(game);
            Search::new(goal).words(Word::new("ember")).threads(threads).run(&start).unwrap()
        };
        let expected = found(&interpreted, 1);
        assert_eq!(expected.ending, Ending::Found);
        for threads in [1, 2, 7] {
            assert_eq!(found(&compiled, threads), expected, "{sample} on {threads}");
        }
    }
}

#[test]
fn too_little_memory_for_whole_states_changes_nothing_but_speed() {
    for (sample, bytes) in [("evd", 64 << 10), ("evd", 1 << 20), ("mm2", 2 << 20)] {
        let (start, goal) = start(&engines(sample)[0]);
        let tight = search(goal).memory_limit(bytes).run(&start).unwrap();
        assert_eq!(tight, search(goal).run(&start).unwrap(), "{sample}");
    }
}

#[test]
fn deep_states_are_made_again_from_the_start() {
    let (start, _) = start(&engines("evd")[0]);
    let deep = || search("value[3] > 0 and flag[102]").pads([0, 0x0020, TALK]);
    let roomy = deep().run(&start).unwrap();
    assert!(roomy.lower_bound > 40, "the wind rises after 40 frames");
    assert_eq!(deep().memory_limit(1 << 20).run(&start).unwrap(), roomy);
}

#[test]
fn each_limit_ends_the_search_and_is_named() {
    let (start, goal) = start(&engines("mm2")[0]);
    let short = search(goal).max_moves(6).run(&start).unwrap();
    assert_eq!((short.ending, short.lower_bound, short.route), (Ending::MoveLimit, 7, None));
    assert_eq!(search(goal).max_moves(7).run(&start).unwrap().ending, Ending::Found);
    assert_eq!(
        search(goal).time_limit(Duration::ZERO).run(&start).unwrap().ending,
        Ending::TimeLimit
    );
    let cramped =
        |threads| search(goal).memory_limit(16 << 10).threads(threads).run(&start).unwrap();
    assert_eq!((cramped(1).ending, cramped(1).proven_shortest), (Ending::MemoryLimit, false));
    assert_eq!(cramped(1), cramped(3));
}

#[test]
fn equal_states_merge_so_that_an_impossible_goal_is_proven_so() {
    let game = evd_game(&[(
        "1_01",
        "again:\nyield\nif !pressed(talk) goto again\nvalue(1) += 1\nvalue(1) %= 3\ngoto again",
    )]);
    let mut start = Run::new(&game, 1);
    start.execute("start 1_01").unwrap();
    start.execute("set clock_running = 0").unwrap();
    let findings = Search::new("value[1] == 3").pads([0, TALK]).run(&start).unwrap();
    // Before the first yield; then three values, each with the button up or down.
    assert_eq!((findings.ending, findings.states), (Ending::Exhausted, 1 + 3 * 2));

    // The first frame only reaches the yield, and a button must come up before it is pressed again.
    let route = Search::new("value[1] == 2").pads([0, TALK]).run(&start).unwrap().route;
    assert_eq!(route.unwrap(), [0, TALK, 0, TALK].map(frame));
}

#[test]
fn longer_moves_give_a_route_that_is_not_proven_shortest() {
    let [game, _] = engines("evd");
    let (start, goal) = start(&game);
    let findings = search(goal).hold(5).run(&start).unwrap();
    assert!(!findings.proven_shortest);
    let replayed = Replay::new(game).text(&findings.movie.unwrap()).unwrap().run;
    assert_eq!(replayed.frames(), 5 * findings.route.unwrap().len() as u64);
}

#[test]
fn the_facing_of_a_journey_decides_what_fires_on_arrival() {
    let game = mm2_game(
        "map 0\nat 1, 1 run door\nscript door = 1\ntravel map 1 at 2, 2
         map 1\nat 2, 2 facing west run prize\nscript prize = 1\nvariable(0x32) = 1",
    );
    let route = Search::new("var[0x32]").run(&Run::new(game, 1)).unwrap().route;
    assert_eq!(route.unwrap(), [Input::Go { map: None, x: 1, y: 1, facing: Facing::West }]);
}

fn search_json(input: &str, arguments: &[&str]) -> (Option<i32>, Value) {
    let finished = run(evrecomp().args(["search", input, "--json"]).args(arguments));
    (finished.code, serde_json::from_str(&finished.stdout).expect(&finished.stderr))
}

#[test]
fn the_command_needs_only_a_goal_and_its_movie_checks_itself() {
    let folder = tempfile::tempdir().unwrap();
    for sample in SAMPLES {
        let (input, movie) = (format!("samples/{sample}"), folder.path().join(sample));
        let arguments = ["search", &input, "--goal", "quest_done", "--no-walls", "-o"];
        let summary = succeed(evrecomp().args(arguments).arg(&movie));
        assert!(
            summary.contains("route of 7") && summary.contains(", proven shortest"),
            "{summary}"
        );
        let replayed = succeed(evrecomp().args(["replay", &input, "--engine", "both"]).arg(&movie));
        assert!(replayed.contains("2 checks passed"), "{replayed}");
        // Without the symbol file too.
        evrecomp_headless::assert_movie(&engines(sample)[0], &movie);
    }
}

#[test]
fn the_command_restricts_moves_and_starts_elsewhere() {
    let quick = |input, arguments: &[&str]| {
        search_json(
            input,
            &[&["--engine", "interpreter", "--goal", "quest_done"], arguments].concat(),
        )
    };
    let (code, stuck) = quick("samples/evd", &["--buttons", "talk,right", "--max-moves", "12"]);
    assert_eq!((code, &stuck["ending"]), (Some(1), &"move_limit".into()));
    assert_eq!(quick("samples/mm2", &["--avoid", "win", "--max-moves", "7"]).1["found"], false);
    assert_eq!(quick("samples/mm2", &["--words", "ashes", "--max-moves", "7"]).1["found"], false);
    assert_eq!(quick("samples/mm2", &["--maps", "0,1"]).1["length"], 4);
    assert_eq!(
        quick("samples/mm2", &["--no-walls", "--set", "tinderbox = 1", "--set", "map = 1"]).1["length"],
        1
    );
    assert_eq!(quick("samples/mm2", &["--from", "samples/mm2/demo.movie"]).1["length"], 0);

    let folder = tempfile::tempdir().unwrap();
    let save = folder.path().join("door.save");
    let [game, _] = engines("mm2");
    Replay::new(&game).stop_at(11).text(&demo("mm2")).unwrap().run.save_file(&save).unwrap();
    let (_, branch) = quick("samples/mm2", &["--from", save.to_str().unwrap()]);
    assert_eq!(branch["route"], serde_json::json!(["say \"EMBER\"", "go 8,9 north"]));
    assert_eq!(
        Replay::new(&game).text(branch["movie"].as_str().unwrap()).unwrap().run.frames(),
        13
    );
}

#[test]
fn a_mistaken_goal_is_refused_before_any_build() {
    let empty = tempfile::tempdir().unwrap();
    let mut command = evrecomp();
    command.env("EVRECOMP_CACHE", empty.path()).args([
        "search",
        "samples/evd",
        "--goal",
        "quest_don",
    ]);
    let refused = run(&mut command);
    assert_eq!(refused.code, Some(1));
    assert!(refused.stderr.contains("did you mean `quest_done`"), "{refused:?}");
    assert_eq!(std::fs::read_dir(empty.path()).unwrap().count(), 0);
}

#[test]
fn the_real_event_file_has_a_route_of_several_triggers_to_a_quest_reward() {
    let Some(path) = shared("corpus/mm2/event.dat") else { return };
    let game = interpret(&path);
    let findings = Search::new("experience >= 1000")
        .time_limit(Duration::MAX)
        .run(&Run::new(&game, 1))
        .unwrap();
    let route = findings.route.unwrap();
    let walks = route.iter().filter(|input| matches!(input, Input::Go { .. }));
    assert!(walks.count() >= 3);

    let (mut maps, mut run) = (std::collections::BTreeSet::new(), Run::new(&game, 1));
    for input in route {
        run.step(input).unwrap();
        maps.insert(run.evaluate("map").unwrap());
    }
    let replayed = Replay::new(&game).text(&findings.movie.unwrap()).unwrap();
    assert!(replayed.run.evaluate("experience").unwrap() >= 1000);
    assert!(maps.len() >= 2, "the quest leads to another map and back");
}
