//! Constants, variables and functions.
//!
//! Each scalar that a model declares, such as an element of an array, gets a *slot*, and expressions read slots as
//! variables. The slots of the state come first, and are the variables of the system. The transient ones follow.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};

use super::expression::{Selection, Value};
use super::json::{self, Json};
use crate::expr::{self, Type};
use crate::prism::{NO_PARAMETERS, given_value};
use crate::system::Variable;
use crate::{Diagnostic, Expr, ModelKind, Place};

/// The most slots.
const MOST_SLOTS: usize = 1 << 16;

pub(super) struct Slot {
    pub(super) variable: Variable,
    pub(super) initial: Option<Expr>,
    pub(super) is_clock: bool,
    pub(super) place: Place,
}

/// The names of the model, or of one instance of an automaton.
#[derive(Default)]
pub(super) struct Names<'a> {
    /// A constant that has no value is at fault only where it is used.
    pub(super) values: IndexMap<&'a str, Result<Value, Diagnostic>>,
    pub(super) functions: FxHashMap<&'a str, &'a Json>,
}

/// An instance of an automaton.
pub(super) struct Element<'a> {
    pub(super) automaton: &'a Json,
    pub(super) names: Names<'a>,
    /// The slot of its location, unless it has just one.
    pub(super) location: Option<usize>,
}

pub(super) struct Scope<'a> {
    pub(super) kind: ModelKind,
    pub(super) globals: Names<'a>,
    constants: usize,
    pub(super) elements: Vec<Element<'a>>,
    pub(super) slots: Vec<Slot>,
    /// How many of them are of the state.
    pub(super) state_slots: usize,
    /// The least and the greatest value of each slot.
    pub(super) bounds: Vec<[i32; 2]>,
    taken: FxHashSet<String>,
    /// The element whose names are in force.
    pub(super) current: Option<usize>,
    /// The parameters of the function in hand, and the variables of array constructors and selections.
    pub(super) bound: Vec<(&'a str, Value)>,
    /// The value of each function without parameters, by its place and its element.
    pub(super) known: FxHashMap<(Place, Option<usize>), Value>,
    /// It is there while assignments are lowered.
    pub(super) selection: Option<Selection>,
    pub(super) depth: usize,
    pub(super) steps: usize,
    pub(super) assumptions: IndexSet<Diagnostic>,
}

impl<'a> Scope<'a> {
    pub(super) fn new(model: &'a Json, kind: ModelKind, given: &[(&str, &str)]) -> Result<Self, Diagnostic> {
        let (globals, elements, slots, bounds, taken, bound, known, assumptions) = Default::default();
        let (constants, state_slots, current, selection, depth, steps) = Default::default();
        let mut scope = Self {
            kind,
            globals,
            constants,
            elements,
            slots,
            state_slots,
            bounds,
            taken,
            current,
            bound,
            known,
            selection,
            depth,
            steps,
            assumptions,
        };
        scope.globals.functions = functions(model)?;
        scope.declare_constants(model.list("constants")?, given)?;
        for element in model.field("system")?.object(&["elements", "syncs"])?.field("elements")?.array()? {
            let automaton = automaton_of(model, element)?;
            let names = Names { functions: functions(automaton)?, ..Names::default() };
            scope.elements.push(Element { automaton, names, location: None });
        }
        let globals = model.list("variables")?;
        scope.taken.extend(globals.iter().filter_map(|it| Some(it.text("name").ok()?.to_owned())));
        for is_transient in [false, true] {
            scope.state_slots = scope.slots.len();
            scope.declare_variables(globals, is_transient)?;
            for element in 0..scope.elements.len() {
                scope.current = Some(element);
                if !is_transient {
                    scope.declare_location(element)?;
                }
                scope
                    .declare_variables(scope.elements[element].automaton.list("variables")?, is_transient)?;
            }
            scope.current = None;
        }
        Ok(scope)
    }

    pub(super) fn has_constant(&self, name: &str) -> bool {
        self.globals.values.get_index_of(name).is_some_and(|index| index < self.constants)
    }

    /// Each constant and each slot, by a name that no other has.
    pub(super) fn names(&self) -> impl Iterator<Item = (String, Result<Expr, Diagnostic>)> {
        let constants =
            self.globals.values.iter().take(self.constants).filter_map(|(name, value)| match value {
                Ok(Value::Array(_)) => None,
                Ok(Value::Scalar(expr)) => Some((name.to_string(), Ok(expr.clone()))),
                Err(fault) => Some((name.to_string(), Err(fault.clone()))),
            });
        constants.chain(
            (0..self.slots.len()).map(|slot| (self.slots[slot].variable.name.clone(), Ok(self.read(slot)))),
        )
    }

    pub(super) fn read(&self, slot: usize) -> Expr {
        Expr::variable(slot, self.slots[slot].variable.ty, self.slots[slot].place)
    }

