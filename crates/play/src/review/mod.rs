//! Looking back: the replay viewer and the killcam, which show a shot in the same way.

mod dashboard;
mod inquiry;
mod killcam;
mod theatre;
mod viewer;

pub(crate) use killcam::Killcam;
pub use viewer::Viewer;

#[cfg(test)]
mod tests;
