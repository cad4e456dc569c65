//! Names and types: terms become expressions. A definition is looked at when it is first used.

use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};
use property::{Cursor, Dialect, Language};
use rustc_hash::FxHashMap;

use super::ast::{Constant, Model, Name, Node, Term};
use super::properties::Properties;
use super::term::Parser;
use crate::expr::{MOST_DEPTH, Op, Type, Value, too_deep};
use crate::query::Query;
use crate::{Diagnostic, Expr, Place};

pub(crate) const NO_PARAMETERS: &str =
    "parametric models are not supported, but `--const p=0:0.1:1` sweeps a constant";

/// The names that a copy of a module has in place of the original's.
pub(super) type Renaming<'a> = FxHashMap<&'a str, &'a Name>;

#[derive(Clone, Copy)]
enum Meaning<'a> {
    Variable(usize, Type),
    Constant(&'a Constant),
    Formula(&'a Term),
}

/// Each properties file may define a name in its own way, so a name has a list of meanings.
type Table<'a, T> = IndexMap<&'a str, Vec<(Place, T)>>;

pub(super) struct Scope<'a> {
    pub(super) model: &'a Model,
    names: Table<'a, Meaning<'a>>,
    labels: Table<'a, &'a Term>,
    properties: Table<'a, &'a Term>,
    /// The values from the command line, each with whether it was used though nothing declares it.
    given: IndexMap<&'a str, (&'a str, bool)>,
    renaming: Rc<Renaming<'a>>,
    /// The expression of each definition under the present renaming. It is None while that is being computed, which
    /// detects a circular definition.
    known: FxHashMap<(Place, String), Option<Expr>>,
    depth: usize,
    /// Whether a property has asked for the time. Its reward structure comes after the model's.
    pub(super) counts_time: bool,
    assumptions: IndexSet<Diagnostic>,
}

impl<'a> Scope<'a> {
    pub(super) fn new(
        model: &'a Model,
        files: &'a [Properties],
        given: &[(&'a str, &'a str)],
    ) -> Result<Self, Diagnostic> {
        let given = given.iter().map(|&(name, value)| (name, (value, false))).collect();
        let (names, labels, properties, renaming, known) = Default::default();
        let assumptions = model.origin.assumptions.iter().cloned().collect();
        let mut scope = Self {
            model,
            names,
            labels,
            properties,
            given,
            renaming,
            known,
            depth: 0,
            counts_time: false,
            assumptions,
        };
        for declarations in [&model.declarations].into_iter().chain(files.iter().map(|it| &it.declarations)) {
            for constant in &declarations.constants {
                scope.declare(&constant.name, Meaning::Constant(constant))?;
                if constant.value.is_some() && scope.given.contains_key(&*constant.name.text) {
                    let message =
                        format!("`{}` has a value here, so --const cannot set it", constant.name.text);
                    return Err(
                        Diagnostic::new(message, constant.name.place).hint("leave the value out here")
                    );
                }
            }
            for (name, term) in &declarations.formulas {
                scope.declare(name, Meaning::Formula(term))?;
            }
            for (name, term) in &declarations.labels {
                if matches!(&*name.text, "init" | "deadlock") {
                    return Err(Diagnostic::new(
                        format!("the label \"{}\" is built in", name.text),
                        name.place,
                    ));
                }
                let model = scope.model_source();
                define(&mut scope.labels, name, term, |earlier, _| earlier.source == model)?;
            }
        }
        for property in files.iter().flat_map(Properties::all) {
            if let Some(name) = &property.name {
                define(&mut scope.properties, name, &property.term, |_, _| false)?;
            }
        }
        Ok(scope)
    }

    fn model_source(&self) -> usize {
        self.model.modules[0].name.place.source
    }

