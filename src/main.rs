//! The `faultline` binary.

fn main() -> std::process::ExitCode {
    faultline::files::survive_size_limit();
    faultline::cli::main()
}
