//! A game as one crate or, if it is large, as shards behind a facade.

use std::fmt::Write;
use std::num::NonZeroUsize;

use super::runtime::{PRIVATE_COPY, RUNTIME, attribute_copy, private_copy};
use super::spool::module_path;
use super::{Files, GENERATED, RuntimeCrate, game_function, heading, manifest, scripts_table};
use crate::Game;
use crate::emit::ALLOWED_LINTS;
use crate::pipeline::{Compilation, Unit};

/// The most bytecode for an average shard. rustc needs about 0.3 GB for this much.
const SHARD_BYTES: usize = 300 << 10;

/// Begins each Rust file. Unlike a `rustfmt.toml`, it holds whichever configuration a port names.
const SKIP_FORMATTING: &str = "#![cfg_attr(rustfmt, rustfmt::skip)]";

/// Where a written crate has its game's own runtime, and what it exports that as.
const MACHINE: &str = "machine";

/// A power of two, so that it seldom changes as a game is edited.
pub fn default_shards(compilation: &Compilation) -> NonZeroUsize {
    let bytes: usize = compilation.units.iter().map(|unit| unit.bytes).sum();
    NonZeroUsize::new(bytes.div_ceil(SHARD_BYTES).next_power_of_two()).unwrap_or(NonZeroUsize::MIN)
}

#[derive(Clone, Debug)]
pub enum Runtime {
    /// A copy of this version's runtime goes into the crate's folder.
    Copied,
    /// The runtime lies at this path, which is absolute or starts from the crate's folder.
    At(String),
    /// The runtime and the game's own lie in this folder, each under its name. The path starts
    /// from the crate's folder.
    Beside(&'static str),
}

#[derive(Clone, Debug)]
pub struct Package {
    /// A name that [`check_crate_name`](super::check_crate_name) accepts.
    pub name: String,
    pub shards: NonZeroUsize,
    pub runtime: Runtime,
    /// The text of the module `patches`.
    pub patches: Option<String>,
}

impl Package {
    /// The crate as a workspace of its own, which Cargo can build below the root of another.
    pub fn standalone_files(&self, compilation: Compilation) -> Files {
        let mut files = self.files(compilation);
        let workspace = "\n[workspace]\nexclude = [\"runtime\"]\n";
        files.entry("Cargo.toml".into()).or_default().push_str(workspace);
        files
    }

    pub fn files(&self, compilation: Compilation) -> Files {
        let Compilation { game, units, mut constants } = compilation;
        let mut files = match self.runtime {
            Runtime::Copied => private_copy(&self.member("runtime")),
            Runtime::At(_) | Runtime::Beside(_) => Files::new(),
        };
        let mut exports = "/// The runtime that this code was generated for.\n\
                           pub use ::evrecomp_runtime as runtime;\n"
            .to_owned();
        if let Ok(own @ RuntimeCrate { name, .. }) = game.tool() {
            _ = writeln!(
                exports,
                "/// The game's types and its `Host`.\npub use ::{name} as {MACHINE};"
            );
            if !matches!(self.runtime, Runtime::Beside(_)) {
                let copy = own.copy(&self.member(MACHINE), &self.runtime_dependency("../"));
                files.extend(
                    copy.into_iter().map(|(path, text)| (format!("{MACHINE}/{path}"), text)),
                );
            }
        }
        let uses_attribute = self.patches_use_attribute() || use_attribute(&units);
        if uses_attribute {
            files.extend(attribute_copy(&self.member("script")));
        }
        if !constants.is_empty() {
            constants.insert_str(0, "\n#[allow(unused_imports)]\nuse ::evrecomp_runtime;\n");
        }
        let (dependencies, items) = match self.shards.get() {
            1 => {
                add_code(&mut files, "", game, units);
                let (game, patches) =
                    (game_function(game, "&code::SCRIPTS"), self.add_patches(&mut files, ""));
                (
                    self.attribute("", uses_attribute),
                    format!("mod code;\n\n{game}{constants}{patches}"),
                )
            }
            _ => self.add_shards(&mut files, game, units, &constants),
        };
        let about = format!("The scripts of {game}, recompiled.");
        files.insert("src/lib.rs".into(), library(&about, &format!("{exports}\n{items}")));
        let manifest =
            self.manifest(game, &self.name, "", &dependencies) + &manifest::features(RUNTIME);
        files.insert("Cargo.toml".into(), manifest);
        // Sharing the first line keeps the line numbers of the user's patch file.
        for (_, text) in files.iter_mut().filter(|(path, _)| path.ends_with(".rs")) {
            *text = format!("{SKIP_FORMATTING} {text}");
        }
        files
    }

    /// Whether or not the configuration names a `#[script]`, the file has to compile.
    fn patches_use_attribute(&self) -> bool {
        self.patches.as_ref().is_some_and(|text| text.contains("evrecomp_script"))
    }

    /// The dependency on the copy of `#[script]`, if it `is_used`.
    fn attribute(&self, up: &str, is_used: bool) -> String {
        let line =
            manifest::dependency("evrecomp-script", &self.member("script"), &format!("{up}script"));
        if is_used { line } else { String::new() }
    }

    /// Puts the patch file into the crate in `folder`, and returns the item that takes it in.
    fn add_patches(&self, files: &mut Files, folder: &str) -> &'static str {
        let Some(patches) = &self.patches else { return "" };
        files.insert(format!("{folder}src/patches.rs"), patches.clone());
        "\n/// The hand-written patches and hooks.\npub mod patches;\n"
    }

