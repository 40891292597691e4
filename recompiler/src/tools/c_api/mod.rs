//! The C interface of a written crate: `include/NAME.h`, and the crate `c` that builds the library.
//!
//! That crate is the game's glue, which is safe Rust, over a copy of [`evrecomp_boundary`].

mod api;
mod describe;
mod header;
mod rust;

pub use api::{Api, Constant, Field, Item, Shape, Type, Value};
pub use describe::{CType, c_name, enumeration};
pub(crate) use describe::{interface, own_types};
pub use rust::{rust_name, rust_types};

use crate::emit::Meaning;
use crate::game::GameData;
use crate::output::{Files, GENERATED, manifest};
use crate::symbols::{Kind, Symbols};
use crate::{Diagnostic, Tool};

/// The manifest of the library, from the written crate's folder.
pub const MANIFEST: &str = "c/Cargo.toml";

/// A game's part in the C interface.
pub trait CApi: Sync {
    /// Its types, functions and constants.
    fn api(&self) -> Api;

    /// What the functions take for a number that the configuration names.
    fn number(&self, _kind: Kind, id: u32) -> Value {
        Value::Decimal(id)
    }

    /// What C calls the script with this name by.
    fn script(&self, _data: &GameData, name: &str) -> Value {
        Value::Text(name.into())
    }
}

impl Tool for dyn CApi {
    const NAME: &'static str = "C interface";
}

/// What begins the names in the header of the crate `name`.
fn prefix(name: &str) -> String {
    name.replace('-', "_")
}

/// The header of the crate `name`, from its folder.
pub fn header_path(name: &str) -> String {
    format!("include/{}.h", prefix(name))
}

/// What the linker calls the library of the crate `name`.
pub fn library_name(name: &str) -> String {
    format!("{}_c", prefix(name))
}

/// The files to write beside those of the crate `name`.
pub fn files(name: &str, data: &GameData, symbols: &Symbols) -> Result<Files, Diagnostic> {
    let tool = data.game.tool::<dyn CApi>()?;
    let mut api = tool.api();
    for (module, constants) in data.game.names(symbols).meanings() {
        let constant = |(name, meaning): (&str, &Meaning)| match meaning {
            &Meaning::Number(kind, id) => Constant::new(module, name, tool.number(kind, id)),
            Meaning::Script(script) => Constant::new(module, name, tool.script(data, script)),
        };
        let heading = format!("The {module} that the configuration names.");
        api.constants.push((heading, constants.map(constant).collect()));
    }
    let mut files = boundary(name);
    files.extend(library(name, &api));
    files.insert(header_path(name), header::header(data.game, &prefix(name), &api));
    Ok(files)
}

/// The copy is named after the crate, since a build cannot hold two local packages of one name.
fn boundary(name: &str) -> Files {
    let sources = evrecomp_boundary::SOURCE.iter();
    let sources = sources.map(|&(path, text)| (format!("c/boundary/src/{path}"), text.into()));
    let manifest = manifest::library(&format!("{name}_boundary"), "");
    sources.chain([("c/boundary/Cargo.toml".into(), manifest)]).collect()
}

fn library(name: &str, api: &Api) -> Files {
    let dependencies =
        manifest::dependency("evrecomp-boundary", &format!("{name}_boundary"), "boundary")
            + &manifest::dependency("scripts", name, "..");
    // It is a workspace of its own, so that it builds wherever it lies.
    let manifest = manifest::library(&library_name(name), &dependencies).replacen(
        "[lib]\n",
        "[lib]\ncrate-type = [\"staticlib\", \"cdylib\", \"rlib\"]\n",
        1,
    ) + "\n[features]\ndefault = [\"scripts/interpreter\", \"scripts/save\"]\n\n[workspace]\n";
    let modules: String = api.glue.iter().map(|(module, _)| format!("mod {module};\n")).collect();
    let (prefix, built) = (prefix(name), &api.built);
    let root = format!(
        "//! The functions that `../include/{prefix}.h` declares.\n\
         #![forbid(unsafe_code)]\n#![allow(clippy::all, non_snake_case)]\n\n\
         macro_rules! prefix {{\n    () => {{ {prefix:?} }};\n}}\n\n\
         mod built;\n{modules}\nuse evrecomp_boundary::interface;\n\n\
         evrecomp_boundary::export_last_error!();\n"
    );
    let built = format!(
        "//! What the glue needs of this build.\n#![allow(dead_code, unused_imports)]\n\n\
         use std::ffi::c_void;\n\nuse evrecomp_boundary::{{Bool, Boxed, Char}};\n\
         pub use scripts::{{game, runtime}};\n{built}"
    );
    let sources = [("lib", &*root), ("built", &built)].into_iter().chain(api.glue.iter().copied());
    let source =
        |(module, text)| (format!("c/src/{module}.rs"), format!("// {GENERATED}\n\n{text}"));
    sources.map(source).chain([(MANIFEST.into(), manifest)]).collect()
}
