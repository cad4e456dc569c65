//! Decimals that are rounded in a chosen direction, so that a printed interval still contains the value.

use games::Bounds;

/// Rounded in either direction to so many significant digits, a double is still the nearest to the decimal.
const ENOUGH_DIGITS: usize = 18;

/// No double has more significant digits than this.
const ALL_DIGITS: usize = 767;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Rounding {
    Down,
    Up,
}

/// A double, with all of its decimal digits.
pub(crate) struct Decimal {
    value: f64,
    digits: String,
    /// The power of ten of the first digit.
    exponent: i32,
}

impl Decimal {
    pub(crate) fn new(value: f64) -> Self {
        let text = format!("{:.*e}", ALL_DIGITS, value.abs());
        let (mantissa, exponent) = text.split_once('e').unwrap_or_default();
        let digits = mantissa.replace('.', "").trim_end_matches('0').to_owned();
        Self { value, digits, exponent: exponent.parse().unwrap_or_default() }
    }

    /// The number with at most `count` significant digits, or `inf`.
    pub(crate) fn round(&self, count: usize, rounding: Rounding) -> String {
        let (sign, away) = if self.value < 0.0 { ("-", Rounding::Down) } else { ("", Rounding::Up) };
        if self.digits.is_empty() {
            return format!("{sign}{}", if self.value == 0.0 { "0" } else { "inf" });
        }
        let (kept, dropped) = self.digits.split_at(count.clamp(1, ENOUGH_DIGITS).min(self.digits.len()));
        let mut digits = kept.bytes().fold(0u64, |number, digit| number * 10 + u64::from(digit - b'0'));
        digits += u64::from(rounding == away && !dropped.is_empty());
        let digits = digits.to_string();
        let carried = digits.len() > kept.len();
        sign.to_owned() + &lay_out(digits.trim_end_matches('0'), self.exponent + i32::from(carried))
    }

    /// The shortest rounding that reads back as the same double. It is a bound whether it is read as a
    /// decimal or as a double.
    pub(crate) fn shortest(&self, rounding: Rounding) -> String {
        self.first_rounding(rounding, |read| read == self.value)
    }

    fn first_rounding(&self, rounding: Rounding, suits: impl Fn(f64) -> bool) -> String {
        let mut shorter = (1..ENOUGH_DIGITS).map(|count| self.round(count, rounding));
        shorter
            .find(|text| text.parse().is_ok_and(&suits))
            .unwrap_or_else(|| self.round(ENOUGH_DIGITS, rounding))
    }
}

/// The shortest decimals that hold `bounds`, and read back as them.
pub(crate) fn ends(bounds: Bounds) -> [String; 2] {
    [Decimal::new(bounds.lower).shortest(Rounding::Down), Decimal::new(bounds.upper).shortest(Rounding::Up)]
}

/// `[lower, upper]`, rounded outwards to `count` significant digits.
pub(crate) fn interval(bounds: Bounds, count: usize) -> String {
    let lower = Decimal::new(bounds.lower).round(count, Rounding::Down);
    let upper = Decimal::new(bounds.upper).round(count, Rounding::Up);
    format!("[{lower}, {upper}]")
}

/// The shortest decimal in the interval, rounded to the nearest with `count` significant digits.
pub(crate) fn representative(bounds: Bounds, count: usize) -> String {
    if bounds.upper < 0.0 {
        return format!("-{}", representative(Bounds { lower: -bounds.upper, upper: -bounds.lower }, count));
    } else if bounds.lower < 0.0 {
        return "0".to_owned();
    }
    let inside = Decimal::new(bounds.lower).first_rounding(Rounding::Up, |read| read <= bounds.upper);
    let nearest = format!("{:.*e}", count.max(1) - 1, inside.parse().unwrap_or(bounds.lower));
    match nearest.split_once('e') {
        Some((mantissa, exponent)) if bounds.lower > 0.0 => {
            lay_out(mantissa.replace('.', "").trim_end_matches('0'), exponent.parse().unwrap_or_default())
        }
        _ => inside,
    }
}

/// `digits`, which do not end in 0, with the first of them worth ten to the `exponent`.
fn lay_out(digits: &str, exponent: i32) -> String {
    let with_point = |whole: usize| match digits.split_at_checked(whole) {
        Some((whole, fraction)) if !fraction.is_empty() => format!("{whole}.{fraction}"),
        _ => format!("{digits:0<whole$}"),
    };
    match exponent {
        -4..0 => format!("0.{}{digits}", "0".repeat(exponent.unsigned_abs() as usize - 1)),
        0..16 => with_point(exponent as usize + 1),
        _ => format!("{}e{exponent}", with_point(1)),
    }
}

#[cfg(test)]
mod tests {
    use dashu::rational::RBig;
    use rand::rngs::SmallRng;
    use rand::{Rng, SeedableRng};

    use super::*;

    fn exactly(decimal: &str) -> RBig {
        property::decimal(decimal).unwrap()
    }

    #[test]
    fn intervals_are_rounded_outwards() {
        let show = |lower, upper| interval(Bounds { lower, upper }, 3);
        assert_eq!(show(0.0, 1.0), "[0, 1]");
        assert_eq!(show(0.25, 0.25), "[0.25, 0.25]");
        assert_eq!(show(0.1, 0.1), "[0.1, 0.101]");
        assert_eq!(show(0.9999, 0.9999), "[0.999, 1]");
        assert_eq!(show(1234.5, 99999.0), "[1230, 100000]");
        assert_eq!(show(5e-324, 0.000_123_45), "[4.94e-324, 0.000124]");
        assert_eq!(show(-0.1234, -0.1234), "[-0.124, -0.123]");
        assert_eq!(show(f64::NEG_INFINITY, -0.0), "[-inf, 0]");
        assert_eq!(show(1e20, f64::INFINITY), "[1e20, inf]");
    }

    #[test]
    fn the_representative_is_short() {
        let show = |lower, upper| representative(Bounds { lower, upper }, 7);
        assert_eq!(show(0.19f64.next_down(), 0.19f64.next_up()), "0.19");
        assert_eq!(show(1.0 / 3.0, (1.0f64 / 3.0).next_up()), "0.3333333");
        assert_eq!(show(0.999_999_9, 1.0), "1");
        assert_eq!(show(0.0, 0.0), "0");
        assert_eq!(show(-0.250_000_01, -0.249_999_99), "-0.25");
        assert_eq!(show(f64::INFINITY, f64::INFINITY), "inf");
    }

    #[test]
    fn the_shortest_bounds_hold_as_decimals_and_as_doubles() {
        let mut random = SmallRng::seed_from_u64(1);
        let spread = (0..2000).map(|_| f64::from_bits(random.random_range(0..f64::INFINITY.to_bits())));
        for value in spread.chain([0.0, 0.1, 0.3, 1.0, 5e-324, f64::MIN_POSITIVE, f64::MAX]) {
            let [lower, upper] = [Rounding::Down, Rounding::Up].map(|way| Decimal::new(value).shortest(way));
            let exact = RBig::try_from(value).unwrap();
            assert!(exactly(&lower) <= exact && exact <= exactly(&upper), "{lower} {upper}");
            assert_eq!((lower.parse(), upper.parse()), (Ok(value), Ok(value)));
        }
    }
}
