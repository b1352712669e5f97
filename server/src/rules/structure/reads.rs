//! What a program reads and does not make: resources with `get`, and other stacks.

use crate::analysis::{Outcome, Value};
use crate::base::Span;
use crate::rules::{Context, Report};

const LONGEST_NAME: usize = 100;

pub fn check(context: &Context, report: &mut Report) {
    for (outcome, instance) in context.instances() {
        let Some(resource) = outcome.declaration.resource() else { continue };

        if let Some(key) = resource.get_key.filter(|_| resource.get_id.is_some())
            && instance.handle.member.as_ref().is_some_and(|member| member.is_component)
        {
            report
                .add_in(outcome, key, "a component cannot be read: the engine ignores `get`, and makes a new one")
                .help("read the resources that it is made of, or take its outputs from a stack reference")
                .by_schema(instance.handle.binding.as_ref());
        }

        if resource.is_stack_reference()
            && let Some(name) = instance.inputs.field("name")
            && let Some(fault) = fault_in_stack_name(&name.value)
        {
            refuse_stack_name(report, outcome, name.value.site(Some(name.key)), &name.value, fault);
        }
    }
}

fn refuse_stack_name(report: &mut Report, outcome: &Outcome, span: Span, name: &Value, fault: &str) {
    report
        .add_in(outcome, span, format!("this cannot be a stack's name: {fault}"))
        .help("write `ORGANIZATION/PROJECT/STACK`")
        .trace(name);
}

fn fault_in_stack_name(name: &Value) -> Option<&'static str> {
    if name.is_null() {
        return Some("it is empty");
    }
    let parts: Vec<&str> = name.string().filter(|_| name.read_from().is_none())?.split('/').collect();
    let (stack, before) = parts.split_last()?;

    // Each backend has its own rules for the first part.
    let is_odd = |found: char| !found.is_ascii_alphanumeric() && !"-_.".contains(found);
    if parts.len() > 3 {
        Some("it has more than three parts")
    } else if stack.is_empty() {
        Some(if before.is_empty() { "it is empty" } else { "its last part is empty" })
    } else if before.iter().skip(1).chain([stack]).any(|part| part.contains(is_odd) || part.len() > LONGEST_NAME) {
        Some("projects and stacks are named with up to 100 letters, digits, `-`, `_` and `.`")
    } else {
        None
    }
}
