//! A list of tokens with matched brackets, and the edits to be made to it.
//!
//! An edit changes how a token is spelled for the parser. It never moves one, so indices and origins hold.

use std::ops::{Deref, RangeInclusive};

use super::lex::{Kind, Origin, Token};
use super::nesting;

/// Why the tokens are refused.
#[derive(Debug)]
pub(super) struct SyntaxError {
    pub message: String,
    pub origin: Origin,
}

pub(super) struct Tokens<'a> {
    tokens: Vec<Token<'a>>,
    /// For a bracket, the index of the other of the pair; for any other token, its own.
    partners: Vec<usize>,
    edits: Vec<Option<String>>,
}

impl<'a> Deref for Tokens<'a> {
    type Target = [Token<'a>];

    fn deref(&self) -> &Self::Target {
        &self.tokens
    }
}

impl<'a> Tokens<'a> {
    /// Fails at a character that C does not have, or if the brackets do not match, or nest too deep.
    pub(super) fn new(tokens: Vec<Token<'a>>) -> Result<Self, SyntaxError> {
        tokens.iter().filter(|token| token.kind == Kind::Punctuator).try_for_each(refuse_foreign)?;
        let partners = nesting::match_brackets(&tokens)?;
        Ok(Self { edits: vec![None; tokens.len()], tokens, partners })
    }

    /// The token as it was read, or nothing past either end.
    pub(super) fn text(&self, at: usize) -> &str {
        self.get(at).map_or("", |token| &token.text)
    }

    /// The text of the token before.
    pub(super) fn previous(&self, at: usize) -> &str {
        self.text(at.wrapping_sub(1))
    }

    pub(super) fn is(&self, at: usize, kind: Kind) -> bool {
        self.get(at).is_some_and(|token| token.kind == kind)
    }

    pub(super) fn partner(&self, at: usize) -> usize {
        self.partners.get(at).copied().unwrap_or(at)
    }

    /// The index after the token, or after the whole group if it is an opening bracket.
    pub(super) fn after(&self, at: usize) -> usize {
        self.partner(at).max(at) + 1
    }

    /// The index after any attributes that start at `at`.
    pub(super) fn after_attributes(&self, mut at: usize) -> usize {
        loop {
            at = match (self.text(at), self.text(at + 1)) {
                ("__attribute__" | "__attribute", "(") => self.after(at + 1),
                ("[", "[") => self.after(at),
                _ => return at,
            };
        }
    }

    /// The first of `wanted` from `at` on that is in no inner group, or else the end of the group.
    pub(super) fn find(&self, mut at: usize, wanted: &[&str]) -> usize {
        while at < self.len() && self.partner(at) >= at && !wanted.contains(&self.text(at)) {
            at = self.after(at);
        }
        at
    }

    /// The token as the parser will see it.
    pub(super) fn spelling(&self, at: usize) -> &str {
        self.edits.get(at).and_then(Option::as_deref).unwrap_or_else(|| self.text(at))
    }

    pub(super) fn replace(&mut self, at: usize, text: impl Into<String>) {
        if let Some(edit) = self.edits.get_mut(at) {
            *edit = Some(text.into());
        }
    }

    pub(super) fn prepend(&mut self, at: usize, text: &str) {
        self.replace(at, format!("{text} {}", self.spelling(at)));
    }

    pub(super) fn append(&mut self, at: usize, text: &str) {
        self.replace(at, format!("{} {text}", self.spelling(at)));
    }

    /// Removes the tokens, and returns their spelling.
    pub(super) fn cut(&mut self, range: RangeInclusive<usize>) -> String {
        let mut text = String::new();
        for at in range {
            write_token(&mut text, self.spelling(at));
            self.replace(at, "");
        }
        text
    }

    /// The text for the parser, and the offset of each token in it.
    pub(super) fn render(&self) -> (String, Vec<usize>) {
        let mut text = String::new();
        let offsets = (0..self.len()).map(|at| write_token(&mut text, self.spelling(at))).collect();
        (text, offsets)
    }

    pub(super) fn error(&self, at: usize, message: impl Into<String>) -> SyntaxError {
        let origin = self.get(at).or(self.last()).map_or(Origin::START, |token| token.origin);
        SyntaxError { message: message.into(), origin }
    }
}

/// Such a character often looks like one of C's, or like nothing, so the message gives its number.
fn refuse_foreign(token: &Token) -> Result<(), SyntaxError> {
    let message = match token.text.chars().find(|character| !character.is_ascii()) {
        None => return Ok(()),
        Some(char::REPLACEMENT_CHARACTER) => {
            "syntax error: a character here is not UTF-8; save the file as UTF-8".into()
        }
        Some(other) => {
            format!("syntax error: unexpected `{other}` (U+{:04X}); retype it in ASCII", u32::from(other))
        }
    };
    Err(SyntaxError { message, origin: token.origin })
}

/// Returns the token's offset. lang-c allows no space in an attribute's double parentheses.
fn write_token(text: &mut String, token: &str) -> usize {
    if !(token.is_empty() || text.is_empty() || text.ends_with('(') || token.starts_with(')')) {
        text.push(' ');
    }
    let offset = text.len();
    text.push_str(token);
    offset
}
