//! Annotated programs: our own cases, and the example in each rule's docs.

use crate::support::{HEAD, Sandbox, files_below, root, text};

/// Runs one Markdown section, and gives the rules that its marks name.
fn holds(mut sandbox: Sandbox, section: &str) -> Vec<String> {
    let (mut marks, mut arguments) = (Vec::new(), "check --format json");
    for block in section.split("```").skip(1).step_by(2) {
        let (fence, body) = block.split_once('\n').unwrap();
        let name = fence.split_once(' ').map_or("Pulumi.yaml", |(_, name)| name);
        let body =
            if name == "Pulumi.yaml" && !body.contains("runtime:") { format!("{HEAD}{body}") } else { body.to_owned() };
        let strip = |(line, number): (&str, u64)| {
            let found = ["error", "warning", "note"]
                .iter()
                .find_map(|level| Some((*level, line.rsplit_once(&format!(" # {level}: "))?)));
            let Some((level, (code, mark))) = found else { return format!("{line}\n") };
            let (rule, words) = mark.split_once(' ').unwrap_or((mark, ""));
            marks.push((name.to_owned(), number, level, rule.to_owned(), words.trim_matches('"').to_owned()));
            format!("{code}\n")
        };
        sandbox.write(name, body.lines().zip(1..).map(strip).collect::<String>());
        sandbox.schemas.extend(name.starts_with("schemas/").then(|| sandbox.path.join("schemas")));
        if name == "mocks.yaml" {
            arguments = "eval --format json --mocks mocks.yaml";
        }
    }
    let mut found = sandbox.run(arguments).diagnostics();
    for (path, line, level, rule, words) in &marks {
        let is_it = |each: &serde_json::Value| {
            let wording = format!("{} {}", text(&each["message"]), each["help"].as_str().unwrap_or_default());
            each["path"] == **path
                && each["range"]["start"]["line"] == *line
                && each["severity"] == *level
                && each["rule"] == **rule
                && wording.contains(words)
        };
        found.remove(
            found
                .iter()
                .position(is_it)
                .unwrap_or_else(|| panic!("no {level}[{rule}] {words:?} at {path}:{line} in {section}\n{found:#?}")),
        );
    }
    found.retain(|each| each["severity"] != "note");
    assert!(found.is_empty(), "{section}\n{found:#?}");
    marks.into_iter().map(|(.., rule, _)| rule).collect()
}

#[test]
fn our_own_cases_hold() {
    let cases = std::fs::read_to_string(root().join("tests/cases/more.md")).unwrap();
    let marked: usize = cases.split("\n## ").skip(1).map(|section| holds(Sandbox::new(), section).len()).sum();
    assert!(marked > 10);
}

#[test]
fn each_rule_has_an_example_that_draws_it() {
    let mut count = 0;
    for file in files_below(&root().join("server/src/rules")) {
        let source = std::fs::read_to_string(&file).unwrap();
        let Some((_, docs)) = source.split_once("const DOCS: &str = r#\"") else { continue };
        let Some(sandbox) = Sandbox::with_shared_schemas() else { return };
        let rule = file.file_stem().unwrap().to_str().unwrap().replace('_', "-");
        assert!(holds(sandbox, docs.split_once("\"#;").unwrap().0).contains(&rule), "{rule}");
        count += 1;
    }
    assert_eq!(count, Sandbox::new().run("explain").out.lines().count(), "a rule's file is not in the list of rules");
}

#[test]
fn the_page_of_rules_is_current() {
    let page = std::fs::read_to_string(root().join("docs/rules.md")).unwrap();
    assert!(Sandbox::new().run("explain --all").out == page, "run `cargo run -- explain --all > docs/rules.md`");
}

#[test]
fn the_readme_shows_what_its_command_prints() {
    let ran = crate::support::run(
        crate::support::isolated(crate::support::PULINT)
            .current_dir(root())
            .args(["check", "corpus/talos-secret-object"]),
    );
    assert!(std::fs::read_to_string(root().join("README.md")).unwrap().contains(&ran.exits(1).out));
}
