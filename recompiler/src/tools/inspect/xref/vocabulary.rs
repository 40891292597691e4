//! The words and numbers by which a subject can be asked for, in `xref` and in the report's search.

use evrecomp_runtime::evd::Flag;
use evrecomp_runtime::mm2::Variable;

use crate::Game;
use crate::config::Kind;
use crate::tools::inspect::Catalogue;

#[derive(Clone, Copy)]
pub enum Topic {
    Number(Kind),
    Script,
    Text,
}

/// The first seven are the spellings that are suggested.
pub const TOPICS: [(&str, Topic); 12] = [
    ("flag", Topic::Number(Kind::Flag)),
    ("value", Topic::Number(Kind::Value)),
    ("variable", Topic::Number(Kind::Variable)),
    ("character", Topic::Number(Kind::Character)),
    ("item", Topic::Number(Kind::Item)),
    ("script", Topic::Script),
    ("text", Topic::Text),
    ("val", Topic::Number(Kind::Value)),
    ("var", Topic::Number(Kind::Variable)),
    ("char", Topic::Number(Kind::Character)),
    ("chr", Topic::Number(Kind::Character)),
    ("string", Topic::Text),
];

/// What assembly calls the values that have a fixed meaning.
const VALUE_WORDS: [(&str, u32); 14] = [
    ("random", 0),
    ("local0", 1000),
    ("local1", 1001),
    ("local2", 1002),
    ("local3", 1003),
    ("local4", 1004),
    ("local5", 1005),
    ("local6", 1006),
    ("local7", 1007),
    ("local8", 1008),
    ("local9", 1009),
    ("waiting", 1100),
    ("triggered", 1101),
    ("refused", 1102),
];

impl Topic {
    pub fn word(self) -> &'static str {
        match self {
            Topic::Number(kind) => kind.word(),
            Topic::Script => "script",
            Topic::Text => "text",
        }
    }
}

impl Catalogue<'_> {
    /// The user's names for numbers, and then the words of assembly that the user has not taken.
    pub fn number_names(&self) -> impl Iterator<Item = (Kind, &str, u32)> {
        let (kind, words) = match self.data.game {
            Game::Evd => (Kind::Value, &VALUE_WORDS[..]),
            Game::Mm2 => (Kind::Variable, &[("era", Variable::ERA.0 as u32)][..]),
        };
        let free = words.iter().filter(|word| self.symbols.entries().all(|e| e.1 != word.0));
        self.symbols.entries().chain(free.map(move |&(word, id)| (kind, word, id)))
    }

    pub fn has_number(&self, kind: Kind, id: u32) -> bool {
        match (self.data.game, kind) {
            (Game::Evd, Kind::Flag) => id < Flag::COUNT.into(),
            (Game::Evd, Kind::Value) => matches!(id, 0..=255 | 1000..=1009 | 1100..=1102),
            (Game::Evd, Kind::Character | Kind::Item) => id <= u16::MAX.into(),
            (Game::Mm2, Kind::Variable) => u8::try_from(id).is_ok_and(|id| Variable(id).exists()),
            (Game::Mm2, Kind::Item) => id <= u8::MAX.into(),
            _ => false,
        }
    }
}
