//! The operators, by recursive descent, with each production above its function.

use crate::path::has_temporal;
use crate::{
    Comparison, Cursor, Dialect, Error, Kind, Measure, Operator, Optimum, Path, Quantifier, Question,
    RewardName, Until,
};

pub(crate) const FORMS: &str =
    "a property looks like `Pmax fail`, `P<=0.1 [ F \"error\" ]`, `Emax sent` or `Rmin`";

/// What reads the atoms of the grammar.
pub trait Language {
    /// A state formula.
    type Formula;
    /// A threshold, or an end of a window.
    type Bound: Clone;
    /// Programs have the short forms and `E`. Models have time, `S`, `T` and LTL.
    const DIALECT: Dialect;

    /// Reads all of `tokens`, which may be none.
    fn formula(&self, tokens: Cursor) -> Result<Self::Formula, Error>;

    /// Reads a bound, and stops where it ends.
    fn bound(&self, tokens: &mut Cursor) -> Result<Self::Bound, Error>;

    /// Reads a bound on a probability.
    fn probability(&self, tokens: &mut Cursor) -> Result<Self::Bound, Error> {
        self.bound(tokens)
    }
}

/// Reads an operator. A short form takes all the tokens, and any other ends with its closing bracket.
pub fn operator<L: Language>(
    language: &L,
    tokens: &mut Cursor,
) -> Result<Operator<L::Formula, L::Bound>, Error> {
    let mut parser = Parser { language, tokens: *tokens, depth: 0, selectors: Vec::new() };
    let (measure, question) = parser.operator()?;
    *tokens = parser.tokens;
    Ok(Operator { measure, question, selectors: parser.selectors })
}

/// Reads `A [ path ]` or `E [ path ]`, whose letter is next.
pub fn quantified<L: Language>(language: &L, tokens: &mut Cursor) -> Result<(Quantifier, PathOf<L>), Error> {
    let quantifier = if tokens.take(1)[0].is("A") { Quantifier::All } else { Quantifier::Exists };
    let parser = Parser { language, tokens: tokens.brackets("[")?, depth: 0, selectors: Vec::new() };
    Ok((quantifier, parser.path()?))
}

type Asked<L> = (Measure<<L as Language>::Formula, <L as Language>::Bound>, Question<<L as Language>::Bound>);
pub(crate) type PathOf<L> = Path<<L as Language>::Formula, <L as Language>::Bound>;

pub(crate) struct Parser<'a, 'l, L: Language> {
    pub(crate) language: &'l L,
    pub(crate) tokens: Cursor<'a>,
    /// How many paths enclose the tokens.
    pub(crate) depth: usize,
    selectors: Vec<L::Formula>,
}

