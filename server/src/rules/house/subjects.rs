//! The resources that house rules judge: each that is made, in each stack and each use of its component.

use std::cell::OnceCell;

use foldhash::HashMap;

use super::datum::Datum;
use super::default_tags::DefaultTags;
use super::options::{self, Inherited};
use crate::analysis::{Instance, Lineage, Outcome, Run, Sink, SinkKind};
use crate::program::Declaration;
use crate::rules::{Context, Sent};
use crate::schema::token;

pub struct Subject<'a> {
    pub outcome: &'a Outcome<'a>,
    pub instance: &'a Instance,
    pub stack: Option<&'a str>,
    /// For a component's child, the resource of the program that it comes from.
    pub outermost_user: Option<&'a Declaration>,
    context: &'a Context<'a>,
    sink: &'a Sink,
    lineage: &'a Lineage<'a>,
    inherited: &'a Inherited,
    default_tags: &'a DefaultTags<'a>,
    inputs: OnceCell<Datum<'a>>,
    options: OnceCell<Datum<'a>>,
}

/// What does not vary between stacks is visited for each all the same, since its parent or provider may vary.
pub fn for_each(context: &Context, mut visit: impl FnMut(&Subject)) {
    let outcomes: HashMap<*const Instance, &Outcome> =
        context.instances().map(|(outcome, instance)| (std::ptr::from_ref(instance), outcome)).collect();

    for run in &context.analysis.runs {
        let lineages = run.lineages();
        let default_tags = DefaultTags::new(context, run, &lineages);
        for (lineage, inherited) in lineages.iter().zip(&options::inheritances(run, &lineages)) {
            let instance = lineage.instance;
            let Some(&shared) = outcomes.get(&std::ptr::from_ref(instance)) else { continue };
            let sink = shared.evaluated.sinks.iter().find(|sink| matches!(sink.kind, SinkKind::Resource));
            let Some(sink) = sink.filter(|_| is_made(instance)) else { continue };

            visit(&Subject {
                outcome: &Outcome { stack: run.stack, ..*shared },
                instance,
                stack: stack_name(context, run),
                outermost_user: lineage.outermost_user,
                context,
                sink,
                lineage,
                inherited,
                default_tags: &default_tags,
                inputs: OnceCell::new(),
                options: OnceCell::new(),
            });
        }
    }
}

fn is_made(instance: &Instance) -> bool {
    let handle = &instance.handle;
    instance.read.is_none() && !handle.token.is_empty() && !token::is_same(&handle.token, token::STACK_REFERENCE)
}

fn stack_name<'a>(context: &Context<'a>, run: &Run) -> Option<&'a str> {
    match run.stack {
        _ if run.template.component.is_some() => None,
        Some(stack) => Some(&context.project.stacks[stack].name),
        None => context.scenario.stack_name.as_deref(),
    }
}

impl<'a> Subject<'a> {
    pub fn inputs(&self) -> &Datum<'a> {
        self.inputs.get_or_init(|| {
            let sent = Sent { outcome: self.outcome, sink: self.sink, part: &self.sink.parts[0] };
            let mut inputs = Datum::of_inputs(&self.instance.inputs, sent, self.context);
            if self.outcome.declaration.resource().is_some_and(|resource| !resource.strays.is_empty())
                || self.is_partial()
            {
                inputs.open();
            }
            self.default_tags.add_to(&mut inputs, self.lineage);
            inputs
        })
    }

    pub fn options(&self) -> &Datum<'a> {
        self.options.get_or_init(|| {
            let mut options = options::as_datum(self.lineage, self.inherited, self.context);
            if self.is_partial() {
                options.open();
            }
            options
        })
    }

    /// Whether a fault that has been reported may be why something is missing.
    fn is_partial(&self) -> bool {
        self.outcome.declaration.resource().is_some_and(|resource| resource.is_partial)
    }
}
