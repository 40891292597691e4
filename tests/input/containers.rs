//! What the fixtures leave out of Kods and SLZ, and the limits.

use evrecomp::{Place, Severity};

use crate::pack::{block, detached, kods, script, slz, table};
use crate::{codes, contents, folder, load, names, refusal};

/// The scripts in a container, and the codes of the diagnostics.
#[track_caller]
fn check(bytes: &[u8], scripts: &[(&str, &[u8])], problems: &[&str]) {
    let loaded = load(folder(&[("a.kods", bytes), ("z.evd", &script(0))]));
    assert_eq!(contents(&loaded).split_last().unwrap().1, scripts);
    assert_eq!(codes(&loaded.diagnostics), problems);
}

const SIZE: u32 = 24;

#[test]
fn a_slot_ends_at_the_smallest_larger_start() {
    let [a, b, c] = [1, 2, 3].map(script);
    let falling = [&table(0, &[2 * SIZE, SIZE, 0])[..], &a, &b, &c].concat();
    check(&falling, &[("a_k0", &c), ("a_k1", &b), ("a_k2", &a)], &[]);
    let repeated = [&table(0, &[0, SIZE, 0])[..], &a, &b].concat();
    check(&repeated, &[("a_k0", &a), ("a_k1", &b), ("a_k2", &a)], &[]);
}

#[test]
fn slots_of_zeros_or_past_the_end_are_empty() {
    let a = script(1);
    check(&[&table(0, &[0, 2, 2 + SIZE])[..], b"\0\0", &a].concat(), &[("a_k1", &a)], &[]);
    check(&[table(0, &[0, 99]), script(1)].concat(), &[("a_k0", &a)], &["cut-archive"]);
}

#[test]
fn unlinked_blocks_may_follow_each_other_directly() {
    let [a, b] = [1, 2].map(script);
    check(&[slz(&a), slz(&b)].concat(), &[("a_z0", &a), ("a_z1", &b)], &[]);
}

#[test]
fn a_copy_from_before_the_start_reads_zeros() {
    let body = [&[0b1111][..], b"EVD\x01", &[99, 0x50], &[14, 0x10]].concat();
    let expected = [&b"EVD\x01"[..], &[0; 10], b"EV"].concat();
    check(&block(1, &body, 16, 0), &[("a", &expected)], &[]);
}

#[test]
fn damaged_containers_name_their_cause() {
    let (a, size) = (script(1), SIZE as usize);
    check(&block(1, &[0b01, b'a', 0, 0], 5, 0), &[], &["slz"]);
    check(&block(4, b"a", 1, 0), &[], &["slz"]);
    check(&[block(0, &a, size, 16 + SIZE), vec![7; 16]].concat(), &[("a_z0", &a)], &["slz"]);
    check(&block(0, &a, size, 900), &[("a_z0", &a)], &["truncated"]);
    check(&slz(b"some text")[..20], &[], &["truncated"]);
    check(&block(0, &a.repeat(2), size, 0)[..16 + size], &[("a", &a)], &["cut-block"]);
    check(&table(0, &[0, 0])[..12], &[], &["truncated"]);
    check(&table(2 << 20, &[0]), &[], &["kods"]);
}

#[test]
fn a_damaged_member_is_reported_with_its_path_and_costs_only_itself() {
    let inner = kods(&[(3, &block(9, b"", 0, 0)), (4, &script(1))]);
    let files = folder(&[("a.kods", &kods(&[(1, &slz(&inner)), (2, &script(2))]))]);
    let loaded = load(&files);
    assert_eq!(names(&loaded), ["a_k1_k4", "a_k2"]);
    let [error] = &loaded.diagnostics[..] else { panic!("{:?}", loaded.diagnostics) };
    assert!(error.file.as_ref().unwrap().ends_with("a.kods:1/z0/3"));
    assert_eq!((error.severity, error.place), (Severity::Error, Some(Place::Offset(3))));
}

#[test]
fn a_bare_payload_goes_by_the_header_beside_it() {
    let (header, payload) = detached(&[(0, &script(1)), (2, &slz(&script(2)))]);
    let files = folder(&[("p.header", &header), ("p.bin", &payload), ("p.txt", b"notes")]);
    for input in [files.path().to_owned(), files.path().join("p.bin")] {
        let loaded = load(input);
        assert_eq!((names(&loaded), loaded.has_errors()), (vec!["p_k0", "p_k2"], false));
        assert!(loaded.read.contains(&files.path().join("p.header")));
    }
    assert_eq!(codes(&refusal(files.path().join("p.header"))), ["no-payload"]);
}

fn refusal_of(bytes: &[u8]) -> String {
    codes(&refusal(folder(&[("a.kods", bytes)]))).join(" ")
}

#[test]
fn nesting_is_limited() {
    let nested = |depth| (0..depth).fold(script(1), |inner, _| kods(&[(0, &inner)]));
    assert_eq!(load(folder(&[("a.kods", &nested(32))])).data.sources.len(), 1);
    assert_eq!(refusal_of(&nested(33)), "too-deep");
}

#[test]
fn a_huge_block_is_refused_before_it_is_unpacked() {
    assert_eq!(refusal_of(&block(0, b"Kods", u32::MAX as usize, 0)), "too-large");
}

#[test]
fn slots_that_share_bytes_cannot_multiply_the_work() {
    // Every second slot leads to the same archive, so ten levels stand for 50^10 members.
    let starts: Vec<u32> = (0..100).map(|slot| slot % 2).collect();
    let level = |inner, _| [table(0, &starts), vec![7], inner].concat();
    assert_eq!(refusal_of(&(0..10).fold(b"leaf".to_vec(), level)), "too-large");
}
