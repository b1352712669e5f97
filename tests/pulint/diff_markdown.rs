//! `pulint diff --format markdown`.

use insta::assert_snapshot;
use serde_json::{Map, json};

use crate::diff::monorepo;
use crate::support::Sandbox;

const LIMIT: usize = 65_536;

fn markdown(sandbox: &Sandbox) -> String {
    sandbox.run("diff --format markdown").out
}

/// What is neither in a fenced block nor in a code span, as CommonMark finds those. It fails if one is left open.
fn outside_code(page: &str) -> String {
    let ticks = |text: &str| text.len() - text.trim_start_matches('`').len();
    let mut outside = String::new();
    let mut fence = None;
    for line in page.lines() {
        match (fence, ticks(line.trim_start())) {
            (Some(opened), length) if length >= opened => fence = None,
            (Some(_), _) => {}
            (None, length @ 3..) => fence = Some(length),
            (None, _) => {
                let mut span = None;
                let mut rest = line;
                while let Some(next) = rest.chars().next() {
                    match (span, ticks(rest)) {
                        (None, 0) => outside.push(next),
                        (None, length) => span = Some(length),
                        (Some(opened), length) if length == opened => span = None,
                        _ => {}
                    }
                    rest = &rest[ticks(rest).max(next.len_utf8())..];
                }
                assert_eq!(span, None, "{line}");
                outside.push('\n');
            }
        }
    }
    assert_eq!(fence, None);
    outside
}

#[test]
fn a_review_with_everything_in_it() {
    let sandbox = monorepo();
    sandbox.write("dns/Pulumi.yaml", "name: dns\nruntime: go\n").write("broken/Pulumi.yaml", "name: [\n");
    sandbox.replace("infra/app/Pulumi.yaml", "uploads-$", "files-$");
    sandbox.replace("infra/network/Pulumi.yaml", "private", "inner");
    assert_snapshot!("diff_markdown", markdown(&sandbox));
}

#[test]
fn users_text_stays_text() {
    let texts = [
        "@EVIL #123 :EVIL: www.EVIL.com EVIL@example.com",
        "`EVIL` `` ``` ````",
        "EVIL` <img src=EVIL> `",
        "\n```\n</details>\n# EVIL",
        "[EVIL](https://example.com) **EVIL** &EVIL;",
        "a|EVIL\\|EVIL\\",
        "EVIL\u{202e}\u{200f}\u{1b}[31m\r",
    ];
    for text in texts {
        let sandbox = Sandbox::new();
        let write = |resources| {
            let program = json!({"name": text, "runtime": "yaml", "resources": resources, "outputs": {text: text}});
            sandbox.write("@EVIL `x/Pulumi.yaml", program.to_string().replace("\":", "\": "));
        };
        let bucket = |name| json!({"type": "cloud:storage:Bucket", "properties": {"bucketName": name, text: text}});
        write(json!({text: bucket("a"), "kept": bucket("b")}));
        sandbox.write("@EVIL `x/Pulumi.#123.yaml", "config: {}\n").commit();
        write(json!({format!("{text}2"): bucket("a"), "kept": bucket(text)}));

        let page = markdown(&sandbox);
        let outside = outside_code(&page);
        assert!(page.contains("**delete**") && page.contains("### Errors"), "{page}");
        assert!(!outside.contains("EVIL") && !outside.contains("#123"), "{page}");
        assert_eq!(outside.matches("</details>").count(), 1, "{page}");
        assert!(!page.contains(['\u{202e}', '\u{200f}', '\u{1b}', '\r']), "{page}");
        for row in page.lines().filter(|line| line.starts_with('|')) {
            assert_eq!(row.replace("\\|", "").matches('|').count(), 8, "{row}");
        }
    }
}

fn buckets(count: usize, name: &str) -> String {
    let bucket =
        |number| json!({"type": "cloud:storage:Bucket", "properties": {"bucketName": format!("{name}{number}")}});
    let resources: Map<_, _> = (0..count).map(|number| (format!("{}{number}", &name[..1]), bucket(number))).collect();
    format!("resources: {}\n", serde_json::to_string_pretty(&resources).unwrap().replace('\n', "\n  "))
}

#[track_caller]
fn assert_fits(page: &str) {
    assert!((LIMIT / 2..=LIMIT).contains(&page.len()), "{} bytes", page.len());
    let outside = outside_code(page);
    assert!(outside.contains("**Cut to fit a comment:**"));
    assert_eq!(outside.matches("<details>").count(), outside.matches("</details>").count());
}

#[test]
fn details_are_cut_first_and_a_long_stack_starves_no_other() {
    let sandbox = Sandbox::new();
    sandbox.write_program("a/Pulumi.yaml", "").write_program("b/Pulumi.yaml", &buckets(30, "old"));
    sandbox.write_program("c/Pulumi.yaml", "").commit();
    sandbox.write_program("a/Pulumi.yaml", &buckets(300, &"né".repeat(100))).write_program("b/Pulumi.yaml", "");
    sandbox.write_program("c/Pulumi.yaml", &format!("outputs: {{last: word, long: {}}}\n", "x".repeat(LIMIT)));

    let page = markdown(&sandbox);
    assert_fits(&page);
    assert_eq!(page.matches("**delete**").count(), 30);
    assert!(page.contains("detail lines cut") && page.contains("last: \"word\"") && page.contains("characters cut"));
}

#[test]
fn what_is_destructive_is_cut_last_and_still_counted() {
    let sandbox = Sandbox::with_program(&buckets(2000, "old"));
    sandbox.commit();
    sandbox.write_program("Pulumi.yaml", "");

    let page = markdown(&sandbox);
    assert_fits(&page);
    assert!(page.contains("| **2000** |") && page.contains("destructive changes cut"));
}
