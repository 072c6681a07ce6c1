//! The script's own code and content in pages.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};

use super::connection::Fault;
use super::job::{Job, Setback, Try};
use super::locate::{Locator, Place};
use super::world::{Document, ElementId, Evaluated, World, without_stack};
use crate::command::{Code, Error, LoadState, Outcome, Result, Target};

/// An expression for the module `page/evaluate.ts`.
const EVALUATOR: &str = include_str!(concat!(env!("OUT_DIR"), "/evaluate.js"));

struct Evaluation<'a> {
    locator: Locator,
    source: &'a str,
    argument: Value,
    /// The elements in the argument, which has their indexes in their place.
    elements: Vec<Locator>,
    all: bool,
    /// For a wait, the time between tries, if not every frame.
    until_truthy: Option<Option<u32>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Answer {
    Value(Value),
    Again(bool),
}

impl<'a> Evaluation<'a> {
    fn new(target: &Target, source: &'a str, argument: &Value) -> Result<Self> {
        let (mut argument, mut elements) = (argument.clone(), Vec::new());
        let mut unseen = vec![&mut argument];
        while let Some(value) = unseen.pop() {
            if value["$type"] == "element" {
                let selector = value["value"].as_str().unwrap_or_default();
                elements.push(Locator::new(&Target::new(target.tab, selector))?);
                value["value"] = json!(elements.len() - 1);
                continue;
            }
            let value = if value["$type"] == "object" { &mut value["value"] } else { value };
            match value {
                Value::Array(items) => unseen.extend(items),
                Value::Object(fields) => unseen.extend(fields.values_mut()),
                _ => {}
            }
        }
        Ok(Self { locator: Locator::new(target)?, source, argument, elements, all: false, until_truthy: None })
    }
}

impl Job<'_> {
    pub async fn eval(&self, target: &Target, source: &str, argument: &Value, all: bool) -> Result<Value> {
        let evaluation = Evaluation { all, ..Evaluation::new(target, source, argument)? };
        self.retry(|| self.try_evaluate(&evaluation)).await
    }

    pub async fn wait_for_function(
        &self,
        target: &Target,
        source: &str,
        argument: &Value,
        polling: Option<u32>,
    ) -> Result<Value> {
        let evaluation = Evaluation { until_truthy: Some(polling), ..Evaluation::new(target, source, argument)? };
        self.retry(|| self.try_evaluate(&evaluation)).await
    }

    /// The browser's error pages have buttons that a script must not reach, such as the one that accepts a bad certificate.
    pub fn refuse_error_page(&self, document: &Document) -> Result<()> {
        if self.driver.state.lock().tab(document.tab)?.frame(document.frame).is_some_and(|frame| frame.failed) {
            return Err(Error::new(
                Code::Network,
                "the page failed to load, and the browser shows its own in its place",
            ));
        }
        Ok(())
    }

    /// The page's own world in `document`, and in no document that has replaced it.
    fn page_world(&self, document: &Document) -> Try<Arc<World>> {
        let mut state = self.driver.state.lock();
        let tab = state.tab(document.tab)?;
        let frame = tab.frame(document.frame).filter(|frame| tab.document(frame).as_ref() == Some(document));
        Ok(frame.and_then(|frame| frame.page_world.clone()).ok_or(Fault::Gone)?)
    }

    async fn try_evaluate(&self, evaluation: &Evaluation<'_>) -> Try<Value> {
        let Place { document, spec } = self.locate(&evaluation.locator).await?;
        self.refuse_error_page(&document)?;
        self.clear(&document.site, None).await?;
        let mut elements: Vec<ElementId> = Vec::new();
        for locator in &evaluation.elements {
            let place = self.locate(locator).await?;
            if place.document != document {
                return Err(Error::invalid("an element in the argument is of another frame").into());
            }
            elements.push(document.call("identify", json!([place.spec])).await?);
        }
        let targets = match (evaluation.locator.is_document(), evaluation.all) {
            (true, _) => None,
            (false, true) => Some(document.call::<Vec<ElementId>>("identifyAll", json!([spec])).await?),
            (false, false) => Some(vec![document.call("identify", json!([spec])).await?]),
        };
        elements.extend(targets.iter().flatten());

        let world = self.page_world(&document)?;
        let channel = format!("tabwarden{}", self.driver.ids.other());
        let plan = json!({
            "channel": channel,
            "count": elements.len(),
            "targets": targets.map(|targets| targets.len()),
            "all": evaluation.all,
            "untilTruthy": evaluation.until_truthy.is_some(),
            "polling": evaluation.until_truthy.flatten(),
        });
        // In JavaScript's notation, unlike JSON's, that key sets the prototype.
        let argument = evaluation.argument.to_string();
        let argument = argument
            .replace(r#"{"__proto__":"#, r#"{["__proto__"]:"#)
            .replace(r#","__proto__":"#, r#",["__proto__"]:"#);
        let run = |expression: &str| {
            let evaluated =
                world.evaluate_as_user(format!("({EVALUATOR}).evaluate(() => (\n{expression}\n),{argument},{plan})"));
            if !elements.is_empty() {
                drop(document.call::<()>("hand", json!([channel, elements])));
            }
            evaluated
        };

        self.proceed(&document.site)?;
        self.waiting(if evaluation.until_truthy.is_some() {
            "the function stayed falsy"
        } else {
            "the code did not finish"
        });
        let mut evaluated = run(evaluation.source.trim().trim_end_matches(';')).await;
        if matches!(&evaluated, Ok(Evaluated { exception_details: Some(thrown), .. }) if !thrown.text.contains("in promise"))
        {
            // It did not parse as an expression, so none of it ran. It may be statements.
            evaluated = run(&format!("(0, eval)({})", json!(evaluation.source))).await;
        }
        match evaluated {
            Err(Fault::Gone) if evaluation.until_truthy.is_none() => {
                Err(Error::new(Code::Closed, "Execution context was destroyed: the page navigated or closed").into())
            }
            Err(fault) => Err(fault.into()),
            Ok(Evaluated { exception_details: Some(thrown), .. }) => {
                let text = thrown.exception.text();
                let head = without_stack(&text);
                Err(Error::new(Code::Eval, format!("the page threw {head}")).into())
            }
            Ok(Evaluated { result, .. }) => match result.parse()? {
                Answer::Value(value) => Ok(value),
                Answer::Again(true) => Err(Setback::Again),
                Answer::Again(false) => Err(Setback::not_yet("the element was removed")),
            },
        }
    }

    pub async fn set_content(&self, target: &Target, html: &str, wait_until: LoadState) -> Result<()> {
        let locator = Locator::new(target)?;
        let frame = self
            .retry(|| async {
                let document = self.locate(&locator).await?.document;
                self.refuse_error_page(&document)?;
                self.clear(&document.site, None).await?;
                self.proceed(&document.site)?;
                let page = self.page_world(&document)?;
                page.evaluate(format!("document.open(), document.write({}), document.close()", json!(html))).await?;
                Ok(document.frame)
            })
            .await?;
        self.reached(Outcome::Completed);
        self.wait_in_frame(target.tab, frame, None, wait_until).await.map(drop)
    }
}
