//! Runs the examples of the README and docs/.
//!
//! In a `console` block, a line that starts with `$ ` is a command, and the lines after it are
//! its output. `...` stands for any text, and on a line of its own for any lines.

use std::path::{Path, PathBuf};

use crate::support::*;

fn pages() -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    docs.filter(|path| path.extension().is_some_and(|end| end == "md"))
        .chain([root.join("README.md")])
        .collect()
}

fn fits(pattern: &str, text: &str) -> bool {
    match pattern.split_once("...") {
        None => pattern == text,
        Some((start, rest)) => text.strip_prefix(start).is_some_and(|text| {
            let rest = if start.ends_with('\n') { rest.trim_start_matches('\n') } else { rest };
            (0..=text.len()).any(|skipped| text.get(skipped..).is_some_and(|text| fits(rest, text)))
        }),
    }
}

/// Each line ends in a newline and no blanks, and one newline comes first.
fn tidy(text: &str) -> String {
    text.trim_end().lines().fold("\n".to_owned(), |all, line| all + line.trim_end() + "\n")
}

#[test]
fn every_example_prints_what_it_shows() {
    let mut count = 0;
    for page in pages() {
        let (text, folder) = (std::fs::read_to_string(&page).unwrap(), Folder::new());
        folder.write("bot.py", include_str!("../docs/examples/bot.py"));
        let blocks = text.split("```console").skip(1).map(|rest| rest.split("```").next().unwrap());
        for example in blocks.flat_map(|block| block.split("\n$ ").skip(1)) {
            let (line, shown) = example.split_once('\n').unwrap_or((example, ""));
            let printed = folder.shell(line).text();
            assert!(fits(&tidy(shown), &tidy(&printed)), "{}: {line}\n{printed}", page.display());
            count += 1;
        }
    }
    assert!(count >= 10);
}

#[test]
fn every_link_leads_to_a_file() {
    for page in pages() {
        let text = std::fs::read_to_string(&page).unwrap();
        for link in text.split("](").skip(1).map(|rest| rest.split([')', '#']).next().unwrap()) {
            assert!(
                link.contains("://") || page.with_file_name(link).exists(),
                "{}: {link}",
                page.display()
            );
        }
    }
}
