//! Counting the bytes that are allocated.

use std::alloc::System;

use peakmem_alloc::{PeakMemAlloc, PeakMemAllocTrait};

#[global_allocator]
static HEAP: PeakMemAlloc<System> = PeakMemAlloc::system();

/// The most bytes in use during `work`, beyond those in use before it, and its result.
pub fn peak_bytes<R>(work: impl FnOnce() -> R) -> (usize, R) {
    HEAP.reset_peak_memory();
    let result = std::hint::black_box(work());
    (HEAP.get_peak_memory(), result)
}
