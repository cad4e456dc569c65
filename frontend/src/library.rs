//! The models of the C library, which are written in C.
//!
//! A model is parsed without the preprocessor, so it has no directives, and a comment is a whole line that
//! starts with `//`. A function's name is on the first line of its definition, which is not indented.
//! An external variable is defined on one line.
//!
//! Each model sees the declarations of the [`PRELUDE`]. Among them are the `__qprover_` calls, which say what C cannot.
//! A model assumes nothing of the target: neither the width of `int` or `long`, nor the byte order.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

/// One file of the library.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Model {
    /// What a message calls it.
    pub path: &'static str,
    /// It needs no preprocessor.
    pub text: &'static str,
    /// How its functions relate to the real ones.
    pub(crate) fidelity: Fidelity,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Fidelity {
    /// They do what the real ones do.
    Exact,
    /// The real ones depend on the host or change it, so a native replay runs the models.
    Replaced,
    /// So it does, and the output lists each as an assumption, since the adversary plays the host.
    Assumed,
}

macro_rules! models {
    ($($fidelity:ident: $($name:literal),*;)*) => {
        [$($(Model {
            path: concat!("<library>/", $name),
            text: include_str!(concat!("../library/", $name)),
            fidelity: Fidelity::$fidelity,
        }),*),*]
    };
}

/// What comes before each model. The first has the constants and types that the program's system headers override.
pub static PRELUDE: [Model; 2] = models![Exact: "system.h", "prelude.h";];

static MODELS: &[Model] = &models![
    Exact: "atexit.c", "byte_order.c", "calendar.c", "compare.c", "ctype.c", "ctype_tables.c", "environment.c",
        "fortify.c", "getopt.c", "inet.c", "integer.c", "locale.c", "math.c", "memory.c", "netdb.c", "output.c",
        "random.c", "search.c", "signal.c", "sort.c", "sprintf.c", "sscanf.c", "strerror.c", "strftime.c",
        "string.c", "strtol.c", "thread.c", "timer.c", "unmodelled.c";
    Replaced: "host/sleep.c", "host/stream_state.c";
    Assumed: "host/clock.c", "host/descriptor.c", "host/entropy.c", "host/files.c", "host/identity.c",
        "host/interfaces.c", "host/mapping.c", "host/poll.c", "host/process.c", "host/socket.c",
        "host/stream.c";
];

/// The file that defines each external name.
static INDEX: LazyLock<FxHashMap<&str, &Model>> =
    LazyLock::new(|| MODELS.iter().flat_map(|model| model.names().map(move |name| (name, model))).collect());

impl Model {
    /// The one that defines `name`.
    pub fn defining(name: &str) -> Option<&'static Self> {
        INDEX.get(name).copied()
    }

    /// The external names that it defines.
    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.text.lines().filter_map(external_definition)
    }

    /// Whether a native replay runs its functions in place of the real ones.
    pub fn is_replayed(&self) -> bool {
        self.fidelity != Fidelity::Exact
    }

    /// Whether it is about descriptors, files, the clock or the interfaces, which a node of a system has exactly.
    pub(crate) fn is_within_node(&self) -> bool {
        let outside = ["entropy.c", "identity.c", "mapping.c", "process.c"];
        self.path.strip_prefix("<library>/host/").is_some_and(|name| !outside.contains(&name))
    }

    /// Its text for the parser, which must know the names of types. The first declaration is just for that.
    pub(crate) fn code(&self) -> String {
        let earlier = PRELUDE.iter().take_while(|part| part.path != self.path);
        let typedefs = earlier.flat_map(|part| part.text.lines()).filter_map(type_name);
        format!(
            "typedef int __qprover_first{};{}",
            typedefs.map(|name| format!(", {name}")).collect::<String>(),
            self.text
        )
    }
}

/// The name in a line `typedef ... NAME;`, or in the line `} NAME;` that ends a longer definition.
fn type_name(line: &str) -> Option<&str> {
    let declaration = line.strip_prefix("typedef ").or_else(|| line.strip_prefix("} "))?;
    declaration.strip_suffix(';')?.rsplit([' ', '*']).next()
}

/// The external name whose definition starts on this line.
fn external_definition(line: &str) -> Option<&str> {
    let first_word = line.split(' ').next()?;
    if !line.starts_with(char::is_alphabetic)
        || matches!(first_word, "static" | "extern" | "typedef" | "enum")
    {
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
        for (name, file) in [
            ("strlen", "string.c"),
            ("strcpy", "string.c"),
            ("__ctype_b_loc", "ctype_tables.c"),
            ("optind", "getopt.c"),
            ("in6addr_any", "inet.c"),
        ] {
            assert_eq!(Model::defining(name).unwrap().path, format!("<library>/{file}"));
        }
        for declared_or_static in ["option", "size_t", "malloc", "memcpy", "exit", "length", "format"] {
            assert_eq!(Model::defining(declared_or_static), None);
        }
    }

    #[test]
    fn no_function_has_two_models() {
        let mut seen = rustc_hash::FxHashSet::default();
        let twice = MODELS.iter().flat_map(Model::names).filter(|&name| !seen.insert(name));
        assert_eq!(twice.collect::<Vec<_>>(), [""; 0]);
    }

    /// A function is lowered just if a run can refer to it.
    #[test]
    fn every_model_is_valid() {
        let names: Vec<_> = MODELS.iter().flat_map(Model::names).collect();
        let is_function = |name: &&str| Model::defining(name).unwrap().text.contains(&format!("{name}("));
        let functions: Vec<_> = names.into_iter().filter(is_function).collect();
        let text = format!(
            "int {}(); void *all[] = {{{}}}; int main(void) {{ return all[0] != 0; }}",
            functions.join("(), "),
            functions.join(", ")
        );
        let unit = crate::syntax::parse_text("all.c", &text).unwrap();
        let lowered = crate::lower::lower(&[unit], &crate::Linked::Program(Default::default()), &[]).unwrap();
        let is_bodiless = |it: &&crate::Diagnostic| it.message.contains("picks its result");
        assert_eq!(lowered.assumptions.iter().find(is_bodiless), None);
    }

    /// A model is read when it is first needed, by when `errno` may be a variable with no address.
    #[test]
    fn no_model_takes_the_address_of_errno() {
        for model in MODELS.iter().chain(&PRELUDE) {
            assert!(
                !model.text.contains("&errno") && !model.text.contains("__errno_location"),
                "{}",
                model.path
            );
        }
    }
}
