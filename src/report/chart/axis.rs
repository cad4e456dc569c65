//! Axes: a range that holds the data, with round numbers along it.

/// About how many steps a linear axis has.
const STEPS: f64 = 5.0;

/// The most steps on a logarithmic axis.
const MOST_DECADES: i32 = 7;

/// Values are clamped to this magnitude, so that their differences are finite.
const LARGEST: f64 = 1e300;

pub(crate) struct Axis {
    pub(super) title: String,
    is_logarithmic: bool,
    /// At least two, in ascending order. The outer two are the ends of the axis.
    pub(super) ticks: Vec<f64>,
}

impl Axis {
    /// Infinite values are left out. If the others are all whole, and more than 0 or 1, the ticks are too.
    pub(crate) fn linear(title: &str, values: &[f64]) -> Self {
        let (mut low, mut high) = extremes(values.iter().copied()).unwrap_or((0.0, 1.0));
        if high - low <= (1e-9 * high.abs()).max(1.0 / LARGEST) {
            (low, high) = if high.abs() < 1.0 / LARGEST { (0.0, 1.0) } else { (low.min(0.0), high.max(0.0)) };
        }
        let are_whole = high > 1.0 && values.iter().all(|value| value.fract() == 0.0);
        let rough = ((high - low) / STEPS).max(if are_whole { 1.0 } else { 0.0 });
        let exponent = rough.log10().floor() as i32;
        let factor = [1, 2, 5].into_iter().find(|&it| scaled(it, exponent) * 1.25 >= rough).unwrap_or(10);
        let step = scaled(factor, exponent);
        // A value that passes a tick by a rounding error is not worth another step.
        let multiples = (low / step + 1e-6).floor() as i64..=(high / step - 1e-6).ceil() as i64;
        let ticks = multiples.map(|multiple| scaled(multiple * factor, exponent)).collect();
        Self { title: title.to_owned(), is_logarithmic: false, ticks }
    }

    /// Values that are infinite or not positive are left out.
    pub(crate) fn logarithmic(title: &str, values: &[f64]) -> Self {
        let (low, high) = extremes(values.iter().copied().filter(|&it| it > 0.0)).unwrap_or((1.0, 1.0));
        let first = low.max(1.0 / LARGEST).log10().floor() as i32;
        let decades = (high.log10().ceil() as i32 - first).max(1);
        let stride = (decades - 1) / MOST_DECADES + 1;
        let exponents = (0..=(decades - 1) / stride + 1).map(|step| first + step * stride);
        let ticks = exponents.map(|exponent| scaled(1, exponent).min(f64::MAX)).collect();
        Self { title: title.to_owned(), is_logarithmic: true, ticks }
    }

    /// Where a value lies, from 0 to 1. What is beyond an end lies at that end.
    pub(super) fn place(&self, value: f64) -> f64 {
        let (low, high) = (self.ticks[0], self.ticks[self.ticks.len() - 1]);
        let scale = |value: f64| if self.is_logarithmic { value.log10() } else { value };
        (scale(value.clamp(low, high)) - scale(low)) / (scale(high) - scale(low))
    }
}

pub(super) fn label(tick: f64) -> String {
    if tick == 0.0 || (1e-4..1e7).contains(&tick.abs()) { tick.to_string() } else { format!("{tick:e}") }
}

fn extremes(values: impl Iterator<Item = f64>) -> Option<(f64, f64)> {
    let finite = values.filter(|it| it.is_finite()).map(|it| it.clamp(-LARGEST, LARGEST));
    finite.map(|it| (it, it)).reduce(|(low, high), (it, _)| (low.min(it), high.max(it)))
}

/// The double nearest to `digits * 10^exponent`, which prints as just those digits.
fn scaled(digits: i64, exponent: i32) -> f64 {
    format!("{digits}e{exponent}").parse().expect("a number")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: Axis) -> String {
        axis.ticks.into_iter().map(label).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round() {
        assert_eq!(labels(Axis::linear("", &[0.0, 0.30000000000000004])), "0 0.05 0.1 0.15 0.2 0.25 0.3");
        assert_eq!(labels(Axis::linear("", &[1.0, 3.0])), "1 2 3");
        assert_eq!(labels(Axis::linear("", &[-7.0, 12.0])), "-10 -5 0 5 10 15");
        assert_eq!(labels(Axis::logarithmic("", &[0.0, 3e-6, 0.002])), "1e-6 1e-5 0.0001 0.001 0.01");
    }

    #[test]
    fn every_value_has_a_place() {
        let values =
            [0.0, 5e-324, 1e-300, 1e-9, 1.0, 1.0 + 1e-15, 1.0 + 1e-8, -3.0, 1e18, f64::MAX, f64::MIN];
        for (a, b) in values.iter().flat_map(|&a| values.map(|b| (a, b))) {
            for axis in [Axis::linear("", &[a, b]), Axis::logarithmic("", &[a, b])] {
                assert!((2..=12).contains(&axis.ticks.len()), "{a} {b}: {:?}", axis.ticks);
                assert!(
                    [a, b, f64::INFINITY].iter().all(|&it| (0.0..=1.0).contains(&axis.place(it))),
                    "{a} {b}"
                );
            }
        }
    }
}
