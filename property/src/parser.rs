//! A recursive-descent parser, with each production above its function. Keywords are read in either case.

use dashu::rational::RBig;

use crate::token::{Kind, Token, tokenize};
use crate::{
    Atom, Comparison, Deadline, Error, Formula, Measure, Optimum, Path, Property, Question, Span, Until,
    number,
};

const FORMS: &str = "a property looks like `Pmax fail`, `P<=0.1 [ F \"error\" ]`, `Emax sent` or `Rmin`";
const BOUNDS: &str = "a bound is not negative, and is written like `3`, `0.25`, `1e-9` or `1/3`";

/// The text of the constant with a name, if there is one.
pub type Constants<'a> = &'a dyn Fn(&str) -> Option<&'a str>;

/// Reads one property, which may span lines.
pub fn parse<A: Atom>(source: &str) -> Result<Property<A>, Error> {
    parse_with(source, &|_| None)
}

/// Reads a properties file. Outside brackets, a `;` or a new line ends a property.
pub fn parse_file<A: Atom>(source: &str) -> Result<Vec<Property<A>>, Error> {
    parse_file_with(source, &|_| None)
}

/// As [`parse`], where a bound may name one of `constants`.
pub fn parse_with<A: Atom>(source: &str, constants: Constants) -> Result<Property<A>, Error> {
    let tokens = tokenize(source)?;
    let ends = |token: &Token| token.depth == 0 && token.is(";");
    let (own, rest) = tokens.split_at(tokens.iter().position(ends).unwrap_or(tokens.len()));
    if let Some(extra) = rest.get(1) {
        return Err(Error::new("expected one property, but there is more after the `;`", extra.span.clone()));
    }
    Parser::new(own, constants).property()
}

/// As [`parse_file`], where a bound may name one of `constants`.
pub fn parse_file_with<A: Atom>(source: &str, constants: Constants) -> Result<Vec<Property<A>>, Error> {
    let tokens = tokenize(source)?;
    let continues = |last: &Token, next: &Token| {
        !next.starts_line || next.depth > 0 || last.is(":") || matches!(next.text, "[" | "]" | ")" | "}")
    };
    let statements = tokens.split(|token| token.depth == 0 && token.is(";"));
    statements
        .flat_map(|tokens| tokens.chunk_by(continues))
        .map(|own| Parser::new(own, constants).property())
        .collect()
}

struct Parser<'a, 'c> {
    constants: Constants<'c>,
    /// What is left to read.
    rest: &'a [Token<'a>],
    /// Where the last token ends.
    end: usize,
}

