//! A network and its properties as text in the PRISM language, for other checkers.
//!
//! Checkers differ on precedence and on what a properties file may declare. So brackets are put wherever there is
//! doubt, and what those files declare is written out where it is used.

mod operator;

use dashu::integer::UBig;
use dashu::rational::RBig;
use property::Quantifier;
use rustc_hash::FxHashMap;

use super::network::{Budget, Module, Network, Variable};
use super::terms::Namer;
use crate::expr::{Op, Type};
use crate::prism::Properties;
use crate::prism::ast::{Branch, Command, Constant, Name, Node, RewardItem, Rewards, Term};
use crate::prism::term::{FOLDS, FUNCTIONS, INFIX};
use crate::{Diagnostic, ModelKind, Place};

/// How each of the [`Exported`] texts starts.
pub const EXPORT_MARK: &str = "// Exported by qprover.\n";

/// The words that PRISM or Storm keeps for itself.
const RESERVED: &str = "A bool C ceil clock const csg ctmc ctmdp deadlock double dtmc E endinit endinvariant endmodule \
    endobservables endplayer endrewards endsystem F false filter floor formula func G global I init int invariant label \
    log LRA ma max mdp min mod module multi nondeterministic observable observables of P player Pmax Pmin pomdp popta \
    pow prob probabilistic pta quantile R rate rewards Rmax Rmin round S smg stochastic system T true U W X";

/// Two files in the PRISM language.
#[derive(Debug)]
pub struct Exported {
    /// The modules.
    pub model: String,
    /// The properties.
    pub properties: String,
}

/// Names of different sorts may be alike in a network, but not in every checker.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Sort {
    Value,
    Action,
    Module,
    Label,
    Reward,
    Property,
}

type Text = Result<String, Diagnostic>;

struct Printer<'a> {
    files: &'a [Properties],
    given: &'a [(&'a str, &'a str)],
    identifiers: FxHashMap<(Sort, &'a str), String>,
    /// For bare names, and for each sort that goes in quotes.
    namers: FxHashMap<Sort, Namer>,
    /// For the definitions that are written out.
    budget: Budget,
}

impl Network {
    /// Its text and that of the `files`, with these values of the `constants`. They [make an
    /// instance](crate::prism::Model::instantiate), so no definition is circular.
    pub fn export(&self, files: &[Properties], constants: &[(&str, &str)]) -> Result<Exported, Diagnostic> {
        let (identifiers, namers, budget) = Default::default();
        let mut printer = Printer { files, given: constants, identifiers, namers, budget };
        Ok(Exported { model: printer.network(self)?, properties: printer.properties()? })
    }
}

impl<'a> Printer<'a> {
    fn network(&mut self, Network { kind, declarations, modules, rewards, .. }: &'a Network) -> Text {
        let kind = match kind {
            ModelKind::Ctmc => "ctmc",
            ModelKind::Mdp => "mdp",
            _ => unreachable!("a calculus gives a CTMC or an MDP"),
        };
        let constants = self.each(&declarations.constants, "", Self::constant)?;
        let formulas = self.each(&declarations.formulas, "", |own, (name, term)| {
            Ok(format!("formula {} = {};\n", own.identifier(Sort::Value, &name.text), own.term(term)?))
        })?;
        let modules = self.each(modules, "\n", Self::module)?;
        let labels = self.each(&declarations.labels, "", |own, (name, term)| {
            Ok(format!("label {} = {};\n", own.quoted(Sort::Label, &name.text), own.term(term)?))
        })?;
        let rewards = self.each(rewards, "\n", Self::rewards)?;
        let mut sections =
            vec![format!("{EXPORT_MARK}{kind}\n"), constants, formulas, modules, labels, rewards];
        sections.retain(|section| !section.is_empty());
        Ok(sections.join("\n"))
    }

    fn properties(&mut self) -> Text {
        let all = self.each(self.files.iter().flat_map(Properties::list), "", |own, property| {
            let name = property.name().map(|name| format!("{}: ", own.quoted(Sort::Property, name)));
            Ok(format!(
                "\n// {}\n{}{};\n",
                property.text,
                name.unwrap_or_default(),
                own.term(&property.term)?
            ))
        })?;
        Ok(format!("{EXPORT_MARK}{all}"))
    }

    fn each<T: 'a>(
        &mut self,
        items: impl IntoIterator<Item = &'a T>,
        between: &str,
        print: impl Fn(&mut Self, &'a T) -> Text,
    ) -> Text {
        Ok(items.into_iter().map(|item| print(self, item)).collect::<Result<Vec<_>, _>>()?.join(between))
    }