    /// A properties file may repeat the declaration of a constant that has no value.
    fn declare(&mut self, name: &'a Name, meaning: Meaning<'a>) -> Result<(), Diagnostic> {
        let model = self.model_source();
        let is_open = |meaning: &Meaning| matches!(meaning, Meaning::Constant(Constant { value: None, .. }));
        define(&mut self.names, name, meaning, |place, earlier| {
            (place.source == model || name.place.source == model) && !(is_open(earlier) && is_open(&meaning))
        })
    }

    pub(super) fn declare_variable(
        &mut self,
        name: &'a Name,
        index: usize,
        ty: Type,
    ) -> Result<(), Diagnostic> {
        self.declare(name, Meaning::Variable(index, ty))
    }

    pub(super) fn variable(&self, name: &Name) -> Result<usize, Diagnostic> {
        let text = self.renamed(&name.text);
        match look_up(&self.names, text, name.place) {
            Some((_, Meaning::Variable(index, _))) => Ok(index),
            Some(_) => Err(Diagnostic::new(format!("`{text}` is not a variable"), name.place)),
            None => Err(self.unknown(text, name.place)),
        }
    }

    pub(super) fn renamed<'b>(&self, name: &'b str) -> &'b str
    where
        'a: 'b,
    {
        self.renaming.get(name).map_or(name, |new| &new.text)
    }

    /// Does `work` with the `renaming` in force.
    pub(super) fn under<T>(&mut self, renaming: &Rc<Renaming<'a>>, work: impl FnOnce(&mut Self) -> T) -> T {
        if renaming.is_empty() && self.renaming.is_empty() {
            return work(self);
        }
        let outer =
            (std::mem::replace(&mut self.renaming, renaming.clone()), std::mem::take(&mut self.known));
        let result = work(self);
        (self.renaming, self.known) = outer;
        result
    }

    /// Refuses a value from the command line that nothing wants, and gives the assumptions.
    pub(super) fn finish(self) -> Result<Vec<Diagnostic>, Diagnostic> {
        let is_constant = |all: &[(Place, Meaning)]| matches!(all[0].1, Meaning::Constant(_));
        let constants: Vec<_> = self.names.iter().filter(|it| is_constant(it.1)).map(|it| *it.0).collect();
        match self.given.iter().find(|(name, (_, is_used))| !is_used && !constants.contains(name)) {
            Some((name, _)) => {
                let message = format!("--const sets `{name}`, but there is no such constant");
                Err(Diagnostic::new(message, None).suggest(name, constants))
            }
            None => Ok(self.assumptions.into_iter().collect()),
        }
    }

    pub(super) fn typed(&mut self, term: &'a Term, ty: Type) -> Result<Expr, Diagnostic> {
        let expr = self.expression(term)?;
        ty.admit(expr.ty, term.place).map(|()| expr)
    }

    /// The value of a term that must not depend on the state.
    pub(super) fn value(&mut self, term: &'a Term, ty: Type) -> Result<Value, Diagnostic> {
        let expr = self.typed(term, ty)?;
        if !expr.is_propositional || !expr.variables().is_empty() {
            return Err(Diagnostic::new("this must be constant, but it depends on the state", term.place));
        }
        expr.evaluate(&[])
    }

    pub(super) fn expression(&mut self, term: &'a Term) -> Result<Expr, Diagnostic> {
        // The depth counts both nested terms and uses of definitions, so it may be twice the limit on nesting.
        if self.depth > 2 * MOST_DEPTH {
            return Err(Diagnostic::new(too_deep(), term.place));
        }
        self.depth += 1;
        let result = match &term.node {
            Node::Literal(value, ty) => Ok(Expr::constant(value.clone(), *ty, term.place)),
            Node::Name(name) => self.name(name, term.place),
            Node::Label(name) => self.label(name, term.place),
            Node::Apply(op, operands) => self.apply(*op, operands, term.place),
            Node::Operator(operator) => self.operator(operator, term.place),
            Node::Quantified(quantifier, path) => self.quantified(*quantifier, path, term.place),
            Node::Lowered(result) => (**result).clone(),
            Node::Filter(fold, value, states) => self.filter(*fold, value, states.as_deref(), term.place),
        };
        self.depth -= 1;
        result
    }

    fn apply(&mut self, op: Op, operands: &'a [Term], place: Place) -> Result<Expr, Diagnostic> {
        let operands: Vec<_> = operands.iter().map(|it| self.expression(it)).collect::<Result<_, _>>()?;
        let is_whole =
            |it: &Expr| it.ty == Type::Int || it.as_constant().is_some_and(|it| it.real().is_int());
        let is_irrational = op == Op::Log || (op == Op::Power && !is_whole(&operands[1]));
        let expr = Expr::apply(op, operands, place)?;
        if is_irrational && expr.is_propositional && !is_whole(&expr) {
            let message = "a logarithm or a fractional power stands for its value in double precision";
            self.assumptions.insert(Diagnostic::new(message, place));
        }
        Ok(expr)
    }

    /// Formulas are written out before a module is renamed, so a renaming reaches into them.
    fn name(&mut self, name: &'a str, place: Place) -> Result<Expr, Diagnostic> {
        if let Some((defined, Meaning::Formula(term))) = look_up(&self.names, name, place) {
            return self.definition(name, defined, |scope| scope.expression(term));
        }
        let name = self.renamed(name);
        match look_up(&self.names, name, place) {
            Some((_, Meaning::Variable(index, ty))) => Ok(Expr::variable(index, ty, place)),
            Some((_, Meaning::Formula(_))) => self.under(&Rc::default(), |scope| scope.name(name, place)),
            Some((defined, Meaning::Constant(constant))) => {
                let find = |scope: &mut Self| scope.under(&Rc::default(), |scope| scope.constant(constant));
                let found = self.definition(name, defined, find)?;
                Ok(Expr::constant(found.evaluate(&[])?, found.ty, place))
            }
            // A property needs no declaration of a constant that the command line sets.
            None => match self.given.get_mut(name) {
                Some((text, is_used)) if place.source != self.model.modules[0].name.place.source => {
                    *is_used = true;
                    given_value(name, text, place)
                }
                _ => Err(self.unknown(name, place)),
            },
        }
    }

    fn unknown(&self, name: &str, place: Place) -> Diagnostic {
        let error = Diagnostic::new(format!("unknown name `{name}`"), place);
        if self.labels.contains_key(name) {
            error.hint(format!("a label goes in double quotes, as in `\"{name}\"`"))
        } else if place.source != self.model_source()
            && self.model.origin.processes.iter().any(|it| it == name)
        {
            error.hint(format!("a process goes in double quotes, as in `\"{name}\"`"))
        } else {
            error.suggest(name, self.names.keys().copied())
        }
    }

    fn constant(&mut self, Constant { name, ty, value }: &'a Constant) -> Result<Expr, Diagnostic> {
        let value = match (value, self.given.get(&*name.text)) {
            (Some(term), _) => self.value(term, *ty)?,
            (None, Some((text, _))) => {
                let value = given_value(&name.text, text, name.place)?;
                let message = format!("`{}` is {ty}, but --const gives it the value `{text}`", name.text);
                ty.admit(value.ty, name.place).map_err(|_| Diagnostic::new(message, name.place))?;
                value.evaluate(&[])?
            }
            (None, None) => return Err(self.undefined(name, *ty)),
        };
        Ok(Expr::constant(value, *ty, name.place))
    }

    /// The error for a constant with no value. Its hint also names the file's other constants that lack one.
    fn undefined(&self, name: &Name, ty: Type) -> Diagnostic {
        let is_open = |(place, meaning): &(Place, Meaning)| {
            place.source == name.place.source
                && matches!(meaning, Meaning::Constant(Constant { value: None, .. }))
        };
        let open =
            self.names.iter().filter(|(it, all)| all.iter().any(is_open) && !self.given.contains_key(*it));
        let settings: Vec<_> = open.map(|(name, _)| format!("{name}=...")).collect();
        let hint = format!("set it with `--const {}`", settings.join(","));
        let stray = self.given.keys().filter(|it| !self.names.contains_key(*it)).copied();
        let error =
            Diagnostic::new(format!("the constant `{}` has no value", name.text), name.place).hint(hint);
        match stray.into_iter().find(|it| diagnostics::resembles(it, &name.text)) {
            Some(stray) => error.note(format!("--const sets `{stray}`, which is not declared")),
            None if ty == Type::Real => error.note(NO_PARAMETERS),
            None => error,
        }
    }

    pub(super) fn label(&mut self, name: &str, place: Place) -> Result<Expr, Diagnostic> {
        if let Some((defined, term)) = look_up(&self.labels, name, place) {
            self.definition(name, defined, |scope| scope.typed(term, Type::Bool))
        } else if let Some((defined, term)) = look_up(&self.properties, name, place) {
            self.definition(name, defined, |scope| scope.expression(term))
        } else if name == "init" || name == "deadlock" {
            Expr::query(if name == "init" { Query::Initial } else { Query::Deadlock }, Type::Bool, place)
        } else {
            let names = self.labels.keys().chain(self.properties.keys()).copied().chain(["init", "deadlock"]);
            Err(Diagnostic::new(format!("unknown label \"{name}\""), place).suggest(name, names))
        }
    }

    fn definition(
        &mut self,
        name: &str,
        place: Place,
        find: impl FnOnce(&mut Self) -> Result<Expr, Diagnostic>,
    ) -> Result<Expr, Diagnostic> {
        let expr = match self.known.insert((place, name.to_owned()), None) {
            Some(Some(known)) => known,
            Some(None) => {
                return Err(Diagnostic::new(format!("`{name}` is defined in terms of itself"), place));
            }
            None => find(self)?,
        };
        self.known.insert((place, name.to_owned()), Some(expr.clone()));
        Ok(expr)
    }
}

