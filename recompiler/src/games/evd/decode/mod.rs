//! Decodes the one command at an offset. Commands may overlap, so nothing here sweeps.

mod command;
mod condition;
mod file;

pub use command::*;
pub use condition::{Comparison, Condition, Test};
use evrecomp_runtime::Offset;
use evrecomp_runtime::evd::{CharacterWord, Opcode, StartMode};
pub use file::{FIRST_COMMAND, File, MAX_FILE_BYTES, Marker, MarkerEntry};

/// The command at `offset`, or `None` if reaching it is a bounds fault.
pub fn decode(file: &File, offset: Offset) -> Option<Command> {
    if offset < FIRST_COMMAND {
        return None;
    }
    let (&header, rest) = file.words.get(offset.0 as usize / 4..)?.split_first()?;
    let [opcode, count, arg, _] = header.to_le_bytes();
    let count = if opcode >= 0xF0 { 0 } else { usize::from(count) };
    let mut operands = Operands { counted: rest.get(..count)?, rest };
    let action = match Opcode(opcode) {
        Opcode::END => Action::End(None),
        Opcode::END_IF => Action::End(operands.condition(arg)?),
        Opcode::BRANCH => branch(offset, operands)?,
        Opcode::CHAIN => Action::Chain(operands.launch(arg, true)?),
        Opcode::START => Action::Start(operands.launch(arg, true)?),
        Opcode::STOP => Action::Stop(operands.launch(arg, matches!(arg & 0xF, 2 | 4))?),
        Opcode::TRIGGER => {
            let timer = *rest.first()? as u8 == 1 && arg >> 6 != 3;
            Action::Trigger { arg, words: rest.get(..count.max(1 + usize::from(timer)))?.to_vec() }
        }
        Opcode::USE_EVENT_FILE => {
            let bank = u16::from(arg & 1 != 0);
            Action::UseEventFile(operands.word()? as u16 & 0x7FFF | bank << 15)
        }
        Opcode::SEEK => seek(arg, operands)?,
        Opcode::WRITE_FLAGS => {
            let word = operands.word()?;
            let run = FlagRun { first: word as u16, count: u32::from(arg & 0xF) + 1 };
            Action::WriteFlags { run, bits: (word >> 16) as u16 }
        }
        Opcode::EXPRESSION => expression([operands.word()?, operands.word()?, operands.word()?]),
        Opcode::SLOT_DEFAULTS => defaults(arg, operands)?,
        Opcode::MARKER => {
            Action::Marker { mode: (header >> 28 & 7) as u8, value: header >> 8 & 0xF_FFFF }
        }
        opcode if opcode.is_engine() => {
            Action::Engine { opcode, arg, operands: operands.counted.to_vec() }
        }
        opcode => Action::Nothing(opcode),
    };
    let next = Offset(offset.0 + 4 + 4 * count as i32);
    Some(Command { offset, next, keep_going: header >> 31 != 0, action })
}

struct Operands<'a> {
    /// The words that the header counts.
    counted: &'a [u32],
    /// The unread words up to the end of the file: a command reads what it needs, whatever n says.
    rest: &'a [u32],
}

impl Operands<'_> {
    fn word(&mut self) -> Option<u32> {
        self.rest.split_off_first().copied()
    }

    fn condition(&mut self, byte: u8) -> Option<Option<Condition>> {
        Some(if byte == 0 {
            None
        } else {
            Some(Condition::decode(byte, [self.word()?, self.word()?]))
        })
    }

    fn launch(&mut self, arg: u8, reads_character: bool) -> Option<Launch> {
        let word = self.word()?;
        let condition = self.condition((word >> 24) as u8)?;
        let named = arg & 0x10 != 0 && reads_character;
        let character = if named { Some(CharacterWord(self.word()?)) } else { None };
        let options = (word >> 16 & 0xFF) as u16 | u16::from(arg >> 5) << 8;
        Some(Launch {
            condition,
            mode: StartMode(arg & 0xF),
            number: word as u16,
            character,
            options,
        })
    }
}

fn branch(offset: Offset, mut operands: Operands<'_>) -> Option<Action> {
    let word = operands.word()?;
    let condition = operands.condition((word >> 24) as u8)?;
    let base = if condition.is_some() { 16 } else { 8 };
    let distance = (word << 8) as i32 >> 8;
    Some(Action::Branch { condition, target: Offset(offset.0 + base + 4 * distance) })
}

fn seek(arg: u8, mut operands: Operands<'_>) -> Option<Action> {
    let key = match arg & 7 {
        0 => Some(Operand::Literal(operands.word()? as i32)),
        1 => {
            let word = operands.word()?;
            Some(Operand::Flags(FlagRun { first: word as u16, count: (word >> 16) + 1 }))
        }
        2 => Some(Operand::Value(operands.word()?)),
        3 => Some(Operand::SecondOfDay),
        _ => None,
    };
    Some(Action::Seek { mode: arg >> 5, exact: arg & 8 != 0, key })
}

fn expression([control, destination, source]: [u32; 3]) -> Action {
    use Operator::*;
    let operand = |shift: u32, word: u32| match (control >> shift & 0xF) as u8 {
        0 => Operand::Flags(FlagRun { first: word as u16, count: (word >> 16 & 0xFF) + 1 }),
        1 => Operand::Value(word & 0xFFFF),
        domain @ 2..=5 => Operand::Property { domain, word },
        15 => Operand::Literal(word as i32),
        domain => Operand::Undefined { domain, word },
    };
    Action::Expression {
        operator: [Copy, Add, Subtract, Multiply, Divide, Remainder, And, Or][control as usize & 7],
        destination: operand(4, destination),
        source: operand(8, source),
    }
}

fn defaults(arg: u8, mut operands: Operands<'_>) -> Option<Action> {
    let mut character = None;
    if arg & 1 != 0 {
        let word = CharacterWord(operands.word()?);
        character = Some(match arg & 0x80 {
            0 => DefaultCharacter::Word(word),
            _ => DefaultCharacter::FromValue { value: word.code(), variant: word.variant() },
        });
    }
    let name = (arg & 2 != 0).then(|| {
        let words = operands.counted.iter().skip(usize::from(arg & 1));
        words.flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0).collect()
    });
    Some(Action::Defaults { character, name })
}
