//! What the fuzzers and the property tests do with arbitrary bytes. Each function panics if an invariant breaks.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use super::fix_promises::assert_fixes_keep_their_promises;
use crate::analysis::{Inputs, Purpose, Scenario};
use crate::base::{FileId, Span};
use crate::diagnostics::masking::KnownSecrets;
use crate::diagnostics::{Policy, Safety};
use crate::driver::check::{self, Checked};
use crate::driver::dry_run::{DryRun, dry_run};
use crate::driver::evaluate::parse_plan;
use crate::driver::fix;
use crate::driver::preview::Preview;
use crate::files::{FileKind, Files, Listing, Overlay};
use crate::ide::{self, View};
use crate::plan::diff::{self, Action, Side};
use crate::plan::{self, Plan};
use crate::schema::{Index, MemberKind, Package, Section, lint};
use crate::store::{Resolver, Scope, Store, StoreOptions};
use crate::syntax::interpolation::{self, Piece};
use crate::syntax::{self, ChunkCache, Node};
use crate::testing::secrets;
use crate::workspace::{Neighbours, Workspace};
use crate::{cli, program};

const PROJECT_FILES: [&str; 3] =
    ["/project/Pulumi.yaml", "/project/Pulumi.dev.yaml", "/project/plugin/PulumiPlugin.yaml"];

static SCHEMAS: LazyLock<Resolver> = LazyLock::new(|| Resolver::new(WORKSPACE.store.clone(), Scope::default()));

static WORKSPACE: LazyLock<Workspace> = LazyLock::new(|| {
    let folders = ["corpus/website/schemas", "corpus/talos-secret-object/schemas", "tests/schemas"];
    let folders = folders.map(|folder| Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).into();
    Workspace::new(
        Store::new(StoreOptions { folders, offline: true, ..StoreOptions::default() }, None),
        Scope::default(),
    )
});

/// Every span lies on character boundaries, and the cache changes nothing.
pub fn yaml(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let document = syntax::parse(&text, FileId(0), None);

    if let Some(root) = &document.root {
        assert_tree_is_in(root, &text);
    }
    let errors = document.errors.iter().map(|error| &error.span);
    for span in errors.chain(&document.lost).chain(&document.comments) {
        assert_is_in(*span, &text);
    }
    assert!(document.lost.is_empty() || !document.errors.is_empty(), "text was lost without a word: {text:?}");

    let cached = syntax::parse(&text, FileId(0), Some(&ChunkCache::default()));
    assert_eq!(format!("{document:?}"), format!("{cached:?}"));
}

/// Each access, and each fault, is located in the text.
pub fn interpolation(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let _ = interpolation::parse_path(&text);

    let pieces = match interpolation::parse(&text) {
        Ok(pieces) => pieces,
        Err((_, range)) => return assert!(text[range].starts_with("${")),
    };
    for piece in pieces {
        let Piece::Access { range, path } = piece else { continue };
        for (_, segment) in path {
            assert!(range.start < segment.start && text.get(segment).is_some());
        }
        assert!(text[range].ends_with('}'));
    }
}

/// What is indexed can be found again, and decoded or refused.
pub fn schema(bytes: &[u8]) {
    let Ok(index) = Index::build(bytes.to_vec(), None) else { return };
    let package = Package::new(index, None);

    for token in package.tokens(MemberKind::Resource) {
        assert_eq!(package.index.find(Section::Resources, token).unwrap().map(|(found, _)| found), Some(token));
    }
    lint::lint(&package, &*SCHEMAS);
}

/// Checks, evaluates, queries and fixes a project. Zero bytes part its program, a stack file and a plugin.
pub fn project(bytes: &[u8]) {
    let contents = bytes.splitn(PROJECT_FILES.len(), |&byte| byte == 0).map(Arc::from);
    let texts = PROJECT_FILES.map(PathBuf::from).into_iter().zip(contents).collect();
    let files = Overlay { base: &EmptyDisk, texts };
    let Some(checked) = load_and_check(&files) else { return };

    assert_findings_are_in_their_files(&checked);
    let mut outputs = cli::render_every_format(&checked.verdict.diagnostics);
    assert!(outputs.iter().all(|output| !output.contains('\u{7}')));

    let stack = checked.stacks.first().copied();
    let scenario = Scenario { purpose: Purpose::Compared, ..Scenario::default() };
    let inputs = Inputs {
        project: &checked.project,
        schemas: &*SCHEMAS,
        files: &files,
        others: &Neighbours::new(&WORKSPACE, &files),
        stacks: stack.as_slice(),
        scenario: &scenario,
        withheld: &[],
    };
    let DryRun { plan, side, .. } = dry_run(inputs, &Policy::default(), &KnownSecrets::default());
    outputs.extend(compare_with_nothing(&plan, &side));
    assert_saving_changes_nothing(&plan, &side);
    outputs.push(plan::text::plan(&plan, "", plan::text::plain));
    outputs.push(plan::mermaid::graph(&plan));
    outputs.push(serde_json::to_string(&plan).unwrap());

    let seed = bytes.iter().map(|&byte| usize::from(byte)).sum();
    outputs.extend(ask_everything(&checked, &files, seed));
    outputs.extend(preview_fixes(checked, &files));
    assert_fixes_keep_their_promises(&files, &load_and_check);
    if secrets::is_planted(bytes) {
        secrets::assert_not_shown(&outputs);
    }
}

