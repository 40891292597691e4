//! `check --goal`.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use evrecomp::tools::dead_ends::set;
use evrecomp_headless::observe::Taps;
use evrecomp_headless::{Input, Replay, Run};
use evrecomp_runtime::mm2::{Facing, Request};
use serde_json::Value;
use tempfile::TempDir;

use crate::support::{evrecomp, run, shared};
use crate::{ask, folder};

fn check(game: impl AsRef<Path>, goal: &str, options: &[&str]) -> (i32, Value) {
    let mut command = evrecomp();
    let finished =
        run(command.arg("check").arg(game.as_ref()).args(["--json", "--goal", goal]).args(options));
    (finished.code.unwrap(), serde_json::from_str(&finished.stdout).expect(&finished.stderr))
}

/// Script N is on the cell N, 1.
fn mm2(scripts: &[&str]) -> TempDir {
    let numbered = || (1..).zip(scripts);
    let triggers: String = numbered().map(|(n, _)| format!("at {n}, 1 run {n}\n")).collect();
    // Labels are shared by a whole map.
    let own =
        |n, text: &str| text.replace("out", &format!("out{n}")).replace("@", &format!("l{n}_"));
    let scripts: String = numbered()
        .map(|(n, text)| {
            format!(
                "script {n}
{}
",
                own(n, text)
            )
        })
        .collect();
    folder(&[("event.evasm", &format!("evasm 2 mm2\nmap 0\n{triggers}{scripts}"))])
}

const GIFT: &str =
    "cond = variable(1)\nif cond goto out\nvariable(1) = 1\ncond = give 7\nout: finish";
const THIEF: &str = "cond = yes_no\nif !cond goto out\ncond = take 7\nout: finish";
const DOOR: &str = "cond = count 7\nif !cond goto out\nvariable(0x32) = 1\nout: finish";

#[test]
fn a_point_of_no_return_gets_a_movie_its_cause_and_the_blocking_test() {
    let game = mm2(&[GIFT, THIEF, DOOR]);
    let line = ["check", ".", "--goal", "var[0x32]", "-o", "lost"];
    let finished = run(evrecomp().current_dir(game.path()).args(line));
    assert_eq!(finished.code, Some(1), "{finished:?}");
    let parts =
        ["lost by `yes`, as move 3", "cond = take 7", "blocked by map_00_03", "Found 1 dead end."];
    assert!(parts.iter().all(|part| finished.stdout.contains(part)), "{finished:?}");

    let movie = game.path().join("lost/dead-end-1.movie");
    ask("replay", game.path(), &[movie.to_str().unwrap(), "--engine", "interpreter"]);
    let (code, answer) = check(game.path(), "var[0x32]", &["--from", movie.to_str().unwrap()]);
    assert_eq!(
        (code, &answer["verdict"]),
        (1, &"Dead end: the goal is lost from the start.".into())
    );
    let blockers = answer["findings"][0]["blockers"].as_array().unwrap();
    assert_eq!(
        Vec::from_iter(blockers.iter().map(|it| &it["test"][0]["script"])),
        ["map_00_03", "map_00_01"]
    );

    fs::write(&movie, "mine").unwrap();
    let again = run(evrecomp().current_dir(game.path()).args(line));
    assert_eq!((again.code, fs::read(&movie).unwrap()), (Some(2), b"mine".into()));
}

