//! The collision world that a match is played in.