fn load_and_check(files: &dyn Files) -> Option<Checked> {
    let project = program::load(Path::new(PROJECT_FILES[0]), files, None)?;
    Some(check::check(project, &*SCHEMAS, files, &Neighbours::new(&WORKSPACE, files), &Policy::default()))
}

#[track_caller]
fn assert_is_in(span: Span, text: &str) {
    assert!(text.get(span.range()).is_some(), "{span:?} in {text:?}");
}

fn assert_tree_is_in(node: &Node, text: &str) {
    assert_is_in(node.span, text);
    for child in node.children() {
        assert_tree_is_in(child, text);
    }
}

fn assert_findings_are_in_their_files(checked: &Checked) {
    for diagnostic in &checked.verdict.diagnostics {
        let finding = &diagnostic.finding;
        let edits = finding.fix.iter().flat_map(|fix| &fix.edits).map(|edit| edit.span);
        let related = finding.related.iter().map(|(span, _)| *span);
        for span in edits.chain(related).chain([finding.span]) {
            assert_is_in(span, &checked.project.sources.get(span.file).text);
        }
    }
}

/// Against an empty plan every resource is created, and the other way round every one is deleted.
/// Asserts that each resource comes or goes, and gives both differences as JSON.
fn compare_with_nothing(plan: &Plan, side: &Side) -> [String; 2] {
    let nothing = Side::default();
    [(&nothing, side), (side, &nothing)].map(|(old, new)| {
        let difference = diff::compare(old, new, &*SCHEMAS, &|_, _| false);
        assert_eq!(difference.resources.len() + difference.reads.len(), plan.resources.len());
        assert_eq!(difference.count(Action::Update) + difference.count(Action::Replace) + difference.unchanged, 0);
        serde_json::to_string(&difference).unwrap()
    })
}

fn assert_saving_changes_nothing(plan: &Plan, side: &Side) {
    let saved = parse_plan(&serde_json::to_string(plan).unwrap()).unwrap();
    for old in [&Side::of_saved_plan(&saved, &|_| false), side] {
        let difference = diff::compare(old, side, &*SCHEMAS, &|_, _| false);
        assert!(difference.is_empty(), "{}", serde_json::to_string(&difference).unwrap());
        assert_eq!(difference.unchanged + difference.uncertain.len(), plan.resources.len());
    }
}

/// What `--diff` would show.
fn preview_fixes(checked: Checked, files: &dyn Files) -> Vec<String> {
    let earlier = checked.verdict.redactor.clone();
    let fix::Fixed { checked: fixed, changes, .. } = fix::fix(checked, Safety::Unsafe, files, &load_and_check);

    let previews = changes.iter().map(|change| Preview::new(change, &earlier, &fixed));
    previews.flat_map(|preview| [preview.before, preview.after]).collect()
}

/// Makes each of an editor's requests, at places that `seed` chooses, and gives the values that it would show.
fn ask_everything(checked: &Checked, files: &dyn Files, seed: usize) -> Vec<String> {
    let mut values = Vec::new();
    let chunks = ChunkCache::default();
    let stack = checked.stacks.first().copied();
    let view = View {
        checked,
        schemas: &*SCHEMAS,
        files,
        neighbours: &Neighbours::new(&WORKSPACE, files),
        chunks: &chunks,
        stack,
    };

    for (file, source) in checked.project.sources.iter() {
        for number in [seed, seed * 31] {
            let offset = source.text.floor_char_boundary(number % (source.text.len() + 1));
            let at = Span::new(file, offset..offset);
            ide::complete::complete(&view, at);
            values.extend(ide::hover::hover(&view, at).map(|(_, text)| text));
            ide::navigate::definitions(&view, at);
            let _ = ide::stack_outputs::StackOutput::at(&view, at).map(|output| output.rename(&view, "renamed"));
            let _ = ide::rename::rename(&view, at, "renamed");
        }

        let hints = ide::inlay_hints::inlay_hints(&view, Span::new(file, 0..source.text.len()));
        values.extend(hints.into_iter().map(|(_, text)| text));
        ide::links::links(&view, file);
        ide::semantic_tokens::semantic_tokens(&view, file);
        ide::outline::document_symbols(&checked.project, file);
    }

    for diagnostic in &checked.verdict.diagnostics {
        ide::actions::for_diagnostic(&view, diagnostic);
    }
    values
}

struct EmptyDisk;

impl Files for EmptyDisk {
    fn read(&self, _: &Path) -> std::io::Result<Arc<[u8]>> {
        Err(std::io::ErrorKind::NotFound.into())
    }

    fn list(&self, _: &Path) -> Listing {
        Listing::default()
    }

    fn kind(&self, _: &Path) -> Option<FileKind> {
        None
    }

    fn real_path(&self, _: &Path) -> Option<PathBuf> {
        None
    }
}
