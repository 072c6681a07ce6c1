//! The isolated world in each document, where the page code runs out of the page's reach.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use chromiumoxide::cdp::browser_protocol::dom::{BackendNodeId, ResolveNodeParams};
use chromiumoxide::cdp::js_protocol::runtime::{
    CallFunctionOnParams, EvaluateParams, ExecutionContextId, ReleaseObjectParams, RemoteObjectId,
};
use parking_lot::Mutex;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use url::Url;

use super::connection::{Fault, Link};
use super::input::MARK;
use super::job::{Setback, Try};
use super::state::Ids;
use crate::command::{Code, Error, Id};

pub(super) const NAME: &str = "tabwarden";
/// The function through which the input guard reports.
pub(super) const BINDING: &str = "tabwardenVerdict";

/// The script that sets the world up in a new document.
pub(super) fn installer(headed: bool, clipboard: bool) -> String {
    const PAGE_CODE: &str = include_str!(concat!(env!("OUT_DIR"), "/page.js"));
    format!("({PAGE_CODE}).install({})", json!({ "mark": MARK, "headed": headed, "clipboard": clipboard }))
}

/// An element, as the page code of its document numbers it.
pub(super) type ElementId = u32;

/// A JavaScript realm. Its id is unique, so a call never lands in the document that replaced it.
pub(super) struct World {
    pub link: Link,
    pub id: i64,
    pub unique_id: String,
    refs: Mutex<Refs>,
}

#[derive(Default)]
struct Refs {
    by_element: HashMap<ElementId, Id>,
    elements: HashMap<Id, ElementId>,
}

/// What `Runtime.evaluate` and its kin give.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Evaluated {
    #[serde(alias = "object")]
    pub result: Remote,
    pub exception_details: Option<Thrown>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Remote {
    pub value: Option<Box<RawValue>>,
    pub description: Option<String>,
    pub class_name: Option<String>,
    pub object_id: Option<RemoteObjectId>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Thrown {
    pub text: String,
    pub execution_context_id: Option<i64>,
    #[serde(default)]
    pub exception: Remote,
}

/// A thrown error's text, less its stack.
pub(super) fn without_stack(text: &str) -> &str {
    text.split("\n    at ").next().unwrap_or_default()
}

impl Remote {
    /// The value as the console would print it.
    pub fn text(&self) -> String {
        match (&self.value, &self.description) {
            (Some(value), _) => serde_json::from_str(value.get()).unwrap_or_else(|_| value.get().to_owned()),
            (None, Some(description)) => description.clone(),
            (None, None) => "undefined".into(),
        }
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, Fault> {
        let json = self.value.as_ref().map_or("null", |value| value.get());
        serde_json::from_str(json).map_err(|error| Fault::Refused(format!("unreadable value: {error}")))
    }
}

impl World {
    pub fn new(link: Link, id: i64, unique_id: String) -> Arc<Self> {
        Arc::new(Self { link, id, unique_id, refs: Mutex::default() })
    }

    fn expression(&self, expression: String) -> EvaluateParams {
        EvaluateParams {
            unique_context_id: Some(self.unique_id.clone()),
            await_promise: Some(true),
            ..EvaluateParams::new(expression)
        }
    }

    /// Evaluates at once, whether or not the result is awaited.
    pub fn evaluate(&self, expression: String) -> impl Future<Output = Result<Evaluated, Fault>> + use<> {
        self.link.call_as(EvaluateParams { return_by_value: Some(true), ..self.expression(expression) })
    }

    /// As [`Self::evaluate`], with the rights that a click would give, such as to open a popup.
    pub fn evaluate_as_user(&self, expression: String) -> impl Future<Output = Result<Evaluated, Fault>> + use<> {
        let evaluate =
            EvaluateParams { return_by_value: Some(true), user_gesture: Some(true), ..self.expression(expression) };
        self.link.call_as(evaluate)
    }

    /// A handle on an element, for the few protocol commands that need one.
    pub async fn handle(&self, element: ElementId) -> Result<RemoteObjectId, Fault> {
        let found: Evaluated = self.link.call_as(self.expression(format!("tabwarden.elementOf({element})"))).await?;
        found.result.object_id.ok_or(Fault::Gone)
    }

    /// The page code's number for a node that the protocol named.
    pub async fn element(&self, node: BackendNodeId) -> Result<ElementId, Fault> {
        let context = Some(ExecutionContextId::new(self.id));
        let resolve =
            ResolveNodeParams { backend_node_id: Some(node), execution_context_id: context, ..Default::default() };
        let object = self.link.call_as::<Evaluated, _>(resolve).await?.result.object_id.ok_or(Fault::Gone)?;
        let identify = CallFunctionOnParams::new("function () { return tabwarden.idOf(this) }");
        let id =
            self.link.call_as::<Evaluated, _>(CallFunctionOnParams { object_id: Some(object.clone()), ..identify });
        self.link.send(ReleaseObjectParams::new(object));
        id.await?.result.parse()
    }

    /// The ref of an element, which stays the same while the element lives.
    pub fn ref_of(&self, element: ElementId, ids: &Ids) -> Id {
        let mut refs = self.refs.lock();
        let id = *refs.by_element.entry(element).or_insert_with(|| ids.element());
        refs.elements.insert(id, element);
        id
    }

    pub fn element_of(&self, id: Id) -> Option<ElementId> {
        self.refs.lock().elements.get(&id).copied()
    }
}

/// One document and the site that it speaks for, so that a check and the act that follows mean the same page.
#[derive(Clone)]
pub(super) struct Document {
    pub tab: Id,
    pub frame: Id,
    pub site: Url,
    pub world: Arc<World>,
}

impl PartialEq for Document {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.world, &other.world)
    }
}

impl Document {
    /// Starts an operation of `page/main.ts` at once, whether or not the result is awaited.
    pub fn call<T: DeserializeOwned>(
        &self,
        operation: &str,
        arguments: Value,
    ) -> impl Future<Output = Try<T>> + use<T> {
        #[derive(Deserialize)]
        #[serde(rename_all = "lowercase")]
        enum Answer<T> {
            Done(T),
            Wait { reason: String, absent: bool, ms: u64 },
            Fail { code: Code, message: String },
        }

        let evaluated = self.world.evaluate(format!("tabwarden.call('{operation}',{arguments})"));
        let document = self.clone();
        async move {
            let Evaluated { result, exception_details } = evaluated.await?;
            if let Some(thrown) = exception_details {
                let cause = thrown.exception.text();
                return Err(Error::new(Code::Browser, format!("the page could not be examined: {cause}")).into());
            }
            match result.parse()? {
                Answer::Done(value) => Ok(value),
                Answer::Wait { reason, absent, ms } => Err(Setback::NotYet {
                    reason,
                    absent,
                    document: Some(Box::new(document)),
                    cost: Duration::from_millis(ms),
                }),
                Answer::Fail { code, message } => Err(Error::new(code, message).into()),
            }
        }
    }
}