impl<'a, L: Language> Parser<'a, '_, L> {
    pub(crate) const IS_MODEL: bool = matches!(L::DIALECT, Dialect::Prism);

    /// A parser for other `tokens`, one level deeper.
    pub(crate) fn inner(&self, tokens: Cursor<'a>) -> Self {
        Self { language: self.language, tokens, depth: self.depth + 1, selectors: Vec::new() }
    }

    /// operator = probability | steady-state | reward | time | final-value
    fn operator(&mut self) -> Result<Asked<L>, Error> {
        let head = self.tokens.rest().first().map(|it| it.text.to_ascii_lowercase()).unwrap_or_default();
        let (name, optimum) = match (head.strip_suffix("min"), head.strip_suffix("max")) {
            (Some(name), _) => (name, Some(Optimum::Min)),
            (_, Some(name)) => (name, Some(Optimum::Max)),
            _ => (&*head, None),
        };
        let read = match (name, Self::IS_MODEL) {
            ("p", _) => Self::probability,
            ("r", _) => Self::reward,
            ("s" | "lra", true) => Self::steady_state,
            ("t", true) => Self::time,
            ("e", false) => Self::final_value,
            _ => return Err(self.tokens.expected("a property").hint(FORMS)),
        };
        self.tokens.take(1);
        read(self, optimum)
    }

    /// probability = "P" question ("[" path ["||" path] "]" | formula)
    fn probability(&mut self, optimum: Option<Optimum>) -> Result<Asked<L>, Error> {
        let (question, bracketed) = self.question(optimum, L::probability)?;
        if !bracketed {
            return Ok((Measure::Probability(Path::AtEnd(self.short_formula()?)), question));
        }
        let mut inside = self.brackets()?;
        let measure = match inside.split_at_condition() {
            Some(path) => Measure::Conditional(path.path()?, inside.path()?),
            None => Measure::Probability(inside.path()?),
        };
        Ok((measure, question))
    }

    /// If the rest is two paths with `||` between them, splits off the first.
    fn split_at_condition(&mut self) -> Option<Self> {
        let all = self.tokens.rest();
        let is_bar = |at: usize| all[at].is("|") && all[at].depth == all[0].depth;
        let at = (1..all.len()).find(|&at| Self::IS_MODEL && is_bar(at - 1) && is_bar(at))?;
        (has_temporal(&all[..at - 1]) && has_temporal(&all[at + 1..])).then(|| {
            let first = self.tokens.split_off(at - 1);
            self.tokens.take(2);
            self.inner(first)
        })
    }

    /// time = "T" question "[" path "]"
    fn time(&mut self, optimum: Option<Optimum>) -> Result<Asked<L>, Error> {
        let (question, _) = self.question(optimum, L::bound)?;
        Ok((Measure::Reward { name: RewardName::Time, until: self.brackets()?.until_satisfied()? }, question))
    }

    /// steady-state = ("S" | "LRA") question "[" formula "]"
    fn steady_state(&mut self, optimum: Option<Optimum>) -> Result<Asked<L>, Error> {
        let (question, _) = self.question(optimum, L::probability)?;
        Ok((Measure::SteadyState(self.brackets()?.formula()?), question))
    }

    /// reward = "R" ["[" "exp" "]"] [reward-name] question ["[" span "]"]
    fn reward(&mut self, optimum: Option<Optimum>) -> Result<Asked<L>, Error> {
        if Self::IS_MODEL && self.tokens.at("[") && self.tokens.sees(1, "var") {
            return Err(Error::new("the variance of a reward is not supported", self.tokens.here()));
        } else if Self::IS_MODEL && self.tokens.at("[") && self.tokens.sees(1, "exp") {
            self.tokens.brackets("[")?;
        }
        let name = self.reward_name()?;
        let (question, bracketed) = self.question(optimum, L::bound)?;
        let until = if bracketed {
            self.brackets()?.span()?
        } else {
            let hint = "give a target as in `Rmax=? [ F done ]`";
            self.tokens.finish("property").map_err(|error| error.hint(hint))?;
            Until::End
        };
        Ok((Measure::Reward { name, until }, question))
    }

    /// span = "C" ["<=" bound] | "I" "=" bound | "S" | "LRA" | path
    fn span(mut self) -> Result<Until<L::Formula, L::Bound>, Error> {
        let is_alone = self.tokens.rest().len() == 1;
        let until = if !Self::IS_MODEL && self.tokens.eat("F") {
            self.refuse_bound()?;
            Until::Reached(self.formula()?)
        } else if self.tokens.eat("C") {
            if Self::IS_MODEL && self.tokens.eat("<=") {
                Until::Time(self.bound()?)
            } else if Self::IS_MODEL && (self.tokens.at("{") || self.tokens.at("^")) {
                let message = "a reward up to a bound on another reward is not supported";
                return Err(Error::new(message, self.tokens.here()));
            } else {
                self.refuse_bound()?;
                Until::Forever
            }
        } else if !Self::IS_MODEL {
            let hint = "a reward is earned until `[ F E ]`, or in total, `[ C ]`";
            return Err(self.tokens.expected("`F` or `C`").hint(hint));
        } else if self.tokens.eat("I") {
            self.tokens.expect("=")?;
            Until::Instant(self.bound()?)
        } else if is_alone && (self.tokens.eat("S") || self.tokens.eat("LRA")) {
            Until::LongRun
        } else {
            return self.until_satisfied();
        };
        self.tokens.finish("property").map(|()| until)
    }

    fn until_satisfied(mut self) -> Result<Until<L::Formula, L::Bound>, Error> {
        let start = self.tokens.here();
        if self.split_at_condition().is_some() {
            return Err(Error::new("conditional rewards are not supported", start));
        }
        Ok(match self.path()? {
            Path::Eventually(windows, goal) if windows.is_empty() => match *goal {
                Path::State(goal) => Until::Reached(goal),
                later => Until::Satisfied(Path::Eventually(windows, later.into())),
            },
            path => Until::Satisfied(path),
        })
    }

    /// final-value = "E" ("min" | "max") formula
    fn final_value(&mut self, optimum: Option<Optimum>) -> Result<Asked<L>, Error> {
        let hint = "an expected value is asked for as in `Emax sent`";
        let optimum = optimum.or_else(|| self.optimum());
        let optimum = optimum.ok_or_else(|| self.tokens.expected("`min` or `max`").hint(hint))?;
        if self.tokens.at("=") || self.tokens.at("[") {
            return Err(self.tokens.expected("an expression").hint(hint));
        }
        Ok((Measure::FinalValue(self.formula()?), Question::Optimum(optimum)))
    }

    /// question = ["min" | "max"] ("=" "?" | comparison bound) | "min" | "max"
    ///
    /// Also says whether brackets follow, as they do after `=?`.
    fn question(
        &mut self,
        optimum: Option<Optimum>,
        bound: impl Fn(&L, &mut Cursor) -> Result<L::Bound, Error>,
    ) -> Result<(Question<L::Bound>, bool), Error> {
        let optimum = optimum.or_else(|| self.optimum());
        if self.tokens.eat("=") {
            let hint = "ask for a value with `=?`, or compare with `<=` or `>=`";
            self.tokens.expect("?").map_err(|error| error.hint(hint))?;
            return Ok((optimum.map_or(Question::Value, Question::Optimum), true));
        }
        let here = self.tokens.here();
        match (optimum, self.comparison()) {
            (Some(_), Some(_)) if !Self::IS_MODEL => {
                Err(Error::new("a threshold takes no `min` or `max`", here)
                    .hint("`P<=0.2 E` asks whether that holds under every adversary"))
            }
            (_, Some(comparison)) => {
                let optimum = optimum.unwrap_or(comparison.worst_case());
                let bound = bound(self.language, &mut self.tokens)?;
                Ok((Question::Threshold(optimum, comparison, bound), Self::IS_MODEL || self.tokens.at("[")))
            }
            (_, None) if Self::IS_MODEL => Err(self
                .tokens
                .expected("`=?` or a comparison")
                .hint("a property of a model looks like `Pmax=? [ F s=2 ]` or `P<=0.1 [ F \"error\" ]`")),
            (None, None) => Err(self.tokens.expected("`min`, `max` or a comparison").hint(FORMS)),
            (Some(_), None) if self.tokens.at("[") => {
                Err(self.tokens.expected("`=?`").hint("write it as in `Pmax=? [ F E ]`"))
            }
            (Some(optimum), None) => Ok((Question::Optimum(optimum), false)),
        }
    }

    /// reward-name = ["{" (name | bound) "}"]
    pub(crate) fn reward_name(&mut self) -> Result<RewardName<L::Bound>, Error> {
        if !self.tokens.eat("{") {
            return Ok(RewardName::Default);
        }
        let is_named =
            !Self::IS_MODEL || self.tokens.rest().first().is_some_and(|it| it.kind == Kind::Quoted);
        let name = if is_named {
            RewardName::Named(self.tokens.quoted()?)
        } else {
            RewardName::Numbered(self.bound()?)
        };
        self.tokens.expect("}").map(|()| name)
    }

    /// The formula of a short form, where a path is a likely slip.
    fn short_formula(&mut self) -> Result<L::Formula, Error> {
        if let [first, second, ..] = self.tokens.rest()
            && matches!(first.text, "F" | "G")
            && (second.kind != Kind::Symbol || second.is("!") || second.is("@"))
        {
            let hint = "a path goes in brackets, as in `Pmax=? [ F E ]`";
            return Err(self.tokens.expected("an expression").hint(hint));
        }
        self.formula()
    }

    /// All that is left.
    pub(crate) fn formula(&mut self) -> Result<L::Formula, Error> {
        let count = self.tokens.rest().len();
        self.language.formula(self.tokens.split_off(count))
    }

    pub(crate) fn bound(&mut self) -> Result<L::Bound, Error> {
        self.language.bound(&mut self.tokens)
    }

    /// Steps over a pair of square brackets, and returns a parser for what they hold before any selectors.
    fn brackets(&mut self) -> Result<Self, Error> {
        let hint = if Self::IS_MODEL { "" } else { ", or the short form `Pmax E`" };
        let hint = |error: Error| error.hint(format!("write `Pmax=? [ F E ]`{hint}"));
        let mut inside = self.tokens.brackets("[").map_err(hint)?;
        let mut length = inside.rest().len();
        while let [before @ .., last] = &inside.rest()[..length]
            && Self::IS_MODEL
            && last.is("}")
        {
            length = before.iter().rposition(|token| token.depth == last.depth).unwrap_or(0);
        }
        let tokens = inside.split_off(length);
        while !inside.rest().is_empty() {
            self.selectors.push(self.language.formula(inside.brackets("{")?)?);
        }
        Ok(self.inner(tokens))
    }

    fn optimum(&mut self) -> Option<Optimum> {
        if self.tokens.eat("min") {
            Some(Optimum::Min)
        } else {
            self.tokens.eat("max").then_some(Optimum::Max)
        }
    }

    pub(crate) fn comparison(&mut self) -> Option<Comparison> {
        self.comparison_ahead().inspect(|_| _ = self.tokens.take(1))
    }

    pub(crate) fn comparison_ahead(&self) -> Option<Comparison> {
        match self.tokens.rest().first()?.text {
            "<" => Some(Comparison::Below),
            "<=" => Some(Comparison::AtMost),
            ">=" => Some(Comparison::AtLeast),
            ">" => Some(Comparison::Above),
            _ => None,
        }
    }
}
