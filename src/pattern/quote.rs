//! Writes a pattern for literal text.

use std::sync::LazyLock;

use regex::Regex;

use super::Haystack;

const METACHARACTERS: &str = r"\.+*?()|[]{}^$";

/// Letters, numbers, punctuation and symbols, less those that are drawn as nothing: the ignorable
/// ones, the blank Braille cell, and the stand-ins for an object and for an invalid byte.
static VISIBLE: LazyLock<Regex> = LazyLock::new(|| {
    let class = concat!(
        r"[[\p{Alphabetic}\p{N}\p{P}\p{S}]",
        r"--[\p{Default_Ignorable_Code_Point}\x{2800}\x{FFFC}\x{FFFD}]]",
    );
    Regex::new(class).expect("the class is valid")
});

/// A pattern that matches exactly these bytes. Invisible characters are written as escapes.
pub fn quote(bytes: impl AsRef<[u8]>) -> String {
    let mut quoted = String::new();
    for character in Haystack::new(bytes.as_ref()).text().chars() {
        match character {
            '\t' => quoted.push_str(r"\t"),
            '\n' => quoted.push_str(r"\n"),
            '\r' => quoted.push_str(r"\r"),
            _ if METACHARACTERS.contains(character) => {
                quoted.push('\\');
                quoted.push(character);
            }
            ' '..='~' => quoted.push(character),
            _ if is_visible(character) => quoted.push(character),
            _ => quoted.push_str(&format!(r"\x{{{:X}}}", u32::from(character))),
        }
    }
    quoted
}

fn is_visible(character: char) -> bool {
    !character.is_control() && VISIBLE.is_match(character.encode_utf8(&mut [0; 4]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn visible_characters_are_written_as_themselves() {
        for text in [
            "café",
            "━━╸ 50%",
            "✓ → €5 “so” — …",
            "日本語。",
            "🎉",
            "½ ° ±",
        ] {
            assert_eq!(quote(text), text);
        }
    }

    #[test]
    fn characters_that_cannot_be_seen_are_escaped() {
        let invisible = [
            0x1B, 0x85, 0xA0, 0xAD, 0x301, 0x200B, 0x200D, 0x202E, 0x2028, 0x2800, 0x3000, 0x3164,
            0xE000, 0xFE0F, 0xFEFF,
        ];
        for code in invisible {
            let character = char::from_u32(code).unwrap();
            assert_eq!(quote(character.to_string()), format!(r"\x{{{code:X}}}"));
        }
        assert_eq!(quote(b"\xff"), r"\x{FFFD}");
    }
}
