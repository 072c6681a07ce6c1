//! The `browser_*` tools. This one table serves MCP on stdio, MCP over HTTP, and the HTTP commands.

mod capture;
mod code;
mod input;
mod navigation;
mod read;
mod tabs;
mod target;

use std::sync::LazyLock;

pub(super) use code::RunScript;
pub(super) use navigation::Navigate;
pub(super) use tabs::{Close, NewContext, NewTab, list_tabs};

use super::tool::Tool;

pub(super) static TOOLS: LazyLock<Vec<Tool>> = LazyLock::new(|| {
    vec![
        Tool::of::<Navigate>(),
        Tool::of::<navigation::History>(),
        Tool::of::<read::Snapshot>(),
        Tool::of::<read::Find>(),
        Tool::of::<read::GetText>(),
        Tool::of::<read::Query>(),
        Tool::of::<read::Extract>(),
        Tool::of::<read::WaitFor>(),
        Tool::of::<capture::Screenshot>(),
        Tool::of::<input::Click>(),
        Tool::of::<input::Type>(),
        Tool::of::<input::Press>(),
        Tool::of::<input::Hover>(),
        Tool::of::<input::Select>(),
        Tool::of::<input::Scroll>(),
        Tool::of::<input::Upload>(),
        Tool::of::<input::Dialog>(),
        Tool::of::<input::Batch>(),
        Tool::of::<RunScript>(),
        Tool::of::<code::EvalJs>(),
        Tool::of::<tabs::Tabs>(),
        Tool::of::<NewTab>(),
        Tool::of::<tabs::SelectTab>(),
        Tool::of::<tabs::CloseTab>(),
        Tool::of::<tabs::Contexts>(),
        Tool::of::<NewContext>(),
        Tool::of::<tabs::SelectContext>(),
        Tool::of::<tabs::CloseContext>(),
        Tool::of::<Close>(),
    ]
});