#[test]
fn each_kind_of_state_is_followed() {
    let win = |test: &str| format!("{test}\nif !cond goto out\nvariable(0x32) = 1\nout: finish");
    let once = |text: &str| {
        format!("cond = variable(1)\nif cond goto out\nvariable(1) = 1\n{text}\nout: finish")
    };
    for (scripts, expected) in [
        (&["cond = give 7", THIEF, DOOR][..], 0),
        (&["cond = give 7\nclear_event", THIEF, DOOR], 0),
        (
            &[
                "cond = give 8\ncond = give 8\ncond = give 7",
                "cond = give 9",
                &win("cond = count 9\nif !cond goto out\ncond = take 7"),
            ],
            0,
        ),
        (&["loot 0 gold, 0 gems, 7", DOOR], 0),
        (&[&once("loot 0 gold, 0 gems, 7"), DOOR], 1),
        (&["cond = pay 50 gold", &win("cond = pay 500 gold")], 1),
        (&["cond = pay 50 gold", "party.gold += 10", &win("cond = pay 500 gold")], 0),
        (&[&win("cond = roll 20\ncond = 0 if cond < 20")], 0),
        (
            &[&once("cond = roll 20\ncond = 0 if cond < 2\nif !cond goto out\nvariable(0x32) = 1")],
            1,
        ),
        (&[&win("read_line\ncond = typed \"OPEN\"")], 0),
        (&["hurt party by 30\ncond = give 7", THIEF, DOOR], 0),
        (&["if won goto after\nfight 1\nafter: cond = give 7", DOOR], 0),
        (
            &[
                &once("cond = pick_member\nselected.field(0x76) = 1"),
                &win("cond = member(3).field(0x76) & 1"),
            ],
            1,
        ),
        (&[&win("cond = day odd")], 0),
        (&[&win("cond = day even")], 3),
        (&[&win("cond = era in 5..5")], 1),
        (&[&win("cond = era in 5..5"), "service time_machine"], 0),
        (&[&win("cond = era in 9..9"), "era = 3"], 1),
    ] {
        let (code, answer) = check(mm2(scripts).path(), "var[0x32]", &[]);
        assert_eq!(code, expected, "{scripts:?}: {answer:#}");
    }
    assert_eq!(check(mm2(&[GIFT]).path(), "item[7] and at[3,4,5]", &[]).0, 0);
    let (code, answer) =
        check(mm2(&[GIFT, THIEF, DOOR]).path(), "var[0x32]", &["--time-limit", "0"]);
    assert_eq!((code, &answer["result"]), (3, &"undecided".into()));
}

#[test]
fn evd_is_searched_by_buttons_and_choices() {
    let noise = ("1_02.evasm", "evasm 2 evd\nagain: value(9) = random\nwait 7 frames\ngoto again");
    for (after_talk, expected) in [
        ("yield", 0),
        ("set flag(2)", 1),
        ("dialogue(1) 1, 12\nwait dialogue\nif player_number(0) == 2 end", 1),
    ] {
        let text = format!(
            "evasm 2 evd\nstart event 2\nidle: yield\nif pressed(0x0020) goto door
             if !pressed(talk) goto idle\n{after_talk}\ngoto idle
             door: if flag(2) goto idle\nset flag(1)\nend"
        );
        let (code, answer) = check(folder(&[("1_01.evasm", &text), noise]).path(), "flag[1]", &[]);
        assert_eq!(code, expected, "{after_talk}: {answer:#}");
    }
}

#[test]
fn the_real_quest_is_lost_if_its_hireling_is_free_from_the_start() {
    let Some(file) = shared("corpus/mm2/event.dat") else { return };
    let (code, answer) = check(&file, "byte[1,123] & 0x10", &["--set", "var[0] = 1"]);
    let blockers = answer["findings"][0]["blockers"].as_array().unwrap();
    assert!(
        code == 1 && blockers.iter().any(|it| it["test"][0]["script"] == "map_17_04"),
        "{answer:#}"
    );
    assert_eq!(check(&file, "byte[1,123] & 0x10", &[]).0, 0);
}

/// Three to five scripts of forward code over three variables, two bits, an item and some gold.
fn random_scripts(seed: u64) -> Vec<String> {
    let mut state = seed;
    let mut below = |end: usize| {
        state = evrecomp_headless::session::mix(state, 1);
        state as usize % end
    };
    let count = 3 + below(3);
    let mut script = |number| {
        let length = 2 + below(4);
        let mut line = |at: usize| {
            let (variable, bit, to) = (1 + below(3), 1 << below(2), at + 1 + below(length - at));
            let test = match below(9) {
                0..=2 => format!("cond = variable({variable})"),
                3 => format!("cond = party.field(0x76) & {bit}"),
                4 => ["cond = count 7", "cond = take 7"][below(2)].into(),
                5 => "cond = yes_no".into(),
                6 => {
                    ["cond = pay 400 gold", "cond = roll 2\ncond = 0 if cond < 2"][below(2)].into()
                }
                7 => "cond = yes_no".into(),
                // What an earlier command, or another script, has left in `cond`.
                _ => String::new(),
            };
            let text = match below(16) {
                0..=6 => format!("{test}\nif {}cond goto @{to}", ["", "!"][below(2)]),
                7..=9 => format!("variable({variable}) = {}", below(3).min(1)),
                10 => format!(
                    "party.field(0x76) = old & {} | {}",
                    0xFE ^ ((bit - 1) * 3),
                    bit * below(2)
                ),
                11 => format!("cond = count 7\nif cond goto @{to}\ncond = give 7"),
                12 => format!("if won goto @{to}\nfight 1"),
                13 if number < count => format!("travel map 0 at {}, 1", number + 1),
                14 => "clear_event".into(),
                _ => "party.field(0x76) = old & 0xfc | 3".into(),
            };
            format!("@{at}:\n{text}\n")
        };
        let body: String = (0..length).map(&mut line).collect();
        // The first wins, unless another has shut it.
        let (guard, prize) = match number {
            1 => (format!("cond = variable(2)\nif cond goto @{length}\n"), "variable(0x32) = 1\n"),
            _ => (String::new(), ""),
        };
        format!("{guard}{body}{prize}@{length}:\nfinish")
    };
    (1..=count).map(&mut script).collect()
}

