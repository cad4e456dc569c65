//! Modules become the variables and the commands of a system.

use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};

use super::ast::{self, Body, Model, Name};
use super::composition::{self, Behaviour};
use super::scope::{Renaming, Scope};
use crate::expr::{Op, Type, Value};
use crate::system::{Assignment, Branch, Command, RewardItem, RewardStructure, Variable};
use crate::{Diagnostic, Expr, ModelKind, System};

/// A module, with the text that it is a copy of.
#[derive(Clone)]
struct Module<'a> {
    variables: &'a [ast::Variable],
    commands: &'a [ast::Command],
    invariant: Option<&'a ast::Term>,
    renaming: Rc<Renaming<'a>>,
}

struct Lowering<'a, 'b> {
    scope: &'b mut Scope<'a>,
    variables: Vec<Variable>,
    /// For each variable, the module that may write it. A global has none.
    owners: Vec<Option<&'a str>>,
    /// What each variable starts as, unless the model has an `init ... endinit`.
    starts: Vec<Expr>,
    commands: Vec<Command>,
}

pub(super) fn system<'a>(model: &'a Model, scope: &mut Scope<'a>) -> Result<System, Diagnostic> {
    let modules = modules(model)?;
    let globals =
        Module { variables: &model.globals, commands: &[], invariant: None, renaming: Rc::default() };
    let mut declared = Vec::new();
    for (owner, module) in [(None, &globals)].into_iter().chain(modules.iter().map(|it| (Some(*it.0), it.1)))
    {
        for variable in module.variables {
            let name = module.renaming.get(&*variable.name.text).copied().unwrap_or(&variable.name);
            scope.declare_variable(name, declared.len(), variable.ty)?;
            declared.push((owner, module, name, variable));
        }
    }

    let clocks = (0..declared.len()).filter(|&index| declared[index].3.is_clock).collect();
    let owners = declared.iter().map(|it| it.0).collect();
    let (variables, starts, commands) = Default::default();
    let mut lowering = Lowering { scope, variables, owners, starts, commands };
    for (_, module, name, variable) in declared {
        lowering.variable(module, name, variable)?;
    }
    let mut actions = IndexSet::new();
    let mut behaviours = IndexMap::new();
    for (&name, module) in &modules {
        behaviours.insert(name, lowering.module(name, module, &mut actions)?);
    }
    let Lowering { scope, variables, starts, commands, .. } = lowering;
    let synchronisations = composition::compose(model, behaviours, &mut actions)?;
    composition::refuse_races(&synchronisations, &commands, &variables)?;

    let nowhere = model.modules[0].name.place;
    let initial = match &model.initial {
        Some(term) => scope.typed(term, Type::Bool)?,
        None => Expr::apply(Op::And, [vec![Expr::truth(true, nowhere)], starts].concat(), nowhere)?,
    };
    let invariant = invariant(model, &modules, scope)?;
    let rewards = reward_structures(model, scope, &actions)?;
    let label = |(name, _): &(Name, _)| Ok((name.text.clone(), scope.label(&name.text, name.place)?));
    let labels = model.declarations.labels.iter().map(label).collect::<Result<_, Diagnostic>>()?;
    let actions = actions.into_iter().map(str::to_owned).collect();
    Ok(System {
        may_stop: model.origin.may_stop,
        kind: model.kind,
        variables,
        clocks,
        invariant,
        may_break_invariant: false,
        initial,
        commands,
        actions,
        synchronisations,
        rewards,
        labels,
    })
}

/// The conjunction of those of the modules.
fn invariant<'a>(
    model: &Model,
    modules: &IndexMap<&str, Module<'a>>,
    scope: &mut Scope<'a>,
) -> Result<Expr, Diagnostic> {
    let first = modules.values().find_map(|module| module.invariant);
    match (model.kind, first, &model.initial) {
        (ModelKind::Pta, _, Some(term)) => {
            return Err(Diagnostic::new("a timed automaton has one initial state", term.place));
        }
        (ModelKind::Pta, ..) | (_, None, _) => {}
        (_, Some(term), _) => {
            return Err(Diagnostic::new("an invariant belongs in a model of the type `pta`", term.place));
        }
    }
    let mut all = vec![Expr::truth(true, model.modules[0].name.place)];
    for Module { invariant, renaming, .. } in modules.values() {
        all.extend(invariant.map(|term| scope.under(renaming, |it| it.typed(term, Type::Bool))).transpose()?);
    }
    Expr::apply(Op::And, all, first.map_or(model.modules[0].name.place, |term| term.place))
}