/// A name may be defined once in a file, and in several files unless an earlier meaning `clashes`.
fn define<'a, T>(
    table: &mut Table<'a, T>,
    name: &'a Name,
    meaning: T,
    clashes: impl Fn(Place, &T) -> bool,
) -> Result<(), Diagnostic> {
    let all = table.entry(&name.text).or_default();
    if all.iter().any(|(place, earlier)| place.source == name.place.source || clashes(*place, earlier)) {
        return Err(Diagnostic::new(format!("`{}` is defined twice", name.text), name.place));
    }
    all.push((name.place, meaning));
    Ok(())
}

/// The meaning of `name` in the file that uses it, or else in the earliest that defines it.
fn look_up<T: Copy>(table: &Table<T>, name: &str, used: Place) -> Option<(Place, T)> {
    let all = table.get(name)?;
    all.iter().find(|(place, _)| place.source == used.source).or(all.first()).copied()
}

/// A value from the command line: arithmetic on literals, as in `1/3`.
pub(crate) fn given_value(name: &str, text: &str, place: Place) -> Result<Expr, Diagnostic> {
    fn fold(term: &Term, place: Place) -> Option<Expr> {
        match &term.node {
            Node::Literal(value, ty) => Some(Expr::constant(value.clone(), *ty, place)),
            Node::Apply(op, operands) if *op != Op::Log && *op != Op::Power => {
                Expr::apply(*op, operands.iter().map(|it| fold(it, place)).collect::<Option<_>>()?, place)
                    .ok()
            }
            _ => None,
        }
    }
    let tokens = property::tokenize(text, Dialect::Prism);
    let term = tokens.and_then(|tokens| Parser::new(place.source, false).formula(Cursor::new(&tokens)));
    term.ok().and_then(|term| fold(&term, place)).filter(|it| it.as_constant().is_some()).ok_or_else(|| {
        Diagnostic::new(format!("--const gives `{name}` the value `{text}`, which cannot be read"), place)
            .hint("a value looks like `3`, `0.25`, `1/3` or `true`")
    })
}
