//! The source of a driver program: its games, the crates that they need, and their manifests.

use std::collections::BTreeMap;

use include_dir::Dir;
use toml::{Table, Value};

use crate::output::{Files, Package, Runtime, default_shards, embedded_files, runtime_files};
use crate::pipeline::Compilation;
use crate::{Error, Game, Tool};

const RUNTIME: &str = "evrecomp-runtime";

/// What every program has, besides the runtime as `evrecomp build` writes it.
static SHARED: [Crate; 2] = [
    Crate { manifest: evrecomp_common::MANIFEST, source: &evrecomp_common::SOURCE, features: &[] },
    Crate {
        manifest: evrecomp_headless::MANIFEST,
        source: &evrecomp_headless::SOURCE,
        features: &[],
    },
];

/// The tool by which a game says how a driver program runs it.
pub struct Linkage {
    /// The path of a `fn(Game, Request) -> Served`, which is given the compiled game.
    pub entry: &'static str,
    /// The crates of that function and of the game's runtime, unless they are evrecomp's own.
    pub crates: &'static [Crate],
}

impl Tool for Linkage {
    const NAME: &'static str = "way to run its compiled code";
}

/// A library that is embedded as source.
pub struct Crate {
    /// Its `Cargo.toml`. It may inherit from a workspace only the dependencies that are in the
    /// program too.
    pub manifest: &'static str,
    /// Its `src` folder.
    pub source: &'static Dir<'static>,
    /// The features that a driver needs.
    pub features: &'static [&'static str],
}

/// The source of a program with its own `main`.
#[derive(Clone, Debug, Default)]
pub struct Program {
    /// The crates of games, by name.
    games: Vec<(String, Game, Files)>,
    /// The program's `src` folder.
    pub sources: Files,
    /// Further lines for `[dependencies]`.
    pub dependencies: String,
}

impl Program {
    /// Adds a game as the crate `name`, just as `evrecomp build` would write it.
    pub fn add_game(&mut self, name: &str, compilation: Compilation) {
        let (runtime, shards) = (format!("../../{RUNTIME}"), default_shards(&compilation));
        let package =
            Package { name: name.into(), shards, runtime: Runtime::At(runtime), patches: None };
        self.games.push((name.into(), compilation.game, package.files(compilation)));
    }

    /// Makes this the program that serves requests about its games, by the order of their adding.
    pub fn serve(mut self) -> Result<Program, Error> {
        let mut main = "fn main() -> std::process::ExitCode {\n".to_owned();
        main += "    evrecomp_headless::driver::main(&[\n";
        for (name, game, _) in &self.games {
            let Linkage { entry, .. } = game.tool()?;
            main += &format!("        |request| {entry}({name}::game(), request),\n");
        }
        self.sources.insert("src/main.rs".into(), main + "    ])\n}\n");
        Ok(self)
    }

    /// Every crate of a build, by its folder.
    pub(super) fn folders(self) -> Result<Vec<(String, Files)>, Error> {
        let mut libraries = read(&SHARED)?;
        let (mut folders, mut games) = (vec![(RUNTIME.to_owned(), runtime_files())], String::new());
        for (name, game, mut files) in self.games {
            let own = read(game.tool().map_or(&[], |linkage: &Linkage| linkage.crates))?;
            for (path, text) in files.iter_mut().filter(|file| file.0.ends_with("Cargo.toml")) {
                let root = "../".repeat(2 + path.matches('/').count());
                text.extend(own.keys().map(|name| dependency(name, &root, &[])));
            }
            libraries.extend(own);
            games += &dependency(&name, "../games/", &[]);
            folders.push((format!("games/{name}"), files));
        }
        let mut manifest = header("evrecomp-driver", "2024")
            + &format!("\n[workspace]\n\n[dependencies]\n{}{games}", self.dependencies)
            + &dependency(RUNTIME, "../", &[]);
        for (name, (library, original)) in &libraries {
            manifest += &dependency(name, "../", library.features);
            let is_here = |name: &str| name == RUNTIME || libraries.contains_key(name);
            let mut files = embedded_files(library.source, "src/");
            files.insert("Cargo.toml".into(), relocated(name, original, is_here)?);
            folders.push((name.clone(), files));
        }
        let mut driver = self.sources;
        driver.insert("Cargo.toml".into(), manifest);
        folders.push(("driver".into(), driver));
        Ok(folders)
    }
}

/// Each crate and its manifest, by name.
fn read(crates: &[Crate]) -> Result<BTreeMap<String, (&Crate, Table)>, Error> {
    let named = crates.iter().map(|library| {
        let manifest: Table = library.manifest.parse().ok()?;
        Some((manifest.get("package")?.get("name")?.as_str()?.into(), (library, manifest)))
    });
    let broken = || Error::Driver("a manifest of the game's runtime names no package".into());
    named.collect::<Option<_>>().ok_or_else(broken)
}

fn header(name: &str, edition: &str) -> String {
    format!("[package]\nname = \"{name}\"\nedition = \"{edition}\"\n")
}

fn dependency(name: &str, parent: &str, features: &[&str]) -> String {
    let features = Value::from(features.to_vec());
    format!("\n[dependencies.{name}]\npath = \"{parent}{name}\"\nfeatures = {features}\n")
}

/// A library's manifest for a place outside its workspace, beside the crates for which `is_here`.
fn relocated(
    name: &str,
    original: &Table,
    is_here: impl Fn(&str) -> bool,
) -> Result<String, Error> {
    let mut kept = original.clone();
    kept.retain(|key, _| matches!(key, "dependencies" | "features"));
    for (alias, needed) in
        kept.get_mut("dependencies").and_then(Value::as_table_mut).into_iter().flatten()
    {
        let package = needed.get("package").and_then(Value::as_str).unwrap_or(alias).to_owned();
        if is_here(&package) {
            let mut table = needed.as_table().cloned().unwrap_or_default();
            table.retain(|key, _| {
                matches!(key, "package" | "features" | "default-features" | "optional")
            });
            table.insert("path".into(), format!("../{package}").into());
            *needed = table.into();
        } else if needed.get("workspace").is_some() {
            return Err(Error::Driver(format!(
                "{name} inherits `{alias}` from a workspace that a driver does not have\n  \
                 help: give its version in the manifest of {name}"
            )));
        }
    }
    let edition = original["package"].get("edition").and_then(Value::as_str);
    Ok(format!("{}\n{kept}", header(name, edition.unwrap_or("2024"))))
}

#[test]
fn a_manifest_leaves_its_workspace() {
    let moved = |dependencies: &str| {
        let text = format!("[package]\nedition = '2021'\n[lints]\n[dependencies]\n{dependencies}");
        relocated("toy", &text.parse().unwrap(), |name| name == "near")
    };
    let found = moved("far = '1'\nnear = { git = 'x', features = ['a'] }").unwrap();
    let expected = "package = { name = 'toy', edition = '2021' }\n\
                    dependencies = { far = '1', near = { path = '../near', features = ['a'] } }";
    assert_eq!(found.parse::<Table>(), expected.parse());
    assert!(moved("far.workspace = true").unwrap_err().to_string().contains("inherits `far`"));
    assert!(Program::default().folders().is_ok());
}
