//! Tokens: those of the PRISM language, or enough of C's to read the operators and step over a formula.

use crate::{Error, Span, number};

/// The language of the atoms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// C. Keywords are read in either case.
    C,
    /// The PRISM language, in which `'` marks the next value of a variable.
    Prism,
}

/// The class of a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A name or a keyword.
    Word,
    /// A decimal number.
    Number,
    /// In double quotes: a label or a name.
    Quoted,
    /// In single quotes: a character constant of C.
    Character,
    /// An operator or a bracket.
    Symbol,
}

/// One token.
#[derive(Clone, Debug)]
pub struct Token<'a> {
    /// Its class.
    pub kind: Kind,
    /// Its text.
    pub text: &'a str,
    /// Where it is.
    pub span: Span,
    /// How many brackets enclose it. A bracket does not enclose itself.
    pub depth: usize,
    /// Whether a line ends between the last token and this one.
    pub starts_line: bool,
    pub(crate) dialect: Dialect,
}

impl Token<'_> {
    /// Whether it is this symbol or keyword.
    pub fn is(&self, text: &str) -> bool {
        self.text == text || (self.dialect == Dialect::C && self.text.eq_ignore_ascii_case(text))
    }
}

/// Where `tokens` are. There is at least one.
pub fn span_of(tokens: &[Token]) -> Span {
    tokens[0].span.start..tokens[tokens.len() - 1].span.end
}

/// The text of `tokens`, with one space for each gap. There is at least one.
pub fn one_line(tokens: &[Token]) -> String {
    join(tokens, |gap| gap.min(1))
}

/// The text of `tokens`, with so many spaces for each gap of so many bytes.
pub(crate) fn join(tokens: &[Token], spaces: impl Fn(usize) -> usize) -> String {
    let mut text = String::from(tokens[0].text);
    for pair in tokens.windows(2) {
        text.extend(std::iter::repeat_n(' ', spaces(pair[1].span.start - pair[0].span.end)));
        text.push_str(pair[1].text);
    }
    text
}

/// What joins the paths of a program, besides `&` and `|`.
const PATH_SYMBOLS: [&str; 4] = ["=>", "<=>", "||", "&&"];

/// The tokens of `source`, whose brackets must match.
pub fn tokenize(source: &str, dialect: Dialect) -> Result<Vec<Token<'_>>, Error> {
    let mut tokens = Vec::new();
    let mut open = Vec::new();
    let mut end = 0;
    loop {
        let start = skip_blanks(source, end)?;
        if start == source.len() {
            return open.last().map_or(Ok(tokens), |&at| Err(unclosed(source, at)));
        }
        let starts_line = source[end..start].contains(['\n', '\r']);
        let (kind, length) = match dialect {
            Dialect::Prism if let Some(token) = scan_prism(&source.as_bytes()[start..]) => token,
            Dialect::C if let Some(it) = PATH_SYMBOLS.iter().find(|it| source[start..].starts_with(**it)) => {
                (Kind::Symbol, it.len())
            }
            _ => scan(source, start)?,
        };
        end = start + length;
        let text = &source[start..end];
        if matches!(text, ")" | "]" | "}") {
            let at = open.pop().ok_or_else(|| Error::new(format!("unmatched `{text}`"), start..end))?;
            if partner(&source[at..=at]) != text {
                return Err(unclosed(source, at));
            }
        }
        tokens.push(Token { kind, text, span: start..end, depth: open.len(), starts_line, dialect });
        if matches!(text, "(" | "[" | "{") {
            open.push(start);
        }
    }
}

fn partner(opening: &str) -> &'static str {
    match opening {
        "(" => ")",
        "[" => "]",
        _ => "}",
    }
}

fn unclosed(source: &str, at: usize) -> Error {
    let opening = &source[at..=at];
    Error::new(format!("unclosed `{opening}`"), at..at + 1)
        .hint(format!("a `{}` is missing", partner(opening)))
}

/// Where the next token starts, after white space, comments and a byte-order mark.
fn skip_blanks(source: &str, from: usize) -> Result<usize, Error> {
    let mut rest = &source[from..];
    loop {
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        let at = source.len() - rest.len();
        if rest.starts_with("//") {
            rest = rest.trim_start_matches(|c| c != '\n' && c != '\r');
        } else if let Some(comment) = rest.strip_prefix("/*") {
            rest = comment.split_once("*/").ok_or_else(|| Error::new("unclosed comment", at..at + 2))?.1;
        } else {
            return Ok(at);
        }
    }
}

/// The kind and the length of the token at the start of `text`, if C would read it differently.
fn scan_prism(text: &[u8]) -> Option<(Kind, usize)> {
    let digits = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    match text {
        [b'\'', ..] => Some((Kind::Symbol, 1)),
        [b'=', b'>', ..] | [b'.', b'.', ..] => Some((Kind::Symbol, 2)),
        [b'<', b'=', b'>', ..] => Some((Kind::Symbol, 3)),
        _ => text[digits..].starts_with(b"..").then_some((Kind::Number, digits)),
    }
}

/// The kind and the length of the token at `start`.
fn scan(source: &str, start: usize) -> Result<(Kind, usize), Error> {
    let rest = &source[start..];
    let quoted = |kind| {
        let length = quoted_length(rest.as_bytes());
        Ok((kind, length.ok_or_else(|| Error::new("unclosed quotation mark", start..start + 1))?))
    };
    let word = rest.find(|c: char| !c.is_alphanumeric() && c != '_' && c != '$').unwrap_or(rest.len());
    match (rest.as_bytes(), number::length(rest.as_bytes())) {
        ([b'"', ..], _) => quoted(Kind::Quoted),
        ([b'\'', ..], _) => quoted(Kind::Character),
        // The letters of `0xF` and `1U` are no operators.
        (_, number @ 1..) if word > number => Ok((Kind::Word, word)),
        (_, number @ 1..) => Ok((Kind::Number, number)),
        _ if word > 0 => Ok((Kind::Word, word)),
        ([b'<' | b'>' | b'=' | b'!', b'=', ..] | [b'-', b'>', ..] | [b':', b':', ..], _) => {
            Ok((Kind::Symbol, 2))
        }
        _ => match rest.chars().next().filter(|character| !character.is_ascii()) {
            Some(character) => Err(foreign(character, start)),
            None => Ok((Kind::Symbol, 1)),
        },
    }
}

/// A character that no operator has. Word processors put these in the place of those that were typed.
fn foreign(character: char, at: usize) -> Error {
    let span = at..at + character.len_utf8();
    let error =
        Error::new(format!("unexpected `{character}` (U+{:04X})", u32::from(character)), span.clone());
    error.hint(match character {
        char::REPLACEMENT_CHARACTER => {
            return Error::new("a character here is not UTF-8", span).hint("save the file as UTF-8");
        }
        '“' | '”' | '„' => "write `\"`",
        '‘' | '’' => "write `'`",
        '−' | '–' | '—' => "write `-`",
        '≤' => "write `<=`",
        '≥' => "write `>=`",
        '≠' => "write `!=`",
        _ => "retype it in ASCII",
    })
}

/// The length of the quotation at the start of `text`, if it closes on its line.
fn quoted_length(text: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        match *text.get(at)? {
            b'\n' | b'\r' => return None,
            b'\\' => at += 2,
            byte if byte == text[0] => return Some(at + 1),
            _ => at += 1,
        }
    }
}
