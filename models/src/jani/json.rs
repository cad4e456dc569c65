//! JSON in which each value knows its place, and each number keeps its digits. The usual parsers give neither, and
//! stop at a depth that the expressions of real models pass.

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

use crate::expr::{MOST_DEPTH, too_deep};
use crate::{Diagnostic, Place};

#[derive(Clone, Debug)]
pub(super) struct Json {
    pub(super) value: Value,
    /// That of its first token.
    pub(super) place: Place,
}

#[derive(Clone, Debug)]
pub(super) enum Value {
    Null,
    Bool(bool),
    Number(Box<str>),
    String(Box<str>),
    Array(Vec<Json>),
    Object(Vec<(Box<str>, Json)>),
}

struct Parser<'a> {
    scanner: Scanner<'a>,
    source: usize,
    /// The length of the byte-order mark.
    offset: usize,
}

impl<'a> Parser<'a> {
    fn place(&self, start: usize, end: usize) -> Place {
        Place::new(self.source, self.offset + start..self.offset + end)
    }

    fn here(&self) -> Place {
        self.place(self.scanner.token_start(), self.scanner.token_end())
    }

    fn next(&mut self) -> Result<Option<Token<'a>>, Diagnostic> {
        loop {
            match self.scanner.scan() {
                Ok(Some(Token::CommentLine(_) | Token::CommentBlock(_))) => {}
                Ok(token) => return Ok(token),
                Err(error) => {
                    let message = format!("this is not JSON: {}", error.kind().to_string().to_lowercase());
                    return Err(Diagnostic::new(message, self.place(error.range().start, error.range().end)));
                }
            }
        }
    }

    fn expected(&self, what: &str, found: Option<Token>) -> Diagnostic {
        let found = found.map_or("the end of the file".to_owned(), |it| format!("`{}`", it.as_str()));
        Diagnostic::new(format!("this is not JSON: expected {what}, found {found}"), self.here())
    }

    fn value(&mut self, first: Option<Token<'a>>, depth: usize) -> Result<Json, Diagnostic> {
        let place = self.here();
        let value = match first {
            _ if depth > MOST_DEPTH => return Err(Diagnostic::new(too_deep(), place)),
            Some(Token::Null) => Value::Null,
            Some(Token::Boolean(truth)) => Value::Bool(truth),
            Some(Token::Number(digits)) => Value::Number(digits.into()),
            Some(Token::String(text)) => Value::String(text.into()),
            Some(Token::OpenBracket) => {
                Value::Array(self.list(Token::CloseBracket, |own, it| own.value(it, depth + 1))?)
            }
            Some(Token::OpenBrace) => {
                Value::Object(self.list(Token::CloseBrace, |own, it| own.member(it, depth + 1))?)
            }
            other => return Err(self.expected("a value", other)),
        };
        Ok(Json { value, place })
    }

    fn member(&mut self, first: Option<Token<'a>>, depth: usize) -> Result<(Box<str>, Json), Diagnostic> {
        let Some(Token::String(key)) = first else {
            return Err(self.expected("a name in double quotes", first));
        };
        match self.next()? {
            Some(Token::Colon) => self.next().and_then(|it| self.value(it, depth)).map(|it| (key.into(), it)),
            other => Err(self.expected("`:`", other)),
        }
    }

    /// Items with commas between them, up to the token `closing`.
    fn list<T>(
        &mut self,
        closing: Token,
        item: impl Fn(&mut Self, Option<Token<'a>>) -> Result<T, Diagnostic>,
    ) -> Result<Vec<T>, Diagnostic> {
        let (mut items, mut token) = (Vec::new(), self.next()?);
        while token.as_ref() != Some(&closing) {
            items.push(item(self, token)?);
            token = match self.next()? {
                Some(Token::Comma) => self.next()?,
                Some(last) if last == closing => break,
                other => return Err(self.expected(&format!("`,` or `{}`", closing.as_str()), other)),
            };
        }
        items.shrink_to_fit();
        Ok(items)
    }
}

impl Json {
    pub(super) fn parse(text: &str, source: usize) -> Result<Self, Diagnostic> {
        let rest = text.trim_start_matches('\u{feff}');
        let options = ScannerOptions {
            allow_single_quoted_strings: false,
            allow_hexadecimal_numbers: false,
            allow_unary_plus_numbers: false,
            allow_bare_decimal_point_numbers: false,
            allow_non_finite_numbers: false,
            allow_extended_string_escapes: false,
        };
        let mut parser =
            Parser { scanner: Scanner::new(rest, &options), source, offset: text.len() - rest.len() };
        let whole = parser.next().and_then(|first| parser.value(first, 0))?;
        parser.next()?.map_or(Ok(whole), |extra| Err(parser.expected("the end of the file", Some(extra))))
    }

