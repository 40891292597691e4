//! A game as a crate that stands alone or, if it is large, as a workspace of shards behind a facade.

use std::fmt::Write;
use std::num::NonZeroUsize;

use super::{Files, GENERATED, game_function, heading, scripts_table};
use crate::Game;
use crate::compile::{Compilation, Unit};
use crate::emit::ALLOWED_LINTS;

/// The most bytecode for an average shard. rustc needs about 0.3 GB for this much.
const SHARD_BYTES: usize = 300 << 10;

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
}

#[derive(Clone, Debug)]
pub struct Package {
    /// A valid name for a crate.
    pub name: String,
    pub shards: NonZeroUsize,
    pub runtime: Runtime,
    /// The text of the module `patches`.
    pub patches: Option<String>,
}

impl Package {
    pub fn files(&self, compilation: Compilation) -> Files {
        let Compilation { game, units, constants, .. } = compilation;
        let mut files = Files::new();
        if let Runtime::Copied = self.runtime {
            files.extend(
                runtime_files().into_iter().map(|(path, text)| (format!("runtime/{path}"), text)),
            );
        }
        let mut common = constants;
        if let Some(patches) = &self.patches {
            common.push_str("\n/// The hand-written patches and hooks.\npub mod patches;\n");
            let folder = if self.shards.get() == 1 { "" } else { "common/" };
            files.insert(format!("{folder}src/patches.rs"), patches.clone());
        }
        let (dependencies, items) = match self.shards.get() {
            1 => {
                add_code(&mut files, "", game, units);
                (
                    String::new(),
                    format!(
                        "{ALLOWED_LINTS}mod code;\n\n{}{common}",
                        game_function(game, "&code::SCRIPTS")
                    ),
                )
            }
            _ => self.add_shards(&mut files, game, units, &common),
        };
        let about = format!("The scripts of {game}, recompiled.");
        let runtime = "/// The runtime that this code was generated for.\npub use evrecomp_runtime as runtime;\n";
        files.insert("src/lib.rs".into(), library(&about, &format!("{runtime}\n{items}")));
        let workspace = "\n[workspace]\nexclude = [\"runtime\"]\n\n\
                         # The shards keep all cores busy; splitting each again would only add work.\n\
                         [profile.release]\ncodegen-units = 1\n";
        files.insert("Cargo.toml".into(), self.manifest(&self.name, "", &dependencies) + workspace);
        files
    }

    /// Adds the member crates, and returns the facade's dependencies and items.
    fn add_shards(
        &self,
        files: &mut Files,
        game: Game,
        units: Vec<Unit>,
        common: &str,
    ) -> (String, String) {
        let dependency = |alias: &str, path: &str| {
            format!("{alias} = {{ package = \"{}_{alias}\", path = \"{path}\" }}\n", self.name)
        };
        let (mut dependencies, mut items, mut tables) =
            (String::new(), String::new(), String::new());
        let (mut shard_dependencies, mut imports) = (String::new(), "");
        if !common.is_empty() {
            files.insert(
                "common/Cargo.toml".into(),
                self.manifest(&format!("{}_common", self.name), "../", ""),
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
        let mut shards = std::collections::BTreeMap::<_, Vec<_>>::new();
        units
            .into_iter()
            .for_each(|unit| shards.entry(unit.shard(self.shards)).or_default().push(unit));
        for (index, units) in shards {
            let (alias, folder) = (format!("shard_{index:03}"), format!("shards/{index:03}"));
            let manifest =
                self.manifest(&format!("{}_{alias}", self.name), "../../", &shard_dependencies);
            let shard = format!("{imports}{ALLOWED_LINTS}mod code;\n\npub use code::SCRIPTS;\n");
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
    fn manifest(&self, name: &str, up: &str, dependencies: &str) -> String {
        let runtime = match &self.runtime {
            Runtime::Copied => format!("{up}runtime"),
            Runtime::At(path) if std::path::Path::new(path).is_absolute() => path.clone(),
            Runtime::At(path) => format!("{up}{path}"),
        };
        format!(
            "# {GENERATED}\n[package]\nname = \"{name}\"\nversion = \"0.0.0\"\nedition = \"2024\"\npublish = false\n\n\
             [lib]\ntest = false\ndoctest = false\n\n\
             [dependencies]\nevrecomp-runtime = {{ path = {}, version = \"={}\" }}\n{dependencies}",
            toml::Value::from(runtime),
            env!("CARGO_PKG_VERSION"),
        )
    }
}

fn library(about: &str, items: &str) -> String {
    format!("// {GENERATED}\n\n//! {about}\n#![no_std]\n#![forbid(unsafe_code)]\n\n{items}")
}

fn add_code(files: &mut Files, folder: &str, game: Game, units: Vec<Unit>) {
    let modules: String = units.iter().map(|unit| format!("mod {};\n", unit.name)).collect();
    let table = scripts_table(game, units.iter());
    files.insert(format!("{folder}src/code.rs"), format!("// {GENERATED}\n\n{modules}\n{table}"));
    for unit in units {
        let text = format!("// {GENERATED}\n{}\n{}", heading(&unit), unit.module.text);
        files.insert(format!("{folder}src/code/{}.rs", unit.name), text);
    }
}

/// The runtime as a crate that needs no workspace.
pub fn runtime_files() -> Files {
    let mut files = embedded_files(&evrecomp_runtime::SOURCE, "src/");
    files.insert(
        "Cargo.toml".into(),
        include_str!("runtime.toml").replace("VERSION", env!("CARGO_PKG_VERSION")),
    );
    files
}

/// The text files of an embedded folder, with `prefix` before each path.
pub fn embedded_files(folder: &include_dir::Dir<'_>, prefix: &str) -> Files {
    let own = folder.files().filter_map(|file| {
        let path = file.path().to_str()?.replace('\\', "/");
        Some((format!("{prefix}{path}"), file.contents_utf8()?.to_owned()))
    });
    own.chain(folder.dirs().flat_map(|inner| embedded_files(inner, prefix))).collect()
}
