//! The header, in this order.

pub mod result;

pub mod handles;

pub mod math;

pub mod value;

pub mod level;

pub mod game;

pub mod shapes;

pub mod server;

pub mod client;

pub mod notice;

pub mod view;

pub mod turn;

pub mod numbers;
