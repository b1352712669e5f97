//! Providers, their plugins and their habits.

mod eks_credentials;
mod late_provider_config;
mod missed_default_provider;
mod missing_download_url;
mod premature_invoke;
mod removed_kubernetes_api;
mod version_conflict;
mod wrong_provider;

use super::RuleAndCheck;

pub const RULES: &[RuleAndCheck] = &[
    (&eks_credentials::RULE, eks_credentials::check),
    (&late_provider_config::RULE, late_provider_config::check),
    (&missed_default_provider::RULE, missed_default_provider::check),
    (&missing_download_url::RULE, missing_download_url::check),
    (&premature_invoke::RULE, premature_invoke::check),
    (&removed_kubernetes_api::RULE, removed_kubernetes_api::check),
    (&version_conflict::RULE, version_conflict::check),
    (&wrong_provider::RULE, wrong_provider::check),
];
