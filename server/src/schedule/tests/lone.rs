//! With no worker at all, only a request that runs in place is ever answered.

use tokio::{join, time::advance};

use super::{super::quiet::QUIET_AFTER, *};

/// Whether the request is answered before the paused clock jumps to its timeout.
async fn runs_in_place(pending: Pending<Echo>) -> bool {
    tokio::time::timeout(Duration::from_millis(1), pending.answers()).await.is_ok()
}

#[tokio::test(start_paused = true)]
async fn small_requests_that_come_one_at_a_time_need_no_worker() {
    let bench = Bench::new(1);
    let [a, b] = bench.callers();
    for (caller, count) in [(&a, 1), (&b, 5), (&a, 2)] {
        assert_sound(bench.send(caller, sound('a', count).within(Duration::from_secs(1))), 'a', count).await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_larger_request_is_left_to_the_workers() {
    let bench = Bench::new(1);
    let [a] = bench.callers();
    assert!(!runs_in_place(bench.send(&a, sound('a', 6))).await);
}

#[tokio::test(start_paused = true)]
async fn requests_that_come_together_are_left_to_the_workers_and_share_a_slice() {
    let bench = Bench::new(1);
    let [a, b] = bench.callers();
    let first = assert_sound(bench.send(&a, sound('a', 1)), 'a', 1);
    let second = async {
        let pending = bench.send(&b, sound('b', 1));
        assert_eq!(bench.step().await, "ab");
        assert_sound(pending, 'b', 1).await;
    };
    join!(biased; first, second);
}

#[tokio::test(start_paused = true)]
async fn a_request_that_came_during_a_run_ends_the_quiet_for_a_while() {
    let bench = Bench::new(1);
    let [a, b] = bench.callers();
    let second = async {
        while bench.log.lock().is_empty() {
            yield_now().await;
        }
        // The turn in which it is read.
        yield_now().await;
        runs_in_place(bench.send(&b, sound('b', 1))).await
    };
    assert_eq!(join!(biased; runs_in_place(bench.send(&a, sound('a', 1))), second), (true, false));
    assert!(!runs_in_place(bench.send(&a, sound('a', 1))).await);
    advance(QUIET_AFTER).await;
    assert!(runs_in_place(bench.send(&a, sound('a', 1))).await);
}

#[tokio::test(start_paused = true)]
async fn a_panic_in_place_fails_its_request_alone() {
    let bench = Bench::new(1);
    let [a] = bench.callers();
    assert_eq!(failure(bench.send(&a, items('a', &[Item::PanicsInRun]))).await, Reason::Internal);
    assert!(runs_in_place(bench.send(&a, sound('a', 1))).await);
}

#[tokio::test]
async fn a_worker_is_woken_for_what_a_run_in_place_leaves() {
    let bench = Bench::around(Scheduler::start(1, Duration::from_secs(1), metrics()).unwrap());
    let [a] = bench.callers();
    // The worker may be awake for the first, but not for all.
    for _ in 0..20 {
        let pending = bench.send(&a, items('a', &[Item::Large(2)]).within(Duration::from_secs(60)));
        assert_eq!(pending.answers().await.unwrap()[0].work, Work::Conclusion(vec![0, 1]));
    }
    bench.scheduler.close();
}
