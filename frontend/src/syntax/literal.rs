//! String and character literals, respelled in the part of C that lang-c reads.

use std::fmt::Write;

/// The length of the literal with which `text` starts, if it starts with one that is closed.
pub(super) fn length(text: &[u8]) -> Option<usize> {
    let (mut at, quote) = match *text {
        [quote @ (b'"' | b'\''), ..] => (1, quote),
        [b'L' | b'u' | b'U', quote @ (b'"' | b'\''), ..] => (2, quote),
        [b'u', b'8', b'"', ..] => (3, b'"'),
        _ => return None,
    };
    loop {
        match *text.get(at)? {
            b'\n' => return None,
            b'\\' => at += 2,
            byte if byte == quote => return Some(at + 1),
            _ => at += 1,
        }
    }
}

/// The same literal in printable ASCII, without `\e`, universal character names or unknown escapes.
pub(super) fn normalised(literal: &[u8]) -> String {
    let quote = literal[literal.len() - 1];
    let open = literal.iter().position(|&byte| byte == quote).unwrap_or(0);
    let mut writer = Writer {
        text: String::from_utf8_lossy(&literal[..=open]).into_owned(),
        prefix: char::from(literal[0]),
        quote: char::from(quote),
        wide: open == 1,
    };
    let mut rest = &literal[open + 1..literal.len() - 1];
    while !rest.is_empty() {
        rest = &rest[writer.element(rest)..];
    }
    writer.text.push(writer.quote);
    writer.text
}

/// The file name in a line marker.
pub(super) fn unescaped(name: &str) -> String {
    let (mut bytes, mut rest) = (Vec::new(), name.as_bytes());
    loop {
        let (byte, length) = match *rest {
            [] => return String::from_utf8_lossy(&bytes).into_owned(),
            [b'\\', a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', ..] => {
                ((a - b'0') << 6 | (b - b'0') << 3 | (c - b'0'), 4)
            }
            [b'\\', b'n', ..] => (b'\n', 2),
            [b'\\', byte, ..] => (byte, 2),
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}

struct Writer {
    text: String,
    prefix: char,
    quote: char,
    wide: bool,
}

impl Writer {
    /// Writes the character or escape with which `rest` starts, and returns its length.
    fn element(&mut self, rest: &[u8]) -> usize {
        match *rest {
            [b'\\', b'e' | b'E', ..] => {
                self.code(0x1b);
                2
            }
            [b'\\', letter @ (b'u' | b'U'), ..] => {
                let length = if letter == b'u' { 6 } else { 10 };
                let digits = rest.get(2..length).and_then(|digits| str::from_utf8(digits).ok());
                match digits.and_then(|it| char::from_u32(u32::from_str_radix(it, 16).ok()?)) {
                    Some(character) => {
                        self.character(character);
                        length
                    }
                    None => 1,
                }
            }
            [b'\\', byte, ..] if b"'\"?\\abfnrtvx01234567".contains(&byte) => {
                self.text.extend(['\\', char::from(byte)]);
                2
            }
            // An unknown escape stands for its character, which must not lengthen an escape before it.
            [b'\\', byte @ b' '..=b'~', ..] => {
                self.code(byte.into());
                2
            }
            [b'\\', ..] | [] => 1,
            [byte @ b' '..=b'~', ..] => {
                self.text.push(char::from(byte));
                1
            }
            [byte, ..] => {
                let chunk = rest[..rest.len().min(4)].utf8_chunks().next();
                match chunk.and_then(|chunk| chunk.valid().chars().next()) {
                    Some(character) => {
                        self.character(character);
                        character.len_utf8()
                    }
                    None => {
                        self.code(byte.into());
                        1
                    }
                }
            }
        }
    }

    fn character(&mut self, character: char) {
        match (self.wide, self.prefix) {
            (false, _) => character.encode_utf8(&mut [0; 4]).bytes().for_each(|it| self.code(it.into())),
            (true, 'u') => character.encode_utf16(&mut [0; 2]).iter().for_each(|&it| self.code(it.into())),
            (true, _) => self.code(character.into()),
        }
    }

    /// A hexadecimal escape has no fixed length, so a string is closed and opened again after one.
    fn code(&mut self, code: u32) {
        let written = match (code, self.quote) {
            (..=0o377, _) => write!(self.text, "\\{code:03o}"),
            (_, '"') => write!(self.text, "\\x{code:x}\" {}\"", self.prefix),
            _ => write!(self.text, "\\x{code:x}"),
        };
        written.expect("writing to a string succeeds");
    }
}
