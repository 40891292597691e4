//! The source of a driver program: its games, the crates that they need, and their manifests.

use std::collections::BTreeMap;

use include_dir::Dir;
use toml::{Table, Value};

use crate::output::{
    Files, Package, RUNTIME, Runtime, RuntimeCrate, attribute_dependencies, default_shards,
    embedded_files, runtime_files,
};
use crate::pipeline::Compilation;
use crate::{Error, Game, Tool};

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
    /// The crates of that function, other than evrecomp's own and the game's [`RuntimeCrate`].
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
        self.add_patched_game(name, compilation, None);
    }

    /// The same, with the text of the module `patches`.
    pub fn add_patched_game(
        &mut self,
        name: &str,
        compilation: Compilation,
        patches: Option<String>,
    ) {
        let (runtime, shards) = (Runtime::Beside("../.."), default_shards(&compilation));
        let package = Package { name: name.into(), shards, runtime, patches };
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
        let mut runtimes = BTreeMap::from([(RUNTIME.to_owned(), runtime_files())]);
        let (mut folders, mut games) = (Vec::new(), String::new());
        for (name, game, files) in self.games {
            libraries.extend(read(game.tool().map_or(&[], |linkage: &Linkage| linkage.crates))?);
            if let Ok(own @ RuntimeCrate { name, .. }) = game.tool() {
                runtimes.insert(name.to_string(), own.files_beside_the_runtime());
            }
            games += &dependency(&name, "../games/", &[]);
            folders.push((format!("games/{name}"), files));
        }
        let mut manifest = header("evrecomp-driver", "2024")
            + &format!("\n[workspace]\n\n[dependencies]\n{}{games}", self.dependencies);
        manifest.extend(runtimes.keys().map(|name| dependency(name, "../", &[])));
        for (name, (library, original)) in &libraries {
            manifest += &dependency(name, "../", library.features);
            let names = runtimes.keys().chain(libraries.keys());
            let here = |name: &str| {
                names.clone().find(|it| it.replace('-', "_") == name.replace('-', "_"))
            };
            let mut files = embedded_files(library.source, "src/");
            files.insert("Cargo.toml".into(), relocated(name, original, here)?);
            folders.push((name.clone(), files));
        }
        folders.extend(runtimes);
        // With or without `#[script]`, syn then has the same features, and nothing is built twice.
        manifest += &format!("\n[build-dependencies]\n{}", attribute_dependencies());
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

/// A library's manifest for a place outside its workspace, beside the packages that `here` finds.
fn relocated<'a>(
    name: &str,
    original: &Table,
    here: impl Fn(&str) -> Option<&'a String>,
) -> Result<String, Error> {
    let mut kept = original.clone();
    kept.retain(|key, _| matches!(key, "dependencies" | "features"));
    for (alias, needed) in
        kept.get_mut("dependencies").and_then(Value::as_table_mut).into_iter().flatten()
    {
        let package = needed.get("package").and_then(Value::as_str).unwrap_or(alias).to_owned();
        if let Some(package) = here(&package) {
            let mut table = needed.as_table().cloned().unwrap_or_default();
            table.retain(|key, _| matches!(key, "features" | "default-features" | "optional"));
            table.insert("package".into(), package.clone().into());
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
    let near = String::from("near");
    let moved = |dependencies: &str| {
        let text = format!("[package]\nedition = '2021'\n[lints]\n[dependencies]\n{dependencies}");
        relocated("toy", &text.parse().unwrap(), |name| Some(&near).filter(|&it| it == name))
    };
    let found = moved("far = '1'\nnear = { git = 'x', features = ['a'] }").unwrap();
    let expected = "package = { name = 'toy', edition = '2021' }\n\
                    dependencies = { far = '1', near = { package = 'near', path = '../near', features = ['a'] } }";
    assert_eq!(found.parse::<Table>(), expected.parse());
    assert!(moved("far.workspace = true").unwrap_err().to_string().contains("inherits `far`"));
    assert!(Program::default().folders().is_ok());
}
