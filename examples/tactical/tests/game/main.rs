//! The game's rules, how fair it is over a bad link, and what it keeps from an enemy.

mod command;
mod fairness;
mod rules;
mod secrets;
