//! The fixtures and game data beside the checkout.

use std::fs;
use std::path::Path;

use evrecomp::games::evd::input::Places;
use serde_json::Value;

use crate::support::{evrecomp, shared, succeed};
use crate::{built, codes, confined, contents, folder, load, pack};

fn json(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

fn rows<'a>(value: &'a Value, key: &str) -> &'a [Value] {
    value[key].as_array().filter(|rows| !rows.is_empty()).unwrap()
}

fn file(root: &Path, name: &Value) -> Vec<u8> {
    fs::read(root.join(name.as_str().unwrap())).unwrap()
}

fn padded_payload(root: &Path, leaf: &Value) -> Vec<u8> {
    let mut bytes = file(root, &leaf["payload"]);
    bytes.resize(leaf["size"].as_u64().unwrap() as usize, 0);
    bytes
}

/// Only scripts are unpacked, so this puts 32 literal bytes of one in front of the block's tokens.
fn assert_unpacks_to(block: &[u8], data: &[u8]) {
    let (mode, head) = (block[3], pack::script_with(1, &[0, 0]));
    let unit = if mode == 3 { 2 } else { 1 };
    let literals = head.chunks(8 * unit * unit).flat_map(|run| [&vec![0xFF; unit], run].concat());
    let body: Vec<_> = literals.chain(block[16..].iter().copied()).collect();
    let loaded = load(folder(&[("a.slz", &pack::block(mode, &body, 32 + data.len(), 0))]));
    assert_eq!(contents(&loaded), [("a", &[&head, data].concat()[..])]);
}

#[test]
fn every_container_unpacks_as_the_manifest_says() {
    let Some(root) = shared("corpus/radiata-disc") else { return };
    for container in rows(&json(&root.join("manifest.json")), "containers") {
        let name = container["file"].as_str().unwrap();
        let leaves = rows(container, "leaves").iter().filter(|leaf| leaf["kind"] == "evd");
        let scripts: Vec<_> =
            leaves.map(|l| (l["path"].as_str().unwrap(), padded_payload(&root, l))).collect();
        if scripts.is_empty() {
            assert_eq!(codes(&crate::refusal(root.join(name))), ["no-scripts"]);
            let data = padded_payload(&root, &container["leaves"][0]);
            assert_unpacks_to(&file(&root, &container["file"]), &data);
            continue;
        }
        let loaded = load(root.join(name));
        assert_eq!(loaded.diagnostics, [], "{name}");
        let by_name: std::collections::HashMap<_, _> = contents(&loaded).into_iter().collect();
        let found: Vec<_> = Places::of(&loaded.data)
            .contained
            .iter()
            .map(|s| (&*s.path, by_name[s.name()].to_vec()))
            .collect();
        assert_eq!(found, scripts, "{name}");
    }
}

#[test]
fn the_image_and_the_folder_give_the_listed_scripts() {
    let Some(root) = shared("corpus/radiata-disc") else { return };
    let (disc, scratch) = (root.join("disc"), folder(&[]));
    let (layout, image) = (json(&disc.join("layout.json")), scratch.path().join("disc.iso"));
    let piece =
        |extent: &Value| (extent["lba"].as_u64().unwrap() * 2048, file(&disc, &extent["file"]));
    let pieces: Vec<_> = rows(&layout, "extents").iter().map(piece).collect();
    pack::sparse(&image, layout["image_size"].as_u64().unwrap(), &pieces);

    let manifest = json(&root.join("manifest.json"));
    let listed = rows(&manifest, "disc_scripts");
    assert_eq!(listed.len(), 43);
    for input in [&image, &disc.join("extracted")] {
        let loaded = load(input);
        assert_eq!(codes(&loaded.diagnostics), ["no-address"; 11]);
        assert_eq!((Places::of(&loaded.data).contained.len(), loaded.data.sources.len()), (43, 43));
        for (found, expected) in Places::of(&loaded.data).contained.iter().zip(listed) {
            assert_eq!(expected["path"], found.path);
            assert_eq!(expected["name"], found.path_name);
            assert_eq!(expected["start_name"].as_str(), found.start_name.as_deref());
            assert!(contents(&loaded).contains(&(found.name(), &padded_payload(&root, expected))));
        }
    }
    assert!(succeed(confined(200).arg("list").arg(&image)).contains("43 scripts"));
}

#[test]
fn paths_of_a_real_disc_get_their_start_names() {
    let Some(manifest) = shared("corpus/radiata-disc/manifest.json") else { return };
    for row in rows(&json(&manifest), "start_names") {
        let path = row["path"].as_str().unwrap();
        let (entry, steps) = path.split_once('/').unwrap();
        let wrap = |inner: Vec<u8>, step: &str| match step.strip_prefix('z') {
            Some(block) => {
                [pack::slz(b"other").repeat(block.parse().unwrap()), pack::slz(&inner)].concat()
            }
            None => pack::kods(&[(step.parse().unwrap(), &inner)]),
        };
        let bytes = steps.rsplit('/').fold(pack::script(1), wrap);
        let loaded =
            crate::disc::load_entries(&[(5, &pack::kods(&[])), (entry.parse().unwrap(), &bytes)]);
        let found = &Places::of(&loaded.data).contained[0];
        assert_eq!(found.path, path);
        assert_eq!(found.start_name.as_deref(), row["start_name"].as_str(), "{path}");
    }
}

#[test]
fn the_dos_pair_holds_the_amiga_records() {
    let Some(root) = shared("corpus/mm2") else { return };
    let (amiga, dos) = (load(root.join("event.dat")), load(root.join("dos")));
    assert_eq!([amiga.data.release, dos.data.release], [None, Some("dos")]);
    assert!(!amiga.has_errors() && !dos.has_errors());
    assert_eq!(contents(&amiga).len(), 71);
    assert!(contents(&amiga) == contents(&dos));
}

#[test]
fn the_dos_pair_builds_the_same_code_as_the_amiga_file() {
    let Some(root) = shared("corpus/mm2") else { return };
    // Without the files of names, of which the DOS folder lacks one.
    let code = |files: &[&str], release: &str| {
        let alone = folder(&[]);
        for file in files.iter().map(|file| root.join(file)) {
            fs::copy(&file, alone.path().join(file.file_name().unwrap())).unwrap();
        }
        let mut files = built(alone.path());
        files.retain(|path, _| path.starts_with("src/code"));
        assert_eq!(files.len(), 71);
        let text = |bytes| String::from_utf8(bytes).unwrap().replace(release, "");
        Vec::from_iter(files.into_values().map(text))
    };
    let dos = code(&["dos/EVENTSI.DAT", "dos/EVENTSO.DAT"], "Release::Dos");
    assert!(dos == code(&["event.dat"], "Release::Amiga"));
}

#[test]
#[ignore = "slow"]
fn the_dos_pair_passes_verification() {
    let Some(dos) = shared("corpus/mm2/dos") else { return };
    let mismatches = folder(&[]);
    let options = ["--min-coverage", "100", "--save"];
    succeed(evrecomp().arg("verify").arg(dos).args(options).arg(mismatches.path()));
}

#[test]
fn the_extracted_test_disc_builds_the_same_code() {
    let Some(disc) = shared("corpus/radiata-disc/disc/extracted") else { return };
    let scripts = folder(&[]);
    succeed(evrecomp().arg("extract").arg(&disc).arg("-o").arg(scripts.path()));
    assert!(built(scripts) == built(disc));
}
