//! Initialisers. One walk over designators and elided braces serves automatic and static objects alike.

use std::rc::Rc;

use lang_c::ast::{Designator, Expression, Initializer, InitializerListItem};
use lang_c::span::Node;
use rustc_hash::FxHashMap;

use super::image::Image;
use crate::cfg::{Base, Expr, Layout, OFFSET_BITS, Object, Op, StaticId};
use crate::lower::bits::{constant_address, offset, reads};
use crate::lower::expression::literal::Text;
use crate::lower::graph::object;
use crate::lower::link::{Definition, Home, SymbolId};
use crate::lower::place::{Location, Place};
use crate::lower::value::Value;
use crate::lower::{Lowerer, Result};
use crate::types::{BitField, Length, Record, Shape, Type};

/// An initialiser, or the braces of a compound literal.
#[derive(Clone, Copy)]
pub(in crate::lower) enum Source<'a> {
    Expression(&'a Node<Expression>),
    List(&'a [Node<InitializerListItem>]),
}

impl<'a> From<&'a Initializer> for Source<'a> {
    fn from(initializer: &'a Initializer) -> Self {
        match initializer {
            Initializer::Expression(expression) => Self::Expression(expression),
            Initializer::List(items) => Self::List(items),
        }
    }
}

impl<'a> Source<'a> {
    /// Adds its expressions, but for strings, which may fill an array.
    fn gather(self, values: &mut Vec<&'a Node<Expression>>) {
        match self {
            Self::Expression(Node { node: Expression::StringLiteral(_), .. }) => {}
            Self::Expression(expression) => values.push(expression),
            Self::List(items) => {
                items.iter().for_each(|item| Self::from(&item.node.initializer.node).gather(values))
            }
        }
    }
}

/// Where the values go. The object holds zeros beforehand.
enum Sink {
    /// Nowhere: only the size is wanted.
    Nowhere,
    /// To this address, when control passes.
    Memory(Expr),
    /// Into the image of a static object.
    Image(StaticId, Image),
}

struct Target {
    sink: Sink,
    /// The end of what has been initialised.
    end: u64,
    /// How each struct or union, by its offset and its type, was last written to.
    writes: FxHashMap<(u64, *const Record), Write>,
}

/// A write of another kind than the last starts its struct or union afresh, as in gcc.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Write {
    Whole,
    StructMember,
    UnionMember(u64),
}

impl Target {
    fn new(sink: Sink) -> Self {
        Self { sink, end: 0, writes: FxHashMap::default() }
    }

    /// Notes the write, and tells whether it discards what the part holds.
    fn overrides(&mut self, part: &Part, write: Write) -> bool {
        let key = part.ty.record().map(|record| (part.offset, Rc::as_ptr(record)));
        key.and_then(|key| self.writes.insert(key, write)).is_some_and(|last| last != write)
    }
}

/// A subobject.
#[derive(Clone)]
struct Part {
    ty: Type,
    offset: u64,
    bits: Option<BitField>,
}

/// An aggregate that is being filled, and the index of its next element or member.
struct Cursor {
    whole: Part,
    index: u64,
}

impl Part {
    fn whole(ty: &Type) -> Self {
        Self { ty: ty.clone(), offset: 0, bits: None }
    }

    fn shifted(&self, bytes: u64) -> Self {
        Self { offset: self.offset + bytes, ..self.clone() }
    }
}

impl Cursor {
    fn current(&self) -> Option<Part> {
        match &self.whole.ty.shape {
            Shape::Array(_, Length::Fixed(count)) if self.index >= *count => None,
            Shape::Array(element, _) => {
                let start =
                    self.index.checked_mul(element.size()?).filter(|start| start >> OFFSET_BITS == 0)?;
                Some(Part { ty: Type::clone(element), offset: self.whole.offset + start, bits: None })
            }
            Shape::Record(record) => record.members().get(self.index as usize).map(|member| Part {
                ty: member.ty.clone(),
                offset: self.whole.offset + member.offset,
                bits: member.bits,
            }),
            // Each lane is evaluated, and stands for the whole, which is not modelled.
            _ => (self.index == 0 || self.whole.ty.is_vector()).then(|| self.whole.clone()),
        }
    }

