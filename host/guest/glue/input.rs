use super::Started;
use super::convert::Convert;
use crate::command::{Action, Command, Error, Id, KeyInput, MouseInput, Point, Result, RouteAnswer, Target};
use crate::guest::bindings::input::Choice;
use crate::guest::bindings::pending::*;
use crate::guest::bindings::types::Options;
use crate::guest::state::Guest;

impl crate::guest::bindings::input::Host for Guest {
    fn click(&mut self, tab: Id, selector: String, options: Options) -> Started<PendingDone> {
        self.act(tab, selector, options, click)
    }

    fn hover(&mut self, tab: Id, selector: String, options: Options) -> Started<PendingDone> {
        self.act(tab, selector, options, |options| Ok(Action::Hover { options: options.take_rest()? }))
    }

    fn set_checked(&mut self, tab: Id, selector: String, checked: bool, options: Options) -> Started<PendingDone> {
        self.act(tab, selector, options, |options| Ok(Action::Check { checked, options: options.take_rest()? }))
    }

    fn drag(&mut self, tab: Id, selector: String, to: String, options: Options) -> Started<PendingDone> {
        self.act(tab, selector, options, |options| Ok(Action::Drag { to, options: options.take_rest()? }))
    }

    fn fill(&mut self, tab: Id, selector: String, text: String, options: Options) -> Started<PendingDone> {
        self.act(tab, selector, options, |options| fill(text, options))
    }

    fn type_text(&mut self, tab: Id, selector: String, text: String, options: Options) -> Started<PendingDone> {
        self.act(tab, selector, options, |options| Ok(Action::Type { text, delay: options.take("delay")? }))
    }

    fn press(&mut self, tab: Id, selector: String, key: String, options: Options) -> Started<PendingDone> {
        self.act(tab, selector, options, |options| press(key, options))
    }

    fn select(&mut self, tab: Id, selector: String, choices: Vec<Choice>, options: Options) -> Started<PendingTexts> {
        self.act(tab, selector, options, |options| {
            Ok(Action::Select { choices: choices.convert(), force: options.take("force")? })
        })
    }

    fn focus(&mut self, tab: Id, selector: String, options: Options) -> Started<PendingDone> {
        self.act(tab, selector, options, |_| Ok(Action::Focus))
    }

    fn blur(&mut self, tab: Id, selector: String, options: Options) -> Started<PendingDone> {
        self.act(tab, selector, options, |_| Ok(Action::Blur))
    }

    fn select_text(&mut self, tab: Id, selector: String, options: Options) -> Started<PendingDone> {
        self.act(tab, selector, options, |_| Ok(Action::SelectText))
    }

    fn scroll_into_view(&mut self, tab: Id, selector: String, options: Options) -> Started<PendingDone> {
        self.act(tab, selector, options, |_| Ok(Action::ScrollIntoView))
    }

    fn scroll(&mut self, tab: Id, selector: String, x: f64, y: f64, options: Options) -> Started<PendingDone> {
        self.act(tab, selector, options, |_| Ok(Action::Scroll { by: point(x, y)? }))
    }

    fn batch_click(&mut self, tab: Id, selector: String, options: Options) -> Started<PendingExcerpt> {
        let target = Target { tab, selector };
        self.start(options, |options| Ok(Command::Batch { target, action: click(options)? }))
    }

    fn batch_fill(&mut self, tab: Id, selector: String, text: String, options: Options) -> Started<PendingExcerpt> {
        let target = Target { tab, selector };
        self.start(options, |options| Ok(Command::Batch { target, action: fill(text, options)? }))
    }

    fn batch_press(&mut self, tab: Id, selector: String, key: String, options: Options) -> Started<PendingExcerpt> {
        let target = Target { tab, selector };
        self.start(options, |options| Ok(Command::Batch { target, action: press(key, options)? }))
    }

    fn key_down(&mut self, tab: Id, key: String, options: Options) -> Started<PendingDone> {
        self.start_with(options, Command::Keyboard { tab, input: KeyInput::Down { key } })
    }

