//! Reading the values of flags.

use std::time::Duration;

use crate::case::Variable;
use crate::text::split_words;

/// A program and its arguments, given as one value.
#[derive(Clone)]
pub struct Words(pub Vec<String>);

pub fn words(text: &str) -> Result<Words, &'static str> {
    let words = split_words(text).filter(|words| !words.is_empty());
    words
        .map(Words)
        .ok_or("write a program and any options, such as 'bash -e', and close every quote")
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text
        .trim_end_matches('s')
        .parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero())
        .ok_or("write a positive number of seconds, such as 30 or 0.5")
}

pub fn variable(text: &str) -> Result<Variable, &'static str> {
    let (name, value) = text.split_once('=').ok_or("write NAME=VALUE")?;
    Ok(Variable {
        name: name.to_owned(),
        value: value.to_owned(),
    })
}
