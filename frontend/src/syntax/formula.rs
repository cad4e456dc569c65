//! Parses a formula of a property as a C expression of the program.

use std::ops::Range;

use indexmap::{IndexMap, IndexSet};
use lang_c::ast::{Expression, ExternalDeclaration, Initializer};
use lang_c::span::Node;

use super::declarations::{Names, renamed};
use super::lex::{Kind, Origin, Token, lex};
use super::tokens::{SyntaxError, Tokens};
use super::{Member, Unit, desugar, nodes, parse_tokens, preprocess, unqualified};
use crate::{Diagnostic, Place};

/// The last is for systems alone.
const LABELS: [&str; 5] = ["end", "error", "abort", "ub", "deadlock"];

/// The formula's tree, with the macros and typedef names of `units`, and the names of the macros that it uses.
/// Its spans are not offsets into `text`.
///
/// `"end"` becomes `__qprover_label_end`, `@name` becomes `__qprover_at_name`, and `f::x` becomes
/// `__qprover_local(f, x)`.
pub(crate) fn parse_formula(
    units: &[Unit],
    nodes: &[Member],
    text: &str,
) -> Result<(Node<Expression>, Vec<String>), Diagnostic> {
    let refuse = |message, span: Range<usize>, hint| {
        Diagnostic::new(message, Place::in_formula(text, span)).maybe_hint(hint)
    };
    // On one line after a token, nothing in it can be a directive.
    let line = format!(";{}", text.replace(['\n', '\r'], " "));
    let span = |origin: Origin| origin.start.saturating_sub(1)..origin.end.saturating_sub(1);
    let written = lex("", line.as_bytes()).tokens.split_off(1);
    for token in written.iter().filter(|token| token.kind == Kind::Literal && token.text.ends_with('"')) {
        let name = token.text.trim_matches('"');
        let labels = &LABELS[..LABELS.len() - usize::from(nodes.is_empty())];
        if !labels.contains(&name) {
            let nearest = diagnostics::nearest(name, labels.iter().copied());
            let hint = nearest.map(|label| format!("did you mean \"{label}\"?"));
            return Err(refuse(format!("unknown label {}", token.text), span(token.origin), hint));
        }
    }
    let locate = |error: SyntaxError| refuse(error.message, span(error.origin), None);
    let written = nodes::qualify(units, nodes, &written).map_err(locate)?;
    let line: String = written.iter().fold(String::from(";"), |line, token| line + " " + &token.text);
    let whole = |message, hint| refuse(message, 0..text.len(), hint);
    let (expanded, named) =
        expand(units, &written, &line).map_err(|error| whole(error.message, error.hint))?;
    let Some(expanded) = expanded else { return Ok((parse(units, written).map_err(locate)?, named)) };
    let tokens = lex("", &expanded).tokens.into_iter().skip(1).collect();
    Ok((parse(units, tokens).map_err(|error| whole(error.message, None))?, named))
}

/// The `line` with the macros of `units` expanded, if its `tokens` name any, and the names of those.
pub(super) fn expand(
    units: &[Unit],
    tokens: &[Token],
    line: &str,
) -> Result<(Option<Vec<u8>>, Vec<String>), Diagnostic> {
    let (macros, disputed) = macros(units);
    let words = tokens.iter().filter_map(|token| macros.get_key_value(&*token.text));
    let mut used: IndexSet<&str> = words.map(|(&name, _)| name).collect();
    let named = used.iter().map(|&name| name.to_owned()).collect();
    if used.is_empty() {
        return Ok((None, named));
    }
    let mut next = 0;
    while let Some(&name) = used.get_index(next) {
        if disputed.contains(name) {
            let message = format!("the macro `{name}` is ambiguous: several files define it differently");
            return Err(Diagnostic::plain(message).hint("write the value that you mean"));
        }
        let words = macros[name].split(|it: char| !it.is_alphanumeric() && it != '_');
        used.extend(words.skip(2).filter(|word| macros.contains_key(word)));
        next += 1;
    }
    let source: String = macros.into_values().chain([line]).flat_map(|line| [line, "\n"]).collect();
    Ok((Some(preprocess::expand(&source).map_err(|error| Diagnostic::plain(error.message))?), named))
}

