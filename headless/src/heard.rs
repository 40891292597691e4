//! The texts and scripts since the last input, for `assert said` and `assert ran`.

use std::collections::BTreeSet;

use crate::input::Input;

#[derive(Clone, Debug, Default)]
pub struct Heard {
    pub texts: BTreeSet<String>,
    /// As in a [`Site`](crate::observe::Site).
    pub scripts: BTreeSet<u32>,
    /// The buttons of the last frame.
    held: u16,
    /// Whether an assertion has come since scripts last ran.
    is_judged: bool,
}

impl Heard {
    /// Forgets all before a line that runs scripts, unless it only lets the last input take effect:
    /// a wait, buttons that stay down, or with `None` a `start` or `stop`.
    pub fn begin(&mut self, input: Option<Input>) {
        let goes_on = match input {
            Some(Input::Pad { buttons, .. }) => {
                [0, std::mem::replace(&mut self.held, buttons)].contains(&buttons)
            }
            other => other.is_none(),
        };
        if std::mem::take(&mut self.is_judged) || !goes_on {
            self.texts.clear();
            self.scripts.clear();
        }
    }

    pub fn judge(&mut self) {
        self.is_judged = true;
    }

    /// Letter case and line breaks do not count.
    pub fn has_words(&self, words: &str) -> bool {
        let plain = |text: &str| Vec::from_iter(text.split_whitespace()).join(" ").to_lowercase();
        let words = plain(words);
        self.texts.iter().any(|text| plain(text).contains(&words))
    }
}
