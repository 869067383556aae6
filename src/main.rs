fn main() -> std::process::ExitCode {
    ballpit::run()
}
