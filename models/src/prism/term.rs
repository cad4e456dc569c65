//! Expressions, by precedence climbing.

use std::cell::{Cell, RefCell};

use property::{Cursor, Dialect, Error, Kind, Language, Token};

use super::ast::{Name, Node, Term};
use crate::Place;
use crate::expr::{MOST_DEPTH, Op, Type, Value, too_deep};
use crate::query::Fold;

// How tightly operators bind.
const CHOICE: u8 = 0;
const NEGATION: u8 = 5;
const SUM: u8 = 8;
const SIGN: u8 = 11;

pub(crate) const INFIX: [(&str, Op, u8); 15] = [
    ("=>", Op::Implies, 1),
    ("<=>", Op::Iff, 2),
    ("|", Op::Or, 3),
    ("&", Op::And, 4),
    ("=", Op::Equal, 6),
    ("!=", Op::Unequal, 6),
    ("<", Op::Less, 7),
    ("<=", Op::AtMost, 7),
    (">=", Op::AtLeast, 7),
    (">", Op::Greater, 7),
    ("+", Op::Add, SUM),
    ("-", Op::Subtract, SUM),
    ("*", Op::Multiply, 9),
    ("/", Op::Divide, 9),
    ("^", Op::Power, 10),
];

/// Each with the least number of its operands.
pub(crate) const FUNCTIONS: [(&str, Op, usize); 8] = [
    ("min", Op::Min, 1),
    ("max", Op::Max, 1),
    ("floor", Op::Floor, 1),
    ("ceil", Op::Ceil, 1),
    ("round", Op::Round, 1),
    ("pow", Op::Power, 2),
    ("mod", Op::Modulo, 2),
    ("log", Op::Log, 2),
];

pub(crate) const FOLDS: [(&str, Fold); 17] = [
    ("min", Fold::Min),
    ("max", Fold::Max),
    ("sum", Fold::Sum),
    ("+", Fold::Sum),
    ("avg", Fold::Average),
    ("count", Fold::Count),
    ("forall", Fold::ForAll),
    ("&", Fold::ForAll),
    ("exists", Fold::Exists),
    ("|", Fold::Exists),
    ("first", Fold::First),
    ("state", Fold::State),
    ("range", Fold::Range),
    ("argmin", Fold::ArgMin),
    ("argmax", Fold::ArgMax),
    ("print", Fold::Print),
    ("printall", Fold::PrintAll),
];

/// The keywords that cannot be names. Stopping at these gives a good message for a missing `;` or operand.
const KEYWORDS: [&str; 16] = [
    "bool",
    "const",
    "double",
    "endinit",
    "endmodule",
    "endrewards",
    "endsystem",
    "false",
    "formula",
    "global",
    "init",
    "int",
    "label",
    "module",
    "rewards",
    "true",
];

pub(crate) struct Parser {
    source: usize,
    reads_properties: bool,
    depth: Cell<usize>,
    is_in_bound: Cell<bool>,
    /// The labels that terms have used so far.
    pub(super) mentioned: RefCell<Vec<Name>>,
}

impl Parser {
    pub(crate) fn new(source: usize, reads_properties: bool) -> Self {
        Self {
            source,
            reads_properties,
            depth: Cell::new(0),
            is_in_bound: Cell::new(false),
            mentioned: RefCell::default(),
        }
    }

    /// Where the tokens are that were read since `start`. There is at least one.
    pub(crate) fn place(&self, start: Cursor, tokens: &Cursor) -> Place {
        Place::new(self.source, property::span_of(tokens.since(start)))
    }

    pub(crate) fn name(&self, tokens: &mut Cursor) -> Result<Name, Error> {
        let start = *tokens;
        let is_name = |it: &&Token| !KEYWORDS.contains(&it.text) && !it.text.starts_with(char::is_numeric);
        let token = tokens.take_kind(Kind::Word).filter(is_name).ok_or_else(|| start.expected("a name"))?;
        Ok(Name { text: token.text.to_owned(), place: self.place(start, tokens) })
    }

    pub(crate) fn quoted(&self, tokens: &mut Cursor) -> Result<Name, Error> {
        let start = *tokens;
        Ok(Name { text: tokens.quoted()?, place: self.place(start, tokens) })
    }

    pub(crate) fn term(&self, tokens: &mut Cursor) -> Result<Term, Error> {
        self.climb(tokens, CHOICE)
    }

    /// Runs `read` one level deeper.
    pub(crate) fn nested<T>(
        &self,
        tokens: &mut Cursor,
        read: impl FnOnce(&mut Cursor) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let depth = self.depth.get();
        if depth > MOST_DEPTH {
            return Err(Error::new(too_deep(), tokens.here()));
        }
        self.depth.set(depth + 1);
        let result = read(tokens);
        self.depth.set(depth);
        result
    }

