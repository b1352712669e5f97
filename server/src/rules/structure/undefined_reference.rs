use std::cell::OnceCell;

use foldhash::HashSet;

use crate::base::{NameIndex, Span, Text, names};
use crate::diagnostics::{Finding, Fix, Remedy, Rule, Safety, Severity};
use crate::program::language::Takes;
use crate::program::{Declaration, Expr, Literal, Reference, Stack, Target, Template, is_config_key};
use crate::rules::config_keys::path_roots;
use crate::rules::{Context, Report};
use crate::syntax::interpolation::{self, Piece};

pub static RULE: Rule = Rule { name: "undefined-reference", severity: Severity::Error, docs: DOCS, ..Rule::USUAL };

const DOCS: &str = r#"A name in `${...}` that neither the program nor any stack has, or one that a config default cannot read.

It is a warning if no name is near and a stack or environment that pulint cannot see could supply it, unless it is used as only a resource can be. Shell variables need a doubled dollar.

```yaml
resources:
  pet:
    type: random:RandomPet
outputs:
  wrong: ${pett.id} # error: undefined-reference "pet"
  right: ${pet.id} lives in $${HOME}
```
"#;

pub fn check(context: &Context, report: &mut Report) {
    for template in context.project.templates() {
        let mut scope = VisibleNames::new(context, template);
        for declaration in template.declarations.iter().filter(|declaration| !declaration.is_shadowed) {
            check_project_default(report, template, declaration);
            for reference in &declaration.references {
                match template.resolve(&reference.root.text) {
                    Target::Declaration(index) if declaration.config().is_some() => {
                        check_read_from_config(report, reference.root.span, &template.declarations[index]);
                    }
                    Target::Outside(key) if !scope.may_have(&key) => {
                        scope.undefined(report, declaration, reference, key)
                    }
                    _ => {}
                }
            }
        }
    }
}

/// The names that one program or component can read.
struct VisibleNames<'a> {
    context: &'a Context<'a>,
    template: &'a Template,
    /// The words in text that could not be parsed, which may declare anything.
    lost_words: HashSet<&'a str>,
    path_roots: HashSet<&'a str>,
    names: OnceCell<NameIndex<&'a str>>,
    /// The keys that have been reported as merely undeclared. That is one mistake, however often the key is read.
    undeclared: HashSet<Text>,
}

impl<'a> VisibleNames<'a> {
    fn new(context: &'a Context<'a>, template: &'a Template) -> Self {
        let lost = &context.project.sources.get(template.file).document.lost;
        let words = lost.iter().flat_map(|&span| context.text(span).split([' ', ':', '\n', '\r', '\t', '"', '{', ',']));
        Self {
            context,
            template,
            lost_words: words.collect(),
            path_roots: path_roots(template),
            names: OnceCell::new(),
            undeclared: HashSet::default(),
        }
    }

    fn is_program(&self) -> bool {
        self.template.component.is_none()
    }

    /// Whether something other than a declaration may give the name a value.
    fn may_have(&self, key: &str) -> bool {
        let project = self.context.project;
        (project.is_template && matches!(key, "PROJECT" | "DESCRIPTION"))
            || self.lost_words.contains(key)
            || self.path_roots.contains(key)
            || project.stacks_of(self.template).iter().any(|stack| stack.get(key).is_some())
            || self.context.is_given(key)
            || (self.is_program() && key.contains(':') && is_config_key(key))
    }

