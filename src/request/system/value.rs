//! The values in a system's file, each with its place. Numbers are exact.

use std::ops::Range;
use std::path::PathBuf;

use dashu::base::BitTest;
use dashu::rational::RBig;
use diagnostics::{Diagnostic, Place};
use toml::Spanned;
use toml::de::DeValue;

use super::SystemFile;
use crate::request::Setting;

/// The numerator and the denominator of a number become `double` literals.
const MOST_BITS: usize = 500;
/// About 30 years.
const MOST_MS: u64 = 1_000_000_000_000;
/// How often one constant may be the name of another.
const MOST_NAMES: usize = 16;

pub(super) struct Context<'a> {
    pub(super) file: &'a SystemFile,
    pub(super) setting: &'a Setting,
}

#[derive(Clone)]
pub(super) struct Value<'a> {
    pub(super) context: &'a Context<'a>,
    /// The key that it has, or that its list has.
    key: &'a str,
    key_span: Range<usize>,
    value: &'a Spanned<DeValue<'a>>,
}

/// A table whose keys are known.
pub(super) struct Table<'a> {
    whole: Value<'a>,
    entries: Vec<(&'a str, Value<'a>)>,
}

impl<'a> Table<'a> {
    pub(super) fn get(&self, key: &str) -> Option<Value<'a>> {
        self.entries.iter().find(|it| it.0 == key).map(|it| it.1.clone())
    }

    pub(super) fn require(&self, key: &str) -> Result<Value<'a>, Diagnostic> {
        self.get(key).ok_or_else(|| self.whole.refuse(format!("this `{}` has no `{key}`", self.whole.key)))
    }

    /// What `read` makes of the key's value, if there is one.
    pub(super) fn read<T>(
        &self,
        key: &str,
        read: impl FnOnce(&Value<'a>) -> Result<T, Diagnostic>,
    ) -> Result<Option<T>, Diagnostic> {
        self.get(key).as_ref().map(read).transpose()
    }

    /// What `read` makes of each item of the key's list.
    pub(super) fn each<T>(
        &self,
        key: &str,
        read: impl FnMut(&Value<'a>) -> Result<T, Diagnostic>,
    ) -> Result<Vec<T>, Diagnostic> {
        self.read(key, Value::list)?.unwrap_or_default().iter().map(read).collect()
    }
}

impl<'a> Value<'a> {
    pub(super) fn root(context: &'a Context<'a>, value: &'a Spanned<DeValue<'a>>) -> Self {
        Self { context, key: "", key_span: 0..0, value }
    }

    pub(super) fn place(&self) -> Place {
        Place::Text(self.context.file.document.clone(), self.value.span())
    }

    pub(super) fn refuse(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(message, self.place())
    }

    pub(super) fn refuse_key(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(message, Place::Text(self.context.file.document.clone(), self.key_span.clone()))
    }

    fn expected(&self, what: &str) -> Diagnostic {
        let found = self.value.get_ref().type_str();
        self.refuse(format!("expected {what} for `{}`, but this is a TOML {found}", self.key))
    }

    pub(super) fn is_table(&self) -> bool {
        self.value.get_ref().is_table()
    }

    pub(super) fn is_list(&self) -> bool {
        self.value.get_ref().is_array()
    }

    pub(super) fn entries(&self) -> Result<Vec<(&'a str, Self)>, Diagnostic> {
        let DeValue::Table(table) = self.value.get_ref() else { return Err(self.expected("a table")) };
        let entries = table.iter().map(|(key, value)| {
            (
                &**key.get_ref(),
                Self { context: self.context, key: key.get_ref(), key_span: key.span(), value },
            )
        });
        Ok(entries.collect())
    }

    pub(super) fn table(&self, known: &[&str]) -> Result<Table<'a>, Diagnostic> {
        let entries = self.entries()?;
        if let Some((key, value)) = entries.iter().find(|it| !known.contains(&it.0)) {
            let all = format!("the keys here are `{}`", known.join("`, `"));
            let error = value.refuse_key(format!("unknown key `{key}`"));
            return Err(error.hint(all).suggest(key, known.iter().copied()));
        }
        Ok(Table { whole: self.clone(), entries })
    }

    pub(super) fn list(&self) -> Result<Vec<Self>, Diagnostic> {
        let DeValue::Array(items) = self.value.get_ref() else {
            let hint = self.is_table().then(|| format!("write `[[{}]]`, with two brackets", self.key));
            return Err(self.expected("a list").maybe_hint(hint));
        };
        Ok(items.iter().map(|value| Self { value, ..self.clone() }).collect())
    }

    pub(super) fn flag(&self) -> Result<bool, Diagnostic> {
        self.value.get_ref().as_bool().ok_or_else(|| self.expected("true or false"))
    }

    pub(super) fn text(&self) -> Result<&'a str, Diagnostic> {
        self.value.get_ref().as_str().ok_or_else(|| self.expected("a string"))
    }

    /// A text that can be a string of C.
    pub(super) fn word(&self) -> Result<&'a str, Diagnostic> {
        let text = self.text()?;
        if text.contains('\0') {
            Err(self.refuse(format!("`{}` cannot hold a zero byte", self.key)))
        } else {
            Ok(text)
        }
    }

    pub(super) fn path(&self) -> Result<PathBuf, Diagnostic> {
        Ok(self.context.file.folder.join(self.word()?))
    }

    /// A number as it is written, but for its radix, or a string.
    fn written(&self) -> Option<String> {
        match self.value.get_ref() {
            DeValue::Integer(number) => {
                Some(i128::from_str_radix(number.as_str(), number.radix()).ok()?.to_string())
            }
            DeValue::Float(number) => Some(number.as_str().trim_start_matches('+').to_owned()),
            DeValue::String(text) => Some(text.to_string()),
            _ => None,
        }
    }

    /// The name and the text of a default. A fraction is written so that C does not divide it as integers.
    pub(super) fn as_constant(&self, name: &str) -> Result<(String, String), Diagnostic> {
        if !is_identifier(name) {
            return Err(self.refuse_key(format!("the constant `{name}` must have a name as in C")));
        }
        let flag = self.value.get_ref().as_bool().map(|it| u8::from(it).to_string());
        let text = flag.or_else(|| self.written()).ok_or_else(|| self.expected("a number or a string"))?;
        if text.trim().is_empty() || text.contains(['\n', '\r', '\0']) {
            return Err(self.refuse(format!("the constant `{name}` must have a value of one line")));
        }
        let text = match fraction(&text).filter(|_| text.contains('/')) {
            Some(value) if value.is_int() => value.to_string(),
            Some(value) => format!("({}.0/{})", value.numerator(), value.denominator()),
            None => text,
        };
        Ok((name.to_owned(), text))
    }

    pub(super) fn constant(&self, name: &str) -> Result<&'a str, Diagnostic> {
        let Context { file, setting } = self.context;
        file.constant(setting, name).ok_or_else(|| {
            let known = file.constant_names().chain(setting.iter().map(|it| it.0));
            let error = self.refuse(format!("there is no constant `{name}`"));
            error.hint("define it under [constants]").suggest(name, known)
        })
    }

    /// What a message says of the constants that the value comes from.
    fn origin(&self) -> Option<String> {
        let name = self.text().ok()?.trim();
        Some(format!("`{name}` is {}", self.constant(name).ok()?))
    }

    pub(super) fn number(&self) -> Result<RBig, Diagnostic> {
        let written = self.written().ok_or_else(|| self.expected("a number"))?;
        let mut text = written.trim();
        for _ in 0..MOST_NAMES {
            if is_identifier(text) && self.value.get_ref().is_str() {
                text = self.constant(text)?.trim();
            }
        }
        let value = fraction(text).ok_or_else(|| {
            self.refuse(format!("`{}` must be a number, and `{text}` is none", self.key))
                .hint("write it like 0.25, \"1/3\", or \"LOSS\" for a constant")
        })?;
        if value.numerator().bit_len().max(value.denominator().bit_len()) > MOST_BITS {
            return Err(self.refuse(format!("`{}` has more than 150 digits", self.key)));
        }
        Ok(value)
    }

    pub(super) fn chance(&self) -> Result<RBig, Diagnostic> {
        let value = self.number()?;
        if value < RBig::ZERO || value > RBig::ONE {
            let error = self.refuse(format!("`{}` is a probability, so it must lie in [0, 1]", self.key));
            return Err(error.maybe_note(self.origin()).hint("write 5% as 0.05"));
        }
        Ok(value)
    }

    /// The number times `scale`, if that is whole and the number is at most `most`.
    fn whole(&self, scale: u64, most: u64, unit: &str) -> Result<u64, Diagnostic> {
        let value = self.number()? * RBig::from(scale);
        let whole = u64::try_from(value.numerator()).ok().filter(|&it| value.is_int() && it <= most * scale);
        let message = format!("`{}` must be from 0 to {most}, in whole {unit}", self.key);
        whole.ok_or_else(|| self.refuse(message).maybe_note(self.origin()))
    }

    /// A time in milliseconds, as microseconds.
    pub(super) fn microseconds(&self) -> Result<u64, Diagnostic> {
        self.whole(1000, MOST_MS, "microseconds")
    }

    pub(super) fn bytes(&self, most: u64) -> Result<u64, Diagnostic> {
        self.whole(1, most, "bytes")
    }
}

pub(super) fn is_identifier(text: &str) -> bool {
    text.starts_with(|it: char| !it.is_ascii_digit())
        && text.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
}

/// fraction = ["("] ["-"] decimal ["/" decimal] [")"]
fn fraction(text: &str) -> Option<RBig> {
    let text = text.strip_prefix('(').and_then(|it| it.strip_suffix(')')).unwrap_or(text).trim();
    let (sign, text) = text.strip_prefix('-').map_or((1, text), |rest| (-1, rest));
    let (numerator, denominator) = text.split_once('/').unwrap_or((text, "1"));
    let denominator = property::decimal(denominator.trim()).filter(|it| !it.is_zero())?;
    Some(RBig::from(sign) * property::decimal(numerator.trim())? / denominator)
}
