use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;

use serde::Deserialize;

/// How browsers reach a match. It takes the `web` feature.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct WebSettings {
    /// The built page.
    pub folder: PathBuf,
    /// Where the page is served over TCP, and WebTransport over UDP. The default is
    /// `127.0.0.1:8080`, which no other machine can reach.
    pub bind: SocketAddr,
    /// Where browsers reach WebTransport, which is what their tokens name. The default is `bind`.
    pub public: Option<SocketAddr>,
    /// A chain of certificates, as PEM. The default is a self-signed one, which lasts 14 days.
    pub certificate: Option<PathBuf>,
    /// Its private key, as PEM.
    pub certificate_key: Option<PathBuf>,
    /// What the page builds the rules from. It is served as `match.toml`, beside the baked level.
    #[serde(skip)]
    pub note: String,
}

impl Default for WebSettings {
    fn default() -> Self {
        let (folder, public, certificate, certificate_key, note) = Default::default();
        let bind = (Ipv4Addr::LOCALHOST, 8080).into();
        Self { folder, bind, public, certificate, certificate_key, note }
    }
}

impl WebSettings {
    /// Those that are given.
    pub(crate) fn paths(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let folder = Some(&mut self.folder).filter(|it| !it.as_os_str().is_empty());
        folder.into_iter().chain(&mut self.certificate).chain(&mut self.certificate_key)
    }

    /// What is wrong with them, for a server with these public addresses for UDP.
    pub(crate) fn fault(
        &self,
        matches: usize,
        is_open: bool,
        udp: &[SocketAddr],
    ) -> Option<&'static str> {
        let public = self.public.unwrap_or(self.bind);
        Some(match () {
            () if !cfg!(feature = "web") => {
                "this program was built without browsers: build it with `--features web`"
            }
            () if self.folder.as_os_str().is_empty() => "browsers need the page's folder (--web)",
            () if matches > 1 => "a page leads to one match, so run one to a process",
            () if self.certificate.is_some() != self.certificate_key.is_some() => {
                "a certificate and its key go together (--web-cert and --web-key)"
            }
            () if !is_open && public.ip().is_unspecified() => {
                "a token names its server, so with every address bound, give the one that browsers \
                 reach (--web-public)"
            }
            () if udp.contains(&public) => "browsers need another public port than UDP's",
            () => return None,
        })
    }
}