    fn identifier(&mut self, sort: Sort, name: &'a str) -> String {
        let space = if matches!(sort, Sort::Action | Sort::Module) { Sort::Value } else { sort };
        let namer = self.namers.entry(space).or_default();
        let make = || {
            let words = name.split(|it: char| !it.is_ascii_alphanumeric() && it != '_');
            let wish = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_");
            let head = if wish.starts_with(|it: char| !it.is_ascii_digit()) { "" } else { "x" };
            let tail = if RESERVED.split(' ').any(|word| word == wish) { "_" } else { "" };
            namer.unique(&format!("{head}{wish}{tail}"))
        };
        self.identifiers.entry((sort, name)).or_insert_with(make).clone()
    }

    fn quoted(&mut self, sort: Sort, name: &'a str) -> String {
        format!("\"{}\"", self.identifier(sort, name))
    }

    fn given(&self, name: &str) -> Option<&'a str> {
        self.given.iter().find(|it| it.0 == name).map(|it| it.1)
    }

    fn constant(&mut self, Constant { name, ty, value }: &'a Constant) -> Text {
        let identifier = self.identifier(Sort::Value, &name.text);
        let value = match (value, self.given(&name.text)) {
            (Some(term), _) => format!(" = {}", self.term(term)?),
            (None, Some(text)) => format!(" = {text}"),
            (None, None) => String::new(),
        };
        Ok(format!("const {} {identifier}{value};\n", if *ty == Type::Int { "int" } else { "double" }))
    }

    fn module(&mut self, Module { name, variables, commands }: &'a Module) -> Text {
        let name = self.identifier(Sort::Module, &name.text);
        let variables = self.each(variables, "", |own, Variable { name, high, initial }| {
            let name = own.identifier(Sort::Value, &name.text);
            Ok(format!("  {name} : [0..{}] init {};\n", own.term(high)?, own.term(initial)?))
        })?;
        let commands = self.each(commands, "", |own, Command { action, guard, branches, .. }| {
            Ok(format!(
                "  {} {} -> {};\n",
                own.action(action),
                own.term(guard)?,
                own.each(branches, " + ", Self::branch)?
            ))
        })?;
        Ok(format!("module {name}\n{variables}{commands}endmodule\n"))
    }

    fn action(&mut self, action: &'a Option<Name>) -> String {
        format!("[{}]", action.as_ref().map(|it| self.identifier(Sort::Action, &it.text)).unwrap_or_default())
    }

    fn branch(&mut self, Branch { weight, assignments }: &'a Branch) -> Text {
        let weight = self.each(weight, "", |own, weight| Ok(format!("{} : ", own.operand(weight)?)))?;
        let update = self.each(assignments, " & ", |own, (variable, value)| {
            Ok(format!("({}' = {})", own.identifier(Sort::Value, &variable.text), own.term(value)?))
        })?;
        Ok(format!("{weight}{}", if update.is_empty() { "true" } else { &update }))
    }

    fn rewards(&mut self, Rewards { name, items }: &'a Rewards) -> Text {
        let name =
            self.each(name, "", |own, name| Ok(format!(" {}", own.quoted(Sort::Reward, &name.text))))?;
        let items = self.each(items, "", |own, RewardItem { action, guard, value }| {
            let action = own.each(action, "", |own, action| Ok(format!("{} ", own.action(action))))?;
            Ok(format!("  {action}{} : {};\n", own.term(guard)?, own.term(value)?))
        })?;
        Ok(format!("rewards{name}\n{}endrewards\n", if items.is_empty() { "  true : 0;\n" } else { &items }))
    }

    fn term(&mut self, Term { node, place, .. }: &'a Term) -> Text {
        match node {
            Node::Literal(value, Type::Bool) => Ok(value.is_true().to_string()),
            Node::Literal(value, Type::Int) => Ok(value.int().to_string()),
            Node::Literal(value, Type::Real) => Ok(decimal(&value.real())),
            Node::Name(name) => self.name(name, *place),
            Node::Label(name) => self.label(name, *place),
            Node::Apply(op, operands) => self.apply(*op, operands),
            Node::Operator(operator) => self.operator(operator),
            Node::Quantified(quantifier, path) => Ok(format!(
                "{} [ {} ]",
                if *quantifier == Quantifier::All { 'A' } else { 'E' },
                self.path(path)?
            )),
            Node::Lowered(_) => unreachable!("processes are lowered to terms"),
            Node::Filter(fold, value, states) => {
                let (fold, _) = FOLDS.iter().find(|it| it.1 == *fold).expect("each fold has a name");
                let states = states.as_ref().map_or(Ok("true".to_owned()), |states| self.term(states))?;
                Ok(format!("filter({fold}, {}, {states})", self.term(value)?))
            }
        }
    }

    /// In brackets, unless it is one word or a call.
    fn operand(&mut self, term: &'a Term) -> Text {
        let has_operator = match &term.node {
            Node::Apply(op, _) => FUNCTIONS.iter().all(|it| it.1 != *op),
            node => matches!(node, Node::Operator(_)),
        };
        self.term(term).map(|text| if has_operator { format!("({text})") } else { text })
    }

    fn apply(&mut self, op: Op, operands: &'a [Term]) -> Text {
        let part = |own: &mut Self, term: &'a Term| match &term.node {
            Node::Apply(inner, _)
                if matches!(op, Op::And | Op::Or) && (inner.is_comparison() || *inner == op) =>
            {
                own.term(term)
            }
            _ => own.operand(term),
        };
        if let Some((name, ..)) = FUNCTIONS.iter().find(|it| it.1 == op) {
            return Ok(format!("{name}({})", self.each(operands, ", ", Self::term)?));
        }
        match (op, operands) {
            (Op::Not, [a]) => Ok(format!("!{}", self.operand(a)?)),
            (Op::Negate, [a]) => Ok(format!("-{}", self.operand(a)?)),
            (Op::Choose, [a, b, c]) => {
                Ok(format!("{} ? {} : {}", self.operand(a)?, self.operand(b)?, self.operand(c)?))
            }
            _ => {
                let (symbol, ..) = INFIX.iter().find(|it| it.1 == op).expect("the others are infix");
                self.each(operands, &format!(" {symbol} "), part)
            }
        }
    }

    fn name(&mut self, name: &'a str, place: Place) -> Text {
        let declared = self.files.iter().map(|file| &file.declarations).flat_map(|all| {
            let constants = all.constants.iter().filter_map(|it| Some((&it.name, it.value.as_ref()?)));
            constants.chain(all.formulas.iter().map(|(name, term)| (name, term)))
        });
        match (look_up(declared, name, place), self.given(name)) {
            (Some(term), _) => self.written_out(term),
            (None, Some(text)) if !self.identifiers.contains_key(&(Sort::Value, name)) => {
                Ok(format!("({text})"))
            }
            _ => Ok(self.identifier(Sort::Value, name)),
        }
    }

    fn label(&mut self, name: &'a str, place: Place) -> Text {
        let labels =
            self.files.iter().flat_map(|file| &file.declarations.labels).map(|(name, term)| (name, term));
        let properties =
            self.files.iter().flat_map(Properties::all).filter_map(|it| Some((it.name.as_ref()?, &it.term)));
        if self.identifiers.contains_key(&(Sort::Label, name)) {
            return Ok(self.quoted(Sort::Label, name));
        }
        match look_up(labels, name, place).or_else(|| look_up(properties, name, place)) {
            Some(term) => self.written_out(term),
            None => Ok(format!("\"{name}\"")),
        }
    }

    fn written_out(&mut self, term: &'a Term) -> Text {
        self.budget.spend(term.size(), term.place)?;
        self.operand(term)
    }
}

/// The definition of `name` in the file that uses it, or else in the earliest that has one.
fn look_up<'a>(all: impl Iterator<Item = (&'a Name, &'a Term)>, name: &str, used: Place) -> Option<&'a Term> {
    all.filter(|it| it.0.text == name).min_by_key(|it| it.0.place.source != used.source).map(|it| it.1)
}

/// Of a number that was read as a decimal, so that a power of 10 is a multiple of its denominator.
fn decimal(number: &RBig) -> String {
    // The denominator has at least as many bits as it has factors 2 or 5.
    let places = dashu::base::BitTest::bit_len(number.denominator());
    let digits = (number * RBig::from(UBig::from(10u8).pow(places))).numerator().to_string();
    let digits = "0".repeat((places + 1).saturating_sub(digits.len())) + &digits;
    let (whole, fraction) = digits.split_at(digits.len() - places);
    format!("{whole}.{:0<1}", fraction.trim_end_matches('0'))
}
