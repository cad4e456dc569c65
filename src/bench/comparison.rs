//! The configurations compared: as tables, as CSV and as a cactus plot.

use std::collections::HashMap;

use anstyle::{AnsiColor, Style};
use games::Bounds;

use super::case::Case;
use super::plan::Plan;
use super::record::{Answer, Key, Outcome, Record};
use crate::format::{csv, decimal};
use crate::report::chart::{self, Axis, Chart, Curve, MOST_CURVES};
use crate::report::table::{Cell, lay_out};
use diagnostics::Diagnostic;

const BOLD: Style = Style::new().bold();

/// If the names of the configurations are longer than this together, their columns get numbers instead.
const WIDEST_HEADS: usize = 80;

const CSV_TITLES: [&str; 16] = [
    "program",
    "constants",
    "case",
    "configuration",
    "outcome",
    "seconds",
    "cpu_seconds",
    "mib",
    "property",
    "status",
    "lower",
    "upper",
    "exact",
    "states",
    "refinements",
    "predicates",
];

pub(super) struct Comparison<'a> {
    plan: &'a Plan,
    /// Each case, with its record under each configuration.
    rows: Vec<(&'a Case, Vec<Option<&'a Record>>)>,
}

impl<'a> Comparison<'a> {
    pub(super) fn new(plan: &'a Plan, records: &'a HashMap<Key, Record>) -> Self {
        let row = |case| plan.configurations.iter().map(|it| records.get(&plan.job(case, it).key)).collect();
        Self { plan, rows: plan.cases.iter().map(|case| (case, row(case))).collect() }
    }

    fn column(&self, index: usize) -> impl Iterator<Item = Option<&'a Record>> {
        self.rows.iter().map(move |(_, row)| row[index])
    }

    /// The penalised average runtime: the mean time, where a case that is not solved counts twice the limit.
    fn par2(&self, index: usize) -> f64 {
        let penalty = 2.0 * self.plan.timeout.as_secs_f64();
        self.column(index).map(|it| solving_time(it).unwrap_or(penalty)).sum::<f64>() / self.rows.len() as f64
    }

    /// The indices of the configurations, the best first.
    fn ranking(&self) -> Vec<usize> {
        let mut scores: Vec<_> = (0..self.plan.configurations.len()).map(|it| (self.par2(it), it)).collect();
        scores.sort_by(|a, b| a.0.total_cmp(&b.0));
        scores.into_iter().map(|(_, index)| index).collect()
    }

    pub(super) fn tables(&self) -> String {
        let names = || self.plan.configurations.iter().map(|it| it.name.clone());
        let by_number =
            names().count() > 1 && names().map(|name| name.len() + 2).sum::<usize>() > WIDEST_HEADS;
        let numbers: Vec<_> =
            (1..=names().count()).filter(|_| by_number).map(|it| format!("#{it}")).collect();
        let heads = if by_number { numbers.clone() } else { names().collect() };
        lay_out(&self.cases(heads)) + "\n" + &lay_out(&self.totals(&numbers))
    }

    fn cases(&self, heads: Vec<String>) -> Vec<Vec<Cell>> {
        let titles =
            ["Program", "Constants", "Property", "Result"].map(String::from).into_iter().chain(heads);
        let mut table = vec![titles.map(|title| (title, BOLD)).collect::<Vec<_>>()];
        for (case, row) in &self.rows {
            let least = least_time(row).filter(|_| row.len() > 1);
            let times = row.iter().map(|&record| match record.map(|it| (it.outcome, it.seconds)) {
                Some((Outcome::Solved, seconds)) => {
                    (format!("{seconds:.2}"), if Some(seconds) == least { BOLD } else { Style::new() })
                }
                Some((Outcome::Failed, _)) => ("failed".to_owned(), AnsiColor::Red.on_default()),
                other => (other.map_or("-", |it| it.0.name()).to_owned(), AnsiColor::Yellow.on_default()),
            });
            let result = answers(row).map(|it| best(&it)).collect::<Vec<_>>().join(" ");
            let labels = [case.program.clone(), case.constants.clone(), case.property.clone(), result];
            table.push(labels.into_iter().map(plain).chain(times).collect());
        }
        table
    }

    fn totals(&self, numbers: &[String]) -> Vec<Vec<Cell>> {
        let titles = ["", "Configuration", "Solved", "Unknown", "Timeout", "Memout", "Failed", "Not run"];
        let titles = titles.into_iter().chain(["Fastest", "PAR-2"]);
        let mut table = vec![titles.map(|title| (title.to_owned(), BOLD)).collect::<Vec<_>>()];
        let least: Vec<_> = self.rows.iter().map(|(_, row)| least_time(row)).collect();
        for index in self.ranking() {
            let count = |outcome| self.column(index).filter(|it| it.map(|it| it.outcome) == outcome).count();
            let others = Outcome::ALL[1..].iter().copied().map(Some).chain([None]).map(count);
            let times = self.column(index).map(solving_time).zip(&least);
            let fastest = times.filter(|(own, least)| own.is_some() && own == *least).count();
            let mut row = vec![
                numbers.get(index).cloned().unwrap_or_default(),
                self.plan.configurations[index].name.clone(),
                format!("{}/{}", count(Some(Outcome::Solved)), self.rows.len()),
            ];
            row.extend(others.map(|count| if count > 0 { count.to_string() } else { String::new() }));
            row.push(if self.plan.configurations.len() > 1 { fastest.to_string() } else { String::new() });
            row.push(format!("{:.2}", self.par2(index)));
            table.push(row.into_iter().map(plain).collect());
        }
        table
    }

    /// A line for each result of each job, in the order of the plan.
    pub(super) fn csv(&self) -> String {
        let mut table = vec![CSV_TITLES.map(String::from).to_vec()];
        for (case, row) in &self.rows {
            for (configuration, record) in self.plan.configurations.iter().zip(row) {
                let Some(record) = record else { continue };
                let labels = [&case.program, &case.constants, &case.property, &configuration.name];
                let mut job: Vec<_> = labels.into_iter().cloned().collect();
                job.push(record.outcome.name().to_owned());
                job.extend([record.seconds, record.cpu_seconds, record.mib as f64].map(|it| it.to_string()));
                table.extend(record.results.iter().map(|answer| [&job[..], &cells(answer)].concat()));
                if record.results.is_empty() {
                    job.resize(CSV_TITLES.len(), String::new());
                    table.push(job);
                }
            }
        }
        csv::table(table)
    }

    /// For each of the best configurations, a point (n, t) says that n cases took at most t each.
    pub(super) fn cactus(&self) -> String {
        let curve = |index: usize| {
            let mut times: Vec<_> = self.column(index).filter_map(solving_time).collect();
            times.sort_by(f64::total_cmp);
            let points = (1..).zip(times).map(|(n, it)| (f64::from(n), Bounds { lower: it, upper: it }));
            Curve { name: self.plan.configurations[index].name.clone(), points: points.collect() }
        };
        let curves: Vec<_> = self.ranking().into_iter().take(MOST_CURVES).map(curve).collect();
        let times: Vec<_> = curves.iter().flat_map(|it| &it.points).map(|(_, it)| it.upper).collect();
        let (cases, limit) = (self.rows.len(), self.plan.timeout.as_secs_f64());
        chart::render(&[Chart {
            title: format!("Cases solved of {cases}, within {limit} s each"),
            x: Axis::linear("cases solved", &[0.0, cases.max(2) as f64]),
            y: Axis::logarithmic("seconds for a case", &times),
            curves,
            level: None,
        }])
    }

    pub(super) fn contradictions(&self) -> Vec<Diagnostic> {
        let wrong = self.rows.iter().filter(|(_, row)| answers(row).any(|it| contradict(&it)));
        let message = |(case, _): &(&Case, _)| {
            Diagnostic::plain(format!("the configurations contradict each other on {}", case.title()))
                .hint("unless a header or qprover changed between the jobs, this is a bug in qprover; please report it")
        };
        wrong.map(message).collect()
    }
}

