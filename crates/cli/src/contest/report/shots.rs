//! Shots by weapon, what compensation cost their victims, and those that the server refused.

use anyhow::Result;
use fairshot_lab::{Shots, Summary};
use maud::{Markup, html};

use super::figures::{bar, count, counted, percent};
use super::plots;

/// The seen hits that the server could have counted.
pub fn contested(shots: &Shots) -> u64 {
    shots.seen_hits - shots.void
}

pub fn section(summary: &Summary) -> Result<Markup> {
    Ok(html! {
        section { article { h2 { "Agreement by weapon" } (weapons(summary)) } }
        section.pair {
            article { h2 { "The cost to the victim" } (cover(summary)?) }
            article { h2 { "Refusals" } (refusals(summary)) }
        }
    })
}

fn weapons(summary: &Summary) -> Markup {
    html! {
        table {
            tr {
                th { "Weapon" } th { "Fired" } th { "Seen hits" } th { "Void" } th { "Counted" }
                th { "Unseen hits" } th colspan="2" { "Agreement" }
            }
            @for (weapon, shots) in &summary.shots_by_weapon {
                tr {
                    td { (weapon) }
                    @for number in [
                        shots.fired, shots.seen_hits, shots.void, shots.confirmed, shots.unseen_hits,
                    ] { td { (count(number)) } }
                    (bar(shots.confirmed, contested(shots)))
                }
            }
        }
        p.note {
            "A seen hit is one that the shooter's client found against the poses that it drew. "
            "It is void if the shooter or the target was already dead on the server. Agreement is "
            "the share of the rest that the server counted. An unseen hit was counted, but seen "
            "to miss."
        }
    }
}

fn cover(summary: &Summary) -> Result<Markup> {
    let (cover, time) = (&summary.cover, &summary.cover.in_cover_ms);
    Ok(html! {
        @if cover.hits == 0 {
            p { "Nobody took a direct hit." }
        } @else if cover.hits_in_cover == 0 {
            p { "Of " (counted(cover.hits, "direct hit")) ", none was on a player in cover." }
        } @else {
            p {
                b { (percent(cover.hits_in_cover, cover.hits)) } " of direct hits ("
                (count(cover.hits_in_cover)) " of " (count(cover.hits))
                ") were on a player who had already reached cover on the server: typically "
                b { (time.p50.round()) " ms" } " before, and at most "
                b { (time.max.round()) " ms" } "."
            }
            figure { (plots::time_in_cover(&summary.samples.in_cover_ms, summary.setup.tick_rate)?) }
        }
    })
}

fn refusals(summary: &Summary) -> Markup {
    let shots = &summary.shots;
    html! {
        @if summary.refusals.is_empty() {
            p { "The server took every shot as it was claimed." }
        } @else {
            p {
                "Validation rejected " b { (counted(shots.rejected, "shot")) }
                ". The server fired " b { (count(shots.overruled)) }
                " from its own origin or time, in place of the claimed one."
            }
            table {
                tr { th { "Reason" } th { "Trigger pulls" } }
                @for (reason, number) in &summary.refusals {
                    tr { td { code { (reason) } p.note { (meaning(reason)) } } td { (count(*number)) } }
                }
            }
        }
    }
}

fn meaning(reason: &str) -> &'static str {
    match reason {
        "Dead" => "The shooter had died, and not yet heard. These do not count as rejected.",
        "WeaponNotHeld" => "The shooter held another weapon.",
        "FireRate" => "Too soon after the last shot or switch.",
        "Ammunition" => "The weapon was empty or being reloaded.",
        "Muzzle" => "Too far from the shooter's eye, or behind a wall.",
        "Direction" => "Away from where the shooter was looking.",
        "NamedTime" => "A picture that the shooter cannot have seen, or one past the rewind cap.",
        "TooManyProjectiles" => "The limit of projectiles in flight was reached.",
        _ => "",
    }
}
