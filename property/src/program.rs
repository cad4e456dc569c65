//! The properties of a C program. A state formula stays text, for the C front end, and a bound is a number.

use dashu::rational::RBig;

use crate::operator::FORMS;
use crate::token::join;
use crate::{
    Cursor, Dialect, Error, Kind, Language, Measure, Operator, Question, Span, Token, number, one_line,
    operator, span_of, tokenize,
};

const BOUNDS: &str = "a bound is not negative, and is written like `3`, `0.25`, `1e-9` or `1/3`";

/// A state formula as text. It is not empty, and its brackets match.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Formula {
    /// The bytes of `span`, with a space for each byte of a comment or a line end.
    pub text: String,
    /// Where it is.
    pub span: Span,
}

/// One property of a program.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Property {
    /// The `"name":` before it.
    pub name: Option<String>,
    /// The property without its name and comments, on one line.
    pub text: String,
    /// Where it is, without its name.
    pub span: Span,
    /// The quantity.
    pub measure: Measure<Formula, RBig>,
    /// What is asked about the quantity.
    pub question: Question<RBig>,
}

/// The text of the constant with a name, if there is one.
pub type Constants<'a> = &'a dyn Fn(&str) -> Option<&'a str>;

/// Reads one property, which may span lines.
pub fn parse(source: &str) -> Result<Property, Error> {
    parse_with(source, &|_| None)
}

/// Reads a properties file. Outside brackets, a `;` or a new line ends a property.
pub fn parse_file(source: &str) -> Result<Vec<Property>, Error> {
    parse_file_with(source, &|_| None)
}

/// As [`parse`], where a bound may name one of `constants`.
pub fn parse_with(source: &str, constants: Constants) -> Result<Property, Error> {
    let tokens = tokenize(source, Dialect::C)?;
    let ends = |token: &Token| token.depth == 0 && token.is(";");
    let (own, rest) = tokens.split_at(tokens.iter().position(ends).unwrap_or(tokens.len()));
    if let Some(extra) = rest.get(1) {
        return Err(Error::new("expected one property, but there is more after the `;`", extra.span.clone()));
    }
    C(constants).property(own)
}

/// As [`parse_file`], where a bound may name one of `constants`.
pub fn parse_file_with(source: &str, constants: Constants) -> Result<Vec<Property>, Error> {
    let tokens = tokenize(source, Dialect::C)?;
    let continues = |last: &Token, next: &Token| {
        !next.starts_line || next.depth > 0 || last.is(":") || matches!(next.text, "[" | "]" | ")" | "}")
    };
    let statements = tokens.split(|token| token.depth == 0 && token.is(";"));
    statements.flat_map(|tokens| tokens.chunk_by(continues)).map(|own| C(constants).property(own)).collect()
}

struct C<'a>(Constants<'a>);

impl C<'_> {
    /// property = [name ":"] operator
    fn property(&self, tokens: &[Token]) -> Result<Property, Error> {
        let mut tokens = Cursor::new(tokens);
        let mut name = None;
        if tokens.sees(1, ":") {
            name = Some(tokens.quoted()?);
            tokens.take(1);
        }
        let whole = tokens.rest();
        let Operator { measure, question, .. } = operator(self, &mut tokens)?;
        tokens.finish("property")?;
        Ok(Property { name, text: one_line(whole), span: span_of(whole), measure, question })
    }

    /// operand = decimal | constant
    fn operand(&self, tokens: &mut Cursor) -> Result<RBig, Error> {
        let is_name = |token: &&Token| token.kind == Kind::Word && !token.text.starts_with(char::is_numeric);
        let Some(Token { text: name, span, .. }) = tokens.rest().first().filter(is_name) else {
            let token =
                tokens.take_kind(Kind::Number).ok_or_else(|| tokens.expected("a number").hint(BOUNDS))?;
            return number::value(token.text)
                .ok_or_else(|| Error::new("the exponent is out of range", token.span.clone()));
        };
        let Some(text) = (self.0)(name) else {
            return Err(tokens
                .expected("a number")
                .hint(format!("write one, or set it as in `--const {name}=1`")));
        };
        tokens.take(1);
        let value = tokenize(text, Dialect::C).ok().and_then(|tokens| {
            let mut tokens = Cursor::new(&tokens);
            C(&|_| None).bound(&mut tokens).ok().filter(|_| tokens.rest().is_empty())
        });
        value.ok_or_else(|| {
            Error::new(format!("`{name}` is `{text}`, which is no bound"), span.clone()).hint(BOUNDS)
        })
    }
}

impl Language for C<'_> {
    type Formula = Formula;
    type Bound = RBig;
    const DIALECT: Dialect = Dialect::C;

    fn formula(&self, tokens: Cursor) -> Result<Formula, Error> {
        match tokens.rest() {
            [] => Err(tokens.expected("an expression").hint(FORMS)),
            all => Ok(Formula { text: join(all, |gap| gap), span: span_of(all) }),
        }
    }

    /// bound = operand ["/" operand]
    fn bound(&self, tokens: &mut Cursor) -> Result<RBig, Error> {
        let numerator = self.operand(tokens)?;
        if !tokens.eat("/") {
            return Ok(numerator);
        }
        let here = tokens.here();
        let denominator = self.operand(tokens)?;
        if denominator.is_zero() {
            Err(Error::new("division by zero", here))
        } else {
            Ok(numerator / denominator)
        }
    }

    fn probability(&self, tokens: &mut Cursor) -> Result<RBig, Error> {
        let before = *tokens;
        let bound = self.bound(tokens)?;
        if bound > RBig::ONE {
            let span = span_of(tokens.since(before));
            return Err(Error::new("a probability is at most 1", span).hint("write 5% as 0.05"));
        }
        Ok(bound)
    }
}
