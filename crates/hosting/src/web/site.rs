//! The page, over HTTP. Its files are read once, so no request ever names a path on the disk.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::path::Path;
use std::sync::Arc;

use tiny_http::{Header, Method, Request, Response, Server};

use crate::HostingError;

const INDEX: &str = "index.html";

/// Several times a debug build of the page, so that a wrong folder is refused at once.
const MAX_BYTES: u64 = 256 << 20;

/// Downloads at once. More wait their turn.
const WORKERS: usize = 8;

/// No other kind of file is served, so that a key or settings beside the page stay private.
const TYPES: [(&str, &str); 7] = [
    ("html", "text/html; charset=utf-8"),
    ("js", "text/javascript; charset=utf-8"),
    ("css", "text/css; charset=utf-8"),
    ("wasm", "application/wasm"),
    ("png", "image/png"),
    ("svg", "image/svg+xml"),
    ("ico", "image/x-icon"),
];

#[derive(Default)]
pub(super) struct Files(BTreeMap<String, Vec<u8>>);

impl Files {
    /// Those that lie in `folder` itself. A link is not followed.
    pub fn read(folder: &Path) -> Result<Self, HostingError> {
        let refuse = |cause| HostingError::about(folder.display(), cause);
        let (mut files, mut total) = (Self::default(), 0);
        for entry in std::fs::read_dir(folder).map_err(refuse)? {
            let entry = entry.map_err(refuse)?;
            let (name, about) = (entry.file_name(), entry.metadata().map_err(refuse)?);
            let name = name.to_str().filter(|name| about.is_file() && media_type(name).is_some());
            let Some(name) = name else { continue };
            total += about.len();
            if total > MAX_BYTES {
                let cause = format!("the page is over the limit of {} MiB", MAX_BYTES >> 20);
                return Err(HostingError::about(folder.display(), cause));
            }
            let bytes = std::fs::read(entry.path());
            files.add(name, bytes.map_err(|it| HostingError::about(entry.path().display(), it))?);
        }
        let cause = "there is no index.html; scripts/page.py builds the page";
        let has_page = files.0.contains_key(INDEX);
        has_page.then_some(files).ok_or_else(|| HostingError::about(folder.display(), cause))
    }

    pub fn add(&mut self, name: &str, bytes: Vec<u8>) {
        self.0.insert(name.to_owned(), bytes);
    }

    fn answer(&self, request: Request) {
        let path = request.url().split('?').next().and_then(|path| path.strip_prefix('/'));
        let name = path.map_or("", |name| if name.is_empty() { INDEX } else { name });
        let (status, bytes) = match (request.method(), self.0.get(name)) {
            (Method::Get | Method::Head, Some(bytes)) => (200, bytes.as_slice()),
            (Method::Get | Method::Head, None) => (404, &[][..]),
            _ => (405, &[][..]),
        };
        let headers = [
            ("Content-Type", media_type(name).unwrap_or("application/octet-stream")),
            ("X-Content-Type-Options", "nosniff"),
            // The next server may have another level, and does have another certificate.
            ("Cache-Control", "no-store"),
        ];
        let headers = headers.map(|(name, value)| Header::from_bytes(name, value).expect("ASCII"));
        let response = Response::new(status.into(), headers.into(), bytes, Some(bytes.len()), None);
        request.respond(response).ok();
    }
}

fn media_type(name: &str) -> Option<&'static str> {
    let (_, extension) = name.rsplit_once('.')?;
    TYPES.iter().find(|(it, _)| it.eq_ignore_ascii_case(extension)).map(|(_, kind)| *kind)
}

/// Serves until it is dropped.
pub(super) struct Site(Arc<Server>);

impl Site {
    pub fn start(address: SocketAddr, files: Files) -> Result<Self, HostingError> {
        let refuse =
            |cause| HostingError::about(format!("cannot serve the page at {address}"), cause);
        let (server, files) = (Arc::new(Server::http(address).map_err(refuse)?), Arc::new(files));
        for _ in 0..WORKERS {
            let (server, files) = (server.clone(), files.clone());
            std::thread::spawn(move || server.incoming_requests().for_each(|it| files.answer(it)));
        }
        Ok(Self(server))
    }

    pub fn url(&self) -> String {
        format!("http://{}/", self.0.server_addr())
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        (0..WORKERS).for_each(|_| self.0.unblock());
    }
}
