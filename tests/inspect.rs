//! `show`, `xref`, `check` and `report`.

mod support;

mod inspect {
    #[cfg(unix)]
    mod browser;
    mod check;
    #[cfg(unix)]
    mod chromium;
    mod dead_ends;
    mod diff;
    mod layout;
    mod names;
    mod report;
    mod show;
    mod text;
    mod warnings;
    mod xref;
}

use std::fs;
use std::path::Path;

use serde_json::Value;
use tempfile::TempDir;

/// A folder with these files.
fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    folder
}

/// Runs `evrecomp COMMAND INPUT ARGUMENTS`, which must succeed.
fn ask(command: &str, input: impl AsRef<Path>, arguments: &[&str]) -> String {
    support::succeed(support::evrecomp().arg(command).arg(input.as_ref()).args(arguments))
}

/// The message with which such a command fails.
fn refusal(command: &str, input: impl AsRef<Path>, arguments: &[&str]) -> String {
    let finished =
        support::run(support::evrecomp().arg(command).arg(input.as_ref()).args(arguments));
    assert_eq!((finished.code, &finished.stdout[..]), (Some(1), ""), "{finished:?}");
    finished.stderr
}

/// A report in a folder of its own.
struct Site(TempDir);

impl Site {
    fn new(input: impl AsRef<Path>, options: &[&str]) -> Site {
        let site = folder(&[]);
        ask("report", input, &[&["-o", site.path().to_str().unwrap()], options].concat());
        Site(site)
    }

    fn data(&self, name: &str) -> Value {
        let text = fs::read_to_string(self.0.path().join(format!("data/{name}.js"))).unwrap();
        let json = text.strip_prefix(&format!("deliver(\"{name}\", ")).unwrap();
        serde_json::from_str(json.strip_suffix(");\n").unwrap()).unwrap()
    }
}
