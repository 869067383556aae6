//! Handing disjoint parts of the arrays to rayon, without allocating.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

/// Fewer balls than this are not worth a task of their own, for a pass that does little to each.
const BALLS_A_CHUNK: usize = 32_768;

/// The indices below `count`, in runs that are worth a task.
pub fn chunks(count: usize) -> impl ParallelIterator<Item = Range<usize>> {
    (0..count.div_ceil(BALLS_A_CHUNK))
        .into_par_iter()
        .map(move |chunk| chunk * BALLS_A_CHUNK..count.min((chunk + 1) * BALLS_A_CHUNK))
}

/// Mutable data that can be cut in two.
pub trait Divide: Sized + Send {
    type Cut;

    fn divide(self, cut: Self::Cut) -> (Self, Self);
}

impl<A: Divide, B: Divide> Divide for (A, B) {
    type Cut = (A::Cut, B::Cut);

    fn divide(self, cut: Self::Cut) -> (Self, Self) {
        let (a, b) = (self.0.divide(cut.0), self.1.divide(cut.1));
        ((a.0, b.0), (a.1, b.1))
    }
}

/// Cuts an array in two. One that a scene does not use is empty, and so are both its parts.
pub fn split<T>(items: &mut [T], at: usize) -> (&mut [T], &mut [T]) {
    items.split_at_mut(if items.is_empty() { 0 } else { at })
}

/// The items of an array from index `first` on.
pub struct Part<'a, T> {
    pub first: usize,
    pub items: &'a mut [T],
}

impl<'a, T> Part<'a, T> {
    pub fn whole(items: &'a mut [T]) -> Self {
        Self { first: 0, items }
    }
}

impl<T: Send> Divide for Part<'_, T> {
    type Cut = usize;

    fn divide(self, index: usize) -> (Self, Self) {
        let (left, right) = split(self.items, index - self.first);
        let part = |first, items| Self { first, items };
        (part(self.first, left), part(index, right))
    }
}

/// Gives each task its part of `data`, which begins at `start_of` that task, and runs them all.
/// A single task runs on this thread.
pub fn fan_out<D: Divide, T: Send>(
    data: D,
    tasks: &mut [T],
    start_of: &(impl Fn(&T) -> D::Cut + Sync),
    work: &(impl Fn(D, &mut T) + Sync),
) {
    match tasks {
        [] => {}
        [task] => work(data, task),
        _ => {
            let (early, late) = tasks.split_at_mut(tasks.len() / 2);
            let (left, right) = data.divide(start_of(&late[0]));
            rayon::join(
                || fan_out(left, early, start_of, work),
                || fan_out(right, late, start_of, work),
            );
        }
    }
}

/// Working memory for each thread, which stays in that thread's cache. What a task leaves in it
/// must not affect the next, so a clone starts empty.
#[derive(Default)]
pub struct PerThread<T>(Vec<Mutex<T>>);

impl<T: Default> PerThread<T> {
    /// Makes sure that every thread of the current pool has one, and lets `prepare` size them.
    pub fn prepare(&mut self, prepare: impl Fn(&mut T)) {
        self.0
            .resize_with(rayon::current_num_threads(), Mutex::default);
        for scratch in &mut self.0 {
            prepare(scratch.get_mut().unwrap_or_else(PoisonError::into_inner));
        }
    }

    /// `work` must not call rayon, which could give this thread another task meanwhile.
    pub fn with<R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
        let scratch = &self.0[rayon::current_thread_index().unwrap_or(0)];
        work(&mut scratch.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl<T> Clone for PerThread<T> {
    fn clone(&self) -> Self {
        Self(Vec::new())
    }
}

/// Makes room for `needed` items, with a quarter and a few to spare, so that small changes allocate
/// nothing.
pub fn make_room<T>(items: &mut Vec<T>, needed: usize) {
    if items.capacity() < needed {
        items.reserve_exact(needed + needed / 4 + 8 - items.len());
    }
}
