//! Character classes: `[...]`, `\d`, `[:alpha:]` and `\p{Greek}`.

use std::ops::RangeInclusive;

use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, Hir, HirKind};

use super::cursor::Cursor;
use super::{PatternError, escape};

type Ranges = &'static [RangeInclusive<char>];

const DIGIT: Ranges = &['0'..='9'];
const WORD: Ranges = &['0'..='9', 'A'..='Z', '_'..='_', 'a'..='z'];
/// `\s`. Unlike `[:space:]`, it leaves out the vertical tab.
const PERL_SPACE: Ranges = &['\t'..='\n', '\x0c'..='\r', ' '..=' '];

/// Every other four-letter script name is an ISO code, which Go refuses.
const FOUR_LETTER_SCRIPTS: [&str; 9] = [
    "ahom", "cham", "kawi", "lisu", "miao", "modi", "newa", "thai", "toto",
];

const LAST_BEFORE_SURROGATES: char = '\u{D7FF}';
const FIRST_AFTER_SURROGATES: char = '\u{E000}';

/// One character, which under `(?i)` is the class of all its cases.
pub fn literal(character: char, fold_case: bool) -> Hir {
    if !fold_case {
        return Hir::literal(character.to_string().into_bytes());
    }
    let mut class = from_ranges(&[character..=character]);
    class.case_fold_simple();
    Hir::class(Class::Unicode(class))
}

/// Reads what follows a `[`.
pub fn bracketed(cursor: &mut Cursor<'_>, fold_case: bool) -> Result<ClassUnicode, PatternError> {
    let negated = cursor.eat("^");
    // The first member is read before the loop, because it may be a `]`.
    let mut class = member(cursor, fold_case)?;
    while !cursor.eat("]") {
        class.union(&member(cursor, fold_case)?);
    }
    Ok(if negated { complement(&class) } else { class })
}

fn member(cursor: &mut Cursor<'_>, fold_case: bool) -> Result<ClassUnicode, PatternError> {
    if let Some(class) = posix_member(cursor, fold_case)? {
        return Ok(class);
    }
    let mut ahead = cursor.clone();
    if ahead.eat("\\")
        && let Some(class) = escaped(&mut ahead, fold_case)?
    {
        *cursor = ahead;
        return Ok(class);
    }
    range_member(cursor, fold_case)
}

/// Reads `[:alpha:]` or `[:^alpha:]`, if one comes next.
fn posix_member(
    cursor: &mut Cursor<'_>,
    fold_case: bool,
) -> Result<Option<ClassUnicode>, PatternError> {
    let mut ahead = cursor.clone();
    if !ahead.eat("[:") {
        return Ok(None);
    }
    let negated = ahead.eat("^");
    let Some(name) = ahead.take_until(":]") else {
        return Ok(None);
    };
    let Some(ranges) = posix_ranges(name) else {
        return Err(PatternError::BadClass(ahead.text_since(cursor).to_owned()));
    };
    *cursor = ahead;
    let class = from_ranges(ranges);
    Ok(Some(fold_and_negate(class, fold_case, negated)))
}

fn posix_ranges(name: &str) -> Option<Ranges> {
    let ranges: Ranges = match name {
        "alnum" => &['0'..='9', 'A'..='Z', 'a'..='z'],
        "alpha" => &['A'..='Z', 'a'..='z'],
        "ascii" => &['\0'..='\x7f'],
        "blank" => &['\t'..='\t', ' '..=' '],
        "cntrl" => &['\0'..='\x1f', '\x7f'..='\x7f'],
        "digit" => DIGIT,
        "graph" => &['!'..='~'],
        "lower" => &['a'..='z'],
        "print" => &[' '..='~'],
        "punct" => &['!'..='/', ':'..='@', '['..='`', '{'..='~'],
        "space" => &['\t'..='\r', ' '..=' '],
        "upper" => &['A'..='Z'],
        "word" => WORD,
        "xdigit" => &['0'..='9', 'A'..='F', 'a'..='f'],
        _ => return None,
    };
    Some(ranges)
}

/// Reads a range such as `a-z`, or a single character.
fn range_member(cursor: &mut Cursor<'_>, fold_case: bool) -> Result<ClassUnicode, PatternError> {
    let start = cursor.clone();
    let low = member_code_point(cursor)?;
    // A `-` at the end of the class stands for itself.
    let is_range = !cursor.rest().starts_with("-]") && cursor.eat("-");
    let high = if is_range {
        member_code_point(cursor)?
    } else {
        low
    };
    if high < low {
        return Err(PatternError::BadClass(cursor.text_since(&start).to_owned()));
    }
    let mut class = from_code_points(low, high);
    if fold_case {
        class.case_fold_simple();
    }
    Ok(class)
}

