//! The memory that an operation finds by following the pointers in memory.

use rustc_hash::FxHashSet;

use super::interval::Interval;
use super::memory::{Access, Span, declaration};
use super::value::FAR;
use super::{Facts, Region, Site, Value};
use crate::cfg::{ARGUMENT_STRIDE, Expr, Extent, Op, Pointee, Program, Step};

/// What a function with no body can get at through one argument.
#[derive(Default)]
pub(super) struct Reach {
    /// Every region, whether or not it may write to it.
    pub regions: Vec<Region>,
    pub writes: Access,
    /// The pointers that it follows.
    pub reads: Access,
    pub has_function: bool,
    pub has_escaped: bool,
}

impl Facts {
    /// Whether the node gives a function with no body the address of one that it could call.
    pub(crate) fn leaks_function(&self, program: &Program, site: Site) -> bool {
        self.reach_at(program, site).is_some_and(|reach| reach.has_function)
    }

    pub(super) fn reach_at(&self, program: &Program, site: Site) -> Option<Reach> {
        let Step::Do(Op::Havoc(address, Extent::Reachable(pointee, most)), _) = site.step(program) else {
            return None;
        };
        let Pointee { size, constant, constant_parts, .. } = &program.pointees[*pointee];
        let (value, most) = (self.evaluate(site, address), self.sizes(site, most));
        let is_given = most.high < (1 << (address.width() - 1));
        let mut open = self.rest(program, &value).spans;
        for span in &mut open {
            match declaration(program, span.region) {
                _ if is_given => span.size = span.size.min(most.high as u64),
                Some(object) if span.offsets.stride == 0 && most.stride == 0 => {
                    span.size = object.layout.extent(span.offsets.low as u64, *size);
                }
                _ => {}
            }
        }
        let has_function =
            |value: &Value| value.regions().any(|region| matches!(region, Region::Function(_)));
        let mut reach =
            Reach { has_function: has_function(&value), has_escaped: value.is_escaped(), ..Reach::default() };
        let is_writable =
            |span: &Span| !matches!(span.region, Region::Static(id) if program.statics[id].read_only);
        reach.writes.spans.extend(open.iter().filter(|span| !constant && span.size > 0 && is_writable(span)));
        let mut seen = FxHashSet::default();
        while let Some(span) = open.pop() {
            reach.regions.push(span.region);
            for (cell, value) in self.pointers_in(span) {
                reach.reads.spans.push(cell);
                reach.has_function |= has_function(value);
                reach.has_escaped |= value.taint.has_escaped;
                let mut anywhere = Value::any(address.width());
                value
                    .regions()
                    .filter(|&region| seen.insert(region))
                    .for_each(|region| anywhere.taint.insert(region));
                let further = self.rest(program, &anywhere).spans;
                reach.writes.spans.extend(further.iter().filter(|span| is_writable(span)));
                open.extend(further);
            }
        }
        let is_declared = |(region, _)| declaration(program, region).is_some();
        if reach.reads.spans.is_empty()
            && constant_parts.is_empty()
            && most.stride == 0
            && value.pointer().is_some_and(is_declared)
        {
            reach.writes = self.exactly(reach.writes.spans, address, &value);
        }
        Some(reach)
    }

    /// A format, the pointers among its packed arguments, and what those point to.
    pub(super) fn format_reads(&self, program: &Program, site: Site, format: &Expr, packed: &Expr) -> Access {
        let mut access = self.rest(program, &self.evaluate(site, format));
        let takes_precision = self.has_variable_precision(program);
        for span in self.rest(program, &self.evaluate(site, packed)).spans {
            for (mut cell, value) in self.pointers_in(span) {
                if takes_precision && cell.offsets.low >= ARGUMENT_STRIDE.into() {
                    cell.offsets = cell.offsets.plus(Interval::point(-i128::from(ARGUMENT_STRIDE)));
                    cell.size += ARGUMENT_STRIDE;
                }
                access.spans.push(cell);
                access.spans.extend(
                    self.rest(program, &Value { number: Some(Interval::point(0)), ..value.clone() }).spans,
                );
            }
        }
        access
    }

    /// Whether some constant has the conversion `%.*s`, whose number bounds the string after it.
    fn has_variable_precision(&self, program: &Program) -> bool {
        *self.variable_precision.get_or_init(|| {
            let mut texts = program
                .statics
                .indices()
                .filter_map(|id| program.text(&program.address(crate::cfg::Base::Static(id))));
            texts.any(|text| text.windows(3).any(|part| part == b".*s"))
        })
    }

    /// From the address to the end of its object.
    fn rest(&self, program: &Program, address: &Value) -> Access {
        self.access(program, address, Interval::new(0, FAR, 1), false)
    }

    /// The places in the span that may hold a pointer, each with its values.
    fn pointers_in(&self, span: Span) -> impl Iterator<Item = (Span, &Value)> {
        let stored = self.memory.get(&span.region).into_iter().flat_map(|contents| &contents.stored);
        stored.filter(move |stored| stored.overlap(&span).is_some()).filter_map(move |stored| {
            Some((span.moved(stored.offsets.within(0, FAR)?, stored.size), &stored.value))
        })
    }
}
