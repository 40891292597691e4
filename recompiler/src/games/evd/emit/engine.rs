//! Runs of engine commands: their words as data, and their meaning as comments.

use evrecomp_runtime::evd::table::{Datum, Use};
use evrecomp_runtime::evd::{CharacterWord, Command};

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
            rows.push(match index {
                0 => row.at(command.offset).remark(Some(comment(command.command()))),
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

fn comment(command: Command<'_>) -> String {
    if command.progress().is_some() {
        return command.to_string();
    }
    let mut out = command.opcode().to_string();
    command.view().each_field(|field, datum| {
        let value = match datum {
            Datum::Words(words) if field.uses(0).any(|it| it == Use::Text) => {
                let bytes = words.iter().flat_map(|word| word.to_le_bytes());
                let bytes: Vec<_> = bytes.take_while(|&byte| byte != 0).collect();
                return out += &format!(" \"{}\"", bytes.escape_ascii()).replace("\\'", "'");
            }
            Datum::Absent => return,
            _ if matches!(field.name, "rest" | "parameters") => return,
            Datum::Character(CharacterWord::DEFAULT) => "default".into(),
            Datum::Character(CharacterWord::HERO) => "hero".into(),
            Datum::Character(CharacterWord(number)) | Datum::Number(number) => number.to_string(),
            Datum::Bool(on) => on.to_string(),
            Datum::Float(float) => format!("{float:?}"),
            Datum::Halves(low, high) => format!("({low}, {high})"),
            Datum::Name(name) => format!("{name:?}"),
            Datum::Words(words) => format!("{words:?}"),
            Datum::Floats(floats) => format!("{floats:?}"),
        };
        out += &format!(" {}={value}", field.name);
    });
    out
}
