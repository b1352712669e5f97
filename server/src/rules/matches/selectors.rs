//! Selectors against the labels of pods.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};

use super::labels::{Label, Labels, Nearness};
use super::parts::{self, Part};
use super::references::Declared;
use super::scopes::{self, Known, Scope};
use crate::base::{NameIndex, names, wording};
use crate::diagnostics::{Finding, Severity};
use crate::knowledge::matching::{
    POD_LABELS, POD_NAMESPACE, POD_PORT_NAMES, POD_PORTS, POD_TEMPLATES, SELECTORS, Selector, TEMPLATED,
};
use crate::rules::{Context, Report};

/// How many pods that are alike a selector is compared with.
const MOST_ALIKE: usize = 100;

/// A workload's selector against its own template.
pub fn check_template(context: &Context, report: &mut Report, resource: &Known) {
    let Some([selector, labels]) = selector_and_labels(resource) else { return };
    for wanted in labels.lacks(&selector) {
        let message = format!("the selector's `{}` does not match the labels of the template", wanted.key);
        tell(context, report, wanted, &labels, message);
    }
}

fn selector_and_labels<'a>(resource: &Known<'a>) -> Option<[Labels<'a>; 2]> {
    let templated = TEMPLATED.iter().find(|templated| templated.kinds.contains(&resource.kind))?;
    Some([templated.selector, templated.labels].map(|path| Labels::at(resource.inputs(), path)))
}

/// Selectors against the pods of other resources.
pub fn check(context: &Context, report: &mut Report, scope: &Scope) {
    let selections: Vec<Selection> = scope.resources.iter().filter_map(|resource| Selection::of(resource)).collect();
    if selections.is_empty() {
        return;
    }
    let pods = Pods::of(scope);

    let mut served = HashSet::default();
    let mut unmatched = Vec::new();
    for selection in &selections {
        let selected = pods.selected_by(&selection.labels);
        if selected.is_empty() {
            unmatched.push(selection);
        } else if let Some(ports) = selection.selector.ports {
            let templates: Vec<Part> = selected.iter().map(|&place| pods.all[place].template).collect();
            check_ports(context, report, scope, selection.inputs, ports, &templates);
            served.extend(selected);
        }
    }
    if unmatched.is_empty() {
        return;
    }

    // Pods that are made elsewhere may match. So it takes a slip, or pods with ports that nothing else sends traffic to.
    let sees_all = !scopes::has_unseen_pods(context);
    let listens = |place: usize| !pods.all[place].template.find(&[POD_PORTS]).is_nothing();
    let is_left_out = |&place: &usize| sees_all && !served.contains(&place) && listens(place);
    let left_out: BTreeSet<usize> = (0..pods.all.len()).filter(is_left_out).collect();
    let values: NameIndex<&str> = pods.by_value.keys().map(|value| &**value).collect();
    for selection in unmatched {
        let sends_traffic = selection.selector.ports.is_some();
        let mut places = pods.with_values_like(&selection.labels, &values);
        places.extend(left_out.iter().take(MOST_ALIKE));

        let mut misses = pods.near_misses(selection, places);
        misses.retain(|miss| miss.nearness == Nearness::Slip || (sends_traffic && left_out.contains(&miss.place)));
        tell_nearest(context, report, scope, &misses);
    }
}

fn tell_nearest(context: &Context, report: &mut Report, scope: &Scope, misses: &[NearMiss]) {
    let Some(first) = misses.first() else { return };
    let nearest = misses.iter().take_while(|miss| miss.nearness == first.nearness);
    let owners: Vec<&str> = nearest.map(|miss| miss.pod.owner).collect();

    let message = "the selector matches no pods of this program";
    let finding = if let [owner] = owners[..] {
        let message = format!("{message}; those of `{owner}` differ in `{}`", first.wanted.key);
        tell(context, report, first.wanted, &first.pod.labels, message)
    } else {
        let help = format!("select the pods of {}", wording::list(owners, "or"));
        first.wanted.part.report(report, message.into()).help(help)
    };
    scope.confine(finding.level(Severity::Warning));
}

fn check_ports(context: &Context, report: &mut Report, scope: &Scope, inputs: Part, ports: &str, pods: &[Part]) {
    let Some(declared) = Declared::in_all(pods, &POD_PORT_NAMES) else { return };
    for miss in declared.misses(&inputs.find(&[ports])) {
        scope.confine(declared.tell(context, report, miss, POD_PORT_NAMES.noun));
    }
}

fn tell<'r>(
    context: &Context,
    report: &'r mut Report,
    wanted: &Label,
    labels: &Labels,
    message: String,
) -> &'r mut Finding {
    if let Some(label) = labels.get(&wanted.key) {
        let finding = wanted.part.report(report, message).caused_by(label.part.value);
        finding.related(label.part.value.origin(), "the label is set here").help("give both the same value");
        if let Some(right) = context.quote(label.part.value) {
            finding.suggest(Some(&right)).fix(wanted.part.rewrite(context, &right));
        }
        return finding;
    }

    let finding = wanted.part.report_key(report, message);
    match labels.stand_in_for(wanted) {
        Some(label) => finding.related(label.part.origin(), "the label is set here").suggest(Some(&label.key)),
        None => finding.help(format!("give the pods the label `{}`, or do not select by it", wanted.key)),
    }
}

