//! Formulas of `!`, `&` and `|`, over operands that each calculus reads in its own way.

use property::{Cursor, Error};

use crate::expr::Op;
use crate::prism::ast::Term;
use crate::prism::term::Parser;

/// What reads the operands of `!`, `&` and `|`.
pub(super) trait Logic: Sized {
    fn operand(&mut self, parser: &Parser, tokens: &mut Cursor) -> Result<Term, Error>;

    /// formula = conjunction {"|" conjunction};  conjunction = literal {"&" literal}
    fn formula(&mut self, parser: &Parser, tokens: &mut Cursor) -> Result<Term, Error> {
        junction(parser, tokens, ("|", Op::Or), |tokens| {
            junction(parser, tokens, ("&", Op::And), |tokens| self.literal(parser, tokens))
        })
    }

    /// A formula that is all of `tokens`.
    fn whole(&mut self, parser: &Parser, mut tokens: Cursor) -> Result<Term, Error> {
        let formula = self.formula(parser, &mut tokens)?;
        tokens.finish("formula").map(|()| formula)
    }

    /// literal = "!" literal | "(" formula ")" | "true" | "false" | operand
    fn literal(&mut self, parser: &Parser, tokens: &mut Cursor) -> Result<Term, Error> {
        parser.nested(tokens, |tokens| {
            let start = *tokens;
            if tokens.eat("!") {
                let operand = self.literal(parser, tokens)?;
                Ok(Term::of(Op::Not, vec![operand], parser.place(start, tokens)))
            } else if tokens.at("(") {
                self.whole(parser, tokens.brackets("(")?)
            } else if tokens.eat("true") || tokens.eat("false") {
                Ok(Term::truth(start.at("true"), parser.place(start, tokens)))
            } else {
                self.operand(parser, tokens)
            }
        })
    }
}

fn junction(
    parser: &Parser,
    tokens: &mut Cursor,
    (symbol, op): (&str, Op),
    mut operand: impl FnMut(&mut Cursor) -> Result<Term, Error>,
) -> Result<Term, Error> {
    let start = *tokens;
    let mut operands = vec![operand(tokens)?];
    while tokens.eat(symbol) {
        operands.push(operand(tokens)?);
    }
    Ok(if operands.len() == 1 {
        operands.remove(0)
    } else {
        Term::of(op, operands, parser.place(start, tokens))
    })
}
