use core::future::poll_fn;
use core::mem;
use core::task::Poll;

/// Ends a step of a future that was given to [`enroll_future`](super::Scheduler::enroll_future).
///
/// The future goes on at once while the slice has time, and otherwise in a later frame, ahead of
/// later tasks of its priority. This is also where it can be cancelled.
///
/// ```no_run
/// async fn simplify(rings: &mut [Vec<[f32; 2]>]) {
///     for ring in rings {
///         ring.dedup();
///         framelane::yield_now().await;
///     }
/// }
/// ```
pub async fn yield_now() {
    let mut yielded = false;
    poll_fn(|context| {
        if mem::replace(&mut yielded, true) {
            return Poll::Ready(());
        }
        context.waker().wake_by_ref();
        Poll::Pending
    })
    .await;
}
