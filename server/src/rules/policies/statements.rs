//! What a statement must and must not have, for its kind of policy.

use super::{Node, elements, keys};
use crate::knowledge::iam::{EFFECTS, Grammar, Need, STATEMENT_KEYS};
use crate::rules::{Context, Report};

pub fn check(context: &Context, report: &mut Report, list: &Node, grammar: &Grammar) {
    let statements = list.each();
    if statements.is_empty() && list.is_judged() && grammar.is_read_by_iam {
        list.report(report, format!("{} needs at least one statement", grammar.noun));
    }

    for statement in &statements {
        if statement.is_object() {
            check_statement(context, report, statement, grammar);
        } else if statement.is_judged() {
            statement.report(report, "a statement must be an object").help("give it `Effect`, `Action` and the rest");
        }
    }

    if grammar.is_read_by_iam {
        let ids: Vec<_> = statements.iter().filter_map(|statement| statement.get("Sid")).collect();
        elements::check_unique_ids(context, report, &ids);
        for id in &ids {
            elements::check_id(context, report, id);
        }
    }
}

fn check_statement(context: &Context, report: &mut Report, statement: &Node, grammar: &Grammar) {
    check_presence(report, statement, grammar);

    for field in statement.fields() {
        if is_refused(field.name(), grammar) {
            refuse(report, &field, grammar);
            continue;
        }
        match field.name() {
            "Effect" => elements::check_choice(context, report, &field, "the effect", EFFECTS),
            "Action" | "NotAction" => check_actions(context, report, &field, grammar),
            "Resource" | "NotResource" => check_resources(context, report, &field, grammar),
            "Principal" | "NotPrincipal" => check_principal(context, report, &field, grammar),
            "Condition" => check_condition(context, report, &field),
            _ => {}
        }
    }
}

/// The keys that have an opposite with `Not`.
fn pairs(grammar: &Grammar) -> [(&'static str, Need); 3] {
    [("Principal", grammar.principal), ("Action", Need::Required), ("Resource", grammar.resource)]
}

fn check_presence(report: &mut Report, statement: &Node, grammar: &Grammar) {
    let mut lacking = Vec::new();
    if statement.value.field("Effect").is_none() {
        lacking.push("`Effect`".to_owned());
    }

    for (name, need) in pairs(grammar) {
        let opposite = format!("Not{name}");
        match (statement.value.get(name), statement.get(&opposite)) {
            (None, None) if need == Need::Required => lacking.push(format!("`{name}`")),
            (Some(plain), Some(negated)) if !plain.is_null() && !is_refused(&opposite, grammar) => {
                if let Some(key) = negated.key().filter(|_| !negated.value.is_null()) {
                    key.report(report, format!("a statement cannot have both `{name}` and `{opposite}`"))
                        .help("keep one, or write two statements");
                }
            }
            _ => {}
        }
    }

    if !lacking.is_empty() && keys::are_plain(statement, STATEMENT_KEYS) {
        let lacking = lacking.join(" and ");
        statement
            .report(report, format!("a statement of {} needs {lacking}", grammar.noun))
            .help(format!("add {lacking}"));
    }
}

fn is_refused(key: &str, grammar: &Grammar) -> bool {
    let plain = key.strip_prefix("Not").unwrap_or(key);
    grammar.refused_keys.contains(&key) || pairs(grammar).contains(&(plain, Need::Forbidden))
}

fn refuse(report: &mut Report, field: &Node, grammar: &Grammar) {
    let Some(key) = field.key().filter(|_| !field.value.is_null()) else { return };
    let help = match key.text.strip_prefix("Not") {
        Some(plain) if grammar.refused_keys.contains(&key.text) => format!("list what is meant under `{plain}`"),
        _ => "remove it: that is whatever the policy is attached to".to_owned(),
    };
    key.report(report, format!("{} cannot have `{}`", grammar.noun, key.text)).help(help);
}

fn check_actions(context: &Context, report: &mut Report, field: &Node, grammar: &Grammar) {
    for action in strings(report, field, grammar) {
        let Some(word) = action.word() else { continue };
        if let Some(only) = grammar.only_service
            && elements::is_of_other_service(word.text, only)
        {
            let shown = word.shown(context, "this one");
            word.report(report, format!("{} takes only `{only}` actions, not {shown}", grammar.noun))
                .help("grant permissions in a policy that is attached to the role");
            continue;
        }
        elements::check_action(context, report, &action);
    }
}

fn check_resources(context: &Context, report: &mut Report, field: &Node, grammar: &Grammar) {
    for resource in strings(report, field, grammar) {
        if grammar.wants_arns {
            elements::check_resource(context, report, &resource);
        }
    }
}

fn check_principal(context: &Context, report: &mut Report, principal: &Node, grammar: &Grammar) {
    if principal.is_object() {
        for field in principal.fields() {
            for identifier in field.each() {
                elements::check_principal(context, report, field.name(), &identifier);
            }
        }
        return;
    }
    if !principal.is_judged() {
        return;
    }

    if principal.word().is_none_or(|word| word.text != "*") {
        principal
            .report(report, format!("`{}` must be an object that says what kind it is", principal.name()))
            .help("put it under `AWS`, `Service` or `Federated`");
    } else if grammar.is_read_by_iam {
        principal
            .report(report, format!("the principal of {} cannot be a bare `*`", grammar.noun))
            .help("name who may assume the role, under `AWS`, `Service` or `Federated`");
    }
}

fn check_condition(context: &Context, report: &mut Report, condition: &Node) {
    const SHAPE: &str = "write it as `StringEquals: {aws:SourceAccount: VALUE}`";

    if condition.is_judged() && !condition.is_object() {
        condition.report(report, "`Condition` must be an object of operators").help(SHAPE);
    }
    for test in condition.fields() {
        let Some(operator) = test.key() else { continue };
        if !elements::check_operator(context, report, &operator) {
            continue;
        }
        if test.is_judged() && !test.is_object() {
            test.report(report, "an operator takes an object of condition keys").help(SHAPE);
        }
        for compared in test.fields().iter().flat_map(Node::each).filter(Node::is_object) {
            compared.report(report, "a condition key takes a value or a list of values, not an object").help(SHAPE);
        }
    }
}

/// The items of a field that takes a string or a list of them. Anything else in it is reported.
fn strings<'a>(report: &mut Report, field: &Node<'a>, grammar: &Grammar) -> Vec<Node<'a>> {
    let items = field.each();
    if items.is_empty() && field.is_judged() && grammar.is_read_by_iam {
        field.report(report, format!("`{}` cannot be empty", field.name())).help("list one, or remove the statement");
    }

    for item in items.iter().filter(|item| item.is_judged() && item.value.string().is_none()) {
        let finding = item.report(report, format!("`{}` takes a string or a list of strings", field.name()));
        if item.is_object() {
            finding.help("a space after a colon makes an object in YAML");
        } else if item.value.resource().is_some() {
            finding.help("read the resource's `arn`");
        }
    }
    items
}
