//! A script, and any page that it opens, reaches only what was granted. All traffic stays on loopback.

mod addresses;
mod company_proxy;
mod confinement;
mod control;
mod course;
mod faults;
mod frames;
mod net_log;
mod tabs;
mod tls;
mod upstream;
mod wrapper;
