//! Tools that run the caller's code: in the sandbox, or in the page.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::command::{Code, Command, Effect, Error, Outcome, Result, Target};
use crate::serve::agent::{Agent, payload};
use crate::serve::report::Report;
use crate::serve::tool::Operation;

/// Do many steps in one call. Runs a Playwright script in a sandbox, on the active tab, and gives what it returns and
/// logs. page.locator('ref=e12') takes a ref. page.evaluate needs the user's --allow-eval; locators do not.
#[derive(Deserialize, JsonSchema)]
pub(in crate::serve) struct RunScript {
    /// export default async ({ page, input }) => { await page.getByLabel('Name').fill(input.name); return page.title(); }
    pub script: String,
    /// Any JSON, for the script
    pub input: Option<Value>,
}

impl Operation for RunScript {
    const NAME: &str = "browser_run_script";
    const EFFECT: Effect = Effect::Input;

    async fn run(self, agent: &Agent) -> Result<Report> {
        agent.run_between_calls(self.script, self.input).await
    }
}

/// Evaluate JavaScript inside the page. Needs the user's --allow-eval; the other tools do not.
#[derive(Deserialize, JsonSchema)]
pub(super) struct EvalJs {
    /// An expression: document.title
    script: String,
}

impl Operation for EvalJs {
    const NAME: &str = "browser_eval_js";
    const EFFECT: Effect = Effect::Eval;

    async fn run(self, agent: &Agent) -> Result<Report> {
        let target = Target::page(agent.tab().await?);
        let eval = Command::Eval { target, source: self.script, argument: Value::Null, all: false };
        let value = payload!(Value, agent.execute(eval).await?);
        let limit = agent.session.limits().result_bytes;
        if value.to_string().len() > limit {
            let message = format!("the value is over its limit of {limit} bytes (--max-result)");
            return Err(Error::new(Code::Limit, message).with_outcome(Outcome::Completed));
        }
        let value = if value["$type"] == "undefined" { Value::Null } else { value };
        Ok(Report::new("Evaluated.").quoting("value", value))
    }
}
