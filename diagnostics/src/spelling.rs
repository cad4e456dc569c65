//! Hints for a name that is misspelt.

/// How many letters must be added, dropped, changed or swapped to turn one name into the other, in either case.
pub fn distance(name: &str, other: &str) -> usize {
    strsim::damerau_levenshtein(&name.to_lowercase(), &other.to_lowercase())
}

/// Whether `name` could be a slip for `other`.
pub fn resembles(name: &str, other: &str) -> bool {
    3 * distance(name, other) <= name.len()
}

/// The candidate that is most like `name`, other than `name` itself.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    candidates.into_iter().filter(|&other| other != name).min_by_key(|&other| (distance(name, other), other))
}

/// A hint that names the [`nearest`] candidate, however far it is.
pub fn did_you_mean<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<String> {
    nearest(name, candidates).map(|nearest| format!("did you mean `{nearest}`?"))
}

/// A hint that names the nearest of the candidates that `name` [`resembles`].
pub fn suggestion<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<String> {
    did_you_mean(name, candidates.into_iter().filter(|other| resembles(name, other)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_suggestion_is_near_and_is_another_name() {
        let known = ["sent", "TRIES", "tried"];
        assert_eq!(suggestion("tries", known).as_deref(), Some("did you mean `TRIES`?"));
        assert_eq!(suggestion("snet", known).as_deref(), Some("did you mean `sent`?"));
        assert_eq!(suggestion("sent", known), None);
        assert_eq!(suggestion("lost", known), None);
        assert_eq!(nearest("lost", known), Some("sent"));
    }
}