    /// The path to the value that starts at `place`, as in `automata[0].edges[2].guard`.
    pub(super) fn path_to(&self, place: Place) -> String {
        let (mut inner, mut path) = (self, String::new());
        let is_not_later = |it: &Self| it.place.span().start <= place.span().start;
        loop {
            let step = match &inner.value {
                Value::Array(all) => {
                    all.iter().rposition(is_not_later).map(|at| (format!("[{at}]"), &all[at]))
                }
                Value::Object(all) => {
                    all.iter().rfind(|it| is_not_later(&it.1)).map(|it| (format!(".{}", it.0), &it.1))
                }
                _ => None,
            };
            let Some((step, next)) = step else { return format!("${path}") };
            (inner, path) = (next, path + &step);
        }
    }

    pub(super) fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(message, self.place)
    }

    pub(super) fn expected(&self, what: &str) -> Diagnostic {
        let found = match &self.value {
            Value::Null => "null",
            Value::Bool(_) => "a bool",
            Value::Number(_) => "a number",
            Value::String(_) => "a string",
            Value::Array(_) => "an array",
            Value::Object(_) => "an object",
        };
        self.error(format!("expected {what}, found {found}"))
    }

    /// The members of an object, or none.
    pub(super) fn members(&self) -> &[(Box<str>, Self)] {
        if let Value::Object(members) = &self.value { members } else { &[] }
    }

    /// Refuses anything but an object of these `keys`, since a misspelt one would change the model silently. JANI also
    /// allows a comment, and keys that start with `x-`.
    pub(super) fn object(&self, keys: &[&str]) -> Result<&Self, Diagnostic> {
        let Value::Object(members) = &self.value else { return Err(self.expected("an object")) };
        let meaningful = members.iter().filter(|(key, _)| &**key != "comment" && !key.starts_with("x-"));
        for (key, value) in meaningful {
            if !keys.contains(&&**key) {
                return Err(value.error(format!("unknown key \"{key}\"")).suggest(key, keys.iter().copied()));
            } else if self.get(key).is_some_and(|first| first.place != value.place) {
                return Err(value.error(format!("the key \"{key}\" is given twice")));
            }
        }
        Ok(self)
    }

    pub(super) fn get(&self, key: &str) -> Option<&Self> {
        self.members().iter().find(|it| &*it.0 == key).map(|it| &it.1)
    }

    pub(super) fn field(&self, key: &str) -> Result<&Self, Diagnostic> {
        self.get(key).ok_or_else(|| match self.value {
            Value::Object(_) => self.error(format!("the key \"{key}\" is missing")),
            _ => self.expected("an object"),
        })
    }

    pub(super) fn array(&self) -> Result<&[Self], Diagnostic> {
        if let Value::Array(items) = &self.value { Ok(items) } else { Err(self.expected("an array")) }
    }

    /// The array with this `key`. One that is left out is empty.
    pub(super) fn list(&self, key: &str) -> Result<&[Self], Diagnostic> {
        self.get(key).map_or(Ok(&[]), Self::array)
    }

    pub(super) fn string(&self) -> Result<&str, Diagnostic> {
        if let Value::String(text) = &self.value { Ok(text) } else { Err(self.expected("a string")) }
    }

    pub(super) fn text(&self, key: &str) -> Result<&str, Diagnostic> {
        self.field(key)?.string()
    }

    /// The bool with this `key`. One that is left out is false.
    pub(super) fn flag(&self, key: &str) -> Result<bool, Diagnostic> {
        match self.get(key) {
            None => Ok(false),
            Some(Self { value: Value::Bool(truth), .. }) => Ok(*truth),
            Some(other) => Err(other.expected("a bool")),
        }
    }

    /// The expression in `"key": {"exp": ...}`.
    pub(super) fn wrapped(&self, key: &str) -> Result<Option<&Self>, Diagnostic> {
        self.get(key).map(|it| it.object(&["exp"])?.field("exp")).transpose()
    }

    /// Its operator, if it is an expression that has one.
    pub(super) fn op(&self) -> Option<&str> {
        self.get("op")?.string().ok()
    }
}
