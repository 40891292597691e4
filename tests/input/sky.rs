//! The files of Beneath a Steel Sky.

use std::fs;

use evrecomp::input::{LoadOptions, Loaded};
use evrecomp::{Diagnostic, Game};
use tempfile::TempDir;

use crate::support::{checkout, evrecomp, shared, succeed};
use crate::{codes, contents, folder, try_load};

#[path = "../support/sky.rs"]
mod text;

const NEVER_PACKED: u32 = 1 << 23;
const DROPS_HEADER: u32 = 1 << 22;
const IN_UNITS: u32 = 1 << 23;

fn load(folder: &TempDir) -> Result<Loaded, Vec<Diagnostic>> {
    let games = [Game::Evd, Game::Mm2, evrecomp_sky::GAME];
    try_load(&[folder.path().into()], LoadOptions { games: &games, ..LoadOptions::default() })
}

fn sample() -> Vec<u8> {
    text::assemble(&fs::read_to_string(checkout("samples/sky/60400.txt")).unwrap())
}

/// A directory of `count` files, the first of which is module 0.
fn directory(count: u32, position: u32, length: u32) -> Vec<u8> {
    let (position, length) = (position.to_le_bytes(), length.to_le_bytes());
    let mut bytes =
        [&count.to_le_bytes(), &60400u16.to_le_bytes()[..], &position[..3], &length[..3]].concat();
    bytes.resize(4 + 8 * count as usize, 0);
    bytes
}

/// A release with so many files, and the sample at the position 3 units of `unit` bytes.
fn release(count: u32, unit: usize) -> [Vec<u8>; 2] {
    let directory = directory(count, 3 | IN_UNITS, sample().len() as u32 | NEVER_PACKED);
    [directory, [vec![0; 3 * unit], sample()].concat()]
}

#[test]
fn the_sample_is_its_text() {
    let path = checkout("samples/sky/60400.bin");
    if std::env::var_os("EVRECOMP_UPDATE").is_some() {
        fs::write(&path, sample()).unwrap();
    }
    assert!(fs::read(path).unwrap() == sample(), "run this with EVRECOMP_UPDATE=1");
}

#[test]
fn each_known_release_is_read_in_either_case() {
    for (count, unit, warnings) in [(5097, 16, 0), (5099, 16, 1), (1445, 8, 1), (243, 16, 1)] {
        let [directory, disk] = release(count, unit);
        for [first, second] in [["sky.dnr", "sky.dsk"], ["bass/SKY.DNR", "bass/SKY.DSK"]] {
            let loaded = load(&folder(&[(first, &directory), (second, &disk)])).unwrap();
            assert_eq!(contents(&loaded), [("module_0", &sample()[..])]);
            assert_eq!(codes(&loaded.diagnostics), vec!["untried-release"; warnings]);
        }
    }
}

#[test]
fn what_cannot_be_read_is_named() {
    let ([directory, disk], [unknown, _]) = (release(5097, 16), release(77, 16));
    let refusal = |files: &[(&str, &[u8])]| load(&folder(files)).unwrap_err()[0].to_string();
    for (directory, disk, cause) in [
        (&unknown[..], &disk[..], "an unknown release, with 77 files"),
        (&directory[..99], &disk, "shorter than its count"),
        (&[], &disk, "shorter than its count"),
        (&directory, &disk[..99], "module 0: it lies past the end"),
    ] {
        let found = refusal(&[("sky.dnr", directory), ("sky.dsk", disk)]);
        assert!(found.contains(cause), "{found}");
    }
    assert!(refusal(&[("sky.dnr", &directory)]).contains("there is no sky.dsk"));
    assert!(refusal(&[("a/sky.dnr", &directory), ("b/sky.dsk", &disk)]).contains("a second copy"));
}

#[test]
fn packed_files_are_unpacked_and_checked() {
    let Some(packed) = shared("corpus/sky/packed") else { return };
    for (file, flags, size) in
        [(12397, 0, 102), (8220, DROPS_HEADER, 7040), (59532, DROPS_HEADER, 64_000)]
    {
        let mut disk = fs::read(packed.join(format!("{file}.bin"))).unwrap();
        let directory = directory(5097, 0, disk.len() as u32 | flags);
        let read = |disk: &[u8]| load(&folder(&[("sky.dnr", &directory), ("sky.dsk", disk)]));
        // The stream has a checksum of what it unpacks to.
        assert_eq!(read(&disk).unwrap().data.sources[0].bytes.len(), size);
        disk[44] ^= 1;
        assert_eq!(codes(&read(&disk).unwrap_err()), ["damaged"]);
    }
}

#[test]
fn the_real_directory_leads_to_every_module() {
    let Some(corpus) = shared("corpus/sky") else { return };
    let positions = [6_140_049, 6_189_147, 6_964_979, 9_135_344, 9_650_960, 11_266_672, 13_046_752];
    let (mut disk, mut modules) = (Vec::new(), Vec::new());
    for (file, position) in (60400..).zip(positions) {
        modules.push(fs::read(corpus.join(format!("modules/{file}.bin"))).unwrap());
        disk.resize(position, 0);
        disk.extend(&modules[modules.len() - 1]);
    }
    let directory = fs::read(corpus.join("sky.dnr")).unwrap();
    let Loaded { data, .. } =
        load(&folder(&[("sky.dnr", &directory), ("sky.dsk", &disk)])).unwrap();
    assert!(data.sources.iter().map(|source| &*source.bytes).eq(modules.iter().map(|it| &**it)));
    assert_eq!(data.scripts().len(), 1775);
}

#[test]
fn objects_get_their_names_from_the_data_unless_the_user_gives_others() {
    // One list of 904, whose last four have a word each.
    let words = [vec![0, 1, 904, 0, 0, 0, 0], vec![0; 900], [1, 1, 0].repeat(4), vec![20, 0]];
    let objects =
        [&text::bytes(words.concat()), &b"anna\0ben\0pier\0Ben!\0\0"[..], &[0, 0]].concat();
    let config = b"version = 1\n[objects]\nquay = 902\n";
    let game =
        folder(&[("60400.bin", &sample()), ("SKY.CPT", &objects), ("evrecomp.toml", config)]);
    let show =
        |script| succeed(evrecomp().arg("show").arg(game.path()).args([script, "--as", "rust"]));
    let code = show("3") + &show("4");
    for name in ["objects::ANNA,", "objects::BEN,", "objects::QUAY,", "objects::BEN_903,"] {
        assert!(code.contains(name), "{name} in {code}");
    }
    fs::write(game.path().join("SKY.CPT"), &objects[..99]).unwrap();
    assert_eq!(codes(&load(&game).unwrap().diagnostics), ["damaged"]);
}
