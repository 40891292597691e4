//! Might and Magic II's event files.

use evrecomp::Place;
use evrecomp::input::{LoadOptions, Loaded};

use crate::pack::{Lzw, amiga, dos, records};
use crate::{codes, folder, load, refusal, try_load};

fn bytes(loaded: &Loaded) -> Vec<Vec<u8>> {
    loaded.data.sources.iter().map(|source| source.bytes.to_vec()).collect()
}

fn load_dos([indoor, outdoor]: &[Vec<u8>; 2]) -> Loaded {
    load(folder(&[("EVENTSI.DAT", indoor), ("EVENTSO.DAT", outdoor)]))
}

#[test]
fn files_are_known_by_content_whatever_their_names() {
    let [indoor, outdoor] = dos(&records(), usize::MAX);
    for files in [
        folder(&[("Data/EVENT.DAT", &amiga(&records())), ("maps.dat", &[3; 900])]),
        folder(&[("copy of it", &amiga(&records()))]),
        folder(&[("MM2/eventsi.dat", &indoor), ("MM2/EventsO.Dat", &outdoor), ("MM2.EXE", b"MZ")]),
        folder(&[("b", &indoor), ("a", &outdoor)]),
    ] {
        let loaded = load(&files);
        assert_eq!((bytes(&loaded), &loaded.diagnostics[..]), (records(), &[][..]));
    }
}

#[test]
fn a_record_that_is_longer_than_what_is_loaded_gets_a_warning() {
    for (length, expected) in [(2300, &[][..]), (2301, &["long-record"])] {
        let mut records = records();
        records[3].resize(length, 0);
        assert_eq!(codes(&load_dos(&dos(&records, usize::MAX)).diagnostics), expected);
    }
}

#[test]
fn lzw_has_12_bit_codes_resets_and_a_table_that_stops_growing() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut records = records();
    records[0] = (0..2300).map(|_| random.u8(..)).collect();
    records[1] = (0..40_000).map(|_| random.u8(..8)).collect();
    records[5] = vec![7; 2300];
    assert_eq!(Lzw::pack(&records[0], usize::MAX).widest, 12);
    assert!(Lzw::pack(&records[1], usize::MAX).codes_with_full_table > 1000);
    // Resets on both sides of each change of width, and of the table's last entry.
    let edges = [255, 767, 1791, 3839].into_iter().flat_map(|edge| edge - 1..=edge + 1);
    for run in edges.chain([1, 2, 5000]) {
        assert!(Lzw::pack(&records[1], run).resets > 1);
        assert!(bytes(&load_dos(&dos(&records, run))) == records, "a reset every {run} codes");
    }
    assert!(bytes(&load_dos(&dos(&records, usize::MAX))) == records);
}

#[test]
fn unpacking_stops_at_the_stated_length_and_short_data_is_an_error() {
    let mut pair = dos(&records(), usize::MAX);
    pair[0][284] = 20;
    let loaded = load_dos(&pair);
    assert_eq!((&bytes(&loaded)[0][..], loaded.has_errors()), (&records()[0][..20], false));
    pair[0][284] = 200;
    let loaded = load_dos(&pair);
    assert_eq!(codes(&loaded.diagnostics), ["lzw"]);
    assert_eq!(bytes(&loaded)[1..], records()[1..]);
}

#[test]
fn one_of_the_pair_names_the_other() {
    let [indoor, outdoor] = dos(&records(), usize::MAX);
    let files = folder(&[("a/eventsi.dat", &indoor), ("b/eventso.dat", &outdoor)]);
    let [a, b] = ["a/eventsi.dat", "b/eventso.dat"].map(|name| files.path().join(name));
    assert!(refusal(&a)[0].cause.contains("EVENTSO.DAT"));
    assert!(refusal(&b)[0].cause.contains("EVENTSI.DAT"));
    assert_eq!(bytes(&try_load(&[b, a], LoadOptions::default()).unwrap()), records());
}

#[test]
fn a_cut_file_keeps_its_whole_records() {
    let file = amiga(&records());
    let loaded = load(folder(&[("event.dat", &file[..file.len() - 1])]));
    assert_eq!(codes(&loaded.diagnostics), ["truncated"]);
    assert_eq!(loaded.diagnostics[0].place, Some(Place::Offset(6 * 70)));
    assert_eq!(bytes(&loaded), [&records()[..70], &[vec![]]].concat());
    assert_eq!(codes(&refusal(folder(&[("event.dat", &file[..99])]))), ["truncated"]);
    assert_eq!(codes(&refusal(folder(&[("event.dat", &[b'x'; 999])]))), ["unrecognised"]);
}

#[test]
fn two_copies_must_agree() {
    let (mut other, [indoor, outdoor]) = (records(), dos(&records(), usize::MAX));
    let both =
        |other: &[_]| folder(&[("event.dat", &amiga(other)), ("i", &indoor), ("o", &outdoor)]);
    assert_eq!(load(both(&other)).diagnostics, []);
    other[9].push(0);
    assert_eq!(codes(&refusal(both(&other))), ["two-copies"]);
}

#[test]
fn assembly_for_dos_is_dos_data() {
    for (text, dos) in [("evasm 2 mm2 dos", true), ("evasm 2 mm2", false)] {
        let loaded = load(folder(&[("event.evasm", text.as_bytes())]));
        assert_eq!(loaded.data.release.is_some(), dos);
    }
}