fn modules(model: &Model) -> Result<IndexMap<&str, Module<'_>>, Diagnostic> {
    let formulas: IndexSet<_> = model.declarations.formulas.iter().map(|(name, _)| &name.text).collect();
    let mut bodies = IndexMap::new();
    for ast::Module { name, body } in &model.modules {
        if let Body::Renamed(_, pairs) = body
            && let Some([old, _]) = pairs.iter().find(|[old, _]| formulas.contains(&old.text))
        {
            let message = format!(
                "the formula `{}` cannot be renamed, since it is written out before the module is copied",
                old.text
            );
            let hint = "rename the variables and constants that it uses, or make it a constant";
            return Err(Diagnostic::new(message, old.place).hint(hint));
        }
        if bodies.insert(&*name.text, body).is_some() {
            return Err(Diagnostic::new(format!("there are two modules named `{}`", name.text), name.place));
        }
    }
    model.modules.iter().map(|it| Ok((&*it.name.text, resolve(&it.name, &bodies)?))).collect()
}

/// Follows a module back to the text that it is a copy of.
fn resolve<'a>(module: &Name, bodies: &IndexMap<&str, &'a Body>) -> Result<Module<'a>, Diagnostic> {
    let (mut name, mut renaming) = (module, Renaming::default());
    for _ in 0..=bodies.len() {
        let unknown = || Diagnostic::new(format!("unknown module `{}`", name.text), name.place);
        match bodies.get(&*name.text).ok_or_else(|| unknown().suggest(&name.text, bodies.keys().copied()))? {
            Body::Own(variables, commands, invariant) => {
                let is_kept = |it: &&ast::Variable| !renaming.contains_key(&*it.name.text);
                if let Some(kept) = variables.iter().find(is_kept).filter(|_| name.text != module.text) {
                    let message = format!("this copy of `{}` must rename `{}`", name.text, kept.name.text);
                    return Err(Diagnostic::new(message, module.place));
                }
                return Ok(Module {
                    variables,
                    commands,
                    invariant: invariant.as_ref(),
                    renaming: Rc::new(renaming),
                });
            }
            Body::Renamed(original, pairs) => {
                let mut earlier = Renaming::default();
                for [old, new] in pairs {
                    if earlier.insert(&old.text, renaming.get(&*new.text).copied().unwrap_or(new)).is_some() {
                        return Err(Diagnostic::new(format!("`{}` is renamed twice", old.text), old.place));
                    }
                }
                renaming.extend(earlier);
                name = original;
            }
        }
    }
    Err(Diagnostic::new(format!("the module `{}` is a copy of itself", module.text), module.place))
}

