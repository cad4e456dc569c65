//! Constants, and the formulas that say which states a property is about.
//!
//! An *atom*, such as `Queue(n > 0)`, gets its meaning when the processes are lowered. Until then a term refers to
//! it by its text, which becomes the name of a formula.

use indexmap::IndexMap;
use property::{Cursor, Dialect, Error, Kind};
use rustc_hash::FxHashSet;

use crate::expr::{Op, Type};
use crate::prism::Properties;
use crate::prism::ast::{Constant, Declarations, Name, Term};
use crate::prism::term::Parser;
use crate::{Diagnostic, Place};

/// What is in the brackets of an atom.
pub(super) trait Arguments: Sized {
    fn read(parser: &Parser, inside: Cursor) -> Result<Self, Error>;
}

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

#[derive(Debug)]
pub(super) struct Vocabulary<A> {
    constants: Vec<Constant>,
    /// Those that the model declares.
    labels: Vec<(Name, Term)>,
    /// The formulas that properties have in quotes.
    quoted: Vec<(Name, Term)>,
    /// By their texts. One that has no arguments may turn out to be a label.
    atoms: IndexMap<String, Atom<A>>,
}

#[derive(Debug)]
pub(super) struct Atom<A> {
    pub(super) head: Name,
    pub(super) arguments: Option<A>,
    pub(super) place: Place,
}

impl<A: Arguments> Logic for Vocabulary<A> {
    /// atom = name ["(" arguments ")"]
    fn operand(&mut self, parser: &Parser, tokens: &mut Cursor) -> Result<Term, Error> {
        let start = *tokens;
        let atom = Atom::read(parser, tokens)?;
        let (text, place) = (property::one_line(tokens.since(start)), atom.place);
        self.atoms.entry(text.clone()).or_insert(atom);
        Ok(Term::named(text, place))
    }
}

impl<A: Arguments> Atom<A> {
    pub(super) fn read(parser: &Parser, tokens: &mut Cursor) -> Result<Self, Error> {
        let start = *tokens;
        let head = parser.name(tokens).map_err(|_| start.expected("a label or a process"))?;
        let arguments = tokens.at("(").then(|| A::read(parser, tokens.brackets("(")?)).transpose()?;
        Ok(Self { head, arguments, place: parser.place(start, tokens) })
    }
}

impl<A: Arguments> Vocabulary<A> {
    pub(super) fn new() -> Self {
        Self { constants: Vec::new(), labels: Vec::new(), quoted: Vec::new(), atoms: IndexMap::new() }
    }

    /// declaration = ("int" | "double" | "rate") name ["=" term] ";" | "label" name "=" formula ";"
    ///
    /// Says whether there is one.
    pub(super) fn declaration(&mut self, parser: &Parser, tokens: &mut Cursor) -> Result<bool, Error> {
        let types = [("int", Type::Int), ("double", Type::Real), ("rate", Type::Real)];
        if tokens.at("const") {
            return Err(tokens.expected("a declaration").hint("a constant looks like `double p = 0.5;`"));
        } else if let Some(&(_, ty)) = types.iter().find(|it| tokens.eat(it.0)) {
            let name = parser.name(tokens)?;
            let value = tokens.eat("=").then(|| parser.term(tokens)).transpose()?;
            self.constants.push(Constant { name, ty, value });
        } else if tokens.eat("label") {
            let name =
                parser.name(tokens).map_err(|error| error.hint("a label looks like `label idle = Idle;`"))?;
            tokens.expect("=")?;
            let formula = self.formula(parser, tokens)?;
            self.labels.push((name, formula));
        } else {
            return Ok(false);
        }
        tokens.expect(";").map(|()| true)
    }

    /// Reads, as a formula, each label that the `files` use and that nothing declares.
    pub(super) fn define_labels(&mut self, files: &[Properties]) -> Result<(), Diagnostic> {
        let labels = self.labels.iter().chain(files.iter().flat_map(|file| &file.declarations.labels));
        let properties = files.iter().flat_map(Properties::list).filter_map(|property| property.name());
        let known = labels.map(|(name, _)| &*name.text).chain(properties).chain(["init", "deadlock"]);
        let mut known: FxHashSet<_> = known.map(str::to_owned).collect();
        for label in files.iter().flat_map(|file| &file.mentioned) {
            if known.insert(label.text.clone()) {
                let formula =
                    self.unquote(label).map_err(|it| Diagnostic::of_syntax(it, label.place.source))?;
                self.quoted.push((label.clone(), formula));
            }
        }
        Ok(())
    }

    fn unquote(&mut self, Name { text, place }: &Name) -> Result<Term, Error> {
        let inside = place.span().start + 1;
        let moved = |span: &property::Span| span.start + inside..span.end + inside;
        let mut tokens = property::tokenize(text, Dialect::Prism)
            .map_err(|error| Error { span: moved(&error.span), ..error })?;
        tokens.iter_mut().for_each(|token| token.span = moved(&token.span));
        if tokens.first().is_none_or(|token| token.kind == Kind::Number) {
            return Err(Error::new(format!("unknown label \"{text}\""), place.span()));
        }
        self.whole(&Parser::new(place.source, false), Cursor::new(&tokens))
    }

    /// All of it in the PRISM language, given the `meaning` of an atom. A label is a formula too, for others to use.
    pub(super) fn lower(
        &self,
        mut meaning: impl FnMut(&Atom<A>) -> Result<Term, Diagnostic>,
    ) -> Result<Declarations, Diagnostic> {
        let declared: FxHashSet<_> = self.labels.iter().map(|(name, _)| &name.text).collect();
        let mut formulas = Vec::new();
        for (text, atom) in self.atoms.iter().filter(|(text, _)| !declared.contains(text)) {
            formulas.push((Name::new(text, atom.place), meaning(atom)?));
        }
        formulas.extend(self.labels.iter().cloned());
        let constant = |Constant { name, ty, value }: &Constant| Constant {
            name: name.clone(),
            ty: *ty,
            value: value.clone(),
        };
        // A definition is known by its name and place, so a label cannot have the place of its formula.
        let own = self.labels.iter().map(|(name, formula)| {
            (Name::new(&name.text, name.place.to(formula.place)), Term::named(&name.text, name.place))
        });
        let labels = own.chain(self.quoted.iter().cloned()).collect();
        Ok(Declarations { constants: self.constants.iter().map(constant).collect(), formulas, labels })
    }

    /// The error for the `head` of an atom that is none of the `processes`.
    pub(super) fn unknown<'a>(
        &'a self,
        head: &Name,
        processes: impl Iterator<Item = &'a String>,
    ) -> Diagnostic {
        let known = processes.chain(self.labels.iter().map(|(name, _)| &name.text)).map(String::as_str);
        Diagnostic::new(format!("unknown process or label `{}`", head.text), head.place)
            .suggest(&head.text, known)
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
