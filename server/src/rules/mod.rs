//! The rules: one in each file, with its docs and fixes. They do no IO.

mod config;
mod context;
mod providers;
mod report;
mod secrets;
mod structure;
mod types;
mod values;

pub use context::Context;
pub use report::Report;

use crate::diagnostics::Rule;

type Check = fn(&Context, &mut Report);

macro_rules! rules {
    ($($group:ident::$module:ident)*) => {
        /// In the order in which they run.
        static ALL: &[(&Rule, Check)] = &[$((&$group::$module::RULE, $group::$module::check)),*];
    };
}

// The secret rules come first, so that no other quotes what they flag. Where rules overlap, the earlier one
// claims the place: see `Report::claim`.
rules! {
    secrets::unencrypted_secret secrets::plaintext_secret secrets::exposed_secret secrets::secret_object
    structure::yaml_syntax structure::duplicate_key structure::invalid_project structure::invalid_structure types::name_casing types::schema_casing structure::unknown_field
    structure::invalid_expression structure::unknown_builtin structure::undefined_reference structure::duplicate_name structure::dependency_cycle structure::invalid_option
    config::missing_config config::unknown_config config::config_type
    types::schema_unavailable structure::not_checked types::unknown_type types::unknown_property types::missing_property types::unknown_attribute
    types::type_mismatch types::invalid_enum types::deprecated config::retyped_config values::unquoted_map_value values::lossy_scalar
    values::resource_as_string values::interpolated_collection values::missing_file providers::premature_invoke providers::late_provider_config
    providers::missed_default_provider providers::version_conflict providers::missing_download_url providers::eks_credentials providers::removed_kubernetes_api
    types::unknown_path values::evaluation_error values::invalid_mock structure::unused_declaration structure::unknown_rule structure::unused_suppression
}

pub use structure::unknown_rule::about_name as unknown_rule_finding;

/// Runs every rule.
pub fn run(context: &Context) -> Report {
    let mut report = Report::default();
    for (rule, check) in ALL {
        report.begin(rule);
        check(context, &mut report);
    }
    report
}

pub fn find(name: &str) -> Option<&'static Rule> {
    ALL.iter().map(|(rule, _)| *rule).find(|rule| rule.name == name)
}

pub fn nearest(name: &str) -> Option<&'static str> {
    crate::base::names::related(name, ALL.iter().map(|(rule, _)| rule.name))
}

pub fn by_name() -> Vec<&'static Rule> {
    let mut rules: Vec<_> = ALL.iter().map(|(rule, _)| *rule).collect();
    rules.sort_by_key(|rule| rule.name);
    rules
}
