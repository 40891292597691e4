//! The ready-made loader of a game whose scripts are files.

use evrecomp::input::{Evidence, InputFile, Loader, LooseFiles};

const TOY: LooseFiles = LooseFiles { extension: "toy", magic: b"TOY" };

#[test]
fn a_magic_alone_claims_only_a_file_that_was_named() {
    for (name, named, head, expected) in [
        ("a.TOY", false, "TOY1", Evidence::Content),
        ("a.toy", false, "junk", Evidence::Name),
        ("a.txt", false, "TOY STORY", Evidence::None),
        ("a.bin", true, "TOY1", Evidence::Content),
        ("a.bin", true, "junk", Evidence::None),
    ] {
        let (path, extras) = (name.into(), Default::default());
        let mut file = InputFile { path, size: 4, named, assembled: None, extras };
        assert_eq!(TOY.recognise(&mut file, head.as_bytes()), expected, "{name}: {head}");
    }
}
