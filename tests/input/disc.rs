//! A small disc of our own, in a real one's shapes, whose scripts start each other.

use std::fs;
use std::sync::Mutex;

use evrecomp::games::evd::input::{Kind, Places};
use evrecomp::input::{LoadOptions, Loaded};
use evrecomp_runtime::evd::{Character, Command, Context, Game, Host, Machine, Start, StartMode};
use tempfile::TempDir;

use crate::pack::{self, detached, kods, script, script_with, slz, table, whole_sectors};
use crate::{codes, contents, folder, load, names, refusal};

const fn start(mode: u32, number: u32) -> [u32; 2] {
    [0x8000_0104 | mode << 16, number]
}

/// Each script sets a flag of its own, from 1 to 11.
pub fn entries() -> Vec<(u16, Vec<u8>)> {
    let event = |script: Vec<u8>| slz(&kods(&[(0, &script), (1, b"RMF1")]));
    let battle_file = [0x8001_0106, 1];
    let starts = [(1, 4), (3, 0), (2, 1), (4, 1), (13, 0), (12, 0), (11, 7)];
    let first = script_with(1, &starts.map(|(mode, number)| start(mode, number)).concat());
    let second = script_with(2, &[battle_file, start(1, 2)].concat());
    let file = kods(&[(0, b""), (1, &event(first)), (4, b""), (5, &event(second))]);
    let (events_header, events) = detached(&[(516, &file)]);
    let (battles_header, battles) = detached(&[(1, &kods(&[(2, &event(script(3)))]))]);
    let (schedules_header, schedules) = detached(&[(3, &kods(&[(0, b""), (1, &script(10))]))]);

    let acts = |flag| kods(&[(1, &script(flag))]);
    let list = kods(&[(0, &acts(5)), (2, &slz(&acts(6))), (4, &script(7)), (5, &script(8))]);
    let (lists_header, lists) = detached(&[(2, &list)]);
    let (animations_header, animations) = detached(&[(0, &script(11))]);
    let (pack_header, pack) = detached(&[(1, &animations), (7, &lists)]);
    let people = kods(&[(2650, &pack_header), (2652, &animations_header), (2658, &lists_header)]);
    let index = kods(&[
        (0, &events_header),
        (2, &slz(&people)),
        (7, &schedules_header),
        (9, &battles_header),
    ]);
    vec![
        (5, index),
        (8, b"a film".to_vec()),
        (184, kods(&[(7, &script(9))])),
        (185, schedules),
        (186, events),
        (187, battles),
        (377, kods(&[(2, &slz(&kods(&[(0, &script(4))])))])),
        (1471, pack),
    ]
}

const NAMES: [&str; 13] = [
    "1471_k1_k0",
    "32769_02",
    "516_01",
    "516_04",
    "516_05",
    "chr265_l2_m12_00",
    "chr265_l2_m13_00",
    "chr265_l2_m2_01",
    "chr265_l2_m4_01",
    "map171_00",
    "sched3_00",
    "sched3_01",
    "sel_07",
];

/// A folder that holds only `disc.iso`.
pub fn image() -> TempDir {
    let (files, (size, pieces)) = (folder(&[]), pack::image(&entries()));
    pack::sparse(&files.path().join("disc.iso"), size, &pieces);
    files
}

/// What the community tool writes, which guesses extensions from the first bytes.
fn extracted() -> TempDir {
    let files = folder(&[("toc_metadata.json", b"{}")]);
    for (entry, bytes) in entries() {
        let extension = match bytes[0] {
            b'K' => "kods",
            b'E' => "evd",
            _ => "bin",
        };
        let name = format!("{entry:04}_label.{extension}");
        fs::write(files.path().join(name), whole_sectors(&bytes)).unwrap();
    }
    files
}

/// Notes which scripts ran.
#[derive(Default)]
struct Watcher(std::collections::BTreeSet<String>);

impl Host for Watcher {
    fn command(&mut self, _: &mut Context<'_>, command: Command<'_>) {
        panic!("no script here has engine commands, but got {command}");
    }

    fn trace(&mut self, cx: &Context<'_>) {
        self.0.insert(cx.script_name().into());
    }
}

#[test]
fn scripts_start_each_other_in_every_mode() {
    let loaded = load(image());
    assert_eq!((names(&loaded), &loaded.diagnostics[..]), (NAMES.into(), &[][..]));
    let mut game = Game::default();
    for (name, bytes) in contents(&loaded) {
        game.load(name, bytes).unwrap();
    }
    let (mut machine, mut host) = (Machine::new(&game), Watcher::default());
    machine.set_tracing(true);
    let state = machine.state_mut();
    (state.event_file, state.map) = (516, 171);
    state.set_list(265, 2);
    machine
        .start(&mut host, Start::new(StartMode::EVENT, 1).character(Character::new(265)))
        .unwrap();
    machine.run(&mut host, 3);

    // 516_05 runs under its alias, 516_04. Only the host runs animations and schedules.
    let idle = ["1471_k1_k0", "516_05", "sched3_00", "sched3_01"];
    assert!(host.0.iter().eq(NAMES.iter().filter(|name| !idle.contains(name))), "{:?}", host.0);
    assert_eq!(machine.state().flags(evrecomp_runtime::evd::Flag(1), 11), 0b001_1111_1111);
}