impl<'a, 'c> Parser<'a, 'c> {
    fn new(tokens: &'a [Token<'a>], constants: Constants<'c>) -> Self {
        Self { constants, rest: tokens, end: tokens.last().map_or(0, |token| token.span.end) }
    }

    /// property = [name ":"] (probability | reward | final-value)
    fn property<A: Atom>(mut self) -> Result<Property<A>, Error> {
        let mut name = None;
        if self.rest.get(1).is_some_and(|token| token.is(":")) {
            name = Some(self.name()?);
            self.take();
        }
        let whole = self.rest;
        let head = whole.first().map(|token| token.text.to_ascii_lowercase()).unwrap_or_default();
        let (letter, optimum) = match head.as_bytes() {
            [letter] => (*letter, None),
            [letter, b'm', b'i', b'n'] => (*letter, Some(Optimum::Min)),
            [letter, b'm', b'a', b'x'] => (*letter, Some(Optimum::Max)),
            _ => (0, None),
        };
        if !b"pre".contains(&letter) {
            return Err(self.expected("a property").hint(FORMS));
        }
        self.take();
        let (measure, question) = match letter {
            b'p' => self.probability(optimum)?,
            b'r' => self.reward(optimum)?,
            _ => self.final_value(optimum)?,
        };
        self.finish()?;
        let text = join(whole, |gap| gap.min(1));
        Ok(Property { name, text, span: span_of(whole), measure, question })
    }

    /// probability = "P" question ("[" path "]" | formula)
    fn probability<A: Atom>(&mut self, optimum: Option<Optimum>) -> Result<(Measure<A>, Question), Error> {
        let before = self.rest;
        let (question, bracketed) = self.question(optimum)?;
        if matches!(&question, Question::Threshold(_, bound) if *bound > RBig::ONE) {
            let bound = span_of(&before[1..before.len() - self.rest.len()]);
            return Err(Error::new("a probability is at most 1", bound).hint("write 5% as 0.05"));
        }
        let path = if bracketed { self.brackets()?.path()? } else { Path::AtEnd(self.short_formula()?) };
        Ok((Measure::Probability(path), question))
    }

    /// reward = "R" ["{" name "}"] question ["[" ("F" formula | "C") "]"]
    fn reward<A: Atom>(&mut self, optimum: Option<Optimum>) -> Result<(Measure<A>, Question), Error> {
        let name = self.reward_name()?;
        let (question, bracketed) = self.question(optimum)?;
        let until = if bracketed {
            let mut inner = self.brackets()?;
            if inner.eat("F") {
                inner.refuse_bound()?;
                Until::Reached(inner.formula()?)
            } else if inner.eat("C") {
                inner.refuse_bound()?;
                inner.finish()?;
                Until::Forever
            } else {
                return Err(inner
                    .expected("`F` or `C`")
                    .hint("a reward is earned until `[ F E ]`, or in total, `[ C ]`"));
            }
        } else {
            self.finish().map_err(|error| error.hint("give a target as in `Rmax=? [ F done ]`"))?;
            Until::End
        };
        Ok((Measure::Reward { name, until }, question))
    }

    /// final-value = "E" ("min" | "max") formula
    fn final_value<A: Atom>(&mut self, optimum: Option<Optimum>) -> Result<(Measure<A>, Question), Error> {
        let hint = "an expected value is asked for as in `Emax sent`";
        let optimum = optimum.or_else(|| self.optimum());
        let optimum = optimum.ok_or_else(|| self.expected("`min` or `max`").hint(hint))?;
        if self.at("=") || self.at("[") {
            return Err(self.expected("an expression").hint(hint));
        }
        Ok((Measure::FinalValue(self.formula()?), Question::Optimum(optimum)))
    }

    /// question = ("min" | "max") ["=" "?"] | "=" "?" | comparison number
    ///
    /// Also says whether brackets follow, as they do after `=?`.
    fn question(&mut self, optimum: Option<Optimum>) -> Result<(Question, bool), Error> {
        let optimum = optimum.or_else(|| self.optimum());
        if self.eat("=") {
            if !self.eat("?") {
                return Err(self
                    .expected("`?`")
                    .hint("ask for a value with `=?`, or compare with `<=` or `>=`"));
            }
            return Ok((optimum.map_or(Question::Value, Question::Optimum), true));
        }
        let here = self.here();
        match (optimum, self.comparison()) {
            (None, Some(comparison)) => Ok((Question::Threshold(comparison, self.number()?), self.at("["))),
            (None, None) => Err(self.expected("`min`, `max` or a comparison").hint(FORMS)),
            (Some(_), Some(_)) => Err(Error::new("a threshold takes no `min` or `max`", here)
                .hint("`P<=0.2 E` asks whether that holds under every adversary")),
            (Some(_), None) if self.at("[") => {
                Err(self.expected("`=?`").hint("write it as in `Pmax=? [ F E ]`"))
            }
            (Some(optimum), None) => Ok((Question::Optimum(optimum), false)),
        }
    }

    /// path = formula "U" formula | "F" [deadline] formula | "G" formula
    fn path<A: Atom>(mut self) -> Result<Path<A>, Error> {
        if let Some(at) = (1..self.rest.len()).find(|&at| is_until(self.rest, at)) {
            let stay = Self::new(&self.rest[..at], self.constants).formula()?;
            self.rest = &self.rest[at + 1..];
            Ok(Path::Until(stay, self.formula()?))
        } else if self.eat("F") {
            let deadline = self.deadline()?;
            Ok(Path::Eventually(self.formula()?, deadline))
        } else if self.eat("G") {
            self.refuse_bound()?;
            Ok(Path::Always(self.formula()?))
        } else {
            Err(self.expected("a path").hint("a path is `F E`, `F<=k E`, `G E` or `E1 U E2`"))
        }
    }

    /// deadline = ["{" name "}"] "<=" number
    fn deadline(&mut self) -> Result<Option<Deadline>, Error> {
        let reward = self.reward_name()?;
        if self.eat("<=") {
            Ok(Some(Deadline { reward, limit: self.number()? }))
        } else if reward.is_some() || self.comparison_ahead().is_some() {
            Err(self.expected("`<=`").hint("a deadline is the most that may be earned, as in `F<=10 done`"))
        } else {
            Ok(None)
        }
    }

    fn refuse_bound(&self) -> Result<(), Error> {
        if self.at("{") || self.comparison_ahead().is_some() {
            return Err(Error::new("a bound is not supported here", self.here())
                .hint("a deadline goes on the `F` of a probability, as in `Pmin=? [ F<=10 done ]`"));
        }
        Ok(())
    }

    fn reward_name(&mut self) -> Result<Option<String>, Error> {
        if !self.eat("{") {
            return Ok(None);
        }
        let name = self.name()?;
        if self.eat("}") { Ok(Some(name)) } else { Err(self.expected("`}`")) }
    }

    fn name(&mut self) -> Result<String, Error> {
        let quoted = self.take_kind(Kind::Quoted).ok_or_else(|| self.expected("a name in double quotes"))?;
        Ok(quoted.text[1..quoted.text.len() - 1].to_owned())
    }

    /// number = operand ["/" operand]
    fn number(&mut self) -> Result<RBig, Error> {
        let numerator = self.operand()?;
        if !self.eat("/") {
            return Ok(numerator);
        }
        let here = self.here();
        let denominator = self.operand()?;
        if denominator.is_zero() {
            Err(Error::new("division by zero", here))
        } else {
            Ok(numerator / denominator)
        }
    }

    /// operand = decimal | constant
    fn operand(&mut self) -> Result<RBig, Error> {
        let is_name = |token: &&Token| token.kind == Kind::Word && !token.text.starts_with(char::is_numeric);
        let Some(Token { text: name, span, .. }) = self.rest.first().filter(is_name) else {
            return self.decimal();
        };
        let Some(text) = (self.constants)(name) else {
            return Err(self
                .expected("a number")
                .hint(format!("write one, or set it as in `--const {name}=1`")));
        };
        self.take();
        let value = tokenize(text).ok().and_then(|tokens| {
            let mut parser = Parser::new(&tokens, &|_| None);
            parser.number().ok().filter(|_| parser.rest.is_empty())
        });
        value.ok_or_else(|| {
            Error::new(format!("`{name}` is `{text}`, which is no bound"), span.clone()).hint(BOUNDS)
        })
    }

    fn decimal(&mut self) -> Result<RBig, Error> {
        let token = self.take_kind(Kind::Number).ok_or_else(|| self.expected("a number").hint(BOUNDS))?;
        number::value(token.text)
            .ok_or_else(|| Error::new("the exponent is out of range", token.span.clone()))
    }

    /// The formula of a short form, where a path is a likely slip.
    fn short_formula<A: Atom>(&mut self) -> Result<A, Error> {
        if let [first, second, ..] = self.rest
            && matches!(first.text, "F" | "G")
            && (second.kind != Kind::Symbol || second.is("!") || second.is("@"))
        {
            return Err(self
                .expected("an expression")
                .hint("a path goes in brackets, as in `Pmax=? [ F E ]`"));
        }
        self.formula()
    }

    /// All that is left.
    fn formula<A: Atom>(&mut self) -> Result<A, Error> {
        if self.rest.is_empty() {
            return Err(self.expected("an expression").hint(FORMS));
        }
        let tokens = std::mem::take(&mut self.rest);
        A::read(Formula { text: join(tokens, |gap| gap), span: span_of(tokens) })
    }

    /// Steps over a pair of square brackets, and returns a parser for what they hold.
    fn brackets(&mut self) -> Result<Self, Error> {
        if !self.eat("[") {
            return Err(self.expected("`[`").hint("write `Pmax=? [ F E ]`, or the short form `Pmax E`"));
        }
        let inside = self.rest.iter().take_while(|token| token.depth > 0).count();
        let inner = Self { rest: &self.rest[..inside], end: self.rest[inside].span.start, ..*self };
        self.rest = &self.rest[inside + 1..];
        Ok(inner)
    }

    fn optimum(&mut self) -> Option<Optimum> {
        if self.eat("min") { Some(Optimum::Min) } else { self.eat("max").then_some(Optimum::Max) }
    }

    fn comparison(&mut self) -> Option<Comparison> {
        self.comparison_ahead().inspect(|_| self.take())
    }

    fn comparison_ahead(&self) -> Option<Comparison> {
        match self.rest.first()?.text {
            "<" => Some(Comparison::Below),
            "<=" => Some(Comparison::AtMost),
            ">=" => Some(Comparison::AtLeast),
            ">" => Some(Comparison::Above),
            _ => None,
        }
    }

    fn at(&self, text: &str) -> bool {
        self.rest.first().is_some_and(|token| token.is(text))
    }

    fn take(&mut self) {
        self.rest = &self.rest[1..];
    }

    fn eat(&mut self, text: &str) -> bool {
        self.at(text).then(|| self.take()).is_some()
    }

    fn take_kind(&mut self, kind: Kind) -> Option<&'a Token<'a>> {
        self.rest.first().filter(|token| token.kind == kind).inspect(|_| self.take())
    }

    fn finish(&self) -> Result<(), Error> {
        if self.rest.is_empty() { Ok(()) } else { Err(self.expected("the end of the property")) }
    }

    fn here(&self) -> Span {
        self.rest.first().map_or(self.end..self.end, |token| token.span.clone())
    }

    fn expected(&self, what: &str) -> Error {
        let found = self.rest.first().map(|token| format!(", found `{}`", token.text)).unwrap_or_default();
        Error::new(format!("expected {what}{found}"), self.here())
    }
}

