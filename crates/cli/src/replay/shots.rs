//! "Why did that miss?", in text.

use std::io::Write;

use anyhow::Context;
use fairshot::math::Position;
use fairshot::replay::Replay;
use fairshot::shots::{Figure, Outlook, ShotReport, Target};
use serde_json::{Value, json};

/// With `json`, an object on each line.
pub fn list(out: &mut impl Write, replay: &Replay, json: bool) -> anyhow::Result<()> {
    if !json {
        writeln!(
            out,
            "{:>6} {:>8} {:>6}  {:<9} {:<16} reason",
            "shot", "time_s", "player", "weapon", "verdict"
        )?;
    }
    for (number, shot) in replay.shots(0).enumerate() {
        let shot = shot?;
        if json {
            writeln!(out, "{}", object(replay, number, &shot))?;
            continue;
        }
        let (time, player) = (replay.time_of(shot.tick), shot.player.index());
        let (weapon, verdict) = (weapon(replay, &shot), shot.verdict.name());
        let reason = shot.explain(replay.state().rules());
        writeln!(out, "{number:>6} {time:>8.3} {player:>6}  {weapon:<9} {verdict:<16} {reason}")?;
    }
    Ok(())
}

pub fn explain(
    out: &mut impl Write,
    replay: &Replay,
    number: usize,
    json: bool,
) -> anyhow::Result<()> {
    let shot = find(replay, number)?;
    if json {
        return Ok(writeln!(out, "{}", object(replay, number, &shot))?);
    }
    let (player, time) = (shot.player.index(), replay.time_of(shot.tick));
    writeln!(
        out,
        "Shot {number}: player {player}, {}, at {time:.3} s (tick {})",
        weapon(replay, &shot),
        shot.tick
    )?;
    writeln!(out, "Verdict: {}. {}\n", shot.verdict.name(), shot.explain(replay.state().rules()))?;

    let mut row = |label: &str, at: Option<(f64, Position)>| match at {
        Some((time, at)) => {
            let [x, y, z] = at.metres();
            writeln!(out, "  {label:<22} {time:>8.3} s  {x:>9.3} {y:>9.3} {z:>9.3}")
        }
        None => writeln!(out, "  {label:<22} {:>8}", "-"),
    };
    let eye = |it: Outlook| Some((replay.time_of(it.time), it.origin));
    row("eye, as claimed", eye(shot.claimed))?;
    row("eye, as tested", eye(shot.tested))?;
    for target in &shot.targets {
        let who = target
            .owner
            .map_or(format!("entity {}", target.id), |it| format!("player {}", it.index()));
        let feet = |it: &Figure| (replay.time_of(it.time), it.position);
        row(&format!("{who}, as seen"), target.seen.as_ref().map(feet))?;
        row(&format!("{who}, as tested"), Some(feet(&target.tested)))?;
        row(&format!("{who}, really"), target.actual.as_ref().map(feet))?;
    }
    Ok(())
}

pub fn find(replay: &Replay, number: usize) -> anyhow::Result<ShotReport> {
    let count = replay.shot_count();
    let missing = || format!("there is no shot {number}; it has {count} shots, numbered from 0");
    Ok(replay.shots(number).next().with_context(missing)??)
}

fn weapon<'a>(replay: &'a Replay, shot: &ShotReport) -> &'a str {
    replay.state().rules().settings().weapons.get(shot.weapon).map_or("?", |weapon| &weapon.name)
}

fn object(replay: &Replay, number: usize, shot: &ShotReport) -> Value {
    let eye =
        |it: Outlook| json!({ "time_s": replay.time_of(it.time), "origin": it.origin.metres() });
    let figure = |it: &Figure| json!({ "time_s": replay.time_of(it.time), "position": it.position.metres() });
    let target = |it: &Target| {
        json!({
            "id": it.id.to_bits(),
            "player": it.owner.map(|player| player.index()),
            "gap_m": it.gap,
            "seen": it.seen.as_ref().map(figure),
            "tested": figure(&it.tested),
            "actual": it.actual.as_ref().map(figure),
        })
    };
    json!({
        "shot": number,
        "tick": shot.tick.0,
        "time_s": replay.time_of(shot.tick),
        "player": shot.player.index(),
        "weapon": weapon(replay, shot),
        "verdict": shot.verdict.name(),
        "reason": shot.explain(replay.state().rules()),
        "direction": <[f32; 3]>::from(shot.aim.direction()),
        "claimed": eye(shot.claimed),
        "tested": eye(shot.tested),
        "targets": Vec::from_iter(shot.targets.iter().map(target)),
    })
}
