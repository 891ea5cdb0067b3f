//! Escapes that stand for one character.

use super::PatternError;
use super::parse::Cursor;

/// Reads what follows a backslash. The result may be a surrogate.
pub fn code_point(cursor: &mut Cursor<'_>) -> Result<u32, PatternError> {
    let before = cursor.rest;
    read(cursor).ok_or_else(|| PatternError::BadEscape(format!("\\{}", cursor.since(before))))
}

fn read(cursor: &mut Cursor<'_>) -> Option<u32> {
    let next_octal = |cursor: &Cursor<'_>| cursor.rest.chars().next()?.to_digit(8);
    match cursor.take()? {
        // A lone digit would be a backreference.
        '1'..='7' if next_octal(cursor).is_none() => None,
        first @ '0'..='7' => {
            let mut value = first.to_digit(8)?;
            for _ in 0..2 {
                let Some(digit) = next_octal(cursor) else {
                    break;
                };
                cursor.take();
                value = value * 8 + digit;
            }
            Some(value)
        }
        'x' if cursor.eat("{") => {
            let digits = cursor
                .until("}")
                .filter(|digits| !digits.starts_with('+'))?;
            u32::from_str_radix(digits, 16)
                .ok()
                .filter(|value| *value <= char::MAX.into())
        }
        'x' => Some(cursor.take()?.to_digit(16)? * 16 + cursor.take()?.to_digit(16)?),
        'a' => Some(0x07),
        'f' => Some(0x0C),
        'n' => Some(0x0A),
        'r' => Some(0x0D),
        't' => Some(0x09),
        'v' => Some(0x0B),
        other => (other.is_ascii() && !other.is_ascii_alphanumeric()).then_some(other.into()),
    }
}
