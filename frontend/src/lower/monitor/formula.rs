//! The formulas of a property: parsing them, refusing side effects, and resolving their names.

use lang_c::ast::{BinaryOperator, CallExpression, Expression, UnaryOperator};
use lang_c::span::Span;
use lang_c::visit::{self, Visit};

use super::Event;
use crate::cfg::StopReason;
use crate::lower::expression::Syntax;
use crate::lower::prescan::{Prescan, identifier, is_errno_location};
use crate::lower::scope::Binding;
use crate::lower::value::Value;
use crate::lower::{Lowerer, Result};
use crate::syntax::{self, Member, Unit, unqualified};

use crate::{Diagnostic, Earnings, Monitor, Place};

/// How the parser spells `"name"` and `@name`.
const QUOTED: &str = "__qprover_label_";
const AT: &str = "__qprover_at_";

pub(super) struct Formula<'a> {
    pub(super) text: &'a str,
    pub(super) syntax: Syntax,
}

/// The formulas of a [`Monitor`], and what they mention.
#[derive(Default)]
pub(in crate::lower) struct Formulas<'a> {
    pub(super) target: Option<Formula<'a>>,
    pub(super) stay: Option<Formula<'a>>,
    pub(super) final_value: Option<Formula<'a>>,
    pub(super) atoms: Vec<Formula<'a>>,
    /// Each `"label"`.
    quoted: Vec<String>,
    /// The macros that they use, each with the text that it is in.
    macros: Vec<(String, &'a str)>,
    /// Each `@label`.
    pub(super) labels: Vec<String>,
    /// Each `function::local`, with the text that it is in.
    pub(super) locals: Vec<(String, String, &'a str)>,
    pub(super) addressed: Vec<String>,
}

impl<'a> Formulas<'a> {
    pub(in crate::lower) fn parse(units: &[Unit], nodes: &[Member], monitor: &'a Monitor) -> Result<Self> {
        let mut formulas = Self::default();
        formulas.target = monitor.target.as_ref().map(|text| formulas.add(units, nodes, text)).transpose()?;
        formulas.stay = monitor.stay.as_ref().map(|text| formulas.add(units, nodes, text)).transpose()?;
        let atoms = monitor.automaton.iter().flat_map(|it| &it.atoms);
        formulas.atoms = atoms.map(|text| formulas.add(units, nodes, text)).collect::<Result<_>>()?;
        if let Earnings::FinalValue(text) = &monitor.earnings {
            formulas.final_value = Some(formulas.add(units, nodes, text)?);
        }
        Ok(formulas)
    }

    pub(in crate::lower) fn mentions(&self, label: &str) -> bool {
        self.quoted.iter().any(|it| it == label)
    }

    fn add(&mut self, units: &[Unit], nodes: &[Member], text: &'a str) -> Result<Formula<'a>> {
        let (syntax, macros) = syntax::parse_formula(units, nodes, text)?;
        self.macros.extend(macros.into_iter().map(|name| (name, text)));
        let mut prescan = Prescan::default();
        prescan.visit_expression(&syntax.node, &syntax.span);
        self.addressed.extend(prescan.addressed.into_iter().map(|name| unqualified(name).1.to_owned()));
        let mut reader = Reader { formulas: self, text, error: None };
        reader.visit_expression(&syntax.node, &syntax.span);
        reader.error.map_or(Ok(Formula { text, syntax }), Err)
    }
}

/// Collects what one formula mentions, and finds its first side effect.
struct Reader<'f, 'a> {
    formulas: &'f mut Formulas<'a>,
    text: &'a str,
    error: Option<Diagnostic>,
}

impl Reader<'_, '_> {
    fn refuse(&mut self, what: &str, culprit: &str, hint: Option<&str>) {
        self.error.get_or_insert(
            Diagnostic::new(
                format!("a property must not have side effects, but this one {what}"),
                underline(self.text, culprit),
            )
            .maybe_hint(hint.map(str::to_owned)),
        );
    }

    fn call(&mut self, call: &CallExpression) {
        let names: Vec<_> = call.arguments.iter().filter_map(|argument| identifier(&argument.node)).collect();
        match (identifier(&call.callee.node).unwrap_or(""), &names[..]) {
            ("__qprover_local", &[function, local]) => {
                self.formulas.locals.push((function.to_owned(), local.to_owned(), self.text));
            }
            (name, _) if is_pure_builtin(name) => {}
            (name, _) => self.refuse("calls a function", name, None),
        }
    }
}

fn is_pure_builtin(name: &str) -> bool {
    let stems =
        ["bswap", "popcount", "parity", "clz", "ctz", "ffs", "expect", "constant_p", "types_compatible_p"];
    name.strip_prefix("__builtin_").is_some_and(|name| stems.iter().any(|stem| name.starts_with(stem)))
}

impl<'ast> Visit<'ast> for Reader<'_, '_> {
    fn visit_expression(&mut self, expression: &'ast Expression, span: &'ast Span) {
        match expression {
            Expression::Identifier(identifier) => {
                let name = &identifier.node.name;
                self.formulas.quoted.extend(name.strip_prefix(QUOTED).map(str::to_owned));
                self.formulas.labels.extend(name.strip_prefix(AT).map(str::to_owned));
            }
            Expression::BinaryOperator(binary) if binary.node.operator.node == BinaryOperator::Assign => {
                self.refuse("assigns", "=", Some("write `==` to compare"));
            }
            Expression::BinaryOperator(binary)
                if crate::lower::expression::compound_operator(&binary.node.operator.node).is_some() =>
            {
                self.refuse("assigns", "", None);
            }
            Expression::UnaryOperator(unary) => match unary.node.operator.node {
                UnaryOperator::PreIncrement | UnaryOperator::PostIncrement => {
                    self.refuse("increments", "++", None)
                }
                UnaryOperator::PreDecrement | UnaryOperator::PostDecrement => {
                    self.refuse("decrements", "--", None)
                }
                _ => {}
            },
            Expression::Call(call) if !is_errno_location(expression) => self.call(&call.node),
            Expression::Statement(_) | Expression::VaArg(_) => self.refuse("holds a statement", "", None),
            _ => {}
        }
        visit::visit_expression(self, expression, span);
    }
}

/// The first place where `part` stands as a token of its own, or else the whole text.
pub(in crate::lower) fn underline(text: &str, part: &str) -> Place {
    let word = |c: char| c.is_alphanumeric() || c == '_';
    let joins = |c: char| if part.starts_with(word) { word(c) } else { "=!<>".contains(c) };
    let mut spans = text.match_indices(part).map(|(start, _)| start..start + part.len());
    let span = spans.find(|span| {
        !span.is_empty() && !text[..span.start].ends_with(joins) && !text[span.end..].starts_with(joins)
    });
    Place::in_formula(text, span.unwrap_or(0..text.len()))
}

/// Whether the expression is a label, or a logical combination that holds one.
pub(in crate::lower) fn is_label(expression: &Expression) -> bool {
    use BinaryOperator::{BitwiseAnd, BitwiseOr, LogicalAnd, LogicalOr};
    match expression {
        Expression::Identifier(name) => [QUOTED, AT].iter().any(|prefix| name.node.name.starts_with(prefix)),
        Expression::UnaryOperator(unary) => {
            unary.node.operator.node == UnaryOperator::Negate && is_label(&unary.node.operand.node)
        }
        Expression::BinaryOperator(binary) => {
            matches!(binary.node.operator.node, BitwiseAnd | BitwiseOr | LogicalAnd | LogicalOr)
                && (is_label(&binary.node.lhs.node) || is_label(&binary.node.rhs.node))
        }
        _ => false,
    }
}

impl<'a> Lowerer<'a> {
    /// Refuses a macro that is also a variable's name, and warns where `NDEBUG` hides what a formula asks about.
    pub(super) fn check_names(&mut self, monitor: usize) -> Result<()> {
        let formulas = self.watch.monitors[monitor].formulas;
        for (name, text) in &formulas.macros {
            let is_variable = |file: &crate::lower::scope::File| {
                file.is_own
                    && !syntax::defines(file.unit, name)
                    && matches!(file.scope.names.get(&**name), Some(Binding::Symbol(id, ty)) if ty.signature().is_none() && self.linker.symbols[*id].is_own())
            };
            if self.files.iter().any(is_variable) {
                let message =
                    format!("`{name}` is ambiguous: it is a macro in one file and a variable in another");
                return Err(Diagnostic::new(message, underline(text, name)));
            }
        }
        if formulas.mentions("error") && self.files.iter().any(|file| syntax::defines(file.unit, "NDEBUG")) {
            let message = "NDEBUG is defined, so no `assert` is checked, and none can make \"error\" true";
            self.warnings.insert(Diagnostic::plain(message).hint("leave out `-D NDEBUG`"));
        }
        Ok(())
    }

    /// What a name in a formula stands for.
    pub(in crate::lower) fn formula_name(&mut self, name: &str) -> Result<Binding> {
        let (node, name) = unqualified(name);
        if name == "exit_status"
            && let Some(Binding::Symbol(id, _)) = self.global_name(node, name)?
        {
            let symbol = &self.linker.symbols[id];
            let (file, line) = self.files[symbol.file].unit.locate(symbol.offset);
            let message = "`exit_status` in a property is this variable, and not the status that the process exits with";
            let warning = Diagnostic::new(message, Place::Line { file: file.to_owned(), line });
            self.warnings.insert(warning.hint("to ask about the status, rename the variable"));
        }
        let event = &self.frame.evaluation.as_ref().expect("a formula is being lowered").event;
        let truth = |holds: bool| Ok(Binding::Enumerator(self.integer(holds.into(), self.target.int())));
        if let Some(label) = name.strip_prefix(AT) {
            self.check_label(label)?;
            return truth(matches!(event, Event::Label(passed) if self.is_own_label(label, passed)));
        }
        match (name.strip_prefix(QUOTED), event) {
            (Some("end"), Event::End(_))
            | (Some("error"), Event::Stop(StopReason::Error))
            | (Some("abort"), Event::Stop(StopReason::Abort))
            | (Some("deadlock"), Event::Stop(StopReason::Deadlock))
            | (Some("ub"), Event::Undefined) => return truth(true),
            (Some(_), _) => return truth(false),
            (None, _) => {}
        }
        match (self.global_name(node, name)?, name) {
            (Some(binding), _) => Ok(binding),
            (None, "exit_status") if !self.nodes.is_empty() => self.exit_status(node),
            (None, "exit_status") => Ok(Binding::Enumerator(if let Event::End(status) = event {
                status.clone()
            } else {
                self.zero(&self.target.int())
            })),
            (None, "true" | "false") => truth(name == "true"),
            (None, "__qprover_same") => {
                Ok(Binding::Enumerator(self.frame.tested.clone().unwrap_or_else(Value::void)))
            }
            (None, _) => Err(self.unknown_global(node, name)),
        }
    }

    /// The one thing that the name stands for at file scope. What the program defines hides what it declares.
    fn global_name(&self, node: Option<usize>, name: &str) -> Result<Option<Binding>> {
        let is_defined = |binding: &&Binding| match binding {
            Binding::Symbol(id, _) => self.is_users(*id) || self.linker.symbols[*id].is_model(),
            _ => true,
        };
        let mut all: Vec<_> =
            self.files_of(node).filter_map(|file| Some((file.node, file.scope.names.get(name)?))).collect();
        let has_definition = all.iter().any(|it| is_defined(&it.1));
        all.retain(|it| !has_definition || is_defined(&it.1));
        let Some(&(own, first)) = all.first() else { return Ok(None) };
        let agrees = |other: &Binding| match (first, other) {
            (Binding::Symbol(a, _), &Binding::Symbol(b, _)) => *a == b,
            (Binding::Enumerator(a), Binding::Enumerator(b)) => a.expr == b.expr,
            _ => false,
        };
        if all.iter().any(|&(node, other)| node != own && !agrees(other)) {
            return Err(self.in_several_nodes(name, name, all.iter().map(|it| it.0)));
        } else if has_definition && !all.iter().all(|it| agrees(it.1)) {
            return Err(
                self.diagnostic_about(name, format!("`{name}` is ambiguous: several files have their own"))
            );
        }
        Ok(Some(match first {
            Binding::Symbol(id, ty) if ty.signature().is_some() => {
                let message = format!("`{}` is a function, not a variable", self.linker.symbols[*id].name);
                return Err(self.diagnostic_about(name, message));
            }
            Binding::Symbol(id, _) => Binding::Symbol(*id, self.linker.symbols[*id].ty.clone()),
            other => other.clone(),
        }))
    }

    fn unknown_global(&self, node: Option<usize>, name: &str) -> Diagnostic {
        let is_candidate = |(other, binding): &(&&str, &Binding)| match binding {
            Binding::Symbol(id, ty) => ty.signature().is_none() && self.is_users(*id),
            Binding::Enumerator(_) => diagnostics::distance(name, other) <= 2,
            _ => false,
        };
        let known = self.files_of(node).flat_map(|file| &file.scope.names);
        let known = known.filter(is_candidate).map(|(name, _)| *name);
        let hint = match (name, self.function_with_local(node, name)) {
            (_, Some(function)) => Some(format!("for the local variable, write `{function}::{name}`")),
            ("end" | "error" | "abort" | "ub", _) => {
                Some(format!("for the label, write `\"{name}\"` with its quotes"))
            }
            ("deadlock", _) if !self.nodes.is_empty() => {
                Some("for the label, write `\"deadlock\"` with its quotes".into())
            }
            _ if self.linker.labels.iter().any(|it| it.1 == name) => {
                Some(format!("for the label, write `@{name}`"))
            }
            _ => diagnostics::did_you_mean(name, known.chain(["exit_status"])),
        };
        Diagnostic {
            hint,
            ..self.diagnostic_about(
                name,
                format!("unknown name `{name}`: {} has no such global", self.owner_name(node)),
            )
        }
    }
}
