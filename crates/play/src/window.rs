use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;

use macroquad::miniquad::conf::{Conf, LinuxBackend, Platform};

/// Why nothing can be drawn.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PlayError {
    /// No window could be opened.
    #[error("there is no display to open a window on ({0})")]
    NoDisplay(String),
    /// The graphics driver would not take a shader or a font.
    #[error("the graphics driver failed: {0}")]
    Graphics(String),
    /// A replay could not be read on.
    #[error(transparent)]
    Replay(#[from] fairshot::replay::ReplayError),
}

/// Opens a window of this width and height, and runs `main` until it ends. `main` awaits
/// [`next_frame`](macroquad::window::next_frame) after each frame.
///
/// In a browser this returns at once, and the page runs `main`.
pub fn open_window(
    [width, height]: [u16; 2],
    main: impl Future<Output = Result<(), PlayError>> + 'static,
) -> Result<(), PlayError> {
    let conf = Conf {
        window_title: "Fairshot".to_owned(),
        window_width: width.into(),
        window_height: height.into(),
        high_dpi: true,
        sample_count: if cfg!(target_family = "wasm") { 1 } else { 4 },
        platform: Platform { linux_backend: linux_backend()?, ..Platform::default() },
        ..Conf::default()
    };
    // The only way that the window library reports a display that it cannot use is to panic.
    let loud_hook = Rc::new(Cell::new(Some(panic::take_hook())));
    panic::set_hook(Box::new(|_| {}));
    let failure = Rc::new(Cell::new(None));
    let (hook, outcome) = (loud_hook.clone(), failure.clone());
    let ran = panic::catch_unwind(AssertUnwindSafe(|| {
        macroquad::Window::from_config(conf, async move {
            hook.take().into_iter().for_each(panic::set_hook);
            outcome.set(main.await.err());
        });
    }));

    let never_opened = loud_hook.take().map(panic::set_hook).is_some();
    match ran {
        Ok(()) => failure.take().map_or(Ok(()), Err),
        Err(cause) if never_opened => {
            let text = cause.downcast_ref::<String>().map(String::as_str);
            let text = text.or(cause.downcast_ref::<&str>().copied());
            Err(PlayError::NoDisplay(text.unwrap_or("it cannot be used").to_owned()))
        }
        Err(cause) => panic::resume_unwind(cause),
    }
}

fn linux_backend() -> Result<LinuxBackend, PlayError> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if !cfg!(target_os = "linux") || is_set("DISPLAY") {
        Ok(LinuxBackend::X11Only)
    } else if is_set("WAYLAND_DISPLAY") {
        Ok(LinuxBackend::WaylandOnly)
    } else {
        Err(PlayError::NoDisplay("neither DISPLAY nor WAYLAND_DISPLAY is set".to_owned()))
    }
}
