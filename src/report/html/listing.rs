//! The source, with a mark on each line that the rest of the page links to.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use maud::{Markup, html};

use crate::report::source::Source;

/// So many lines are shown on each side of a marked one.
const CONTEXT: u32 = 3;
/// In a longer file, the lines that are far from every mark are folded.
const MOST_UNFOLDED: usize = 80;
/// Fewer lines in a row are not worth folding.
const FEWEST_FOLDED: usize = 4;
/// In a longer file, they are left out instead.
const MOST_LINES: usize = 10_000;

/// Why a line matters. Of several marks, the first gives it its colour.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Mark {
    Warning,
    Adversary,
    Step,
    Predicate,
    Assumption,
    Note,
}

impl Mark {
    fn name(self) -> &'static str {
        match self {
            Self::Warning => "warning",
            Self::Adversary => "adversary",
            Self::Step => "run",
            Self::Predicate => "predicate",
            Self::Assumption => "assumption",
            Self::Note => "note",
        }
    }
}

type Marks = BTreeMap<u32, BTreeSet<Mark>>;

pub(super) struct Listing {
    source: Source,
    files: IndexMap<String, Marks>,
    /// How many of the first files are the program's own. Of the others, such as system headers, just excerpts are given.
    own: usize,
}

impl Listing {
    pub(super) fn new(files: impl Iterator<Item = String>) -> Self {
        let files: IndexMap<_, _> = files.map(|file| (file, Marks::new())).collect();
        Self { source: Source::default(), own: files.len(), files }
    }

    /// Marks a line, and gives its name as a link to it.
    pub(super) fn link(&mut self, (file, line): (&str, u32), mark: Mark) -> Markup {
        let target = self.source.line(file, line).map(|_| {
            let entry = self.files.entry(file.to_owned());
            let index = entry.index();
            entry.or_default().entry(line).or_default().insert(mark);
            format!("#line-{index}-{line}")
        });
        html! { a href=[target] { (file) ":" (line) } }
    }

    pub(super) fn quote(&mut self, (file, line): (&str, u32)) -> &str {
        self.source.line(file, line).unwrap_or_default().trim()
    }

    pub(super) fn render(&mut self) -> Markup {
        html! {
            section {
                h2 { "Source" }
                @for (index, (file, marks)) in self.files.iter().enumerate() {
                    h3 { (file) }
                    div.listing { (lines(index, self.source.lines(file), marks, index < self.own)) }
                }
            }
        }
    }
}

fn lines(file: usize, lines: &[String], marks: &Marks, is_own: bool) -> Markup {
    let is_short = is_own && lines.len() <= MOST_UNFOLDED;
    let is_near =
        |line: u32| is_short || marks.range(line.saturating_sub(CONTEXT)..=line + CONTEXT).next().is_some();
    let numbered: Vec<(u32, &String)> = (1..).zip(lines).collect();
    let show = |chunk: &[(u32, &String)]| {
        html! {
            @for &(number, text) in chunk {
                @if let Some(marks) = marks.get(&number) {
                    @let names: Vec<_> = marks.iter().map(|mark| mark.name()).collect();
                    div id={ "line-" (file) "-" (number) } class=(names[0]) {
                        i { (number) } (text) b { (names.join(", ")) }
                    }
                } @else {
                    div { i { (number) } (text) }
                }
            }
        }
    };
    html! {
        @for chunk in numbered.chunk_by(|a, b| is_near(a.0) == is_near(b.0)) {
            @let range = format!("lines {} to {}", chunk[0].0, chunk[chunk.len() - 1].0);
            @if is_near(chunk[0].0) || chunk.len() < FEWEST_FOLDED {
                (show(chunk))
            } @else if is_own && lines.len() <= MOST_LINES {
                details { summary.aside { (range) } (show(chunk)) }
            } @else {
                p.aside { (range) " are left out" }
            }
        }
    }
}
