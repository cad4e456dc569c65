//! Skims declarations and statements, for the rewrites that depend on where a token stands: implicit `int`,
//! parameters that shadow a typedef, and labels and attributes where lang-c takes none.
//!
//! The skimmer accepts anything with matched brackets, and leaves it to the parser to refuse what is not C.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::lex::Kind;
use super::tokens::{SyntaxError, Tokens};

/// The names of `stdbool.h`, which need no declaration, with what each stands for.
pub(super) const BOOLEANS: [(&str, &str); 3] = [("bool", "_Bool"), ("true", "1"), ("false", "0")];

/// What a unit declares, in any scope.
#[derive(Clone, Debug, Default)]
pub(super) struct Names {
    pub typedefs: FxHashSet<String>,
    /// The typedef names that a variable also has.
    pub shadowed: FxHashSet<String>,
    /// Those of [`BOOLEANS`] that the unit defines itself.
    pub own_booleans: FxHashSet<String>,
    /// The parameters that go by [`renamed`], each after its function.
    pub renamed: FxHashSet<(String, String)>,
}

impl Names {
    fn is_typedef(&self, word: &str) -> bool {
        self.typedefs.contains(word) || word == "bool" && !self.own_booleans.contains(word)
    }

    /// Whether a type starts with the word, whatever the scope.
    pub(super) fn surely_starts_type(&self, word: &str) -> bool {
        specifier(word).is_some() || self.is_typedef(word) && !self.shadowed.contains(word)
    }
}

/// The new name of a parameter that shadows a typedef.
pub(super) fn renamed(parameter: &str) -> String {
    format!("{parameter}__parameter")
}

/// The role of a keyword among a declaration's specifiers.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Specifier {
    Type,
    Tag,
    /// A type with an operand in parentheses.
    TypeOf,
    /// Not a type, with an operand in parentheses.
    Attribute,
    /// A qualifier, a storage class or a function specifier.
    Modifier,
}

fn specifier(word: &str) -> Option<Specifier> {
    Some(match word {
        "void" | "char" | "short" | "int" | "long" | "float" | "double" | "signed" | "unsigned" | "_Bool"
        | "_Complex" | "__complex" | "__complex__" | "__signed" | "__signed__" | "__int128"
        | "__int128_t" | "__uint128_t" | "__auto_type" | "__builtin_va_list" | "__float80" | "__float128"
        | "_Float16" | "_Float32" | "_Float32x" | "_Float64" | "_Float64x" | "_Float128" | "_Decimal32"
        | "_Decimal64" | "_Decimal128" => Specifier::Type,
        "struct" | "union" | "enum" => Specifier::Tag,
        "typeof" | "__typeof" | "__typeof__" => Specifier::TypeOf,
        "__attribute__" | "__attribute" | "_Alignas" => Specifier::Attribute,
        "typedef" | "extern" | "static" | "auto" | "register" | "_Thread_local" | "__thread" | "const"
        | "__const" | "__const__" | "volatile" | "__volatile" | "__volatile__" | "restrict"
        | "__restrict" | "__restrict__" | "_Atomic" | "inline" | "__inline" | "__inline__" | "_Noreturn" => {
            Specifier::Modifier
        }
        _ => return None,
    })
}

pub(super) fn is_asm(word: &str) -> bool {
    matches!(word, "asm" | "__asm" | "__asm__")
}

/// Whether no operand ends just before `at`.
pub(super) fn starts_operand(tokens: &Tokens, names: &Names, at: usize) -> bool {
    match tokens.previous(at) {
        ")" => is_cast(tokens, names, at - 1),
        "]" | "}" | "++" | "--" => false,
        "return" | "case" | "else" | "do" | "__extension__" => true,
        _ => tokens.is(at.wrapping_sub(1), Kind::Punctuator),
    }
}

/// Whether the parentheses that end at `close` hold the type of a cast or of a compound literal.
pub(super) fn is_cast(tokens: &Tokens, names: &Names, close: usize) -> bool {
    let open = tokens.partner(close);
    names.surely_starts_type(tokens.text(open + 1)) && starts_operand(tokens, names, open)
}

