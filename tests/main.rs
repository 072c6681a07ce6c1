//! Drives the real executable and the library against a real browser and real servers.

mod batches;
mod cases;
mod docs;
mod driver;
mod guests;
mod javascript;
mod languages;
mod model;
mod network;
mod policy;
mod reading;
mod replay;
mod serve;
mod specs;
mod support;
