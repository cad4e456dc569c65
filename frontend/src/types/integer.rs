//! Integer types, and the conversions that arithmetic applies to them.

use std::fmt;

use crate::cfg::{Width, mask};

/// An integer type without its sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rank {
    Bool,
    /// `char`, which is signed but is not `signed char`.
    PlainChar,
    Char,
    Short,
    Int,
    Long,
    LongLong,
    Int128,
}

impl Rank {
    pub(crate) const fn size(self) -> u64 {
        match self {
            Self::Bool | Self::PlainChar | Self::Char => 1,
            Self::Short => 2,
            Self::Int => 4,
            Self::Long | Self::LongLong => 8,
            Self::Int128 => 16,
        }
    }
}

/// An integer type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Integer {
    pub(crate) rank: Rank,
    pub(crate) signed: bool,
    /// Less than the rank's for a bit-field that is wider than `int`: gcc computes in the field's own width.
    pub(crate) width: Width,
    /// Tells apart the enumerations that have this underlying type.
    pub(crate) enumeration: Option<u32>,
}

impl Integer {
    pub(crate) const INT: Self = Self::new(Rank::Int, true);

    pub(crate) const fn new(rank: Rank, signed: bool) -> Self {
        Self { rank, signed, width: rank.size() as Width * 8, enumeration: None }
    }

    /// The greatest value.
    pub(crate) fn max(self) -> u128 {
        if self.rank == Rank::Bool { 1 } else { mask(self.width) >> u32::from(self.signed) }
    }

    pub(crate) fn holds(self, value: i128) -> bool {
        if value < 0 { self.signed && !value as u128 <= self.max() } else { value as u128 <= self.max() }
    }

    /// As wide as its rank.
    pub(crate) fn storable(self) -> Self {
        Self { enumeration: self.enumeration, ..Self::new(self.rank, self.signed) }
    }

    /// An enumeration is compatible with its underlying type, but with no other enumeration.
    pub(crate) fn matches(self, other: Self) -> bool {
        Self { enumeration: other.enumeration, ..self } == other
            && self.enumeration.zip(other.enumeration).is_none_or(|(a, b)| a == b)
    }

    /// After the integer promotions.
    pub(crate) fn promoted(self) -> Self {
        if self.rank < Rank::Int { Self::INT } else { Self { enumeration: None, ..self } }
    }

    /// The type of the value of a bit-field that is declared with this one.
    pub(crate) fn narrowed(self, width: Width) -> Self {
        match width {
            _ if self.rank < Rank::Int => self,
            ..32 => Self::INT,
            32 => Self::new(Rank::Int, self.signed),
            _ => Self { width, ..self },
        }
    }

    /// The result of the usual arithmetic conversions.
    pub(crate) fn common(self, other: Self) -> Self {
        let (a, b) = (self.promoted(), other.promoted());
        match a.width.cmp(&b.width) {
            std::cmp::Ordering::Less => b,
            std::cmp::Ordering::Greater => a,
            std::cmp::Ordering::Equal => Self { rank: a.rank.max(b.rank), signed: a.signed && b.signed, ..a },
        }
    }
}

impl fmt::Display for Integer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = match self.rank {
            Rank::Bool => return f.write_str("_Bool"),
            Rank::Char if self.signed => "signed char",
            Rank::PlainChar | Rank::Char => "char",
            Rank::Short => "short",
            Rank::Int => "int",
            Rank::Long => "long",
            Rank::LongLong => "long long",
            Rank::Int128 => "__int128",
        };
        write!(f, "{}{name}", if self.signed { "" } else { "unsigned " })
    }
}
