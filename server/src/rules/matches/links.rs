//! Names that must be among those of another resource.

use std::cell::{LazyCell, RefCell};

use foldhash::HashMap;

use super::parts::{self, Part};
use super::references::Declared;
use super::scopes::{Known, Scope};
use crate::base::{NameIndex, names};
use crate::diagnostics::Severity;
use crate::knowledge::matching::{Link, Names, OPTIONAL};
use crate::rules::{Context, Report};

pub fn check(context: &Context, report: &mut Report, scope: &Scope) {
    let mut targets: HashMap<*const Link, Targets> = HashMap::default();
    for resource in &scope.resources {
        for link in resource.matches.links {
            let space = LazyCell::new(|| parts::space(resource.inputs(), link.target.address.as_ref()?.space));
            for holder in resource.holders(link.places, link.holders) {
                let is_optional = holder.first(OPTIONAL).is_some_and(|flag| flag.text().as_deref() != Some("false"));
                if !is_optional {
                    let targets = targets.entry(link).or_insert_with(|| Targets::new(scope, link));
                    targets.check(context, report, holder, space.as_deref());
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
    by_space: HashMap<String, Space<'s, 'a>>,
    /// What each target declares, once it has been asked for.
    declared: RefCell<HashMap<NamesOf<'a>, Option<Declared<'a>>>>,
}

type NamesOf<'a> = (*const Known<'a>, *const Names);

/// The targets whose names are in one space.
struct Space<'s, 'a> {
    /// Several share a name when they go to different clusters.
    by_name: HashMap<String, Vec<&'s Known<'a>>>,
    /// In the order of the program.
    names: NameIndex<String>,
}

impl<'s, 'a> Targets<'s, 'a> {
    fn new(scope: &'s Scope<'s, 'a>, link: &'static Link) -> Self {
        let mut by_key = HashMap::default();
        let mut named = HashMap::<String, Vec<_>>::default();
        for &resource in scope.resources.iter().filter(|resource| link.target.kinds.contains(&resource.kind)) {
            by_key.insert(&*resource.resource.instance.handle.key, resource);

            if let Some(address) = &link.target.address
                && let Some(space) = parts::space(resource.inputs(), address.space)
                && let Some(name) = resource.inputs().first(address.name).and_then(Part::text)
            {
                named.entry(space).or_default().push((name.into_owned(), resource));
            }
        }
        let by_space = named.into_iter().map(|(space, named)| (space, Space::of(named))).collect();
        Self { scope, link, by_key, by_space, declared: RefCell::default() }
    }

    fn check(&self, context: &Context, report: &mut Report, holder: Part, space: Option<&str>) {
        let Some(by) = holder.first(self.link.by) else { return };
        if let Some(handle) = by.value.attribute().and_then(|attribute| attribute.resource()) {
            if let Some(target) = self.by_key.get(&*handle.key) {
                self.check_names(context, report, holder, target);
            }
            return;
        }

        let (Some(address), Some(name)) = (&self.link.target.address, by.text()) else { return };
        let Some(space) = space.and_then(|space| self.by_space.get(space)) else { return };
        match space.by_name.get(&*name).map(Vec::as_slice) {
            Some([target]) => self.check_names(context, report, holder, target),
            Some(_) => {}
            None => {
                let right = space.names.candidates(&name).into_iter().find(|other| names::is_slip(&name, other));
                if let Some(meant) = right.and_then(|right| space.by_name[right][0].inputs().first(address.name)) {
                    self.tell_slip(context, report, by, meant);
                }
            }
        }
    }

    fn check_names(&self, context: &Context, report: &mut Report, holder: Part, target: &Known<'a>) {
        for names in self.link.names {
            let uses = holder.find(names.uses);
            if uses.parts.is_empty() {
                continue;
            }
            let mut all = self.declared.borrow_mut();
            let declared = all.entry((target, names)).or_insert_with(|| Declared::in_all(&[target.inputs()], names));
            let Some(declared) = declared else { continue };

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

impl<'s, 'a> Space<'s, 'a> {
    fn of(named: Vec<(String, &'s Known<'a>)>) -> Self {
        let names = named.iter().map(|(name, _)| name.clone()).collect();
        let mut by_name = HashMap::<_, Vec<_>>::default();
        for (name, resource) in named {
            by_name.entry(name).or_default().push(resource);
        }
        Self { by_name, names }
    }
}