    fn advance(&mut self) {
        let union = self.whole.ty.record().is_some_and(|record| record.union);
        self.index = if union { u64::MAX } else { self.index.saturating_add(1) };
    }
}

/// The string literal with which `source` initialises an array of characters, if it does.
fn string_for(ty: &Type, source: Source<'_>, target: &crate::Target) -> Option<Text> {
    let Shape::Array(element, _) = &ty.shape else { return None };
    element.integer()?;
    match source {
        Source::Expression(Node { node: Expression::StringLiteral(pieces), .. }) => {
            Some(Text::new(&pieces.node, target))
        }
        Source::List([only]) if only.node.designation.is_empty() => {
            string_for(ty, (&only.node.initializer.node).into(), target)
        }
        _ => None,
    }
}

/// An array of unknown length takes it from the `end` of its initialiser.
fn complete(ty: &Type, end: u64) -> Type {
    match &ty.shape {
        Shape::Array(element, Length::Unknown) => {
            let count = end.div_ceil(element.size().unwrap_or(1).max(1));
            Shape::Array(element.clone(), Length::Fixed(count)).into()
        }
        _ => ty.clone(),
    }
}

fn completed_object(old: &Object, ty: &Type, layout: Layout, target: &crate::Target) -> Object {
    object(&old.name, layout, old.alignment.max(target.align_variable(ty)))
}

impl<'a> Lowerer<'a> {
    /// The type of an array of unknown length that has this initialiser.
    pub(super) fn completed(&mut self, ty: Type, initializer: &'a Initializer) -> Result<Type> {
        let mut target = Target::new(Sink::Nowhere);
        self.as_constant(|this| this.fill(&mut target, &Part::whole(&ty), initializer.into()))?;
        Ok(complete(&ty, target.end))
    }

