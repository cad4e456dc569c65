//! The command's allocator: that of the system, with transparent huge pages for large blocks.
//!
//! A model with millions of states spends a fifth of its time in page faults, and its random reads miss the TLB. Many
//! systems give huge pages only on request, and glibc makes none for a table that has grown by `realloc`. Asking saves
//! 5 to 12% of the time.

use std::alloc::{GlobalAlloc, Layout, System};

const HUGE_PAGE: usize = 2 << 20;
/// A smaller block would gain little, and its last huge page would add much to its memory.
const LARGE: usize = 2 * HUGE_PAGE;
/// More than `malloc` puts around a block, and less than a page.
const OVERHEAD: usize = 1 << 10;

/// It is [`System`] in all but speed.
pub struct HugePages;

/// A large block is made to fill whole huge pages, since Linux then aligns it to them, even when it moves.
#[inline]
fn padded(layout: Layout) -> Layout {
    if layout.size() < LARGE {
        return layout;
    }
    let size = (layout.size() + OVERHEAD).next_multiple_of(HUGE_PAGE) - OVERHEAD;
    Layout::from_size_align(size, layout.align()).unwrap_or(layout)
}

/// Asks for huge pages for the `block`, if it is large. A refusal leaves it as it is.
#[inline]
fn advised(block: *mut u8, size: usize) -> *mut u8 {
    #[cfg(target_os = "linux")]
    if size >= LARGE && !block.is_null() {
        let before = block.addr() % rustix::param::page_size();
        // SAFETY: this advice changes neither the contents of any page nor the access to it.
        #[expect(unsafe_code)]
        unsafe {
            libc::madvise(block.wrapping_sub(before).cast(), before + size, libc::MADV_HUGEPAGE);
        }
    }
    block
}

// SAFETY: each call goes to `System`, with the layout padded. That keeps the alignment, is valid and no smaller, and
// depends just on the caller's layout. So `System` gets a block back with the layout under which it gave it out.
#[expect(unsafe_code)]
unsafe impl GlobalAlloc for HugePages {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let layout = padded(layout);
        advised(unsafe { System.alloc(layout) }, layout.size())
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        let layout = padded(layout);
        advised(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        let size = Layout::from_size_align(size, layout.align()).map_or(size, |new| padded(new).size());
        advised(unsafe { System.realloc(block, padded(layout), size) }, size)
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, padded(layout)) }
    }
}
