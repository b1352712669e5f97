//! The rules: one in each file, with its docs and fixes. They do no IO.

mod context;
mod credentials;
mod provider_facts;
mod report;
pub mod suppression;

pub use context::Context;
pub use report::{Finding, Report};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Note,
    Warning,
    Error,
}

pub struct Rule {
    pub name: &'static str,
    /// The usual level; a finding may have another.
    pub severity: Severity,
    /// Markdown for `explain`, `docs/rules.md` and SARIF. The first paragraph is the summary; the example is a test.
    pub docs: &'static str,
    check: fn(&Context, &mut Report),
}

macro_rules! rules {
    ($($module:ident)*) => {
        /// In the order in which they run.
        pub static ALL: &[&Rule] = &[$(&$module::RULE),*];
    };
}

mod config_type;
mod dependency_cycle;
mod deprecated;
mod duplicate_key;
mod duplicate_name;
mod eks_credentials;
mod evaluation_error;
mod exposed_secret;
mod interpolated_collection;
mod invalid_enum;
mod invalid_expression;
mod invalid_mock;
mod invalid_option;
mod invalid_project;
mod invalid_structure;
mod late_provider_config;
mod lossy_scalar;
mod missed_default_provider;
mod missing_config;
mod missing_download_url;
mod missing_file;
mod missing_property;
mod name_casing;
mod not_checked;
mod plaintext_secret;
mod premature_invoke;
mod removed_kubernetes_api;
mod resource_as_string;
mod retyped_config;
mod schema_casing;
mod schema_unavailable;
mod secret_object;
mod type_mismatch;
mod undefined_reference;
mod unencrypted_secret;
mod unknown_attribute;
mod unknown_builtin;
mod unknown_config;
mod unknown_field;
mod unknown_path;
mod unknown_property;
mod unknown_rule;
mod unknown_type;
mod unquoted_map_value;
mod unused_declaration;
mod unused_suppression;
mod version_conflict;
mod yaml_syntax;

// The secret rules come first, so that no other quotes what they flag. Where rules overlap, the earlier one
// claims the place: see `Report::claim`.
rules! {
    unencrypted_secret plaintext_secret exposed_secret secret_object
    yaml_syntax duplicate_key invalid_project invalid_structure name_casing schema_casing unknown_field
    invalid_expression unknown_builtin undefined_reference duplicate_name dependency_cycle invalid_option
    missing_config unknown_config config_type
    schema_unavailable not_checked unknown_type unknown_property missing_property unknown_attribute
    type_mismatch invalid_enum deprecated retyped_config unquoted_map_value lossy_scalar
    resource_as_string interpolated_collection missing_file premature_invoke late_provider_config
    missed_default_provider version_conflict missing_download_url eks_credentials removed_kubernetes_api
    unknown_path evaluation_error invalid_mock unused_declaration unknown_rule unused_suppression
}

pub use undefined_reference::is_key;
pub use unknown_rule::about_name as unknown_rule_finding;

/// Runs every rule.
pub fn run(context: &Context) -> Report {
    let mut report = Report::default();
    for rule in ALL {
        report.begin(rule);
        (rule.check)(context, &mut report);
    }
    report
}

pub fn find(name: &str) -> Option<&'static Rule> {
    ALL.iter().copied().find(|rule| rule.name == name)
}

pub fn nearest(name: &str) -> Option<&'static str> {
    crate::names::related(name, ALL.iter().map(|rule| rule.name))
}

pub fn by_name() -> Vec<&'static Rule> {
    let mut rules = ALL.to_vec();
    rules.sort_by_key(|rule| rule.name);
    rules
}

impl Rule {
    pub fn summary(&self) -> String {
        crate::schema::docs::summary(self.docs)
    }
}

impl std::fmt::Display for Severity {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}
