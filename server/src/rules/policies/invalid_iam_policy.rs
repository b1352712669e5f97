use super::{LONGEST_POLICY, Node, Policy, builder, elements, keys, policies, statements};
use crate::diagnostics::{Rule, Severity};
use crate::knowledge::iam::{DOCUMENT_KEYS, Grammar, VERSIONS};
use crate::rules::constraints::json;
use crate::rules::{Context, Report};

pub static RULE: Rule = Rule { name: "invalid-iam-policy", severity: Severity::Error, docs: DOCS, ..Rule::USUAL };

const DOCS: &str = r#"An AWS policy that is refused, or has a statement that can never apply: a wrong key, effect, principal, resource or condition operator. A slip in the name of an action is a warning.

Each kind of policy has its own demands. An identity policy needs resources and takes no principal; a trust policy is the other way round. The policy may be an object, under `fn::toJSON`, JSON in a string or a file, or the arguments of `aws:iam:getPolicyDocument`. For a file, the finding is at `fn::readFile` and names the line.

JSON that does not parse is an `invalid-value`, and a miscased key is a `name-casing`.

```yaml
resources:
  reader:
    type: aws:iam:Policy
    properties:
      policy:
        fn::toJSON:
          Version: "2012-10-17"
          Statement:
            - Effect: allow # error: invalid-iam-policy "Allow"
              Action: s3:GetObjcet # warning: invalid-iam-policy "s3:GetObject"
              Resource: arn:aws:s3:::reports/*
```
"#;

pub fn check(context: &Context, report: &mut Report) {
    for policy in policies(context) {
        match policy.root() {
            Some(root) => check_document(context, report, &root, policy.grammar),
            None => check_text(report, &policy),
        }
    }
    builder::check(context, report);
}

/// A string that gave no document. Broken JSON is left to `invalid-value`.
fn check_text(report: &mut Report, policy: &Policy) {
    let input = policy.input;
    let Some(text) = input.text().filter(|text| !text.trim().is_empty()) else { return };

    if text.len() > LONGEST_POLICY {
        report.about_value(input, format!("{} is far longer than a policy may be", input.title()));
    } else if !json::starts_as_json(text.as_bytes()) && !json::is_demanded_by_table(input) {
        report
            .about_value(input, format!("{} must be {} in JSON", input.title(), policy.grammar.noun))
            .help("give the document itself, as with `fn::toJSON` or `fn::readFile`");
    }
}

fn check_document(context: &Context, report: &mut Report, root: &Node, grammar: &Grammar) {
    if !root.is_object() {
        if root.is_judged() {
            root.report(report, "a policy must be an object").help("put its statements under `Statement`");
        }
        return;
    }

    keys::check(context, report, root);
    if let Some(version) = root.get("Version") {
        elements::check_choice(context, report, &version, "the version of the policy language", VERSIONS);
    }

    let Some(list) = root.get("Statement") else {
        // `{}` takes a policy off some resources.
        let may_be_blank = !grammar.is_read_by_iam && root.value.fields().is_empty();
        if keys::are_plain(root, DOCUMENT_KEYS) && !may_be_blank {
            root.report(report, "the policy has no `Statement`").help("add `Statement`, with a list of statements");
        }
        return;
    };
    statements::check(context, report, &list, grammar);
}