fn plain(text: String) -> Cell {
    (text, Style::new())
}

fn solving_time(record: Option<&Record>) -> Option<f64> {
    record.filter(|it| it.outcome == Outcome::Solved).map(|it| it.seconds)
}

fn least_time(row: &[Option<&Record>]) -> Option<f64> {
    row.iter().copied().filter_map(solving_time).reduce(f64::min)
}

/// For each property of a case, the answers of the configurations that gave one.
fn answers<'a>(row: &[Option<&'a Record>]) -> impl Iterator<Item = Vec<&'a Answer>> {
    let of = |index| row.iter().flatten().filter_map(|it| it.results.get::<usize>(index)).collect::<Vec<_>>();
    (0..).map(of).take_while(|answers| !answers.is_empty())
}

fn intersection(answers: &[&Answer]) -> Bounds {
    let all = answers.iter().map(|answer| answer.bounds());
    all.reduce(|a, b| Bounds { lower: a.lower.max(b.lower), upper: a.upper.min(b.upper) }).expect("an answer")
}

fn contradict(answers: &[&Answer]) -> bool {
    let Bounds { lower, upper } = intersection(answers);
    let says = |verdict| answers.iter().any(|answer| answer.verdict() == Some(verdict));
    lower > upper || says("holds") && says("violated")
}

/// All that the configurations have proved together.
fn best(answers: &[&Answer]) -> String {
    match (answers.iter().find_map(|answer| answer.verdict()), intersection(answers)) {
        _ if contradict(answers) => "contradictory".to_owned(),
        (Some(verdict), _) => verdict.to_owned(),
        (None, bounds) if bounds.lower < 0.0 => format!("[{}]", answers[0].digits().join(", ")),
        (None, bounds) => decimal::interval(bounds, 7),
    }
}

fn cells(answer: &Answer) -> [String; 8] {
    let ([lower, upper], stats) = (answer.digits(), &answer.stats);
    [
        answer.property.clone(),
        answer.status.clone(),
        lower.to_owned(),
        upper.to_owned(),
        answer.exact.clone().unwrap_or_default(),
        stats.states.to_string(),
        stats.refinements.to_string(),
        stats.predicates.to_string(),
    ]
}
