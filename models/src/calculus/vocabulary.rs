//! Constants, and the formulas that say which states a property is about.
//!
//! An *atom*, such as `Queue(n > 0)`, gets its meaning when the processes are lowered. Until then a term refers to
//! it by its text in quotes, which becomes the name of a formula.

use indexmap::IndexMap;
use property::{Cursor, Dialect, Error, Kind};
use rustc_hash::FxHashSet;

use super::logic::Logic;
use super::processes::plain_name;
use crate::diagnostic::in_source;
use crate::expr::Type;
use crate::prism::Properties;
use crate::prism::ast::{Constant, Declarations, Name, Term};
use crate::prism::term::Parser;
use crate::{Diagnostic, Place};

/// What is in the brackets of an atom.
pub(super) trait Arguments: Sized {
    fn read(parser: &Parser, inside: Cursor) -> Result<Self, Error>;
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
        let term = Term::named(formula_name(&text), place);
        self.atoms.entry(text).or_insert(atom);
        Ok(term)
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
            let name = plain_name(parser, tokens, &["inf"])?;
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

    /// Reads, as a formula, each label that the `files` use and that nothing declares. The name of a process hides
    /// that of a property, as a label does.
    pub(super) fn define_labels(
        &mut self,
        files: &[Properties],
        is_process: impl Fn(&str) -> bool,
    ) -> Result<(), Diagnostic> {
        let labels = self.declared_labels(files);
        if let Some(Name { text, place }) = labels.clone().find(|name| is_process(&name.text)) {
            return Err(Diagnostic::new(format!("`{text}` is the name of a process already"), *place));
        }
        let properties = files.iter().flat_map(Properties::list).filter_map(|property| property.name());
        let others = properties.chain(["init", "deadlock"]).filter(|name| !is_process(name));
        let mut known: FxHashSet<_> =
            labels.map(|name| &*name.text).chain(others).map(str::to_owned).collect();
        for label in files.iter().flat_map(|file| &file.mentioned) {
            if known.insert(label.text.clone()) {
                let formula = self.unquote(label).map_err(|it| in_source(it, label.place.source))?;
                self.quoted.push((label.clone(), formula));
            }
        }
        Ok(())
    }

    fn declared_labels<'a>(&'a self, files: &'a [Properties]) -> impl Iterator<Item = &'a Name> + Clone {
        self.labels.iter().chain(files.iter().flat_map(|file| &file.declarations.labels)).map(|it| &it.0)
    }

    /// Each use of the name of a property, once the labels are [defined](Self::define_labels).
    pub(super) fn references<'a>(&'a self, files: &'a [Properties]) -> impl Iterator<Item = &'a Name> {
        let labels = self.declared_labels(files).chain(self.quoted.iter().map(|it| &it.0));
        let labels: FxHashSet<_> = labels.map(|name| &name.text).collect();
        files.iter().flat_map(|file| &file.mentioned).filter(move |name| !labels.contains(&name.text))
    }

    fn unquote(&mut self, Name { text, place }: &Name) -> Result<Term, Error> {
        let inside = place.span().start + 1;
        let moved = |span: &property::Span| span.start + inside..span.end + inside;
        let mut tokens =
            property::tokenize(text, Dialect::Prism).map_err(|error| error.map_place(|span| moved(&span)))?;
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
            formulas.push((Name::new(formula_name(text), atom.place), meaning(atom)?));
        }
        let formula =
            |(name, term): &(Name, Term)| (Name::new(formula_name(&name.text), name.place), term.clone());
        formulas.extend(self.labels.iter().map(formula));
        let constant = |Constant { name, ty, value }: &Constant| Constant {
            name: name.clone(),
            ty: *ty,
            value: value.clone(),
        };
        let own = self
            .labels
            .iter()
            .map(|(name, _)| (name.clone(), Term::named(formula_name(&name.text), name.place)));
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
        let error = Diagnostic::new(format!("unknown process or label `{}`", head.text), head.place);
        match &*head.text {
            "deadlock" => error.hint("a property of PRISM's can have it by itself, as in `F \"deadlock\"`"),
            text => error.suggest(text, known),
        }
    }
}

/// That of an atom or a label.
fn formula_name(text: &str) -> String {
    format!("\"{text}\"")
}
