//! The plot of a sweep: for each property, the bounds as a band along the first constant that is swept.
//! With no sweep, they go along the rounds.

use indexmap::IndexMap;

use super::chart::{self, Axis, Chart, Curve, MOST_CURVES};
use crate::outcome::{Answer, Findings};
use crate::request::{Request, Sweep};
use diagnostics::Diagnostic;

/// Positive values that differ by this factor get a logarithmic axis.
const WIDE_RANGE: f64 = 1e3;

/// The plot as SVG. Whether it can be drawn does not depend on the bounds, so that can be tried before the work.
pub(crate) fn render(request: &Request, findings: &Findings) -> Result<String, Diagnostic> {
    if findings.sweep.len() > 1 || !request.refines() {
        return Ok(Layout::new(&findings.sweep)?.render(findings));
    }
    let charts =
        findings.answers.iter().map(|answer| Chart { title: answer.task.text.clone(), ..rounds(answer) });
    Ok(chart::render(&charts.collect::<Vec<_>>()))
}

/// Where each setting of a sweep goes in its plot.
pub(super) struct Layout<'a> {
    /// The constant along the x axis.
    constant: &'a str,
    /// For each setting of the other constants that are swept, the values of x with the indices of their settings.
    curves: IndexMap<String, Vec<(f64, usize)>>,
}

impl<'a> Layout<'a> {
    pub(super) fn new(sweep: &'a Sweep) -> Result<Self, Diagnostic> {
        // The last setting has the last value of each sweep.
        let ends = sweep[0].iter().zip(sweep[sweep.len() - 1].iter());
        let swept: Vec<_> = ends.filter(|(first, last)| first != last).map(|((name, _), _)| name).collect();
        let Some((&constant, others)) = swept.split_first() else {
            return Err(Diagnostic::plain("--plot needs a sweep, or the rounds of `--engine game`")
                .hint("sweep a constant, as in `--const N=1:5`"));
        };
        let mut curves = IndexMap::<_, Vec<_>>::new();
        for (index, setting) in sweep.iter().enumerate() {
            let fixed = setting.iter().filter(|(name, _)| others.contains(name));
            let name = fixed.map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join(", ");
            let x = setting.iter().find(|&(name, _)| name == constant).and_then(|it| it.1.parse().ok());
            curves.entry(name).or_default().push((x.expect("a sweep is of decimals"), index));
        }
        if curves.len() > MOST_CURVES {
            let count = curves.len();
            return Err(Diagnostic::plain(format!(
                "--plot draws at most {MOST_CURVES} curves, and this has {count}"
            ))
            .hint("the first sweep is the x axis, so put the longest one first; or use --csv"));
        }
        Ok(Self { constant, curves })
    }

    pub(super) fn render(&self, findings: &Findings) -> String {
        chart::render(&findings.by_property().map(|answers| self.chart(answers)).collect::<Vec<_>>())
    }

    /// The `answers` are those of one property.
    fn chart(&self, answers: &[Answer]) -> Chart {
        let task = &answers[0].task;
        let threshold = task.level().filter(|&first| answers.iter().all(|it| it.task.level() == Some(first)));
        let curve = |(name, points): (&String, &Vec<(f64, usize)>)| Curve {
            name: name.clone(),
            points: points.iter().map(|&(x, setting)| (x, answers[setting].bounds)).collect(),
        };
        let curves: Vec<_> = self.curves.iter().map(curve).collect();
        let points = curves.iter().flat_map(|curve| &curve.points);
        let xs: Vec<_> = points.clone().map(|&(x, _)| x).collect();
        let ys: Vec<_> = points.flat_map(|(_, it)| [it.lower, it.upper]).chain(threshold).collect();
        let least = ys.iter().copied().fold(f64::INFINITY, f64::min);
        let is_wide = least > 0.0 && ys.iter().any(|y| y.is_finite() && y / least >= WIDE_RANGE);
        let quantity = task.scale.axis_title();
        Chart {
            title: task.name.as_ref().map_or(task.text.clone(), |name| format!("{name}: {}", task.text)),
            x: Axis::linear(self.constant, &xs),
            y: if is_wide { Axis::logarithmic(quantity, &ys) } else { Axis::linear(quantity, &ys) },
            curves,
            level: threshold.map(|it| (it, "threshold")),
        }
    }
}

/// The bounds of one result, round by round.
pub(crate) fn rounds(answer: &Answer) -> Chart {
    let task = &answer.task;
    let points: Vec<_> = (1..).map(f64::from).zip(answer.rounds.iter().map(|round| round.bounds)).collect();
    let threshold = task.level();
    let values: Vec<_> = points.iter().flat_map(|(_, it)| [it.lower, it.upper]).chain(threshold).collect();
    Chart {
        title: "The bounds, round by round".to_owned(),
        x: Axis::linear("round", &[1.0, points.len() as f64]),
        y: Axis::linear(task.scale.axis_title(), &values),
        curves: vec![Curve { name: String::new(), points }],
        level: threshold.map(|it| (it, "threshold")),
    }
}
