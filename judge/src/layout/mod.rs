//! Random structs, unions and constant expressions: qprover must find the sizes, the places, the types and the
//! values that a compiler does.
//!
//! The compiler may be for any target, since nothing that it makes is run. Each answer is the initial value of an
//! object, which is read out of the object file.

mod constants;
mod records;

use std::fmt::Write;
use std::io::{self, Error};
use std::process::Command;

use rand::SeedableRng;
use rand::rngs::SmallRng;

use crate::{Prover, Report, Verdict, native};

/// The builds of [`judge_targets`], one on each line.
const TARGETS: &str = include_str!("targets.txt");

const MOST_FAILED_CHECKS: usize = 8;

const PRELUDE: &str = "\
#include <float.h>
#include <limits.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
";

const SAME_BYTES: &str = "\
static int same(const void *object, const char *bytes, size_t size) {
    while (size--)
        if (((const char *)object)[size] != bytes[size]) return 0;
    return 1;
}
";

/// A compiler with its flags, and how qprover is told of them.
#[derive(Clone, Debug)]
pub struct Build {
    command: Vec<String>,
    /// For `--target`. With none, qprover gets the command in a compilation database.
    triple: Option<String>,
}

impl Build {
    /// Reads `COMMAND` or `TRIPLE: COMMAND`.
    pub fn new(text: &str) -> Self {
        let (triple, command) =
            text.split_once(": ").map_or((None, text), |(triple, it)| (Some(triple.into()), it));
        Self {
            command: command.split_whitespace().chain(["-ffreestanding"]).map(Into::into).collect(),
            triple,
        }
    }

    fn flags(&self, prover: &Prover) -> io::Result<Vec<String>> {
        let entries = serde_json::json!([{ "directory": ".", "file": "case.c", "arguments": self.command }]);
        let database = prover.write("database.json", entries.to_string())?;
        let target = self.triple.as_ref().map(|triple| format!("--target={triple}"));
        Ok(vec!["--wrapv".into(), target.unwrap_or(format!("--compile-commands={}", database.display()))])
    }

    /// The object file for the text.
    fn compile(&self, prover: &Prover, text: &str) -> io::Result<Vec<u8>> {
        let (source, object) = (prover.write("layout.c", text)?, prover.folder().join("layout.o"));
        let mut command = Command::new(&self.command[0]);
        // With this guard defined, gcc's <limits.h> needs no C library.
        command.arg("-D_LIBC_LIMITS_H_");
        native::output(command.args(&self.command[1..]).args(["-w", "-c", "-o"]).args([&object, &source]))?;
        std::fs::read(object)
    }

    /// The values of integer constant expressions, converted to `unsigned long long`.
    fn evaluate(&self, prover: &Prover, declarations: &str, numbers: &[String]) -> io::Result<Vec<u64>> {
        let bytes = |number: &String| -> String {
            let shift = |byte| format!("(unsigned long long)({number}){} & 255,", " >> 8".repeat(byte));
            (0..8).map(shift).collect()
        };
        let table: String = numbers.iter().map(bytes).collect();
        let text =
            format!("{PRELUDE}{declarations}unsigned char numbers[] = {{'@', 'n', 'u', 'm', '@', {table}}};");
        let object = self.compile(prover, &text)?;
        let table = object[find(&object, "@num@")? + 5..].as_chunks().0;
        Ok(table.iter().take(numbers.len()).map(|&bytes| u64::from_le_bytes(bytes)).collect())
    }
}

fn find(object: &[u8], mark: &str) -> io::Result<usize> {
    let found = object.windows(mark.len()).position(|it| it == mark.as_bytes());
    found.ok_or_else(|| Error::other(format!("the object file lacks `{mark}`")))
}

/// What a compiler is asked.
#[derive(Default)]
struct Questions {
    declarations: String,
    /// Integer constant expressions.
    numbers: Vec<String>,
    /// Each is a type, the name of a bit-field in it, and a value for that.
    images: Vec<(String, String, u64)>,
}

