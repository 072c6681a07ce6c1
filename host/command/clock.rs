//! Time that stands still while a person is being asked.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::watch;

/// The clock that all of a session's deadlines are read from. Clones share it.
#[derive(Debug, Clone)]
pub(crate) struct Clock(Arc<watch::Sender<Hands>>);

#[derive(Debug)]
struct Hands {
    /// Time counted before `since`.
    counted: Duration,
    since: Instant,
    pauses: usize,
}

impl Hands {
    fn elapsed(&self) -> Duration {
        if self.pauses == 0 { self.counted + self.since.elapsed() } else { self.counted }
    }
}

impl Default for Clock {
    fn default() -> Self {
        Self(Arc::new(watch::Sender::new(Hands { counted: Duration::ZERO, since: Instant::now(), pauses: 0 })))
    }
}

impl Clock {
    /// How long the clock has run.
    pub fn elapsed(&self) -> Duration {
        self.0.borrow().elapsed()
    }

    /// Stops the clock until the result is dropped.
    pub fn pause(&self) -> impl Drop + Send + use<> {
        struct Pause(Clock);
        impl Drop for Pause {
            fn drop(&mut self) {
                self.0.count_pauses(-1);
            }
        }
        self.count_pauses(1);
        Pause(self.clone())
    }

    fn count_pauses(&self, change: isize) {
        self.0.send_modify(|hands| {
            *hands = Hands {
                counted: hands.elapsed(),
                since: Instant::now(),
                pauses: hands.pauses.saturating_add_signed(change),
            };
        });
    }

    /// Returns once the clock has run for `duration` more.
    pub async fn sleep(&self, duration: Duration) {
        let end = self.elapsed().saturating_add(duration);
        let mut hands = self.0.subscribe();
        loop {
            let running = hands.wait_for(|hands| hands.pauses == 0).await.map(|hands| hands.elapsed());
            match running.ok().and_then(|now| end.checked_sub(now)) {
                Some(left) if !left.is_zero() => tokio::time::sleep(left).await,
                _ => return,
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[tokio::test]
    async fn a_paused_clock_ends_no_sleep() {
        let clock = Clock::default();
        let pause = clock.pause();
        let before = clock.elapsed();
        let mut sleep = Box::pin(clock.sleep(Duration::from_millis(1)));
        assert!((&mut sleep).now_or_never().is_none());
        tokio::time::sleep(Duration::from_millis(20)).await;
        assert!((&mut sleep).now_or_never().is_none());
        assert_eq!(clock.elapsed(), before);
        drop(pause);
        sleep.await;
        assert!(clock.elapsed() > before);
    }
}
