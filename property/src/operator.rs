//! The operators, by recursive descent, with each production above its function.

use crate::{
    Comparison, Connective, Cursor, Dialect, Error, Kind, Limit, Measure, Operator, Optimum, Path, Question,
    RewardName, Token, Until, Window,
};

pub(crate) const FORMS: &str =
    "a property looks like `Pmax fail`, `P<=0.1 [ F \"error\" ]`, `Emax sent` or `Rmin`";

/// What reads the atoms of the grammar.
pub trait Language {
    /// A state formula.
    type Formula;
    /// A threshold, or an end of a window.
    type Bound: Clone;
    /// Programs have the short forms and `E`. Models have time, `S`, `X`, `W` and `R`.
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
    let mut parser = Parser { language, tokens: *tokens, negates_path: false, selectors: Vec::new() };
    let (measure, question) = parser.operator()?;
    *tokens = parser.tokens;
    Ok(Operator { measure, negates_path: parser.negates_path, question, selectors: parser.selectors })
}

type Asked<L> = (Measure<<L as Language>::Formula, <L as Language>::Bound>, Question<<L as Language>::Bound>);

struct Parser<'a, 'l, L: Language> {
    language: &'l L,
    tokens: Cursor<'a>,
    negates_path: bool,
    selectors: Vec<L::Formula>,
}

