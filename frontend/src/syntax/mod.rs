//! C text to a syntax tree: preprocess, split into tokens, desugar, parse.
//!
//! lang-c rejects some of GNU C and silently misreads a little more, so the tokens are first rewritten into
//! forms that it reads rightly. Those that later phases must know:
//!
//! | source | tree |
//! | --- | --- |
//! | `a ?: b` | `a ? __qprover_same : b` |
//! | `__int128` | `long long long` |
//! | `__auto_type` | `__typeof__(__qprover_auto)` |
//! | `_Alignas(n)` | `__attribute__((aligned(n)))` |
//! | `_Alignof(e)` | `_Alignof(__attribute__((__qprover_object)) __typeof__(e))` |
//! | `__alignof__(T)` | `_Alignof(__attribute__((__qprover_preferred)) T)` |
//! | `[[gnu::packed]]` | `__attribute__((packed))` |
//! | `__real__ z`, `__imag__ z` | `*(__typeof__(__qprover_part)) z` |
//! | a label `l` that `__label__` declares | `l__N`, with a number of its own |
//! | `struct ATTRIBUTES s {...}` | `struct s {...} ATTRIBUTES` |
//! | `struct s {...}` under `#pragma pack(n)` | `struct s {...} __attribute__((__qprover_pack(n)))` |
//! | `__builtin_types_compatible_p(A, B)` | `__builtin_types_compatible_p(sizeof(A), sizeof(B))` |
//! | `&&label`, `goto *e;` | `__qprover_label_address(label)`, `__qprover_goto(e);` |
//! | `asm goto (...);` | `__qprover_asm_goto();` |
//!
//! Literals are ASCII, with no escapes but the simple, octal and hexadecimal ones of ISO C.

mod declarations;
mod desugar;
mod file;
mod foreign;
mod formula;
#[cfg(test)]
mod fuzz;
mod lex;
mod literal;
mod macros;
mod nesting;
mod nodes;
mod pragma;
mod preprocess;
mod prune;
#[cfg(test)]
mod tests;
mod tokens;

use std::path::PathBuf;
use std::thread;

use lang_c::ast::TranslationUnit;
use lang_c::driver::{Config, parse_preprocessed};

use crate::{Diagnostic, Input, Place, Target};
use declarations::Names;
pub use file::read_text;
pub(crate) use formula::parse_formula;
use lex::Origin;
pub use macros::names_before_brackets;
pub(crate) use macros::{defines, redefinition, written_words};
pub(crate) use nodes::{Member, unqualified};
pub(crate) use pragma::Linkage;
use preprocess::Preprocessor;
use tokens::{SyntaxError, Tokens};

/// Enough for lang-c at the deepest nesting that is let through. Just the pages that are touched cost memory.
const STACK_BYTES: usize = 1 << 30;

/// A parsed translation unit.
#[derive(Debug)]
pub(crate) struct Unit {
    /// Its spans are byte offsets for [`Unit::locate`].
    pub ast: TranslationUnit,
    pub linkage: Vec<Linkage>,
    pub target: Target,
    pub files: Vec<String>,
    system_files: std::collections::BTreeSet<u32>,
    /// The offset at which each source line starts, in ascending order.
    lines: Vec<(usize, Origin)>,
    names: Names,
    /// The `#define` and `#undef` lines, in order.
    macros: String,
    /// The file and the line of each of those.
    macro_lines: Vec<(u32, u32)>,
}

impl Unit {
    /// The file and line of an offset in a span.
    pub(crate) fn locate(&self, offset: usize) -> (&str, u32) {
        let origin = self.origin(offset);
        (&self.files[origin.file as usize], origin.line)
    }

    /// Whether an offset in a span is in a system header.
    pub(crate) fn is_system(&self, offset: usize) -> bool {
        self.system_files.contains(&self.origin(offset).file)
    }

    /// The name and the text of each macro with no parameters that a system header defines.
    pub(crate) fn system_macros(&self) -> impl Iterator<Item = (&str, &str)> {
        let lines = self.macros.lines().zip(&self.macro_lines);
        let system = lines.filter(|(_, (file, _))| self.system_files.contains(file));
        system.filter_map(|(line, _)| line.strip_prefix("#define ")?.split_once(' '))
    }

    fn origin(&self, offset: usize) -> Origin {
        let after = self.lines.partition_point(|&(start, _)| start <= offset);
        self.lines.get(after.saturating_sub(1)).map_or(Origin::START, |&(_, origin)| origin)
    }
}

