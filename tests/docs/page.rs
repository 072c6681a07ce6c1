//! What the checks need of Markdown: fenced blocks, links and headings.

use std::fs;
use std::path::PathBuf;

use regex::Regex;

use crate::support::repo;

pub struct Page {
    pub path: PathBuf,
    text: String,
}

pub struct Block {
    pub line: usize,
    pub language: String,
    pub text: String,
    /// The last line of prose above it.
    lead: String,
}

impl Page {
    /// The pages at the repository's root, and in `docs/`.
    pub fn all() -> Vec<Self> {
        let files = [".", "docs"].iter().flat_map(|folder| fs::read_dir(repo(folder)).unwrap());
        let paths = files.map(|file| file.unwrap().path());
        paths.filter(|path| path.extension().is_some_and(|ending| ending == "md")).map(Self::read).collect()
    }

    pub fn read(path: PathBuf) -> Self {
        Self { text: fs::read_to_string(&path).unwrap(), path }
    }

    pub fn resolve(&self, link: &str) -> PathBuf {
        self.path.with_file_name(link)
    }

    pub fn blocks(&self) -> Vec<Block> {
        let (mut blocks, mut lead) = (Vec::new(), "");
        let mut lines = (1..).zip(self.text.lines());
        while let Some((line, text)) = lines.next() {
            if let Some(language) = fence(text) {
                let inside = lines.by_ref().map(|(_, text)| text).take_while(|text| fence(text).is_none());
                let text = inside.flat_map(|text| [text, "\n"]).collect();
                blocks.push(Block { line, language: language.into(), text, lead: std::mem::take(&mut lead).into() });
            } else if !text.is_empty() {
                lead = text;
            }
        }
        blocks
    }

    /// The links that stay inside the repository.
    pub fn links(&self) -> Vec<&str> {
        let link = Regex::new(r"\]\(([^):]+)\)").unwrap();
        link.captures_iter(&self.text).map(|found| found.extract::<1>().1[0]).collect()
    }

    pub fn has_anchor(&self, anchor: &str) -> bool {
        self.text.lines().filter(|line| line.starts_with('#')).any(|heading| {
            let words = heading.replace(|letter: char| !letter.is_alphanumeric() && !" -_".contains(letter), "");
            words.trim().to_lowercase().replace(' ', "-") == anchor
        })
    }
}

/// The language of a line that opens a block, which is empty for one that closes it.
fn fence(line: &str) -> Option<&str> {
    ["```", "~~~"].iter().find_map(|marks| line.trim_start_matches([' ', '>']).strip_prefix(marks))
}

impl Block {
    pub fn is_shell(&self) -> bool {
        matches!(self.language.as_str(), "sh" | "console")
    }

    /// The file that it is to be saved as, from a lead such as "In `flow.ts`:".
    pub fn file_name(&self) -> Option<&str> {
        let (_, name) = self.lead.strip_suffix("`:")?.rsplit_once('`')?;
        (!self.is_shell() && name.contains('.')).then_some(name)
    }

    /// The file that it quotes, from a lead such as "From [`lib.rs`](../src/lib.rs):".
    pub fn source(&self) -> Option<&str> {
        let (_, link) = self.lead.strip_suffix("):")?.rsplit_once("](")?;
        (!self.is_shell()).then_some(link)
    }

    /// Each command of a shell block, with the lines that it is shown to print.
    pub fn commands(&self) -> Vec<(String, Vec<String>)> {
        let text = self.text.replace("\\\n", "");
        if self.language == "sh" {
            return vec![(text, Vec::new())];
        }
        let with_output = |part: &str| {
            let mut lines = part.lines().map(str::to_owned);
            (lines.next().unwrap(), lines.collect())
        };
        text.strip_prefix("$ ").expect("a console block starts with a command").split("\n$ ").map(with_output).collect()
    }
}
