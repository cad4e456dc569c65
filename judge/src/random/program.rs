//! A random program as a tree of text, which can be shrunk, and printed for qprover or for the harness.

use std::fmt::Write;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Sort {
    Statement,
    /// An integer, which is an operand as it stands.
    Expression,
    /// Anything else. Shrinking changes only its parts.
    Fixed,
}

/// C text, in which each `$` stands for the next part. A line that starts with `@` is for the harness alone.
///
/// What rules out undefined behaviour, such as the mask of an index, is in the text. So any part may be
/// replaced by another of its sort.
#[derive(Clone, Debug)]
pub(super) struct Tree {
    pub(super) sort: Sort,
    pub(super) text: String,
    pub(super) parts: Vec<Tree>,
}

#[derive(Clone, Debug)]
pub(super) struct Variable {
    pub(super) name: &'static str,
    pub(super) declaration: String,
    /// Else it is a local of `main`.
    pub(super) global: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Program {
    /// Each is declared after those that it mentions, and is printed only if it is used.
    pub(super) variables: Vec<Variable>,
    /// The definition of the function `step`.
    pub(super) step: Tree,
    pub(super) body: Tree,
}

/// The functions that the harness defines, and that qprover knows only when they are declared.
const PROTOTYPES: [(&str, &str); 19] = [
    ("isalpha", "#include <ctype.h>\n"),
    ("isdigit", "#include <ctype.h>\n"),
    ("isspace", "#include <ctype.h>\n"),
    ("isxdigit", "#include <ctype.h>\n"),
    ("nondet_uchar", "unsigned char nondet_uchar(void);\n"),
    ("fill", "void fill(unsigned char *);\n"),
    ("rand", "int rand(void);\n"),
    ("reach_error", "void reach_error(void);\n"),
    ("__VERIFIER_assume", "void __VERIFIER_assume(int);\n"),
    ("calloc", "void *calloc(unsigned long, unsigned long);\n"),
    ("free", "void free(void *);\n"),
    ("memmove", "void *memmove(void *, const void *, unsigned long);\n"),
    ("memset", "void *memset(void *, int, unsigned long);\n"),
    ("strlen", "unsigned long strlen(const char *);\n"),
    ("strcpy", "char *strcpy(char *, const char *);\n"),
    ("strcat", "char *strcat(char *, const char *);\n"),
    ("fabs", "double fabs(double);\n"),
    ("__VERIFIER_nondet_float", "float __VERIFIER_nondet_float(void);\n"),
    ("__VERIFIER_nondet_double", "double __VERIFIER_nondet_double(void);\n"),
];

impl Tree {
    pub(super) fn new(sort: Sort, text: impl Into<String>, parts: impl Into<Vec<Self>>) -> Self {
        Self { sort, text: text.into(), parts: parts.into() }
    }

    pub(super) fn contains(&self, text: &str) -> bool {
        self.text == text || self.parts.iter().any(|part| part.contains(text))
    }

    fn print(&self) -> String {
        let parts = self.parts.iter().map(Self::print).chain([String::new()]);
        self.text.split('$').zip(parts).map(|(text, part)| text.to_owned() + &part).collect()
    }

    /// The trees that are one step smaller, with the greatest steps first.
    fn smaller(&self) -> Vec<Self> {
        let least = match self.sort {
            Sort::Statement => Some(""),
            Sort::Expression => Some("0"),
            Sort::Fixed => None,
        };
        let mut trees = Vec::new();
        if let Some(least) = least.filter(|least| self.text != *least) {
            trees.push(Self::new(self.sort, least, []));
            trees.extend(self.parts.iter().filter(|part| part.sort == self.sort).cloned());
        }
        for (position, part) in self.parts.iter().enumerate() {
            trees.extend(part.smaller().into_iter().map(|part| {
                let mut tree = self.clone();
                tree.parts[position] = part;
                tree
            }));
        }
        trees
    }
}

fn mentions(text: &str, name: &str) -> bool {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').any(|word| word == name)
}

impl Program {
    pub(super) fn smaller(&self) -> Vec<Self> {
        let bodies = self.body.smaller().into_iter().map(|body| Self { body, ..self.clone() });
        bodies.chain(self.step.smaller().into_iter().map(|step| Self { step, ..self.clone() })).collect()
    }

    /// The file, with `header` for that of `main`, and the variables that it declares.
    fn file(&self, header: &str) -> (String, Vec<&Variable>) {
        let body = self.body.print();
        let step = if mentions(&body, "step") { self.step.print() } else { String::new() };
        let (mut uses, mut used) = (format!("result seen {step} {body}"), Vec::new());
        for variable in self.variables.iter().rev() {
            if mentions(&uses, variable.name) {
                uses += &variable.declaration;
                used.insert(0, variable);
            }
        }
        let declare = |global| -> String {
            used.iter().filter(|it| it.global == global).map(|it| format!("{}\n", it.declaration)).collect()
        };
        let keep: String = used.iter().map(|variable| format!("KEEP({}); ", variable.name)).collect();
        let (globals, locals) = (declare(true), declare(false));
        (format!("{globals}{step}{header} {{\n{locals}@{keep}\n{body}@end(result);\n}}\n"), used)
    }

    /// The text for qprover.
    pub(super) fn source(&self) -> String {
        let (file, _) = self.file("int main(void)");
        let prototypes = PROTOTYPES.iter().filter(|(name, _)| mentions(&file, name));
        let mut source: String = prototypes.map(|(_, prototype)| *prototype).collect();
        let mut depth = 0;
        for line in file.lines().filter(|line| !line.starts_with('@')) {
            depth -= usize::from(line.starts_with('}'));
            let _ = writeln!(source, "{}{line}", "    ".repeat(depth));
            depth += usize::from(line.ends_with('{'));
        }
        source
    }

    /// The text for the harness, in which `number` is appended to each name of file scope.
    pub(super) fn native(&self, number: usize) -> String {
        let (file, used) = self.file("void main(void)");
        let names = used.iter().filter(|it| it.global).map(|it| it.name).chain(["main", "step"]);
        let (before, after): (String, String) = names
            .map(|name| (format!("#define {name} {name}_{number}\n"), format!("#undef {name}\n")))
            .unzip();
        before + &file.replace('@', "") + &after
    }
}
