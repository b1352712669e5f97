fn main() -> std::process::ExitCode {
    pulint::main()
}
