//! The limits on whole files and whole games. Those inside a container are in `containers`.

use evrecomp::games::evd::input::limits;
use evrecomp::{Diagnostic, asm};

use crate::pack::{amiga, block, dos, kods, records, script, sparse, table};
use crate::{codes, folder, load, names, refusal};

fn assert_ends_with(diagnostics: &[Diagnostic], code: &str, limit: &str) {
    let last = diagnostics.last().unwrap();
    assert!(last.code == code && last.cause.contains(limit), "{last:?}");
}

#[test]
fn an_event_file_may_have_8_mib() {
    let [indoor, outdoor] = dos(&records(), usize::MAX);
    for (head, files) in [(amiga(&records()), folder(&[])), (indoor, folder(&[("o", &outdoor)]))] {
        let (path, pieces) = (files.path().join("event.dat"), [(0, head)]);
        sparse(&path, 8 << 20, &pieces);
        assert_eq!(load(&files).diagnostics, []);
        sparse(&path, (8 << 20) + 1, &pieces);
        assert_eq!(codes(&refusal(&files)), ["too-large"]);
    }
}

#[test]
fn an_oversized_assembly_file_is_refused_unread() {
    let files = folder(&[]);
    let pieces = [(0, b"evasm 1 evd\nend\n".to_vec())];
    sparse(&files.path().join("a.evasm"), asm::MAX_SOURCE_BYTES as u64 + 1, &pieces);
    assert_eq!(codes(&refusal(&files)), ["too-large"]);
}

#[test]
fn an_oversized_script_in_an_archive_costs_only_itself() {
    let (files, head) = (folder(&[]), kods(&[(0, &script(1)), (1, &script(2))]));
    let start = (head.len() - script(2).len()) as u64;
    let pieces = [(0, head)];
    sparse(&files.path().join("a.kods"), start + (16 << 20), &pieces);
    assert_eq!(names(&load(&files)), ["a_k0", "a_k1"]);
    sparse(&files.path().join("a.kods"), start + (16 << 20) + 1, &pieces);
    let loaded = load(&files);
    assert_eq!((names(&loaded), codes(&loaded.diagnostics)), (vec!["a_k0"], vec!["too-large"]));
}

#[test]
fn a_block_counts_together_with_those_around_it() {
    let inner = block(0, b"Kods", limits::UNPACKED_BYTES as usize, 0);
    // Alone it is within the limit, and fails only for lack of data.
    assert_eq!(codes(&refusal(folder(&[("a.slz", &inner)]))), ["slz"]);
    let outer = block(0, &inner, inner.len(), 0);
    assert_ends_with(&refusal(folder(&[("a.slz", &outer)])), "too-large", "64 MiB");
}

#[test]
fn a_game_may_have_256_mib_of_scripts() {
    let files = folder(&[]);
    for number in 0..16 {
        sparse(&files.path().join(format!("{number}.evd")), 16 << 20, &[(0, script(1))]);
    }
    sparse(&files.path().join("last.evd"), 24, &[(0, script(1))]);
    let refused = refusal(&files);
    assert_ends_with(&refused, "too-many", "256 MiB");
    assert!(refused[0].file.as_ref().unwrap().ends_with("last.evd"));
}

/// An archive with so many copies of `member`, each in a slot of its own.
fn copies(member: &[u8], count: u32) -> Vec<u8> {
    let starts: Vec<_> = (0..count).map(|slot| slot * member.len() as u32).collect();
    [table(0, &starts), member.repeat(count as usize)].concat()
}

#[test]
#[ignore = "slow"]
fn a_game_may_have_500_000_scripts() {
    let archive = copies(&copies(&script(1), 1000), 500);
    let refused = refusal(folder(&[("a.kods", &archive), ("last.evd", &script(1))]));
    assert_ends_with(&refused, "too-many", "500000 scripts");
    assert!(refused[0].file.as_ref().unwrap().ends_with("last.evd"));
}

#[test]
fn reading_stops_after_200_000_findings() {
    let refused = refusal(folder(&[("a.kods", &copies(&copies(b"EVD\x01", 1000), 201))]));
    assert_eq!(refused.len(), 200_001);
    assert_ends_with(&refused, "too-many", "200000 findings");
}

/// A chain of blocks that each claim 64 MiB. They count as that, but end at once.
fn claims(count: usize) -> Vec<u8> {
    block(0, b"Kods", limits::UNPACKED_BYTES as usize, 0).repeat(count)
}

#[test]
fn one_file_may_unpack_to_2_gib_however_large_it_is() {
    let refused = |count| {
        let files = folder(&[]);
        sparse(&files.path().join("a.slz"), 1 << 30, &[(0, claims(count))]);
        refusal(&files)
    };
    assert_eq!(codes(&refused(31)), ["slz"; 31]);
    assert_ends_with(&refused(32), "too-large", "2048 MiB");
}

#[test]
fn a_run_may_unpack_to_16_gib() {
    let with = |count: usize| {
        let names: Vec<_> = (0..count).map(|number| format!("a{number}.slz")).collect();
        let file = claims(1);
        refusal(folder(&Vec::from_iter(names.iter().map(|name| (&**name, &file[..])))))
    };
    assert_eq!(codes(&with(255)), ["slz"; 255]);
    assert_ends_with(&with(256), "too-large", "16 GiB");
}
