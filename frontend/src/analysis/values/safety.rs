//! Which conditions the facts decide, and which objects may be used after their lives.

use super::interval::Interval;
use super::memory::region_size;
use super::{Facts, Region, Site, Value};
use crate::analysis::ssa::Mentions;
use crate::cfg::{BinaryOp, Condition, Expr, Op, Program, Step, Storage, Width};

/// Whether the address is computed from that of an object on the spot, so that the object is alive.
pub(super) fn is_fresh(address: &Expr) -> bool {
    match address {
        Expr::Binary(BinaryOp::Add | BinaryOp::Sub, base, _) => is_fresh(base),
        _ => matches!(address, Expr::Address(..)),
    }
}

impl Facts {
    /// Whether the condition holds at the node, if that is the same in every run.
    pub(crate) fn decides(&self, program: &Program, site: Site, condition: &Condition) -> Option<bool> {
        let value = |expr| self.evaluate(site, expr);
        let is_external = |region| matches!(region, Region::Static(id) if program.statics[id].external);
        let holds = match condition {
            Condition::Holds(holds, _) => return value(holds).constant(1).map(|holds| holds == 1),
            Condition::Device(address) => {
                let address = value(address);
                return (address.number.is_none() && !address.regions().any(is_external)).then_some(false);
            }
            Condition::Within(Expr::Real(real), range, _) => return real.is_within(*range),
            Condition::Within(..) => false,
            Condition::Readable(address, size) => self.fits(program, site, address, size, false),
            Condition::Writable(address, size) => self.fits(program, site, address, size, true),
            Condition::Terminated(text, most) => {
                self.fits(program, site, text, most, false) || self.is_terminated(program, &value(text))
            }
            Condition::Format(format, _) => program.text(format).is_some_and(|text| !text.contains(&b'%')),
            Condition::Freeable(address) => value(address).constant(address.width()) == Some(0),
            Condition::Callable(address, widths) => {
                let Value { number, targets, .. } = value(address);
                number.is_none()
                    && targets.iter().all(|&(region, offsets)| {
                        matches!(region, Region::Function(id) if offsets == Interval::point(0) && program.functions[id].takes(widths))
                    })
            }
            Condition::SameObject(a, b) => {
                let regions = value(a).pointer().zip(value(b).pointer());
                regions.is_some_and(|((a, _), (b, _))| a == b && self.is_single(a) && !self.may_dangle(a))
            }
            Condition::Disjoint(a, b, _) => {
                let others = value(b);
                !value(a).regions().any(|region| others.regions().any(|other| other == region))
            }
        };
        holds.then_some(true)
    }

    /// Whether `a op b` may overflow as signed numbers.
    pub(crate) fn may_overflow(&self, site: Site, op: BinaryOp, a: &Expr, b: &Expr) -> bool {
        let width = a.width();
        let [a, b] = [a, b].map(|operand| self.evaluate(site, operand).interval(width).view(width, true));
        width > super::WIDEST || !stays_signed(op, a, b, width)
    }

    /// Whether a pointer into the region may be used after the object's life.
    pub(crate) fn may_dangle(&self, region: Region) -> bool {
        self.dangling.contains(region)
    }

    fn fits(&self, program: &Program, site: Site, address: &Expr, size: &Expr, writes: bool) -> bool {
        let (most, Value { number, targets, .. }) =
            (self.sizes(site, size).high, self.evaluate(site, address));
        let fits = |&(region, offsets): &(Region, Interval)| {
            let is_constant = matches!(region, Region::Static(id) if program.statics[id].read_only);
            region_size(program, region)
                .is_some_and(|size| offsets.low >= 0 && offsets.high + most <= size.into())
                && !(writes && is_constant)
                && (is_fresh(address) || !self.may_dangle(region))
        };
        most == 0 || number.is_none() && targets.iter().all(fits)
    }

    /// Whether it points into statics whose last byte is always zero.
    fn is_terminated(&self, program: &Program, text: &Value) -> bool {
        let is_terminated = |&(region, offsets): &(Region, Interval)| {
            let Region::Static(id) = region else { return false };
            let size = program.statics[id].object.layout.size();
            offsets.low >= 0
                && offsets.high < size.into()
                && !self.is_written(region, size - 1..size)
                && super::initial_value(program, id, size - 1..size) == Some(Expr::Const(0, 8))
        };
        text.number.is_none() && text.targets.iter().all(is_terminated)
    }

    /// Finds the regions that may dangle: allocations that are freed, and slots whose address outlives them in
    /// memory, a global, their function's result or a live local.
    pub(super) fn find_dangling(&mut self, program: &Program) {
        let mut dangling = std::mem::take(&mut self.dangling);
        let mut expiring = rustc_hash::FxHashSet::default();
        for site in self.sites().filter(|&site| self.is_reached(site)) {
            match site.step(program) {
                Step::Do(Op::Free(address), _) => {
                    let address = self.evaluate(site, address);
                    address
                        .regions()
                        .filter(|it| matches!(it, Region::Allocated(..)))
                        .for_each(|it| dangling.insert(it));
                }
                Step::Do(Op::Allocate { storage: Storage::Stack, .. }, _) => {
                    dangling.insert(Region::Allocated(site.function, site.node));
                }
                Step::Do(Op::Expire(slot), _) => _ = expiring.insert(Region::Slot(site.function, *slot)),
                Step::Return(Some(value)) => {
                    let is_own =
                        |it: &Region| matches!(it, Region::Slot(owner, _) if *owner == site.function);
                    self.evaluate(site, value).regions().filter(is_own).for_each(|it| dangling.insert(it));
                }
                _ => {}
            }
        }
        let mut kept = Value::default();
        let stored = self.memory.values().flat_map(|contents| &contents.stored).map(|stored| &stored.value);
        stored.chain(&self.globals).for_each(|value| kept.add_taint(value));
        let dies = |it: &Region| matches!(it, Region::Slot(owner, _) if *owner != program.start || expiring.contains(it));
        kept.regions().filter(dies).for_each(|it| dangling.insert(it));
        for (id, facts) in self.functions.iter_enumerated() {
            let function = &program.functions[id];
            if !function.slots.indices().any(|slot| expiring.contains(&Region::Slot(id, slot))) {
                continue;
            }
            let mut held = index_vec::index_vec![Value::default(); function.locals.len()];
            facts
                .ssa
                .versions
                .iter()
                .zip(&facts.values)
                .for_each(|(version, value)| held[version.local].add_taint(value));
            let (mentions, mut latest) =
                (Mentions::of(function, &facts.flow), vec![None; function.nodes.len()]);
            for (local, Value { taint, .. }) in held.iter_enumerated().filter(|(_, value)| !value.is_plain())
            {
                mentions.walk_live_range(function, &facts.flow, local, |node| {
                    if let Step::Do(Op::Expire(slot), _) = function.nodes[node].step
                        && taint.contains(Region::Slot(id, slot))
                    {
                        dangling.insert(Region::Slot(id, slot));
                    }
                    latest[node.index()].replace(local) != Some(local)
                });
            }
        }
        self.dangling = dangling;
    }
}

/// Whether each `a op b` is a signed number of the width.
fn stays_signed(op: BinaryOp, a: Interval, b: Interval, width: Width) -> bool {
    let apply = |x: i128, y: i128| match op {
        BinaryOp::Add => x + y,
        BinaryOp::Sub => x - y,
        _ => x * y,
    };
    let all = Interval::all(width, true);
    [a.low, a.high]
        .iter()
        .all(|&x| [b.low, b.high].iter().all(|&y| (all.low..=all.high).contains(&apply(x, y))))
}
