use foldhash::HashSet;

use super::{constrained, holds_for, level};
use crate::analysis::{Fit, SentPart};
use crate::base::wording;
use crate::diagnostics::{Finding, Rule, Severity};
use crate::knowledge::constraints::{Constraint, Demand, condition};
use crate::knowledge::first_step;
use crate::rules::{Context, Presence, Report, Sent};

pub static RULE: Rule = Rule { name: "conflicting-inputs", severity: Severity::Error, docs: DOCS, ..Rule::USUAL };

const DOCS: &str = r#"Inputs that exclude each other; none of a group that needs one; an input without its partner.

The first is an error. The others change more often than pulint's [tables](constraints.md) do, and are warnings.

```yaml
resources:
  orders:
    type: aws:sqs:Queue
    properties:
      name: orders
      namePrefix: orders- # error: conflicting-inputs "`name`"
```
"#;

pub fn check(context: &Context, report: &mut Report) {
    for (object, constraints) in constrained(context) {
        let mut inputs = Inputs { object, report, told: HashSet::default() };
        for constraint in constraints.iter().filter(|constraint| constraint.relates_inputs()) {
            inputs.check(constraint);
        }
    }
}

/// The inputs of one object.
struct Inputs<'a, 'r> {
    object: Sent<'a>,
    report: &'r mut Report,
    /// Tables name a conflict from both sides, and in several ways.
    told: HashSet<*const SentPart>,
}

impl<'a> Inputs<'a, '_> {
    fn check(&mut self, constraint: &Constraint) {
        let own = match self.object.presence(constraint.path) {
            _ if constraint.path.is_empty() => self.object,
            Presence::Set(own) => own,
            _ => return,
        };
        let terms = constraint.terms();
        if !holds_for(&terms.remarks, self.object) {
            return;
        }

        match &terms.demand {
            Demand::Conflicts(others) if others.is_empty() => self.forbidden(own, constraint),
            Demand::Conflicts(others) => {
                for other in self.set_among(others) {
                    self.conflict([own, other], constraint, Severity::Error);
                }
            }
            Demand::Requires(others) => self.lacks_partners(own, others, constraint),
            Demand::AtLeastOneOf(paths) => self.lacks_any(own, paths, constraint),
            Demand::ExactlyOneOf(paths) => match self.set_among(paths)[..] {
                [first, second, ..] => self.conflict([first, second], constraint, Severity::Warning),
                _ => self.lacks_any(own, paths, constraint),
            },
            _ => {}
        }
    }

    fn conflict(&mut self, mut both: [Sent<'a>; 2], constraint: &Constraint, usual: Severity) {
        both.sort_by_key(|sent| std::ptr::from_ref(sent.part));
        let [first, second] = both;
        if std::ptr::eq(first.part, second.part) || !self.told.insert(second.part) {
            return;
        }

        let message = format!("{} cannot be set together with {}", second.title(), first.title());
        let finding = self.report.about_key(second, sourced(&message, constraint));
        finding.related(first.part.key_site(), "the other one is set here").help("keep one of the two");
        finding.caused_by(second.value()).caused_by(first.value());
        conclude(finding, constraint, usual);
    }

    /// An input that its condition alone rules out.
    fn forbidden(&mut self, own: Sent, constraint: &Constraint) {
        if self.told.insert(own.part) {
            let finding = self.report.about_key(own, sourced(&format!("{} cannot be set", own.title()), constraint));
            conclude(finding.help("remove it"), constraint, Severity::Error);
        }
    }

    fn lacks_partners(&mut self, own: Sent, partners: &[String], constraint: &Constraint) {
        let lacking: Vec<&String> = partners.iter().filter(|path| self.is_lacking(path)).collect();
        if lacking.is_empty() || !self.told.insert(own.part) {
            return;
        }

        let lacking = wording::list(lacking, "and");
        let finding = self.report.about_key(own, sourced(&format!("{} needs {lacking}", own.title()), constraint));
        conclude(finding.help(format!("set {lacking} too")), constraint, Severity::Warning);
    }

    fn lacks_any(&mut self, own: Sent, paths: &[String], constraint: &Constraint) {
        // What lacks a required input has its finding already.
        let is_told = matches!(own.part.fit, Fit::Lacks(_));
        if is_told || !paths.iter().all(|path| self.is_lacking(path)) || !self.told.insert(own.part) {
            return;
        }

        let message = format!("{} needs {}", own.title(), wording::list(paths, "or"));
        let finding = self.report.about_key(own, sourced(&message, constraint));
        conclude(finding.help("set one of them"), constraint, Severity::Warning);
    }

    fn set_among(&self, paths: &[String]) -> Vec<Sent<'a>> {
        let presences = paths.iter().map(|path| self.object.presence(path));
        presences.filter_map(|presence| if let Presence::Set(sent) = presence { Some(sent) } else { None }).collect()
    }

    /// Whether it is not set, and Pulumi will not fill it in as it does names and defaults.
    fn is_lacking(&self, path: &str) -> bool {
        let Some(object) = self.object.object() else { return false };
        let is_filled_in = match object.property(first_step(path).0) {
            Some(property) => property.has_default || (path == "name" && self.object.parent().is_none()),
            // The user's version of the schema has other inputs than the table's.
            None => true,
        };
        !is_filled_in && matches!(self.object.presence(path), Presence::Unset)
    }
}

fn sourced(message: &str, constraint: &Constraint) -> String {
    format!("{message}{} ({})", condition(constraint.terms()), constraint.table.source())
}

fn conclude(finding: &mut Finding, constraint: &Constraint, usual: Severity) {
    let remarks = &constraint.terms().remarks;
    finding.level(level(remarks, usual));
    if let Some(help) = &remarks.help {
        finding.help(help);
    }
}