/// Preprocesses and parses the files, in parallel. The error is that of the first file that has one.
pub(crate) fn read(input: &Input) -> Result<Vec<Unit>, Diagnostic> {
    read_files(&Preprocessor::new(input)?, &input.files)
}

/// The same for texts of qprover's own, each with a name for messages. `input` has no files.
pub(crate) fn read_supplied(input: &Input, texts: &[(&str, &str)]) -> Result<Vec<Unit>, Diagnostic> {
    let preprocessor = Preprocessor::new(input)?;
    let files: Result<Vec<_>, _> = texts.iter().map(|(name, text)| preprocessor.supply(name, text)).collect();
    read_files(&preprocessor, &files?)
}

fn read_files(preprocessor: &Preprocessor, files: &[PathBuf]) -> Result<Vec<Unit>, Diagnostic> {
    let mut units = Vec::new();
    for batch in files.chunks(thread::available_parallelism().map_or(4, |cores| 2 * cores.get())) {
        thread::scope(|scope| {
            let mut workers = Vec::new();
            for path in batch {
                let work = move || {
                    let setup = preprocessor.setup(path);
                    let text = preprocessor.run(path, &setup)?;
                    let mut unit = parse(&path.to_string_lossy(), &text, setup.compilation.target.clone())?;
                    foreign::check(&unit, &setup)?;
                    unit.target.architecture.rounding = macros::rounding(&unit);
                    unit.files.iter_mut().for_each(|file| preprocessor.shorten(file));
                    Ok(unit)
                };
                let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
                workers.push(worker.map_err(|error| unplaced(format!("cannot start a thread: {error}")))?);
            }
            for worker in workers {
                let unit: Result<Unit, Diagnostic> = worker.join().expect("parsing does not panic");
                units.push(unit?);
            }
            Ok(())
        })?;
    }
    Ok(units)
}

/// Parses text that needs no preprocessor. It may hold comments.
pub(crate) fn parse_text(name: &str, text: &str) -> Result<Unit, Diagnostic> {
    parse(name, text.as_bytes(), Target::default())
}

fn parse(name: &str, text: &[u8], target: Target) -> Result<Unit, Diagnostic> {
    let lex::Lexed { tokens, files, system_files, macros, macro_lines, pragmas } = lex::lex(name, text);
    let report = |error: SyntaxError| {
        let file = files[error.origin.file as usize].clone();
        Diagnostic::new(error.message, Place::Line { file, line: error.origin.line })
    };
    if let Some(error) = pragmas.refusal(target.architecture.big_endian) {
        return Err(report(error));
    }
    let mut tokens = Tokens::new(prune::unused_prototypes(tokens)).map_err(report)?;
    let names = desugar::desugar(&mut tokens, Names::default()).map_err(report)?;
    let (ast, lines) = parse_tokens(&tokens).map_err(report)?;
    Ok(Unit { ast, target, linkage: pragmas.linkage, files, system_files, lines, names, macros, macro_lines })
}

/// The tree, and the offset at which each source line starts.
fn parse_tokens(tokens: &Tokens) -> Result<(TranslationUnit, Vec<(usize, Origin)>), SyntaxError> {
    let (text, offsets) = tokens.render();
    match parse_preprocessed(&Config::with_gcc(), text) {
        Ok(parse) => {
            let mut lines: Vec<_> =
                offsets.into_iter().zip(tokens.iter().map(|token| token.origin)).collect();
            lines.dedup_by_key(|&mut (_, origin)| (origin.file, origin.line));
            Ok((parse.unit, lines))
        }
        Err(error) if error.offset >= error.source.trim_end().len() => {
            Err(tokens.error(tokens.len(), "syntax error: unexpected end of input"))
        }
        Err(error) => {
            let at = offsets.partition_point(|&start| start <= error.offset).saturating_sub(1);
            let found = tokens.text(at);
            let message = match [";", ")", "]"].iter().find(|closer| error.expected.contains(*closer)) {
                Some(closer) if !error.expected.contains("~") => {
                    format!("expected `{closer}` before `{found}`")
                }
                _ => format!("unexpected `{found}`"),
            };
            Err(tokens.error(at, format!("syntax error: {message}")))
        }
    }
}

fn unplaced(message: String) -> Diagnostic {
    Diagnostic::plain(message)
}
