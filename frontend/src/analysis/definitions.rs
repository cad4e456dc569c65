//! Where a value may come from: the data dependences of the program, followed backwards.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::ssa::{Source, VersionId};
use super::values::{Facts, Interval, Region, Site, Span};
use crate::cfg::{Expr, FunctionId, GlobalId, Op, Program, Step, Var};

/// A place that holds a value: a version of a local, a global, or bytes of memory.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum AbstractLocation {
    Version(FunctionId, VersionId),
    Global(GlobalId),
    /// So many bytes at one of these offsets.
    Memory(Region, Interval, u64),
}

/// One way in which a location gets its value.
pub(super) enum Definition<'p> {
    /// It is that of the expression at the node.
    Expr(Site, &'p Expr),
    /// It is that of another location.
    Copy(AbstractLocation),
    /// The operation computes or picks it, or writes part of it.
    Op(Site, &'p Op),
    /// It has it from the start.
    Initial,
}

pub(super) struct Definitions<'p> {
    program: &'p Program,
    facts: &'p Facts,
    global_writers: FxHashMap<GlobalId, Vec<Site>>,
    /// They are costly to list, and seldom needed.
    memory_writers: OnceCell<FxHashMap<Region, Vec<(Site, Span)>>>,
}

impl<'p> Definitions<'p> {
    pub(super) fn new(program: &'p Program, facts: &'p Facts) -> Self {
        let mut this =
            Self { program, facts, global_writers: FxHashMap::default(), memory_writers: OnceCell::new() };
        for site in facts.sites().filter(|&site| facts.is_reached(site)) {
            if let Some(Var::Global(id)) = site.step(program).result() {
                this.global_writers.entry(id).or_default().push(site);
            }
        }
        this
    }

    fn memory_writers(&self) -> &FxHashMap<Region, Vec<(Site, Span)>> {
        self.memory_writers.get_or_init(|| {
            let mut writers = FxHashMap::<_, Vec<_>>::default();
            for site in self.facts.sites().filter(|&site| self.facts.is_reached(site)) {
                for span in self.facts.writes(self.program, site).unwrap_or_default().spans {
                    writers.entry(span.region).or_default().push((site, span));
                }
            }
            writers
        })
    }

    /// What holds the value of a variable that the node reads.
    pub(super) fn location(&self, site: Site, var: Var) -> AbstractLocation {
        match var {
            Var::Global(id) => AbstractLocation::Global(id),
            Var::Local(id) => AbstractLocation::Version(
                site.function,
                self.facts.functions[site.function].ssa.read(site.node, id),
            ),
        }
    }

    pub(super) fn of(&self, location: AbstractLocation) -> Vec<Definition<'p>> {
        let (program, facts) = (self.program, self.facts);
        match location {
            AbstractLocation::Global(id) => {
                let writers = self.global_writers.get(&id).into_iter().flatten();
                writers.flat_map(|&site| self.result_of(site)).chain([Definition::Initial]).collect()
            }
            AbstractLocation::Version(function, version) => {
                let own = &facts.functions[function];
                match &own.ssa.versions[version].source {
                    Source::Result(node) => self.result_of(Site { function, node: *node }),
                    Source::Merge(_, arguments) => arguments
                        .iter()
                        .map(|&(_, it)| Definition::Copy(AbstractLocation::Version(function, it)))
                        .collect(),
                    Source::Entry => {
                        let parameters = &program.functions[function].parameters;
                        let index = parameters.iter().position(|&it| it == own.ssa.versions[version].local);
                        let argument = |&site: &Site| match site.step(program) {
                            Step::Do(Op::Call { arguments, .. }, _) => {
                                Some(Definition::Expr(site, arguments.get(index?)?))
                            }
                            _ => None,
                        };
                        own.callers.iter().filter_map(argument).collect()
                    }
                }
            }
            AbstractLocation::Memory(region, offsets, size) => {
                let writers = self.memory_writers().get(&region).into_iter().flatten();
                let written = writers.flat_map(|&(site, span)| self.written_by(site, span, offsets, size));
                written.chain([Definition::Initial]).collect()
            }
        }
    }

    fn result_of(&self, site: Site) -> Vec<Definition<'p>> {
        let (program, facts) = (self.program, self.facts);
        match site.step(program) {
            Step::Do(Op::Assign(_, value), _) => vec![Definition::Expr(site, value)],
            Step::Do(Op::Load(..), _) => {
                let spans = facts.reads(program, site).unwrap_or_default().spans.into_iter();
                spans
                    .map(|span| {
                        Definition::Copy(AbstractLocation::Memory(span.region, span.offsets, span.size))
                    })
                    .collect()
            }
            Step::Do(Op::Call { .. }, _) => {
                let nodes = facts.callees(site).iter().flat_map(|&function| {
                    facts.functions[function].flow.order.iter().map(move |&node| Site { function, node })
                });
                let returned = |site: Site| match site.step(program) {
                    Step::Return(Some(value)) if facts.is_reached(site) => {
                        Some(Definition::Expr(site, value))
                    }
                    _ => None,
                };
                nodes.filter_map(returned).collect()
            }
            Step::Do(op, _) => vec![Definition::Op(site, op)],
            _ => vec![],
        }
    }

    /// What a write to `span` makes of `size` bytes at `offsets`.
    fn written_by(&self, site: Site, span: Span, offsets: Interval, size: u64) -> Vec<Definition<'p>> {
        let distances =
            offsets.plus(span.offsets.negated()).within(1 - i128::from(size), i128::from(span.size) - 1);
        let (Some(distances), Step::Do(op, _)) = (distances, site.step(self.program)) else { return vec![] };
        match op {
            Op::Store { value, .. } if span.size == size && distances == Interval::point(0) => {
                vec![Definition::Expr(site, value)]
            }
            Op::Copy { size: Expr::Const(..), .. }
                if distances.low >= 0 && distances.high + i128::from(size) <= span.size.into() =>
            {
                let sources = self.facts.reads(self.program, site).unwrap_or_default().spans.into_iter();
                sources
                    .map(|it| {
                        Definition::Copy(AbstractLocation::Memory(
                            it.region,
                            it.offsets.plus(distances),
                            size,
                        ))
                    })
                    .collect()
            }
            _ => vec![Definition::Op(site, op)],
        }
    }
}
