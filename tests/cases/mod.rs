//! Whole flows with known results.

mod demo;
mod pages;
