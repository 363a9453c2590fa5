//! Clocks that drift, frames that hitch, and links that spike.

use std::sync::Arc;

use fairshot::math::Vec3;
use fairshot_lab::{Link, LinkTrace};

use crate::stage::{Plan, Stage, walk};

impl Stage {
    fn late_inputs(&self) -> u64 {
        self.session.server.stats(self.session.participants[0].player).unwrap().late_inputs
    }

    /// From the shooter's picture to its predicted present, in milliseconds.
    fn lag_ms(&mut self) -> f64 {
        let client = self.frame(0);
        (f64::from(client.predicted().tick().0) - client.view_time().ticks()) * 1000.0 / 64.0
    }
}

fn walking_at(rtt_ms: f64) -> Stage {
    let mut stage = Plan { link: Link::with_rtt_ms(rtt_ms), ..Plan::duel(20.0) }.start();
    stage.steer(0, walk(Vec3::X));
    stage.run(1.0);
    stage
}

#[test]
fn buffers_grow_with_jitter_and_shrink_when_it_ends() {
    let mut stage = walking_at(150.0);
    let calm = stage.lag_ms();
    stage.session.participants[0].link.jitter_ms = 70.0;
    stage.run(3.0);
    let (rough, late) = (stage.lag_ms(), stage.late_inputs());
    stage.run(10.0);
    assert!((calm + 70.0..calm + 170.0).contains(&rough), "{calm} to {rough}");
    assert!(stage.late_inputs() - late < 13, "under 2% are late");

    stage.session.participants[0].link.jitter_ms = 0.0;
    stage.run(3.5);
    assert!((stage.lag_ms() - calm).abs() < 20.0);
}

#[test]
fn queue_that_stalls_and_drains_leaves_no_lag_behind() {
    let mut stage = walking_at(40.0);
    let calm = stage.lag_ms();
    let rows = (0..=14).map(|row| format!("{},{},0\n", 1.0 + 0.05 * row as f32, 700 - 50 * row));
    let text = format!("time_s,rtt_ms,drop_rate\n0,0,0\n{}99,0,0", rows.collect::<String>());
    let trace = Arc::new(LinkTrace::parse(&text, "spike").unwrap());
    stage.session.participants[0].trace = Some((trace, -stage.seconds()));
    stage.run(1.9);
    assert!(stage.late_inputs() > 20, "the spike was felt");
    stage.watch(0, 3.0, |stage| {
        let lag = stage.lag_ms();
        assert!(lag < calm + 100.0, "{lag} against {calm}");
    });
    assert!((stage.lag_ms() - calm).abs() < 20.0);
}

#[test]
fn clock_that_drifts_by_one_percent_costs_no_input_and_no_correction() {
    for rate in [0.99, 1.01] {
        let mut stage = walking_at(100.0);
        stage.session.participants[0].clock_rate = rate;
        stage.run(3.0);
        stage.forget();
        let (lag, late) = (stage.lag_ms(), stage.late_inputs());
        stage.run(60.0);
        assert_eq!(stage.late_inputs(), late);
        assert!((stage.lag_ms() - lag).abs() < 20.0);
        stage.assert_never_rolled_back(0);
    }
}

#[test]
fn client_whose_clock_runs_at_double_speed_walks_no_faster() {
    let mut stage = walking_at(100.0);
    stage.session.participants[0].clock_rate = 2.0;
    let (start, began) = (stage.real_feet(0), stage.seconds());
    stage.run(10.0);
    let speed = f64::from((stage.real_feet(0) - start).length()) / (stage.seconds() - began);
    assert!((1.0..5.02).contains(&speed), "{speed}");
}

/// T2.
#[test]
fn suspended_client_does_bounded_work_and_has_control_within_a_second() {
    for seconds in [0.25, 3.0] {
        let mut stage = walking_at(150.0);
        let calm = stage.lag_ms();
        stage.session.participants[0].suspend(seconds);
        stage.forget();
        stage.frame(0);
        stage.run(1.0);
        assert!(stage.corrections(0).iter().all(|it| it.replayed <= 48));
        assert!(!stage.client(0).is_stalled() && (stage.lag_ms() - calm).abs() < 60.0, "{seconds}");

        stage.forget();
        let late = stage.late_inputs();
        stage.steer(0, walk(Vec3::Z));
        stage.run(1.0);
        assert_eq!(stage.late_inputs(), late);
        stage.assert_never_rolled_back(0);
    }
}
