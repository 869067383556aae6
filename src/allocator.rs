//! The system's allocator, ending with a message and status 1 where Rust would abort.
//!
//! A count of balls is checked against the memory beforehand, but by an estimate. This catches what
//! that misses under `ulimit`. It belongs to the binary, so that the library imposes no allocator.

#![expect(unsafe_code, reason = "an allocator is an unsafe trait")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use nix::sys::resource::{RLIM_INFINITY, Resource, getrlimit};

/// How long the exit that is under way gets to keep the user's work, once a second request fails.
const PATIENCE: Duration = Duration::from_secs(3);

#[global_allocator]
static ALLOCATOR: Explaining = Explaining;

struct Explaining;

// SAFETY: Every call goes to `System` as it came, and nothing here unwinds.
unsafe impl GlobalAlloc for Explaining {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: The caller keeps the same contract.
        granted(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: The caller keeps the same contract.
        granted(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: The caller keeps the same contract, and the block came from `System`.
        granted(unsafe { System.realloc(block, layout, size) }, size)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: The caller keeps the same contract, and the block came from `System`.
        unsafe { System.dealloc(block, layout) }
    }
}

#[inline]
fn granted(block: *mut u8, size: usize) -> *mut u8 {
    if block.is_null() {
        give_up(size);
    }
    block
}

/// Writes its message without allocating.
#[cold]
fn give_up(size: usize) -> ! {
    static IS_EXITING: AtomicBool = AtomicBool::new(false);
    if IS_EXITING.swap(true, Ordering::Relaxed) {
        std::thread::sleep(PATIENCE);
        // SAFETY: `_exit` ends the process at once, which is sound from any thread.
        unsafe { nix::libc::_exit(1) }
    }
    let mut stderr = io::stderr();
    write!(
        stderr,
        "error: out of memory: {size} more bytes were needed"
    )
    .ok();
    for (resource, flag) in [(Resource::RLIMIT_AS, 'v'), (Resource::RLIMIT_DATA, 'd')] {
        if let Ok((limit, _)) = getrlimit(resource)
            && limit != RLIM_INFINITY
        {
            let megabytes = limit / 1_000_000;
            write!(
                stderr,
                ", and `ulimit -{flag}` allows {megabytes} MB in all"
            )
            .ok();
        }
    }
    writeln!(stderr, "; use fewer balls or a smaller size").ok();
    std::process::exit(1)
}
