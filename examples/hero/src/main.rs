//! Plays the hero game between bots. It takes the flags of `fairshot match`, and `verify`.

fn main() -> std::process::ExitCode {
    fairshot_cli::run(hero::HeroGame)
}
