//! The bytes of an object, in interned pages, so that states share what they have in common.
//!
//! A byte is an 8-bit term. Bytes past an object's last page are forgotten.

use index_vec::{IndexVec, define_index_type};

use crate::slices::Slices;
use crate::term::{TermId, Terms};

const PAGE: usize = 32;

define_index_type! {
    struct PageId = u32;
}
define_index_type! {
    /// The interned contents of an object.
    pub(super) struct ContentsId = u32;
}

const FORGOTTEN_PAGE: PageId = PageId::from_raw_unchecked(0);

/// What an object holds.
pub(super) struct Contents {
    block: ContentsId,
    /// If there are any, these take the place of `block`.
    written: Vec<Page>,
}

enum Page {
    Shared(PageId),
    Own(Box<[TermId; PAGE]>),
}

impl Default for Contents {
    fn default() -> Self {
        ContentsId::new(0).into()
    }
}

impl From<ContentsId> for Contents {
    fn from(block: ContentsId) -> Self {
        Self { block, written: vec![] }
    }
}

/// Every page and block so far.
pub(super) struct Pages {
    pages: Slices<PageId, TermId>,
    page_has_symbols: IndexVec<PageId, bool>,
    blocks: Slices<ContentsId, PageId>,
    block_has_symbols: IndexVec<ContentsId, bool>,
}

impl Default for Pages {
    fn default() -> Self {
        let mut pages = Slices::default();
        pages.intern(&[TermId::FORGOTTEN_BYTE; PAGE]);
        Self {
            pages,
            page_has_symbols: vec![false].into(),
            blocks: Slices::with_empty(),
            block_has_symbols: vec![false].into(),
        }
    }
}

impl Pages {
    pub(super) fn read(&self, contents: &Contents, offset: usize) -> TermId {
        let (page, within) = (offset / PAGE, offset % PAGE);
        let shared = match contents.written.get(page) {
            Some(Page::Own(bytes)) => return bytes[within],
            Some(Page::Shared(id)) => Some(id),
            None => self.blocks.get(contents.block).get(page),
        };
        shared.map_or(TermId::FORGOTTEN_BYTE, |&id| self.pages.get(id)[within])
    }

    pub(super) fn write(&self, contents: &mut Contents, offset: usize, byte: TermId) {
        if self.read(contents, offset) == byte {
            return;
        }
        self.open(contents);
        if contents.written.len() <= offset / PAGE {
            contents.written.resize_with(offset / PAGE + 1, || Page::Shared(FORGOTTEN_PAGE));
        }
        let page = &mut contents.written[offset / PAGE];
        if let Page::Shared(id) = *page {
            *page = Page::Own(Box::new(self.bytes(id)));
        }
        if let Page::Own(bytes) = page {
            bytes[offset % PAGE] = byte;
        }
    }

    /// The bytes of `block`, up to its last page.
    pub(super) fn contents(&self, block: ContentsId) -> Vec<TermId> {
        self.blocks.get(block).iter().flat_map(|&page| self.bytes(page)).collect()
    }

    fn bytes(&self, page: PageId) -> [TermId; PAGE] {
        self.pages.get(page).try_into().expect("pages have one size")
    }

    fn open(&self, contents: &mut Contents) {
        if contents.written.is_empty() {
            contents.written.extend(self.blocks.get(contents.block).iter().map(|&id| Page::Shared(id)));
        }
    }

    /// Interns the contents, with `rename` applied in order to each byte that has symbols.
    pub(super) fn freeze(
        &mut self,
        contents: &Contents,
        terms: &mut Terms,
        rename: &mut impl FnMut(&mut Terms, TermId) -> TermId,
    ) -> ContentsId {
        if contents.written.is_empty() && !self.block_has_symbols[contents.block] {
            return contents.block;
        }
        let mut pages: Vec<PageId> = if contents.written.is_empty() {
            let shared = self.blocks.get(contents.block).to_vec();
            shared.into_iter().map(|id| self.freeze_page(&Page::Shared(id), terms, rename)).collect()
        } else {
            contents.written.iter().map(|page| self.freeze_page(page, terms, rename)).collect()
        };
        while pages.pop_if(|page| *page == FORGOTTEN_PAGE).is_some() {}
        let (block, new) = self.blocks.insert(&pages);
        if new {
            self.block_has_symbols.push(pages.iter().any(|&page| self.page_has_symbols[page]));
        }
        block
    }

    fn freeze_page(
        &mut self,
        page: &Page,
        terms: &mut Terms,
        rename: &mut impl FnMut(&mut Terms, TermId) -> TermId,
    ) -> PageId {
        let mut bytes = match *page {
            Page::Shared(id) if !self.page_has_symbols[id] => return id,
            Page::Shared(id) => self.bytes(id),
            Page::Own(ref bytes) => **bytes,
        };
        let mut has_symbols = false;
        for byte in &mut bytes {
            if byte.as_byte().is_none() && terms.facts(*byte).has_symbol() {
                *byte = rename(terms, *byte);
                has_symbols |= terms.facts(*byte).has_symbol();
            }
        }
        let (id, new) = self.pages.insert(&bytes);
        if new {
            self.page_has_symbols.push(has_symbols);
        }
        id
    }
}
