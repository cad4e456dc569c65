//! C's types. A [`Target`] gives their sizes and alignments.

mod integer;
mod record;

use std::fmt;
use std::rc::Rc;

pub(crate) use integer::{Integer, Rank};
pub(crate) use record::{BitField, Field, Member, Packing, Record};

use crate::Target;
use crate::cfg::{Kind, Layout, Variable, Width};

/// A qualified type.
#[derive(Clone, Debug)]
pub(crate) struct Type {
    pub(crate) shape: Shape,
    pub(crate) constant: bool,
    pub(crate) volatile: bool,
    /// The alignment that a `typedef` asked for.
    pub(crate) aligned: Option<u64>,
    /// Whether it is declared with the keyword `signed`, which can matter to a bit-field.
    pub(crate) says_signed: bool,
    pub(crate) is_atomic: bool,
}

/// An unqualified type. An enumeration is its underlying integer type.
#[derive(Clone, Debug)]
pub(crate) enum Shape {
    Void,
    Integer(Integer),
    Float(Width, FloatRank),
    Opaque(Opaque),
    Pointer(Rc<Type>, Width),
    Array(Rc<Type>, Length),
    Record(Rc<Record>),
    Function(Rc<Signature>),
}

/// Tells apart the floating types, of which two or all three may have the same width.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum FloatRank {
    Single,
    Double,
    Long,
}

impl Shape {
    /// The usual type of that width.
    pub(crate) const fn float(width: Width) -> Self {
        let rank = match width {
            32 => FloatRank::Single,
            64 => FloatRank::Double,
            _ => FloatRank::Long,
        };
        Self::Float(width, rank)
    }
}

/// An arithmetic type whose values are not modelled, such as a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Opaque {
    /// A noun phrase for such a value.
    pub(crate) what: &'static str,
    pub(crate) size: u64,
    pub(crate) align: u64,
    lane: Option<Lane>,
}

/// The type of a vector's elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Lane {
    Integer(Integer),
    Float(Width, FloatRank),
}

impl Opaque {
    const VECTOR: &str = "a vector value";

    pub(crate) fn vector(element: &Type, size: u64, target: &Target) -> Self {
        let lane = match element.shape {
            Shape::Integer(integer) => Some(Lane::Integer(integer)),
            Shape::Float(width, rank) => Some(Lane::Float(width, rank)),
            _ => None,
        };
        Self { what: Self::VECTOR, size, align: target.align_vector(size), lane }
    }

    /// The array with a vector's elements.
    pub(crate) fn lanes(self) -> Option<Type> {
        let element: Type = match self.lane? {
            Lane::Integer(integer) => integer.into(),
            Lane::Float(width, rank) => Shape::Float(width, rank).into(),
        };
        let count = self.size.checked_div(element.size()?)?;
        Some(element.array(Length::Fixed(count)))
    }

    /// `_Float16`, `_Float128` or a decimal type.
    pub(crate) fn extended(size: u64, target: &Target) -> Self {
        Self {
            what: "a value of an extended floating type",
            size,
            align: size.min(target.biggest_alignment),
            lane: None,
        }
    }

    /// The complex type whose parts are of type `part`.
    pub(crate) fn complex(part: &Type, target: &Target) -> Self {
        Self {
            what: "a complex value",
            size: 2 * part.size().unwrap_or(0),
            align: part.align(target),
            lane: None,
        }
    }
}

/// The number of elements of an array.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Length {
    Unknown,
    Fixed(u64),
    /// Held in this temporary, which is as wide as a pointer.
    Variable(crate::cfg::Var),
}

/// The type of a function.
#[derive(Clone, Debug)]
pub(crate) struct Signature {
    pub(crate) result: Type,
    /// As they are passed: adjusted, and for a K&R definition promoted.
    pub(crate) parameters: Vec<Type>,
    pub(crate) variadic: bool,
    pub(crate) prototyped: bool,
}

impl Signature {
    /// `result f()`.
    pub(crate) fn unprototyped(result: Type) -> Self {
        Self { result, parameters: Vec::new(), variadic: false, prototyped: false }
    }
}

impl From<Shape> for Type {
    fn from(shape: Shape) -> Self {
        Self::new(shape)
    }
}

impl From<Integer> for Type {
    fn from(integer: Integer) -> Self {
        Self::new(Shape::Integer(integer))
    }
}

impl Type {
    pub(crate) const VOID: Self = Self::new(Shape::Void);
    pub(crate) const BOOL: Self = Self::new(Shape::Integer(Integer::new(Rank::Bool, false, 1)));
    /// What probabilities and rewards are, whatever the target makes of `double`.
    pub(crate) const REAL: Self = Self::new(Shape::float(64));

    const fn new(shape: Shape) -> Self {
        Self { shape, constant: false, volatile: false, aligned: None, says_signed: false, is_atomic: false }
    }

