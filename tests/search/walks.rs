//! Walls, real keys and the planner, through the command.

use std::collections::HashSet;
use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::Stdio;

use evrecomp_headless::{Input, Replay, Run};
use evrecomp_runtime::mm2::world::{Atlas, Key, Prompt, Roster};
use evrecomp_runtime::mm2::{Field, Game, Member, RecordId};
use serde_json::Value;
use tempfile::TempDir;

use crate::maps;
use crate::support::{checkout, evrecomp, run, shared, succeed};

fn game(path: &Path) -> Game {
    let data = evrecomp::input::load(&[path.into()], &Default::default(), &|_, _| {}).unwrap().data;
    let mut game = Game::default();
    RecordId::all()
        .zip(&data.sources)
        .for_each(|(id, source)| game.load(id, &source.bytes).unwrap());
    game
}

fn new_game(folder: &Path) -> Run {
    let read = |name| fs::read(folder.join(name));
    let atlas = Atlas::parse(&read("map.dat").unwrap(), &read("attrib.dat").unwrap()).unwrap();
    let roster = read("roster.dat").ok().map(|file| Roster::parse(&file).unwrap());
    Run::on_foot(game(folder), &atlas, roster.as_ref(), 1)
}

fn plan(folder: &Path, goal: &str, seconds: &str) -> Value {
    let finished = run(evrecomp().arg("search").arg(folder).args([
        "--goal",
        goal,
        "--time-limit",
        seconds,
        "--json",
    ]));
    let found: Value = serde_json::from_str(&finished.stdout).expect(&finished.stderr);
    assert_eq!(finished.code, Some((found["found"] != true).into()));
    found
}

/// Plays a result's `keys` and `answers` from a new game, as a runner would.
fn follow(folder: &Path, found: &Value) -> Run {
    let (mut run, mut answers) =
        (new_game(folder), found["answers"].as_array().expect("a route").iter());
    let mut keys = found["keys"].as_str().unwrap().chars();
    loop {
        let prompt = run.mm2_world().unwrap().prompt();
        if let Prompt::Key | Prompt::Ending = prompt {
            let Some(key) = keys.next() else { break };
            run.step(Input::key(Key::from_letter(key).unwrap())).unwrap();
            continue;
        }
        let answer = answers.next().unwrap();
        let line = match (prompt, answer.as_u64(), answer.as_str().unwrap_or_default()) {
            (Prompt::YesNo, Some(number), _) => ["no", "yes"][number as usize].into(),
            (Prompt::Member | Prompt::Number, Some(0), _) => "cancel".into(),
            (Prompt::Member, Some(number), _) => format!("member {number}"),
            (Prompt::Number, Some(number), _) => format!("number {number}"),
            (Prompt::Inn, Some(number), _) => format!("toggle {number}"),
            (Prompt::Inn, _, command) => command.into(),
            (Prompt::Fight { .. }, _, "won") => "win".into(),
            (Prompt::Line, _, word) => format!("say \"{word}\""),
            (Prompt::Cipher { word }, _, typed) if word == typed.as_bytes() => "solve".into(),
            other => panic!("{other:?}"),
        };
        run.execute(&line).unwrap();
    }
    assert_eq!((answers.next(), run.faults()), (None, 0));
    run
}

#[test]
fn sample_maps_are_those_of_its_readme() {
    let folder = checkout("samples/mm2");
    let readme = fs::read_to_string(folder.join("README.md")).unwrap();
    let drawings: Vec<_> = (0..)
        .zip(readme.split("```text").skip(1).map(|rest| rest.split("```").next().unwrap()))
        .collect();
    for (name, bytes) in
        ["map.dat", "attrib.dat"].into_iter().zip(maps::files(&game(&folder), &drawings))
    {
        if std::env::var_os("EVRECOMP_UPDATE").is_some() {
            fs::write(folder.join(name), &bytes).unwrap();
        }
        assert!(fs::read(folder.join(name)).unwrap() == bytes, "{name} is out of date");
    }
}

#[test]
fn a_route_that_is_called_shortest_has_as_few_keys_as_brute_force_finds() {
    let folder = checkout("samples/mm2");
    let (mut level, mut seen, mut keys) = (vec![new_game(&folder)], HashSet::new(), 0);
    let at_key = |run: &Run| run.mm2_world().unwrap().prompt() == Prompt::Key;
    while !level.iter().any(|run| run.mm2().unwrap().state().cell() == 0x66) {
        let pressed = level.iter().flat_map(|run| {
            "FBLRbu.".chars().map(|letter| {
                let mut next = run.clone();
                next.step(Input::key(Key::from_letter(letter).unwrap())).unwrap();
                [Input::Member(6), Input::Win].into_iter().for_each(|answer| _ = next.step(answer));
                next
            })
        });
        level = pressed.filter(|run| at_key(run) && seen.insert(run.state_hash())).collect();
        keys += 1;
    }
    let found = plan(&folder, "at[0, 6, 6]", "30");
    assert_eq!((&found["length"], &found["proven_shortest"]), (&keys.into(), &true.into()));
    assert_eq!(follow(&folder, &found).evaluate("at[0, 6, 6]").unwrap(), 1);
    // The bash rests on a roll, so some seeds fail.
    let bash = found["keys"].as_str().unwrap().find('b').unwrap();
    assert!(found["rolls"].as_array().unwrap().contains(&bash.into()));
    assert!((1..256).contains(&found["seeds_held"].as_u64().unwrap()), "{found}");
}

