//! One script's share of the generated code.

use super::{Catalogue, ScriptIndex};
use crate::Error;
use crate::compile::{Options, compile_sources};
use crate::config::Config;
use crate::script::ScriptRef;

/// The script as `evrecomp build` writes it.
pub fn rust(game: &Catalogue<'_>, config: &Config, script: ScriptIndex) -> Result<String, Error> {
    let script = &game.scripts[script.0];
    let compiled =
        compile_sources(game.data, config, &Options::default(), [script.source], &|| ())?;
    Ok(excerpt(&compiled.units[0].module.text, script))
}

/// An EVD module without its preamble, or the functions of one script in an MM2 module.
pub(super) fn excerpt(module: &str, script: &ScriptRef) -> String {
    let Some((number, _)) = script.pooled else {
        let is_preamble = |line: &&str| {
            line.trim().is_empty() || line.starts_with("//") || line.starts_with("use ")
        };
        return module.split_inclusive('\n').skip_while(is_preamble).collect();
    };
    let name = format!("fn script_{number:02}");
    let is_wanted =
        |line: &str| line.strip_prefix(&name).is_some_and(|s| s.starts_with(['(', '_']));
    let (mut items, mut item) = (Vec::new(), String::new());
    for line in module.split_inclusive('\n') {
        item.push_str(line);
        let is_outermost = !line.starts_with([' ', '/']);
        if is_outermost && line.trim_end().ends_with(['}', ';']) {
            items.push(std::mem::take(&mut item));
        }
    }
    items.retain(|item| item.lines().any(is_wanted));
    items.concat().trim_start().to_owned()
}