/// Desugars a translation unit, and adds what it declares to `names`.
pub(super) fn skim(tokens: &mut Tokens, names: Names) -> Result<Names, SyntaxError> {
    let mut skimmer = Skimmer { tokens, names, body: 0..0 };
    let mut at = 0;
    while at < skimmer.tokens.len() {
        at = skimmer.external_declaration(at)?.max(at + 1);
    }
    Ok(skimmer.names)
}

/// Whose names a declaration introduces.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scope {
    Ordinary,
    Members,
}

/// Each method takes the index at which its construct starts. Most return the index after it.
struct Skimmer<'t, 'a> {
    tokens: &'t mut Tokens<'a>,
    names: Names,
    /// The tokens of the latest function's body.
    body: Range<usize>,
}

type Skimmed = Result<usize, SyntaxError>;

impl Skimmer<'_, '_> {
    fn external_declaration(&mut self, at: usize) -> Skimmed {
        match self.tokens.text(at) {
            "__extension__" => Ok(at + 1),
            word if word == ";" || is_asm(word) => Ok(self.drop_statement(at)),
            "_Static_assert" => self.expression(at, &[";"]).map(|end| end + 1),
            _ => self.declaration(at, Scope::Ordinary),
        }
    }

    /// The items of a block, or the clauses of a `for`, after the opening bracket.
    fn block(&mut self, open: usize) -> Skimmed {
        let mut at = open + 1;
        while at < self.tokens.partner(open) {
            at = self.statement_head(at)?.max(at + 1);
        }
        Ok(self.tokens.after(open))
    }

    /// A statement, up to where its body starts if it has one.
    fn statement_head(&mut self, at: usize) -> Skimmed {
        let after_attributes = self.tokens.after_attributes(at);
        if after_attributes > at && !self.starts_declaration(after_attributes) {
            self.tokens.cut(at..=after_attributes - 1);
            return Ok(after_attributes);
        }
        match (self.tokens.text(at), self.tokens.text(at + 1)) {
            ("{", _) => self.block(at),
            ("for", "(") => self.block(at + 1),
            ("if" | "while" | "switch", "(") => self.expression(at + 2, &[]).map(|end| end + 1),
            ("else" | "do" | "__extension__", _) => Ok(at + 1),
            ("__label__", _) => Ok(self.local_labels(at)),
            ("case", _) => {
                let (mut colon, mut open_conditionals) = (at, 1);
                while open_conditionals > 0 {
                    colon = self.tokens.find(colon + 1, &["?", ":"]);
                    match self.tokens.text(colon) {
                        "?" => open_conditionals += 1,
                        ":" => open_conditionals -= 1,
                        _ => return Ok(colon),
                    }
                }
                Ok(self.label_end(colon))
            }
            (_, ":") => Ok(self.label_end(at + 1)),
            _ if self.starts_declaration(after_attributes) => self.declaration(at, Scope::Ordinary),
            _ => {
                self.refuse_unknown_type(at, false)?;
                self.expression(at, &[";"]).map(|end| end + 1)
            }
        }
    }

    /// `__label__ a, b;` gives its block labels of its own.
    fn local_labels(&mut self, keyword: usize) -> usize {
        let start = self.drop_statement(keyword);
        for at in start..self.tokens.find(start, &[]) {
            let name = self.tokens.text(at);
            let is_label = match self.tokens.previous(at) {
                "goto" => true,
                "&&" => starts_operand(self.tokens, &self.names, at - 1),
                ";" | "{" | "}" | ":" | ")" | "else" | "do" => self.tokens.text(at + 1) == ":",
                _ => false,
            };
            if is_label && (keyword + 1..start).any(|declared| self.tokens.text(declared) == name) {
                self.tokens.replace(at, format!("{name}__{keyword}"));
            }
        }
        start
    }

    fn label_end(&mut self, colon: usize) -> usize {
        let next = self.tokens.after_attributes(colon + 1);
        if matches!(self.tokens.text(next), "}" | "_Static_assert") || self.starts_declaration(next) {
            self.tokens.append(colon, ";");
        }
        colon + 1
    }

