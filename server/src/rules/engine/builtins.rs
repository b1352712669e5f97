//! What built-ins cannot take.

use crate::analysis::Fact;
use crate::program::language::Builtin;
use crate::rules::{Context, Report};

const OUTPUTS: &str = "what comes from a resource, a function, a secret or a component's caller is an output, \
                       as is each part of a variable that holds one";

pub fn check(context: &Context, report: &mut Report) {
    for (outcome, fact) in context.facts() {
        let Fact::UnawaitedArgument { builtin, value } = fact else { continue };

        if *builtin == Builtin::AssetArchive {
            let message = "pulumi-yaml 1.38 panics when an asset inside `fn::assetArchive` is made from an output";
            report.add_in(outcome, value.span, message).help(format!(
                "hand the value over in another way, such as an environment variable or an asset outside the archive; \
                 {OUTPUTS}"
            ));
        } else {
            let message = format!("in pulumi-yaml 1.38, `{}` refuses a resource inside an output", builtin.name());
            report.add_in(outcome, value.span, message).help(format!("give it the resource by its own key; {OUTPUTS}"));
        }
    }
}