#[test]
fn a_route_is_told_in_the_names_of_the_configuration() {
    let beside_the_elder = ["--set", "x = 8", "--set", "y = 8", "--goal", "has_quest"];
    let told =
        run(evrecomp().arg("search").arg(checkout("samples/mm2")).args(beside_the_elder)).stderr;
    for event in ["gets tinderbox", "sets carries_fire", "sets has_quest"] {
        assert_eq!(told.matches(event).count(), 1, "{event} in {told}");
    }
}

const TOWN: &str = "
   +---+---+---+---+---+---+
 6 |   |   |   D   |   |   |
   +   +---+   +---+   +   +
 5 |                       |
   +   +---+   +---+---+   +
 4 |   |   |   |   |       |
   +---+---+   +---+---+---+
 3 |   |   |   |   |   |   |
   +---+---+---+---+---+---+
     5   6   7   8   9  10";

const VAULT: &str = "
   +---+---+---+---+
 0 |               |
   +---+---+---+---+
     0   1   2   3";

/// A quest with every kind of need. `CELLS` and the numbers are filled in.
///
/// The gold pays for a skill, with which a hireling is freed. Only a robber alone is told the word
/// for the key. The key opens the vault, whose exit no one passes with the prize: the hireling must
/// carry it, be dismissed, and be taken on again.
const QUEST: &str = r#"evasm 1 mm2
map 0
    at 7, 3 facing south run inn
    at CELL0 run hoard
    at CELL1 run teacher
    at CELL2 run prisoner
    at CELL3 run den
    at CELL4 run smith
    at CELL5 run stairs
script inn = 1
    service inn
script hoard
    if won goto rich
    encounter 3, 3
rich:
    loot 3000 gold, 0 gems
    clear_event
script teacher
    cond = yes_no
    if !cond goto taught
    cond = pick_member
    cond = pay 2000 gold
    if !cond goto taught
    selected.field(0x6d) = old & 0xf0 | SKILL
taught:
    finish
script prisoner
    cond = skill SKILL
    if !cond goto kept
    variable(0x00) = 1
kept:
    finish
script den
    cond = every class is 5 or 5
    if !cond goto crowd
    party.field(0x7a) = old & 0xde | BIT
crowd:
    finish
script smith
    cond = party.field(0x7a) & BIT
    if !cond goto stranger
    read_line
    cond = typed "WORD"
    if !cond goto stranger
    loot 0 gold, 0 gems, KEY
stranger:
    finish
script stairs
    cond = count KEY
    if !cond goto locked
    travel map VAULT at 1, 0
locked:
    finish
map VAULT
    at 0, 0 run way_out
    at 3, 0 run plinth
script way_out = 1
    cond = count PRIZE
    if cond goto barred
    travel map 0 at 7, 5
barred:
    finish
script plinth
    cond = give PRIZE
    clear_event
"#;

fn quest(cells: [&str; 6], numbers: [(&str, &str); 6]) -> TempDir {
    let (folder, mut text) = (tempfile::tempdir().unwrap(), QUEST.to_owned());
    (0..).zip(cells).for_each(|(index, cell)| text = text.replace(&format!("CELL{index}"), cell));
    numbers.iter().for_each(|(name, number)| text = text.replace(name, number));
    let write = |name, bytes: &[u8]| fs::write(folder.path().join(name), bytes).unwrap();
    write("event.evasm", text.as_bytes());
    let [planes, attributes] =
        maps::files(&game(folder.path()), &[(0, TOWN), (numbers[0].1.parse().unwrap(), VAULT)]);
    let character = |number: usize| {
        let mut member = Member::default();
        member.set(Field::TOWN, (number < 6 || number == 24).into());
        member.set(Field::CLASS, number as u32 % 6);
        member.set(Field::HIT_POINTS, 50);
        member.record
    };
    write("map.dat", &planes);
    write("attrib.dat", &attributes);
    write("roster.dat", &Roster::new(std::array::from_fn(character)).to_file());
    folder
}

