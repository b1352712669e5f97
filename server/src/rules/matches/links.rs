//! Names that must be among those of another resource.

use foldhash::HashMap;

use super::parts::{self, Part};
use super::references::{Declared, MOST_COMPARED};
use super::scopes::{Known, Scope};
use crate::base::names;
use crate::diagnostics::Severity;
use crate::knowledge::matching::{Link, OPTIONAL};
use crate::rules::{Context, Report};

pub fn check(context: &Context, report: &mut Report, scope: &Scope) {
    let mut targets: HashMap<*const Link, Targets> = HashMap::default();
    for resource in &scope.resources {
        for link in resource.matches.links {
            for holder in resource.holders(link.places, link.holders) {
                let is_optional = holder.first(OPTIONAL).is_some_and(|flag| flag.text().as_deref() != Some("false"));
                if !is_optional {
                    targets.entry(link).or_insert_with(|| Targets::new(scope, link)).check(context, report, holder);
                }
            }
        }
    }
}

/// The resources that one link may lead to.
struct Targets<'s, 'a> {
    scope: &'s Scope<'s, 'a>,
    link: &'static Link,
    by_key: HashMap<&'a str, &'s Known<'a>>,
    /// By space, then by name. Several share a name when they go to different clusters.
    by_address: HashMap<String, HashMap<String, Vec<&'s Known<'a>>>>,
    /// In the order of the program.
    written_names: Vec<Part<'a>>,
}

impl<'s, 'a> Targets<'s, 'a> {
    fn new(scope: &'s Scope<'s, 'a>, link: &'static Link) -> Self {
        let mut targets =
            Self { scope, link, by_key: HashMap::default(), by_address: HashMap::default(), written_names: Vec::new() };
        for &resource in scope.resources.iter().filter(|resource| link.target.kinds.contains(&resource.kind)) {
            targets.by_key.insert(&resource.resource.instance.handle.key, resource);

            if let Some(address) = &link.target.address
                && let Some(space) = parts::space(resource.inputs(), address.space)
                && let Some(part) = resource.inputs().first(address.name)
                && let Some(name) = part.text()
            {
                targets.by_address.entry(space).or_default().entry(name.into()).or_default().push(resource);
                targets.written_names.push(part);
            }
        }
        targets
    }

    fn check(&self, context: &Context, report: &mut Report, holder: Part) {
        let Some(by) = holder.first(self.link.by) else { return };
        if let Some(handle) = by.value.attribute().and_then(|attribute| attribute.resource()) {
            if let Some(target) = self.by_key.get(&*handle.key) {
                self.check_names(context, report, holder, target);
            }
            return;
        }

        let (Some(address), Some(name)) = (&self.link.target.address, by.text()) else { return };
        let Some(neighbours) = parts::space(holder, address.space).and_then(|space| self.by_address.get(&space)) else {
            return;
        };
        match neighbours.get(&*name).map(Vec::as_slice) {
            Some([target]) => self.check_names(context, report, holder, target),
            Some(_) => {}
            None => {
                let mut compared = self.written_names.iter().take(MOST_COMPARED);
                let is_meant = |other: &str| neighbours.contains_key(other) && names::is_slip(&name, other);
                if let Some(&meant) = compared.find(|other| other.text().is_some_and(|other| is_meant(&other))) {
                    self.tell_slip(context, report, by, meant);
                }
            }
        }
    }

    fn check_names(&self, context: &Context, report: &mut Report, holder: Part, target: &Known) {
        for names in self.link.names {
            let uses = holder.find(names.uses);
            if uses.parts.is_empty() {
                continue;
            }
            let Some(declared) = Declared::in_all(&[target.inputs()], names) else { continue };

            for miss in declared.misses(&uses) {
                let noun = format!("{} of `{}`", names.noun, target.name());
                self.scope.confine(declared.tell(context, report, miss, &noun));
            }
        }
    }

    /// What has no match may be made elsewhere, so only a slip is reported.
    fn tell_slip(&self, context: &Context, report: &mut Report, written: Part, meant: Part) {
        let Some(right) = meant.shown(context) else { return };
        let message = format!("{} is nearly the name of a resource of this program", written.title(context));
        let finding = written.report(report, message).level(Severity::Warning);
        finding.related(meant.origin(), "it is named here").suggest(Some(&right));
        self.scope.confine(finding.fix(written.rewrite(context, &right)));
    }
}
