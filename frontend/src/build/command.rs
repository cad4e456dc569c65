//! Splits a compiler's arguments into flags, each in its usual spelling and with its value.

use std::fmt;

use super::refusal;
use crate::Diagnostic;

/// The flags whose value is the rest of the word, or else the next word. One comes before any that it starts with.
const JOINED: &str = "-I -D -U -include-pch -include -imacros -iquote -isystem-after -isystem -idirafter -isysroot \
    -iprefix -iwithprefixbefore -iwithprefix -x -o -MF -MT -MQ -MJ -L -l -T";

/// The flags whose value follows `=`, or else is the next word.
const SEPARATE: &str = "-target -specs -u -e -z -G -Xlinker -Xassembler -aux-info -dumpbase -dumpbase-ext -dumpdir \
    --sysroot --std --param --serialize-diagnostics --gcc-toolchain";

/// gcc's long spellings.
const SYNONYMS: [(&str, &str); 27] = [
    ("--include-directory", "-I"),
    ("--define-macro", "-D"),
    ("--undefine-macro", "-U"),
    ("--include", "-include"),
    ("--imacros", "-imacros"),
    ("--include-directory-after", "-idirafter"),
    ("--include-prefix", "-iprefix"),
    ("--include-with-prefix", "-iwithprefix"),
    ("--include-with-prefix-after", "-iwithprefix"),
    ("--include-with-prefix-before", "-iwithprefixbefore"),
    ("--language", "-x"),
    ("--output", "-o"),
    ("--library-directory", "-L"),
    ("--target", "-target"),
    ("--specs", "-specs"),
    ("--no-standard-includes", "-nostdinc"),
    ("--ansi", "-ansi"),
    ("--trigraphs", "-trigraphs"),
    ("--optimize", "-O"),
    ("--compile", "-c"),
    ("--pipe", "-pipe"),
    ("--pedantic", "-pedantic"),
    ("--all-warnings", "-Wall"),
    ("--extra-warnings", "-Wextra"),
    ("--debug", "-g"),
    ("--signed-char", "-fsigned-char"),
    ("--unsigned-char", "-funsigned-char"),
];

/// What follows one of these is not for the compiler.
const SHELL_OPERATORS: [&str; 7] = ["&&", "||", ";", "|", ">", "2>", "2>&1"];

/// A flag of a command. One that takes no value apart from its own word, such as `-march=native`, has none.
#[derive(Clone, Debug)]
pub(super) struct Flag {
    pub(super) name: String,
    pub(super) value: Option<String>,
}

impl fmt::Display for Flag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        self.value.iter().try_for_each(|value| write!(f, " {value}"))
    }
}

/// The words of a command or of a response file, as a shell makes them.
pub(super) fn split(text: &str) -> Result<Vec<String>, Diagnostic> {
    shlex::split(text).ok_or_else(|| refusal("a command has an unclosed quotation", ""))
}

/// The flags in the order in which they take effect: those that are passed on to the preprocessor come last.
pub(super) fn flags(words: &[String]) -> Result<Vec<Flag>, Diagnostic> {
    let mut words = words.iter().map(String::as_str).take_while(|word| !SHELL_OPERATORS.contains(word));
    let (mut direct, mut passed_on) = (Vec::new(), Vec::new());
    while let Some(word) = words.next() {
        if let Some(list) = word.strip_prefix("-Wp,") {
            passed_on.extend(list.split(','));
        } else if matches!(word, "-Xpreprocessor" | "-Xclang") {
            passed_on.extend(words.next());
        } else {
            direct.extend(flag(word, &mut words)?);
        }
    }
    let mut words = passed_on.into_iter();
    while let Some(word) = words.next() {
        // Here these are followed by the file that they write.
        let word = if matches!(word, "-MD" | "-MMD") { "-MF" } else { word };
        direct.extend(flag(word, &mut words)?);
    }
    Ok(direct)
}

/// None if the word names an input.
fn flag<'w>(word: &str, rest: &mut impl Iterator<Item = &'w str>) -> Result<Option<Flag>, Diagnostic> {
    if word.starts_with(['$', '`', '@']) {
        let hint = "write out the flags that it stands for";
        return Err(refusal(format!("`{word}` is not expanded, since no command is run"), hint));
    } else if !word.starts_with('-') {
        return Ok(None);
    }
    let (head, tail) = word.split_once('=').map_or((word, None), |(head, tail)| (head, Some(tail)));
    let name = SYNONYMS.iter().find(|it| it.0 == head).map_or(head, |it| it.1);
    let is_in = |list: &str| list.split_whitespace().any(|it| it == name);
    let joined = JOINED.split_whitespace().find_map(|name| Some((name, word.strip_prefix(name)?)));
    let (name, value) = match joined.filter(|_| word != "-load") {
        Some((name, value)) => (name, Some(value).filter(|it| !it.is_empty())),
        None if is_in(JOINED) || is_in(SEPARATE) => (name, tail),
        None if name == head => return Ok(Some(Flag { name: word.into(), value: None })),
        None => return Ok(Some(Flag { name: format!("{name}{}", tail.unwrap_or("")), value: None })),
    };
    let value =
        value.or_else(|| rest.next()).ok_or_else(|| refusal(format!("`{word}` lacks its value"), ""))?;
    Ok(Some(match name {
        "--std" => Flag { name: format!("-std={value}"), value: None },
        _ => Flag { name: name.into(), value: Some(value.into()) },
    }))
}
