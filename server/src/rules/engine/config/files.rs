//! What the runtime misses because of the file that the program is in.

use crate::base::Span;
use crate::diagnostics::{Fix, Safety};
use crate::files;
use crate::program::locate::PROGRAM_FILES;
use crate::program::{Declaration, Target, Template};
use crate::rules::engine::sorter;
use crate::rules::{Context, Report};

pub fn check(context: &Context, report: &mut Report, program: &Template) {
    let source = context.project.sources.get(program.file);
    let Some(root) = source.root() else { return };

    let file_name = files::file_name(&source.path);
    if !PROGRAM_FILES.contains(&file_name) {
        let span = root.entries().first().map_or(Span::new(program.file, 0..0), |first| first.key.span);
        report
            .add(span, format!("the CLI takes `{file_name}`, but pulumi-yaml does not look for a program in it"))
            .help("rename it to `Pulumi.yaml`, and give the stack files the same extension");
    }

    if source.is_sound() && root.get_string("name") != Some(&program.project) {
        check_own_namespace(context, report, program);
    }
}

/// While it orders declarations, the runtime knows the project's name only from the program's own file.
fn check_own_namespace(context: &Context, report: &mut Report, program: &Template) {
    let prefix = format!("{}:", program.project);
    for declaration in program.declarations.iter().filter(|declaration| !declaration.is_shadowed) {
        for reference in &declaration.references {
            let Some(name) = reference.root.text.strip_prefix(&prefix) else { continue };
            let is_declared_so = |key: &Declaration| key.key.file == program.file && context.text(key.key) != name;
            if !sorter::sees(declaration, reference)
                || program.declaration(&reference.root.text).is_some_and(is_declared_so)
            {
                continue;
            }

            let is_free = match program.resolve(name) {
                Target::Declaration(index) => program.declarations[index].config().is_some(),
                target => matches!(target, Target::Outside(_)),
            };
            let span = reference.root.span;
            let can_fix = is_free && context.text(span) == &*reference.root.text;
            report
                .add(span, format!("pulumi-yaml does not know `{prefix}` as the project's namespace in this file"))
                .help(format!("write `{name}` alone, or put `name: {}` at the top of this file", program.project))
                .fix(can_fix.then(|| Fix::replace(span, name, Safety::Safe)));
        }
    }
}
