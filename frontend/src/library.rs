//! The models of the C library, which are written in C.
//!
//! A model is parsed without the preprocessor, so it has no directives, and a comment is a whole line that
//! starts with `//`. A function's name is on the first line of its definition, which is not indented.
//! An external variable is defined on one line.
//!
//! What C cannot say, a model says with these calls, which it declares. Each name starts with `__qprover_`.
//!
//! | call | meaning |
//! | --- | --- |
//! | `size_t room(p)` | the bytes from `p` to the end of its object |
//! | `void *aligned(alignment, size)` | as `malloc`, with that alignment |
//! | `char **environment()` | the strings that `--env` gives, and then null |
//! | `readable(p, size)`, `writable(p, size)` | undefined behaviour unless those bytes are |
//! | `string(p, most)` | the same unless `p` can be read up to a zero, or for `most` bytes |
//! | `format(text, va_list)` | the same for the strings that `vprintf` would read |
//! | `ub()`, `killed()`, `abort()` | the run stops in that way |
//! | `long result()`, `errno()` | the adversary picks the result of the call, or sets `errno` |
//! | `long count(most)` | it picks a result from -1 to `most` |
//! | `fill(argument, p, count, most)` | it picks `count` bytes at `p`, of at most `most`, for the argument with that index |
//! | `long unmodelled("what")` | a value that is not modelled |
//! | `give_up("what")` | anything may follow |
//! | `assumption("what")` | the output lists this, if a run can get here |

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

macro_rules! files {
    ($($name:literal),* $(,)?) => {
        &[$((concat!("<library>/", $name), include_str!(concat!("../library/", $name)))),*]
    };
}

const FILES: &[(&str, &str)] = files![
    "atexit.c",
    "byte_order.c",
    "compare.c",
    "ctype.c",
    "ctype_tables.c",
    "exit.c",
    "getopt.c",
    "inet.c",
    "integer.c",
    "memory.c",
    "netdb.c",
    "output.c",
    "random.c",
    "search.c",
    "signal.c",
    "sort.c",
    "sprintf.c",
    "sscanf.c",
    "strerror.c",
    "string.c",
    "strtol.c",
];

/// The text of each of [`FILES`], with its comments left blank.
static CODE: LazyLock<Vec<String>> = LazyLock::new(|| {
    let blank = |line: &'static str| if line.trim_start().starts_with("//") { "\n" } else { line };
    FILES.iter().map(|(_, text)| text.split_inclusive('\n').map(blank).collect()).collect()
});

/// Which of [`FILES`] defines each external name.
static INDEX: LazyLock<FxHashMap<&str, usize>> = LazyLock::new(|| {
    let names = |(file, (_, text)): (usize, &(_, &'static str))| {
        text.lines().filter_map(external_definition).map(move |name| (name, file))
    };
    FILES.iter().enumerate().flat_map(names).collect()
});

/// The name and the text of the model file that defines `name`.
pub(crate) fn file_defining(name: &str) -> Option<(&'static str, &'static str)> {
    INDEX.get(name).map(|&file| (FILES[file].0, CODE[file].as_str()))
}

/// The external name whose definition starts on this line.
fn external_definition(line: &str) -> Option<&str> {
    let first_word = line.split(' ').next()?;
    if !line.starts_with(char::is_alphabetic) || matches!(first_word, "static" | "typedef" | "enum") {
        return None;
    }
    let (declarator, rest) = line.split_at(line.find(['(', '[', '=', ';', '{'])?);
    let is_prototype = rest.starts_with('(') && line.ends_with(';');
    (!is_prototype && !rest.starts_with('{')).then_some(declarator.trim_end().rsplit([' ', '*']).next()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_external_definitions_alone() {
        assert_eq!(file_defining("strlen").unwrap().0, "<library>/string.c");
        assert_eq!(file_defining("strcpy").unwrap().0, "<library>/string.c");
        assert_eq!(file_defining("__ctype_b_loc").unwrap().0, "<library>/ctype_tables.c");
        assert_eq!(file_defining("optind").unwrap().0, "<library>/getopt.c");
        assert_eq!(file_defining("in6addr_any").unwrap().0, "<library>/inet.c");
        for declared_or_static in ["option", "size_t", "malloc", "memcpy", "exit", "length", "format"] {
            assert_eq!(file_defining(declared_or_static), None);
        }
    }

    #[test]
    fn no_function_has_two_models() {
        let definitions = FILES.iter().flat_map(|(_, text)| text.lines().filter_map(external_definition));
        let mut seen = rustc_hash::FxHashSet::default();
        assert_eq!(definitions.filter(|&name| !seen.insert(name)).collect::<Vec<_>>(), [""; 0]);
    }

    /// A model is read when it is first needed, by when `errno` may be a variable with no address.
    #[test]
    fn no_model_keeps_the_address_of_errno() {
        for ((name, _), code) in FILES.iter().zip(CODE.iter()) {
            assert_eq!(
                code.matches("__errno_location(").count(),
                code.matches("*__errno_location(").count(),
                "{name}"
            );
        }
    }

    #[test]
    fn every_model_parses_without_the_preprocessor() {
        for ((name, _), code) in FILES.iter().zip(CODE.iter()) {
            let parsed =
                lang_c::driver::parse_preprocessed(&lang_c::driver::Config::with_gcc(), code.clone());
            assert!(parsed.is_ok(), "{name}: {}", parsed.unwrap_err());
        }
    }
}