    fn define(&mut self, declaration: &'a Json, value: Result<Value, Diagnostic>) -> Result<(), Diagnostic> {
        let name = declaration.text("name")?;
        let names = self.current.map_or(&mut self.globals, |element| &mut self.elements[element].names);
        match names.values.insert(name, value) {
            Some(_) => Err(declaration.field("name")?.error(format!("`{name}` is defined twice"))),
            None => Ok(()),
        }
    }

    fn declare_constants(&mut self, all: &'a [Json], given: &[(&str, &str)]) -> Result<(), Diagnostic> {
        let text_of = |name: &str| given.iter().find(|it| it.0 == name).map(|it| it.1);
        let open = all.iter().filter(|it| it.get("value").is_none()).filter_map(|it| it.text("name").ok());
        let settings: Vec<_> =
            open.filter(|it| text_of(it).is_none()).map(|it| format!("{it}=...")).collect();
        for constant in all {
            let (name, ty) =
                (constant.object(&["name", "type", "value"])?.text("name")?, constant.field("type")?);
            let at = constant.field("name")?;
            let value = match (constant.get("value"), text_of(name)) {
                (Some(_), Some(_)) => {
                    return Err(at.error(format!("`{name}` has a value here, so --const cannot set it")));
                }
                (Some(value), None) => self.value(value).and_then(|it| self.converted(it, ty)),
                (None, Some(text)) => {
                    Ok(self.converted(Value::Scalar(given_value(name, text, at.place)?), ty)?)
                }
                (None, None) => {
                    let fault = at.error(format!("the constant `{name}` has no value"));
                    let fault = fault.hint(format!("set it with `--const {}`", settings.join(",")));
                    Err(if ty.string() == Ok("real") { fault.note(NO_PARAMETERS) } else { fault })
                }
            };
            self.define(constant, value)?;
            self.taken.insert(name.to_owned());
        }
        self.constants = all.len();
        Ok(())
    }

    /// A constant `value`, as one of the type `ty`.
    fn converted(&mut self, value: Value, ty: &'a Json) -> Result<Value, Diagnostic> {
        match (value, element_type(ty)?) {
            (Value::Array(all), Some(base)) => all.into_iter().map(|it| self.converted(it, base)).collect(),
            (Value::Scalar(expr), None) => {
                let (Variable { ty, low, high, .. }, _) = self.scalar_type(ty)?;
                let (expr, place) = (super::expression::admit(expr.clone(), ty)?, expr.place);
                if !expr.variables().is_empty() {
                    return Err(Diagnostic::new("this must be constant, but it depends on the state", place));
                }
                match expr.evaluate(&[])? {
                    expr::Value::Int(value) if ty == Type::Int && !(low..=high).contains(&value) => Err(
                        Diagnostic::new(format!("this is {value}, outside its range [{low}..{high}]"), place),
                    ),
                    value => Ok(Value::Scalar(Expr::constant(value, ty, place))),
                }
            }
            (_, base) => Err(ty.error(format!(
                "the value of this is {}",
                if base.is_some() { "no array" } else { "an array" }
            ))),
        }
    }

    /// A nameless variable of a type that is no array, and whether it is a clock.
    fn scalar_type(&mut self, ty: &'a Json) -> Result<(Variable, bool), Diagnostic> {
        let base = match ty.value {
            json::Value::String(_) => ty,
            _ => ty.object(&["kind", "base", "lower-bound", "upper-bound"])?.field("base")?,
        };
        let (mut low, mut high) = (i32::MIN, i32::MAX);
        let own = match base.string()? {
            "bool" => {
                (low, high) = (0, 1);
                Type::Bool
            }
            "int" | "clock" => Type::Int,
            "real" => Type::Real,
            other => return Err(base.error(format!("variables of the type \"{other}\" are not supported"))),
        };
        for (key, end) in [("lower-bound", &mut low), ("upper-bound", &mut high)] {
            if let Some(bound) = ty.get(key).filter(|_| own == Type::Int) {
                *end = self.integer(bound)?;
            }
        }
        if low > high {
            return Err(ty.error(format!("the range [{low}..{high}] is empty")));
        }
        Ok((Variable { name: String::new(), ty: own, low, high }, base.string()? == "clock"))
    }

    fn declare_variables(&mut self, all: &'a [Json], are_transient: bool) -> Result<(), Diagnostic> {
        for variable in all {
            variable.object(&["name", "type", "transient", "initial-value"])?;
            if variable.flag("transient")? != are_transient {
                continue;
            }
            let (name, ty) = (variable.text("name")?, variable.field("type")?);
            let initial = match variable.get("initial-value") {
                Some(value) => Some(self.value(value).and_then(|it| self.converted(it, ty))?),
                None if are_transient || element_type(ty)?.is_some() => {
                    return Err(variable.error("a transient variable or an array needs an \"initial-value\""));
                }
                None => None,
            };
            let name = if self.current.is_some() { self.unique(name)? } else { name.to_owned() };
            let value = self.add_slots(name, (ty, are_transient), initial, variable.field("name")?.place)?;
            self.define(variable, Ok(value))?;
        }
        Ok(())
    }

