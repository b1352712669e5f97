//! Resources and options that the runtime cannot register.

use crate::rules::{Context, Report};

pub fn check(context: &Context, report: &mut Report) {
    for template in context.project.templates() {
        for &index in template.default_providers.values() {
            let provider = &template.declarations[index];
            if provider.name.contains('.') {
                report.add(provider.key, "pulumi-yaml cannot find a default provider that has a dot in its key");
            }
        }
    }
}
