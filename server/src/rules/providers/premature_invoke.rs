use foldhash::HashMap;

use crate::analysis::{Derivation, Instance, Run, Sink, SinkKind, Value};
use crate::diagnostics::{Rule, Severity};
use crate::knowledge::naming;
use crate::program::Declaration;
use crate::rules::{Context, Report};
use crate::schema::token;

pub static RULE: Rule = Rule {
    name: "premature-invoke",
    severity: Severity::Warning,
    docs: DOCS,
    needs_whole_program: true,
    ..Rule::USUAL
};

const DOCS: &str = r#"A lookup, by a literal name, of a resource that this program has yet to create. It runs first, and fails on a new stack.

A lookup in another region, project, group or parent than the resource's is of something else, and draws nothing.

```yaml
resources:
  jobs:
    type: aws:sqs:Queue
    properties:
      name: jobs
outputs:
  wrong:
    fn::aws:sqs:getQueue:
      name: jobs # warning: premature-invoke "${jobs.name}"
  right: ${jobs.url}
```
"#;

/// How many resources of one kind and name a lookup is compared with.
const MOST_NAMESAKES: usize = 100;

/// A resource that the program creates under a name of its choosing.
struct Created<'a> {
    declaration: &'a Declaration,
    instance: &'a Instance,
    /// The input that holds the name.
    input: &'a str,
}

pub fn check(context: &Context, report: &mut Report) {
    let mut by_run = HashMap::default();
    for (outcome, sink, subject) in context.subjects() {
        let SinkKind::Invoke(invoke) = &sink.kind else { continue };
        let Some(kind) = kind_of(&subject.token.text, "get") else { continue };
        // Any output among its arguments makes it wait.
        let is_told_to_wait = ["dependsOn", "provider"].iter().any(|option| invoke.options.get(option).is_some());
        if is_told_to_wait || sink.value().summary().has_external {
            continue;
        }

        for part in sink.parts.iter().filter(|part| part.parent == Some(0)) {
            let Some(argument) = part.name().filter(|name| is_name(name, &kind)) else { continue };
            let Some(looked_up) = part.value.string() else { continue };
            let created = by_run.entry(std::ptr::from_ref(outcome.run)).or_insert_with(|| created(outcome.run));
            let mut namesakes = created.get(&(kind.clone(), &**looked_up)).into_iter().flatten().take(MOST_NAMESAKES);
            let Some(Created { declaration, input, .. }) = namesakes.find(|each| fits(sink, argument, each.instance))
            else {
                continue;
            };

            let resource = &declaration.name;
            report
                .add_in(
                    outcome,
                    part.site,
                    format!("this looks up `{resource}` by its `{argument}`, before the program has created it"),
                )
                .related(declaration.key, "it is created here")
                .help(format!(
                    "read the resource's own outputs, or pass `${{{resource}.{input}}}` so that the lookup waits"
                ));
        }
    }
}

/// Whether a lookup and a resource are known to agree in all but the argument `name` that says which one is meant.
fn fits(lookup: &Sink, name: &str, resource: &Instance) -> bool {
    let member = resource.handle.member.as_deref();
    let agrees = |input: &str| match (lookup.value().get(input), resource.inputs.get(input)) {
        (Some(wanted), Some(own)) => is_same(wanted, own),
        (Some(_), None) => member.is_some_and(|member| member.inputs.property(input).is_none()),
        (None, Some(_)) => lookup.member().is_some_and(|function| function.inputs.property(input).is_none()),
        (None, None) => true,
    };

    let arguments = lookup.value().fields().iter().map(|field| &*field.name);
    let naming = member.and_then(|member| naming::of(&member.short_token));
    let scope = naming.into_iter().flat_map(|naming| naming.scope.iter().copied());
    arguments.chain(scope).filter(|input| *input != name).all(agrees)
}

fn is_same(left: &Value, right: &Value) -> bool {
    left.reveal().is_some_and(|left| Some(left) == right.reveal())
}

/// A token in lower case and without the verb, so that `aws:sqs:getQueue` meets `aws:sqs:Queue`.
fn kind_of(written: &str, verb: &str) -> Option<String> {
    let short = token::short(written).to_ascii_lowercase();
    let (module, name) = short.rsplit_once(':')?;
    Some(format!("{module}:{}", name.strip_prefix(verb)?))
}

/// Whether a property holds the name of a resource of this kind: `name`, `queueName` or `bucket`.
fn is_name(property: &str, kind: &str) -> bool {
    let property = property.to_ascii_lowercase();
    kind.ends_with(property.strip_suffix("name").unwrap_or(&property))
}

/// The resources that a run creates, by their kind and their name in the cloud.
fn created(run: &Run) -> HashMap<(String, &str), Vec<Created<'_>>> {
    let mut created = HashMap::<_, Vec<_>>::default();
    for (index, declaration) in run.template.declarations.iter().enumerate() {
        let Some(instance) = run.instance(index) else { continue };
        let may_exist =
            instance.read.is_some() || ["import", "provider"].iter().any(|name| instance.option(name).is_some());
        if may_exist {
            continue;
        }
        let Some(kind) = kind_of(&instance.handle.token, "") else { continue };

        for field in instance.inputs.fields().iter().filter(|field| is_name(&field.name, &kind)) {
            if let Some(name) = field.value.string()
                && field.value.derivation != Derivation::External
            {
                let namesakes = created.entry((kind.clone(), &**name)).or_default();
                namesakes.push(Created { declaration, instance, input: &field.name });
            }
        }
    }
    created
}
