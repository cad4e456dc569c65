//! Requirements in SPDL, by recursive descent, with each production above its function.

use property::{
    Comparison, Connective, Counted, Cursor, Error, Kind, Language, Limit, Measure, Operator, Path, Question,
    Token, Window,
};

use super::Specification;
use super::automaton::{Edge, Fragment, Program};
use super::monitor;
use crate::Diagnostic;
use crate::calculus::logic::Logic;
use crate::prism::ast::{Name, Node, Term};
use crate::prism::term::Parser;
use crate::prism::{Properties, Property};

const COMPARISONS: [(&str, Comparison); 4] = [
    ("<", Comparison::Below),
    ("<=", Comparison::AtMost),
    (">=", Comparison::AtLeast),
    (">", Comparison::Above),
];

/// Reads the state formulas of one context.
struct Reader<'a> {
    specification: &'a mut Specification,
    context: Context,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Context {
    /// It is asked of the initial state.
    Requirement,
    /// It is asked of every state, and an automaton starts only in the initial one.
    Operator,
    /// It becomes a guard.
    Test,
}

impl Specification {
    /// Reads a text in which each property is in SPDL, or else in PRISM's language.
    pub(in crate::calculus) fn read_properties(
        &mut self,
        text: &str,
        source: usize,
    ) -> Result<Properties, Diagnostic> {
        let parser = Parser::new(source, false);
        Properties::parse_among(text, source, |tokens| {
            starts_requirement(tokens).then(|| self.requirement(&parser, tokens)).transpose()
        })
    }

    /// requirement = ["spdl" name] formula
    pub(super) fn requirement(&mut self, parser: &Parser, tokens: &mut Cursor) -> Result<Property, Error> {
        let is_named = tokens.eat("spdl");
        if (is_named && starts_operator(tokens)) || tokens.sees(1, ":") {
            return Err(tokens
                .expected(if is_named { "a name" } else { "`spdl`" })
                .hint("a requirement looks like `spdl safe S(> 0.9)(up)`"));
        }
        let name = is_named.then(|| parser.name(tokens)).transpose()?;
        let start = *tokens;
        let term = Reader { specification: self, context: Context::Requirement }.formula(parser, tokens)?;
        Ok(Property {
            text: property::one_line(tokens.since(start)),
            place: parser.place(start, tokens),
            name,
            term,
        })
    }
}

impl Logic for Reader<'_> {
    /// operand = "P" question "(" path ")" | "S" question "(" formula ")" | atom
    fn operand(&mut self, parser: &Parser, tokens: &mut Cursor) -> Result<Term, Error> {
        let start = *tokens;
        if !starts_operator(tokens) {
            return self.specification.vocabulary.operand(parser, tokens);
        } else if self.context == Context::Test {
            return Err(Error::new("a test cannot have `P` or `S` in it", tokens.here()));
        }
        tokens.take(1);
        let (question, inside) = (question(parser, tokens.brackets("(")?)?, tokens.brackets("(")?);
        let measure = match start.at("S") {
            true => Measure::SteadyState(self.within(Context::Operator).whole(parser, inside)?),
            false => Measure::Probability(self.path(parser, inside)?),
        };
        let operator = Operator { measure, question, selectors: Vec::new() };
        Ok(Term::leaf(Node::Operator(Box::new(operator)), parser.place(start, tokens)))
    }
}

