//! The program that clients run on every hook event.

fn main() -> std::process::ExitCode {
    interlinked_hook::main()
}
