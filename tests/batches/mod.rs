//! Batches on one machine and on workers. What a row did is always judged by the site's own log.

#[cfg(feature = "queue")]
mod logins;
#[cfg(feature = "queue")]
mod nats;
mod one_machine;
mod resuming;
mod shop;
#[cfg(feature = "queue")]
mod workers;
