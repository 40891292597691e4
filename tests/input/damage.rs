//! Random truncations and byte changes: no panic, no hang, and no run past 1 GB.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use evrecomp::Game;
use evrecomp::input::{GameData, LoadOptions};
use fastrand::Rng;

use crate::support::{run, shared};
use crate::{confined, disc, folder, pack, try_load};

/// The files of one valid input.
type Files = Vec<(String, Vec<u8>)>;

fn damage(bytes: &mut Vec<u8>, random: &mut Rng) {
    if random.u8(..3) == 0 {
        return bytes.truncate(random.usize(..bytes.len()));
    }
    // Most of the structure is near the start, and much of the rest is padding.
    let used = bytes.iter().rposition(|&byte| byte != 0).map_or(1, |last| last + 1);
    for _ in 0..random.u8(1..=4) {
        let reach = [16, 64, 512, used][random.usize(..4)].min(used);
        bytes[random.usize(..reach)] = [0, 0x7F, 0xFF, random.u8(..)][random.usize(..4)];
    }
}

/// Whether the input was refused, in whole or in part.
fn is_refused(input: &Path, case: u64) -> bool {
    let finished = run(confined(1000).arg("list").arg(input));
    match finished.code {
        Some(0) => false,
        Some(1) if finished.stderr.contains("error: ") => true,
        _ => panic!("case {case}: {finished:?}"),
    }
}

/// Builds the scripts and records that no earlier case had, and says whether there were any.
/// Each compiles on its own, so to build the rest again would only take time.
fn build_new(data: &GameData, seen: &mut HashSet<(usize, Vec<u8>)>, case: u64) -> bool {
    let new = data.sources.iter().enumerate().map(|(index, source)| {
        let record = if data.game == Game::Mm2 { index } else { usize::MAX };
        let is_new = seen.insert((record, source.bytes.to_vec()));
        if is_new { source.bytes.to_vec() } else { Vec::new() }
    });
    let new: Vec<_> = new.collect();
    if new.iter().all(Vec::is_empty) {
        return false;
    }
    let (input, out) = (folder(&[]), folder(&[]));
    if data.game == Game::Mm2 {
        fs::write(input.path().join("event.dat"), pack::amiga(&new)).unwrap();
    } else {
        for (index, bytes) in new.iter().enumerate().filter(|(_, bytes)| !bytes.is_empty()) {
            fs::write(input.path().join(format!("{index}.evd")), bytes).unwrap();
        }
    }
    let finished = run(confined(1000).arg("build").arg(input.path()).arg("-o").arg(out.path()));
    assert_eq!(finished.code, Some(0), "case {case}: {finished:?}");
    true
}

fn survive(cases: u64, write_case: impl Fn(&Path, &mut Rng)) {
    let (mut seen, mut builds) = (HashSet::new(), 0);
    let refused = (0..cases).filter(|&case| {
        let scratch = folder(&[]);
        write_case(scratch.path(), &mut Rng::with_seed(case));
        let refused = is_refused(scratch.path(), case);
        if let Ok(loaded) = try_load(&[scratch.path().into()], LoadOptions::default()) {
            builds += u64::from(build_new(&loaded.data, &mut seen, case));
        }
        refused
    });
    let refused = refused.count() as u64;
    assert!(cases / 10 < refused && refused < cases, "{refused} of {cases} were refused");
    assert!(builds > cases / 20, "only {builds} of {cases} reached the compiler");
}

fn write_damaged(inputs: &[Files], out: &Path, random: &mut Rng) {
    let mut files = random.choice(inputs).unwrap().clone();
    let victim = random.usize(..files.len());
    damage(&mut files[victim].1, random);
    for (name, bytes) in files {
        fs::write(out.join(name), bytes).unwrap();
    }
}

#[test]
#[ignore = "slow"]
fn damaged_copies_of_the_corpus() {
    let Some(corpus) = shared("corpus") else { return };
    let files = |folder: &str, wanted: &str| -> Files {
        let entries = fs::read_dir(corpus.join(folder)).unwrap().map(Result::unwrap);
        let mut names: Vec<_> = entries.map(|e| e.file_name().into_string().unwrap()).collect();
        names.retain(|name| name.contains(wanted));
        names.sort();
        let read = |name: String| (name.clone(), fs::read(corpus.join(folder).join(name)).unwrap());
        names.into_iter().map(read).collect()
    };
    let singles = [files("radiata-disc/kods", ".kods"), files("radiata-disc/slz", "")].concat();
    let mut inputs: Vec<Files> = singles.into_iter().map(|file| vec![file]).collect();
    let others = [
        files("radiata-disc/kods", "detached"),
        files("radiata-disc/disc/extracted", ""),
        files("evd", ".evd"),
        files("mm2", "event.dat"),
        files("mm2/dos", ""),
    ];
    inputs.extend(others.iter().cycle().take(inputs.len()).cloned());
    survive(1000, |out, random| write_damaged(&inputs, out, random));
}

#[test]
fn damaged_images() {
    let (size, pieces) = pack::image(&disc::entries());
    survive(200, |out, random| {
        let mut pieces = pieces.clone();
        let victim = random.usize(..pieces.len());
        damage(&mut pieces[victim].1, random);
        let cut = if random.u8(..8) == 0 { random.u64(..40_000) } else { 0 };
        pack::sparse(&out.join("disc.iso"), size - cut, &pieces);
    });
}
