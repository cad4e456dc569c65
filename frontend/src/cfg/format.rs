//! What a format of `printf` does with its arguments.

/// The use of one variadic argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conversion {
    /// It is printed, or is a width.
    Value,
    /// It is a `long double`, and is printed.
    LongDouble,
    /// It is the precision of the string that comes next.
    Precision,
    /// It points to a string, of which at most so many bytes are read if the format gives a number.
    String(Option<u64>),
}

/// Where each variadic argument starts is a multiple of this.
pub const ARGUMENT_STRIDE: u64 = 8;

/// The one that writes to its argument.
pub(crate) const COUNT_CONVERSION: &str = "the conversion `%n`";

/// The use of each argument in turn, or a noun phrase for the part of the format that is not modelled.
pub fn conversions(mut format: &[u8]) -> Result<Vec<Conversion>, &'static str> {
    fn take<'f>(text: &mut &'f [u8], among: &[u8]) -> &'f [u8] {
        let length = text.iter().take_while(|byte| among.contains(byte)).count();
        text.split_off(..length).unwrap_or_default()
    }
    let mut uses = vec![];
    while let Some(start) = format.iter().position(|&byte| byte == b'%') {
        format = &format[start + 1..];
        if take(&mut format, b"-+ #'I0123456789*").contains(&b'*') {
            uses.push(Conversion::Value);
        }
        let has_precision = !take(&mut format, b".").is_empty();
        let precision = take(&mut format, b"0123456789*");
        let modifiers = take(&mut format, b"hlLqjzZt");
        let letter = format.split_off_first().copied();
        if precision == b"*" {
            uses.push(if letter == Some(b's') { Conversion::Precision } else { Conversion::Value });
        }
        let digit = |number: u64, digit: &u8| number.saturating_mul(10).saturating_add((digit & 15).into());
        uses.push(match letter {
            None | Some(b'%' | b'm') => continue,
            Some(b'n') => return Err(COUNT_CONVERSION),
            Some(b'$') => return Err("a format that numbers its arguments"),
            Some(b's') if modifiers.is_empty() => Conversion::String(
                (has_precision && precision != b"*").then(|| precision.iter().fold(0, digit)),
            ),
            Some(b's' | b'S') => return Err("printing a wide string"),
            Some(letter) if modifiers == b"L" && b"aAeEfFgG".contains(&letter) => Conversion::LongDouble,
            Some(_) => Conversion::Value,
        });
    }
    Ok(uses)
}

#[cfg(test)]
mod tests {
    use super::Conversion::{LongDouble, Precision, String, Value};
    use super::*;

    #[test]
    fn each_argument_gets_its_use() {
        let found = conversions(b"100%% %-*d %.*s %.4s %5.s %m %Lf %llu %s%");
        let expected = [
            Value,
            Value,
            Precision,
            String(None),
            String(Some(4)),
            String(Some(0)),
            LongDouble,
            Value,
            String(None),
        ];
        assert_eq!(found, Ok(expected.to_vec()));
        assert!(conversions(b"%5hn").is_err() && conversions(b"%2$s").is_err());
    }
}