/// Whether `path[at]` is the operator `U`. A variable may have that name too, but never stands between two
/// operands.
fn is_until(path: &[Token], at: usize) -> bool {
    let [last, token, next] = path.get(at - 1..at + 2).unwrap_or_default() else { return false };
    let after_operand = last.kind != Kind::Symbol || last.is(")") || last.is("]");
    // After a leading `F` or `G`, or its bound, the sign of `U - 1` is no prefix.
    let bounded = path[1].is("<=") && at == 3;
    let may_start_formula = (path[0].is("F") || path[0].is("G")) && (at == 1 || bounded);
    let prefixes = if may_start_formula { "(!~@" } else { "(!~@-+*" };
    let before_operand = next.kind != Kind::Symbol || (next.text.len() == 1 && prefixes.contains(next.text));
    token.is("U") && token.depth == 1 && after_operand && before_operand
}

fn span_of(tokens: &[Token]) -> Span {
    tokens[0].span.start..tokens[tokens.len() - 1].span.end
}

/// The text of `tokens`, with so many spaces for each gap of so many bytes.
fn join(tokens: &[Token], spaces: impl Fn(usize) -> usize) -> String {
    let mut text = String::from(tokens[0].text);
    for pair in tokens.windows(2) {
        text.extend(std::iter::repeat_n(' ', spaces(pair[1].span.start - pair[0].span.end)));
        text.push_str(pair[1].text);
    }
    text
}