    fn drop_statement(&mut self, at: usize) -> usize {
        let end = self.tokens.find(at, &[";"]);
        self.tokens.cut(at..=end);
        end + 1
    }

    fn starts_declaration(&self, at: usize) -> bool {
        let word = self.tokens.text(at);
        let next = self.tokens.text(at + 1);
        // Where a variable shadows the typedef, what follows tells the two apart.
        let declarator_follows = self.tokens.is(at + 1, Kind::Word) || matches!(next, "*" | "(");
        specifier(word).is_some() || self.names.is_typedef(word) && declarator_follows
    }

    /// Looks for blocks and tagged types, up to one of `ends` or the end of the group. Returns its index.
    fn expression(&mut self, mut at: usize, ends: &[&str]) -> Skimmed {
        let end = self.tokens.find(at, ends);
        while at < end {
            at = match (self.tokens.text(at), self.tokens.text(at + 1)) {
                ("(", "{") => self.block(at + 1)?,
                ("struct" | "union" | "enum", _) => self.tagged_type(at)?,
                _ => at + 1,
            };
        }
        Ok(end)
    }

    /// A declaration or a function definition.
    fn declaration(&mut self, start: usize, scope: Scope) -> Skimmed {
        let mut at = self.specifiers(start)?;
        let is_typedef = (start..at).any(|at| self.tokens.text(at) == "typedef");
        loop {
            let name = self.declarator_name(at);
            if let Some(name) = name {
                self.declare(name, is_typedef, scope);
            }
            at = self.after_declarator(at);
            let has_body = self.tokens.text(at) == "{" || self.starts_declaration(at);
            if let (Some(name), true, ")" | "]") = (name, has_body, self.tokens.previous(at))
                && self.tokens.after_attributes(at) == at
            {
                return self.function(name, at);
            }
            at = self.expression(at, &[",", ";"])? + 1;
            if self.tokens.previous(at) != "," {
                return Ok(at);
            }
        }
    }

    /// Adds `int` if the specifiers name no type.
    fn specifiers(&mut self, mut at: usize) -> Skimmed {
        let mut typed = false;
        loop {
            at = self.tokens.after_attributes(at);
            let word = self.tokens.text(at);
            let role = match specifier(word) {
                Some(_) if word == "_Atomic" && self.tokens.text(at + 1) == "(" => Specifier::TypeOf,
                Some(role) => role,
                None if word == "__extension__" => Specifier::Modifier,
                None if !typed && self.names.is_typedef(word) => Specifier::Type,
                None => break,
            };
            typed |= matches!(role, Specifier::Type | Specifier::Tag | Specifier::TypeOf);
            at = match role {
                Specifier::Tag => self.tagged_type(at)?,
                Specifier::TypeOf | Specifier::Attribute => self.expression(at + 2, &[])? + 1,
                Specifier::Type | Specifier::Modifier => at + 1,
            };
        }
        if !typed && self.declarator_name(at).is_some() {
            self.refuse_unknown_type(at, true)?;
            self.tokens.prepend(at, "int");
        }
        Ok(at)
    }

    fn refuse_unknown_type(&self, at: usize, in_declaration: bool) -> Result<(), SyntaxError> {
        let is_name = |at| {
            let word = self.tokens.text(at);
            let is_keyword = matches!(word, "return" | "goto" | "sizeof" | "break" | "continue" | "else");
            self.tokens.is(at, Kind::Word) && !(is_keyword || is_asm(word) || word.starts_with("__"))
        };
        let same_line = self.tokens.get(at..at + 2).is_some_and(|it| it[0].origin.line == it[1].origin.line);
        let name_follows = is_name(at + 1) && specifier(self.tokens.text(at + 1)).is_none();
        if is_name(at) && same_line && (name_follows || in_declaration && self.tokens.text(at + 1) == "*") {
            let message = format!("syntax error: unknown type name `{}`", self.tokens.text(at));
            return Err(self.tokens.error(at, message));
        }
        Ok(())
    }

