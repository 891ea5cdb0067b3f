//! What a mistaken key or value was most likely meant to be.

use std::time::Duration;

use crate::text::{clip, nearest, split_words};

pub const LONGEST_QUOTE: usize = 60;

/// Also finds `bin` for `binary`, which is too short for [`nearest`].
pub fn likely_key<'a>(key: &str, keys: &[&'a str]) -> Option<&'a str> {
    let is_related = |own: &&str| key.starts_with(own) || (key.len() > 1 && own.starts_with(key));
    let keys = keys.iter().copied();
    nearest(key, keys.clone()).or_else(|| keys.clone().find(is_related))
}

/// The line as it was most likely meant, if its value is a bare word.
pub fn with_quotes(line: &str) -> Option<String> {
    let (key, value) = line.split_once(['=', ':'])?;
    let (key, value) = (key.trim(), value.split(" #").next()?.trim());
    if value.is_empty() || value.contains(['"', '\'', '[', '{']) {
        return None;
    }
    Some(match key {
        "clean" => format!("clean = {}", likely_boolean(value)),
        "timeout" => format!("timeout = {}", likely_seconds(value)),
        "indent" => "indent = 4".to_owned(),
        "wrapper" | "watch" | "pass" => format!("{key} = {}", as_list(value)),
        _ => format!("{} = {}", clip(key, LONGEST_QUOTE), quoted(value)),
    })
}

pub fn likely_boolean(text: &str) -> bool {
    let is_no = ["no", "off", "0"].contains(&&*text.to_lowercase());
    !is_no && nearest(text, ["true", "false"]) != Some("false")
}

pub fn likely_seconds(text: &str) -> f64 {
    let number = text.trim_end_matches(|c: char| c.is_alphabetic() || c == ' ');
    let factor = match text[number.len()..].trim() {
        "ms" => 0.001,
        "m" | "min" => 60.0,
        _ => 1.0,
    };
    let seconds = number.parse::<f64>().ok().map(|number| number * factor);
    seconds
        .filter(|own| positive(*own).is_some())
        .unwrap_or(30.0)
}

pub fn positive(seconds: f64) -> Option<Duration> {
    let time = Duration::try_from_secs_f64(seconds).ok()?;
    (!time.is_zero()).then_some(time)
}

pub fn quoted(text: &str) -> String {
    serde_json::Value::from(&*clip(text, LONGEST_QUOTE)).to_string()
}

pub fn as_list(text: &str) -> String {
    let words = split_words(text).unwrap_or_else(|| vec![text.to_owned()]);
    let words: Vec<String> = words.iter().map(|word| quoted(word)).collect();
    format!("[{}]", words.join(", "))
}
