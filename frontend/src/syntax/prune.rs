//! Drops the prototypes in system headers that nothing mentions. They are most of a small program's text,
//! and parsing them would be most of its run.

use rustc_hash::FxHashMap;

use super::lex::{Kind, Token};

pub(super) fn unused_prototypes(mut tokens: Vec<Token>) -> Vec<Token> {
    let mut mentions: FxHashMap<&str, u32> = FxHashMap::default();
    for token in tokens.iter().filter(|token| token.kind == Kind::Word) {
        *mentions.entry(&token.text).or_default() += 1;
    }
    let mut keep = Vec::with_capacity(tokens.len());
    for piece in tokens.split_inclusive(|token| matches!(&*token.text, ";" | "{" | "}")) {
        let unused = prototype_name(piece).is_some_and(|name| mentions[name] == 1);
        keep.resize(keep.len() + piece.len(), !unused);
    }
    let mut keep = keep.into_iter();
    tokens.retain(|_| keep.next() == Some(true));
    tokens
}

/// The name in a system header's `extern TYPE name(PARAMETERS) ATTRIBUTES;`.
fn prototype_name<'a>(piece: &'a [Token]) -> Option<&'a str> {
    let first = piece.iter().find(|token| token.text != "__extension__")?;
    if first.text != "extern" || piece.last()?.text != ";" || !piece.iter().all(|token| token.system) {
        return None;
    }
    let mut depth = 0;
    for token in piece {
        match &*token.text {
            "(" => depth += 1,
            ")" => depth -= 1,
            "," if depth == 0 => return None,
            _ => {}
        }
    }
    let open = piece.iter().position(|token| token.text == "(")?;
    let (name, next) = (&piece[open - 1], &piece[open + 1]);
    let is_keyword = name.text.contains("typeof") || name.text.starts_with("_A");
    (name.kind == Kind::Word && next.kind == Kind::Word && !is_keyword).then_some(&name.text)
}