    /// A term whose operators bind at least as tightly as `least`.
    fn climb(&self, tokens: &mut Cursor, least: u8) -> Result<Term, Error> {
        self.nested(tokens, |tokens| {
            let start = *tokens;
            let mut left = self.operand(tokens)?;
            while let Some(&(_, op, level)) = INFIX.iter().find(|it| tokens.at(it.0) && it.2 >= least) {
                refuse_c_operator(tokens)?;
                tokens.take(1);
                // PRISM's parser groups `^` to the right, although its manual says otherwise.
                let groups_right = matches!(op, Op::Implies | Op::Power);
                let right = self.climb(tokens, if groups_right { level } else { level + 1 })?;
                let place = self.place(start, tokens);
                left = match (op, &mut left.node) {
                    // A chain of these is flat, however long it is.
                    (Op::And | Op::Or | Op::Add | Op::Multiply, Node::Apply(same, operands))
                        if *same == op =>
                    {
                        let depth = left.depth.max(right.depth + 1);
                        operands.push(right);
                        Term { node: left.node, place, depth }
                    }
                    _ => apply(op, vec![left, right], place)?,
                };
            }
            refuse_c_operator(tokens)?;
            if least == CHOICE && tokens.eat("?") {
                let then = self.term(tokens)?;
                tokens.expect(":")?;
                let operands = vec![left, then, self.term(tokens)?];
                return apply(Op::Choose, operands, self.place(start, tokens));
            }
            Ok(left)
        })
    }

    fn operand(&self, tokens: &mut Cursor) -> Result<Term, Error> {
        let start = *tokens;
        let token = tokens.rest().first().ok_or_else(|| tokens.expected("an expression"))?;
        let function = FUNCTIONS.iter().find(|it| it.0 == token.text);
        let node = match (token.kind, token.text) {
            (_, "(") => return self.formula(tokens.brackets("(")?),
            (_, "!" | "-") => {
                let (op, level) =
                    if tokens.take(1)[0].is("!") { (Op::Not, NEGATION) } else { (Op::Negate, SIGN) };
                let operand = self.climb(tokens, level)?;
                return apply(op, vec![operand], self.place(start, tokens));
            }
            (_, "true" | "false") => Node::Literal(tokens.take(1)[0].is("true").into(), Type::Bool),
            (Kind::Number, _) => number(&tokens.take(1)[0])?,
            (Kind::Quoted, _) if self.reads_properties => {
                let label = self.quoted(tokens)?;
                self.mentioned.borrow_mut().push(label.clone());
                Node::Label(label.text)
            }
            (Kind::Word, _) if tokens.sees(1, "(") && (function.is_some() || token.is("func")) => {
                return self.call(tokens);
            }
            (_, "filter") if self.reads_properties && tokens.sees(1, "(") => self.filter(tokens)?,
            (_, "A" | "E") if self.reads_properties && tokens.sees(1, "[") => {
                let (quantifier, path) = property::quantified(self, tokens)?;
                Node::Quantified(quantifier, Box::new(path))
            }
            _ if let Some(name) = unsupported_query(tokens).filter(|_| self.reads_properties) => {
                return Err(Error::new(format!("{name} are not supported"), tokens.here()));
            }
            (Kind::Word, _)
                if self.reads_properties && !self.is_in_bound.get() && starts_operator(tokens) =>
            {
                Node::Operator(Box::new(property::operator(self, tokens)?))
            }
            _ => Node::Name(self.name(tokens).map_err(|_| start.expected("an expression"))?.text),
        };
        Ok(Term { node, place: self.place(start, tokens), depth: 1 })
    }

    /// call = function "(" term {"," term} ")" | "func" "(" function {"," term} ")"
    fn call(&self, tokens: &mut Cursor) -> Result<Term, Error> {
        let start = *tokens;
        let mut name = tokens.take(1)[0].text;
        let mut inside = tokens.brackets("(")?;
        let place = self.place(start, tokens);
        if name == "func" {
            name = inside.take_kind(Kind::Word).ok_or_else(|| inside.expected("a function"))?.text;
            inside.expect(",")?;
        }
        let unknown = || Error::new(format!("there is no function `{name}`"), place.span());
        let &(_, op, least) = FUNCTIONS.iter().find(|it| it.0 == name).ok_or_else(unknown)?;
        let operands = list(inside, |tokens| self.term(tokens))?;
        let takes_more = matches!(op, Op::Min | Op::Max);
        if operands.len() < least || (operands.len() > least && !takes_more) {
            let (count, more) =
                (["one argument", "two arguments"][least - 1], if takes_more { " or more" } else { "" });
            return Err(Error::new(format!("`{name}` takes {count}{more}"), place.span()));
        }
        apply(op, operands, place)
    }

    /// filter = "filter" "(" fold "," term ["," term] ")"
    fn filter(&self, tokens: &mut Cursor) -> Result<Node, Error> {
        tokens.take(1);
        let mut inside = tokens.brackets("(")?;
        let Some(&(_, fold)) = FOLDS.iter().find(|it| inside.eat(it.0)) else {
            let names: Vec<_> = FOLDS.iter().map(|it| it.0).filter(|name| name.len() > 1).collect();
            return Err(inside.expected("a kind of filter").hint(format!("these are {}", names.join(", "))));
        };
        inside.expect(",")?;
        let value = Box::new(self.term(&mut inside)?);
        let states = inside.eat(",").then(|| self.term(&mut inside)).transpose()?;
        inside.finish("filter").map(|()| Node::Filter(fold, value, states.map(Box::new)))
    }
}

