//! Paths that the checker will not follow.

use foldhash::HashSet;

use super::advise_brackets;
use crate::analysis::checker::{BadRead, ReadCause, Typing};
use crate::base::Span;
use crate::rules::path_fixes::with_dot;
use crate::rules::{Context, Report};
use crate::syntax::interpolation::Accessor;

const UNCHECKED_WAYS: &str = "inside a longer string it is not checked, nor after `fn::singleOrNone` of a list of one";

pub fn check(context: &Context, typing: &Typing, faults: &HashSet<Span>, report: &mut Report) {
    for BadRead { reference, step, cause } in &typing.bad_reads {
        if reference.path.iter().any(|segment| faults.contains(&segment.span)) {
            continue;
        }
        let segment = &reference.path[*step];
        let (before, read) = (reference.prefix(*step), segment.accessor.after(""));
        let why = match cause {
            ReadCause::QuotedKey => "it takes a quoted key only on a provider's map, and on config",
            ReadCause::NotInEveryItem => "it wants that of every item of the list",
            ReadCause::NotInEveryMember => "it wants that of every member of the union",
            ReadCause::OptionalUnion => "it reads nothing from an optional output of a union type",
            ReadCause::StoppedAt(_) => "it stops at a dotted key of a map, and takes the type there for the whole path",
            ReadCause::Absent => "by its type, there is no such thing",
        };

        let finding = report.add(segment.span, format!("pulumi-yaml's checker refuses `{read}` of `{before}`: {why}"));
        match cause {
            ReadCause::QuotedKey => {
                let name = segment.accessor.name().map_or("", |name| name);
                if matches!(Accessor::of(name), Accessor::Name(_)) {
                    finding.help(format!("write `.{name}`")).fix(with_dot(context, segment.span, name));
                } else {
                    finding.help(format!("keep the value in a variable of its own; {UNCHECKED_WAYS}"));
                }
            }
            ReadCause::NotInEveryItem => {
                finding.help("give every item the same fields, null where there is no value; or use a mapping by name");
            }
            ReadCause::NotInEveryMember | ReadCause::OptionalUnion => {
                finding.help(UNCHECKED_WAYS);
            }
            ReadCause::StoppedAt(key) => advise_brackets(context, finding, *key),
            ReadCause::Absent => {}
        }
    }
}
