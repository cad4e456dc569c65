//! Scalar replacement of aggregates: an object whose cells are always accessed whole, at a known place, becomes
//! one variable for each cell. Its address may still be passed around and compared, so the object itself stays.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{displaced, read};
use crate::analysis::values::{Access, Facts, Region, Site, declaration, initial_value};
use crate::cfg::{
    BinaryOp, Choice, Expr, Global, Kind, Layout, Node, Op, Program, Step, Tag, Var, Variable, Width,
};

/// A larger object is cheaper to copy and to fill in memory.
const MOST_CELLS: usize = 32;

#[derive(Clone)]
struct Cell {
    bytes: Range<u64>,
    variable: Variable,
    /// Set once the object is sure to be split.
    var: Option<Var>,
}

/// The cells of each object that is to be split, which cover it in order.
type Plan = BTreeMap<Region, Vec<Cell>>;

/// Returns whether any access was replaced.
pub(in crate::analysis) fn split(program: &mut Program, facts: &Facts) -> bool {
    let accesses = facts.sites().filter(|&site| facts.is_reached(site));
    let accesses = accesses.map(|site| (site, facts.reads(program, site), facts.writes(program, site)));
    let accesses: Vec<_> =
        accesses.filter(|(_, read, written)| read.is_some() || written.is_some()).collect();
    let mut plan = Plan::new();
    let mut regions: Vec<Region> = accesses
        .iter()
        .flat_map(|it| [&it.1, &it.2])
        .flatten()
        .flat_map(|it| &it.spans)
        .map(|it| it.region)
        .collect();
    regions.sort();
    regions.dedup();
    plan.extend(regions.into_iter().filter_map(|region| Some((region, cells(program, facts, region)?))));
    for (site, read, written) in &accesses {
        withdraw_misfits(program, &mut plan, *site, [read.as_ref(), written.as_ref()]);
    }
    for (site, read, _) in &accesses {
        if let Step::Do(Op::Load(var, _), _) = site.step(program)
            && let Some((region, bytes)) = read.as_ref().and_then(Access::certain)
            && let Some(cell) =
                plan.get_mut(&region).and_then(|it| it.iter_mut().find(|it| it.bytes == bytes))
        {
            cell.variable.kind = program.variable(site.function, *var).kind;
        }
    }
    for (region, cells) in &mut plan {
        cells.iter_mut().for_each(|cell| cell.var = Some(declare(program, *region, cell)));
    }
    for (site, read, written) in &accesses {
        let [read, written] = [read, written].map(|access| covered(&plan, access.as_ref()?));
        if read.is_some() || written.is_some() {
            replace(program, *site, read, written);
        }
    }
    !plan.is_empty()
}

fn cells(program: &Program, facts: &Facts, region: Region) -> Option<Vec<Cell>> {
    let object = declaration(program, region).filter(|_| facts.is_single(region))?;
    let mut cells = Vec::new();
    add_cells(&mut cells, &object.layout, 0, &object.name)?;
    if let Region::Static(id) = region {
        let object = &program.statics[id];
        if object.read_only
            || object.external
            || cells.iter().any(|cell| initial_value(program, id, cell.bytes.clone()).is_none())
        {
            return None;
        }
    }
    Some(cells)
}

/// Fails if there are too many, or they overlap.
fn add_cells(cells: &mut Vec<Cell>, layout: &Layout, start: u64, name: &str) -> Option<()> {
    match layout {
        _ if layout.size() == 0 => {}
        Layout::Scalar(size, signed) => {
            if *size > 16 || cells.len() == MOST_CELLS {
                return None;
            }
            let variable = Variable {
                name: name.into(),
                width: 8 * *size as Width,
                kind: Kind::Integer,
                signed: *signed,
            };
            cells.push(Cell { bytes: start..start + size, variable, var: None });
        }
        Layout::Array(element, count) => {
            for index in 0..*count {
                add_cells(cells, element, start + index * element.size(), &format!("{name}[{index}]"))?;
            }
        }
        Layout::Record(size, members) => {
            let mut end = 0;
            let pad = |cells: &mut _, from, to: u64| {
                add_cells(
                    cells,
                    &Layout::Scalar(to.checked_sub(from)?, false),
                    start + from,
                    &format!("{name}+{from}"),
                )
            };
            for (offset, field, member) in members {
                pad(cells, end, *offset)?;
                let dot = if field.is_empty() { "" } else { "." };
                add_cells(cells, member, start + offset, &format!("{name}{dot}{field}"))?;
                end = offset + member.size();
            }
            pad(cells, end, *size)?;
        }
    }
    Some(())
}

