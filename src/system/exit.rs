//! What must be done however the process ends.
//!
//! Some exits run no destructors: Xlib calls `exit` when the X server goes away, and so do a failed
//! allocation and a second Ctrl-C. A [`Duty`] is done when it is dropped or at such an exit,
//! whichever comes first.

use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::{Duration, Instant};

/// The thread that a duty waits for may be the one that is exiting, so it cannot wait for long.
const PATIENCE: Duration = Duration::from_millis(1500);

type Task = Mutex<Option<Box<dyn FnOnce() + Send>>>;

static DUTIES: Mutex<Vec<Weak<Task>>> = Mutex::new(Vec::new());

/// At an abrupt exit, the newest duty is done first.
pub struct Duty(Arc<Task>);

impl Duty {
    pub fn new(task: impl FnOnce() + Send + 'static) -> Self {
        let duty = Self(Arc::new(Mutex::new(Some(Box::new(task)))));
        let mut duties = DUTIES.lock().unwrap_or_else(PoisonError::into_inner);
        duties.push(Arc::downgrade(&duty.0));
        // Asking anew each time puts the duty before the clean-up of any driver loaded by now.
        #[cfg(unix)]
        #[expect(unsafe_code, reason = "std has no hook for the C library's exit")]
        // SAFETY: The function lives as long as the process, and `extern "C"` cannot unwind.
        unsafe {
            nix::libc::atexit(do_duties)
        };
        duty
    }
}

impl Drop for Duty {
    fn drop(&mut self) {
        // The lock is held meanwhile, so that an exit on another thread does not cut the task short.
        let mut task = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(task) = task.take() {
            task();
        }
    }
}

extern "C" fn do_duties() {
    let duties = wait_briefly(|| DUTIES.try_lock().ok()).map(|mut all| std::mem::take(&mut *all));
    for duty in duties.iter().flatten().rev().filter_map(Weak::upgrade) {
        if let Some(mut task) = wait_briefly(|| duty.try_lock().ok())
            && let Some(task) = task.take()
        {
            task();
        }
    }
}

/// Does the duties and ends the process, from any thread.
pub fn now(status: i32) -> ! {
    do_duties();
    std::process::exit(status)
}

/// Repeats `attempt` until it gives something, or until an exit should wait no longer.
pub fn wait_briefly<T>(mut attempt: impl FnMut() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    loop {
        match attempt() {
            None if start.elapsed() < PATIENCE => std::thread::sleep(Duration::from_millis(5)),
            found => return found,
        }
    }
}

/// Makes a write past `ulimit -f` fail as on a full disk, where it would kill the process and leave
/// a temporary file. Call it before any thread starts, so that all of them inherit it.
pub fn survive_file_size_limit() {
    #[cfg(unix)]
    {
        use nix::sys::signal::{SigSet, Signal};
        SigSet::from(Signal::SIGXFSZ).thread_block().ok();
    }
}
