//! What JUnit reports, charts and web pages share.

/// XML 1.0 cannot hold most control characters, even as references, so they are spelt out, as in `\u{1b}`.
pub(super) fn legal(text: &str) -> String {
    let is_illegal =
        |c: char| c.is_control() && !matches!(c, '\n' | '\t') || matches!(c, '\u{fffe}' | '\u{ffff}');
    text.chars().map(|c| if is_illegal(c) { c.escape_unicode().to_string() } else { c.into() }).collect()
}
