//! What the front end is asked for: which program, and what to watch in it.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use dashu::rational::RBig;
use ltl::Acceptance;

use crate::target::Overflow;
use crate::{Compilation, Diagnostic, Target};

/// The C program to read.
#[derive(Clone, Debug, Default)]
pub struct Input {
    /// The translation units.
    pub files: Vec<PathBuf>,
    /// As for `cc -I`.
    pub include_dirs: Vec<PathBuf>,
    /// As for `cc -D`: `NAME` or `NAME=VALUE`.
    pub defines: Vec<String>,
    /// As for `cc -include`.
    pub includes: Vec<PathBuf>,
    /// How a build compiles each file that it knows. The fields above override that.
    pub compilations: BTreeMap<PathBuf, Compilation>,
    /// What the other files are compiled for. If overflow wraps in it, it does in all.
    pub target: Target,
    /// How a run starts.
    pub entry: Entry,
}

impl Input {
    pub(crate) fn compilation(&self, file: &Path) -> Compilation {
        let mut compilation =
            self.compilations.get(file).cloned().unwrap_or_else(|| Compilation::of(self.target.clone()));
        if self.target.dialect.overflow == Overflow::Wraps {
            compilation.target = compilation.target.wrapping();
        }
        compilation
    }

    /// Whether the two have the same translation units.
    pub(crate) fn compiles_as(&self, other: &Self) -> bool {
        (&self.files, &self.include_dirs, &self.defines, &self.includes, &self.compilations, &self.target)
            == (
                &other.files,
                &other.include_dirs,
                &other.defines,
                &other.includes,
                &other.compilations,
                &other.target,
            )
    }

    /// The flags, apart from those of the fields, with which one call of `cc` builds the program that is checked.
    /// The error says why there are none.
    pub fn host_flags(&self) -> Result<Vec<OsString>, Diagnostic> {
        let refuse = |message: String| Err(Diagnostic::plain(message));
        let mut compilations = self.files.iter().map(|file| self.compilation(file));
        let Some(first) = compilations.next() else { return Ok(Vec::new()) };
        if !first.target.platform.is_host() {
            return refuse(format!("the program is for {}, which is not this host", first.target));
        } else if compilations.any(|other| other.target != first.target) {
            return refuse("the build gives its files flags that differ in what they make of C".into());
        }
        Ok(first.host_flags())
    }
}

/// The call with which a run starts.
#[derive(Clone, Debug, Default)]
pub struct Entry {
    /// The function, if not `main`.
    pub function: Option<String>,
    /// `argv[0]`, if not `a.out`.
    pub name: Option<OsString>,
    /// The words of `argv` after the program's name.
    pub arguments: Vec<OsString>,
    /// The environment, as `NAME=VALUE`.
    pub environment: Vec<String>,
}

/// The part of a property that is compiled into the program, so that engines need no notion of one.
///
/// A formula is the text of a C expression without side effects, which may also hold labels (`"end"`,
/// `@name`), `function::local` and `exit_status`. A run stops in [`Stop::Goal`](crate::cfg::Stop::Goal)
/// when `target` is observed to hold, and otherwise in [`Stop::Miss`](crate::cfg::Stop::Miss) when `stay`
/// is observed not to, when the deadline has passed, or when the program stops.
#[derive(Clone, Debug, Default)]
pub struct Monitor {
    /// The formula to reach. With none, no run reaches the goal.
    pub target: Option<String>,
    /// Whether the target is that the formula is false, as for `G`.
    pub negated: bool,
    /// Whether the target counts just where `"end"` holds too, as in the short forms.
    pub at_end: bool,
    /// Whether it matters how the program stops short of the target. If so, that is a
    /// [`Stop::Reason`](crate::cfg::Stop::Reason).
    pub stop_reasons: bool,
    /// Whether the target just steers refinement, so that a name in it may stand for several variables.
    pub is_hint: bool,
    /// The left side of `U`.
    pub stay: Option<String>,
    /// The bound of `F<=k`.
    pub deadline: Option<Deadline>,
    /// What [`Op::Earn`](crate::cfg::Op::Earn) counts.
    pub earnings: Earnings,
    /// If there is one, it says where a run reaches the goal or misses it.
    pub automaton: Option<Automaton>,
}

/// A deterministic automaton that reads each observation. It starts in the state 0.
#[derive(Clone, Debug)]
pub struct Automaton {
    /// The formulas that it tests.
    pub atoms: Vec<String>,
    /// What it does where the run goes on.
    pub step: Move,
    /// What it does where the run stops.
    pub stop: Move,
    /// If there is one, a run that is observed infinitely often counts as reaching the goal if this accepts the marks
    /// of its moves. Without one, no run that goes on for ever does.
    pub acceptance: Option<Acceptance>,
}

impl Automaton {
    /// Its marks are below this. The monitor's pass adds some of its own.
    pub const MOST_MARKS: usize = 28;
}

/// What an [`Automaton`] does, as a decision tree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Move {
    /// The first move if the test fails, and else the second.
    If(Test, Box<[Move; 2]>),
    /// It goes to this state. The marks are there if it has an [acceptance condition](Automaton::acceptance).
    Go(u32, Option<Marking>),
    /// The run stops in the goal.
    Reach,
    /// The run stops in a miss.
    Miss,
}

/// What a [`Move`] means to a run that never ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Marking {
    /// Its marks, with a bit for each.
    pub marks: u32,
    /// Whether the run counts as reaching the goal if this is its last move.
    pub accepts_if_last: bool,
}

/// What a [`Move`] depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Test {
    /// Whether the atom with this index holds.
    Atom(usize),
    /// Whether the automaton's state is below this.
    StateBelow(u32),
}

/// A limit on a reward.
#[derive(Clone, Debug)]
pub struct Deadline {
    /// The reward's name, or none for the default reward.
    pub reward: Option<String>,
    /// The most that a run may earn.
    pub limit: RBig,
}

/// What a run earns.
#[derive(Clone, Debug, Default)]
pub enum Earnings {
    /// Nothing.
    #[default]
    Nothing,
    /// The named reward, or the default one.
    Reward(Option<String>),
    /// The value of this integer formula, once, when `"end"` becomes true.
    FinalValue(String),
}
