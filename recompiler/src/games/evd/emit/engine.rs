//! Runs of engine commands: their words as data, and their meaning as comments.

use std::fmt::{self, Write};

use evrecomp_runtime::evd::{Command, CommandView, Opcode};

use crate::games::evd::dialect::EngineCommand;

const WORDS_IN_A_ROW: usize = 7;

/// Appends one call with the words of a run. Each command begins a line, which its comment ends.
pub fn write_run(commands: &[EngineCommand], out: &mut String) -> fmt::Result {
    let is_presentation = |command: &EngineCommand| command.opcode().is_presentation();
    let method = if commands.iter().all(is_presentation) { "present" } else { "engine" };
    write!(out, "s.{method}({}, &[", commands[0].offset)?;
    if let [only] = commands
        && only.words.len() <= WORDS_IN_A_ROW
    {
        write_words(&only.words, out)?;
        out.push_str("]);");
        write_comment(only, out)?;
        return writeln!(out);
    }
    for command in commands {
        for (index, row) in command.words.chunks(WORDS_IN_A_ROW).enumerate() {
            out.push_str("\n    ");
            write_words(row, out)?;
            out.push(',');
            if index == 0 {
                write_comment(command, out)?;
            }
        }
    }
    writeln!(out, "\n]);")
}

fn write_words(words: &[u32], out: &mut String) -> fmt::Result {
    for (index, word) in words.iter().enumerate() {
        out.push_str(if index == 0 { "0x" } else { ", 0x" });
        write!(out, "{word:x}")?;
    }
    Ok(())
}

fn write_comment(command: &EngineCommand, out: &mut String) -> fmt::Result {
    let (at, opcode, header) = (command.offset, command.opcode(), command.words[0]);
    if opcode == Opcode::MARKER {
        let hundredths = header >> 8 & 0xF_FFFF;
        return write!(out, " // {at} progress {}.{:02}%", hundredths / 100, hundredths % 100);
    }
    write!(out, " // {at} {opcode}")?;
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