/// The cells that are just the bytes of the access.
fn covered<'a>(plan: &'a Plan, access: &Access) -> Option<&'a [Cell]> {
    let (region, bytes) = access.certain()?;
    let cells = plan.get(&region)?;
    let first = cells.iter().position(|cell| cell.bytes.start == bytes.start)?;
    cells.get(first..=cells.iter().position(|cell| cell.bytes.end == bytes.end)?).filter(|it| !it.is_empty())
}

/// Takes out of the plan the objects that the node cannot access as variables.
fn withdraw_misfits(program: &Program, plan: &mut Plan, site: Site, accesses: [Option<&Access>; 2]) {
    let is_scalar = matches!(site.step(program), Step::Do(Op::Load(..) | Op::Store { .. }, _));
    let is_test = matches!(site.step(program), Step::Do(Op::Check(_) | Op::Test(..), _));
    for access in accesses.into_iter().flatten() {
        let is_foreign = |region| matches!(region, Region::Slot(owner, _) if owner != site.function);
        let fits = !is_test && covered(plan, access).is_some_and(|cells| !is_scalar || cells.len() == 1);
        for span in access.spans.iter().filter(|span| !fits || is_foreign(span.region)) {
            plan.remove(&span.region);
        }
    }
    if let [Some(from), Some(to)] = accesses
        && let (Some(sources), Some(targets)) = (covered(plan, from), covered(plan, to))
        && !sources.iter().map(|it| it.variable.width).eq(targets.iter().map(|it| it.variable.width))
    {
        // Pieces of a word are read and written more cheaply than a word is put together.
        let finer = if sources.len() > targets.len() { from } else { to };
        plan.remove(&finer.spans[0].region);
    }
}

fn declare(program: &mut Program, region: Region, cell: &Cell) -> Var {
    let variable = cell.variable.clone();
    match region {
        Region::Static(id) => {
            let initial = initial_value(program, id, cell.bytes.clone()).expect("the plan has checked it");
            Var::Global(program.globals.push(Global { variable, initial }))
        }
        Region::Slot(owner, _) => Var::Local(program.functions[owner].locals.push(variable)),
        Region::Allocated(..) | Region::Function(_) | Region::Foreign => {
            unreachable!("just declared objects have cells")
        }
    }
}

impl Cell {
    fn var(&self) -> Var {
        self.var.expect("the cell is declared")
    }

    fn value(&self) -> Expr {
        Expr::Var(self.var(), self.variable.width)
    }
}

/// Replaces a node that reads the cells `sources`, or writes the cells `targets`, or both.
fn replace(program: &mut Program, site: Site, sources: Option<&[Cell]>, targets: Option<&[Cell]>) {
    let function = &mut program.functions[site.function];
    let Node { step: Step::Do(op, mut next), position, tag } = function.nodes[site.node].clone() else {
        return;
    };
    let cells = targets.or(sources).unwrap_or_default();
    let mut ops = Vec::new();
    match op {
        Op::Load(var, _) => ops.push(Op::Assign(var, cells[0].value())),
        Op::Store { value, .. } => ops.push(Op::Assign(cells[0].var(), value)),
        Op::Havoc(..) => ops.extend(cells.iter().map(|cell| Op::Choose(cell.var(), Choice::Any))),
        Op::Fill { byte, .. } => ops.extend(cells.iter().map(|cell| {
            let width = cell.variable.width;
            let ones = Expr::constant(u128::MAX / 0xff, width);
            Op::Assign(cell.var(), Expr::binary(BinaryOp::Mul, byte.clone().resized(width), ones))
        })),
        // Everything is read before anything is written, since the two sides may overlap.
        Op::Copy { to, from, .. } => {
            let mut writes = Vec::new();
            for (index, cell) in cells.iter().enumerate() {
                let offset = (cell.bytes.start - cells[0].bytes.start).into();
                let name = "%".into();
                let carrier = function.locals.push(Variable { name, ..cell.variable.clone() });
                ops.push(match sources {
                    Some(sources) => Op::Assign(Var::Local(carrier), sources[index].value()),
                    None => Op::Load(Var::Local(carrier), displaced(from.clone(), offset)),
                });
                let value = read(function, carrier);
                writes.push(match targets {
                    Some(targets) => Op::Assign(targets[index].var(), value),
                    None => Op::Store { address: displaced(to.clone(), offset), value },
                });
            }
            ops.extend(writes);
        }
        _ => unreachable!("no other operation accesses memory"),
    }
    for (index, op) in ops.into_iter().enumerate().rev() {
        let offset = cells.get(index).map_or(0, |cell| cell.bytes.start - cells[0].bytes.start);
        let tag = Tag { key: tag.key.wrapping_add(offset), ..tag.clone() };
        next = function.nodes.push(Node { step: Step::Do(op, next), position, tag });
    }
    function.nodes[site.node].step = Step::Do(Op::Skip, next);
}