    pub(crate) fn pointer(self, target: &Target) -> Self {
        Shape::Pointer(Rc::new(self), target.pointer_width()).into()
    }

    pub(crate) fn array(self, length: Length) -> Self {
        Shape::Array(Rc::new(self), length).into()
    }

    pub(crate) fn unqualified(&self) -> Self {
        self.shape.clone().into()
    }

    /// With these qualifiers too. Those of an array belong to its elements.
    pub(crate) fn qualified(mut self, constant: bool, volatile: bool) -> Self {
        match &mut self.shape {
            Shape::Array(element, _) if constant || volatile => {
                *element = Rc::new(Self::clone(element).qualified(constant, volatile));
            }
            _ => {
                self.constant |= constant;
                self.volatile |= volatile;
            }
        }
        self
    }

    /// The type of a parameter that is declared with this one.
    pub(crate) fn adjusted(self, target: &Target) -> Self {
        match &self.shape {
            Shape::Array(element, _) => Shape::Pointer(element.clone(), target.pointer_width()).into(),
            Shape::Function(_) => self.pointer(target),
            _ => self,
        }
    }

    /// After the default argument promotions.
    pub(crate) fn promoted(&self, target: &Target) -> Self {
        match self.shape {
            Shape::Integer(integer) => integer.promoted(target).storable().into(),
            Shape::Float(_, FloatRank::Single) => target.double(),
            _ => self.unqualified(),
        }
    }

    pub(crate) fn integer(&self) -> Option<Integer> {
        if let Shape::Integer(integer) = self.shape { Some(integer) } else { None }
    }

    pub(crate) fn pointee(&self) -> Option<&Self> {
        if let Shape::Pointer(pointee, _) = &self.shape { Some(pointee) } else { None }
    }

    pub(crate) fn record(&self) -> Option<&Rc<Record>> {
        if let Shape::Record(record) = &self.shape { Some(record) } else { None }
    }

    pub(crate) fn signature(&self) -> Option<&Rc<Signature>> {
        if let Shape::Function(signature) = &self.shape { Some(signature) } else { None }
    }

    pub(crate) fn is_vector(&self) -> bool {
        matches!(self.shape, Shape::Opaque(Opaque { what: Opaque::VECTOR, .. }))
    }

    /// Whether it is or holds a vector of more than 16 bytes, and leaves its alignment to the compiler.
    pub(crate) fn has_wide_vector(&self) -> bool {
        match &self.shape {
            _ if self.aligned.is_some() => false,
            Shape::Opaque(opaque) => opaque.align > 16,
            Shape::Array(element, _) => element.has_wide_vector(),
            Shape::Record(record) => record.has_wide_vector(),
            _ => false,
        }
    }

    /// With the qualifier `_Atomic`, which aligns what fits a register to its size.
    pub(crate) fn atomic(self, target: &Target) -> Self {
        let size = self.size().filter(|&size| size.is_power_of_two() && size <= target.widest_atomic());
        let alignment =
            size.map(|size| size.min(target.biggest_alignment)).filter(|&it| it > self.align(target));
        Self { aligned: alignment.or(self.aligned), is_atomic: true, ..self }
    }

    /// Whether it is `_Atomic`, or an array of such elements.
    fn has_atomic_elements(&self) -> bool {
        if let Shape::Array(element, _) = &self.shape {
            element.has_atomic_elements()
        } else {
            self.is_atomic
        }
    }

    pub(crate) fn is_void(&self) -> bool {
        matches!(self.shape, Shape::Void)
    }

    pub(crate) fn is_bool(&self) -> bool {
        self.integer().is_some_and(|integer| integer.rank == Rank::Bool)
    }

    pub(crate) fn is_signed(&self) -> bool {
        self.integer().is_some_and(|integer| integer.signed)
    }

    pub(crate) fn is_aggregate(&self) -> bool {
        matches!(self.shape, Shape::Array(..) | Shape::Record(_))
    }

    /// Whether a variable of the CFG can hold it.
    pub(crate) fn is_scalar(&self) -> bool {
        matches!(self.shape, Shape::Integer(_) | Shape::Float(..) | Shape::Pointer(..))
    }

    /// Whether an object of this type is `const` throughout.
    pub(crate) fn is_read_only(&self) -> bool {
        self.qualifiers().0
    }

    /// Whether it is `const`, and whether `volatile`.
    fn qualifiers(&self) -> (bool, bool) {
        match &self.shape {
            Shape::Array(element, _) => element.qualifiers(),
            _ => (self.constant, self.volatile),
        }
    }

