//! The window that a `map` moves over its source.

use framelane::engine::Window;

use crate::support::for_seeds;

/// How many items are pulled if each starts at once and none is handed on.
fn capacity(mut window: Window) -> usize {
    let pull = || {
        window.has_room().then(|| {
            window.insert();
            window.start();
        })
    };
    std::iter::from_fn(pull).take(10_000).count()
}

#[test]
fn the_buffer_is_as_given_or_else_wide_enough_for_the_concurrency() {
    let cases = [(Some(3), Some(100), 3), (None, None, 1024), (None, Some(30), 1024)];
    for (buffer, concurrency, expected) in cases.into_iter().chain([(None, Some(100), 1600)]) {
        assert_eq!(capacity(Window::new(true, buffer, concurrency, false)), expected);
    }
    assert!(Window::new(true, None, Some(u32::MAX - 1), false).has_room());
}

#[test]
fn random_items_are_handed_on_once_in_the_order_asked_for() {
    for_seeds(100, |mut rng| {
        let (ordered, eager, buffer) = (rng.bool(), rng.bool(), rng.usize(1..9));
        let mut window = Window::new(ordered, Some(buffer as u32), None, eager);
        let [mut inside, mut unstarted, mut running, mut settled] = [const { Vec::new() }; 4];
        for _ in 0..300 {
            assert_eq!(window.is_empty(), inside.is_empty());
            assert_eq!(window.has_room(), inside.len() < buffer && (eager || unstarted.is_empty()));
            match rng.u8(0..4) {
                0 if window.has_room() => {
                    let key = window.insert();
                    assert!(!inside.contains(&key) && (key as usize) < buffer);
                    inside.push(key);
                    unstarted.push(key);
                }
                1 if !unstarted.is_empty() => {
                    window.start();
                    running.push(unstarted.remove(0));
                }
                2 if !running.is_empty() => {
                    let key = running.remove(rng.usize(..running.len()));
                    window.settle(key);
                    settled.push(key);
                }
                _ => {
                    let line = if ordered { &inside } else { &settled };
                    let next = line.first().copied().filter(|key| settled.contains(key));
                    assert_eq!(window.take(), next);
                    inside.retain(|&key| Some(key) != next);
                    settled.retain(|&key| Some(key) != next);
                }
            }
        }
    });
}

#[test]
fn an_item_that_is_handed_on_as_it_settles_leaves_the_window() {
    let mut window = Window::new(false, Some(1), None, false);
    let key = window.insert();
    window.start();
    assert!(!window.has_room());
    window.remove(key);
    assert!(window.has_room() && window.is_empty());
    assert_eq!(window.take(), None);
}
