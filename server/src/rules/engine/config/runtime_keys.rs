//! Keys that the runtime reads by its own rules: those under `configuration`, or in a `Main.yaml`.

use crate::base::Span;
use crate::program::language::Builtin;
use crate::program::{Body, Call, ConfigKey, Declaration, DeclaredType, Expr, ExprKind, KeyForm, Template};
use crate::rules::{Context, Report};

/// How many variables are looked through for the key that a built-in is given.
const FOLLOWED_VARIABLES: usize = 8;

pub fn check(context: &Context, report: &mut Report, program: &Template) {
    let root = context.project.sources.get(program.file).root();
    let first_section = root.and_then(|root| root.get("config")).map(|section| section.span);

    for (declaration, key) in program.config_keys().filter(|(_, key)| !key.in_project && !key.is_faulty) {
        check_default(context, report, declaration, key);
        check_order(context, report, program, declaration, first_section);
        check_other_name(context, report, declaration, key);
        // A stack that lacks the key is told so.
        let is_unset = context.project.stacks.is_empty() && !context.is_given(&declaration.name);
        if is_unset && matches!(key.form, KeyForm::Short | KeyForm::WithValue) {
            report
                .add(
                    declaration.key,
                    format!("pulumi-yaml ignores the value that `{}` is given here", declaration.name),
                )
                .help("write it as `{default: VALUE}`, or move the key under `config` in `Pulumi.yaml`");
        }
    }

    let evaluated = program.declarations.iter().filter(|declaration| !declaration.is_shadowed);
    for call in evaluated.flat_map(|declaration| &declaration.calls) {
        check_join(context, report, program, call);
    }
}

fn check_other_name(context: &Context, report: &mut Report, declaration: &Declaration, key: &ConfigKey) {
    let (what, help) = if is_list_of(key, &DeclaredType::Integer) {
        ("a `List<Integer>`", "declare it as `List<Number>`")
    } else if key.unknown_type.is_some() || (key.declared.is_none() && !key.has_default()) {
        ("a key with no type that it knows", "give it a `type` such as `String`, `Number` or `List<String>`")
    } else {
        return;
    };
    for stack in stacks_setting_other_name(context, declaration) {
        let message = format!("pulumi-yaml cannot read {what} under another `name`");
        report.add(declaration.key, message).in_stack(stack).help(help);
    }
}

fn check_default(context: &Context, report: &mut Report, declaration: &Declaration, key: &ConfigKey) {
    let Some(default) = &key.default else { return };
    let Some(what) = unusable_default(default, key) else { return };
    let span = if default.span.is_empty() { declaration.key } else { default.span };
    for stack in stacks_evaluating(context, declaration) {
        report
            .add(span, format!("pulumi-yaml cannot take {what} as a default here"))
            .in_stack(stack)
            .help("declare the key under `config` in `Pulumi.yaml`, where the CLI supplies the default");
    }
}

fn unusable_default(default: &Expr, key: &ConfigKey) -> Option<&'static str> {
    let items = match &default.kind {
        ExprKind::Null => return Some("null"),
        ExprKind::Call(call) if call.builtin == Builtin::Secret => return Some("`fn::secret`"),
        ExprKind::List(items) => items,
        _ => return None,
    };

    let Some(first) = items.first() else { return Some("an empty list") };
    let is_scalar = |item: &&Expr| matches!(item.kind, ExprKind::String(_) | ExprKind::Number(_) | ExprKind::Bool(_));
    let mut kinds = items.iter().filter(is_scalar).map(|item| std::mem::discriminant(&item.kind));
    let first_kind = kinds.next();
    match first.kind {
        ExprKind::Object { .. } => Some("a list of objects"),
        ExprKind::List(_) => Some("a list of lists"),
        ExprKind::Number(_) if is_list_of(key, &DeclaredType::Integer) => Some("a `List<Integer>`"),
        // With a type, an item of another is the author's fault.
        _ if key.declared.is_none() && kinds.any(|kind| Some(kind) != first_kind) => Some("a list of mixed types"),
        _ => None,
    }
}

/// Keys are evaluated as they are written, those of `config` before those of `configuration`.
fn check_order(
    context: &Context,
    report: &mut Report,
    program: &Template,
    reader: &Declaration,
    first_section: Option<Span>,
) {
    let turn = |key: &Declaration| (!first_section.is_some_and(|section| section.contains(key.key)), key.key);
    for reference in &reader.references {
        let Some(read) = program.declaration(&reference.root.text) else { continue };
        let is_late =
            read.config().is_some_and(|key| !key.in_project && key.has_default()) && turn(read) > turn(reader);
        let is_cycle = program.names.get(&reader.name).is_some_and(|index| read.dependencies.contains(index));
        if !is_late || is_cycle {
            continue;
        }

        let reading = stacks_evaluating(context, reader);
        for stack in stacks_evaluating(context, read).into_iter().filter(|stack| reading.contains(stack)) {
            report
                .add(reference.root.span, format!("pulumi-yaml evaluates this default before the key `{}`", read.name))
                .in_stack(stack)
                .related(read.key, "it is declared here")
                .help(format!("move `{}` above `{}`", read.name, reader.name));
        }
    }
}

/// Such a list has a Go type that `fn::join` does not take.
fn check_join(context: &Context, report: &mut Report, program: &Template, call: &Call) {
    let (Builtin::Join, [_, list]) = (call.builtin, &call.arguments[..]) else { return };
    let Some((declaration, key)) = runtime_key(program, list) else { return };
    if key.declared.is_some() && !is_list_of(key, &DeclaredType::String) {
        return;
    }
    for stack in stacks_setting_other_name(context, declaration) {
        report
            .add(list.span, "pulumi-yaml cannot join a list that it reads under another `name`")
            .in_stack(stack)
            .related(declaration.key, "it is declared here")
            .help("call the key as the stack does, and leave out its `name`");
    }
}

/// The key that an expression is, itself or through variables.
fn runtime_key<'a>(program: &'a Template, expr: &'a Expr) -> Option<(&'a Declaration, &'a ConfigKey)> {
    let mut expr = expr;
    for _ in 0..=FOLLOWED_VARIABLES {
        let declaration = program.declaration(expr.bare_reference()?)?;
        match &declaration.body {
            Body::Config(key) if !key.in_project => return Some((declaration, key)),
            Body::Variable(value) => expr = value,
            _ => return None,
        }
    }
    None
}

fn is_list_of(key: &ConfigKey, wanted: &DeclaredType) -> bool {
    matches!(&key.declared, Some(DeclaredType::List(Some(item))) if **item == *wanted)
}

/// The runtime passes over the declaration of a key that is set. With no stack, `None` stands for whichever is made.
fn stacks_evaluating(context: &Context, key: &Declaration) -> Vec<Option<usize>> {
    if context.is_given(&key.name) {
        return Vec::new();
    }
    if context.project.stacks.is_empty() {
        return vec![None];
    }
    let lacking = context.stacks().filter(|(_, stack)| !stack.is_open() && stack.get(&key.name).is_none());
    lacking.map(|(place, _)| Some(place)).collect()
}

fn stacks_setting_other_name(context: &Context, key: &Declaration) -> Vec<Option<usize>> {
    let is_set = |place: usize| context.project.stacks[place].entry_for(key).is_some();
    stacks_evaluating(context, key).into_iter().filter(|stack| stack.is_some_and(is_set)).collect()
}
