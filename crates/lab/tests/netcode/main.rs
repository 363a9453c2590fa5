//! A server and its clients over simulated links, through the public API alone.

mod aircraft;
mod bandwidth;
mod faults;
mod figures;
mod frontier;
mod hitscan;
mod own_game;
mod own_shots;
mod packets;
mod prediction;
mod projectiles;
mod props;
mod relevance;
mod reports;
mod riders;
mod stage;
mod tiers;
mod timing;
mod validation;
mod verifying;
