fn main() -> std::process::ExitCode {
    casebook::main()
}
