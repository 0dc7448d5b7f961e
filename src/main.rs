fn main() -> std::process::ExitCode {
    interlinked::main()
}
