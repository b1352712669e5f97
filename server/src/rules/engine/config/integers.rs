//! Integers that the runtime reads by itself, and that its own `fn::select` then refuses.

use crate::analysis::Fact;
use crate::rules::{Context, Report};

pub fn check(context: &Context, report: &mut Report) {
    for (outcome, fact) in context.facts() {
        let Fact::IntegerIndex(index) = fact else { continue };
        let (what, help) = if outcome.template.component.is_none() {
            ("an `Integer` key", "declare it as `Number`, or under `config` in `Pulumi.yaml`")
        } else {
            ("an `integer` input that the caller leaves out", "give the input under `properties` in every use")
        };
        report
            .add_in(outcome, index.span, format!("pulumi-yaml does not take {what} as the index of `fn::select`"))
            .related(index.origin(), "it comes from here")
            .help(help);
    }
}