const CELLS: [&str; 6] = ["5, 6", "9, 6", "8, 6", "5, 4", "10, 6", "9, 4"];
const NUMBERS: [(&str, &str); 6] = [
    ("VAULT", "17"),
    ("PRIZE", "90"),
    ("KEY", "60"),
    ("SKILL", "4"),
    ("BIT", "0x01"),
    ("WORD", "TALLOW"),
];

#[test]
fn a_quest_is_solved_wherever_a_mod_moves_it() {
    let moved = [
        ("VAULT", "52"),
        ("PRIZE", "7"),
        ("KEY", "201"),
        ("SKILL", "9"),
        ("BIT", "0x20"),
        ("WORD", "RUSH"),
    ];
    for (cells, numbers) in
        [(CELLS, NUMBERS), (["9, 4", "5, 4", "10, 6", "8, 6", "5, 6", "9, 6"], moved)]
    {
        let (folder, goal) =
            (quest(cells, numbers), format!("item[{}] and map == 0", numbers[1].1));
        // Doubled only if the machine is too busy, since the search uses all the time that it gets.
        let found = ["2", "8", "32"]
            .into_iter()
            .map(|seconds| plan(folder.path(), &goal, seconds))
            .find(|found| found["found"] == true)
            .unwrap();
        assert_eq!(follow(folder.path(), &found).evaluate(&goal).unwrap(), 1);
        assert!(
            ['d', 's'].iter().all(|&key| found["keys"].as_str().unwrap().contains(key)),
            "{found}"
        );
        let movie = folder.path().join("found.movie");
        fs::write(&movie, found["movie"].as_str().unwrap()).unwrap();
        succeed(
            evrecomp()
                .arg("replay")
                .arg(folder.path())
                .arg(&movie)
                .args(["--engine", "interpreter"]),
        );
    }
}

#[test]
fn a_search_without_a_route_names_the_need() {
    // The den is walled in.
    let folder = quest(["5, 6", "9, 6", "8, 6", "6, 4", "10, 6", "9, 4"], NUMBERS);
    let found = plan(folder.path(), "item[60]", "30");
    let verdict = found["verdict"].as_str().unwrap();
    assert_eq!((&found["ending"], &found["keys"]), (&"unreachable".into(), &Value::Null));
    for part in
        ["needs item 60", "map 0 at 10,6", "map 0 at 6,4, to which no way leads", "one seed"]
    {
        assert!(verdict.contains(part), "{verdict}");
    }
}

#[test]
fn play_draws_the_map_and_records_real_keys() {
    let folder = tempfile::tempdir().unwrap();
    let (movie, save) = (folder.path().join("walk.movie"), folder.path().join("walk.save"));
    let mut child = evrecomp()
        .args(["play", "samples/mm2", "-o"])
        .arg(&movie)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let typed = format!(
        "forward\ngo 7,4 north\nright\nkeys FF\nforward\nn\nsave \"{}\"\nassert at[0, 10, 5] and facing == 0\n",
        save.display().to_string().replace('\\', "/")
    );
    child.stdin.take().unwrap().write_all(typed.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let shown = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{shown}");
    for part in ["+---+-D-+---+", "|(^)|", "(notice: The door is locked.)", "map 0 at 10,4 east >"]
    {
        assert!(shown.contains(part), "{part} is not in\n{shown}");
    }
    let text = fs::read_to_string(&movie).unwrap();
    assert!(text.contains("\nright\nforward x3\nleft\nforward\n"), "{text}");

    let start = new_game(&checkout("samples/mm2"));
    let replay = || Replay::new(start.game());
    let end = replay().maps(start.mm2_world().unwrap().atlas(), None).text(&text).unwrap().run;
    assert_eq!(Run::restore_file(start.game(), &save).unwrap().state_hash(), end.state_hash());
    assert!(replay().text(&text).unwrap_err().to_string().contains("none are at hand"));
    let other = new_game(quest(CELLS, NUMBERS).path());
    let refused = replay().maps(other.mm2_world().unwrap().atlas(), None).text(&text).unwrap_err();
    assert!(refused.to_string().contains("other maps"), "{refused}");
}

#[test]
fn a_stored_movie_may_use_a_later_place_as_a_name() {
    let movie =
        "evrecomp movie 1\ngame mm2 any\nname ending = var[0x32]\nset ending = 1\nassert ending\n";
    assert_eq!(Replay::new(game(&checkout("samples/mm2"))).text(movie).unwrap().checks, 1);
}

#[test]
fn the_real_town_is_crossed_by_the_fewest_keys() {
    let Some(corpus) = shared("corpus/mm2") else { return };
    let found = plan(&corpus, "at[0, 15, 15]", "120");
    assert_eq!(found["proven_shortest"], true);
    assert_eq!(follow(&corpus, &found).evaluate("at[0, 15, 15]").unwrap(), 1);
}