    fn key_up(&mut self, tab: Id, key: String, options: Options) -> Started<PendingDone> {
        self.start_with(options, Command::Keyboard { tab, input: KeyInput::Up { key } })
    }

    fn key_press(&mut self, tab: Id, key: String, options: Options) -> Started<PendingDone> {
        self.start(options, |options| {
            Ok(Command::Keyboard { tab, input: KeyInput::Press { key, delay: options.take("delay")? } })
        })
    }

    fn key_type(&mut self, tab: Id, text: String, options: Options) -> Started<PendingDone> {
        self.start(options, |options| {
            Ok(Command::Keyboard { tab, input: KeyInput::Type { text, delay: options.take("delay")? } })
        })
    }

    fn key_insert(&mut self, tab: Id, text: String, options: Options) -> Started<PendingDone> {
        self.start_with(options, Command::Keyboard { tab, input: KeyInput::Insert { text } })
    }

    fn mouse_move(&mut self, tab: Id, x: f64, y: f64, options: Options) -> Started<PendingDone> {
        self.start(options, |options| {
            let input = MouseInput::Move { to: point(x, y)?, steps: options.take_or("steps", 1)? };
            Ok(Command::Mouse { tab, input })
        })
    }

    fn mouse_down(&mut self, tab: Id, options: Options) -> Started<PendingDone> {
        self.start(options, |options| {
            let input =
                MouseInput::Down { button: options.take("button")?, click_count: options.take_or("clickCount", 1)? };
            Ok(Command::Mouse { tab, input })
        })
    }

    fn mouse_up(&mut self, tab: Id, options: Options) -> Started<PendingDone> {
        self.start(options, |options| {
            let input =
                MouseInput::Up { button: options.take("button")?, click_count: options.take_or("clickCount", 1)? };
            Ok(Command::Mouse { tab, input })
        })
    }

    fn mouse_click(&mut self, tab: Id, x: f64, y: f64, options: Options) -> Started<PendingDone> {
        self.start(options, |options| {
            let input = MouseInput::Click {
                at: point(x, y)?,
                button: options.take("button")?,
                click_count: options.take_or("clickCount", 1)?,
                delay: options.take("delay")?,
            };
            Ok(Command::Mouse { tab, input })
        })
    }

    fn mouse_wheel(&mut self, tab: Id, x: f64, y: f64, options: Options) -> Started<PendingDone> {
        self.start(options, |_| Ok(Command::Mouse { tab, input: MouseInput::Wheel { by: point(x, y)? } }))
    }

    fn accept_dialog(&mut self, tab: Id, text: Option<String>) -> Started<PendingDone> {
        self.start_plain(Command::Dialog { tab, accept: true, text })
    }

    fn rewrite_route(&mut self, route: Id, options: Options) -> Started<PendingDone> {
        self.start(options, |options| {
            let answer = RouteAnswer::Rewrite {
                url: options.take("url")?,
                method: options.take("method")?,
                headers: options.take("headers")?,
                body: options.take("body")?,
            };
            Ok(Command::Route { route, answer })
        })
    }

    fn request(&mut self, context: Id, url: String, options: Options) -> Started<PendingFetched> {
        self.start(options, |options| Ok(Command::Request { context, url, options: options.take_rest()? }))
    }
}

fn click(options: &mut super::Options) -> Result<Action> {
    Ok(Action::Click { options: options.take_rest()? })
}

fn fill(text: String, options: &mut super::Options) -> Result<Action> {
    Ok(Action::Fill { text, append: options.take("append")?, force: options.take("force")? })
}

fn press(key: String, options: &mut super::Options) -> Result<Action> {
    Ok(Action::Press { key, delay: options.take("delay")? })
}

fn point(x: f64, y: f64) -> Result<Point> {
    if x.is_finite() && y.is_finite() {
        Ok(Point { x, y })
    } else {
        Err(Error::invalid("x and y must be finite numbers"))
    }
}
