//! The PRISM language, and its properties.
//!
//! `term`, `model` and `properties` parse. Once the constants are known, `scope` resolves names and checks
//! types, `lower` and `composition` make the [`System`], and `operator` and `path` make the queries.

pub(crate) mod ast;
mod composition;
mod declaring;
mod lower;
mod model;
mod operator;
mod path;
mod properties;
mod scope;
pub(crate) mod term;

pub use ast::Model;
pub use properties::{Properties, Property, Scale};

use crate::system::RewardStructure;
use crate::{Diagnostic, Expr, System, lint};
use scope::Scope;
pub(crate) use scope::{NO_PARAMETERS, given_value};

/// A model and its properties, under one setting of the constants.
#[derive(Debug)]
pub struct Instance {
    /// The model.
    pub system: System,
    /// The properties of all files, in order.
    pub properties: Vec<Expr>,
    /// The faults that show with no state explored.
    pub warnings: Vec<Diagnostic>,
    /// Where a value is not computed exactly.
    pub assumptions: Vec<Diagnostic>,
}

impl Model {
    /// The instance in which each of the `constants` has the value that is written beside its name.
    pub fn instantiate(
        &self,
        files: &[Properties],
        constants: &[(&str, &str)],
    ) -> Result<Instance, Diagnostic> {
        let mut scope = Scope::new(self, files, constants)?;
        let system = lower::system(self, &mut scope)?;
        Instance::new(scope, files, |_| Ok(system))
    }

    /// Likewise for a model that [only declares](Self::declaring) names. Another front end makes the `system`, given
    /// the properties.
    pub(crate) fn instantiate_for(
        &self,
        files: &[Properties],
        constants: &[(&str, &str)],
        system: impl FnOnce(&[Expr]) -> Result<System, Diagnostic>,
    ) -> Result<Instance, Diagnostic> {
        Instance::new(Scope::new(self, files, constants)?, files, system)
    }
}

impl Instance {
    fn new<'a>(
        mut scope: Scope<'a>,
        files: &'a [Properties],
        system: impl FnOnce(&[Expr]) -> Result<System, Diagnostic>,
    ) -> Result<Self, Diagnostic> {
        let properties = files.iter().flat_map(Properties::list).map(|it| scope.property(&it.term));
        let properties: Vec<_> = properties.collect::<Result<_, _>>()?;
        let mut system = system(&properties)?;
        system.rewards.extend(scope.counts_time.then(|| RewardStructure::time(system.initial.place)));
        Ok(Self { warnings: lint::warnings(&system), system, properties, assumptions: scope.finish()? })
    }
}