    /// A name of the element in hand. If it is taken, the automaton's goes before it, and then a number after it.
    fn unique(&mut self, name: &str) -> Result<String, Diagnostic> {
        let automaton =
            self.current.map_or(Ok(""), |element| self.elements[element].automaton.text("name"))?;
        let longer = if name == automaton { name.to_owned() } else { format!("{automaton}_{name}") };
        let mut wishes =
            [name.to_owned(), longer.clone()].into_iter().chain((2..).map(|it| format!("{longer}_{it}")));
        Ok(wishes.find(|it| self.taken.insert(it.clone())).expect("some number is free"))
    }

    fn add_slots(
        &mut self,
        name: String,
        (ty, is_transient): (&'a Json, bool),
        initial: Option<Value>,
        place: Place,
    ) -> Result<Value, Diagnostic> {
        let initial = match (initial, element_type(ty)?) {
            (Some(Value::Array(all)), Some(base)) => {
                let slots = |(index, it)| {
                    self.add_slots(format!("{name}[{index}]"), (base, is_transient), Some(it), place)
                };
                return all.into_iter().enumerate().map(slots).collect();
            }
            (Some(Value::Scalar(expr)), _) => Some(expr),
            _ => None,
        };
        let (variable, is_clock) = self.scalar_type(ty)?;
        let starts_at_zero = initial.as_ref().and_then(Expr::as_constant) == Some(&expr::Value::Int(0));
        if is_clock && (self.kind != ModelKind::Pta || is_transient || !starts_at_zero) {
            return Err(
                ty.error("a clock belongs in a model of the type pta, is not transient, and starts at 0")
            );
        } else if variable.ty == Type::Real && !is_transient {
            return Err(ty.error("a real variable is not supported, unless it is transient"));
        }
        self.add_slot(Slot { variable: Variable { name, ..variable }, initial, is_clock, place })
            .map(Value::Scalar)
    }

    fn add_slot(&mut self, mut slot: Slot) -> Result<Expr, Diagnostic> {
        if self.slots.len() == MOST_SLOTS {
            let message =
                format!("a model has at most {MOST_SLOTS} variables, with the elements of its arrays");
            return Err(Diagnostic::new(message, slot.place));
        }
        self.bounds.push([if slot.is_clock { 0 } else { slot.variable.low }, slot.variable.high]);
        if slot.is_clock {
            (slot.variable.low, slot.variable.high) = (0, 0);
        }
        self.slots.push(slot);
        Ok(self.read(self.slots.len() - 1))
    }

    /// Its variable has the automaton's name, and counts the locations from 0.
    fn declare_location(&mut self, element: usize) -> Result<(), Diagnostic> {
        let automaton = self.elements[element].automaton;
        let (count, place) = (automaton.field("locations")?.array()?.len(), automaton.field("name")?.place);
        if count > 1 {
            let name = self.unique(automaton.text("name")?)?;
            self.elements[element].location = Some(self.slots.len());
            let variable = Variable { name, ty: Type::Int, low: 0, high: count as i32 - 1 };
            self.add_slot(Slot { variable, initial: None, is_clock: false, place })?;
        }
        Ok(())
    }
}

/// The type of its elements, if it is that of an array.
fn element_type(ty: &Json) -> Result<Option<&Json>, Diagnostic> {
    match ty.get("kind").map(Json::string).transpose()? {
        Some("array") => ty.object(&["kind", "base"])?.field("base").map(Some),
        None | Some("bounded") => Ok(None),
        Some(other) => Err(ty.error(format!("types of the kind \"{other}\" are not supported"))),
    }
}

fn functions(owner: &Json) -> Result<FxHashMap<&str, &Json>, Diagnostic> {
    let mut all = FxHashMap::default();
    for function in owner.list("functions")? {
        let name = function.object(&["name", "type", "parameters", "body"])?.text("name")?;
        if all.insert(name, function).is_some() {
            return Err(function.field("name")?.error(format!("`{name}` is defined twice")));
        }
    }
    Ok(all)
}

fn automaton_of<'a>(model: &'a Json, element: &Json) -> Result<&'a Json, Diagnostic> {
    let (name, all) =
        (element.object(&["automaton", "input-enable"])?.text("automaton")?, model.list("automata")?);
    if let Some(action) = element.list("input-enable")?.first() {
        return Err(action.error("input-enabled actions are not supported"));
    }
    let mut named = all.iter().filter(|it| it.text("name") == Ok(name));
    match (named.next(), named.next()) {
        (Some(only), None) => only.object(&[
            "name",
            "variables",
            "functions",
            "restrict-initial",
            "locations",
            "initial-locations",
            "edges",
        ]),
        (_, Some(second)) => Err(second.error(format!("there are two automata named `{name}`"))),
        _ => {
            let unknown = element.field("automaton")?.error(format!("unknown automaton `{name}`"));
            Err(unknown.suggest(name, all.iter().filter_map(|it| it.text("name").ok())))
        }
    }
}
