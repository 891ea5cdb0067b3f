//! A number, a range or a glob, as the command line and the explorer's filter both read it.

use std::ops::RangeInclusive;

use globset::{Glob, GlobSet};

use crate::format::number_of;

#[derive(Clone, Debug)]
pub enum NamePattern {
    Number(u64),
    /// With both ends. It is empty if it was written backwards.
    Range(RangeInclusive<u64>),
    Glob(GlobSet),
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("`{glob}` is not a valid glob: {cause}")]
pub struct InvalidGlob {
    glob: String,
    cause: String,
}

/// Why a range stands for no case.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum RangeError {
    #[error("the range `{first}-{last}` is backwards; write `{last}-{first}`")]
    Backwards { first: String, last: String },
    #[error("no case has a number in the range `{range}`{}", neighbours(.below, .above))]
    Empty {
        range: String,
        below: Option<String>,
        above: Option<String>,
    },
}

fn neighbours(below: &Option<String>, above: &Option<String>) -> String {
    match (below, above) {
        (Some(below), Some(above)) => format!("; the nearest are {below} and {above}"),
        (Some(below), None) => format!("; the last is {below}"),
        (None, Some(above)) => format!("; the first is {above}"),
        (None, None) => String::new(),
    }
}

impl NamePattern {
    pub fn parse(text: &str) -> Result<Self, InvalidGlob> {
        if let Ok(number) = text.parse() {
            return Ok(Self::Number(number));
        }
        if let Some((first, last)) = range_ends(text) {
            return Ok(Self::Range(value(first)..=value(last)));
        }
        let invalid = |cause: String| InvalidGlob {
            glob: text.to_owned(),
            cause,
        };
        let glob = Glob::new(text).map_err(|error| invalid(error.kind().to_string()))?;
        // Unlike a single glob, a set gives an error and does not panic if it is too large.
        let set = GlobSet::new([glob]).map_err(|_| invalid("it is too long".to_owned()))?;
        Ok(Self::Glob(set))
    }

    pub fn matches(&self, name: &str) -> bool {
        match self {
            Self::Number(number) => {
                number_of(name).is_some_and(|digits| digits.parse() == Ok(*number))
            }
            Self::Range(range) => number_of(name).is_some_and(|own| range.contains(&value(own))),
            Self::Glob(glob) => glob.is_match(name),
        }
    }
}

impl RangeError {
    /// For a `text` that matches none of the `names`. `None` if it is not a range.
    pub fn explain<'a>(text: &str, names: impl Iterator<Item = &'a str>) -> Option<Self> {
        let (first, last) = range_ends(text)?;
        if value(first) > value(last) {
            return Some(Self::Backwards {
                first: first.to_owned(),
                last: last.to_owned(),
            });
        }
        let numbers = names.filter_map(number_of);
        let (below, above): (Vec<_>, Vec<_>) = numbers.partition(|own| value(own) < value(first));
        let below = below.into_iter().max_by_key(|own| value(own));
        let above = above.into_iter().min_by_key(|own| value(own));
        Some(Self::Empty {
            range: text.to_owned(),
            below: below.map(str::to_owned),
            above: above.map(str::to_owned),
        })
    }
}

fn range_ends(text: &str) -> Option<(&str, &str)> {
    let is_number = |end: &str| !end.is_empty() && end.bytes().all(|byte| byte.is_ascii_digit());
    let (first, last) = text.split_once('-')?;
    (is_number(first) && is_number(last)).then_some((first, last))
}

/// Digits can fail to parse only by being too many.
fn value(digits: &str) -> u64 {
    digits.parse().unwrap_or(u64::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;

    const NAMES: [&str; 5] = ["019-a", "020-b", "099-c", "100-d", "1000-e"];

    fn matching(text: &str) -> Vec<&'static str> {
        let pattern = NamePattern::parse(text).unwrap();
        let names = NAMES.into_iter();
        names.filter(|name| pattern.matches(name)).collect()
    }

    #[test]
    fn a_range_has_both_its_ends_and_compares_numbers() {
        assert_eq!(matching("020-099"), ["020-b", "099-c"]);
        assert_eq!(matching("20-99"), ["020-b", "099-c"]);
        assert_eq!(matching("100-100"), ["100-d"]);
        assert_eq!(matching("101-99999999999999999999999"), ["1000-e"]);
        assert!(matching("099-020").is_empty());
    }

    #[test]
    fn a_range_without_cases_says_what_to_write() {
        let explain = |text| RangeError::explain(text, NAMES.into_iter()).map(|e| e.to_string());
        for (text, ending) in [
            ("099-20", "is backwards; write `20-099`"),
            ("21-98", "`21-98`; the nearest are 020 and 099"),
            ("0-5", "the first is 019"),
            ("2000-3000", "the last is 1000"),
        ] {
            assert!(explain(text).unwrap().ends_with(ending), "{text}");
        }
        assert_eq!(explain("020-"), None);
        assert_eq!(explain("1-2-3"), None);
    }
}
