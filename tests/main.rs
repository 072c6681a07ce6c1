//! Drives the real executable and the library against a real browser and real servers.

mod cases;
mod driver;
mod guests;
mod javascript;
mod network;
mod policy;
mod reading;
mod support;
