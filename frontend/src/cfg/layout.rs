//! What remains of an object's type: enough to tell how far a pointer into it reaches.

use std::ops::Range;

/// The nesting of arrays and members in an object.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Layout {
    /// A scalar of so many bytes, and whether it is an integer with a sign.
    Scalar(u64, bool),
    /// So many elements.
    Array(Box<Layout>, u64),
    /// A struct or union of so many bytes, with each member's offset and name. An anonymous one's is empty.
    Record(u64, Vec<(u64, String, Layout)>),
}

impl Layout {
    /// The size in bytes.
    #[inline]
    pub fn size(&self) -> u64 {
        match self {
            Self::Scalar(size, _) | Self::Record(size, _) => *size,
            Self::Array(element, count) => element.size() * count,
        }
    }

    /// How many bytes a function with no body may write through a pointer at `offset` to a type of size
    /// `pointee` (none for `void`): one value if that is a lone variable or member, and else the rest of
    /// the array. Where no part of that size starts there, the pointer was cast, and it reaches to the end
    /// of the largest part that starts there, or else of the innermost one around it.
    pub fn extent(&self, offset: u64, pointee: Option<u64>) -> u64 {
        let rest = self.size().saturating_sub(offset);
        let by_type = pointee.and_then(|size| self.typed_extent(offset, size));
        by_type.unwrap_or_else(|| self.untyped_extent(offset).max(pointee.unwrap_or(0))).min(rest)
    }

    /// As [`Self::extent`] in an allocation of `size` bytes. It holds an array of this struct, or one of them
    /// with a longer last member.
    pub fn extent_in_allocation(&self, size: u64, offset: u64, pointee: Option<u64>) -> u64 {
        let (own, rest) = (self.size(), size.saturating_sub(offset));
        let is_flexible = matches!(self, Self::Record(_, members) if matches!(members.last(), Some((_, _, Self::Array(_, 0)))));
        if own > 0 && size.is_multiple_of(own) && !is_flexible {
            return Self::Array(Box::new(self.clone()), size / own).extent(offset, pointee);
        }
        let extent = self.extent(offset, pointee);
        if offset + extent < own { extent.min(rest) } else { rest }
    }

    /// The bytes of the outermost array around that offset whose entries are no arrays, and the size of those.
    pub fn array_around(&self, offset: u64) -> Option<(Range<u64>, u64)> {
        let (start, inner) = match self {
            _ if offset >= self.size() => return None,
            Self::Scalar(..) => return None,
            Self::Array(entry, _) => {
                let start = offset - offset % entry.size();
                if !matches!(**entry, Self::Array(..)) {
                    return Some((0..self.size(), entry.size()));
                }
                (start, &**entry)
            }
            Self::Record(_, members) => {
                let (start, _, member) = members.iter().rfind(|member| member.0 <= offset)?;
                (*start, member)
            }
        };
        let (entries, size) = inner.array_around(offset - start)?;
        Some((start + entries.start..start + entries.end, size))
    }

    /// The bytes of each array that is a member of this struct, or of a struct in it. A flexible one has no end.
    pub fn member_arrays(&self) -> Vec<Range<u64>> {
        let Self::Record(_, members) = self else { return vec![] };
        let arrays = |(start, _, member): &(u64, String, Self)| {
            let own = match member {
                Self::Array(_, 0) => Some(0..u64::MAX),
                Self::Array(..) => Some(0..member.size()),
                _ => None,
            };
            let all = own.into_iter().chain(member.member_arrays());
            Vec::from_iter(all.map(|it| start + it.start..start.saturating_add(it.end)))
        };
        members.iter().flat_map(arrays).collect()
    }

    fn typed_extent(&self, offset: u64, size: u64) -> Option<u64> {
        match self {
            _ if offset >= self.size() => None,
            Self::Array(element, _) if element.size() == size && offset.is_multiple_of(size) => {
                Some(self.size() - offset)
            }
            _ if offset == 0 && self.size() == size => Some(size),
            Self::Array(element, _) => element.typed_extent(offset % element.size(), size),
            Self::Record(_, members) => members
                .iter()
                .filter_map(|(start, _, member)| member.typed_extent(offset.checked_sub(*start)?, size))
                .max(),
            Self::Scalar(..) => None,
        }
    }

    fn untyped_extent(&self, offset: u64) -> u64 {
        let rest = self.size().saturating_sub(offset);
        match self {
            _ if offset == 0 || rest == 0 => rest,
            Self::Array(element, _) if !offset.is_multiple_of(element.size()) => match **element {
                Self::Scalar(..) => rest,
                _ => element.untyped_extent(offset % element.size()),
            },
            Self::Record(_, members) => members
                .iter()
                .filter_map(|(start, _, member)| Some(member.untyped_extent(offset.checked_sub(*start)?)))
                .max()
                .unwrap_or(0),
            Self::Array(..) | Self::Scalar(..) => rest,
        }
    }
}
