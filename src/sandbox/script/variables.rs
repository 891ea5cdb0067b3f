//! The variables of a script.

use super::{ScriptRun, Turn};
use crate::case::{Stream, Word};
use crate::observation::Halt;
use crate::text::size;

/// For all the values that are filled in. Forty lines of `env A=$A$A` would take all the memory.
const MOST_EXPANDED_BYTES: usize = 64 << 20;
/// Stands for any value past that limit. No program starts with it, and no path has it.
const UNUSABLE: &str = "\0";

impl ScriptRun<'_> {
    pub(super) fn variable(&self, name: &str) -> String {
        let value = self.env.get(name).unwrap_or_default();
        self.expanded
            .set(self.expanded.get().saturating_add(value.len()));
        match self.check_expansion() {
            Ok(()) => value.to_string_lossy().into_owned(),
            Err(_) => UNUSABLE.to_owned(),
        }
    }

    pub(super) fn expand(&self, word: &Word) -> String {
        word.expand(&|name| self.variable(name))
    }

    pub(super) fn check_expansion(&self) -> Result<(), Halt> {
        if self.expanded.get() <= MOST_EXPANDED_BYTES {
            return Ok(());
        }
        let limit = size(MOST_EXPANDED_BYTES as u64);
        let error = format!("the values of its variables passed the limit of {limit}");
        Err(Halt::Script { error })
    }

    /// `env` alone shows only names, since the value of one that was passed in may be a secret.
    pub(super) fn set_or_show(&mut self, settings: &[Word], turn: &mut Turn<'_, '_>) {
        let mut shown = String::new();
        if settings.is_empty() {
            shown = self
                .env
                .named()
                .map(|(name, _)| format!("{name}\n"))
                .collect();
        }
        let settings: Vec<String> = settings.iter().map(|word| self.expand(word)).collect();
        for setting in settings {
            match setting.split_once('=') {
                Some((name, value)) => self.env.set(name, value),
                None => shown += &format!("{setting}={}\n", self.variable(&setting)),
            }
        }
        self.print(Stream::Stdout, shown.as_bytes(), turn);
    }
}
