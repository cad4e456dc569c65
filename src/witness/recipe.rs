//! The commands that build a replay.
//!
//! Which flags a program needs depends on what it declares and on what it leaves undefined, and the compiler is the
//! judge of both. So each recipe is tried in a temporary folder. Nothing that is built there is run.

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::{Command, Stdio};
use std::{fs, io};

use frontend::{HEADERS, Input};

pub(super) const COMMON: [&str; 3] = ["-g", "-DQPROVER_REPLAY", "-I."];

/// A program may use `coin` and `bool` with no declaration, or have its own, which clash with those of a header.
pub(super) const PRELUDES: [&[&str]; 3] = [&["-include", "qprover.h"], &["-include", "stdbool.h"], &[]];

/// Code that the entry function cannot reach may name what nothing defines.
const LINKINGS: [&[&str]; 2] = [&[], &["-no-pie", "-z", "undefs"]];

pub(super) struct Recipe<'a> {
    input: &'a Input,
    prelude: &'static [&'static str],
    linking: &'static [&'static str],
    /// The headers of qprover's that the build reads.
    headers: Vec<&'static str>,
}

impl<'a> Recipe<'a> {
    /// The simplest recipe that builds the program with this text of a witness. If none does, this gives the first,
    /// with the compiler's error.
    pub(super) fn find(input: &'a Input, witness: &str) -> (Self, Option<String>) {
        let recipe = |prelude, linking| Self { input, prelude, linking, headers: vec![HEADERS[0].0] };
        let mut complaint = None;
        for (prelude, linking) in PRELUDES.into_iter().flat_map(|it| LINKINGS.map(|linking| (it, linking))) {
            match recipe(prelude, linking).attempt(witness) {
                Ok(headers) => return (Self { input, prelude, linking, headers }, None),
                Err(error) => _ = complaint.get_or_insert(error.to_string()),
            }
        }
        (recipe(PRELUDES[0], LINKINGS[0]), complaint)
    }

    /// Builds the replay, and gives the headers that were read.
    fn attempt(&self, witness: &str) -> io::Result<Vec<&'static str>> {
        let folder = tempfile::tempdir()?;
        let path = |name| folder.path().join(name);
        for (name, text) in HEADERS.into_iter().chain([("witness.c", witness)]) {
            fs::write(path(name), text)?;
        }
        let (mut log, mut steps) = (String::new(), self.steps(&path("witness.c")));
        steps.last_mut().expect("there is a step").extend(["-o".into(), path("replay").into()]);
        for step in steps {
            let mut command = Command::new("cc");
            command.env("LC_ALL", "C").args(["-w", "-H", "-I"]).arg(folder.path()).args(step);
            let output = command.stdin(Stdio::null()).output()?;
            log += &String::from_utf8_lossy(&output.stderr);
            if !output.status.success() {
                let error = log.lines().find(|line| line.contains("error: "));
                return Err(io::Error::other(error.unwrap_or("the compiler failed")));
            }
        }
        // `-H` gives a line for each header, but none for that of an `-include`.
        let is_read = |name: &&str| {
            self.prelude.contains(name) || log.lines().any(|line| Path::new(line).ends_with(name))
        };
        Ok(HEADERS.into_iter().map(|(name, _)| name).filter(is_read).collect())
    }

    /// The arguments of each call of `cc`.
    fn steps(&self, witness: &Path) -> Vec<Vec<OsString>> {
        let words = |words: &[&str]| words.iter().map(OsString::from).collect::<Vec<_>>();
        let (start, flags) = ([words(&COMMON), words(self.prelude)].concat(), flags(self.input));
        let sources: Vec<_> = self.input.files.iter().map(|source| operand(source)).collect();
        let link = |witness| [&start, &flags, &sources, &vec![witness], &words(self.linking)].map(Vec::clone);
        if flags.is_empty() && witness.extension().is_some_and(|it| it == "c") {
            return vec![link(operand(witness)).concat()];
        }
        // The program's macros and headers could clash with the witness's own names.
        let object = operand(&witness.with_added_extension("o"));
        let files = vec![operand(witness), "-o".into(), object.clone()];
        vec![[start.clone(), words(&["-x", "c", "-c"]), files].concat(), link(object).concat()]
    }

    /// How to build and run the replay, for the user to read.
    pub(super) fn instructions(&self, witness: &Path) -> String {
        let print = |&name: &&str| {
            let which = if name == HEADERS[0].0 { String::new() } else { format!(" {name}") };
            format!("`qprover --print-header{which} > {name}`")
        };
        let prints = self.headers.iter().map(print).collect::<Vec<_>>().join(" and ");
        let preface = match self.headers.len() {
            0 => String::new(),
            1 => format!("with the header from {prints}, "),
            _ => format!("with the headers from {prints}, "),
        };
        let builds: String = self.steps(witness).iter().map(|step| line("cc", step) + " && ").collect();
        format!("{preface}replay it by\n{builds}{}", line("./a.out", &self.input.entry.arguments))
    }
}

/// The preprocessor's flags, as they were when the run was found.
pub(super) fn flags(input: &Input) -> Vec<OsString> {
    let recorded = input.host_flags().unwrap_or_default();
    let folders = input.include_dirs.iter().flat_map(|folder| ["-I".into(), operand(folder)]);
    let headers = input.includes.iter().flat_map(|header| ["-include".into(), operand(header)]);
    let macros = input.defines.iter().flat_map(|define| ["-D".into(), define.into()]);
    folders.chain(recorded).chain(headers).chain(macros).collect()
}

/// The compiler would take a name that starts with `-` for a flag, and one with `@` for a list of flags.
pub(super) fn operand(path: &Path) -> OsString {
    let is_special = matches!(path.as_os_str().as_encoded_bytes(), [b'-' | b'@', ..]);
    Path::new(if is_special { "." } else { "" }).join(path).into()
}

/// A command, quoted for the shell.
pub(super) fn line(program: &str, arguments: &[OsString]) -> String {
    let word = |text: &OsStr| format!(" {}", shlex::try_quote(&text.to_string_lossy()).unwrap_or_default());
    arguments.iter().fold(program.to_owned(), |line, argument| line + &word(argument))
}
