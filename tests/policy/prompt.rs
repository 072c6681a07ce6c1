//! Approval, on a real pseudo-terminal.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::os::unix::process::CommandExt;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::response::Html;
use axum::routing::get;
use parking_lot::Mutex;
use rustix::fs::{Mode, OFlags};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::stdio::{dup2_stderr, dup2_stdin};
use serde_json::json;
use tokio::sync::Notify;

use super::{assert_has, attempts, shop};
use crate::support::{Finished, Run, Running, Site, eventually};

const QUESTION_END: &str = "[n] no: ";

/// A run whose stdin and stderr are a terminal.
pub struct Terminal {
    running: Running,
    keyboard: File,
    screen: Arc<Mutex<Vec<u8>>>,
    questions: usize,
}

impl Terminal {
    pub fn start(run: Run, typed_ahead: &str) -> Self {
        let controller = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
        rustix::io::fcntl_setfd(&controller, rustix::io::FdFlags::CLOEXEC).unwrap();
        grantpt(&controller).and_then(|()| unlockpt(&controller)).unwrap();
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let device = rustix::fs::open(ptsname(&controller, Vec::new()).unwrap(), flags, Mode::empty()).unwrap();
        let mut keyboard = File::from(controller);
        keyboard.write_all(typed_ahead.as_bytes()).unwrap();
        let attach = move || Ok(dup2_stdin(&device).and_then(|()| dup2_stderr(&device))?);
        // SAFETY: `dup2` is async-signal-safe.
        let running = run.configure(|command| _ = unsafe { command.pre_exec(attach) }).spawn();

        let screen = Arc::<Mutex<Vec<u8>>>::default();
        let (mut output, shown) = (keyboard.try_clone().unwrap(), screen.clone());
        std::thread::spawn(move || {
            let mut chunk = [0; 4096];
            while let Ok(length @ 1..) = output.read(&mut chunk) {
                shown.lock().extend(&chunk[..length]);
            }
        });
        Self { running, keyboard, screen, questions: 0 }
    }

    pub fn screen(&self) -> String {
        String::from_utf8_lossy(&self.screen.lock()).into_owned()
    }

    /// Waits for the next question, which must hold `text`.
    #[track_caller]
    pub fn expect(&mut self, text: &str) -> &mut Self {
        let screen = eventually(text, || {
            Some(self.screen())
                .filter(|all| all.matches(QUESTION_END).count() > self.questions || all.contains("error:"))
        });
        let question = screen.split(QUESTION_END).nth(self.questions).unwrap_or_default();
        assert!(question.contains(text), "expected {text:?} on the screen:\n{screen}");
        self.questions += 1;
        self
    }

    pub fn answer(&mut self, answer: &str) {
        writeln!(self.keyboard, "{answer}").unwrap();
    }

    pub fn finish(self) -> Finished {
        self.running.finish()
    }
}

#[test]
fn once_covers_one_action_always_covers_the_site_and_no_denies() {
    let site = shop("127.0.0.1");
    let run = attempts(
        "await page.goto(input);
        const title = await page.title();
        await page.getByLabel('Name').fill('Ada');
        await page.getByLabel('Password').fill('hunter22');
        const refused = await attempt(() => page.click('button'));
        await page.click('button');
        await page.goto(input);
        await page.getByLabel('Name').fill('unasked');
        return [title, refused];",
    );
    let mut terminal = Terminal::start(run.input(site.url("/")).args(["--save-policy", "saved.toml"]), "a\na\n");
    terminal.expect(&format!("open {}", site.url("/")));
    site.assert_untouched();
    terminal.answer("y");
    terminal.expect(r#"type "Ada" into textbox "Name""#).answer("maybe");
    terminal.expect(r#"type "Ada""#).answer("YES");
    terminal.expect("type hidden text into").answer("y");
    let click = format!(r#"click button "Pay $40" on {}"#, site.host());
    terminal.expect(&click).answer("n");
    terminal.expect(&click);
    assert_eq!(site.paths(), ["/"]);
    terminal.answer("a");
    assert!(!terminal.screen().contains("hunter22"));

    let run = terminal.finish();
    assert_eq!(run.value()[0], "Shop");
    assert_has(&run.value()[1], "the user answered no");
    assert_eq!(site.paths(), ["/", "/paid", "/"]);
    let saved = fs::read_to_string(run.folder().join("saved.toml")).unwrap();
    assert_eq!(saved, format!("version = 1\nallow = [{:?}]\n", site.host()));
}

#[test]
fn a_redirect_is_asked_about_and_a_read_only_site_never() {
    let (site, other) = (shop("127.0.0.1"), shop("127.0.0.2"));
    let run = attempts(
        "await page.goto(input[0]);
        const denied = await attempt(() => page.click('button'));
        await page.goto(input[0] + 'go?' + input[1]);
        return [denied, await page.title()];",
    );
    let run = run.input(vec![site.url("/"), other.url("/paid")]).args(["--allow-read", &site.host()]);
    let mut terminal = Terminal::start(run, "");
    terminal.expect(&format!("open {} ({} redirected there)", other.url("/paid"), site.host()));
    other.assert_untouched();
    terminal.answer("y");
    let result = terminal.finish().value();
    assert_has(&result[0], "--allow-read");
    assert_eq!(result[1], "Paid");
}

#[test]
fn a_question_stops_the_clocks_and_neither_page_nor_script_can_paint_over_it() {
    let site = Site::pages(&[("/", "<button>Pay\u{1b}[2K\u{202e}</button>")]);
    let run = attempts(
        "await page.goto(input);
        await page.click('button', { timeout: 10000 });
        console.log('\\x1b[2J');
        return 'clicked';",
    );
    let mut terminal = Terminal::start(run.input(site.url("/")).args(["--ask", &site.host()]), "");
    terminal.expect("open").answer("y");
    terminal.expect("click button \"Pay");
    std::thread::sleep(Duration::from_millis(10_500));
    terminal.answer("y");
    let screen =
        eventually("the log", || Some(terminal.screen()).filter(|all| all.contains("[2J") || all.contains("error:")));
    assert!(!screen.contains(['\u{1b}', '\u{202e}']), "{screen:?}");
    assert_eq!(terminal.finish().value(), "clicked");
}

#[test]
fn a_button_that_changed_while_the_person_thought_is_asked_about_again() {
    let page = "<button onclick=\"fetch('/paid')\">Pay $40</button><script>
        fetch('/wait').then(() => { document.querySelector('button').textContent = 'Pay $4000'; });
    </script>";
    let change = Arc::new(Notify::new());
    let wait = change.clone();
    let site = Site::router(
        Router::new().route("/", get(Html(page))).route("/wait", get(async move || wait.notified().await)),
    );
    let run = attempts(
        "await page.goto(input);
        const click = attempt(() => page.click('button'));
        await page.getByText('$4000').waitFor();
        console.log('meanwhile');
        await writeFile('logged', '');
        return (await click) === 'ok';",
    );
    let logged = run.folder().join("logged");
    let mut terminal = Terminal::start(run.input(site.url("/")).args(["--out", "."]), "");
    terminal.expect("open").answer("y");
    terminal.expect(r#""Pay $40""#);
    change.notify_one();
    eventually("the change", || logged.exists().then_some(()));
    terminal.answer("y");
    terminal.expect(r#""Pay $4000""#).answer("");
    assert!(terminal.screen().contains(&format!("{QUESTION_END}y\r\nmeanwhile")), "the log was not held back");
    assert_eq!(terminal.finish().value(), json!(false));
    assert!(!site.paths().contains(&"/paid".into()));
}
