//! Copies of the runtime and of `#[script]`, from the source that they embed.

use super::{Files, GENERATED, RuntimeCrate, manifest};

/// The runtime's package, and what generated code calls it.
pub const RUNTIME: &str = "evrecomp-runtime";

/// Where [`private_copy`] has the runtime itself.
pub(super) const PRIVATE_COPY: &str = "runtime/copy";

/// A later clippy will have lints that a copy cannot follow.
const UNLINTED: &str = "#![allow(clippy::all, clippy::pedantic, clippy::nursery, clippy::restriction, non_snake_case)]\n";

/// The runtime as a crate that needs no workspace.
pub fn runtime_files() -> Files {
    runtime_as(RUNTIME)
}

fn runtime_as(package: &str) -> Files {
    let mut files = embedded_files(&evrecomp_runtime::SOURCE, "src/");
    files.insert("Cargo.toml".into(), manifest::library(package, include_str!("runtime.toml")));
    files
}

/// The folder `runtime` of a written crate.
///
/// A build cannot hold two local packages of one name, so the copy is `package`, which no other
/// crate's is. Around it lies one with the runtime's usual name, for those who ask for it by path.
pub(super) fn private_copy(package: &str) -> Files {
    let mut copy = runtime_as(package);
    copy.entry("src/lib.rs".into()).or_default().insert_str(0, UNLINTED);
    let outer = [
        (
            "runtime/Cargo.toml".into(),
            manifest::library(RUNTIME, &manifest::dependency("copy", package, "copy"))
                + &manifest::features("copy"),
        ),
        (
            "runtime/src/lib.rs".into(),
            format!(
                "// {GENERATED}\n\n//! The runtime that the code beside it was generated for.\n\
                 #![no_std]\n\npub use copy::*;\n"
            ),
        ),
    ];
    copy.into_iter()
        .map(|(path, text)| (format!("{PRIVATE_COPY}/{path}"), text))
        .chain(outer)
        .collect()
}

impl RuntimeCrate {
    /// The crate as `package`. `runtime` is the line by which it depends on evrecomp's runtime.
    pub(super) fn copy(&self, package: &str, runtime: &str) -> Files {
        let source = |&(path, text): &(&str, &str)| {
            let first = if path == "lib.rs" { UNLINTED } else { "" };
            (format!("src/{path}"), format!("{first}{text}"))
        };
        let dependencies = format!("{runtime}{}\n", self.dependencies);
        let manifest = manifest::library(package, &dependencies) + &manifest::features(RUNTIME);
        self.files.iter().map(source).chain([("Cargo.toml".into(), manifest)]).collect()
    }

    /// The crate for a folder of its own name, as [`Runtime::Beside`](super::Runtime) has it.
    pub fn files_beside_the_runtime(&self) -> Files {
        self.copy(self.name, &manifest::dependency(RUNTIME, RUNTIME, &format!("../{RUNTIME}")))
    }
}

/// The manifest of the crate of `#[script]`, and then its files.
const ATTRIBUTE: &[(&str, &str)] = &evrecomp_script::source!();

/// What that crate needs, as lines of a manifest.
pub fn attribute_dependencies() -> String {
    let manifest: toml::Table = ATTRIBUTE[0].1.parse().expect("Cargo has read it");
    let needed = manifest["dependencies"].as_table().into_iter().flatten();
    needed.map(|(name, source)| format!("{name} = {source}\n")).collect()
}

/// The folder `script` of a written crate: the attribute, as `package`.
pub(super) fn attribute_copy(package: &str) -> Files {
    let copy = |&(path, text): &(&str, &str)| {
        let text = match path {
            "Cargo.toml" => manifest::library(package, &attribute_dependencies())
                .replace("[lib]\n", "[lib]\nproc-macro = true\n"),
            "src/lib.rs" => format!("{UNLINTED}{text}"),
            _ => text.into(),
        };
        (format!("script/{path}"), text)
    };
    ATTRIBUTE.iter().map(copy).collect()
}

/// The text files of an embedded folder, with `prefix` before each path.
pub fn embedded_files(folder: &include_dir::Dir<'_>, prefix: &str) -> Files {
    let own = folder.files().filter_map(|file| {
        let path = file.path().to_str()?.replace('\\', "/");
        Some((format!("{prefix}{path}"), file.contents_utf8()?.to_owned()))
    });
    own.chain(folder.dirs().flat_map(|inner| embedded_files(inner, prefix))).collect()
}
