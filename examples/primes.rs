//! Counts primes a few milliseconds at a time, while an urgent task cuts in and a stale one is
//! cancelled. It runs in a page as it is; Node is just the quickest way to see it:
//!
//! ```sh
//! cargo build --example primes --target wasm32-unknown-unknown
//! wasm-bindgen target/wasm32-unknown-unknown/debug/examples/primes.wasm \
//!     --target nodejs --out-dir target/primes --out-name primes
//! mv target/primes/primes.js target/primes/primes.cjs
//! node target/primes/primes.cjs
//! ```

use framelane::{Priority, Scheduler, yield_now};
use wasm_bindgen::prelude::wasm_bindgen;
use wasm_bindgen_futures::spawn_local;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console)]
    fn log(text: &str);
}

fn is_prime(number: u32) -> bool {
    number > 1 && (2..=number.isqrt()).all(|divisor| !number.is_multiple_of(divisor))
}

async fn count_primes(below: u32) -> u32 {
    let mut count = 0;
    for number in 0..below {
        count += u32::from(is_prime(number));
        if number.is_multiple_of(100) {
            yield_now().await;
        }
    }
    count
}

fn main() {
    spawn_local(async {
        let scheduler = Scheduler::new();
        let stale = scheduler.enroll_future(Priority::Idle, count_primes(u32::MAX));
        let primes = scheduler.enroll_future(Priority::Normal, count_primes(100_000));
        scheduler.enroll(Priority::Critical, || log("enrolled last, run first"));

        log(&format!("primes below 100,000: {:?}", primes.await));
        stale.cancel();
        log(&format!("the stale count: {:?}", stale.await));
    });
}
