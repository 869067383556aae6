#[cfg(unix)]
mod allocator;

fn main() -> std::process::ExitCode {
    ballpit::run()
}
