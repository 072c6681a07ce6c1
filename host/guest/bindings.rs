//! The Rust side of `wit/`.

wasmtime::component::bindgen!({
    path: "wit",
    world: "script",
    imports: {
        "tabwarden:browser/pending": async | trappable,
        "tabwarden:browser/events.next": async | trappable,
        default: trappable,
    },
    exports: { default: async },
});

pub use self::tabwarden::browser::*;
