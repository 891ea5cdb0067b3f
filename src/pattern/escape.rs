//! Escapes that stand for one character.

use super::PatternError;
use super::cursor::Cursor;

/// Reads what follows a backslash. The result may be a surrogate, so it is not a `char`.
pub fn code_point(cursor: &mut Cursor<'_>) -> Result<u32, PatternError> {
    let start = cursor.clone();
    read(cursor).ok_or_else(|| PatternError::BadEscape(format!("\\{}", cursor.text_since(&start))))
}

fn read(cursor: &mut Cursor<'_>) -> Option<u32> {
    match cursor.take()? {
        // A single digit would be a backreference, which Go does not have.
        '1'..='7' if peek_octal_digit(cursor).is_none() => None,
        first @ '0'..='7' => octal(first, cursor),
        'x' => hexadecimal(cursor),
        'a' => Some(0x07),
        'f' => Some(0x0C),
        'n' => Some(0x0A),
        'r' => Some(0x0D),
        't' => Some(0x09),
        'v' => Some(0x0B),
        other if other.is_ascii() && !other.is_ascii_alphanumeric() => Some(other.into()),
        _ => None,
    }
}

/// Reads up to two more digits after `first`.
fn octal(first: char, cursor: &mut Cursor<'_>) -> Option<u32> {
    let mut value = first.to_digit(8)?;
    for _ in 0..2 {
        let Some(digit) = peek_octal_digit(cursor) else {
            break;
        };
        cursor.take();
        value = value * 8 + digit;
    }
    Some(value)
}

fn peek_octal_digit(cursor: &Cursor<'_>) -> Option<u32> {
    cursor.peek()?.to_digit(8)
}

/// Reads the `41` of `\x41`, or the `{1F600}` of `\x{1F600}`.
fn hexadecimal(cursor: &mut Cursor<'_>) -> Option<u32> {
    if !cursor.eat("{") {
        let high = cursor.take()?.to_digit(16)?;
        let low = cursor.take()?.to_digit(16)?;
        return Some(high * 16 + low);
    }
    let digits = cursor.take_until("}")?;
    // `from_str_radix` allows a sign, and Go does not.
    if digits.starts_with('+') {
        return None;
    }
    let value = u32::from_str_radix(digits, 16).ok()?;
    (value <= u32::from(char::MAX)).then_some(value)
}
