//! Integer types, and the conversions that arithmetic applies to them.

use std::fmt;

use crate::Target;
use crate::cfg::{Width, mask};

/// An integer type without its sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rank {
    Bool,
    /// `char`, which is neither `signed char` nor `unsigned char`.
    PlainChar,
    Char,
    Short,
    Int,
    Long,
    LongLong,
    Int128,
}

/// An integer type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Integer {
    pub(crate) rank: Rank,
    pub(crate) signed: bool,
    /// In bytes.
    pub(crate) size: u64,
    /// Less than the rank's for a bit-field that is wider than `int`: gcc computes in the field's own width.
    pub(crate) width: Width,
    /// Tells apart the enumerations that have this underlying type.
    pub(crate) enumeration: Option<u32>,
}

impl Integer {
    pub(crate) const fn new(rank: Rank, signed: bool, size: u64) -> Self {
        Self { rank, signed, size, width: size as Width * 8, enumeration: None }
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
        Self { enumeration: self.enumeration, ..Self::new(self.rank, self.signed, self.size) }
    }

    /// An enumeration is compatible with its underlying type, but with no other enumeration.
    pub(crate) fn matches(self, other: Self) -> bool {
        Self { enumeration: other.enumeration, ..self } == other
            && self.enumeration.zip(other.enumeration).is_none_or(|(a, b)| a == b)
    }

    /// After the integer promotions.
    pub(crate) fn promoted(self, target: &Target) -> Self {
        let int = target.integer(Rank::Int, true);
        if self.rank < Rank::Int {
            Self { signed: self.max() <= int.max(), ..int }
        } else {
            Self { enumeration: None, ..self }
        }
    }

    /// The type of the value of a bit-field that is declared with this one.
    pub(crate) fn narrowed(self, width: Width, target: &Target) -> Self {
        let int = target.integer(Rank::Int, true);
        match width {
            _ if self.rank < Rank::Int && self.size < int.size => self,
            _ if width < int.width => int,
            _ if width == int.width => Self { signed: self.signed, ..int },
            _ if target.platform.is_clang() => self,
            _ => Self { width, ..self },
        }
    }

    /// The result of the usual arithmetic conversions.
    pub(crate) fn common(self, other: Self, target: &Target) -> Self {
        let (a, b) = (self.promoted(target), other.promoted(target));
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
