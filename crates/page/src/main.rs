//! The first-person client as a web page. `scripts/page.py` builds it, with the files in `site`.

#[cfg(target_arch = "wasm32")]
mod browser;
#[cfg(target_arch = "wasm32")]
mod page;

#[cfg(target_arch = "wasm32")]
fn main() {
    page::open();
}

#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    eprintln!("error: this runs only in a browser; scripts/page.py builds it for one");
    std::process::ExitCode::FAILURE
}
