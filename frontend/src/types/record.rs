//! Structs and unions, laid out by the System V ABI and gcc's attributes.

use std::cell::{Cell, OnceCell};
use std::fmt;

use super::Type;
use crate::Target;
use crate::cfg::{Layout, Width};

/// A struct or a union. It is incomplete until [`Record::define`].
pub(crate) struct Record {
    pub(crate) union: bool,
    /// Whether a parameter of this type is passed as its first member.
    pub(crate) transparent: Cell<bool>,
    tag: String,
    body: OnceCell<Body>,
}

struct Body {
    members: Vec<Member>,
    size: u64,
    align: u64,
    has_wide_vector: bool,
}

/// A member as it is declared.
pub(crate) struct Field {
    pub(crate) name: Option<String>,
    pub(crate) ty: Type,
    pub(crate) bit_width: Option<Width>,
    pub(crate) packing: Packing,
}

/// What attributes and pragmas ask of a record or of one member.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Packing {
    pub(crate) packed: bool,
    /// The least alignment.
    pub(crate) aligned: Option<u64>,
    /// The greatest alignment of any member, from `#pragma pack`.
    pub(crate) limit: Option<u64>,
}

/// A member in its place. One with no name is an anonymous struct or union.
#[derive(Clone, Debug)]
pub(crate) struct Member {
    pub(crate) name: Option<String>,
    pub(crate) ty: Type,
    pub(crate) offset: u64,
    /// As its type, the attributes and the pragmas make it.
    pub(crate) align: u64,
    pub(crate) bits: Option<BitField>,
}

/// The bits of a bit-field in the value of the bytes that hold it, counted from the least significant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BitField {
    pub(crate) shift: Width,
    pub(crate) width: Width,
}

impl BitField {
    /// One that starts after `before` bits of its first byte. A big-endian target fills a byte from the top.
    fn new(before: Width, width: Width, target: &Target) -> Self {
        let after = (before + width).next_multiple_of(8) - before - width;
        Self { shift: if target.architecture.big_endian { after } else { before }, width }
    }

    /// The width of the bytes that hold it.
    pub(crate) fn span(self) -> Width {
        (self.shift + self.width).next_multiple_of(8)
    }
}

impl Record {
    pub(crate) fn new(union: bool, tag: &str) -> Self {
        Self { union, transparent: Cell::new(false), tag: tag.to_owned(), body: OnceCell::new() }
    }