#[test]
fn aliases_are_addresses_but_are_not_counted() {
    let loaded = load(image());
    let aliases: Vec<_> =
        Places::of(&loaded.data).aliases.iter().map(|(alias, name)| (&**alias, &**name)).collect();
    assert_eq!(aliases, [("516_04", "516_05"), ("sched3_00", "sched3_01")]);
    let census = Places::of(&loaded.data).census.as_ref().unwrap();
    assert_eq!(census.values().copied().collect::<Vec<_>>(), [2, 1, 1, 4, 1, 1, 1, 0]);
    assert_eq!(census.keys().copied().filter_map(Kind::published).sum::<usize>(), 32_751);
}

#[test]
fn the_extraction_folder_is_the_same_game() {
    let files = extracted();
    assert_eq!(contents(&load(&files)), contents(&load(image())));
    // Entry 5 is found beside a single entry, even one that begins like a script.
    fs::write(files.path().join("0005.bak"), kods(&[])).unwrap();
    let one = load(files.path().join("0186_label.kods"));
    assert_eq!(names(&one), ["516_01", "516_04", "516_05"]);
    assert_eq!(names(&load(files.path().join("1471_label.evd"))).len(), 5);
}

#[test]
fn bare_payloads_are_not_guessed_at_without_entry_5() {
    let files = extracted();
    fs::remove_file(files.path().join("0005_label.kods")).unwrap();
    let loaded = load(&files);
    assert_eq!(names(&loaded), ["map171_00", "sel_07"]);
    assert_eq!(codes(&loaded.diagnostics), ["no-header"; 4]);
}

#[test]
fn a_second_file_for_an_entry_is_reported() {
    let files = extracted();
    fs::write(files.path().join("0184_label_0007.evd"), script(9)).unwrap();
    let loaded = load(&files);
    assert_eq!((names(&loaded), loaded.has_errors()), (NAMES.into(), false));
    assert_eq!(codes(&loaded.diagnostics), ["duplicate-entry"]);
    fs::write(files.path().join("0184_other.kods"), whole_sectors(&kods(&[]))).unwrap();
    assert!(load(&files).has_errors());
}

#[test]
fn an_entry_of_broken_sectors_may_be_cut() {
    let loaded = load(folder(&[("0184.kods", &kods(&[(7, &script(9))]))]));
    assert_eq!((names(&loaded), codes(&loaded.diagnostics)), (vec!["sel_07"], vec!["cut-entry"]));
}

#[test]
fn progress_rises_to_the_size_of_the_image() {
    let (files, reports) = (image(), Mutex::new(Vec::new()));
    let note = |done, total| reports.lock().unwrap().push((done, total));
    evrecomp::input::load(&[files.path().into()], &LoadOptions::default(), &note).unwrap();
    let (reports, size) = (reports.into_inner().unwrap(), pack::image(&entries()).0);
    assert!(reports.is_sorted() && reports.len() > entries().len() && reports[0].0 < size);
    assert_eq!(reports.last(), Some(&(size, size)));
}

#[test]
fn a_cut_image_gives_what_it_has() {
    let files = image();
    let path = files.path().join("disc.iso");
    let file = fs::File::options().write(true).open(&path).unwrap();
    file.set_len(pack::image(&entries()).0 - 1).unwrap();
    let loaded = load(&path);
    assert_eq!((names(&loaded).len(), codes(&loaded.diagnostics)), (8, vec!["truncated"]));
    file.set_len(1 << 20).unwrap();
    assert_eq!(codes(&refusal(&path)), ["other-disc"]);
}

/// The game on a disc with these entries.
pub fn load_entries(entries: &[(u16, &[u8])]) -> Loaded {
    let entries: Vec<_> = entries.iter().map(|&(id, bytes)| (id, bytes.to_vec())).collect();
    let (files, (size, pieces)) = (folder(&[]), pack::image(&entries));
    pack::sparse(&files.path().join("disc.iso"), size, &pieces);
    load(files)
}

fn pack_with(headers: &[(usize, &[u8])], pack: &[u8]) -> Loaded {
    load_entries(&[(5, &kods(&[(2, &slz(&kods(headers)))])), (1206, pack)])
}

#[test]
fn pack_slots_with_headers_may_share_a_start() {
    let size = script(1).len() as u32;
    let header = |values: &[u32]| table(1 << 30, values);
    let (pack, first, second) =
        (header(&[0, 0, 2 * size]), header(&[0, size]), header(&[size, 2 * size]));
    let loaded =
        pack_with(&[(0, &pack), (1, &first), (2, &second)], &[script(1), script(2)].concat());
    assert_eq!(contents(&loaded), [("1206_k0_k0", &script(1)[..]), ("1206_k1_k0", &script(2))]);
}

#[test]
fn a_header_without_slots_or_magic_is_none() {
    for header in [table(1 << 30, &[]), b"no magic".to_vec()] {
        assert_eq!(names(&pack_with(&[(0, &header)], &kods(&[(1, &script(1))]))), ["1206_k1"]);
    }
}

#[test]
fn an_archive_with_ids_warns_once() {
    let size = script(1).len() as u32;
    let archive = [table(1 << 29, &[0, size]), pack::words(&[8, 9]), script(1), script(2)].concat();
    let loaded = load_entries(&[(184, &archive)]);
    assert_eq!(names(&loaded), ["sel_00", "sel_01"]);
    assert_eq!(codes(&loaded.diagnostics), ["id-table"]);
}
