//! Splitting the text of the filter into words.

/// `text`, `!text` or `field:text`, where quotes may keep spaces and signs in the text.
#[derive(Debug, Default, PartialEq)]
pub struct Word {
    pub is_negated: bool,
    pub field: Option<String>,
    pub text: String,
    pub is_quoted: bool,
}

/// A quote that is still open runs to the end, because the rest has not been typed yet.
pub fn split(filter: &str) -> Vec<Word> {
    let mut words = Vec::new();
    let mut word = Word::default();
    let mut is_in_quotes = false;
    for character in filter.chars() {
        let is_at_start = word.text.is_empty() && !word.is_quoted;
        let may_name_field = word.field.is_none() && !word.is_quoted;
        match character {
            '"' if is_in_quotes => is_in_quotes = false,
            '"' if is_at_start => (is_in_quotes, word.is_quoted) = (true, true),
            _ if is_in_quotes => word.text.push(character),
            '!' if word == Word::default() => word.is_negated = true,
            ':' if may_name_field => word.field = Some(std::mem::take(&mut word.text)),
            _ if character.is_whitespace() => words.push(std::mem::take(&mut word)),
            _ => word.text.push(character),
        }
    }
    words.push(word);
    words.retain(|word| word.field.is_some() || !word.text.is_empty());
    words
}

impl Word {
    /// For a word whose colon turns out to be part of the text, as in `file://`.
    pub fn with_field_as_text(&self) -> String {
        match &self.field {
            Some(field) => format!("{field}:{}", self.text),
            None => self.text.clone(),
        }
    }
}
