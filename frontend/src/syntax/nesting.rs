//! Matches brackets, and refuses nesting that would overflow the stack of a later phase.

use super::lex::{Kind, Token};
use super::tokens::SyntaxError;

const DEEPEST: usize = 10_000;

/// How far down the syntax tree a token may be, by two measures that each have the limit.
#[derive(Clone, Copy, Default)]
struct Depth {
    /// Open brackets, and statements whose body has not ended. Each `else if` is one more.
    constructs: usize,
    /// The operators so far in the open expressions, each of which may be the parent of the last.
    operators: usize,
}

/// For each bracket the index of its partner, and for each other token its own.
pub(super) fn match_brackets(tokens: &[Token]) -> Result<Vec<usize>, SyntaxError> {
    let error = |at: usize, message| Err(SyntaxError { message, origin: tokens[at].origin });
    let unclosed = |at: usize| error(at, format!("syntax error: this `{}` is never closed", tokens[at].text));
    let mut partners: Vec<usize> = (0..tokens.len()).collect();
    let mut open: Vec<(usize, Depth)> = Vec::new();
    let mut depth = Depth::default();
    for (at, token) in tokens.iter().enumerate() {
        match &*token.text {
            "(" | "[" | "{" => {
                open.push((at, depth));
                depth.constructs += 1;
            }
            closer @ (")" | "]" | "}") => match open.pop() {
                Some((opener, outside)) => match (&*tokens[opener].text, closer) {
                    ("(", ")") | ("[", "]") | ("{", "}") => {
                        (partners[opener], partners[at], depth) = (at, opener, outside);
                        // A cast, a call and an index are operators too.
                        depth.operators += usize::from(closer != "}" && is_opener(tokens.get(at + 1)));
                    }
                    ("{", _) => return error(at, format!("syntax error: unexpected `{closer}`")),
                    _ => return unclosed(opener),
                },
                None => return error(at, format!("syntax error: unexpected `{closer}`")),
            },
            "if" | "while" | "for" | "do" | "switch" => depth.constructs += 1,
            "sizeof" => depth.operators += 1,
            _ => depth.operators += usize::from(token.kind == Kind::Punctuator),
        }
        if let text @ ("," | ";" | "}") = &*token.text {
            let outside = open.last().map_or(Depth::default(), |&(_, outside)| outside);
            depth.operators = outside.operators;
            if text != "," && tokens.get(at + 1).is_none_or(|next| next.text != "else") {
                depth.constructs = outside.constructs + usize::from(!open.is_empty());
            }
        }
        if depth.constructs.max(depth.operators) > DEEPEST {
            return error(at, "the code is nested more than 10,000 deep".into());
        }
    }
    open.pop().map_or(Ok(partners), |(opener, _)| unclosed(opener))
}

fn is_opener(token: Option<&Token>) -> bool {
    token.is_some_and(|token| matches!(&*token.text, "(" | "["))
}
