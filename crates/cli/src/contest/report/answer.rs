//! The top of the page: the two questions, each with its answer and its plot.

use anyhow::Result;
use fairshot_lab::{Corrections, Summary};
use maud::{Markup, html};

use super::corrections::snapshots;
use super::figures::{count, counted, percent};
use super::plots;
use super::shots::contested;

pub fn section(summary: &Summary) -> Result<Markup> {
    Ok(html! {
        @if summary.desyncs > 0 {
            p.alarm {
                (counted(summary.desyncs, "snapshot"))
                " decoded to other values than the server holds."
            }
        }
        section.pair {
            article { h2 { "Did the shots that players saw hit count?" } (agreement(summary)?) }
            article { h2 { "How far did snapshots move the player?" } (tiers(summary)?) }
        }
    })
}

fn agreement(summary: &Summary) -> Result<Markup> {
    let (shots, walls) = (&summary.shots, &summary.hits_through_walls);
    let judged = contested(shots);
    if judged == 0 {
        return Ok(html! {
            p.headline.muted { @if shots.fired == 0 { "No shots" } @else { "No hits" } }
            p {
                @if shots.fired == 0 { "Nobody fired, so there is no agreement to measure." }
                @else {
                    "Of " (counted(shots.fired, "shot")) ", none was seen to hit a living target."
                }
            }
        });
    }
    Ok(html! {
        p.headline { (percent(shots.confirmed, judged)) small { "agreement" } }
        p {
            (count(shots.confirmed)) " of " (counted(judged, "seen hit")) " counted"
            @if shots.void > 0 { ", and " (count(shots.void)) " more void" } "."
            @if walls.seen_hits > walls.void {
                " Through walls, " (count(walls.confirmed)) " of "
                (count(walls.seen_hits - walls.void)) " counted."
            }
        }
        (split(&[
            ("blue", "counted", shots.confirmed),
            ("red", "not counted", judged - shots.confirmed),
        ]))
        figure {
            (plots::agreement_by_lag(&summary.shots_by_lag)?)
            figcaption { "Lag runs from the shooter's picture to the tick that fired the shot." }
        }
    })
}

fn tiers(summary: &Summary) -> Result<Markup> {
    let Corrections { none, small, medium, hard, .. } = summary.corrections;
    let (all, moved) = (snapshots(&summary.corrections), small + medium + hard);
    if all == 0 {
        return Ok(html! {
            p.headline.muted { "No snapshots" }
            p { "No client got far enough to check a prediction." }
        });
    }
    Ok(html! {
        @if moved == 0 {
            p.headline { "Not at all" }
            p { "None of " (counted(all, "snapshot")) " corrected the player's position." }
        } @else {
            p.headline { (percent(none + small, all)) small { "under 0.1 m" } }
            p { "Of " (counted(all, "snapshot")) ", " (count(moved)) " moved the player at all." }
            (split(&[
                ("pale", "not at all", none),
                ("blue", "under 0.1 m", small),
                ("amber", "up to 1.5 m", medium),
                ("red", "over 1.5 m", hard),
            ]))
            figure {
                (plots::correction_sizes(&summary.samples.correction_m)?)
                figcaption { "Snapshots that did not move the player are left out of the plot." }
            }
        }
    })
}

/// One bar, shared between parts that each have a colour, a name and a count.
fn split(parts: &[(&str, &str, u64)]) -> Markup {
    let whole = parts.iter().map(|(_, _, part)| part).sum();
    html! {
        div.split {
            @for &(colour, _, part) in parts {
                @if part > 0 { div class=(colour) style={ "flex-grow:" (part) } {} }
            }
        }
        ul.legend {
            @for &(colour, name, part) in parts {
                li { i class=(colour) {} (name) b { (percent(part, whole)) } }
            }
        }
    }
}
