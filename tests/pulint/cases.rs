//! Annotated programs: those in `tests/cases`, and the example in each rule's docs.

use crate::support::case::{assert_all_hold, rule_examples, small_schemas, written_cases};
use crate::support::{PULINT, Sandbox, isolated, read, root, run};

#[test]
fn the_cases_hold() {
    assert_all_hold(&written_cases(), &small_schemas());
}

#[test]
fn the_rules_examples_hold() {
    assert_all_hold(&rule_examples(), &small_schemas());
}

/// The test above shows that each mark is met, so a rule that its example marks is drawn.
#[test]
fn every_rule_is_drawn_by_its_own_example() {
    let examples = rule_examples();
    let mut drawn = Vec::new();
    for example in &examples {
        if example.marks.iter().any(|mark| mark.rule == example.title) {
            drawn.push(example.title.as_str());
        }
    }

    let listing = Sandbox::new().run("explain").exits(0).out;
    let mut listed: Vec<_> = listing.lines().map(|line| line.split(' ').next().unwrap()).collect();

    drawn.sort_unstable();
    listed.sort_unstable();
    assert_eq!(drawn, listed, "the rules that their examples draw, and the rules that pulint lists");
}

#[test]
fn the_page_of_rules_is_current() {
    let page = read(root().join("docs/rules.md"));
    assert!(Sandbox::new().run("explain --all").out == page, "run `cargo run -- explain --all > docs/rules.md`");
}

#[test]
fn the_readme_shows_what_its_command_prints() {
    let printed = run(isolated(PULINT).current_dir(root()).args(["check", "corpus/talos-secret-object"])).exits(1).out;
    assert!(read(root().join("README.md")).contains(&printed), "the README lacks:\n{printed}");
}
