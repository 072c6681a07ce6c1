//! `tabwarden new`

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};

use super::terminal;
use super::wit::WIT;

/// Start a project: a script, a page for it to work on, a test and a policy
#[derive(Args)]
#[command(after_help = "Example:\n  tabwarden new orders --lang rust\n  cd orders && make test")]
pub struct New {
    /// The folder to make. If it exists, it must be empty
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The script's language
    #[arg(long, value_enum, ignore_case = true, default_value = "ts")]
    lang: Language,
}

#[derive(Clone, Copy, ValueEnum)]
enum Language {
    #[value(alias = "javascript")]
    Js,
    #[value(alias = "typescript")]
    Ts,
    #[value(alias = "rs")]
    Rust,
    #[value(alias = "py")]
    Python,
    C,
}

/// A file's path in a project, and its text, in which `{{name}}` stands for the project's name.
type File = (&'static str, &'static str);

/// The texts of these files of the repository, one after another.
macro_rules! text {
    ($($path:literal),+) => { concat!($(include_str!(concat!("../../", $path))),+) };
}

const COMMON: &[File] = &[
    (".gitignore", text!("templates/common/gitignore")),
    ("README.md", text!("templates/common/README.md")),
    ("fixtures/index.html", text!("templates/common/fixtures/index.html")),
    ("policy.toml", text!("templates/common/policy.toml")),
];

const JS: &[File] = &[
    ("Makefile", text!("templates/js/build.mk", "templates/common/rules.mk")),
    ("script.js", text!("templates/js/script.js")),
    ("script.test.js", text!("templates/js/script.test.js")),
    ("jsconfig.json", text!("templates/common/compiler-options.json")),
    ("tabwarden.d.ts", text!("sdk/js/tabwarden.d.ts")),
    ("tabwarden-test.d.ts", text!("sdk/js/test/tabwarden-test.d.ts")),
];

const TS: &[File] = &[
    ("Makefile", text!("templates/ts/build.mk", "templates/common/rules.mk")),
    ("script.ts", text!("templates/ts/script.ts")),
    ("script.test.ts", text!("templates/ts/script.test.ts")),
    ("tsconfig.json", text!("templates/common/compiler-options.json")),
    ("tabwarden.d.ts", text!("sdk/js/tabwarden.d.ts")),
    ("tabwarden-test.d.ts", text!("sdk/js/test/tabwarden-test.d.ts")),
];

const RUST: &[File] = &[
    ("Makefile", text!("templates/rust/build.mk", "templates/common/rules.mk")),
    ("Cargo.toml", text!("templates/rust/manifest.toml")),
    ("src/lib.rs", text!("templates/rust/src/lib.rs")),
    ("tabwarden-sdk/Cargo.toml", text!("sdk/rust/manifest.toml")),
    ("tabwarden-sdk/src/entry.rs", text!("sdk/rust/src/entry.rs")),
    ("tabwarden-sdk/src/error.rs", text!("sdk/rust/src/error.rs")),
    ("tabwarden-sdk/src/lib.rs", text!("sdk/rust/src/lib.rs")),
    ("tabwarden-sdk/src/locator.rs", text!("sdk/rust/src/locator.rs")),
    ("tabwarden-sdk/src/options.rs", text!("sdk/rust/src/options.rs")),
    ("tabwarden-sdk/src/page.rs", text!("sdk/rust/src/page.rs")),
    ("tabwarden-sdk/src/pending.rs", text!("sdk/rust/src/pending.rs")),
    ("tabwarden-sdk/src/selector.rs", text!("sdk/rust/src/selector.rs")),
    ("tabwarden-sdk/wit/tabwarden.wit", WIT),
];

const PYTHON: &[File] = &[
    ("Makefile", text!("templates/python/build.mk", "templates/common/rules.mk")),
    ("pyproject.toml", text!("templates/python/project.toml")),
    ("script.py", text!("templates/python/script.py")),
    ("test_script.py", text!("templates/python/test_script.py")),
    ("sdk/tabwarden.py", text!("sdk/python/tabwarden.py")),
    ("sdk/tabwarden_entry.py", text!("sdk/python/tabwarden_entry.py")),
    ("wit/tabwarden.wit", WIT),
];

const C: &[File] = &[
    ("Makefile", text!("templates/c/build.mk", "templates/common/rules.mk")),
    ("compile_flags.txt", text!("templates/c/compile_flags.txt")),
    ("script.c", text!("templates/c/script.c")),
    ("sdk/support.c", text!("templates/c/sdk/support.c")),
    ("sdk/support.h", text!("templates/c/sdk/support.h")),
    ("wit/tabwarden.wit", WIT),
];

impl New {
    pub async fn execute(self) -> Result<()> {
        let shown = self.folder.display();
        self.write().with_context(|| format!("cannot start a project in {shown}"))?;
        terminal::print(&format!("made {shown}: run `make test` there"));
        Ok(())
    }

    fn write(&self) -> Result<()> {
        ensure!(!self.folder.is_file(), "it is a file");
        fs::create_dir_all(&self.folder)?;
        let folder = self.folder.canonicalize()?;
        for entry in fs::read_dir(&folder)? {
            ensure!(entry?.file_name() == ".git", "it is not empty");
        }
        let name = plain_name(&folder.file_name().unwrap_or_default().to_string_lossy());
        for (path, text) in COMMON.iter().chain(self.lang.files()) {
            let path = folder.join(path);
            fs::create_dir_all(path.parent().unwrap_or(&folder))?;
            fs::write(path, text.replace("{{name}}", &name))?;
        }
        Ok(())
    }
}

impl Language {
    fn files(self) -> &'static [File] {
        match self {
            Self::Js => JS,
            Self::Ts => TS,
            Self::Rust => RUST,
            Self::Python => PYTHON,
            Self::C => C,
        }
    }
}

/// The words of a folder's name, with nothing that make or a shell would read as syntax.
fn plain_name(folder: &str) -> String {
    let words = folder.split(|character: char| !character.is_alphanumeric() && character != '_');
    let name = Vec::from_iter(words.filter(|word| !word.is_empty())).join("-");
    if name.is_empty() { "script".into() } else { name }
}