impl Language for Parser {
    type Formula = Term;
    type Bound = Term;
    const DIALECT: Dialect = Dialect::Prism;

    fn formula(&self, mut tokens: Cursor) -> Result<Term, Error> {
        if self.reads_properties && starts_path(&tokens) {
            return Err(Error::new("a temporal operator belongs inside `P`, `R`, `A` or `E`", tokens.here())
                .hint("write it as in `P>=1 [ G safe ]`"));
        }
        let term = self.term(&mut tokens)?;
        tokens.finish("expression").map(|()| term)
    }

    fn bound(&self, tokens: &mut Cursor) -> Result<Term, Error> {
        // A bound is constant, so a name in it is no operator, as the `T` in `F<=T S>0.5 [ up ]` is not.
        let outer = self.is_in_bound.replace(true);
        let bound = self.climb(tokens, SUM);
        self.is_in_bound.set(outer);
        bound
    }
}

/// All of `tokens`, as items with commas between them.
pub(crate) fn list<T>(
    mut tokens: Cursor,
    item: impl Fn(&mut Cursor) -> Result<T, Error>,
) -> Result<Vec<T>, Error> {
    let mut items = Vec::new();
    while !tokens.rest().is_empty() {
        if !items.is_empty() {
            tokens.expect(",")?;
        }
        items.push(item(&mut tokens)?);
    }
    Ok(items)
}

fn apply(op: Op, operands: Vec<Term>, place: Place) -> Result<Term, Error> {
    let depth = 1 + operands.iter().map(|it| it.depth).max().unwrap_or(0);
    if depth > MOST_DEPTH {
        return Err(Error::new(too_deep(), place.span()));
    }
    Ok(Term { node: Node::Apply(op, operands), place, depth })
}

/// Digits alone are an int, if they fit one.
fn number(token: &Token) -> Result<Node, Error> {
    if let Ok(integer) = token.text.parse() {
        return Ok(Node::Literal(Value::Int(integer), Type::Int));
    }
    let real = property::decimal(token.text).map(|it| Node::Literal(Value::Real(it), Type::Real));
    real.ok_or_else(|| Error::new("the exponent of this number is out of range", token.span.clone()))
}

/// Whether a `P`, `R`, `S`, `T` or `LRA` operator comes next. These may also be variables, but then no square bracket
/// follows.
fn starts_operator(tokens: &Cursor) -> bool {
    let (head, later) = tokens.rest().split_first().expect("a word is next");
    let level = later.iter().take_while(|it| it.depth >= head.depth).filter(|it| it.depth == head.depth);
    // In a properties file, a line may end a property, and the next may start with an operator.
    let is_new_property = |it: &Token| it.starts_line && it.depth == 0 && it.kind != Kind::Symbol;
    let mut clause = level
        .take_while(|it| !matches!(it.text, "&" | "|" | "=>" | "<=>" | "," | ";") && !is_new_property(it));
    match head.text {
        "Pmin" | "Pmax" | "Rmin" | "Rmax" => true,
        "P" | "R" | "S" | "Smin" | "Smax" | "T" | "Tmin" | "Tmax" | "LRA" | "LRAmin" | "LRAmax"
            if clause.any(|it| it.is("[")) =>
        {
            true
        }
        _ => tokens.sees(1, "=") && tokens.sees(2, "?"),
    }
}

/// The name of the kind of query that comes next, if it is one that is not supported.
fn unsupported_query(tokens: &Cursor) -> Option<&'static str> {
    match tokens.rest() {
        [first, second, ..] if first.is("multi") && second.is("(") => Some("multi-objective queries"),
        [first, second, ..] if first.is("quantile") && second.is("(") => Some("quantiles"),
        [first, second, ..] if first.text == second.text && matches!(first.text, "<" | "[") => {
            Some("coalition and strategy operators")
        }
        _ => None,
    }
}

fn starts_path(tokens: &Cursor) -> bool {
    matches!(tokens.rest(), [first, second, ..]
        if matches!(first.text, "F" | "G" | "X") && (second.kind != Kind::Symbol || second.is("(") || second.is("!")))
}

fn refuse_c_operator(tokens: &Cursor) -> Result<(), Error> {
    let (written, meant) = match tokens.rest() {
        [first, ..] if first.is("==") => ("==", "="),
        [first, ..] if first.is("%") => ("%", "mod(a, b)"),
        [first, second, ..] if first.is("&") && second.is("&") => ("&&", "&"),
        [first, second, ..] if first.is("|") && second.is("|") => ("||", "|"),
        _ => return Ok(()),
    };
    Err(Error::new(format!("the PRISM language has no `{written}`"), tokens.here())
        .hint(format!("write `{meant}`")))
}