impl<'a> Lowering<'a, '_> {
    fn variable(
        &mut self,
        module: &Module<'a>,
        name: &Name,
        own: &'a ast::Variable,
    ) -> Result<(), Diagnostic> {
        if own.is_clock && (self.scope.model.kind != ModelKind::Pta || own.initial.is_some()) {
            return Err(Diagnostic::new(
                "a clock belongs in a model of the type `pta`, and starts at 0",
                own.name.place,
            ));
        }
        let has_block = self.scope.model.initial.is_some();
        let mut value =
            |term| self.scope.under(&module.renaming, |it| it.value(term, own.ty)).map(|it| it.int());
        let (low, high, usual) = match &own.range {
            Some([low, high]) => (value(low)?, value(high)?, None),
            None if own.is_clock => (0, 0, None),
            None if own.ty == Type::Bool => (0, 1, None),
            None => (i32::MIN, i32::MAX, Some(0)),
        };
        if low > high {
            return Err(Diagnostic::new(
                format!("the range of `{}`, [{low}..{high}], is empty", name.text),
                own.name.place,
            ));
        }
        let mut start = usual.unwrap_or(low);
        if let Some(term) = &own.initial {
            start = value(term)?;
            if has_block {
                let message = "a variable cannot have an initial value where there is an `init ... endinit`";
                return Err(Diagnostic::new(message, term.place));
            } else if !(low..=high).contains(&start) {
                let message = format!("`{}` starts as {start}, outside its range [{low}..{high}]", name.text);
                return Err(Diagnostic::new(message, term.place));
            }
        }
        let (variable, start) = (
            Expr::variable(self.variables.len(), own.ty, name.place),
            Expr::constant(Value::Int(start), own.ty, name.place),
        );
        self.starts.push(Expr::apply(Op::Equal, vec![variable, start], name.place)?);
        self.variables.push(Variable { name: name.text.clone(), ty: own.ty, low, high });
        Ok(())
    }

    fn module(
        &mut self,
        name: &str,
        module: &Module<'a>,
        actions: &mut IndexSet<&'a str>,
    ) -> Result<Behaviour, Diagnostic> {
        let Self { scope, variables, owners, commands, .. } = self;
        let (mut by_action, mut markovian) = (IndexMap::<_, Vec<_>>::new(), Vec::new());
        scope.under(&module.renaming, |scope| {
            module.commands.iter().try_for_each(
                |ast::Command { action, is_markovian, guard, branches, place }| {
                    let action = action.as_ref().map(|it| actions.insert_full(scope.renamed(&it.text)).0);
                    let kind = scope.model.kind;
                    if *is_markovian && !kind.has_rates() {
                        return Err(Diagnostic::new(
                            "a command with `<>` belongs in a model of the type `ma`",
                            *place,
                        ));
                    }
                    let is_apart = *is_markovian && kind == ModelKind::Ma;
                    if is_apart { &mut markovian } else { by_action.entry(action).or_default() }
                        .push(commands.len());
                    let guard = scope.typed(guard, Type::Bool)?;
                    let mut lowered = Vec::new();
                    for branch in branches {
                        let weight = match &branch.weight {
                            Some(term) => scope.typed(term, Type::Real)?,
                            None => Expr::constant(Value::Int(1), Type::Int, *place),
                        };
                        lowered.push(Branch {
                            weight,
                            assignments: assignments(scope, branch, (name, owners), variables)?,
                            rewards: Vec::new(),
                        });
                    }
                    let has_rates = is_apart || kind == ModelKind::Ctmc;
                    commands.push(Command { guard, branches: lowered, has_rates, place: *place });
                    Ok::<_, Diagnostic>(())
                },
            )
        })?;
        Ok(Behaviour::of_module(
            by_action.into_iter().chain((!markovian.is_empty()).then_some((None, markovian))).collect(),
        ))
    }
}

fn assignments<'a>(
    scope: &mut Scope<'a>,
    branch: &'a ast::Branch,
    (module, owners): (&str, &[Option<&str>]),
    variables: &[Variable],
) -> Result<Vec<Assignment>, Diagnostic> {
    let mut all: Vec<Assignment> = Vec::new();
    for (written, term) in &branch.assignments {
        let variable = scope.variable(written)?;
        let Variable { name, ty, .. } = &variables[variable];
        if let Some(owner) = owners[variable].filter(|&owner| owner != module) {
            let message =
                format!("`{name}` belongs to the module `{owner}`, so `{module}` cannot assign to it");
            return Err(Diagnostic::new(message, written.place).hint("declare it as `global`"));
        } else if all.iter().any(|it| it.variable == variable) {
            return Err(Diagnostic::new(format!("`{name}` is assigned twice in one update"), written.place));
        }
        all.push(Assignment {
            variable,
            value: scope.typed(term, *ty)?,
            place: written.place.to(term.place),
        });
    }
    Ok(all)
}

fn reward_structures<'a>(
    model: &'a Model,
    scope: &mut Scope<'a>,
    actions: &IndexSet<&str>,
) -> Result<Vec<RewardStructure>, Diagnostic> {
    let index = |name: &Name| {
        let unknown = || Diagnostic::new(format!("no command has the action `{}`", name.text), name.place);
        actions
            .get_index_of(&*name.text)
            .ok_or_else(|| unknown().suggest(&name.text, actions.iter().copied()))
    };
    let mut all: Vec<RewardStructure> = Vec::new();
    for ast::Rewards { name, items } in &model.rewards {
        if let Some(name) =
            name.as_ref().filter(|name| all.iter().any(|it| it.name.as_ref() == Some(&name.text)))
        {
            return Err(Diagnostic::new(
                format!("there are two rewards named \"{}\"", name.text),
                name.place,
            ));
        }
        let (mut states, mut moves) = (Vec::new(), Vec::new());
        for ast::RewardItem { action, guard, value } in items {
            let item =
                RewardItem { guard: scope.typed(guard, Type::Bool)?, value: scope.typed(value, Type::Real)? };
            match action {
                Some(action) => moves.push((action.as_ref().map(index).transpose()?, item)),
                None => states.push(item),
            }
        }
        all.push(RewardStructure {
            name: name.as_ref().map(|it| it.text.clone()),
            is_implicit: false,
            states,
            moves,
        });
    }
    Ok(all)
}
