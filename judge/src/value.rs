//! Exact values, and the text that qprover prints for them.

use std::fmt;

use dashu::integer::UBig;
use dashu::rational::RBig;

/// A non-negative rational, or infinity.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Value {
    Finite(RBig),
    Infinite,
}

impl Value {
    pub(crate) const ZERO: Self = Self::Finite(RBig::ZERO);
    pub(crate) const ONE: Self = Self::Finite(RBig::ONE);

    /// Reads a decimal digit for digit, a fraction, or `inf`.
    pub(crate) fn read(text: &str) -> Option<Self> {
        let text = text.trim_matches('"');
        if text == "inf" {
            return Some(Self::Infinite);
        }
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let (whole, places) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let digits: RBig = format!("{whole}{places}").parse().ok()?;
        let exponent = exponent.parse::<isize>().ok()?.checked_sub_unsigned(places.len())?;
        let scale = RBig::from(UBig::from(10u8).pow(exponent.unsigned_abs()));
        Some(Self::Finite(if exponent < 0 { digits / scale } else { digits * scale }))
    }

    /// `self + weight * other`, for a positive `weight`.
    pub(crate) fn plus(self, weight: &RBig, other: &Self) -> Self {
        match (self, other) {
            (sum, Self::Finite(other)) if other.is_zero() => sum,
            (Self::Finite(sum), Self::Finite(other)) => Self::Finite(sum + weight * other),
            _ => Self::Infinite,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Finite(number) => number.fmt(f),
            Self::Infinite => f.write_str("inf"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_every_digit() {
        let texts = ["0.10000000000000001", "2.5e-3", "1e+2", "\"2/6\"", "\"inf\""];
        let values = texts.map(|text| Value::read(text).unwrap().to_string());
        assert_eq!(values, ["10000000000000001/100000000000000000", "1/400", "100", "1/3", "inf"]);
        assert_eq!(Value::read("null"), None);
    }
}
