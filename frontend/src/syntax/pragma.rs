//! The pragmas that bear on meaning: those on layout, and those that speak to the linker.

use super::lex::Origin;
use super::tokens::SyntaxError;

/// What a pragma says of an external name, wherever in its file it stands.
#[derive(Debug)]
pub(crate) enum Linkage {
    /// `#pragma weak name`.
    Weak(String),
    /// `#pragma weak name = target`.
    WeakAlias(String, String),
    /// `#pragma redefine_extname name label`.
    Renamed(String, String),
}

/// What the pragmas so far have said.
#[derive(Default)]
pub(super) struct Pragmas {
    /// The alignment that `#pragma pack` has set, or 0.
    pub pack: u8,
    /// Each with the name that its `push` gave it.
    pushed_packs: Vec<(Option<String>, u8)>,
    pub linkage: Vec<Linkage>,
    /// Each `#pragma scalar_storage_order` that names an order, with whether that is big-endian.
    storage_orders: Vec<(bool, Origin)>,
}

impl Pragmas {
    /// `text` is what follows `#pragma`.
    pub(super) fn read(&mut self, text: &str, origin: Origin) {
        let is_separator = |character: char| character.is_whitespace() || "(),=".contains(character);
        let words: Vec<_> = text.split(is_separator).filter(|word| !word.is_empty()).collect();
        match words[..] {
            ["pack", ref arguments @ ..] if text.contains('(') => self.read_pack(arguments),
            ["weak", name] => self.linkage.push(Linkage::Weak(name.into())),
            ["weak", name, target] => self.linkage.push(Linkage::WeakAlias(name.into(), target.into())),
            ["redefine_extname", name, label] => {
                self.linkage.push(Linkage::Renamed(name.into(), label.into()));
            }
            ["scalar_storage_order", order, ..] if order != "default" => {
                self.storage_orders.push((order.starts_with("big"), origin));
            }
            _ => {}
        }
    }

    /// The first pragma that qprover cannot follow, on a target with that byte order.
    pub(super) fn refusal(&self, big_endian: bool) -> Option<SyntaxError> {
        let &(_, origin) = self.storage_orders.iter().find(|it| it.0 != big_endian)?;
        Some(SyntaxError { message: "`#pragma scalar_storage_order` is not supported".into(), origin })
    }

    /// As in gcc, a pragma with a wrong action or alignment does nothing at all.
    fn read_pack(&mut self, arguments: &[&str]) {
        let (numbers, names): (Vec<&str>, Vec<&str>) =
            arguments.iter().partition(|word| word.starts_with(|first: char| first.is_ascii_digit()));
        let alignment = match numbers.first().map(|number| alignment(number)) {
            Some(None) => return,
            given => given.flatten(),
        };
        let name = names.get(1).map(|&name| name.to_owned());
        match (names.first().copied(), alignment) {
            (None, _) => self.pack = alignment.unwrap_or(0),
            (Some("push"), _) => {
                self.pushed_packs.push((name, self.pack));
                self.pack = alignment.unwrap_or(self.pack);
            }
            (Some("pop"), None) => {
                if let Some(at) = self.pushed_packs.iter().rposition(|it| name.is_some() && it.0 == name) {
                    self.pushed_packs.truncate(at + 1);
                }
                self.pack = self.pushed_packs.pop().map_or(self.pack, |(_, pack)| pack);
            }
            _ => {}
        }
    }
}

/// The value of an integer constant, if `#pragma pack` takes it.
fn alignment(constant: &str) -> Option<u8> {
    let constant = constant.to_ascii_lowercase();
    let (digits, radix) = match constant.trim_end_matches(['u', 'l']) {
        digits if let Some(digits) = digits.strip_prefix("0x") => (digits, 16),
        digits => (digits, if digits.starts_with('0') { 8 } else { 10 }),
    };
    u8::from_str_radix(digits, radix).ok().filter(|number| matches!(number, 0 | 1 | 2 | 4 | 8 | 16))
}
