//! Respells what lang-c rejects or misreads. The table in the parent module has the forms.

use super::declarations::{self, BOOLEANS, Names, is_asm, is_cast, starts_operand};
use super::lex::Kind;
use super::tokens::{SyntaxError, Tokens};

/// Changes nothing, but cannot start an expression, which lang-c tries before a type in some places.
const EMPTY_ATTRIBUTE: &str = "__attribute__(())";

/// The attributes that bear on meaning. In double brackets the others are dropped, since they may stand where
/// lang-c takes none.
const MEANINGFUL: [&str; 18] = [
    "alias",
    "aligned",
    "cleanup",
    "constructor",
    "copy",
    "destructor",
    "gnu_inline",
    "ifunc",
    "mode",
    "ms_struct",
    "noreturn",
    "packed",
    "scalar_storage_order",
    "section",
    "transparent_union",
    "vector_size",
    "weak",
    "weakref",
];

/// Desugars a translation unit, and adds what it declares to `names`.
pub(super) fn desugar(tokens: &mut Tokens, names: Names) -> Result<Names, SyntaxError> {
    let names = declarations::skim(tokens, names)?;
    // Backwards, so that an attribute is desugared before it is moved.
    for at in (0..tokens.len()).rev() {
        if !tokens.spelling(at).is_empty() {
            match tokens[at].kind {
                Kind::Word => desugar_word(tokens, &names, at),
                Kind::Punctuator => desugar_punctuator(tokens, &names, at),
                Kind::Literal => {}
            }
        }
    }
    Ok(names)
}

fn synonym(word: &str, names: &Names) -> Option<&'static str> {
    match word {
        "__int128" | "__int128_t" => Some("long long long"),
        "__uint128_t" => Some("unsigned long long long"),
        "__float80" => Some("long double"),
        "__float128" => Some("_Float128"),
        "__auto_type" => Some("__typeof__(__qprover_auto)"),
        "__real" | "__real__" | "__imag" | "__imag__" => Some("*(__typeof__(__qprover_part))"),
        "__const__" => Some("const"),
        "__thread" | "__extension__" => Some(""),
        _ => BOOLEANS.iter().find(|it| it.0 == word && !names.own_booleans.contains(word)).map(|it| it.1),
    }
}

fn desugar_word(tokens: &mut Tokens, names: &Names, at: usize) {
    if let Some(synonym) = synonym(tokens.text(at), names) {
        return tokens.replace(at, synonym);
    }
    let (open, close) = (at + 1, tokens.partner(at + 1));
    let operand = tokens.text(open + 1);
    match (tokens.text(at), tokens.text(open)) {
        ("struct" | "union" | "enum", _) => desugar_tagged_type(tokens, at),
        ("goto", "*") => {
            tokens.replace(at, "__qprover_goto");
            tokens.replace(open, "(");
            tokens.prepend(tokens.find(at, &[";"]), ")");
        }
        ("__builtin_types_compatible_p", "(") => {
            tokens.append(open, "sizeof(");
            tokens.replace(tokens.find(open + 1, &[","]), "), sizeof(");
            tokens.prepend(close, ")");
        }
        ("_Alignof" | "__alignof" | "__alignof__", "(") if !names.surely_starts_type(operand) => {
            tokens.append(open, "__attribute__((__qprover_object)) __typeof__(");
            tokens.prepend(close, ")");
        }
        ("__alignof" | "__alignof__", "(") => tokens.append(open, "__attribute__((__qprover_preferred))"),
        // For a compiler that lacks these keywords, glibc defines them as types.
        ("_Float32" | "_Float32x" | "_Float64" | "_Float64x" | "_Float128", ";") if tokens[at].system => {
            tokens.replace(at, format!("__qprover{}", tokens.text(at)));
        }
        ("typeof" | "__typeof" | "__typeof__" | "for", "(")
            if names.typedefs.contains(operand)
                && names.surely_starts_type(operand)
                && tokens.spelling(open + 1) == operand
                && !tokens.is(open + 2, Kind::Word) =>
        {
            tokens.append(open, EMPTY_ATTRIBUTE);
        }
        ("typeof" | "__typeof" | "__typeof__", "(")
            if matches!(operand, "typeof" | "__typeof" | "__typeof__") =>
        {
            tokens.append(open, EMPTY_ATTRIBUTE);
        }
        ("sizeof", "(") if tokens.text(close + 1) == "{" => {
            tokens.prepend(open, "(");
            tokens.append(tokens.partner(close + 1), ")");
        }
        // After a closing brace, an attribute would align the struct.
        ("_Alignas", "(") if tokens.previous(at) != "}" => {
            let of_type = names.surely_starts_type(operand);
            tokens.replace(
                at,
                if of_type { "__attribute__((aligned(_Alignof" } else { "__attribute__((aligned(" },
            );
            tokens.append(close, ")))");
        }
        ("_Static_assert", "(") if tokens.find(open + 1, &[","]) == close => tokens.prepend(close, ", \"\""),
        (word, _) if is_asm(word) => desugar_asm(tokens, at),
        _ => {}
    }
}

