//! A bump allocator. Every call starts with fresh memory and is short, so nothing is freed, and only the latest
//! block changes size in place.
#![expect(unsafe_code, reason = "an allocator")]

use core::alloc::{GlobalAlloc, Layout};
use core::arch::wasm32;
use core::ptr;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const PAGE: usize = 1 << 16;

struct Bump {
    /// The first free byte, or 0 before the first allocation.
    next: AtomicUsize,
}

#[global_allocator]
static ALLOCATOR: Bump = Bump { next: AtomicUsize::new(0) };

impl Bump {
    /// Makes the heap end `size` bytes after `start`.
    fn extend(&self, start: usize, size: usize) -> *mut u8 {
        let Some(end) = start.checked_add(size) else { return ptr::null_mut() };
        let missing_pages = end.div_ceil(PAGE).saturating_sub(wasm32::memory_size(0));
        if missing_pages > 0 && wasm32::memory_grow(0, missing_pages) == usize::MAX {
            return ptr::null_mut();
        }
        self.next.store(end, Relaxed);
        start as *mut u8
    }

    fn is_latest(&self, block: *mut u8, layout: Layout) -> bool {
        block as usize + layout.size() == self.next.load(Relaxed)
    }
}

// SAFETY: there is one thread, the heap lies past the module's initial memory, and `next` is past every live block.
unsafe impl GlobalAlloc for Bump {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let next = match self.next.load(Relaxed) {
            0 => wasm32::memory_size(0) * PAGE,
            next => next,
        };
        self.extend((next + layout.align() - 1) & !(layout.align() - 1), layout.size())
    }

    /// Doing nothing lets the compiler leave out all the code that drops things.
    unsafe fn dealloc(&self, _: *mut u8, _: Layout) {}

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        if self.is_latest(block, layout) {
            return self.extend(block as usize, size);
        }
        // SAFETY: the caller vouches for the layout and size, and a new block overlaps no live one.
        unsafe {
            let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
            if !moved.is_null() {
                ptr::copy_nonoverlapping(block, moved, layout.size().min(size));
            }
            moved
        }
    }
}
