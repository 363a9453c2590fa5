//! What is drawn flat over the world.

mod canvas;
mod graph;
pub(crate) mod hud;
mod panel;
mod widgets;

pub use canvas::{Align, Canvas};
pub(crate) use panel::Panel;