    /// The package name of a crate inside this one's folder.
    fn member(&self, part: &str) -> String {
        format!("{}_{part}", self.name)
    }

    /// Adds the member crates, and returns the facade's dependencies and items.
    fn add_shards(
        &self,
        files: &mut Files,
        game: Game,
        units: Vec<Unit>,
        common: &str,
    ) -> (String, String) {
        let dependency =
            |alias: &str, path: &str| manifest::dependency(alias, &self.member(alias), path);
        let (mut dependencies, mut items, mut tables) =
            (String::new(), String::new(), String::new());
        let (mut shard_dependencies, mut imports) = (String::new(), "");
        if !common.is_empty() {
            files.insert(
                "common/Cargo.toml".into(),
                self.manifest(game, &self.member("common"), "../", ""),
            );
            files.insert(
                "common/src/lib.rs".into(),
                library("What all shards share.", common.trim_start()),
            );
            (dependencies, items) =
                (dependency("common", "common"), "pub use common::*;\n\n".into());
            (shard_dependencies, imports) = (
                dependency("common", "../../common"),
                "#[allow(unused_imports)]\nuse common::*;\n\n",
            );
        }
        // A crate of their own, so that an edit rebuilds only the shards that call them.
        if self.patches.is_some() {
            let needed = (!common.is_empty()).then(|| dependency("common", "../common"));
            let needed =
                needed.unwrap_or_default() + &self.attribute("../", self.patches_use_attribute());
            let item = self.add_patches(files, "own/");
            files.insert(
                "own/Cargo.toml".into(),
                self.manifest(game, &self.member("own"), "../", &needed),
            );
            files.insert(
                "own/src/lib.rs".into(),
                library("The port's own code.", &format!("{imports}{}", item.trim_start())),
            );
            dependencies += &dependency("own", "own");
            items += "pub use own::patches;\n\n";
        }
        let mut shards = std::collections::BTreeMap::<_, Vec<_>>::new();
        units
            .into_iter()
            .for_each(|unit| shards.entry(unit.shard(self.shards)).or_default().push(unit));
        for (index, units) in shards {
            let (alias, folder) = (format!("shard_{index:03}"), format!("shards/{index:03}"));
            let mut needed =
                shard_dependencies.clone() + &self.attribute("../../", use_attribute(&units));
            let mut imports = imports.to_owned();
            if self.patches.is_some() && units.iter().any(|unit| unit.is_patched) {
                needed += &dependency("own", "../../own");
                imports += "#[allow(unused_imports)]\nuse own::patches;\n\n";
            }
            let manifest = self.manifest(game, &self.member(&alias), "../../", &needed);
            let shard = format!("{imports}mod code;\n\npub use code::SCRIPTS;\n");
            files.insert(format!("{folder}/Cargo.toml"), manifest);
            files.insert(
                format!("{folder}/src/lib.rs"),
                library("A shard of the game's scripts.", &shard),
            );
            add_code(files, &format!("{folder}/"), game, units);
            dependencies.push_str(&dependency(&alias, &folder));
            _ = write!(tables, "\n        &{alias}::SCRIPTS,");
        }
        (dependencies, items + &game_function(game, &(tables + "\n    ")))
    }

    /// `up` leads from the manifest's folder to the facade's.
    fn manifest(&self, game: Game, name: &str, up: &str, dependencies: &str) -> String {
        let own = game.tool().map(|RuntimeCrate { name, .. }| match self.runtime {
            Runtime::Beside(folder) => {
                manifest::dependency(name, name, &format!("{up}{folder}/{name}"))
            }
            _ => manifest::dependency(name, &self.member(MACHINE), &format!("{up}{MACHINE}")),
        });
        manifest::library(
            name,
            &(self.runtime_dependency(up) + &own.unwrap_or_default() + dependencies),
        )
    }

    fn runtime_dependency(&self, up: &str) -> String {
        let (package, path) = match &self.runtime {
            Runtime::Copied => (self.member("runtime"), format!("{up}{PRIVATE_COPY}")),
            Runtime::At(path) if std::path::Path::new(path).is_absolute() => {
                (RUNTIME.into(), path.clone())
            }
            Runtime::At(path) => (RUNTIME.into(), format!("{up}{path}")),
            Runtime::Beside(folder) => (RUNTIME.into(), format!("{up}{folder}/{RUNTIME}")),
        };
        manifest::dependency(RUNTIME, &package, &path)
    }
}

fn use_attribute(units: &[Unit]) -> bool {
    units.iter().any(|unit| unit.module.uses_attribute)
}

fn library(about: &str, items: &str) -> String {
    format!(
        "// {GENERATED}\n\n//! {about}\n#![no_std]\n#![forbid(unsafe_code)]\n{ALLOWED_LINTS}\n{items}"
    )
}

fn add_code(files: &mut Files, folder: &str, game: Game, units: Vec<Unit>) {
    let modules: String = units.iter().map(|unit| format!("mod {};\n", unit.name)).collect();
    let table = scripts_table(game, units.iter());
    files.insert(format!("{folder}src/code.rs"), format!("// {GENERATED}\n\n{modules}\n{table}"));
    for unit in units {
        let text = format!("// {GENERATED}\n{}\n{}", heading(&unit), unit.module.text);
        files.insert(format!("{folder}{}", module_path(&unit)), text);
    }
}