    fn as_constant<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.frame.constant, true);
        let result = self.unevaluated(work);
        self.frame.constant = outer;
        result
    }

    pub(super) fn scalar_initializer(&mut self, ty: &Type, initializer: &'a Initializer) -> Result<Value> {
        match initializer {
            Initializer::Expression(expression) => {
                self.value(expression).and_then(|value| self.convert(value, ty))
            }
            Initializer::List(items) => match items.first() {
                Some(first) => self.scalar_initializer(ty, &first.node.initializer.node),
                None => Ok(self.zero(ty)),
            },
        }
    }

    /// Initialises a slot, and completes its type.
    pub(in crate::lower) fn initialise_automatic(
        &mut self,
        place: &mut Place,
        source: Source<'a>,
    ) -> Result<()> {
        let Location::Memory(address @ Expr::Address(Base::Slot(slot), _)) = &place.location else {
            unreachable!("an automatic object of constant size is a slot");
        };
        let before = self.graph.at;
        let mut values = Vec::new();
        source.gather(&mut values);
        self.evaluate_unordered(values.into_iter())?;
        let mut target = Target::new(Sink::Memory(address.clone()));
        self.fill(&mut target, &Part::whole(&place.ty), source)?;
        if place.ty.is_vague() {
            place.ty = complete(&place.ty, target.end);
            self.graph.slots[*slot] =
                completed_object(&self.graph.slots[*slot], &place.ty, place.ty.layout(), &self.target);
        }
        if matches!(source, Source::List(_)) || matches!(place.ty.shape, Shape::Array(..)) {
            let size = self.word(place.ty.size().unwrap_or(0));
            self.graph.insert(before, Op::Fill { to: address.clone(), byte: Expr::Const(0, 8), size });
        }
        Ok(())
    }

    /// Gives a symbol at file scope its initial value, once.
    pub(in crate::lower) fn initialise_symbol(&mut self, id: SymbolId) -> Result<()> {
        let symbol = &mut self.linker.symbols[id];
        if let Definition::Object(initializer) = symbol.definition
            && !std::mem::replace(&mut symbol.initialised, true)
        {
            let (file, offset) = (symbol.file, symbol.offset);
            self.within(file, offset, |this| this.initialise_home(id, initializer))?;
        }
        Ok(())
    }

    pub(super) fn initialise_home(
        &mut self,
        id: SymbolId,
        initializer: Option<&'a Initializer>,
    ) -> Result<()> {
        let (name, ty) = (self.linker.symbols[id].name, self.linker.symbols[id].ty.clone());
        let (home, earlier) = (self.home(id), self.frame.truncations.len());
        match (home, initializer) {
            (Home::Global(global), Some(initializer)) => {
                let value = self.as_constant(|this| this.scalar_initializer(&ty, initializer))?;
                self.program.globals[global].initial = self.require_constant(value.expr)?;
            }
            (Home::Static(id), Some(initializer)) => {
                self.initialise_static(id, &ty, initializer.into())?;
                self.program.statics[id].read_only = ty.is_read_only() && !ty.volatile;
            }
            (Home::Static(id), None) => {
                let ty = complete(&ty, 1);
                if ty.size().is_none() {
                    return self.fail(format!("`{name}` has the incomplete type `{ty}`"));
                }
                self.program.statics[id].object =
                    completed_object(&self.program.statics[id].object, &ty, ty.layout(), &self.target);
            }
            _ => {}
        }
        for &(offset, _) in self.frame.truncations[earlier..].iter().filter(|it| it.1) {
            let (file, line) = self.files[self.frame.file].unit.locate(offset);
            self.quotients.push((home, crate::Place::Line { file: file.to_owned(), line }));
        }
        Ok(())
    }

    /// Returns the completed type.
    pub(in crate::lower) fn initialise_static(
        &mut self,
        id: StaticId,
        ty: &Type,
        source: Source<'a>,
    ) -> Result<Type> {
        let mut target = Target::new(Sink::Image(id, Image::default()));
        self.as_constant(|this| this.fill(&mut target, &Part::whole(ty), source))?;
        let ty = complete(ty, target.end);
        let mut layout = ty.layout();
        // The initialiser of a flexible array member makes the object larger than its type.
        if let Layout::Record(size, members) = &mut layout
            && let Some((start, _, Layout::Array(element, count @ 0))) = members.last_mut()
        {
            *count = target.end.saturating_sub(*start) / element.size().max(1);
            *size = target.end.max(*size);
        }
        let home = &mut self.program.statics[id];
        home.object = completed_object(&home.object, &ty, layout, &self.target);
        if let Sink::Image(_, image) = target.sink {
            home.initial = image.into_values();
        }
        Ok(ty)
    }

    fn require_constant(&self, expr: Expr) -> Result<Expr> {
        let automatic = matches!(crate::lower::bits::base_of(&expr), Some(Base::Slot(_)));
        if automatic || reads(&expr, |_| true) {
            self.fail("this initialiser is not a constant")
        } else {
            Ok(expr)
        }
    }

    fn fill(&mut self, target: &mut Target, part: &Part, source: Source<'a>) -> Result<()> {
        if let Some(text) = string_for(&part.ty, source, &self.target) {
            return self.put_string(target, part, &text);
        }
        match source {
            Source::Expression(expression) => {
                let value = self.value(expression)?;
                self.put(target, part, value)
            }
            Source::List(items) => {
                self.clear(target, part);
                let mut path = vec![Cursor { whole: part.clone(), index: 0 }];
                items.iter().try_for_each(|item| self.fill_item(target, &mut path, &item.node))?;
                target.end = target.end.max(part.offset + part.ty.size().unwrap_or(0));
                Ok(())
            }
        }
    }

    /// `path` leads from the object in braces to the aggregate that holds the next subobject.
    fn fill_item(
        &mut self,
        target: &mut Target,
        path: &mut Vec<Cursor>,
        item: &'a InitializerListItem,
    ) -> Result<()> {
        let copies = self.designate(path, &item.designation)?;
        let source = Source::from(&item.initializer.node);
        let mut value = None;
        loop {
            let depth = path.len() - 1;
            let Some(part) = path[depth].current() else {
                if depth == 0 {
                    // gcc ignores excess elements.
                    return Ok(());
                }
                path.pop();
                path[depth - 1].advance();
                continue;
            };
            if let Source::Expression(expression) = source
                && string_for(&part.ty, source, &self.target).is_none()
            {
                if value.is_none()
                    && !(part.ty.is_aggregate() && matches!(expression.node, Expression::StringLiteral(_)))
                {
                    value = Some(self.value(expression)?);
                }
                let is_lane = value.as_ref().is_some_and(|value| !value.ty.is_vector());
                if part.ty.is_vector() && is_lane && !path[depth].whole.ty.is_vector() {
                    return self.fail("the initialiser of a vector needs its own braces");
                }
                if part.ty.is_aggregate() && !value.as_ref().is_some_and(|value| value.ty.matches(&part.ty)) {
                    if part.ty.size() == Some(0) {
                        path[depth].advance();
                        if matches!(path[depth].whole.ty.shape, Shape::Array(..)) {
                            return Ok(());
                        }
                    } else {
                        path.push(Cursor { whole: part, index: 0 });
                    }
                    continue;
                }
            }
            for Cursor { whole, index } in path.iter() {
                let union = whole.ty.record().is_some_and(|record| record.union);
                if target
                    .overrides(whole, if union { Write::UnionMember(*index) } else { Write::StructMember })
                {
                    self.clear(target, whole);
                }
            }
            let mut filled = None;
            for back in copies.iter().rev() {
                let part = Part { offset: part.offset - back, ..part.clone() };
                match (&value, &target.sink, *filled.get_or_insert(part.offset)) {
                    (Some(value), ..) => self.put(target, &part, value.clone())?,
                    // The side effects of a range's initialiser happen once.
                    (None, Sink::Memory(address), first) if first != part.offset => {
                        let (to, from) =
                            (offset(address.clone(), part.offset), offset(address.clone(), first));
                        self.unevaluated(|this| this.fill(target, &part, source))?;
                        self.copy(to, from, self.size_of(&part.ty)?)?;
                    }
                    (None, ..) => self.fill(target, &part, source)?,
                }
            }
            path[depth].advance();
            return Ok(());
        }
    }

    /// Moves to the last designated subobject, and returns how many bytes before it each one lies.
    fn designate(&mut self, path: &mut Vec<Cursor>, designators: &'a [Node<Designator>]) -> Result<Vec<u64>> {
        let mut copies = vec![0];
        let Some(root) = path.first().map(|root| root.whole.clone()).filter(|_| !designators.is_empty())
        else {
            return Ok(copies);
        };
        path.clear();
        let mut whole = root;
        for designator in designators {
            let (first, last) = match (&designator.node, &whole.ty.shape) {
                (Designator::Member(name), _) => {
                    whole = self.designate_member(path, whole, &name.node.name)?;
                    continue;
                }
                (Designator::Index(index), Shape::Array(..)) => {
                    self.integer_constant(index).map(|i| (i, i))?
                }
                (Designator::Range(range), Shape::Array(..)) => {
                    (self.integer_constant(&range.node.from)?, self.integer_constant(&range.node.to)?)
                }
                _ => return self.fail(format!("`{}` is not an array", whole.ty)),
            };
            let cursor = Cursor { whole, index: last as u64 };
            let Some(element) = cursor.current().filter(|_| (0..=last).contains(&first)) else {
                return self.fail("this index is outside the array that is initialised");
            };
            let size = element.ty.size().unwrap_or(0);
            copies =
                (0..=(last - first) as u64).flat_map(|i| copies.iter().map(move |c| c + i * size)).collect();
            path.push(cursor);
            whole = element;
        }
        Ok(copies)
    }

    fn designate_member(&self, path: &mut Vec<Cursor>, whole: Part, name: &str) -> Result<Part> {
        let found = whole.ty.record().and_then(|record| {
            let index = record.index_of(name)?;
            let cursor = Cursor { whole: whole.clone(), index: index as u64 };
            Some((cursor.current()?, cursor, record.members()[index].name.is_none()))
        });
        let Some((member, cursor, anonymous)) = found else {
            return self.fail(format!("`{}` has no member `{name}`", whole.ty));
        };
        path.push(cursor);
        if anonymous { self.designate_member(path, member, name) } else { Ok(member) }
    }

    /// Undoes what earlier items put in an aggregate that is initialised again.
    fn clear(&mut self, target: &mut Target, part: &Part) {
        let Some(size) = part.ty.size().filter(|_| part.offset < target.end && part.ty.is_aggregate()) else {
            return;
        };
        match &mut target.sink {
            Sink::Nowhere => {}
            Sink::Memory(address) => {
                let to = offset(address.clone(), part.offset);
                self.graph.emit(Op::Fill { to, byte: Expr::Const(0, 8), size: self.word(size) });
            }
            Sink::Image(_, image) => image.clear(part.offset..part.offset + size),
        }
    }

    fn put_string(&mut self, target: &mut Target, array: &Part, text: &Text) -> Result<()> {
        self.clear(target, array);
        let (element, step) =
            (Part { offset: array.offset, ..Part::whole(&text.element) }, text.element.size().unwrap_or(1));
        if !matches!(&array.ty.shape, Shape::Array(own, _) if own.size() == Some(step)) {
            return self.fail(format!("this string cannot initialise `{}`", array.ty));
        }
        let size = array.ty.size().unwrap_or(text.units.len() as u64 * step);
        for (index, &unit) in (0..size / step).zip(&text.units).filter(|&(_, &unit)| unit != 0) {
            self.put(target, &element.shifted(index * step), self.integer(unit.into(), element.ty.clone()))?;
        }
        target.end = target.end.max(array.offset + size);
        Ok(())
    }

    fn put(&mut self, target: &mut Target, part: &Part, value: Value) -> Result<()> {
        let value = self.convert(value, &part.ty)?;
        let size = part.ty.size().unwrap_or(0);
        target.overrides(part, Write::Whole);
        if matches!(target.sink, Sink::Image(..)) {
            self.clear(target, part);
        }
        target.end = target.end.max(part.offset + part.bits.map_or(size, |bits| u64::from(bits.span() / 8)));
        match &mut target.sink {
            Sink::Nowhere => {}
            Sink::Memory(address) => {
                let place = Place::part(offset(address.clone(), part.offset), part.ty.clone(), part.bits);
                self.store(&place, value.expr)?;
            }
            Sink::Image(id, image) => match (&part.ty.shape, part.bits) {
                (Shape::Opaque(_), _) => self.linker.opaque_parts.push((*id, part.offset, part.ty.clone())),
                (Shape::Record(_), _) => {
                    let Some((Base::Static(from), start)) = constant_address(&value.expr) else {
                        return self.fail("this initialiser is not a constant");
                    };
                    for (at, value) in
                        self.program.statics[from].initial_in(start..start.saturating_add(size))
                    {
                        at.checked_sub(start)
                            .into_iter()
                            .for_each(|at| image.put(part.offset + at, value.clone()));
                    }
                }
                (_, Some(bits)) => {
                    let Some(value) = value.expr.as_constant() else {
                        return self.fail("the initialiser of this bit-field is not an integer constant");
                    };
                    image.put_bits(part.offset, bits, value, self.program.architecture);
                }
                (_, None) => image.put(part.offset, self.require_constant(value.expr)?),
            },
        }
        Ok(())
    }
}
