//! Keeps long work off the threads that all connections share.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::refusal::Refusal;

/// Runs `work` here if it is small, since a change of thread would cost more, and otherwise on one
/// of the runtime's few blocking threads. Their queue is bounded by the memory that each waiting
/// call has reserved. A panic becomes INTERNAL either way.
pub async fn offload<T: Send + 'static>(
    is_large: bool,
    work: impl FnOnce() -> Result<T, Refusal> + Send + 'static,
) -> Result<T, Refusal> {
    let done =
        if is_large { tokio::task::spawn_blocking(work).await.ok() } else { catch_unwind(AssertUnwindSafe(work)).ok() };
    done.unwrap_or_else(|| Err(Refusal::internal()))
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;
    use crate::refusal::Reason;

    #[tokio::test]
    async fn large_work_leaves_the_runtime_free() {
        let (sender, receiver) = mpsc::channel();
        let blocked = offload(true, move || Ok(receiver.recv_timeout(std::time::Duration::from_secs(30))));
        let (received, ()) = tokio::join!(biased; blocked, async { sender.send(7).unwrap() });
        assert_eq!(received.unwrap(), Ok(7));
    }

    #[tokio::test]
    async fn a_panic_becomes_internal() {
        for is_large in [false, true] {
            let refusal = offload::<()>(is_large, || panic!("planted")).await.unwrap_err();
            assert_eq!(refusal.reason, Reason::Internal);
        }
    }
}