impl<'a, L: Language> Parser<'a, '_, L> {
    const IS_MODEL: bool = matches!(L::DIALECT, Dialect::Prism);

    /// operator = probability | steady-state | reward | final-value
    fn operator(&mut self) -> Result<Asked<L>, Error> {
        let head = self.tokens.rest().first().map(|it| it.text.to_ascii_lowercase()).unwrap_or_default();
        let (letter, optimum) = match head.as_bytes() {
            [letter] => (*letter, None),
            [letter, b'm', b'i', b'n'] => (*letter, Some(Optimum::Min)),
            [letter, b'm', b'a', b'x'] => (*letter, Some(Optimum::Max)),
            _ => (0, None),
        };
        if !(if Self::IS_MODEL { b"prs" } else { b"pre" }).contains(&letter) {
            return Err(self.tokens.expected("a property").hint(FORMS));
        }
        self.tokens.take(1);
        match letter {
            b'p' => self.probability(optimum),
            b'r' => self.reward(optimum),
            b's' => self.steady_state(optimum),
            _ => self.final_value(optimum),
        }
    }

    /// probability = "P" question ("[" path "]" | formula)
    fn probability(&mut self, optimum: Option<Optimum>) -> Result<Asked<L>, Error> {
        let (question, bracketed) = self.question(optimum, L::probability)?;
        let path = if bracketed {
            let mut inside = self.brackets()?;
            self.negates_path = inside.unwrap_path();
            inside.path()?
        } else {
            Path::AtEnd(self.short_formula()?)
        };
        Ok((Measure::Probability(path), question))
    }

    /// steady-state = "S" question "[" formula "]"
    fn steady_state(&mut self, optimum: Option<Optimum>) -> Result<Asked<L>, Error> {
        let (question, _) = self.question(optimum, L::probability)?;
        Ok((Measure::SteadyState(self.brackets()?.formula()?), question))
    }

    /// reward = "R" ["{" (name | bound) "}"] question ["[" span "]"]
    fn reward(&mut self, optimum: Option<Optimum>) -> Result<Asked<L>, Error> {
        let is_named = self.tokens.rest().get(1).is_some_and(|token| token.kind == Kind::Quoted);
        let name = if Self::IS_MODEL && !is_named && self.tokens.eat("{") {
            let number = self.bound()?;
            self.tokens.expect("}")?;
            RewardName::Numbered(number)
        } else {
            self.reward_name()?.map_or(RewardName::Default, RewardName::Named)
        };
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

    /// span = "F" formula | "C" ["<=" bound] | "I" "=" bound | "S"
    fn span(mut self) -> Result<Until<L::Formula, L::Bound>, Error> {
        let start = self.tokens;
        if self.unwrap_path() {
            return Err(start
                .expected("`F`, `C`, `I` or `S`")
                .hint("the path of a reward cannot be negated"));
        }
        let until = if self.tokens.eat("F") {
            self.refuse_bound()?;
            Until::Reached(self.formula()?)
        } else if self.tokens.eat("C") {
            if Self::IS_MODEL && self.tokens.eat("<=") {
                Until::Time(self.bound()?)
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
        } else if self.tokens.eat("S") {
            Until::LongRun
        } else {
            let hint = "a reward is asked for as in `[ F E ]`, `[ C ]`, `[ C<=10 ]`, `[ I=10 ]` or `[ S ]`";
            return Err(self.tokens.expected("`F`, `C`, `I` or `S`").hint(hint));
        };
        self.tokens.finish("property").map(|()| until)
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

    /// Steps inside the `!` and the round brackets that surround the whole of a model's path, and says whether they
    /// negate it. In `!(a) U (b)` they belong to the operands, and stay.
    fn unwrap_path(&mut self) -> bool {
        let all = self.tokens.rest();
        let opening = all.iter().take_while(|it| it.is("!") || it.is("(")).count();
        let closing = all.iter().rev().take_while(|it| it.is(")")).count();
        let core = all.get(opening..all.len() - closing).filter(|_| Self::IS_MODEL).unwrap_or_default();
        let Some(depth) = core.iter().map(|it| it.depth).min() else { return false };
        // A bracket is less deep than what it encloses, so those around the whole path are less deep than all of it.
        let mut before = all[..opening].iter().take_while(|it| it.depth < depth).count();
        if matches!(core[0].text, "F" | "G" | "X") && all[before..opening].iter().all(|it| it.is("!")) {
            before = opening;
        }
        let after = depth - all[0].depth;
        let negations = self.tokens.take(before).iter().filter(|it| it.is("!")).count();
        self.tokens = self.tokens.split_off(all.len() - before - after);
        negations % 2 == 1
    }

    /// path = formula ("U" | "W" | "R") window formula | ("F" | "G") window formula | "X" formula
    fn path(mut self) -> Result<Path<L::Formula, L::Bound>, Error> {
        let path = self.tokens.rest();
        let connective = if Self::IS_MODEL { connective_of_model } else { connective_of_program };
        if let Some((at, connective)) = (1..path.len()).find_map(|at| Some((at, connective(path, at)?))) {
            let left = self.language.formula(self.tokens.split_off(at))?;
            self.tokens.take(1);
            Ok(Path::Binary(left, connective, self.window()?, self.formula()?))
        } else if self.tokens.eat("F") {
            let window = if Self::IS_MODEL { self.window()? } else { self.deadline()? };
            Ok(Path::Eventually(window, self.formula()?))
        } else if self.tokens.eat("G") {
            Ok(Path::Always(self.window()?, self.formula()?))
        } else if !Self::IS_MODEL {
            Err(self.tokens.expected("a path").hint("a path is `F E`, `F<=k E`, `G E` or `E1 U E2`"))
        } else if self.tokens.eat("X") {
            Ok(Path::Next(self.formula()?))
        } else {
            let hint = "a path is `X E`, `F E`, `G E`, or two formulas with `U`, `W` or `R` between them";
            Err(self.tokens.expected("a path").hint(hint))
        }
    }

    /// window = [(comparison | "=") bound | "[" bound "," bound "]"]
    fn window(&mut self) -> Result<Window<L::Bound>, Error> {
        let limit = |at, strict| Some(Limit { at, strict });
        let (from, to) = if !Self::IS_MODEL {
            self.refuse_bound()?;
            (None, None)
        } else if self.tokens.eat("[") {
            let from = self.bound()?;
            self.tokens.expect(",")?;
            let to = self.bound()?;
            self.tokens.expect("]")?;
            (limit(from, false), limit(to, false))
        } else if self.tokens.eat("=") {
            let at = self.bound()?;
            (limit(at.clone(), false), limit(at, false))
        } else {
            match self.comparison() {
                None => (None, None),
                Some(Comparison::Below) => (None, limit(self.bound()?, true)),
                Some(Comparison::AtMost) => (None, limit(self.bound()?, false)),
                Some(Comparison::AtLeast) => (limit(self.bound()?, false), None),
                Some(Comparison::Above) => (limit(self.bound()?, true), None),
            }
        };
        Ok(Window { reward: None, from, to })
    }

    /// deadline = [["{" name "}"] "<=" bound]
    fn deadline(&mut self) -> Result<Window<L::Bound>, Error> {
        let reward = self.reward_name()?;
        if self.tokens.eat("<=") {
            Ok(Window { reward, from: None, to: Some(Limit { at: self.bound()?, strict: false }) })
        } else if reward.is_some() || self.comparison_ahead().is_some() {
            let hint = "a deadline is the most that may be earned, as in `F<=10 done`";
            Err(self.tokens.expected("`<=`").hint(hint))
        } else {
            Ok(Window { reward, from: None, to: None })
        }
    }

    fn refuse_bound(&self) -> Result<(), Error> {
        if self.tokens.at("{") || self.comparison_ahead().is_some() {
            return Err(Error::new("a bound is not supported here", self.tokens.here())
                .hint("a deadline goes on the `F` of a probability, as in `Pmin=? [ F<=10 done ]`"));
        }
        Ok(())
    }

    fn reward_name(&mut self) -> Result<Option<String>, Error> {
        if !self.tokens.eat("{") {
            return Ok(None);
        }
        let name = self.tokens.quoted()?;
        self.tokens.expect("}").map(|()| Some(name))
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
    fn formula(&mut self) -> Result<L::Formula, Error> {
        let count = self.tokens.rest().len();
        self.language.formula(self.tokens.split_off(count))
    }

    fn bound(&mut self) -> Result<L::Bound, Error> {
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
        Ok(Self { language: self.language, tokens, negates_path: false, selectors: Vec::new() })
    }

    fn optimum(&mut self) -> Option<Optimum> {
        if self.tokens.eat("min") {
            Some(Optimum::Min)
        } else {
            self.tokens.eat("max").then_some(Optimum::Max)
        }
    }

    fn comparison(&mut self) -> Option<Comparison> {
        self.comparison_ahead().inspect(|_| _ = self.tokens.take(1))
    }

    fn comparison_ahead(&self) -> Option<Comparison> {
        match self.tokens.rest().first()?.text {
            "<" => Some(Comparison::Below),
            "<=" => Some(Comparison::AtMost),
            ">=" => Some(Comparison::AtLeast),
            ">" => Some(Comparison::Above),
            _ => None,
        }
    }
}

fn ends_operand(token: &Token) -> bool {
    token.kind != Kind::Symbol || token.is(")") || token.is("]")
}

/// In C, a variable may be named `U` too, but never stands between two operands.
fn connective_of_program(path: &[Token], at: usize) -> Option<Connective> {
    let [last, token, next] = path.get(at - 1..at + 2)? else { return None };
    // After a leading `F` or `G`, or its bound, the sign of `U - 1` is no prefix.
    let bounded = path[1].is("<=") && at == 3;
    let may_start_formula = (path[0].is("F") || path[0].is("G")) && (at == 1 || bounded);
    let prefixes = if may_start_formula { "(!~@" } else { "(!~@-+*" };
    let before_operand = next.kind != Kind::Symbol || (next.text.len() == 1 && prefixes.contains(next.text));
    (token.is("U") && token.depth == 1 && ends_operand(last) && before_operand).then_some(Connective::Until)
}

/// In a model the letters are keywords. An `R` that follows no operand is the reward operator.
fn connective_of_model(path: &[Token], at: usize) -> Option<Connective> {
    let connective = match path[at].text {
        "U" => Connective::Until,
        "W" => Connective::WeakUntil,
        "R" => Connective::Release,
        _ => return None,
    };
    let is_unary = matches!(path[0].text, "F" | "G" | "X");
    (!is_unary && path[at].depth == path[0].depth && ends_operand(&path[at - 1])).then_some(connective)
}
