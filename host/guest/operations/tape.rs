//! A guest's clocks, randomness and wakings: live, written to the trace, or repeated from one.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use parking_lot::{MappedMutexGuard, Mutex, MutexGuard};
use rand_core::{Rng, TryRng, utils};
use sha2::{Digest, Sha256};
use wasmtime_wasi::{HostMonotonicClock, HostWallClock, WasiCtxBuilder};

use crate::session::{Dial, Readings, Replay, Seed, Session, Turn, Wake};

/// A traced guest's clocks move in steps of this, so that a loop on one cannot fill the trace.
const TICK_MICROS: u64 = 100;

/// Clones share one run's tape.
#[derive(Clone)]
pub(in crate::guest) struct Tape {
    session: Session,
    started: Instant,
    seed: Option<Seed>,
    mode: Arc<Mutex<Mode>>,
}

enum Mode {
    Live,
    /// With the readings since the last turn.
    Recording(Readings),
    Replaying(Box<Replay>),
}

impl Tape {
    pub fn new(session: &Session) -> Self {
        let (seed, mode) = match Replay::of(session) {
            Some(replay) => (Some(replay.seed()), Mode::Replaying(Box::new(replay))),
            None if session.is_traced() => {
                let mut seed = Seed::default();
                wasmtime_wasi::thread_rng().fill_bytes(&mut seed);
                session.record_start(&seed);
                (Some(seed), Mode::Recording(Readings::new()))
            }
            None => (None, Mode::Live),
        };
        Self { session: session.clone(), started: Instant::now(), seed, mode: Arc::new(Mutex::new(mode)) }
    }

    /// Gives WASI its clocks and randomness from the tape.
    pub fn supply(&self, wasi: &mut WasiCtxBuilder) {
        let mut hash_seed = [0; 16];
        self.random("hash seed").fill_bytes(&mut hash_seed);
        wasi.wall_clock(self.clone())
            .monotonic_clock(self.clone())
            .secure_random(self.random("secure"))
            .insecure_random(self.random("insecure"))
            .insecure_random_seed(u128::from_le_bytes(hash_seed));
    }

    /// Random bytes that are unrelated to those for any other `purpose`.
    pub fn random(&self, purpose: &str) -> Box<dyn Rng + Send> {
        match self.seed {
            Some(seed) => Box::new(Stream { key: Sha256::new_with_prefix(seed).chain_update(purpose), blocks: 0 }),
            None => wasmtime_wasi::thread_rng(),
        }
    }

    pub fn read(&self, dial: Dial) -> Duration {
        let now = || match dial {
            Dial::Run => self.session.clock().elapsed(),
            Dial::Wall => SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default(),
            Dial::Monotonic => self.started.elapsed(),
        };
        match &mut *self.mode.lock() {
            Mode::Live => now(),
            Mode::Replaying(replay) => replay.read_clock(dial),
            Mode::Recording(readings) => {
                let readings = readings.entry(dial).or_default();
                let micros = now().as_micros() as u64 / TICK_MICROS * TICK_MICROS;
                match readings.back_mut() {
                    Some((last, times)) if *last == micros => *times += 1,
                    _ => readings.push_back((micros, 1)),
                }
                Duration::from_micros(micros)
            }
        }
    }

    /// Puts a turn on record. The run's last is `woken` by nothing.
    pub fn end_turn(&self, operations: u32, woken: Option<&Wake>) {
        if let Mode::Recording(readings) = &mut *self.mode.lock() {
            self.session.record_turn(&Turn { clocks: std::mem::take(readings), operations, woken: woken.cloned() });
        }
    }

    pub fn replay(&self) -> Option<MappedMutexGuard<'_, Replay>> {
        let replay = MutexGuard::try_map(self.mode.lock(), |mode| match mode {
            Mode::Replaying(replay) => Some(&mut **replay),
            Mode::Live | Mode::Recording(_) => None,
        });
        replay.ok()
    }
}

impl HostWallClock for Tape {
    fn resolution(&self) -> Duration {
        Duration::from_micros(TICK_MICROS)
    }

    fn now(&self) -> Duration {
        self.read(Dial::Wall)
    }
}

impl HostMonotonicClock for Tape {
    fn resolution(&self) -> u64 {
        TICK_MICROS * 1000
    }

    fn now(&self) -> u64 {
        self.read(Dial::Monotonic).as_nanos().try_into().unwrap_or(u64::MAX)
    }
}

/// SHA-256 in counter mode. A library's generator may change between versions, and old traces must still replay.
struct Stream {
    key: Sha256,
    blocks: u64,
}

impl TryRng for Stream {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        for chunk in bytes.chunks_mut(Sha256::output_size()) {
            self.blocks += 1;
            chunk.copy_from_slice(&self.key.clone().chain_update(self.blocks.to_le_bytes()).finalize()[..chunk.len()]);
        }
        Ok(())
    }
}
