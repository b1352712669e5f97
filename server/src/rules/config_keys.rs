//! The config keys that a program reads, and slips for them.

use foldhash::HashSet;

use crate::base::{Span, Text, names};
use crate::files;
use crate::program::{Stack, Target, Template, config_path};
use crate::rules::Context;

pub struct ReadKeys<'a> {
    /// Those that the program declares or refers to.
    pub names: HashSet<Text>,
    project: &'a str,
    packages: Vec<&'a str>,
    /// The namespaces of the keys that it reads.
    namespaces: HashSet<Text>,
    /// Whether a component may use packages that cannot be seen, or another project the same stack files.
    has_unseen_readers: bool,
}

impl<'a> ReadKeys<'a> {
    pub fn new(context: &Context<'a>, program: &Template) -> Self {
        let mut names: HashSet<Text> =
            program.config_keys().flat_map(|(declaration, _)| declaration.stack_keys().cloned()).collect();
        for reference in program.references() {
            if let Target::Outside(key) = program.resolve(&reference.root.text) {
                names.insert(key);
            }
        }

        let packages = context.analysis.packages().into_iter().map(|(binding, _)| binding.request.name.as_str());
        let namespaces = names.iter().filter_map(|name| Some(name.split_once(':')?.0.into())).collect();
        Self {
            names,
            project: &context.project.name,
            packages: packages.collect(),
            namespaces,
            has_unseen_readers: has_unseen_readers(context),
        }
    }

    /// Whether a stack's key is a slip for `wanted`, in its name or in the project's namespace.
    pub fn is_attempt(&self, written: &str, wanted: &str) -> bool {
        if let Some((namespace, name)) = written.split_once(':')
            && !wanted.contains(':')
        {
            let is_of_package = self.packages.iter().any(|package| package.starts_with(namespace));
            let is_meant_as_project =
                names::related(namespace, [self.project]).is_some() || is_abbreviation(namespace, self.project);
            let is_nobodys = namespace != "pulumi" && !self.namespaces.contains(namespace) && !self.has_unseen_readers;
            return name == wanted && (is_meant_as_project || is_nobodys) && !is_of_package;
        }

        // `subnet2` beside `subnet1` is another key, not a slip.
        let without_digits = |name: &str| name.replace(char::is_numeric, "");
        names::nearest(written, [wanted]).is_some() && without_digits(written) != without_digits(wanted)
    }
}

/// The objects that the CLI makes for the project file's keys with a dot: `db`, for `db.host`.
pub fn path_roots(program: &Template) -> HashSet<&str> {
    let in_project = program.config_keys().filter(|(_, key)| key.in_project);
    in_project.filter_map(|(declaration, _)| Some(config_path(&declaration.name)?.0)).collect()
}

/// The keys that the CLI fills in for `${config.NAME}` in `pulumi:autonaming`, each with its pattern.
pub fn keys_in_naming_patterns<'a>(program: &'a Template, stack: Option<&'a Stack>) -> Vec<(&'a str, Span)> {
    const AUTONAMING: &str = "pulumi:autonaming";

    let in_stack = stack.and_then(|stack| stack.get(AUTONAMING)).map(|entry| &entry.value);
    let naming = in_stack.or_else(|| program.declaration(AUTONAMING)?.config()?.supplied.as_ref());

    let mut keys = Vec::new();
    let mut pending = Vec::from_iter(naming);
    while let Some(node) = pending.pop() {
        pending.extend(node.entries().iter().map(|entry| &entry.value));
        let Some(pattern) = node.get("pattern") else { continue };
        let Some(text) = pattern.string() else { continue };

        for (path, _) in text.split("${config.").skip(1).filter_map(|rest| rest.split_once('}')) {
            keys.push((path.split(['.', '[']).next().unwrap_or(path), pattern.span));
        }
    }
    keys
}

/// The keys that a naming pattern reads, or that a component's input may.
pub fn keys_read_outside<'a>(context: &Context<'a>) -> HashSet<&'a str> {
    let project = context.project;
    let inputs = project.component_inputs().flat_map(|(input, _)| input.stack_keys());
    let mut keys: HashSet<&str> = inputs.map(|name| &**name).collect();
    if let Some(program) = &project.program {
        for stack in project.stacks.iter().map(Some).chain([None]) {
            keys.extend(keys_in_naming_patterns(program, stack).into_iter().map(|(key, _)| key));
        }
    }
    keys
}

pub fn has_unseen_readers(context: &Context) -> bool {
    let project = context.project;
    let folder = files::parent(&project.manifest);
    let may_be_shared = project.stacks.iter().any(|stack| !project.sources.get(stack.file).path.starts_with(folder));
    let mut members = context.instances().map(|(_, instance)| instance.handle.member.as_ref());
    may_be_shared || members.any(|member| member.is_none_or(|member| member.is_component))
}

/// As `db` is of `database`. A word of the name, as `aws` is of `aws-site`, may well be a provider's.
fn is_abbreviation(short: &str, name: &str) -> bool {
    let mut letters = name.chars();
    let keeps_order = short.chars().all(|letter| letters.any(|own| own == letter));
    keeps_order && short.chars().next() == name.chars().next() && !name.contains(short)
}
