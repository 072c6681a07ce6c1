//! The component's exports: its script and its tests.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Page, Result};

/// Exports a function as the script, and others as its tests.
///
/// The script is a `fn(&Page, Input) -> Result<Output>`, whose input and output serde reads and writes as JSON.
/// A test is a `fn(&Page) -> Result<()>`.
///
/// ```text
/// script!(search, tests: [tests::finds_tea, tests::finds_no_milk]);
/// ```
#[macro_export]
macro_rules! script {
    ($script:path $(, tests: [$($test:path),* $(,)?])? $(,)?) => {
        const _: () = {
            use ::std::{result::Result, string::String, vec::Vec};

            const TESTS: &[$crate::Test] = &[$($((stringify!($test), $test)),*)?];

            struct Component;

            impl $crate::bindings::Guest for Component {
                fn run(input: String) -> Result<String, String> {
                    $crate::run_script($script, &input).map_err(|error| error.to_string())
                }
            }

            impl $crate::bindings::exports::tabwarden::browser::tests::Guest for Component {
                fn names() -> Vec<String> {
                    TESTS.iter().map(|&(name, _)| name.into()).collect()
                }

                fn run(name: String) -> Result<(), String> {
                    $crate::run_test(TESTS, &name).map_err(|error| error.to_string())
                }
            }

            $crate::bindings::export!(Component);
        };
    };
}

/// Returns an error, which shows both values and the line, unless `actual` equals `expected`.
#[macro_export]
macro_rules! ensure_eq {
    ($actual:expr, $expected:expr $(,)?) => {
        match (&$actual, &$expected) {
            (actual, expected) if actual == expected => {}
            (actual, expected) => {
                let (what, file, line) = (stringify!($actual), file!(), line!());
                let values = format!("  expected: {expected:?}\n  actual:   {actual:?}");
                return Err(format!("{what} is not as expected\n{values}\n  at {file}:{line}").into());
            }
        }
    };
}

/// A test's name and function.
pub type Test = (&'static str, fn(&Page) -> Result<()>);

/// Calls `script` with its input read from JSON, and gives its output as JSON.
pub fn run_script<I, O>(script: fn(&Page, I) -> Result<O>, input: &str) -> Result<String>
where
    I: DeserializeOwned,
    O: Serialize,
{
    let input = serde_json::from_str(input).map_err(|error| format!("the input does not fit the script: {error}"))?;
    Ok(serde_json::to_string(&script(&Page::active()?, input)?)?)
}

/// Calls the test called `name`.
pub fn run_test(tests: &[Test], name: &str) -> Result<()> {
    let (_, test) = tests.iter().find(|test| test.0 == name).ok_or_else(|| format!("no test is called {name}"))?;
    test(&Page::active()?)
}
