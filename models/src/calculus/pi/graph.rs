//! The probabilistic symbolic transition graph of each sequential component.
//!
//! A *location* is a process, with those of its free names filled in that are known before the system runs. The
//! others are in variables. A component that comes to a parallel composition stays there for ever, and the operands
//! are further components. They wait until it is there, and read its variables.
//!
//! A restriction that is executed at most once is one fixed name. One under recursion is a *pool* of names, from which
//! each execution takes a name that no variable holds.

use std::collections::BTreeMap;

use indexmap::{IndexMap, IndexSet};

use super::Specification;
use super::syntax::{self, FreeNames, Message, Process};
use crate::calculus::network::Budget;
use crate::calculus::processes::{Definition, Id};
use crate::calculus::terms::Namer;
use crate::prism::ast::{Name, Term};
use crate::{Diagnostic, Place};

#[derive(Default)]
pub(super) struct Graph<'a> {
    /// The globals, and then the names of each restriction in each component. Each of the latter is known by that
    /// component and the place of its declaration.
    pub(super) names: IndexMap<(Option<usize>, Place), Origin<'a>>,
    /// Parents come before their children.
    pub(super) components: Vec<Component>,
    /// Those of one component come one after another, from its initial one on.
    pub(super) locations: Vec<Location<'a>>,
}

/// Where a name comes from.
pub(super) struct Origin<'a> {
    pub(super) name: &'a Name,
    pub(super) is_free: bool,
    pub(super) is_pool: bool,
}

pub(super) struct Component {
    pub(super) name: Name,
    pub(super) locations: std::ops::Range<usize>,
    /// The location of the parallel composition that it is an operand of.
    pub(super) parent: Option<usize>,
}

#[derive(Default)]
pub(super) struct Location<'a> {
    pub(super) component: usize,
    pub(super) variables: Vec<&'a str>,
    pub(super) steps: Vec<Step<'a>>,
    /// The definitions that it calls with no step between.
    pub(super) calls: Vec<Call<'a>>,
    /// The initial locations of the components that start here.
    pub(super) children: Vec<usize>,
}

/// What a name in a process stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Value<'a> {
    /// The name with this index, which is no pool.
    Known(usize),
    /// What a variable holds at a location.
    Held(usize, &'a str),
    /// The name that a step from here would take from this pool.
    Fresh(usize),
    /// This part of the message that the step receives.
    Received(usize),
}

#[derive(Clone, Copy)]
pub(super) struct Condition<'a> {
    pub(super) values: [Value<'a>; 2],
    pub(super) is_equal: bool,
}

pub(super) struct Step<'a> {
    pub(super) conditions: Vec<Condition<'a>>,
    pub(super) action: Action<'a>,
    pub(super) branches: Vec<(Option<&'a Term>, Jump<'a>)>,
    pub(super) place: Place,
}

pub(super) enum Action<'a> {
    Silent,
    /// Of so many names.
    Input(Value<'a>, usize),
    Output(Value<'a>, Vec<Value<'a>>),
}

pub(super) struct Jump<'a> {
    pub(super) target: usize,
    /// For each of its variables.
    pub(super) values: Vec<Value<'a>>,
}

pub(super) struct Call<'a> {
    pub(super) process: &'a str,
    pub(super) conditions: Vec<Condition<'a>>,
    pub(super) arguments: Vec<Value<'a>>,
}

/// The values of the bound names that are in scope.
type Environment<'a> = BTreeMap<&'a str, Value<'a>>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Point<'a> {
    Nil,
    Named(&'a str),
    Within(Id),
}

/// What tells locations apart.
#[derive(PartialEq, Eq, Hash)]
struct Key<'a> {
    component: usize,
    point: Point<'a>,
    /// One that has no value here is in a variable.
    names: Vec<(&'a str, Option<Value<'a>>)>,
}

/// What is known while descending from a location's process to its prefixes.
#[derive(Clone)]
struct Context<'a> {
    location: usize,
    environment: Environment<'a>,
    conditions: Vec<Condition<'a>>,
    /// Whether the descent has passed a choice or a match.
    is_optional: bool,
    depth: usize,
}

struct Builder<'a, 'b> {
    specification: &'a Specification,
    free: Vec<FreeNames<'a>>,
    recurring: Vec<bool>,
    budget: &'b mut Budget,
    namer: Namer,
    graph: Graph<'a>,
    /// For each location.
    keys: IndexSet<Key<'a>>,
    /// The operands of parallel compositions that are yet to be components, the next one last.
    waiting: Vec<(Id, Context<'a>)>,
}

impl<'a> Graph<'a> {
    pub(super) fn new(specification: &'a Specification, budget: &mut Budget) -> Result<Self, Diagnostic> {
        let Specification { processes, globals, .. } = specification;
        let (free, recurring) = (free_names(specification, budget)?, processes.recurring());
        let (namer, mut graph, keys, waiting) = <(_, Graph, _, _)>::default();
        let global = |(name, is_free): &'a (Name, _)| {
            ((None, name.place), Origin { name, is_free: *is_free, is_pool: false })
        };
        graph.names.extend(globals.values().map(global));
        let mut builder = Builder { specification, free, recurring, budget, namer, graph, keys, waiting };
        builder.component(processes.system, None)?;
        while let Some((process, context)) = builder.waiting.pop() {
            builder.component(process, Some(context))?;
        }
        Ok(builder.graph)
    }
}