/// Everything that those scripts can change.
fn whole_state(run: &Run) -> String {
    let places =
        ["var[1]", "var[2]", "var[3]", "var[0x32]", "byte[1,123]", "item[7]", "gold", "cond"];
    let machine = run.mm2().unwrap();
    let waiting = machine
        .request()
        .map(|it| (it, machine.position(), machine.state().x, machine.state().won));
    format!("{:?} {waiting:?}", places.map(|place| run.evaluate(place).unwrap()))
}

/// For each state that any inputs reach, whether the goal can be reached from it.
fn brute_force(start: Run, scripts: u8, goal: &str) -> HashMap<String, bool> {
    let (mut pending, mut next) = (vec![start], HashMap::<_, Option<Vec<_>>>::new());
    while let Some(mut run) = pending.pop() {
        let (key, request) = (whole_state(&run), run.mm2().unwrap().request());
        if next.contains_key(&key) || run.evaluate(goal).unwrap() != 0 {
            next.entry(key).or_default();
            continue;
        }
        let go = |map, x| Input::Go { map: Some(map), x, y: 1, facing: Facing::North };
        let inputs = match request {
            Some(Request::YesNo { .. }) => vec![Input::Yes, Input::No],
            Some(_) => vec![Input::Win, Input::Flee],
            None => run.step(go(1, 0)).map(|()| (1..=scripts).map(|x| go(0, x)).collect()).unwrap(),
        };
        let first = pending.len();
        for input in inputs {
            for seed in (1..=64u32).map(|it| it.wrapping_mul(0x9E37_79B9)) {
                let mut after = run.clone();
                set(&run, "random", &[], seed).apply(&mut after, &mut Taps::default()).unwrap();
                after.step(input).unwrap();
                let has_rolled = after.mm2().unwrap().state().random.0 != seed;
                pending.push(after);
                if !has_rolled {
                    break;
                }
            }
        }
        next.insert(key, Some(pending[first..].iter().map(whole_state).collect()));
    }
    let mut can_win: HashMap<_, _> = next.iter().map(|it| (it.0.clone(), it.1.is_none())).collect();
    let is_saved = |can_win: &HashMap<String, bool>, key: &String| {
        !can_win[key] && next[key].iter().flatten().any(|it| can_win[it])
    };
    while let Some(key) = next.keys().find(|key| is_saved(&can_win, key)) {
        can_win.insert(key.clone(), true);
    }
    can_win
}

#[test]
fn random_games_agree_with_brute_force() {
    let games = std::env::var("EVRECOMP_GAMES").map_or(60, |it| it.parse().unwrap());
    let mut results = [0; 3];
    for seed in 0..games {
        let scripts = random_scripts(seed);
        let game = mm2(&Vec::from_iter(scripts.iter().map(String::as_str)));
        let goal = ["var[0x32]", "var[0x32] and not var[1]", "var[0x32] and not byte[1,123] & 2"]
            [seed as usize % 3];
        let (code, answer) = check(game.path(), goal, &[]);
        let loaded = evrecomp::input::load(&[game.path().into()], &Default::default(), &|_, _| {});
        let game = loaded.unwrap().data.interpret().unwrap();
        let start = Run::new(&game, 1);
        let can_win = brute_force(start.clone(), scripts.len() as u8, goal);

        let context = format!("game {seed}, {goal}:\n{}\n{answer:#}", scripts.join("\n\n"));
        assert_eq!(code, i32::from(can_win.values().any(|it| !it)), "{context}");
        for found in answer["findings"].as_array().unwrap() {
            let end = Replay::new(&game).text(found["movie"].as_str().unwrap()).unwrap().run;
            let is_at_start = found["route"].as_array().unwrap().is_empty();
            assert!(
                !can_win[&whole_state(&end)] && is_at_start != can_win[&whole_state(&start)],
                "{context}"
            );
        }
        results[(code + i32::from(can_win[&whole_state(&start)] && code == 1)) as usize] += 1;
    }
    println!("no dead end, lost from the start, lost on the way: {results:?}");
    assert!(results.iter().all(|&count| count >= games / 20), "{results:?}");
}
