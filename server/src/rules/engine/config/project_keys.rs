//! Keys of the project file whose names the CLI or the runtime takes for something else.

use crate::diagnostics::{Fix, Safety};
use crate::program::{ConfigKey, Declaration, DeclaredType, KeyForm, Stack, Template, config_path};
use crate::rules::{Context, Report};
use crate::syntax::{Node, NodeKind};

const WITHOUT_DOT: &str = "name it without a dot, or declare an object and read its field";

pub fn check(context: &Context, report: &mut Report, program: &Template) {
    for (declaration, key) in program.config_keys().filter(|(_, key)| key.in_project && !key.is_faulty) {
        let written = context.text(declaration.key);
        // The runtime looks at a declaration only if the CLI gives it no value under the very name that is written.
        let is_beside_program = declaration.key.file == program.file;

        if written == "secret" {
            check_called_secret(report, declaration, key);
        } else if config_path(&declaration.name).is_some() {
            check_dotted(context, report, declaration, key, is_beside_program);
        } else if is_beside_program
            && written.strip_prefix(&*program.project).is_some_and(|rest| rest.starts_with(':'))
            && let Some(fault) = runtime_fault(key)
        {
            let name = &declaration.name;
            report
                .add(declaration.key, format!("pulumi-yaml refuses a key with the project's namespace that {fault}"))
                .help(format!("write `{name}` alone, which means the same"))
                .fix(Fix::replace(declaration.key, name, Safety::Safe));
        }
    }
}

fn check_called_secret(report: &mut Report, declaration: &Declaration, key: &ConfigKey) {
    if key.form != KeyForm::Short || key.supplied.as_ref().is_some_and(|value| value.boolean().is_none()) {
        report
            .add(declaration.key, "the CLI takes a config key called `secret` for a flag, and refuses the project")
            .help("give the key another name");
    }
}

/// The CLI reads the name as a path into an object, and the runtime as one key.
fn check_dotted(
    context: &Context,
    report: &mut Report,
    declaration: &Declaration,
    key: &ConfigKey,
    is_beside_program: bool,
) {
    let name = &declaration.name;
    let refusal = |stack: Option<&Stack>| {
        let is_set_as_key = stack.is_some_and(|stack| stack.get(name).is_some());
        let is_set_as_path = stack.is_some_and(|stack| stack.at_path(name).is_some());
        if !key.has_default() && is_set_as_key && !is_set_as_path {
            return Some(format!("the CLI reads `{name}` as a path, and so misses the stack's key of that name"));
        }
        if !is_beside_program || is_set_as_key {
            return None;
        }
        if key.has_default() {
            return Some(format!("pulumi-yaml refuses a key with a dot that {}", runtime_fault(key)?));
        }
        // A stack that sets it in neither way just lacks it.
        (is_set_as_path || stack.is_none())
            .then(|| format!("the CLI reads `{name}` as a path, but pulumi-yaml wants a key of that very name"))
    };

    if context.project.stacks.is_empty()
        && let Some(message) = refusal(None)
    {
        report.add(declaration.key, message).help(WITHOUT_DOT);
    }
    for (place, stack) in context.stacks().filter(|(_, stack)| !stack.is_open()) {
        if let Some(message) = refusal(Some(stack)) {
            report.add(declaration.key, message).in_stack(place).help(WITHOUT_DOT);
        }
    }
}

/// Why the runtime would refuse, by its own rules, a declaration that the CLI takes.
fn runtime_fault(key: &ConfigKey) -> Option<&'static str> {
    if matches!(key.declared, Some(DeclaredType::List(_))) {
        return Some("has `type: array`");
    }
    if key.form != KeyForm::WithDefault {
        return key.declared.is_none().then_some("has neither `type` nor `default`");
    }

    let default = key.supplied.as_ref()?;
    let is_typed_otherwise = matches!(key.declared, Some(DeclaredType::Integer | DeclaredType::Boolean));
    if is_typed_otherwise && default.string().is_some() {
        return Some("has its default in quotes");
    }
    let starts_with_scalar = default.items().first().and_then(Node::scalar).is_some();
    let is_list = matches!(default.kind, NodeKind::List { .. });
    (is_list && !starts_with_scalar).then_some("has such a list as its default")
}
