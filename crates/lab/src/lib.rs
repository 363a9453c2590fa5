//! Simulated links, bots, scenes and reports for testing a Fairshot game.

mod navigation;
