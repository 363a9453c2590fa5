//! The summary for people.

use std::io::{self, Write};

use fairshot_lab::{Corrections, Setup, Shots, Summary};

pub fn write(out: &mut impl Write, summary: &Summary) -> io::Result<()> {
    write_setup(out, &summary.setup)?;
    if summary.shots.fired > 0 {
        write_shots(out, summary)?;
    }
    write_corrections(out, &summary.corrections)?;

    let Summary { bandwidth, timing, outages, .. } = summary;
    if outages.ended > 0 {
        let (count, slowest) = (outages.ended, outages.slowest_control_s);
        writeln!(out, "  {count} outages ended; control was back within {slowest:.2} s")?;
    }
    writeln!(out, "\nCost")?;
    writeln!(
        out,
        "  each client     {:.0} kbit/s down, {:.0} up; largest packet {} bytes",
        bandwidth.down_kbit_s, bandwidth.up_kbit_s, bandwidth.max_datagram
    )?;
    for (name, time) in [("server tick", timing.server_tick_us), ("rollback", timing.rollback_us)] {
        writeln!(
            out,
            "  {name:<15} {:.0} µs typically, {:.0} at the 99th percentile",
            time.p50, time.p99
        )?;
    }
    writeln!(
        out,
        "\n{} ticks, {} desyncs, {} late inputs, state hash {}",
        summary.ticks, summary.desyncs, summary.late_inputs, summary.state_hash
    )
}

fn percent(part: u64, whole: u64) -> f64 {
    100.0 * part as f64 / whole.max(1) as f64
}

fn write_setup(out: &mut impl Write, setup: &Setup) -> io::Result<()> {
    let Setup { scene, players, seconds, tick_rate, link, rewind, .. } = setup;
    let on_map = setup.map.as_ref().map(|map| format!(" on {map}")).unwrap_or_default();
    let bots = if *players == 1 { "bot" } else { "bots" };
    writeln!(
        out,
        "{scene}{on_map}: {players} {bots} for {seconds} s at {tick_rate} Hz, rewind {rewind}"
    )?;
    let trace = setup.trace.as_ref().map(|name| format!("{name}, plus ")).unwrap_or_default();
    writeln!(
        out,
        "Link: {trace}{} ms round trip, ±{} ms jitter, {}% loss",
        link.rtt_ms, link.jitter_ms, link.loss_percent
    )
}

fn agreement(shots: &Shots) -> String {
    counted(shots.confirmed, shots.seen_hits - shots.void)
}

fn counted(confirmed: u64, contested: u64) -> String {
    let share = percent(confirmed, contested);
    match contested {
        0 => "no hits to judge".to_owned(),
        _ => format!("{share:.2}%  ({confirmed} of {contested} seen hits counted)"),
    }
}

fn write_shots(out: &mut impl Write, summary: &Summary) -> io::Result<()> {
    let Summary { shots, cover, .. } = summary;
    writeln!(out, "\nDid the shots that players saw hit count?")?;
    writeln!(out, "  agreement       {}", agreement(shots))?;
    if summary.shots_by_weapon.len() > 1 {
        for (weapon, shots) in &summary.shots_by_weapon {
            writeln!(out, "    {weapon:<13} {}", agreement(shots))?;
        }
    }
    let walls = &summary.hits_through_walls;
    if walls.seen_hits > walls.void {
        writeln!(
            out,
            "  through walls   {}",
            counted(walls.confirmed, walls.seen_hits - walls.void)
        )?;
    }
    for (weapon, hits) in summary.hits_on_riders.iter().filter(|(_, it)| it.seen_hits > it.void) {
        let agreement = counted(hits.confirmed, hits.seen_hits - hits.void);
        writeln!(out, "  on riders       {agreement}, by {weapon}")?;
    }
    let accuracy = percent(shots.seen_hits, shots.fired);
    writeln!(out, "  fired           {}, of which {accuracy:.0}% were seen to hit", shots.fired)?;
    writeln!(out, "  void            {}  (shooter or target was already dead)", shots.void)?;
    writeln!(out, "  unseen hits     {}  (counted, but seen to miss)", shots.unseen_hits)?;
    writeln!(
        out,
        "  rejected        {}, and {} fired from the server's origin or time",
        shots.rejected, shots.overruled
    )?;
    writeln!(
        out,
        "  hit in cover    {:.1}% of hits, up to {:.0} ms after reaching it",
        percent(cover.hits_in_cover, cover.hits),
        cover.in_cover_ms.max
    )
}

fn write_corrections(out: &mut impl Write, corrections: &Corrections) -> io::Result<()> {
    let Corrections { none, small, medium, hard, mean_m, p99_m, max_m, .. } = *corrections;
    writeln!(out, "\nHow far did snapshots move the player?")?;
    let tiers = [
        ("not at all", none),
        ("under 0.1 m", small),
        ("0.1 to 1.5 m", medium),
        ("over 1.5 m", hard),
    ];
    for (name, count) in tiers {
        writeln!(
            out,
            "  {name:<15} {:6.2}%  ({count})",
            percent(count, none + small + medium + hard)
        )?;
    }
    writeln!(
        out,
        "  distance        mean {mean_m:.4} m, 99th percentile {p99_m:.3} m, most {max_m:.3} m"
    )?;
    let causes: Vec<String> = corrections
        .causes
        .iter()
        .map(|(cause, count)| format!("{} {count}", cause.replace('_', " ")))
        .collect();
    if !causes.is_empty() {
        writeln!(out, "  causes          {}", causes.join(", "))?;
    }
    Ok(())
}
