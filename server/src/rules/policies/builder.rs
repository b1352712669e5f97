//! The arguments of the function that builds a policy. What kind it will be is not known there.

use super::{Node, elements};
use crate::knowledge::iam::{BUILDER, EFFECTS, PRINCIPAL_KEYS, VERSIONS};
use crate::rules::{Context, Report, Sent};

pub fn check(context: &Context, report: &mut Report) {
    for (outcome, sink) in context.sinks() {
        if sink.member().is_some_and(|member| member.short_token == BUILDER)
            && let Some(part) = sink.parts.first()
        {
            check_arguments(context, report, Sent { outcome, sink, part });
        }
    }
}

fn check_arguments(context: &Context, report: &mut Report, arguments: Sent) {
    for version in select(arguments, "version") {
        elements::check_choice(context, report, &version, "the version of the policy language", VERSIONS);
    }
    for effect in select(arguments, "statements.effect") {
        elements::check_choice(context, report, &effect, "the effect", EFFECTS);
    }
    elements::check_unique_ids(context, report, &select(arguments, "statements.sid"));

    for action in ["statements.actions", "statements.notActions"].into_iter().flat_map(|path| select(arguments, path)) {
        elements::check_action(context, report, &action);
    }
    for test in select(arguments, "statements.conditions.test").iter().filter_map(Node::word) {
        elements::check_operator(context, report, &test);
    }
    for path in ["statements.principals", "statements.notPrincipals"] {
        for principal in arguments.select(path).into_iter().flat_map(Sent::each) {
            check_principal(context, report, principal);
        }
    }
}

fn check_principal(context: &Context, report: &mut Report, principal: Sent) {
    let Some(kind) = principal.child("type").map(Node::of_input) else { return };
    elements::check_choice(context, report, &kind, "the type of a principal", PRINCIPAL_KEYS);

    let Some(kind) = kind.word() else { return };
    for identifier in select(principal, "identifiers") {
        elements::check_principal(context, report, kind.text, &identifier);
    }
}

fn select<'a>(holder: Sent<'a>, path: &str) -> Vec<Node<'a>> {
    holder.select(path).into_iter().flat_map(Sent::each).map(Node::of_input).collect()
}
