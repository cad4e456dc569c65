//! Decimal numbers, read exactly.

use dashu::integer::UBig;
use dashu::rational::RBig;

/// A few bytes of text must not ask for a number that fills the memory.
const LARGEST_EXPONENT: u32 = 100_000;

/// The length of the decimal number at the start of `text`, or 0.
///
/// number = (digits ["." [digits]] | "." digits) [("e" | "E") ["+" | "-"] digits]
pub(crate) fn length(text: &[u8]) -> usize {
    let digits = |from: usize| from + text.iter().skip(from).take_while(|b| b.is_ascii_digit()).count();
    let mut end = digits(0);
    if text.get(end) == Some(&b'.') && digits(end + 1) > 1 {
        end = digits(end + 1);
    }
    if end > 0 && matches!(text.get(end), Some(b'e' | b'E')) {
        let first = end + 1 + usize::from(matches!(text.get(end + 1), Some(b'+' | b'-')));
        if digits(first) > first {
            end = digits(first);
        }
    }
    end
}

/// The exact value of a decimal number with no sign, such as `3`, `0.25` or `1e-9`.
pub fn decimal(text: &str) -> Option<RBig> {
    (length(text.as_bytes()) == text.len()).then(|| value(text))?
}

/// The value of a number that [`length`] took whole, unless its exponent is out of range.
pub(crate) fn value(text: &str) -> Option<RBig> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let exponent = exponent.parse::<i32>().ok().filter(|e| e.unsigned_abs() <= LARGEST_EXPONENT)?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = RBig::from([whole, fraction].concat().parse::<UBig>().ok()?);
    let shift = exponent as isize - fraction.len() as isize;
    let scale = RBig::from(UBig::from(10u8).pow(shift.unsigned_abs()));
    Some(if shift < 0 { digits / scale } else { digits * scale })
}
