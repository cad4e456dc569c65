//! The adversary's pick of a floating-point value, as a pick among intervals that cover all values.
//!
//! Interval arithmetic then decides most tests, and player 1 the others. A test that is decided has that outcome for
//! every value in the interval, so the adversary can really bring it about.

use std::ops::RangeInclusive;

use frontend::cfg::{Kind, Real, Width, mask};

use super::{Branching, Interpreter, Pause, Value};

/// The encodings of values that have one sign, and are all finite, all NaN or one infinity.
pub(crate) type RealInterval = RangeInclusive<u64>;

/// For each sign: 0, the other finite values, infinity, and NaN.
fn first_intervals(width: Width) -> Vec<RealInterval> {
    let infinity = if width == 32 { f32::INFINITY.to_bits().into() } else { f64::INFINITY.to_bits() };
    let sign = 1 << (width - 1);
    let magnitudes = [0..=0, 1..=infinity - 1, infinity..=infinity, infinity + 1..=mask(width - 1) as u64];
    [0, sign]
        .into_iter()
        .flat_map(|sign| magnitudes.clone().map(|it| it.start() | sign..=it.end() | sign))
        .collect()
}

impl Interpreter<'_> {
    /// Whether the current step, which picks any value, sets a `float` or a `double`.
    pub(super) fn picks_real(&self, width: Width) -> bool {
        let kind = |var| self.program.variable(self.state.frame().function, var).kind;
        matches!(width, 32 | 64) && self.current_step().result().map(kind) == Some(Kind::Float)
    }

    /// The interval, and the encoding of one of its values. None unless such picks are among intervals.
    pub(super) fn pick_interval(&mut self, width: Width) -> Result<Option<[Value; 2]>, Pause> {
        self.feedback.has_real_choice = true;
        let site = self.site();
        let Some(all) = &mut self.precision.real_intervals else { return Ok(None) };
        let intervals = all.entry(site).or_insert_with(|| first_intervals(width));
        let answer = self.block.answer.take().flatten();
        let interval =
            &intervals[answer.ok_or(Pause::Branching(Branching::Ndet(intervals.len() as u32)))? as usize];
        let real = Real::between([*interval.start(), *interval.end()], width);
        Ok(Some([Value::Term(self.terms.of_real(&real)), Value::Known(*interval.start())]))
    }
}