/// Those of each process. A name that nothing declares is refused.
fn free_names<'a>(
    specification: &'a Specification,
    budget: &mut Budget,
) -> Result<Vec<FreeNames<'a>>, Diagnostic> {
    let Specification { processes, globals, .. } = specification;
    let mut all = Vec::new();
    for (process, place) in &processes.all {
        let own = syntax::free_names(process, &all);
        budget.spend(own.len(), *place)?;
        all.push(own);
    }
    for Definition { parameters, body, .. } in processes.definitions.values() {
        let is_known = |name: &str| globals.contains_key(name) || parameters.iter().any(|it| it.text == name);
        if let Some((name, place)) =
            all[*body].iter().filter(|it| !is_known(it.0)).min_by_key(|it| it.1.span().start)
        {
            let known = parameters.iter().map(|it| &it.text).chain(globals.keys()).map(String::as_str);
            return Err(Diagnostic::new(format!("unknown name `{name}`"), *place)
                .hint(format!("make it a parameter, or declare it as in `free {name};` or `new {name};`"))
                .suggest(name, known));
        }
    }
    Ok(all)
}

impl<'a> Builder<'a, '_> {
    fn component(&mut self, process: Id, parent: Option<Context<'a>>) -> Result<(), Diagnostic> {
        let (index, first, waiting) =
            (self.graph.components.len(), self.graph.locations.len(), self.waiting.len());
        let (own, place) = &self.specification.processes.all[process];
        let wish = if let Process::Call(name, _) = own { &name.text } else { "part" };
        let name = Name::new(self.namer.unique(wish), *place);
        let (parent, environment) = parent.map(|it| (it.location, it.environment)).unzip();
        self.graph.components.push(Component { name, locations: first..first, parent });
        parent.inspect(|&parent| self.graph.locations[parent].children.push(first));
        self.enter(process, &environment.unwrap_or_default())?;
        while self.graph.components[index].locations.end < self.graph.locations.len() {
            self.explore(self.graph.components[index].locations.end)?;
            self.graph.components[index].locations.end += 1;
        }
        self.waiting[waiting..].reverse();
        Ok(())
    }

    fn value(&self, name: &Name, environment: &Environment<'a>) -> Value<'a> {
        environment.get(&*name.text).copied().unwrap_or_else(|| {
            Value::Known(self.specification.globals.get_index_of(&name.text).expect("each name is declared"))
        })
    }

    /// The environment of the body of a call.
    fn bind(&self, name: &Name, arguments: &[Name], environment: &Environment<'a>) -> Environment<'a> {
        let parameters = &self.specification.processes.definitions[&name.text].parameters;
        parameters
            .iter()
            .zip(arguments)
            .map(|(it, argument)| (&*it.text, self.value(argument, environment)))
            .collect()
    }

    /// The location of `process` in the component that is being built, with the values that its variables get.
    fn enter(&mut self, process: Id, environment: &Environment<'a>) -> Result<Jump<'a>, Diagnostic> {
        let (own, place) = &self.specification.processes.all[process];
        let (point, mut environment) = match own {
            Process::Nil => (Point::Nil, Environment::new()),
            Process::Call(name, arguments) => {
                (Point::Named(&name.text), self.bind(name, arguments, environment))
            }
            _ => (Point::Within(process), environment.clone()),
        };
        self.budget.spend(1 + environment.len(), *place)?;
        if let Point::Within(_) = point {
            environment.retain(|name, _| self.free[process].contains_key(name));
        }
        let component = self.graph.components.len() - 1;
        let is_fixed = |value: &Value| match *value {
            Value::Known(_) => true,
            Value::Held(location, _) => self.graph.locations[location].component != component,
            Value::Fresh(_) | Value::Received(_) => false,
        };
        let names = environment.iter().map(|(&name, &value)| (name, Some(value).filter(is_fixed))).collect();
        let (variables, values) = environment.into_iter().filter(|it| !is_fixed(&it.1)).unzip();
        let (target, is_new) = self.keys.insert_full(Key { component, point, names });
        if is_new {
            self.graph.locations.push(Location { component, variables, ..Location::default() });
        }
        Ok(Jump { target, values })
    }

    fn explore(&mut self, location: usize) -> Result<(), Diagnostic> {
        let Key { point, names, .. } = &self.keys[location];
        let environment =
            names.iter().map(|&(name, value)| (name, value.unwrap_or(Value::Held(location, name))));
        let context = Context {
            location,
            environment: environment.collect(),
            conditions: Vec::new(),
            is_optional: false,
            depth: 0,
        };
        match *point {
            Point::Nil => Ok(()),
            Point::Named(name) => self.unfold_call(name, context),
            Point::Within(process) => self.unfold(process, context),
        }
    }

    fn unfold_call(&mut self, process: &'a str, context: Context<'a>) -> Result<(), Diagnostic> {
        let Definition { parameters, body, .. } = &self.specification.processes.definitions[process];
        let arguments = parameters.iter().map(|it| context.environment[&*it.text]).collect();
        let call = Call { process, conditions: context.conditions.clone(), arguments };
        self.graph.locations[context.location].calls.push(call);
        self.unfold(*body, context)
    }

    /// Adds what `process` can do to the location of the `context`.
    fn unfold(&mut self, process: Id, mut context: Context<'a>) -> Result<(), Diagnostic> {
        let &(ref own, place) = &self.specification.processes.all[process];
        self.budget.spend(context.environment.len() + context.conditions.len(), place)?;
        context.depth = self.budget.descend(context.depth, place)?;
        context.is_optional |= matches!(own, Process::Choice(_) | Process::Match { .. });
        match own {
            Process::Nil => Ok(()),
            Process::Silent(branches) => self.step(
                Action::Silent,
                branches.iter().map(|(weight, next)| (weight.as_ref(), *next)),
                context,
                place,
            ),
            Process::Input(Message { channel, names }, next) => {
                let action = Action::Input(self.value(channel, &context.environment), names.len());
                context
                    .environment
                    .extend(names.iter().zip(0..).map(|(it, part)| (&*it.text, Value::Received(part))));
                self.step(action, [(None, *next)], context, place)
            }
            Process::Output(Message { channel, names }, next) => {
                let value = |name| self.value(name, &context.environment);
                let action = Action::Output(value(channel), names.iter().map(value).collect());
                self.step(action, [(None, *next)], context, place)
            }
            Process::Choice(all) => all.iter().try_for_each(|&operand| self.unfold(operand, context.clone())),
            Process::Parallel(_) if context.is_optional => {
                let message =
                    "a parallel composition cannot come straight after a match, nor be part of a choice";
                Err(Diagnostic::new(message, place).hint("put a prefix before it, as in `tau.(P | Q)`"))
            }
            Process::Parallel(all) => {
                self.budget.spend(all.len() * context.environment.len(), place)?;
                self.waiting.extend(all.iter().map(|&operand| (operand, context.clone())));
                Ok(())
            }
            Process::Restriction(names, body) => {
                let (component, is_pool) =
                    (self.graph.locations[context.location].component, self.recurring[process]);
                for name in names {
                    let origin = Origin { name, is_free: false, is_pool };
                    let index = self.graph.names.insert_full((Some(component), name.place), origin).0;
                    context
                        .environment
                        .insert(&name.text, if is_pool { Value::Fresh(index) } else { Value::Known(index) });
                }
                self.unfold(*body, context)
            }
            Process::Match { names, is_equal, body } => {
                let values = names.each_ref().map(|name| self.value(name, &context.environment));
                if context.assume(Condition { values, is_equal: *is_equal }) {
                    self.unfold(*body, context)
                } else {
                    Ok(())
                }
            }
            Process::Call(name, arguments) => {
                context.environment = self.bind(name, arguments, &context.environment);
                self.unfold_call(&name.text, context)
            }
        }
    }

    fn step(
        &mut self,
        action: Action<'a>,
        branches: impl IntoIterator<Item = (Option<&'a Term>, Id)>,
        Context { location, environment, conditions, .. }: Context<'a>,
        place: Place,
    ) -> Result<(), Diagnostic> {
        let branches =
            branches.into_iter().map(|(weight, next)| Ok((weight, self.enter(next, &environment)?)));
        let branches = branches.collect::<Result<_, Diagnostic>>()?;
        self.graph.locations[location].steps.push(Step { conditions, action, branches, place });
        Ok(())
    }
}

impl<'a> Context<'a> {
    /// Says whether the `condition` can hold. Past a match with a known name, the variable is that name.
    fn assume(&mut self, condition: Condition<'a>) -> bool {
        match condition.values {
            [a, b] if a == b => return condition.is_equal,
            [Value::Fresh(_), _] | [_, Value::Fresh(_)] | [Value::Known(_), Value::Known(_)] => {
                return !condition.is_equal;
            }
            [known @ Value::Known(_), held] | [held, known @ Value::Known(_)] if condition.is_equal => {
                self.environment
                    .values_mut()
                    .filter(|value| **value == held)
                    .for_each(|value| *value = known);
            }
            _ => {}
        }
        self.conditions.push(condition);
        true
    }
}
