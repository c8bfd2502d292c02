//! A pool that is given no limit finds that of its server.

use fastrand::Rng;

use crate::server::{Server, load};

const SEEDS: u64 = 5;
const MEAN_LATENCY: f64 = 70.0;

/// Checks the mean time over several runs against `ideal`, and each run for refusals and losses.
#[track_caller]
fn assert_near_ideal(server: Server, count: u32, ideal: f64) {
    let mut total = 0.0;
    for seed in 0..SEEDS {
        let tally = load(server, count, None, &mut Rng::with_seed(seed));
        assert!(tally.refused * 100 <= 6 * count, "{} were refused", tally.refused);
        assert_eq!(tally.lost, 0);
        total += tally.time;
    }
    let ratio = total / SEEDS as f64 / ideal;
    assert!(ratio <= 1.2, "it took {ratio} times the ideal");
}

fn ideal(count: u32, limit: u32) -> f64 {
    f64::from(count) * MEAN_LATENCY / f64::from(limit)
}

#[test]
fn a_server_that_refuses_is_kept_busy_and_seldom_has_to() {
    assert_near_ideal(Server { limit: |_| 1, ..Server::PLAIN }, 200, ideal(200, 1));
    assert_near_ideal(Server { limit: |_| 3, ..Server::PLAIN }, 200, ideal(200, 3));
    assert_near_ideal(Server { limit: |_| 5, ..Server::PLAIN }, 300, ideal(300, 5));
    assert_near_ideal(Server { limit: |_| 20, ..Server::PLAIN }, 1000, ideal(1000, 20));
}

#[test]
fn a_limit_that_falls_and_recovers_is_followed() {
    let limit = |now| if (1500.0..3500.0).contains(&now) { 4 } else { 20 };
    // Each run counts, since it is luck how long before the recovery the last trial comes.
    for seed in 0..30 {
        let tally = load(Server { limit, ..Server::PLAIN }, 1400, None, &mut Rng::with_seed(seed));
        let ratio = tally.time / (ideal(1400, 20) + 0.8 * 2000.0);
        assert!(
            ratio < 1.2 && tally.refused <= 84 && tally.lost == 0,
            "{ratio}, {}",
            tally.refused
        );
    }
}

#[test]
fn a_server_that_asks_for_long_holds_is_tested_all_the_less() {
    let server = Server { limit: |_| 5, retry_after: Some(1000.0), ..Server::PLAIN };
    assert_near_ideal(server, 1000, ideal(1000, 5));
}

#[test]
fn a_known_limit_is_tested_ever_more_rarely() {
    let server = Server { limit: |_| 5, ..Server::PLAIN };
    let [few, many] = [300, 3000].map(|count| load(server, count, None, &mut Rng::with_seed(0)));
    assert!(many.refused < 3 * few.refused, "{} and {}", few.refused, many.refused);
}

#[test]
fn after_an_outage_it_is_soon_back_at_speed() {
    let limit = |now| if (1500.0..3500.0).contains(&now) { 0 } else { 20 };
    let tally = load(Server { limit, ..Server::PLAIN }, 1400, None, &mut Rng::with_seed(0));
    assert!(tally.time < ideal(1400, 20) + 2.5 * 2000.0, "{}", tally.time);
}

#[test]
fn refusals_at_random_do_not_wear_the_limit_away() {
    let server = Server { limit: |_| 20, flakiness: 0.02, ..Server::PLAIN };
    for seed in 0..SEEDS {
        let tally = load(server, 1500, None, &mut Rng::with_seed(seed));
        assert!(tally.mean_load > 10.0, "{} were under way", tally.mean_load);
    }
}

#[test]
fn a_link_of_fixed_bandwidth_is_filled_and_not_flooded() {
    let near = Server { latency: |_| 2.0, transfer: |_| 10.0, ..Server::PLAIN };
    let far = Server { transfer: |rng| 2.5 + 5.0 * rng.f64(), ..Server::PLAIN };
    for (server, enough) in [(near, 2), (far, 18)] {
        let rng = &mut Rng::with_seed(0);
        let [learned, best] = [None, Some(enough)].map(|fixed| load(server, 2000, fixed, rng));
        assert!(learned.time < 1.2 * best.time, "{} against {}", learned.time, best.time);
        assert!(learned.mean_load < 2.0 * f64::from(enough), "{}", learned.mean_load);
    }
}
