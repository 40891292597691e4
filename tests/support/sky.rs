//! Steel Sky modules from text, as in `samples/sky/60400.txt`.
#![allow(dead_code, reason = "each test program uses a part")]

use std::collections::HashMap;

use evrecomp_runtime::kit::Machine;

const OPCODES: &str = "var less number not_equal and jump_zero set_var sub add jump or call greater \
                       end switch field set_field equal jump_nonzero stop restart";

/// `script` begins the next script, `name:` is a label, and `word N` is any word.
pub fn assemble(text: &str) -> Vec<u8> {
    let lines = text.lines().map(|line| line.split('#').next().unwrap());
    let instructions: Vec<Vec<_>> =
        lines.flat_map(|line| line.split(';')).map(|it| it.split_whitespace().collect()).collect();
    let scripts = instructions.iter().filter(|it| it[..] == ["script"]).count();
    let (mut words, mut started) = (vec![scripts as u16; scripts + 1], 0);
    // Each jump has its word, the word that it counts from, and its label.
    let (mut labels, mut jumps) = (HashMap::new(), Vec::new());
    for instruction in &instructions {
        let Some((&name, operands)) = instruction.split_first() else { continue };
        let number = |index: usize| operands[index].parse::<u16>().unwrap();
        words.extend(OPCODES.split(' ').position(|it| it == name).map(|opcode| opcode as u16));
        match name {
            "script" => {
                started += 1;
                words[started] = words.len() as u16;
            }
            "var" | "set_var" => words.push(4 * number(0)),
            "number" | "field" | "set_field" | "word" => words.push(number(0)),
            "call" => {
                let mut commands = evrecomp_sky_runtime::Sky::TABLE.commands.iter();
                let command = commands.find(|it| it.name == operands[0]).unwrap();
                words.extend([number(1), 4 * command.number]);
            }
            "jump" | "jump_zero" | "jump_nonzero" => {
                jumps.push((words.len(), words.len() + 1, operands[0]));
                words.push(0);
            }
            "switch" => {
                words.push(operands.len() as u16 - 1);
                for operand in operands {
                    let (key, label) = operand.split_once(':').unwrap_or(("", operand));
                    words.extend(key.parse::<u16>());
                    jumps.push((words.len(), words.len(), label));
                    words.push(0);
                }
            }
            _ if name.ends_with(':') => _ = labels.insert(name.trim_end_matches(':'), words.len()),
            _ => assert!(OPCODES.split(' ').any(|it| it == name), "{name}"),
        }
    }
    for (word, from, label) in jumps {
        words[word] = (2 * labels[label].wrapping_sub(from) as isize) as u16;
    }
    bytes(words)
}

pub fn bytes(words: impl IntoIterator<Item = u16>) -> Vec<u8> {
    words.into_iter().flat_map(u16::to_le_bytes).collect()
}
