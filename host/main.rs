//! The `tabwarden` program.

fn main() -> std::process::ExitCode {
    tabwarden::main().into()
}
