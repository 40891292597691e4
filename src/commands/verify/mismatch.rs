//! A mismatch for people: both engines' last steps beside the disassembly.

use std::collections::BTreeMap;
use std::io::{Result, Write};

use evrecomp::asm;
use evrecomp::config::Symbols;
use evrecomp::input::GameData;
use evrecomp::text::printable;
use evrecomp_headless::verify::{Difference, Mismatch};
use evrecomp_runtime::Offset;

const COLUMN: usize = 38;

/// With the `command` that reproduces it, in full; otherwise in short.
pub fn print(
    out: &mut impl Write,
    data: &GameData,
    symbols: &Symbols,
    script: &str,
    mismatch: &Mismatch,
    command: Option<&str>,
) -> Result<()> {
    let Difference { offset, expected, found, interpreter_steps, compiled_steps } =
        &mismatch.difference;
    writeln!(out, "mismatch in {}, offset {offset}, seed {}", printable(script), mismatch.seed)?;
    writeln!(out, "  expected: {}\n  found:    {}", printable(expected), printable(found))?;
    let Some(command) = command else { return Ok(()) };

    let source = data.script(script, symbols).ok().map(|script| script.source);
    let listing = source.map(|source| asm::listing(data.game, &data.sources[source], symbols));
    let listing: BTreeMap<_, _> = listing
        .into_iter()
        .flatten()
        .rev()
        .filter_map(|line| Some((line.offset?, line.text)))
        .collect();
    let mut row = |at: Offset, interpreter: &str, compiled: &str| {
        let (place, code) =
            listing.get(&at).map_or((String::new(), ""), |text| (at.to_string(), text.trim()));
        writeln!(
            out,
            "{}",
            format!("  {place:<8}{}{}{}", cell(code), cell(interpreter), printable(compiled))
                .trim_end()
        )
    };
    row(Offset(-1), "interpreter", "compiled")?;
    // Compiled code shows itself only in its calls of the host. Each goes beside its command.
    let mut calls = compiled_steps
        .iter()
        .skip_while(|call| interpreter_steps.iter().all(|step| step.0 != call.0))
        .peekable();
    let mut shown = 0;
    for (at, step) in interpreter_steps {
        let call = calls.next_if(|call| call.0 == *at);
        shown += usize::from(call.is_some());
        row(*at, step, call.map_or("", |call| &call.1))?;
    }
    let rest: Vec<_> = if shown == 0 { compiled_steps.iter().collect() } else { calls.collect() };
    rest.into_iter().try_for_each(|(at, call)| row(*at, "", call))?;
    writeln!(out, "  to run it again: {command}\n")
}

fn cell(text: &str) -> String {
    format!("{:<COLUMN$}", printable(text).chars().take(COLUMN - 2).collect::<String>())
}
