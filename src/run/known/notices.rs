//! What to tell the user about the list of known failures that a run uses.

use std::collections::{BTreeMap, BTreeSet};

use super::KnownFailures;
use super::list::{Key, keys_of};
use crate::corpus::{CaseRef, Corpus};
use crate::format::number_of;
use crate::text::nearest;

impl KnownFailures {
    /// Says which list this is, and then names each entry that is not about exactly one case.
    pub fn notices(&self, corpus: &Corpus) -> Vec<String> {
        if let Some(halt) = &self.version_halt {
            return vec![format!(
                "no list in known/ is used, because the binary gave no version \
                 (--version: {halt}); pass --known-failures FILE to use one"
            )];
        }
        let Some(source) = &self.source else {
            return Vec::new();
        };
        let list = source.strip_prefix(&corpus.folder).unwrap_or(source);
        let list = list.display();
        let cases = corpus.cases().unwrap_or_default();
        let mut named: BTreeMap<Key, BTreeSet<&str>> = BTreeMap::new();
        for case in &cases {
            for key in keys_of(&case.name) {
                named.entry(key).or_default().insert(&case.name);
            }
        }
        let mut notices = vec![format!("expecting the known failures in {list}")];
        for (key, listed) in &self.entries {
            let trouble = match named.get(key) {
                Some(names) if names.len() == 1 => continue,
                Some(names) => {
                    let names = Vec::from_iter(names.iter().copied()).join(" and ");
                    format!("which is the number of {names}; write a full name")
                }
                None if !corpus.covers(&key.to_string()) => continue,
                None => match likely_name(key, &cases) {
                    Some(name) => format!("which no longer exists; did you mean {name}?"),
                    None => "which no longer exists; remove or rename it".to_owned(),
                },
            };
            notices.push(format!("{list}:{} lists {key}, {trouble}", listed.lines[0]));
        }
        notices
    }
}

/// The case that has the same number, the same words, or nearly the same name.
fn likely_name<'a>(key: &Key, cases: &'a [CaseRef]) -> Option<&'a str> {
    let Key::Name(name) = key else { return None };
    let (number, words) = name.split_once('-').unwrap_or_default();
    let names = cases.iter().map(|case| case.name.as_str());
    let shares_a_part = |other: &&str| {
        let parts = other.split_once('-');
        number_of(name).is_some()
            && parts
                .is_some_and(|(own_number, own_words)| own_number == number || own_words == words)
    };
    names
        .clone()
        .find(shares_a_part)
        .or_else(|| nearest(name, names))
}
