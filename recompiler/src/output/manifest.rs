//! The manifests of a written crate, and what Cargo will make of them.
//!
//! They have no `[workspace]` and no profile. Cargo makes each path dependency below a workspace's
//! root a member, which may have neither.

use std::path::{Path, PathBuf};

use super::GENERATED;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Keywords that syn does not know, and crates and tools that a port or generated code names.
const TAKEN: &[&str] = &[
    "alloc",
    "clippy",
    "core",
    "diagnostic",
    "evrecomp",
    "evrecomp_runtime",
    "evrecomp_script",
    "gen",
    "proc_macro",
    "rustdoc",
    "rustfmt",
    "std",
    "test",
];

/// crates.io has the same limit. It leaves room for what Cargo adds to make a file's name.
const LONGEST_NAME: usize = 64;

/// Why a port could not depend on a crate of some name.
#[derive(Debug, thiserror::Error)]
pub enum UnusableName {
    #[error("use up to {LONGEST_NAME} letters, digits, `_` and `-`, with a letter first")]
    Spelling,
    #[error("Rust, Windows or evrecomp has its own use for this name; try `{0}_scripts`")]
    Taken(String),
}

pub fn check_crate_name(name: &str) -> Result<(), UnusableName> {
    let in_code = name.replace('-', "_");
    let is_word = in_code.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if !is_word || !name.starts_with(|c: char| c.is_ascii_alphabetic()) || name.len() > LONGEST_NAME
    {
        return Err(UnusableName::Spelling);
    }
    let is_device = matches!(
        name.to_ascii_lowercase().as_bytes(),
        b"aux"
            | b"con"
            | b"nul"
            | b"prn"
            | [b'c', b'o', b'm', b'1'..=b'9']
            | [b'l', b'p', b't', b'1'..=b'9']
    );
    if is_device || TAKEN.contains(&&*in_code) || syn::parse_str::<syn::Ident>(&in_code).is_err() {
        return Err(UnusableName::Taken(name.into()));
    }
    Ok(())
}

/// The manifest of a library, up to and with its dependencies. A port's tools find nothing to test.
pub(crate) fn library(name: &str, dependencies: &str) -> String {
    format!(
        "# {GENERATED}\n[package]\nname = \"{name}\"\nversion = \"{VERSION}\"\nedition = \"2024\"\n\
         publish = false\n\n[lib]\ntest = false\ndoctest = false\n\n[dependencies]\n{dependencies}"
    )
}

/// The line that makes the package at `path` a dependency, called `alias`.
pub(crate) fn dependency(alias: &str, package: &str, path: &str) -> String {
    let renamed =
        if alias == package { String::new() } else { format!("package = \"{package}\", ") };
    let path = toml::Value::from(path);
    format!("{alias} = {{ {renamed}path = {path}, version = \"={VERSION}\" }}\n")
}

/// The table that passes the runtime's features on to the dependency `alias`.
pub(super) fn features(alias: &str) -> String {
    format!("\n[features]\ninterpreter = [\"{alias}/interpreter\"]\nsave = [\"{alias}/save\"]\n")
}

/// The manifest of the workspace that Cargo will take a crate in `folder` to belong to.
pub fn workspace_around(folder: &Path) -> Option<PathBuf> {
    // As Cargo does, this goes by the path's spelling and follows no link.
    let mut normal = PathBuf::new();
    for part in std::path::absolute(folder).ok()?.components() {
        match part {
            std::path::Component::ParentDir => _ = normal.pop(),
            part => normal.push(part),
        }
    }
    normal.ancestors().skip(1).find_map(|root| {
        let manifest = root.join("Cargo.toml");
        let table: toml::Table = std::fs::read_to_string(&manifest).ok()?.parse().ok()?;
        let workspace = table.get("workspace")?;
        let is_under = |key| {
            let listed = workspace.get(key).and_then(toml::Value::as_array).into_iter().flatten();
            listed.filter_map(toml::Value::as_str).any(|path| normal.starts_with(root.join(path)))
        };
        (is_under("members") || !is_under("exclude")).then_some(manifest)
    })
}