/// The line that defines each macro at the end of the units, and the macros on which those disagree.
fn macros(units: &[Unit]) -> (IndexMap<&str, &str>, IndexSet<&str>) {
    let (mut all, mut disputed) = (IndexMap::new(), IndexSet::new());
    for unit in units.iter().rev() {
        let mut defined = IndexMap::new();
        for line in unit.macros.lines() {
            let name = line.split([' ', '(']).nth(1).unwrap_or_default();
            if line.starts_with("#define") {
                defined.insert(name, line);
            } else {
                defined.swap_remove(name);
            }
        }
        for (name, line) in defined {
            if all.insert(name, line).is_some_and(|other| other != line) {
                disputed.insert(name);
            }
        }
    }
    (all, disputed)
}

/// lang-c parses whole units, so the formula becomes an initialiser, after the typedefs that it names.
fn parse(units: &[Unit], formula: Vec<Token>) -> Result<Node<Expression>, SyntaxError> {
    // On its own first, so that a bracket in it cannot close the one that is put around it.
    let alone = Tokens::new(formula.clone())?;
    let mut names = Names::default();
    let mut prelude = String::new();
    for unit in units {
        names.own_booleans.extend(unit.names.own_booleans.iter().cloned());
        for (at, token) in formula.iter().enumerate() {
            if unit.names.typedefs.contains(&*token.text) && alone.previous(at) != ":" {
                prelude.extend(["typedef int ", &token.text, ";"]);
            }
        }
    }
    prelude.push_str("int __qprover_formula = (");
    let end = alone.error(alone.len(), "syntax error: unexpected end of the formula");
    let placed = |token| Token { origin: end.origin, ..token };
    let mut all: Vec<Token> = lex("", prelude.as_bytes()).tokens.into_iter().map(placed).collect();
    let range = all.len()..all.len() + formula.len();
    all.extend(formula);
    all.extend(lex("", b");").tokens.into_iter().map(placed));

    let mut tokens = Tokens::new(all)?;
    desugar::desugar(&mut tokens, names)?;
    range.for_each(|at| spell_in_c(&mut tokens, units, at));
    let (mut unit, _) = parse_tokens(&tokens).map_err(|error| {
        let at_end = error.origin == end.origin && error.message.ends_with("`)`");
        if at_end { SyntaxError { message: end.message.clone(), ..error } } else { error }
    })?;
    if let Some(ExternalDeclaration::Declaration(mut declaration)) = unit.0.pop().map(|it| it.node)
        && let Some(initializer) = declaration.node.declarators.pop().and_then(|it| it.node.initializer)
        && let Initializer::Expression(expression) = initializer.node
    {
        return Ok(*expression);
    }
    Err(end)
}

/// Respells the label or `function::local` that starts at `at`, if one does.
fn spell_in_c(tokens: &mut Tokens, units: &[Unit], at: usize) {
    let [first, second, third, fourth] = [0, 1, 2, 3].map(|ahead| tokens.text(at + ahead));
    let (length, text) = if let Some(label) = first.strip_prefix('"').and_then(|it| it.strip_suffix('"')) {
        if !LABELS.contains(&label) {
            return;
        }
        (1, format!("__qprover_label_{label}"))
    } else if first == "@" && tokens.is(at + 1, Kind::Word) {
        (2, format!("__qprover_at_{second}"))
    } else if (second, third) == (":", ":") && tokens.is(at, Kind::Word) && tokens.is(at + 3, Kind::Word) {
        let key = (unqualified(first).1.to_owned(), fourth.to_owned());
        let is_renamed = units.iter().any(|unit| unit.names.renamed.contains(&key));
        (4, format!("__qprover_local({first}, {})", if is_renamed { renamed(fourth) } else { key.1 }))
    } else {
        return;
    };
    tokens.cut(at..=at + length - 1);
    tokens.replace(at, text);
}