    /// Lays out the fields. A second definition changes nothing.
    pub(crate) fn define(&self, fields: Vec<Field>, packing: Packing, target: &Target) {
        let packing = Packing {
            packed: packing.packed || target.packs_structs,
            // gcc ignores the pragma where it packs every struct.
            limit: packing.limit.filter(|_| !target.packs_structs).or(target.member_alignment),
            ..packing
        };
        let limited = |align: u64| packing.limit.map_or(align, |limit| align.min(limit));
        let mut members = Vec::with_capacity(fields.len());
        let mut align = packing.aligned.unwrap_or(1);
        let (is_gcc, mut is_aligned_on_request) = (!target.platform.is_clang(), packing.aligned.is_some());
        // Positions are in bits.
        let mut end = 0_u64;
        for Field { name, ty, bit_width, packing: own } in fields {
            let packed = packing.packed || own.packed;
            let (natural, size) = (ty.align(target), ty.size().unwrap_or(0));
            // Under `#pragma pack`, a bit-field aligns its record even if it is packed.
            let unaligned = packed && (bit_width.is_none() || packing.limit.is_none());
            let wanted = limited(if unaligned { 1 } else { natural }.max(own.aligned.unwrap_or(1)));
            is_aligned_on_request |=
                own.aligned.is_some() || natural > 4 && !ty.has_atomic_elements() && !is_float(&ty);
            // A bit-field of no width heeds neither the attribute nor the pragma, but just gcc's flag.
            let boundary =
                target.member_alignment.filter(|_| is_gcc).map_or(natural, |limit| natural.min(limit));
            let free = if self.union { 0 } else { end };
            let start = match bit_width {
                None => free.next_multiple_of(wanted * 8),
                Some(0) => free.next_multiple_of(boundary * 8),
                // clang tests for a straddle before it heeds the attribute.
                Some(width) if !is_gcc => {
                    let unit = 8 * natural.max(own.aligned.unwrap_or(1));
                    let may_move = !packed && packing.limit.is_none() && !target.packs_bit_fields();
                    let asked = own.aligned.filter(|&it| packing.limit.is_none_or(|limit| it <= limit));
                    match may_move && free % unit + u64::from(width) > size * 8 {
                        true => free.next_multiple_of(unit),
                        false => asked.map_or(free, |it| free.next_multiple_of(it * 8)),
                    }
                }
                Some(width) => {
                    let start = own.aligned.map_or(free, |least| free.next_multiple_of(limited(least) * 8));
                    let straddles =
                        (start % (natural * 8) + u64::from(width)).div_ceil(natural * 8) > size / natural;
                    let moves = straddles && !packed && packing.limit.is_none() && !target.packs_bit_fields();
                    if moves { start.next_multiple_of(natural * 8) } else { start }
                }
            };
            end = end.max(start + bit_width.map_or(size * 8, u64::from));
            if name.is_some() || bit_width.is_none() {
                align = align.max(wanted);
                let bits = bit_width.map(|width| BitField::new((start % 8) as Width, width, target));
                members.push(Member { name, ty, offset: start / 8, align: wanted, bits });
            } else if target.aligns_by_unnamed_bit_fields() {
                align = align.max(if bit_width == Some(0) { boundary } else { wanted });
            }
        }
        let size = end.div_ceil(8).next_multiple_of(align);
        // gcc takes a record of 8 bytes for an integer, and so on 32-bit x86 forgets that an `_Atomic` aligns it.
        let is_integer = |member: &Member| member.ty.size().is_some_and(|it| it == 0 || it.is_power_of_two());
        if is_gcc && size == 8 && !is_aligned_on_request && members.iter().all(is_integer) {
            align = align.min(target.scalar_alignment.max(4));
        }
        let has_wide_vector = members.iter().any(|member| member.ty.has_wide_vector());
        self.body.get_or_init(|| Body { members, size, align, has_wide_vector });
    }

    pub(crate) fn size(&self) -> Option<u64> {
        self.body.get().map(|body| body.size)
    }

    pub(super) fn align(&self) -> u64 {
        self.body.get().map_or(1, |body| body.align)
    }

    pub(super) fn has_wide_vector(&self) -> bool {
        self.body.get().is_some_and(|body| body.has_wide_vector)
    }

    pub(crate) fn members(&self) -> &[Member] {
        self.body.get().map_or(&[], |body| &body.members)
    }

    /// Whether no member starts after this one.
    pub(crate) fn ends_with(&self, member: &Member) -> bool {
        self.union || self.members().iter().all(|other| other.offset <= member.offset)
    }

    /// The index of the member that is called `name`, or of the anonymous one that holds it.
    pub(crate) fn index_of(&self, name: &str) -> Option<usize> {
        self.members().iter().position(|member| match &member.name {
            Some(own) => own == name,
            None => member.ty.record().is_some_and(|inner| inner.index_of(name).is_some()),
        })
    }

    /// The member that is called `name`, with its offset in this record.
    pub(crate) fn find(&self, name: &str) -> Option<Member> {
        let member = &self.members()[self.index_of(name)?];
        if member.name.is_some() {
            return Some(member.clone());
        }
        let inner = member.ty.record()?.find(name)?;
        Some(Member { offset: member.offset + inner.offset, ..inner })
    }

    pub(super) fn layout(&self) -> Layout {
        let part = |member: &Member| {
            let layout = match member.bits {
                Some(bits) => Layout::Scalar(u64::from(bits.span() / 8), false),
                None => member.ty.layout(),
            };
            (member.offset, member.name.clone().unwrap_or_default(), layout)
        };
        Layout::Record(self.size().unwrap_or(0), self.members().iter().map(part).collect())
    }
}

/// Whether it is a floating type with its usual alignment, or an array of one.
fn is_float(ty: &Type) -> bool {
    match &ty.shape {
        _ if ty.aligned.is_some() => false,
        super::Shape::Array(element, _) => is_float(element),
        shape => matches!(shape, super::Shape::Float(..)),
    }
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", if self.union { "union" } else { "struct" }, self.tag)
    }
}

/// Members may point back at the record, so they are left out.
impl fmt::Debug for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
