//! Splits the preprocessor's output into tokens, and reads the directives that it leaves.

use std::borrow::Cow;
use std::collections::BTreeSet;

use indexmap::IndexSet;

use super::literal;
use super::pragma::Pragmas;

/// Longer ones come before their prefixes.
const OPERATORS: [&str; 22] = [
    "...", "<<=", ">>=", "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "+=", "-=", "*=",
    "/=", "%=", "&=", "|=", "^=",
];
const DIGRAPHS: [(&str, &str); 4] = [("<:", "["), (":>", "]"), ("<%", "{"), ("%>", "}")];

/// Where a token comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Origin {
    /// An index into [`Lexed::files`].
    pub file: u32,
    pub line: u32,
    /// The token's bytes in the text that was split.
    pub start: usize,
    pub end: usize,
}

impl Origin {
    pub(super) const START: Self = Self { file: 0, line: 1, start: 0, end: 0 };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// An identifier or a keyword.
    Word,
    /// A number, a character or a string.
    Literal,
    /// An operator, a bracket or a stray character.
    Punctuator,
}

#[derive(Clone, Debug)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    pub text: Cow<'a, str>,
    pub origin: Origin,
    /// Whether it is in a system header.
    pub system: bool,
    /// The alignment that `#pragma pack` has set, or 0.
    pub pack: u8,
}

pub(super) struct Lexed<'a> {
    pub tokens: Vec<Token<'a>>,
    pub files: Vec<String>,
    /// The indices of those that are system headers.
    pub system_files: BTreeSet<u32>,
    /// The `#define` and `#undef` lines.
    pub macros: String,
    /// The file and the line of each of those.
    pub macro_lines: Vec<(u32, u32)>,
    pub pragmas: Pragmas,
}

/// Never fails: what is no token of C becomes a punctuator, which the parser refuses.
pub(super) fn lex<'a>(name: &str, text: &'a [u8]) -> Lexed<'a> {
    let mut directives =
        Directives { files: IndexSet::from([name.into()]), line: 1, ..Directives::default() };
    let mut tokens = Vec::with_capacity(text.len() / 8);
    let (mut at, mut starts_line) = (0, true);
    while let rest @ [first, ..] = &text[at..] {
        let line_length = || rest.iter().position(|&byte| byte == b'\n').unwrap_or(rest.len());
        at += match first {
            b'\n' => {
                directives.line = directives.line.wrapping_add(1);
                starts_line = true;
                1
            }
            b' ' | b'\t' | b'\r' | 0x0b | 0x0c => 1,
            b'#' if starts_line => {
                let length = line_length();
                directives.read(&rest[..length]);
                length
            }
            b'/' if rest.starts_with(b"//") => line_length(),
            b'/' if rest.starts_with(b"/*") => {
                let length = rest[2..].windows(2).position(|it| it == b"*/").map_or(rest.len(), |n| n + 4);
                let lines = rest[..length].iter().filter(|&&byte| byte == b'\n').count();
                directives.line = directives.line.wrapping_add(lines as u32);
                length
            }
            _ => {
                let (kind, length, text) = token(rest);
                let Directives { file, line, system, pragmas: Pragmas { pack, .. }, .. } = directives;
                let origin = Origin { file, line, start: at, end: at + length };
                tokens.push(Token { kind, text, origin, system, pack });
                starts_line = false;
                length
            }
        };
    }
    Lexed {
        tokens,
        files: directives.files.into_iter().collect(),
        system_files: directives.system_files,
        macros: directives.macros,
        macro_lines: directives.macro_lines,
        pragmas: directives.pragmas,
    }
}

/// The token with which `text` starts, and its length there.
fn token(text: &[u8]) -> (Kind, usize, Cow<'_, str>) {
    let plain = |kind, length| (kind, length, String::from_utf8_lossy(&text[..length]));
    if let Some(length) = literal::length(text) {
        return (Kind::Literal, length, literal::normalised(&text[..length]).into());
    }
    match text {
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => plain(Kind::Literal, number_length(text)),
        [b'\\', b'u' | b'U', ..] | [b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$', ..] => {
            let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
            let length = text.iter().take_while(|it| is_plain(it) || matches!(it, b'$' | b'\\')).count();
            let (kind, length, word) = plain(Kind::Word, length);
            if word.as_bytes().iter().all(is_plain) {
                return (kind, length, word);
            }
            // lang-c knows neither `$` nor universal character names.
            (kind, length, word.replace('$', "_U00000024").replace('\\', "_").into())
        }
        [b'(' | b')' | b',' | b';', ..] => plain(Kind::Punctuator, 1),
        [0x80..=0xff, ..] => plain(Kind::Punctuator, text.iter().take_while(|it| !it.is_ascii()).count()),
        _ => {
            let mut longer = OPERATORS.into_iter().map(|it| (it, it)).chain(DIGRAPHS);
            match longer.find(|(spelling, _)| text.starts_with(spelling.as_bytes())) {
                Some((spelling, meaning)) => (Kind::Punctuator, spelling.len(), meaning.into()),
                None => plain(Kind::Punctuator, 1),
            }
        }
    }
}

/// The length of a preprocessing number.
fn number_length(text: &[u8]) -> usize {
    let continues = |pair: &&[u8]| match pair {
        [b'e' | b'E' | b'p' | b'P', b'+' | b'-'] => true,
        _ => pair[1].is_ascii_alphanumeric() || matches!(pair[1], b'.' | b'_'),
    };
    1 + text.windows(2).take_while(continues).count()
}

/// What the directives so far have said.
#[derive(Default)]
struct Directives {
    files: IndexSet<String>,
    system_files: BTreeSet<u32>,
    file: u32,
    line: u32,
    system: bool,
    pragmas: Pragmas,
    macros: String,
    macro_lines: Vec<(u32, u32)>,
}

impl Directives {
    fn read(&mut self, line: &[u8]) {
        let text = String::from_utf8_lossy(line);
        let (name, rest) = text[1..].trim_start().split_once(' ').unwrap_or_default();
        if let "define" | "undef" = name {
            self.macros.extend([&*text, "\n"]);
            self.macro_lines.push((self.file, self.line));
        } else if name == "pragma" {
            self.pragmas.read(rest, Origin { file: self.file, line: self.line, ..Origin::START });
        } else if let (Ok(number), Some((file, flags))) = (name.parse::<u32>(), rest.rsplit_once('"')) {
            // The marker's own line end is still to be counted.
            self.line = number.wrapping_sub(1);
            self.file = self.files.insert_full(literal::unescaped(file.get(1..).unwrap_or(""))).0 as u32;
            self.system = flags.contains('3');
            // Without the flag for entering a file, this may be just a macro from a system header.
            self.system_files.extend((self.system && flags.contains('1')).then_some(self.file));
        }
    }
}
