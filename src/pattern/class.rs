//! Sets of characters: `[...]`, `\d`, `[:alpha:]` and `\p{Greek}`.

use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, Hir};

use super::parse::Cursor;
use super::{PatternError, escape, reach};

/// Each as pairs of first and last character.
const POSIX_CLASSES: [(&str, &str); 14] = [
    ("alnum", "09AZaz"),
    ("alpha", "AZaz"),
    ("ascii", "\0\x7f"),
    ("blank", "\t\t  "),
    ("cntrl", "\0\x1f\x7f\x7f"),
    ("digit", "09"),
    ("graph", "!~"),
    ("lower", "az"),
    ("print", " ~"),
    ("punct", "!/:@[`{~"),
    ("space", "\t\r  "),
    ("upper", "AZ"),
    ("word", "09AZ__az"),
    ("xdigit", "09AFaf"),
];

/// Every other four-letter script name is an ISO code, which Go refuses.
const FOUR_LETTER_SCRIPTS: [&str; 9] = [
    "ahom", "cham", "kawi", "lisu", "miao", "modi", "newa", "thai", "toto",
];

pub fn literal(character: char, fold_case: bool) -> Hir {
    if fold_case {
        Hir::class(Class::Unicode(adjust(
            range(character.into(), character.into()),
            true,
            false,
        )))
    } else {
        Hir::literal(character.to_string().into_bytes())
    }
}

/// Reads what follows a `[`.
pub fn bracketed(cursor: &mut Cursor<'_>, fold_case: bool) -> Result<ClassUnicode, PatternError> {
    let negated = cursor.eat("^");
    // The first member may be a `]`.
    let mut class = member(cursor, fold_case)?;
    while !cursor.eat("]") {
        class.union(&member(cursor, fold_case)?);
    }
    Ok(adjust(class, false, negated))
}

fn member(cursor: &mut Cursor<'_>, fold_case: bool) -> Result<ClassUnicode, PatternError> {
    let before = cursor.rest;
    let mut ahead = Cursor { rest: before };
    if ahead.eat("[:")
        && let Some(name) = ahead.until(":]")
    {
        *cursor = ahead;
        let bare = name.strip_prefix('^');
        let known = POSIX_CLASSES
            .iter()
            .find(|(known, _)| *known == bare.unwrap_or(name));
        let (_, pairs) = known.ok_or_else(|| PatternError::BadClass(cursor.since(before)))?;
        return Ok(adjust(from_pairs(pairs), fold_case, bare.is_some()));
    }
    let mut ahead = Cursor { rest: before };
    if ahead.eat("\\")
        && let Some(class) = escaped(&mut ahead, fold_case)?
    {
        *cursor = ahead;
        return Ok(class);
    }
    let low = member_character(cursor)?;
    let high = if !cursor.rest.starts_with("-]") && cursor.eat("-") {
        member_character(cursor)?
    } else {
        low
    };
    if high < low {
        return Err(PatternError::BadClass(cursor.since(before)));
    }
    Ok(adjust(range(low, high), fold_case, false))
}

fn member_character(cursor: &mut Cursor<'_>) -> Result<u32, PatternError> {
    match cursor.take().ok_or(PatternError::UnclosedClass)? {
        '\\' => escape::code_point(cursor),
        character => Ok(character.into()),
    }
}

/// Reads what follows a backslash, if that is a class.
pub fn escaped(
    cursor: &mut Cursor<'_>,
    fold_case: bool,
) -> Result<Option<ClassUnicode>, PatternError> {
    let before = cursor.rest;
    let Some(letter) = before
        .chars()
        .next()
        .filter(|letter| "dDsSwWpP".contains(*letter))
    else {
        return Ok(None);
    };
    cursor.take();
    let mut negated = letter.is_ascii_uppercase();
    let class = match letter.to_ascii_lowercase() {
        'd' => from_pairs("09"),
        's' => from_pairs("\t\n\x0c\r  "),
        'w' => from_pairs("09AZ__az"),
        _ => {
            let name = if cursor.eat("{") {
                cursor.until("}").map(str::to_owned)
            } else {
                cursor.take().map(String::from)
            };
            let name = name.unwrap_or_default();
            let bare = name.strip_prefix('^');
            negated ^= bare.is_some();
            unicode(bare.unwrap_or(&name))
                .ok_or_else(|| PatternError::BadClass(format!("\\{}", cursor.since(before))))?
        }
    };
    Ok(Some(adjust(class, fold_case, negated)))
}

/// Only the names that Go has: categories, their long forms, scripts, Any, ASCII and Assigned.
fn unicode(name: &str) -> Option<ClassUnicode> {
    let name = name.replace([' ', '_', '-'], "").to_ascii_lowercase();
    if name.starts_with("is") || !name.chars().all(|c| c.is_ascii_alphabetic()) {
        return None;
    }
    if name == "cs" || name == "surrogate" {
        return Some(ClassUnicode::empty());
    }
    let look_up = |property: &str| regex_syntax::parse(&format!(r"\p{{{property}={name}}}")).ok();
    let may_be_script = name.len() != 4 || FOUR_LETTER_SCRIPTS.contains(&name.as_str());
    let hir = look_up("gc").or_else(|| look_up("sc").filter(|_| may_be_script))?;
    Some(ClassUnicode::new(
        reach::character_ranges(&hir)
            .into_iter()
            .map(|(low, high)| ClassUnicodeRange::new(low, high)),
    ))
}

/// Folding comes first: `(?i)\W` is what `(?i)\w` is not.
fn adjust(mut class: ClassUnicode, fold_case: bool, negated: bool) -> ClassUnicode {
    if fold_case {
        class.case_fold_simple();
    }
    if negated {
        // Not `negate`, which mishandles two ranges that meet across the surrogates.
        let mut rest = range(0, char::MAX.into());
        rest.difference(&class);
        return rest;
    }
    class
}

fn from_pairs(pairs: &str) -> ClassUnicode {
    ClassUnicode::new(
        pairs
            .as_bytes()
            .chunks_exact(2)
            .map(|pair| ClassUnicodeRange::new(pair[0].into(), pair[1].into())),
    )
}

/// Surrogates are cut out.
fn range(low: u32, high: u32) -> ClassUnicode {
    let (low, high) = (
        char::from_u32(low).unwrap_or('\u{E000}'),
        char::from_u32(high).unwrap_or('\u{D7FF}'),
    );
    ClassUnicode::new((low <= high).then(|| ClassUnicodeRange::new(low, high)))
}
