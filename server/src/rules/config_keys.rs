//! The config keys that a program reads, and slips for them.

use foldhash::HashSet;

use crate::base::{Text, names};
use crate::program::{Target, Template};
use crate::rules::Context;

pub struct ReadKeys<'a> {
    /// Those that the program declares or refers to.
    pub names: HashSet<Text>,
    project: &'a str,
    packages: Vec<&'a str>,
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
        Self { names, project: &context.project.name, packages: packages.collect() }
    }

    /// Whether a stack's key is a slip for `wanted`, in its name or in the project's namespace.
    pub fn is_attempt(&self, written: &str, wanted: &str) -> bool {
        if let Some((namespace, name)) = written.split_once(':')
            && !wanted.contains(':')
        {
            let is_of_package = self.packages.iter().any(|package| package.starts_with(namespace));
            let is_meant_as_project =
                names::related(namespace, [self.project]).is_some() || is_abbreviation(namespace, self.project);
            return name == wanted && is_meant_as_project && !is_of_package;
        }

        // `subnet2` beside `subnet1` is another key, not a slip.
        let without_digits = |name: &str| name.replace(char::is_numeric, "");
        names::nearest(written, [wanted]).is_some() && without_digits(written) != without_digits(wanted)
    }
}

/// As `db` is of `database`. A word of the name, as `aws` is of `aws-site`, may well be a provider's.
fn is_abbreviation(short: &str, name: &str) -> bool {
    let mut letters = name.chars();
    let keeps_order = short.chars().all(|letter| letters.any(|own| own == letter));
    keeps_order && short.chars().next() == name.chars().next() && !name.contains(short)
}
