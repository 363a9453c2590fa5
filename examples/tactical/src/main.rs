//! Plays the game between bots. It takes the flags of `fairshot match`.

fn main() -> std::process::ExitCode {
    fairshot_cli::run(tactical::Tactical)
}