fn desugar_punctuator(tokens: &mut Tokens, names: &Names, at: usize) {
    match (tokens.text(at), tokens.text(at + 1)) {
        ("?", ":") => tokens.append(at, "__qprover_same"),
        ("(", "__attribute__" | "__attribute") if tokens.text(tokens.after_attributes(at + 1)) == "*" => {
            tokens.cut(at + 1..=tokens.after_attributes(at + 1) - 1);
        }
        ("[", "[") => desugar_bracketed_attributes(tokens, at),
        ("&&", _) if tokens.is(at + 1, Kind::Word) && starts_operand(tokens, names, at) => {
            tokens.replace(at, "__qprover_label_address(");
            tokens.append(at + 1, ")");
        }
        ("{", "}") if tokens.previous(at) == ")" && is_cast(tokens, names, at - 1) => tokens.append(at, "0"),
        _ => {}
    }
}

/// `[[gnu::packed, nodiscard]]`.
fn desugar_bracketed_attributes(tokens: &mut Tokens, open: usize) {
    let (mut at, mut kept) = (open + 2, Vec::new());
    while at < tokens.partner(open + 1) {
        let end = tokens.find(at, &[","]);
        let name = if tokens.text(at).trim_matches('_') == "gnu" { at + 3 } else { at };
        let word = tokens.text(name).trim_matches('_');
        if word == "noreturn" || name > at && MEANINGFUL.contains(&word) {
            kept.push(tokens.cut(name..=end - 1));
        }
        at = end + 1;
    }
    tokens.cut(open..=tokens.partner(open));
    if !kept.is_empty() {
        tokens.replace(open, format!("__attribute__(({}))", kept.join(", ")));
    }
}

fn desugar_tagged_type(tokens: &mut Tokens, keyword: usize) {
    let tag = tokens.after_attributes(keyword + 1);
    let attributes = tokens.cut(keyword + 1..=tag - 1);
    let open = tag + usize::from(tokens.is(tag, Kind::Word));
    if tokens.text(open) == "{" {
        let close = tokens.partner(open);
        // gcc ignores attributes in double brackets here.
        if (tokens.text(close + 1), tokens.text(close + 2)) == ("[", "[") {
            tokens.replace(close + 1, "");
        }
        tokens.append(close, &attributes);
        if tokens[close].pack != 0 && tokens.text(keyword) != "enum" {
            tokens.append(close, &format!("__attribute__((__qprover_pack({})))", tokens[close].pack));
        }
    }
}

fn desugar_asm(tokens: &mut Tokens, keyword: usize) {
    let open = tokens.find(keyword, &["(", ";"]);
    for qualifier in keyword + 1..open {
        if tokens.text(qualifier) == "goto" {
            tokens.cut(keyword..=tokens.partner(open));
            return tokens.replace(keyword, "__qprover_asm_goto()");
        } else if tokens.text(qualifier).contains("inline") {
            tokens.replace(qualifier, "");
        }
    }
}