impl Reader<'_> {
    fn within(&mut self, context: Context) -> Reader<'_> {
        Reader { specification: self.specification, context }
    }

    /// path = formula ("[" program "]" | "U") window formula
    fn path(&mut self, parser: &Parser, mut tokens: Cursor) -> Result<Path<Term, Term>, Error> {
        let mut stay = self.within(Context::Operator).formula(parser, &mut tokens)?;
        let monitor = if tokens.eat("U") { None } else { Some(self.program(parser, &mut tokens)?) };
        let window = window(parser, &mut tokens)?;
        let mut goal = self.within(Context::Operator).whole(parser, tokens)?;
        if let Some([may_accept, accepts]) = monitor {
            let with = |formula: Term, name: Name| {
                Term::all([formula, Term::named(name.text, name.place)], name.place)
            };
            (stay, goal) = (with(stay, may_accept), with(goal, accepts));
        }
        Ok(Path::Binary(Path::State(stay).into(), Connective::Until, window, Path::State(goal).into()))
    }

    /// Gives the [formulas](monitor::formulas) of its monitor.
    fn program(&mut self, parser: &Parser, tokens: &mut Cursor) -> Result<[Name; 2], Error> {
        let start = *tokens;
        let inside = tokens.brackets("[").map_err(|_| {
            start.expected("a program or `U`").hint("a path looks like `up [work*; fail](0, 5) down`")
        })?;
        let mut program = Program::new(parser.place(start, tokens));
        if self.context != Context::Requirement {
            return Err(Error::new("a program cannot be inside another `P` or `S`", program.place.span())
                .hint("a path with `U` can be"));
        }
        let whole = self.alternatives(parser, inside, &mut program)?;
        program.finish(whole);
        let programs = &mut self.specification.programs;
        let formulas = monitor::formulas(&program, programs.len());
        programs.push(program);
        Ok(formulas)
    }

    /// program = sequence {"+" sequence};  sequence = repetition {";" repetition}
    fn alternatives(
        &mut self,
        parser: &Parser,
        mut tokens: Cursor,
        program: &mut Program,
    ) -> Result<Fragment, Error> {
        let mut all = Vec::new();
        while all.is_empty() || tokens.eat("+") {
            let mut sequence = self.repetition(parser, &mut tokens, program)?;
            while tokens.eat(";") {
                let next = self.repetition(parser, &mut tokens, program)?;
                sequence = program.sequence(sequence, next);
            }
            all.push(sequence);
        }
        tokens.finish("program").map(|()| program.choice(&all))
    }

    /// repetition = (literal "?" | "(" program ")" | "any" | action) {"*"}
    fn repetition(
        &mut self,
        parser: &Parser,
        tokens: &mut Cursor,
        program: &mut Program,
    ) -> Result<Fragment, Error> {
        let start = *tokens;
        let mut fragment = if starts_test(*tokens) {
            let formula = self.within(Context::Test).literal(parser, tokens)?;
            let test = program.tests.insert_full(property::one_line(tokens.since(start)), formula).0;
            tokens.expect("?")?;
            program.edge(Edge::Test(test))
        } else if tokens.at("(") {
            parser.nested(&mut tokens.brackets("(")?, |inside| self.alternatives(parser, *inside, program))?
        } else if tokens.eat("any") {
            program.edge(Edge::Any)
        } else {
            program
                .edge(Edge::Action(parser.name(tokens).map_err(|_| start.expected("an action or a test"))?))
        };
        while tokens.eat("*") {
            fragment = program.repetition(fragment);
        }
        Ok(fragment)
    }
}

/// Whether `spdl` comes next, or the line has a `P(` or an `S(`. Brackets and connectives join lines.
fn starts_requirement(tokens: &Cursor) -> bool {
    let goes_on = |last: &Token, next: &Token| {
        let is_joined = matches!(last.text, "!" | "&" | "|") || matches!(next.text, "&" | "|");
        next.depth > 0 || is_joined || !(next.starts_line || next.is(";"))
    };
    let mut pairs = tokens.rest().windows(2).take_while(|pair| goes_on(&pair[0], &pair[1]));
    tokens.at("spdl") || pairs.any(|pair| matches!(pair[0].text, "P" | "S") && pair[1].is("("))
}

/// Whether a `P` or `S` operator comes next. A process may have one of those names too, but an operator is followed by
/// two pairs of brackets.
fn starts_operator(tokens: &Cursor) -> bool {
    let mut later = *tokens;
    (later.eat("P") || later.eat("S")) && later.brackets("(").is_ok() && later.at("(")
}

fn starts_test(mut tokens: Cursor) -> bool {
    let is_negated = tokens.at("!");
    tokens.take_kind(Kind::Word);
    while tokens.at("(") && tokens.brackets("(").is_ok() {}
    is_negated || tokens.at("?")
}

/// question = "(" ("=" "?" | comparison term) ")"
fn question(parser: &Parser, mut inside: Cursor) -> Result<Question<Term>, Error> {
    if let Some(&(_, comparison)) = COMPARISONS.iter().find(|it| inside.eat(it.0)) {
        return Ok(Question::Threshold(comparison.worst_case(), comparison, parser.formula(inside)?));
    }
    if !inside.eat("=") {
        return Err(inside.expected("`=?` or a comparison"));
    }
    inside
        .expect("?")
        .map_err(|error| error.hint("ask for a value with `=?`, or compare with `<=` or `>=`"))?;
    inside.finish("question").map(|()| Question::Value)
}

/// window = ["(" term "," (term | "inf") ")"]
fn window(parser: &Parser, tokens: &mut Cursor) -> Result<Vec<Window<Term>>, Error> {
    let mut later = *tokens;
    // A formula in brackets has no comma of its own.
    let has_comma =
        |inside: &Cursor| inside.rest().iter().any(|it| it.is(",") && it.depth == inside.rest()[0].depth);
    let Some(mut inside) = later.brackets("(").ok().filter(has_comma) else {
        return Ok(Vec::new());
    };
    *tokens = later;
    let from = parser.term(&mut inside)?;
    inside.expect(",")?;
    let to = (!inside.eat("inf")).then(|| parser.term(&mut inside)).transpose()?;
    let limit = |at| Limit { at, strict: false };
    inside
        .finish("interval")
        .map(|()| vec![Window { counted: Counted::Time, from: Some(limit(from)), to: to.map(limit) }])
}