impl Questions {
    /// A program that returns 0 if it finds the compiler's answers, and else 1 with `line` where it does not.
    fn with_answers(mut self, prover: &Prover, build: &Build) -> io::Result<String> {
        let asked = self.numbers.len();
        for (index, (ty, member, value)) in self.images.iter().enumerate() {
            let initial = format!("{{\"@{index:05}@\", {{.{member} = {value}ull}}}}");
            let _ = writeln!(
                self.declarations,
                "struct image{index} {{ char mark[8]; {ty} it; }} o{index} = {initial};"
            );
            self.numbers.extend([format!("offsetof(struct image{index}, it)"), format!("sizeof({ty})")]);
        }
        let answers = build.evaluate(prover, &self.declarations, &self.numbers)?;
        let object = build.compile(prover, &format!("{PRELUDE}{}", self.declarations))?;
        let mut checks = String::new();
        for (number, answer) in self.numbers.iter().zip(&answers) {
            let _ = writeln!(checks, "    CHECK((unsigned long long)({number}) == {answer}ull);");
        }
        for (index, ((ty, member, value), place)) in
            self.images.iter().zip(answers[asked..].chunks(2)).enumerate()
        {
            let bytes =
                &object[find(&object, &format!("@{index:05}@"))? + place[0] as usize..][..place[1] as usize];
            let text: String = bytes.iter().map(|byte| format!("\\{byte:o}")).collect();
            let same = |object: &str| format!("same(&{object}, \"{text}\", sizeof({ty}))");
            let (initial, assigned) = (same(&format!("o{index}.it")), same("it"));
            let _ = writeln!(
                checks,
                "    {{ static {ty} it; it.{member} = {value}ull; CHECK({initial} && {assigned}); }}"
            );
        }
        let check = "long line;\n#define CHECK(fact) if (!(fact)) return line = __LINE__, 1\n";
        Ok(format!(
            "{PRELUDE}{}{SAME_BYTES}{check}int main(void) {{\n{checks}    return 0;\n}}\n",
            self.declarations
        ))
    }
}

/// Judges `count` programs of several records and expressions each, from the seed `first` on.
pub fn judge(prover: &Prover, build: &Build, first: u64, count: usize) -> io::Result<Report> {
    let mut report = Report::default();
    judge_into(&mut report, prover, build, first, count).map(|()| report)
}

/// The same for each of many targets and flags. It needs their compilers.
pub fn judge_targets(prover: &Prover, first: u64, count: usize) -> io::Result<Report> {
    let mut report = Report::default();
    let builds = TARGETS.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    for (build, first) in builds.zip((first..).step_by(count.max(1))) {
        judge_into(&mut report, prover, &Build::new(build), first, count)?;
    }
    Ok(report)
}

fn judge_into(
    report: &mut Report,
    prover: &Prover,
    build: &Build,
    first: u64,
    count: usize,
) -> io::Result<()> {
    let sizes = build.evaluate(prover, "", &records::INTEGERS.map(|name| format!("sizeof({name})")))?;
    let flags = build.flags(prover)?;
    for seed in (first..).take(count) {
        let (mut questions, mut rng) = (Questions::default(), SmallRng::seed_from_u64(seed));
        records::ask(&mut questions, &mut rng, &sizes);
        constants::ask(&mut questions, &mut rng, sizes[sizes.len() - 1]);
        if seed == first {
            constants::ask_of_headers(&mut questions);
        }
        let text = format!("// {}\n{}", build.command.join(" "), questions.with_answers(prover, build)?);
        let before = report.findings.len();
        prover.prove(format!("layout_{seed}"), &text, &flags, "exit_status == 0", report)?;
        if let Some(finding) = report.findings.get_mut(before).filter(|it| it.verdict == Verdict::Wrong) {
            finding.reason += &failed_checks(prover, &text, &flags)?;
        }
    }
    Ok(())
}

/// The first lines of the program at which qprover differs from the compiler.
fn failed_checks(prover: &Prover, text: &str, flags: &[String]) -> io::Result<String> {
    let flags = [flags, &["--exact".into()]].concat();
    let (mut lines, mut failed) = (text.lines().collect::<Vec<_>>(), String::new());
    for _ in 0..MOST_FAILED_CHECKS {
        let document = prover
            .ask(&prover.write("case.c", lines.join("\n"))?, &flags, &["Emax line"], prover.seconds)?
            .ok();
        let line = document.and_then(|document| document.results[0].exact.as_ref()?.parse::<usize>().ok());
        let Some(line) = line.and_then(|line| lines.get_mut(line.checked_sub(1)?)) else { break };
        let _ = write!(failed, "\n    it fails {}", std::mem::take(line).trim());
    }
    Ok(failed)
}
