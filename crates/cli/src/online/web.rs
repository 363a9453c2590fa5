//! The flags of `serve` that let browsers in.

use std::net::SocketAddr;
use std::path::PathBuf;

use fairshot_hosting::WebSettings;

use super::address;

#[derive(clap::Args, Default, PartialEq)]
pub struct WebFlags {
    /// Serve the page that is built in this folder, and let browsers into the match
    #[arg(long, value_name = "DIR")]
    web: Option<PathBuf>,
    /// Where to serve the page and WebTransport [default: 127.0.0.1:8080]
    #[arg(long, value_name = "ADDR", value_parser = address)]
    web_bind: Option<SocketAddr>,
    /// Where browsers reach WebTransport, as their tokens name it [default: the bound address]
    #[arg(long, value_name = "ADDR", value_parser = address)]
    web_public: Option<SocketAddr>,
    /// WebTransport's certificate chain, as PEM [default: a self-signed one, for development]
    #[arg(long, value_name = "FILE")]
    web_cert: Option<PathBuf>,
    /// The certificate's private key, as PEM
    #[arg(long, value_name = "FILE")]
    web_key: Option<PathBuf>,
}

impl WebFlags {
    pub fn apply(&self, settings: &mut Option<WebSettings>) {
        if *self == Self::default() {
            return;
        }
        let web = settings.get_or_insert_default();
        web.folder = self.web.as_ref().unwrap_or(&web.folder).clone();
        web.bind = self.web_bind.unwrap_or(web.bind);
        web.public = self.web_public.or(web.public);
        web.certificate = self.web_cert.clone().or(web.certificate.take());
        web.certificate_key = self.web_key.clone().or(web.certificate_key.take());
    }
}
