//! The bounds on a temporal operator.

use crate::operator::Parser;
use crate::path::starts_operand;
use crate::{Comparison, Counted, Error, Language, Limit, RewardName, Token, Window};

impl<L: Language> Parser<'_, '_, L> {
    /// windows = ["^" "{" window {"," window} "}" | window {"," window}]
    pub(crate) fn windows(&mut self) -> Result<Vec<Window<L::Bound>>, Error> {
        if self.tokens.eat("^") {
            let inside = self.tokens.brackets("{")?;
            let mut inside = self.inner(inside);
            let all = inside.window_list()?;
            return inside.tokens.finish("bounds").map(|()| all);
        }
        let names_count = ["steps", "time", "rew"].iter().any(|it| self.tokens.at(it));
        if self.starts_range() || self.tokens.at("{") || (self.tokens.at("rew") && self.tokens.sees(1, "{")) {
            return self.window_list();
        }
        // `F steps<=3 done` has a bound, but in `F steps<=3` it is a variable.
        let is_operand = |next: &Token| starts_operand(next) && !next.is("R");
        let mut trial = self.inner(self.tokens);
        match names_count.then(|| trial.window_list()) {
            Some(Ok(all)) if trial.tokens.rest().first().is_some_and(is_operand) => {
                self.tokens = trial.tokens;
                Ok(all)
            }
            _ => Ok(Vec::new()),
        }
    }

    fn starts_range(&self) -> bool {
        self.comparison_ahead().is_some() || self.tokens.at("[") || self.tokens.at("=")
    }

    fn window_list(&mut self) -> Result<Vec<Window<L::Bound>>, Error> {
        let mut all = vec![self.window()?];
        while self.tokens.eat(",") {
            all.push(self.window()?);
        }
        Ok(all)
    }

    /// window = ["time" | "steps" | ["rew"] reward-name] ((comparison | "=") bound | "[" bound "," bound "]")
    fn window(&mut self) -> Result<Window<L::Bound>, Error> {
        let counted = if self.tokens.eat("steps") {
            Counted::Steps
        } else if self.tokens.eat("rew") || self.tokens.at("{") {
            Counted::Reward(self.reward_name()?)
        } else {
            self.tokens.eat("time");
            Counted::Time
        };
        let limit = |at, strict| Some(Limit { at, strict });
        let (from, to) = if self.tokens.eat("[") {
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
                None => return Err(self.tokens.expected("a bound, such as `<=10` or `[2,5]`")),
                Some(Comparison::Below) => (None, limit(self.bound()?, true)),
                Some(Comparison::AtMost) => (None, limit(self.bound()?, false)),
                Some(Comparison::AtLeast) => (limit(self.bound()?, false), None),
                Some(Comparison::Above) => (limit(self.bound()?, true), None),
            }
        };
        Ok(Window { counted, from, to })
    }

    /// The one bound that a program's `F` may have: deadline = [[reward-name] "<=" bound]
    pub(crate) fn deadline(&mut self) -> Result<Vec<Window<L::Bound>>, Error> {
        let name = self.reward_name()?;
        if self.tokens.eat("<=") {
            let to = Some(Limit { at: self.bound()?, strict: false });
            Ok(vec![Window { counted: Counted::Reward(name), from: None, to }])
        } else if !matches!(name, RewardName::Default) || self.comparison_ahead().is_some() {
            let hint = "a deadline is the most that may be earned, as in `F<=10 done`";
            Err(self.tokens.expected("`<=`").hint(hint))
        } else {
            Ok(Vec::new())
        }
    }

    pub(crate) fn refuse_bound(&self) -> Result<(), Error> {
        if self.tokens.at("{") || self.comparison_ahead().is_some() {
            return Err(Error::new("a bound is not supported here", self.tokens.here())
                .hint("a deadline goes on the `F` of a probability, as in `Pmin=? [ F<=10 done ]`"));
        }
        Ok(())
    }
}
