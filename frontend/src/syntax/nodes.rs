//! `node::name` in a formula about a system.
//!
//! It becomes the one word `__qprover_in_N_name`, with the node's number, by which the system's own C also names what
//! another node defines.

use std::ops::Range;

use super::formula::expand;
use super::lex::{Kind, Token, lex};
use super::tokens::SyntaxError;
use super::{Unit, defines};
use crate::{Diagnostic, Place};

const PREFIX: &str = "__qprover_in_";

/// A node of a system, by its files.
#[derive(Clone, Debug)]
pub(crate) struct Member {
    pub name: String,
    /// Nodes whose files are compiled alike share them.
    pub units: Range<usize>,
    /// Where the system's file describes it.
    pub place: Option<Place>,
}

impl Member {
    /// An error in its program, which gets the node's place if it has none.
    pub(crate) fn blame(&self, error: Diagnostic) -> Diagnostic {
        let hint = error
            .hint
            .as_ref()
            .map(|hint| hint.replace("--entry", "entry").replace("with -I", "in `include_dirs`"));
        let error = Diagnostic { place: error.place.clone().or(self.place.clone()), hint, ..error };
        error.note(format!("in the node `{}`", self.name))
    }
}

/// The node that a word names, if any, and the rest of it.
pub(crate) fn unqualified(word: &str) -> (Option<usize>, &str) {
    let parts = word.strip_prefix(PREFIX).and_then(|rest| rest.split_once('_'));
    parts.and_then(|(node, name)| Some((Some(node.parse().ok()?), name))).unwrap_or((None, word))
}

/// The tokens with each node's name worked into what follows it.
pub(super) fn qualify<'t>(
    units: &[Unit],
    nodes: &[Member],
    mut rest: &[Token<'t>],
) -> Result<Vec<Token<'t>>, SyntaxError> {
    let mut tokens: Vec<Token> = Vec::new();
    while let Some(first) = rest.first() {
        if first.kind == Kind::Word && first.text.starts_with(PREFIX) {
            return Err(SyntaxError {
                message: format!("`{}` is reserved", first.text),
                origin: first.origin,
            });
        }
        let text = |at: usize| rest.get(at).map_or("", |token| &*token.text);
        let follows_node = matches!(&tokens[..], [.., a, b] if a.text == ":" && b.text == ":");
        let node = nodes.iter().position(|node| node.name == first.text);
        let length = if text(3) == "@" { 5 } else { 4 };
        let name =
            rest.get(length - 1).filter(|name| name.kind == Kind::Word && (text(1), text(2)) == (":", ":"));
        let Some((index, name)) = node.zip(name).filter(|_| !follows_node) else {
            tokens.push(first.clone());
            rest = &rest[1..];
            continue;
        };
        let own = &units[nodes[index].units.clone()];
        if length == 5 || !own.iter().any(|unit| defines(unit, &name.text)) {
            tokens.extend(rest[3..length - 1].iter().cloned());
            tokens.push(in_node(index, name));
        } else {
            tokens.extend(expansion(own, index, name)?);
        }
        rest = &rest[length..];
    }
    Ok(tokens)
}

fn in_node(index: usize, name: &Token) -> Token<'static> {
    Token { text: format!("{PREFIX}{}_{}", index + 1, name.text).into(), ..*name }
}

/// What a node's macro stands for there. The variables and constants in that are the node's too.
fn expansion(own: &[Unit], index: usize, name: &Token) -> Result<Vec<Token<'static>>, SyntaxError> {
    let refuse = |error: Diagnostic| SyntaxError { message: error.message, origin: name.origin };
    let text = expand(own, std::slice::from_ref(name), &format!(";{}", name.text)).map_err(refuse)?.0;
    let text = text.expect("the name is a macro");
    let tokens = lex("", &text).tokens;
    let placed = tokens.windows(2).map(|pair| {
        let token = Token { text: pair[1].text.to_string().into(), origin: name.origin, ..pair[1] };
        let is_value = token.kind == Kind::Word
            && !matches!(&*pair[0].text, "." | "->" | "struct" | "union" | "enum")
            && !token.text.starts_with('_')
            && !KEYWORDS.contains(&&*token.text)
            && !own.iter().any(|unit| unit.names.typedefs.contains(&*token.text));
        if is_value { in_node(index, &token) } else { token }
    });
    Ok(placed.collect())
}

/// Those that an expression may have, and that start with a letter.
const KEYWORDS: [&str; 17] = [
    "bool", "char", "const", "double", "enum", "float", "int", "long", "short", "signed", "sizeof", "struct",
    "typeof", "union", "unsigned", "void", "volatile",
];