/// A resource that selects pods by labels that are all known.
struct Selection<'a> {
    selector: &'static Selector,
    inputs: Part<'a>,
    labels: Labels<'a>,
}

impl<'a> Selection<'a> {
    fn of(resource: &Known<'a>) -> Option<Self> {
        let selector = SELECTORS.iter().find(|selector| selector.kind == resource.kind)?;
        let labels = Labels::at(resource.inputs(), selector.labels);
        if labels.all.is_empty() || !labels.are_known() {
            return None;
        }
        Some(Self { selector, inputs: resource.inputs(), labels })
    }
}

#[derive(Default)]
struct Pods<'a> {
    all: Vec<Pod<'a>>,
    /// Places in `all`, by a label's key and value.
    by_label: HashMap<(Cow<'a, str>, Cow<'a, str>), Vec<usize>>,
    /// Places in `all`, by each value that is known, under whatever key.
    by_value: BTreeMap<Cow<'a, str>, Vec<usize>>,
    /// The places of those whose labels are not all known.
    vague: Vec<usize>,
}

struct Pod<'a> {
    owner: &'a str,
    template: Part<'a>,
    space: Option<String>,
    labels: Labels<'a>,
}

struct NearMiss<'p, 'a> {
    place: usize,
    pod: &'p Pod<'a>,
    /// The selector's label that the pod lacks.
    wanted: &'p Label<'a>,
    nearness: Nearness,
}

impl<'a> Pods<'a> {
    fn of(scope: &Scope<'_, 'a>) -> Self {
        let mut pods = Self::default();
        for resource in &scope.resources {
            let Some(place) = POD_TEMPLATES.iter().find(|place| place.kind == resource.kind) else { continue };
            // A template that is not spelt out is still pods, of which nothing is known.
            let found = resource.inputs().first(place.path);
            let template = found.unwrap_or(resource.inputs());
            let mut labels = found.map(|template| Labels::at(template, POD_LABELS)).unwrap_or_default();
            // Labels that miss their own selector have their finding, and may be about to change.
            if selector_and_labels(resource).is_some_and(|[selector, own]| !own.lacks(&selector).is_empty()) {
                labels = Labels::default();
            }
            pods.add(Pod { owner: resource.name(), template, space: parts::space(template, POD_NAMESPACE), labels });
        }
        pods
    }

    fn add(&mut self, pod: Pod<'a>) {
        for (_, value) in pod.labels.all.iter().filter_map(Label::pair) {
            self.by_value.entry(value).or_default().push(self.all.len());
        }
        if pod.labels.are_known() {
            for pair in pod.labels.all.iter().filter_map(Label::pair) {
                self.by_label.entry(pair).or_default().push(self.all.len());
            }
        } else {
            self.vague.push(self.all.len());
        }
        self.all.push(pod);
    }

    /// The places of those with one of a selector's values, or a slip for it. `values` are the keys of `by_value`.
    fn with_values_like(&self, selector: &Labels, values: &NameIndex<&str>) -> BTreeSet<usize> {
        let mut places = BTreeSet::new();
        for (_, wanted) in selector.all.iter().filter_map(Label::pair) {
            for &value in values.candidates(&wanted).into_iter().filter(|value| names::is_slip(&wanted, value)) {
                places.extend(self.by_value[value].iter().take(MOST_ALIKE));
            }
        }
        places
    }

    /// Of those at `places`, the ones in the selector's namespace that lack only one of its labels, the nearest first.
    fn near_misses<'p>(&'p self, selection: &'p Selection<'a>, places: BTreeSet<usize>) -> Vec<NearMiss<'p, 'a>> {
        let space = parts::space(selection.inputs, POD_NAMESPACE);
        let mut misses = Vec::new();
        for place in places {
            let pod = &self.all[place];
            if pod.space == space
                && let [wanted] = pod.labels.lacks(&selection.labels)[..]
                && let Some(nearness) = pod.labels.nearness(wanted, &selection.labels)
            {
                misses.push(NearMiss { place, pod, wanted, nearness });
            }
        }
        misses.sort_by_key(|miss| miss.nearness);
        misses
    }

    /// The places of those that may be selected.
    fn selected_by(&self, selector: &Labels<'a>) -> Vec<usize> {
        let bearers = |pair| self.by_label.get(&pair).map_or(&[][..], Vec::as_slice);
        let fewest = selector.all.iter().filter_map(Label::pair).map(bearers).min_by_key(|places| places.len());
        let candidates = fewest.unwrap_or_default().iter().chain(&self.vague).copied();
        candidates.filter(|&place| self.all[place].labels.lacks(selector).is_empty()).take(MOST_ALIKE).collect()
    }
}
