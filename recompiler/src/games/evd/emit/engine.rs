//! Runs of engine commands: their words as data, and their meaning as comments.

use std::fmt::{self, Write};

use evrecomp_runtime::evd::{Command, CommandView, Opcode};

use crate::emit::{Expr, Layout};
use crate::games::evd::dialect::EngineCommand;
use crate::s;

/// One call with the words of a run. Each command begins a line, which its comment ends.
pub fn run(commands: &[EngineCommand]) -> Expr {
    const WORDS_IN_A_ROW: usize = 7;
    let mut rows = Vec::new();
    for command in commands {
        for (index, row) in command.words.chunks(WORDS_IN_A_ROW).enumerate() {
            let row = Expr::from(
                row.iter().map(|word| format!("{word:#x}")).collect::<Vec<_>>().join(", "),
            );
            let mut comment = String::new();
            rows.push(match index {
                0 => row
                    .at(command.offset)
                    .remark(write_comment(command, &mut comment).ok().map(|()| comment)),
                _ => row.mapped(command.offset),
            });
        }
    }
    let is_presentation = commands.iter().all(|command| command.opcode().is_presentation());
    let layout = if rows.len() == 1 { Layout::Fit } else { Layout::Rows };
    s!(
        if is_presentation { "present" } else { "engine" },
        commands[0].offset,
        Expr::slice(layout, rows)
    )
}

fn write_comment(command: &EngineCommand, out: &mut String) -> fmt::Result {
    let (opcode, header) = (command.opcode(), command.words[0]);
    if opcode == Opcode::MARKER {
        let hundredths = header >> 8 & 0xF_FFFF;
        return write!(out, "progress {}.{:02}%", hundredths / 100, hundredths % 100);
    }
    write!(out, "{opcode}")?;
    match Command::new(opcode, (header >> 16) as u8, &command.words[1..]).view() {
        CommandView::TextPrint { text, .. } => {
            let bytes: Vec<_> = text
                .iter()
                .flat_map(|word| word.to_le_bytes())
                .take_while(|&byte| byte != 0)
                .collect();
            write!(out, " \"{}\"", bytes.escape_ascii().to_string().replace("\\'", "'"))?;
        }
        view => view.each_field(&mut |name, value| {
            let start = out.len();
            _ = write!(out, " {name}={value:?}");
            tidy(out, start + name.len() + 2, start);
        }),
    }
    Ok(())
}

/// Shortens the debug text of a field's value, or drops the field if it says nothing new.
fn tidy(out: &mut String, value_start: usize, field_start: usize) {
    let unwrapped = |text, opening| {
        str::strip_prefix(text, opening).and_then(|inner: &str| inner.strip_suffix(')'))
    };
    let value = unwrapped(&out[value_start..], "Some(").unwrap_or(&out[value_start..]);
    let plain = match unwrapped(value, "CharacterWord(") {
        Some("0") => "default",
        Some("9900") => "hero",
        Some(id) => id,
        None if value == "None"
            || matches!(&out[field_start..value_start], " rest=" | " parameters=") =>
        {
            return out.truncate(field_start);
        }
        None => value,
    };
    if plain.len() < out.len() - value_start {
        let plain = plain.to_owned();
        out.replace_range(value_start.., &plain);
    }
}
