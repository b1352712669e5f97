//! Providers, their plugins and their habits.

pub mod eks_credentials;
pub mod late_provider_config;
pub mod missed_default_provider;
pub mod missing_download_url;
pub mod premature_invoke;
pub mod removed_kubernetes_api;
pub mod version_conflict;
