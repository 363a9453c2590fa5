//! `fairshot token`: what a matchmaker does, by hand.

use std::io::Write;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::Context;
use fairshot_transport::Identity;
use fairshot_transport::udp::{Key, Token};

#[derive(clap::Args)]
pub struct Args {
    /// Print a new key, and issue nothing
    #[arg(long, exclusive = true)]
    new_key: bool,
    /// Where players reach the server. The token works there once, within two minutes
    #[arg(long, value_name = "ADDR", value_parser = super::address, required_unless_present = "new_key")]
    server: Option<SocketAddr>,
    /// The user's number. A user who comes back under the same one gets their player back
    #[arg(long, value_name = "N", required_unless_present = "new_key")]
    user: Option<u64>,
    /// The user's name, of up to 64 bytes
    #[arg(long, default_value = "")]
    name: String,
    /// The server's key [default: the one in FAIRSHOT_KEY]
    #[arg(long, value_name = "FILE")]
    key_file: Option<PathBuf>,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let secret = match args.server.zip(args.user) {
        Some((server, user)) => {
            let key = fairshot_hosting::find_key(args.key_file.as_deref())?;
            let key = key.context(
                "there is no key: give --key-file or set FAIRSHOT_KEY; --new-key makes one",
            )?;
            Token::issue(&key, &Identity::new(user, &args.name), server, SystemTime::now())?
                .reveal()
        }
        None => Key::generate().reveal(),
    };
    Ok(writeln!(std::io::stdout(), "{secret}")?)
}
