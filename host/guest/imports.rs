//! What a component imports, which is the most that it can ask for.

use wasmtime::component::types::ComponentItem;

use super::{Prepared, Script};

impl Script {
    /// The host functions that a component imports, as `tabwarden:browser/input.click`, with no version.
    ///
    /// None until it is prepared or run, and for JavaScript, which may call any.
    pub(crate) async fn host_functions(&self) -> Option<Vec<String>> {
        let Some(Prepared::Component(linked)) = &*self.prepared().lock().await else { return None };
        let (engine, component) = (linked.engine(), linked.instance_pre().component().component_type());
        let mut functions = Vec::new();
        for (name, import) in component.imports(engine) {
            // The host offers functions inside interfaces only, so any other import is a type.
            let ComponentItem::ComponentInstance(instance) = import.ty else { continue };
            let versioned = import.implements.unwrap_or(name);
            let interface = versioned.split_once('@').map_or(versioned, |(interface, _)| interface);
            let members =
                instance.exports(engine).filter(|(_, item)| matches!(item.ty, ComponentItem::ComponentFunc(_)));
            functions.extend(members.map(|(function, _)| format!("{interface}.{function}")));
        }
        Some(functions)
    }
}