    /// The size in bytes, if it is a constant.
    pub(crate) fn size(&self) -> Option<u64> {
        match &self.shape {
            Shape::Integer(integer) => Some(integer.size),
            Shape::Float(width, _) => Some(u64::from(width / 8)),
            Shape::Opaque(opaque) => Some(opaque.size),
            Shape::Pointer(_, width) => Some(u64::from(width / 8)),
            Shape::Array(element, Length::Fixed(count)) => element.size()?.checked_mul(*count),
            Shape::Record(record) => record.size(),
            Shape::Void | Shape::Array(..) | Shape::Function(_) => None,
        }
    }

    pub(crate) fn align(&self, target: &Target) -> u64 {
        self.aligned.unwrap_or_else(|| match &self.shape {
            Shape::Opaque(opaque) => opaque.align,
            Shape::Array(element, _) => element.align(target),
            Shape::Record(record) => record.align(),
            _ => target.align_scalar(self),
        })
    }

    /// The width of the expression for a value. An aggregate is its address, and a void or opaque value is
    /// a byte that means nothing.
    pub(crate) fn width(&self, target: &Target) -> Width {
        match self.shape {
            Shape::Integer(integer) => integer.width,
            Shape::Float(width, _) => width,
            Shape::Void | Shape::Opaque(_) => 8,
            _ => target.pointer_width(),
        }
    }

    pub(crate) fn kind(&self) -> Kind {
        match self.shape {
            Shape::Integer(_) | Shape::Void | Shape::Opaque(_) => Kind::Integer,
            Shape::Float(..) => Kind::Float,
            _ => Kind::Pointer,
        }
    }

    /// The declaration of a variable that holds a value of this type.
    pub(crate) fn variable(&self, name: &str, target: &Target) -> Variable {
        Variable {
            name: name.to_owned(),
            width: self.width(target),
            kind: self.kind(),
            signed: self.is_signed(),
        }
    }

    pub(crate) fn layout(&self) -> Layout {
        match &self.shape {
            Shape::Array(element, Length::Fixed(count)) => Layout::Array(Box::new(element.layout()), *count),
            Shape::Array(element, _) => Layout::Array(Box::new(element.layout()), 0),
            Shape::Record(record) => record.layout(),
            _ => Layout::Scalar(self.size().unwrap_or(0), self.is_signed()),
        }
    }

    /// Whether the types are compatible, but for their own qualifiers.
    pub(crate) fn matches(&self, other: &Self) -> bool {
        let same = |a: &Self, b: &Self| a.qualifiers() == b.qualifiers() && a.matches(b);
        match (&self.shape, &other.shape) {
            (Shape::Void, Shape::Void) => true,
            (Shape::Integer(a), Shape::Integer(b)) => a.matches(*b),
            (Shape::Float(_, a), Shape::Float(_, b)) => a == b,
            (Shape::Opaque(a), Shape::Opaque(b)) => a == b,
            (Shape::Pointer(a, _), Shape::Pointer(b, _)) => same(a, b),
            (Shape::Array(_, Length::Fixed(m)), Shape::Array(_, Length::Fixed(n))) if m != n => false,
            (Shape::Array(a, _), Shape::Array(b, _)) => a.matches(b),
            (Shape::Record(a), Shape::Record(b)) => Rc::ptr_eq(a, b),
            (Shape::Function(a), Shape::Function(b)) => {
                let alike = a.variadic == b.variadic
                    && a.parameters.len() == b.parameters.len()
                    && a.parameters.iter().zip(&b.parameters).all(|(a, b)| a.matches(b));
                a.result.matches(&b.result) && (alike || !a.prototyped || !b.prototyped)
            }
            _ => false,
        }
    }

    /// Whether it is an array whose size is known just when the program runs.
    pub(crate) fn has_variable_length(&self) -> bool {
        matches!(self.shape, Shape::Array(_, Length::Fixed(_) | Length::Variable(_))) && self.size().is_none()
    }

    /// Whether a later declaration with this type adds nothing to an earlier one.
    pub(crate) fn is_vague(&self) -> bool {
        match &self.shape {
            Shape::Array(_, length) => matches!(length, Length::Unknown),
            Shape::Function(signature) => !signature.prototyped,
            _ => false,
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.shape {
            Shape::Void => f.write_str("void"),
            Shape::Integer(integer) => integer.fmt(f),
            Shape::Float(_, FloatRank::Single) => f.write_str("float"),
            Shape::Float(_, FloatRank::Double) => f.write_str("double"),
            Shape::Float(_, FloatRank::Long) => f.write_str("long double"),
            Shape::Opaque(opaque) => write!(f, "<{} bytes>", opaque.size),
            Shape::Pointer(pointee, _) => write!(f, "{pointee} *"),
            Shape::Array(element, _) => write!(f, "{element}[]"),
            Shape::Record(record) => record.fmt(f),
            Shape::Function(signature) => write!(f, "{} ()", signature.result),
        }
    }
}
