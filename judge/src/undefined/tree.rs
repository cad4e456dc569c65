//! The runs of a program, as its builds with the sanitizers take them.

use std::fmt::Write;
use std::io::{self, Error};
use std::process::Command;

use super::generate::{HEADERS, Program};
use crate::{Prover, native};

const HARNESS: &str = include_str!("harness.c");

const LEVELS: [&str; 2] = ["-O0", "-O2"];

/// gcc defines a signed `<<` that overflows, so `shift-base` is not among them.
const SANITIZERS: &str = "-fsanitize=address,pointer-subtract,bounds,null,shift-exponent,\
    integer-divide-by-zero,signed-integer-overflow,float-cast-overflow";

const DECLARATIONS: &str = "\
#define _exit exit_at_once
#define for(...) for (__VA_ARGS__) if (turn()) {} else
#define while(...) while (turn(), __VA_ARGS__)
#define goto if (turn()) {} else goto
_Bool coin(double);
int uniform(int), ndet(int), turn(void);
void reward(double), reach_error(void), exit_at_once(int);
extern unsigned sum;
";

/// How a run stops, or that it does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ending {
    End { status: u32, sum: u32 },
    Error,
    Abort,
    Killed,
    Hang,
    Undefined,
}

/// What one build does on one outcome of the choices.
#[derive(Clone, Copy, Debug)]
pub(super) struct Run {
    pub(super) ending: Ending,
    /// Whether a signed overflow came first.
    pub(super) overflowed: bool,
}

/// A leaf has a run of each build.
pub(super) type Tree = crate::tree::Tree<Vec<Run>>;

/// The tree of each program. All are compiled together, once for each level of optimisation.
pub(super) fn explore(prover: &Prover, programs: &[Program]) -> io::Result<Vec<Tree>> {
    let harness = prover.folder().join("harness.o");
    if !harness.exists() {
        let source = prover.write("harness.c", HARNESS)?;
        native::output(Command::new("cc").args(["-w", "-O1", "-c", "-o"]).args([&harness, &source]))?;
    }
    let mut text: String = HEADERS.iter().map(|(header, _)| format!("#include <{header}>\n")).collect();
    text += DECLARATIONS;
    for (index, program) in programs.iter().enumerate() {
        let _ = writeln!(text, "#define main main{index}\n{}#undef main", program.definitions);
    }
    let mains: String = (0..programs.len()).map(|index| format!("main{index}, ")).collect();
    let source = prover.write("batch.c", format!("{text}int (*const programs[])(void) = {{{mains}0}};\n"))?;

    let [first, second] = LEVELS.map(|level| -> io::Result<Vec<Tree>> {
        let (mut cc, binary) = (Command::new("cc"), source.with_extension(""));
        cc.args(["-std=gnu17", "-w", "-fno-strict-aliasing", level, SANITIZERS]);
        // The sanitizers see a call of the library just if it stays a call.
        cc.args(["-fno-builtin", "-U_FORTIFY_SOURCE", "-o"]);
        native::output(cc.args([&binary, &source, &harness]).arg("-lm"))?;
        let output = native::output(Command::new(binary).env_clear())?;
        let mut lines = output.lines();
        let trees: Option<_> = programs.iter().map(|_| Tree::read(&mut lines, &read_run)).collect();
        trees.ok_or_else(|| Error::other("the harness could not finish a run"))
    });
    let trees: Option<_> = first?.into_iter().zip(second?).map(|(one, other)| one.merge(other)).collect();
    trees.ok_or_else(|| Error::other("two builds of a program make different choices"))
}

fn read_run(kind: &str, numbers: &[u32]) -> Option<Vec<Run>> {
    let ending = match (kind, numbers) {
        ("end", &[status, sum, _]) => Ending::End { status, sum },
        ("error", _) => Ending::Error,
        ("abort", _) => Ending::Abort,
        ("killed", _) => Ending::Killed,
        ("hang", _) => Ending::Hang,
        ("undefined", _) => Ending::Undefined,
        _ => return None,
    };
    Some(vec![Run { ending, overflowed: numbers.last() == Some(&1) }])
}

impl Tree {
    /// A run is undefined if either build says so, since an optimiser may remove the operation.
    fn merge(self, other: Self) -> Option<Self> {
        match (self, other) {
            (leaf @ Self::Leaf(_), _) | (_, leaf @ Self::Leaf(_))
                if leaf.runs().iter().any(|run| run.ending == Ending::Undefined) =>
            {
                Some(leaf)
            }
            (Self::Leaf(one), Self::Leaf(other)) => {
                let overflowed = one.iter().chain(&other).any(|run| run.overflowed);
                Some(Self::Leaf(one.iter().chain(&other).map(|&run| Run { overflowed, ..run }).collect()))
            }
            (Self::Chance(one), Self::Chance(other)) => {
                let merge = |((weight, one), (_, other)): ((_, Self), _)| Some((weight, one.merge(other)?));
                one.into_iter().zip(other).map(merge).collect::<Option<_>>().map(Self::Chance)
            }
            (Self::Adversary(one), Self::Adversary(other)) => {
                let merged = one.into_iter().zip(other).map(|(one, other)| one.merge(other));
                merged.collect::<Option<_>>().map(Self::Adversary)
            }
            _ => None,
        }
    }

    pub(super) fn runs(&self) -> Vec<Run> {
        match self {
            Self::Chance(branches) => branches.iter().flat_map(|(_, tree)| tree.runs()).collect(),
            Self::Adversary(branches) => branches.iter().flat_map(Self::runs).collect(),
            Self::Leaf(runs) => runs.clone(),
        }
    }

    pub(super) fn has_undefined(&self) -> bool {
        self.runs().iter().any(|run| run.ending == Ending::Undefined || run.overflowed)
    }
}