    fn tagged_type(&mut self, keyword: usize) -> Skimmed {
        let tag = self.tokens.after_attributes(keyword + 1);
        let open = tag + usize::from(self.tokens.is(tag, Kind::Word));
        if self.tokens.text(open) != "{" {
            return Ok(open);
        }
        let mut at = open + 1;
        while at < self.tokens.partner(open) {
            at = match self.tokens.text(at) {
                _ if self.tokens.text(keyword) == "enum" => {
                    self.declare(at, false, Scope::Ordinary);
                    self.expression(at, &[","])? + 1
                }
                ";" => self.drop_statement(at),
                "_Static_assert" => self.expression(at, &[";"])? + 1,
                _ => self.declaration(at, Scope::Members)?,
            };
        }
        Ok(self.tokens.after(open))
    }

    fn declarator_name(&self, mut at: usize) -> Option<usize> {
        loop {
            at = self.tokens.after_attributes(at);
            match (self.tokens.text(at), specifier(self.tokens.text(at))) {
                ("(", _) if self.names.surely_starts_type(self.tokens.text(at + 1)) => {
                    if self.tokens.after_attributes(at + 1) == at + 1 {
                        return None;
                    }
                    at += 1;
                }
                ("*" | "(", _) | (_, Some(Specifier::Modifier)) => at += 1,
                (_, role) => return (role.is_none() && self.tokens.is(at, Kind::Word)).then_some(at),
            }
        }
    }

    fn after_declarator(&self, mut at: usize) -> usize {
        loop {
            at = self.tokens.after_attributes(at);
            let word = self.tokens.text(at);
            if word != "*" && specifier(word) != Some(Specifier::Modifier) {
                break;
            }
            at += 1;
        }
        at += usize::from(self.tokens.is(at, Kind::Word));
        while matches!(self.tokens.text(at), "(" | "[") {
            at = self.tokens.after(at);
        }
        at
    }

    fn declare(&mut self, name: usize, is_typedef: bool, scope: Scope) {
        let name = self.tokens.text(name);
        if BOOLEANS.iter().any(|&(boolean, _)| boolean == name) {
            self.names.own_booleans.insert(name.into());
        }
        if is_typedef {
            self.names.typedefs.insert(name.into());
        } else if scope == Scope::Ordinary && self.names.typedefs.contains(name) {
            self.names.shadowed.insert(name.into());
        }
    }

    /// The rest of a function definition, from the end of its declarator.
    fn function(&mut self, name: usize, mut at: usize) -> Skimmed {
        let parameters = self.parameters(name)?;
        while self.starts_declaration(at) {
            at = self.declaration(at, Scope::Ordinary)?;
        }
        if self.tokens.text(at) != "{" {
            return Ok(at);
        }
        if self.body.contains(&name) {
            return Err(self.tokens.error(name, "a function inside another is not supported"));
        }
        self.body = at..self.tokens.partner(at);
        for parameter in parameters {
            if self.names.typedefs.contains(self.tokens.text(parameter)) {
                self.rename(name, parameter, self.tokens.partner(at));
            }
            self.declare(parameter, false, Scope::Members);
        }
        self.block(at)
    }

    /// The names of the parameters of the function with this name, unless it is in the old style.
    fn parameters(&mut self, name: usize) -> Result<Vec<usize>, SyntaxError> {
        let open = (name + 1..).find(|&at| self.tokens.text(at) != ")").unwrap_or(name);
        let (mut at, mut names) = (open + 1, Vec::new());
        while at < self.tokens.partner(open) {
            if !matches!(self.tokens.text(at + 1), "," | ")") {
                at = self.specifiers(at)?;
                names.extend(self.declarator_name(at));
            }
            at = self.tokens.find(at, &[","]) + 1;
        }
        Ok(names)
    }

    /// lang-c forgets a function's parameters before it reads the body.
    fn rename(&mut self, function: usize, parameter: usize, end: usize) {
        let name = self.tokens.text(parameter).to_owned();
        for at in parameter..end {
            let other_namespace =
                matches!(self.tokens.previous(at), "." | "->" | "struct" | "union" | "enum");
            if self.tokens.text(at) == name && !other_namespace {
                self.tokens.replace(at, renamed(&name));
            }
        }
        self.names.renamed.insert((self.tokens.text(function).into(), name));
    }
}
