//! Names for places in the code.

use std::collections::HashMap;

use super::syntax::{Result, Token};

pub struct Labels<'a, T>(HashMap<String, (Token<'a>, T)>);

impl<T> Default for Labels<'_, T> {
    fn default() -> Self {
        Labels(HashMap::new())
    }
}

impl<'a, T: Copy> Labels<'a, T> {
    pub fn define(&mut self, name: Token<'a>, place: T) -> Result<()> {
        match self.0.insert(name.key(), (name, place)) {
            Some((first, _)) => Err(name.defined_twice(first)),
            None => Ok(()),
        }
    }

    pub fn into_all(self) -> impl Iterator<Item = (Token<'a>, T)> {
        self.0.into_values()
    }

    /// `what` says in the error what kind of name was sought.
    pub fn find(&self, name: Token<'_>, what: &str) -> Result<T> {
        self.0.get(&name.key()).map(|&(_, place)| place).ok_or_else(|| {
            let known = self.0.values().map(|(name, _)| name.text);
            name.misspelt(format!("there is no {what} `{}`", name.excerpt()), known)
        })
    }
}
