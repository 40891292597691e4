//! Hands one script over to the user: as a module of their patch file, and an entry that names it.

use std::path::{Path, PathBuf};

use evrecomp_runtime::ContentHash;
use toml_edit::{Table, value};

use super::users_file::{UsersFile, append_table};
use crate::config::Config;
use crate::emit::module_name;
use crate::game::{GameData, ScriptRef};
use crate::text::printable;
use crate::{Diagnostic, Error, pipeline};

/// What the patch file is called if the configuration names none.
const PATCH_FILE: &str = "patches.rs";

/// Where a script has gone.
#[derive(Debug)]
pub struct Ejected {
    pub patch_file: PathBuf,
    pub module: String,
}

/// Only adds to both files, so nothing that the user has written is lost. `config` is what lies at
/// `config_path`, if anything does.
pub fn eject(
    data: &GameData,
    config: &Config,
    config_path: &Path,
    script: &ScriptRef,
) -> Result<Ejected, Error> {
    refuse_patched(config, script)?;
    let name = config.symbols.script_symbol(&script.name).unwrap_or(&script.name);
    let module = Some(module_name("", name))
        .filter(|name| name != "gen" && syn::parse_str::<syn::Ident>(name).is_ok())
        .unwrap_or_else(|| module_name("script_", name));
    let patch_path = config.patch_file.clone().unwrap_or(config_path.with_file_name(PATCH_FILE));
    if config.patch_file.is_none() && !config.patches.is_empty() {
        let cause = "the configuration has patches or hooks, but does not name their file";
        let help = "add patch_file = \"PATH\" at its top, and the script is added to that file";
        return Err(Diagnostic::error("eject", cause)
            .in_file(config_path.display())
            .help(help)
            .into());
    }

    let (mut patches, mut settings) =
        (UsersFile::open(&patch_path)?, UsersFile::open(config_path)?);
    let text = module_text(&module, script, &pipeline::ejected(data, config, script)?);
    // An unedited copy is left by an eject that was interrupted, or whose entry was removed.
    if !patches.text.contains(&text) {
        let words = Vec::from_iter(patches.text.split(|c: char| !c.is_alphanumeric() && c != '_'));
        if words.windows(2).any(|pair| pair == ["mod", &module]) {
            let cause = format!("there is a module `{module}` already, which may hold your edits");
            let help = "rename or remove it, and eject the script again";
            return Err(Diagnostic::error("eject", cause)
                .in_file(patch_path.display())
                .help(help)
                .into());
        }
        patches.text += match &patches.text[..] {
            "" => "//! The scripts that this port keeps as its own.\n\n",
            old if old.ends_with('\n') => "\n",
            _ => "\n\n",
        };
        patches.text += &text;
    }

    let mut document = settings.document()?;
    if config.patch_file.is_none() {
        document["patch_file"] = value(PATCH_FILE);
    }
    let mut entry = Table::new();
    entry["script"] = value(name);
    entry["hash"] = value(ContentHash::of(&data.sources[script.source].bytes).to_string());
    entry["function"] = value(format!("crate::patches::{module}::{}", pipeline::EJECTED_NAME));
    entry["style"] = value("source");
    append_table(&mut document, "patch", entry);
    settings.text = document.to_string();

    settings.check()?;
    patches.save()?;
    settings.save()?;
    Ok(Ejected { patch_file: patch_path, module })
}

fn refuse_patched(config: &Config, script: &ScriptRef) -> Result<(), Diagnostic> {
    let mut patches = config.patches.iter();
    let Some(patch) = patches.find(|patch| config.symbols.script(&patch.script) == script.name)
    else {
        return Ok(());
    };
    let (name, function) = (&script.name, &patch.function);
    let (cause, help) = match patch.offset {
        None => (
            format!("{name} is replaced by `{function}` already, so nothing was written"),
            "edit that function; to start afresh, remove it and this entry",
        ),
        Some(_) => (
            format!("{name} has the hook `{function}`, which an ejected script would not call"),
            "remove this entry, eject the script, and call the function from there",
        ),
    };
    Err(config.error("eject", patch.place, cause).help(help))
}

fn module_text(module: &str, script: &ScriptRef, items: &str) -> String {
    let indented = items.lines().map(|line| format!("    {line}").trim_end().to_owned() + "\n");
    format!(
        "/// Ejected from `{}`. Saves know a wait by its last argument: keep those that are here,\n\
         /// and give each new wait a name, such as `\"second_offer\"`.\npub mod {module} {{\n{}}}\n",
        printable(&script.name),
        String::from_iter(indented)
    )
}
