//! A project written in Markdown, with marks for what it must draw. `tests/cases/README.md` has the format.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{HEAD, Sandbox, files_of_kind, read, root, text};

pub struct Case {
    pub title: String,
    /// By name, without their marks.
    pub files: BTreeMap<String, String>,
    pub marks: Vec<Mark>,
}

/// A finding that a line must start.
pub struct Mark {
    pub rule: String,
    severity: &'static str,
    /// What its message or help must hold.
    words: String,
    path: String,
    line: usize,
}

/// The folders of the schemas that the cases are written for.
pub fn small_schemas() -> Vec<PathBuf> {
    vec![super::fragments::merged_schemas().to_owned(), root().join("corpus/website/schemas")]
}

/// Fails with what is wrong in every case that does not hold.
#[track_caller]
pub fn assert_all_hold(cases: &[Case], schemas: &[PathBuf]) {
    assert!(!cases.is_empty(), "there are no cases");

    let mut failures = Vec::new();
    for case in cases {
        let differences = case.differences(schemas);
        if !differences.is_empty() {
            failures.push(format!("{}\n    {}", case.title, differences.join("\n    ")));
        }
    }
    assert!(failures.is_empty(), "{} of {} cases fail:\n\n{}", failures.len(), cases.len(), failures.join("\n\n"));
}

/// The cases of every file in `tests/cases`.
pub fn written_cases() -> Vec<Case> {
    files_of_kind("tests/cases", "md").iter().flat_map(|file| cases_in(file)).collect()
}

pub fn cases_in(file: &Path) -> Vec<Case> {
    let mut cases = Vec::new();
    for section in read(file).split("\n## ").skip(1) {
        let heading = section.lines().next().unwrap_or_default();
        cases.push(Case::parse(format!("{}: {heading}", file.file_name().unwrap().display()), section));
    }
    cases
}

/// The example in each rule's docs, with the rule's name for its title.
pub fn rule_examples() -> Vec<Case> {
    let mut examples = Vec::new();
    for file in files_of_kind("server/src/rules", "rs") {
        let source = read(&file);
        let Some((_, rest)) = source.split_once("const DOCS: &str = r#\"") else { continue };
        let (docs, _) = rest.split_once("\"#;").unwrap();
        let rule = file.file_stem().unwrap().to_str().unwrap().replace('_', "-");
        examples.push(Case::parse(rule, docs));
    }
    examples
}

impl Case {
    fn parse(title: String, markdown: &str) -> Self {
        let mut case = Self { title, files: BTreeMap::new(), marks: Vec::new() };
        for block in markdown.split("```").skip(1).step_by(2) {
            let (fence, body) = block.split_once('\n').unwrap();
            let name = fence.split_once(' ').map_or("Pulumi.yaml", |(_language, name)| name);
            if name == "Pulumi.yaml" && !body.contains("runtime:") {
                case.add_file(name, &format!("{HEAD}{body}"));
            } else {
                case.add_file(name, body);
            }
        }
        case
    }

    fn add_file(&mut self, name: &str, marked: &str) {
        let mut content = String::new();
        for (line, number) in marked.lines().zip(1..) {
            if let Some((code, mark)) = Mark::split_off(line, name, number) {
                content.push_str(code);
                self.marks.push(mark);
            } else {
                content.push_str(line);
            }
            content.push('\n');
        }
        self.files.insert(name.to_owned(), content);
    }

    /// How pulint's findings differ from the marks.
    fn differences(&self, schemas: &[PathBuf]) -> Vec<String> {
        let has_mocks = self.files.contains_key("mocks.yaml");
        let arguments = if has_mocks { "eval --format json --mocks mocks.yaml" } else { "check --format json" };
        let ran = self.sandbox(schemas).run(arguments);
        if !matches!(ran.status, 0 | 1) {
            return vec![format!("status {}: {}", ran.status, ran.err)];
        }

        let mut differences = Vec::new();
        let mut unmarked = ran.diagnostics();
        let has_error = unmarked.iter().any(|found| found["severity"] == "error");
        if ran.status != i32::from(has_error) {
            differences.push(format!("status {} does not fit the findings", ran.status));
        }

        for mark in &self.marks {
            match unmarked.iter().position(|found| mark.is_met_by(found)) {
                Some(index) => drop(unmarked.remove(index)),
                None => differences.push(format!("missing    {}", mark.describe())),
            }
        }
        for found in unmarked.iter().filter(|found| found["severity"] != "note") {
            differences.push(format!("unexpected {}", describe(found)));
        }
        differences
    }

    fn sandbox(&self, schemas: &[PathBuf]) -> Sandbox {
        let mut sandbox = Sandbox::with_schemas(schemas);
        for (name, content) in &self.files {
            sandbox.write(name, content);
        }
        if sandbox.path.join("schemas").is_dir() {
            sandbox.use_schemas_in("schemas");
        }
        sandbox
    }
}

impl Mark {
    /// Parts a line into its code and the mark that ends it.
    fn split_off<'a>(marked: &'a str, path: &str, line: usize) -> Option<(&'a str, Self)> {
        for severity in ["error", "warning", "note"] {
            let Some((code, mark)) = marked.rsplit_once(&format!(" # {severity}: ")) else { continue };
            let (rule, quoted) = mark.split_once(' ').unwrap_or((mark, ""));
            let words = quoted.trim_matches('"').to_owned();
            return Some((code, Self { rule: rule.to_owned(), severity, words, path: path.to_owned(), line }));
        }
        None
    }

    fn is_met_by(&self, found: &Value) -> bool {
        found["path"] == self.path
            && found["range"]["start"]["line"] == self.line
            && found["severity"] == self.severity
            && found["rule"] == self.rule
            && wording(found).contains(&self.words)
    }

    fn describe(&self) -> String {
        format!("{}:{}: {}[{}] {:?}", self.path, self.line, self.severity, self.rule, self.words)
    }
}

fn describe(found: &Value) -> String {
    let place = format!("{}:{}", text(&found["path"]), found["range"]["start"]["line"]);
    format!("{place}: {}[{}] {:?}", text(&found["severity"]), text(&found["rule"]), wording(found))
}

fn wording(found: &Value) -> String {
    format!("{} {}", text(&found["message"]), found["help"].as_str().unwrap_or_default())
}
