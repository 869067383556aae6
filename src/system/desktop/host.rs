//! The machine and its clocks.

use std::sync::LazyLock;
use std::time::{Duration, Instant, SystemTime};

use sysinfo::{CpuRefreshKind, System};

pub use super::room::room;
use crate::system::environment::{self, UNKNOWN, release_number};

/// Since the first call.
pub fn now() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}

pub fn date_now() -> SystemTime {
    SystemTime::now()
}

pub fn sleep(length: Duration) {
    std::thread::sleep(length);
}

/// The processor time that all threads of this process have used.
pub fn cpu_time() -> Option<Duration> {
    let time = cpu_time::ProcessTime::try_now().ok()?;
    Some(time.as_duration())
}

pub fn command() -> String {
    let arguments = std::env::args_os().skip(1);
    environment::command(arguments.map(|word| word.to_string_lossy().into_owned()))
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

pub fn os() -> String {
    let name = System::long_os_version().unwrap_or_else(|_| std::env::consts::OS.to_owned());
    let kernel = System::kernel_version().unwrap_or_else(|_| UNKNOWN.to_owned());
    let arch = std::env::consts::ARCH;
    format!("{name}, kernel {}, {arch}", release_number(&kernel))
}

pub fn cpu() -> Option<String> {
    let mut system = System::new().ok()?;
    system.refresh_cpu_list(CpuRefreshKind::nothing());
    let brand = system.cpus().first()?.brand().trim();
    (!brand.is_empty()).then(|| brand.to_owned())
}
