//! How the server proves itself to a browser.

use std::path::Path;
use std::sync::Arc;

use wtransport::Identity;
use wtransport::tls::rustls::pki_types::pem::PemObject;
use wtransport::tls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use wtransport::tls::{WEBTRANSPORT_ALPN, rustls};

use crate::HostingError;
use crate::error::read_text;

pub(super) struct Certificate {
    pub tls: rustls::ServerConfig,
    /// What the page must tell the browser to trust, if no authority has signed it.
    pub hash: Option<[u8; 32]>,
}

impl Certificate {
    /// It lasts 14 days, which is the longest that a browser trusts by a hash.
    pub fn self_signed() -> Result<Self, HostingError> {
        let identity = Identity::self_signed(["localhost"]).map_err(HostingError::new)?;
        let hash = identity.certificate_chain().as_slice().first().map(|it| *it.hash().as_ref());
        Ok(Self { tls: wtransport::tls::server::build_default_tls_config(identity), hash })
    }

    /// The library's own way to load these panics if they do not belong together.
    pub fn load(chain_file: &Path, key_file: &Path) -> Result<Self, HostingError> {
        let read = |file| read_text(file).map(|it| it.trim_start_matches('\u{feff}').to_owned());
        let chain = CertificateDer::pem_slice_iter(read(chain_file)?.as_bytes())
            .collect::<Result<Vec<_>, _>>()
            .ok()
            .filter(|chain| !chain.is_empty())
            .ok_or_else(|| {
                HostingError::about(chain_file.display(), "this is no PEM certificate")
            })?;
        let key = PrivateKeyDer::from_pem_slice(read(key_file)?.as_bytes())
            .map_err(|_| HostingError::about(key_file.display(), "this is no PEM private key"))?;

        #[allow(deprecated, reason = "it is the one that `wtransport` is built with")]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let mut tls = rustls::ServerConfig::builder_with_provider(provider)
            .with_protocol_versions(&[&rustls::version::TLS13])
            .and_then(|builder| builder.with_no_client_auth().with_single_cert(chain, key))
            .map_err(|cause| {
                let (chain, key) = (chain_file.display(), key_file.display());
                HostingError::about(format!("{chain} cannot be used with {key}"), cause)
            })?;
        tls.alpn_protocols = vec![WEBTRANSPORT_ALPN.to_vec()];
        Ok(Self { tls, hash: None })
    }
}
