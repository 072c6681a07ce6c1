use crate::guest::state::Guest;

impl crate::guest::bindings::log::Host for Guest {
    fn write(&mut self, level: String, text: String) -> wasmtime::Result<()> {
        let level = if matches!(level.as_str(), "debug" | "warn" | "error") { &level } else { "info" };
        Ok(self.session.log(level, &text)?)
    }
}