    fn nearest(&self, key: &str, reader: &Declaration) -> Option<&'a str> {
        let index = || {
            let declared = self.template.declarations.iter().filter(|each| each.is_named()).map(|each| &*each.name);
            let stored = self.context.project.stacks_of(self.template).iter().flat_map(|stack| &stack.entries);
            let mut seen = HashSet::default();
            let all = declared.chain(["pulumi"]).chain(stored.map(|entry| &*entry.name));
            all.filter(|name| seen.insert(*name)).collect()
        };
        let itself = if reader.is_named() { &reader.name } else { "" };
        let candidates = self.names.get_or_init(index).candidates(key).into_iter().copied();
        names::nearest(key, candidates.filter(|name| *name != itself))
    }

    fn undefined(&mut self, report: &mut Report, reader: &Declaration, reference: &Reference, key: Text) {
        let name = &reference.root.text;
        let unpadded = Some(name.trim()).filter(|name| !matches!(self.template.resolve(name), Target::Outside(_)));
        let near = self.nearest(&key, reader).or(unpadded);

        let kinds = if self.is_program() { "config key" } else { "input" };
        let mut finding =
            Finding::new(&RULE, reference.root.span, format!("there is no resource, variable or {kinds} `{name}`"));
        finding.remedy(Remedy::DeclareKey);
        if unpadded.is_some() && name.starts_with(' ') {
            finding.help("remove the spaces inside `${...}`");
        } else {
            self.advise(&mut finding, reference, near);
        }

        let is_overridden = |stack| self.is_program() && Stack::overrides(stack, reader);
        let (overriding, evaluating): (Vec<_>, Vec<_>) =
            self.context.stacks().partition(|&(_, stack)| is_overridden(stack));
        if !overriding.is_empty() && evaluating.is_empty() {
            return;
        }

        let is_no_config = near.is_some()
            || !self.is_program()
            || !is_config_key(name)
            || stands_for_resource(reader, reference)
            || (evaluating.is_empty() && reads_identifier(reference));
        if is_no_config {
            if !overriding.is_empty() {
                finding.stacks = evaluating.iter().map(|(place, _)| *place).collect();
            }
            report.push(finding);
            return;
        }

        let (open, closed): (Vec<_>, Vec<_>) = evaluating.into_iter().partition(|(_, stack)| stack.is_open());
        for &(place, _) in &closed {
            report.push(finding.clone()).in_stack(place);
        }
        let is_unseen = closed.is_empty() || !open.is_empty();
        if is_unseen && (finding.fix.is_some() || self.undeclared.insert(key)) {
            finding.stacks = open.iter().map(|(place, _)| *place).collect();
            report.push(finding).level(Severity::Warning).message.push_str(", unless a stack's config supplies it");
        }
    }

    fn advise(&self, finding: &mut Finding, reference: &Reference, near: Option<&str>) {
        let name = &reference.root.text;
        let is_shell = !is_config_key(name) || !name.contains(char::is_lowercase);
        let as_text = format!("for plain text, as in a shell script, write `${}`", self.context.text(reference.span));
        let section = if self.is_program() { "config" } else { "inputs" };

        match near {
            // `${HOME}` in a script is the shell's, even beside a variable called `home`.
            Some(near) if is_shell && !reference.is_whole => {
                finding.help(format!("did you mean `{near}`? Or, {as_text}"))
            }
            Some(near) => finding.suggest(Some(near)).fix(self.respell(reference, near)),
            None if is_shell => finding.help(as_text).fix(Fix::escape_dollar(reference.span)),
            None => finding.help(format!("declare it, perhaps under `{section}`; or, {as_text}")),
        };
    }

    fn respell(&self, reference: &Reference, right: &str) -> Option<Fix> {
        let Literal { text: written, span } = &reference.root;
        let mut fix = Fix::of_slip(*span, written.trim(), right)?;

        // A bare name in a longer text may be a script's own variable, and an environment may supply any key.
        let may_be_text = !reference.is_whole && reference.path.is_empty();
        let may_be_supplied = self.is_program() && self.context.stacks().any(|(_, stack)| stack.is_open());
        if !may_be_text && !may_be_supplied {
            fix.safety = Safety::of_respelling(written, right);
        }
        Some(fix)
    }
}

/// Whether it is the value of an option that takes resources, or an item of one.
fn stands_for_resource(reader: &Declaration, reference: &Reference) -> bool {
    let Some(resource) = reader.resource() else { return false };
    let takes_resources =
        |takes: Takes| matches!(takes, Takes::Resource | Takes::Resources | Takes::Provider | Takes::Providers);
    let holds_it = |value: &Expr| reference.is_whole && value.span.contains(reference.span);
    resource.options.0.iter().any(|(option, _, value)| takes_resources(option.takes) && holds_it(value))
}

fn reads_identifier(reference: &Reference) -> bool {
    let [only] = &reference.path[..] else { return false };
    only.accessor.name().is_some_and(|name| matches!(&**name, "id" | "arn" | "urn"))
}

fn check_read_from_config(report: &mut Report, span: Span, target: &Declaration) {
    if target.config().is_some() {
        return;
    }
    report
        .add(
            span,
            format!(
                "a config default cannot read {} `{}`, since config is evaluated first",
                target.noun(),
                target.name
            ),
        )
        .related(target.key, "it is declared here")
        .help("write the value out, or make this key a variable");
}

/// The CLI passes a default in the project file on as text, with no `${...}` evaluated.
fn check_project_default(report: &mut Report, template: &Template, declaration: &Declaration) {
    let Some(node) = declaration.config().and_then(|key| key.supplied.as_ref()) else { return };
    let Some(scalar) = node.scalar() else { return };

    for piece in interpolation::parse(&scalar.text).unwrap_or_default() {
        let Piece::Access { path, .. } = piece else { continue };
        let (root, range) = &path[0];
        let name = root.name().map_or("", |name| name);
        let span = scalar.locate(node.span, range.clone());
        if !matches!(template.resolve(name), Target::Outside(_)) {
            report
                .add(span, format!("`{name}` is not filled in here: the CLI passes a default on as plain text"))
                .level(Severity::Warning)
                .help("make this key a variable, or build the string where it is used");
        }
    }
}
