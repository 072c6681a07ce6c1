//! `--help`, completions, and command lines that can only be parsed.

use std::fs;
use std::process::Command;

use regex::Regex;

use crate::support::{Run, repo};

/// Checks the shell's syntax, and that each call of tabwarden has options and values that it takes. Nothing is run.
pub fn assert_parses(commands: &str) {
    assert!(Command::new("bash").args(["-n", "-c", commands]).status().unwrap().success(), "bad syntax: {commands}");
    let commands = Regex::new("#.*").unwrap().replace_all(commands, "");
    let call = Regex::new(r"(?m)(?:^|[ (])tabwarden ([a-z]+(?:$| [^|&>\n]*))").unwrap();
    let word = Regex::new(r#"'[^']*'|"[^"]*"|\S+"#).unwrap();
    for (_, [arguments]) in call.captures_iter(&commands).map(|found| found.extract()) {
        let words = word.find_iter(arguments.trim_end_matches(')')).map(|word| word.as_str().trim_matches(['\'', '"']));
        Run::new(words).arg("--help").finish().assert_status(0);
    }
}

fn help(subcommand: Option<&str>) -> String {
    Run::new(subcommand).arg("--help").finish().assert_status(0).stdout.clone()
}

/// The indented lines under the first heading that starts with `heading`.
fn section<'a>(help: &'a str, heading: &str) -> Vec<&'a str> {
    let below = help.lines().skip_while(|line| !line.starts_with(heading)).skip(1);
    below.map_while(|line| line.strip_prefix("  ")).collect()
}

fn subcommands() -> Vec<String> {
    let help = help(None);
    let names = section(&help, "Commands:").into_iter().filter_map(|line| line.split(' ').next());
    names.filter(|&name| name != "help").map(str::to_owned).collect()
}

#[test]
fn every_help_has_examples_that_parse() {
    for subcommand in subcommands().iter().map(|name| Some(name.as_str())).chain([None]) {
        let examples = section(&help(subcommand), "Example").join("\n");
        assert!(examples.contains(&format!("tabwarden {}", subcommand.unwrap_or_default())), "none for {subcommand:?}");
        assert_parses(&examples);
    }
}

#[test]
fn every_subcommand_and_option_is_in_the_manual_and_is_completed() {
    let pages = fs::read_dir(repo("docs")).unwrap().filter_map(|file| fs::read_to_string(file.unwrap().path()).ok());
    let manual = String::from_iter(pages);
    let completions = Run::new(["completions", "bash"]).finish().assert_status(0).stdout.clone();
    let option = Regex::new(r"(?m)^  (?:-\w,|   ) (--[\w-]+)").unwrap();
    for subcommand in subcommands() {
        assert!(manual.contains(&format!("`tabwarden {subcommand}")), "the manual lacks {subcommand}");
        for (_, [name]) in option.captures_iter(&help(Some(&subcommand))).map(|found| found.extract()) {
            assert!(manual.contains(name) && completions.contains(name), "{subcommand} {name} is missing");
        }
    }
}
