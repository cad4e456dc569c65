//! A place in a list of tokens, for recursive descent.

use crate::{Error, Kind, Span, Token};

/// The tokens that are left to read.
#[derive(Clone, Copy, Debug)]
pub struct Cursor<'a> {
    rest: &'a [Token<'a>],
    /// Where the text ends.
    end: usize,
}

impl<'a> Cursor<'a> {
    /// A cursor before the first of `tokens`.
    pub fn new(tokens: &'a [Token<'a>]) -> Self {
        Self { rest: tokens, end: tokens.last().map_or(0, |token| token.span.end) }
    }

    /// What is left.
    pub fn rest(&self) -> &'a [Token<'a>] {
        self.rest
    }

    /// The tokens that were read since the cursor was `earlier`.
    pub fn since(&self, earlier: Self) -> &'a [Token<'a>] {
        &earlier.rest[..earlier.rest.len() - self.rest.len()]
    }

    /// Whether this symbol or keyword is next.
    pub fn at(&self, text: &str) -> bool {
        self.sees(0, text)
    }

    /// Whether this symbol or keyword comes after so many tokens.
    pub fn sees(&self, ahead: usize, text: &str) -> bool {
        self.rest.get(ahead).is_some_and(|token| token.is(text))
    }

    /// Reads the next `count` tokens, of which there are that many.
    pub fn take(&mut self, count: usize) -> &'a [Token<'a>] {
        let taken;
        (taken, self.rest) = self.rest.split_at(count);
        taken
    }

    /// Reads this symbol or keyword, if it is next.
    pub fn eat(&mut self, text: &str) -> bool {
        self.at(text).then(|| self.take(1)).is_some()
    }

    /// Reads this symbol or keyword.
    pub fn expect(&mut self, text: &str) -> Result<(), Error> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    /// Reads a token of this kind, if one is next.
    pub fn take_kind(&mut self, kind: Kind) -> Option<&'a Token<'a>> {
        self.rest.first().filter(|token| token.kind == kind).inspect(|_| _ = self.take(1))
    }

    /// Reads a name in double quotes.
    pub fn quoted(&mut self) -> Result<String, Error> {
        let quoted = self.take_kind(Kind::Quoted).ok_or_else(|| self.expected("a name in double quotes"))?;
        Ok(quoted.text[1..quoted.text.len() - 1].to_owned())
    }

    /// Steps over a pair of brackets that opens with `opening`, and returns a cursor for what they hold.
    pub fn brackets(&mut self, opening: &str) -> Result<Self, Error> {
        let depth = self.rest.first().map_or(0, |token| token.depth);
        self.expect(opening)?;
        let inside = self.take(self.rest.iter().take_while(|token| token.depth > depth).count());
        Ok(Self { rest: inside, end: self.take(1)[0].span.start })
    }

    /// Splits off the next `count` tokens.
    pub fn split_off(&mut self, count: usize) -> Self {
        let rest = self.take(count);
        Self { rest, end: self.here().start }
    }

    /// Refuses anything that is left. `what` has ended.
    pub fn finish(&self, what: &str) -> Result<(), Error> {
        if self.rest.is_empty() { Ok(()) } else { Err(self.expected(&format!("the end of the {what}"))) }
    }

    /// Where the next token is, or else the end.
    pub fn here(&self) -> Span {
        self.rest.first().map_or(self.end..self.end, |token| token.span.clone())
    }

    /// The error for a next token that is not `what` it should be.
    pub fn expected(&self, what: &str) -> Error {
        let found = self.rest.first().map(|token| format!(", found `{}`", token.text)).unwrap_or_default();
        Error::new(format!("expected {what}{found}"), self.here())
    }
}