fn member_code_point(cursor: &mut Cursor<'_>) -> Result<u32, PatternError> {
    match cursor.take() {
        None => Err(PatternError::UnclosedClass),
        Some('\\') => escape::code_point(cursor),
        Some(character) => Ok(character.into()),
    }
}

/// Reads what follows a backslash, if that is a class.
pub fn escaped(
    cursor: &mut Cursor<'_>,
    fold_case: bool,
) -> Result<Option<ClassUnicode>, PatternError> {
    let mut ahead = cursor.clone();
    let Some(letter) = ahead.take() else {
        return Ok(None);
    };
    let mut negated = letter.is_ascii_uppercase();
    let class = match letter.to_ascii_lowercase() {
        'd' => from_ranges(DIGIT),
        's' => from_ranges(PERL_SPACE),
        'w' => from_ranges(WORD),
        'p' => {
            let mut name = unicode_class_name(&mut ahead);
            if let Some(rest) = name.strip_prefix('^') {
                name = rest;
                negated = !negated;
            }
            unicode_class(name)
                .ok_or_else(|| PatternError::BadClass(format!("\\{}", ahead.text_since(cursor))))?
        }
        _ => return Ok(None),
    };
    *cursor = ahead;
    Ok(Some(fold_and_negate(class, fold_case, negated)))
}

/// Reads the `L` of `\pL`, or the `{Greek}` of `\p{Greek}`. A malformed name is returned as empty.
fn unicode_class_name<'a>(cursor: &mut Cursor<'a>) -> &'a str {
    if cursor.eat("{") {
        return cursor.take_until("}").unwrap_or_default();
    }
    let start = cursor.clone();
    cursor.take();
    cursor.text_since(&start)
}

/// Knows only the names that Go has: categories and their long forms, scripts, `Any`, `ASCII` and
/// `Assigned`.
fn unicode_class(name: &str) -> Option<ClassUnicode> {
    let name = name.replace([' ', '_', '-'], "").to_ascii_lowercase();
    // `regex_syntax` would also take `IsGreek` and `sc=Greek`.
    if name.starts_with("is") || !name.chars().all(|c| c.is_ascii_alphabetic()) {
        return None;
    }
    // Go has this category, but no text contains a surrogate.
    if name == "cs" || name == "surrogate" {
        return Some(ClassUnicode::empty());
    }
    let may_be_script = name.len() != 4 || FOUR_LETTER_SCRIPTS.contains(&name.as_str());
    match unicode_property("gc", &name) {
        None if may_be_script => unicode_property("sc", &name),
        category => category,
    }
}

/// The characters whose general category (`gc`) or script (`sc`) is `value`.
fn unicode_property(property: &str, value: &str) -> Option<ClassUnicode> {
    let hir = regex_syntax::parse(&format!(r"\p{{{property}={value}}}")).ok()?;
    Some(from_ranges(&character_ranges(&hir)))
}

/// Every range of characters that occurs anywhere in `hir`.
pub fn character_ranges(hir: &Hir) -> Vec<RangeInclusive<char>> {
    match hir.kind() {
        HirKind::Literal(literal) => String::from_utf8_lossy(&literal.0)
            .chars()
            .map(|character| character..=character)
            .collect(),
        HirKind::Class(Class::Unicode(class)) => class
            .iter()
            .map(|range| range.start()..=range.end())
            .collect(),
        other => other.subs().iter().flat_map(character_ranges).collect(),
    }
}

/// Folding comes first, so that `(?i)\W` matches exactly what `(?i)\w` does not.
fn fold_and_negate(mut class: ClassUnicode, fold_case: bool, negated: bool) -> ClassUnicode {
    if fold_case {
        class.case_fold_simple();
    }
    if negated { complement(&class) } else { class }
}

/// `ClassUnicode::negate` is not used, as it mishandles two ranges that meet across the surrogates.
fn complement(class: &ClassUnicode) -> ClassUnicode {
    let mut rest = from_ranges(&[char::MIN..=char::MAX]);
    rest.difference(class);
    rest
}

fn from_ranges(ranges: &[RangeInclusive<char>]) -> ClassUnicode {
    let ranges = ranges
        .iter()
        .map(|range| ClassUnicodeRange::new(*range.start(), *range.end()));
    ClassUnicode::new(ranges)
}

/// Either end may be a surrogate, which is not a character. The range then shrinks to exclude it.
fn from_code_points(low: u32, high: u32) -> ClassUnicode {
    let low = char::from_u32(low).unwrap_or(FIRST_AFTER_SURROGATES);
    let high = char::from_u32(high).unwrap_or(LAST_BEFORE_SURROGATES);
    if low <= high {
        from_ranges(&[low..=high])
    } else {
        ClassUnicode::empty()
    }
}
