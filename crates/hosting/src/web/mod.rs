//! Browsers: a page over HTTP, and a second transport for the match.

mod certificate;
mod listener;
mod sessions;
mod site;

use std::net::UdpSocket;
use std::time::SystemTime;

use fairshot::level::Level;
use fairshot_transport::Listener;
use fairshot_transport::udp::{Key, TokenCheck};
use tracing::info;

use self::certificate::Certificate;
use self::listener::WebListener;
use self::site::{Files, Site};
use crate::{HostingError, WebSettings};

/// Serves the page for as long as the listener is kept. With no key, anyone is admitted.
pub(crate) fn listen(
    settings: &WebSettings,
    key: Option<&Key>,
    level: &Level,
) -> Result<impl Listener + use<>, HostingError> {
    let mut files = Files::read(&settings.folder)?;
    let certificate = match settings.certificate.as_ref().zip(settings.certificate_key.as_ref()) {
        Some((chain, key)) => Certificate::load(chain, key)?,
        None => Certificate::self_signed()?,
    };
    let refuse = |cause| HostingError::about(format!("cannot listen at {}", settings.bind), cause);
    let socket = UdpSocket::bind(settings.bind).map_err(refuse)?;
    let address = settings.public.unwrap_or(socket.local_addr().map_err(refuse)?);

    // Otherwise the page uses its own host's name, which is what a real certificate is for.
    let is_by_number = certificate.hash.is_some() && !address.ip().is_unspecified();
    let directions = serde_json::json!({
        "address": is_by_number.then_some(address),
        "port": address.port(),
        "hash": certificate.hash,
        "open": key.is_none(),
    });
    let level = level.bake().map_err(|cause| HostingError::about("the level", cause))?;
    files.add("match.json", directions.to_string().into_bytes());
    files.add("match.toml", settings.note.clone().into_bytes());
    files.add("match.fslevel", level);

    let site = Site::start(settings.bind, files)?;
    let page = site.url();
    let check = key.map(|key| TokenCheck::new(key, vec![address], SystemTime::now()));
    let arrivals = sessions::start(socket, certificate.tls, check).map_err(refuse)?;
    info!(page, webtransport = %address, "serving browsers");
    Ok(WebListener::new(arrivals, site))
}
