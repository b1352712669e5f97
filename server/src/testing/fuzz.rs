//! What the fuzzers and the seeded tests do with arbitrary bytes. Each function panics if an invariant breaks.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use crate::analysis::Scenario;
use crate::base::{FileId, Span};
use crate::diagnostics::{Policy, Safety};
use crate::driver::check::{self, Checked};
use crate::driver::dry_run::dry_run;
use crate::driver::fix;
use crate::files::{FileKind, Files, Listing, Overlay};
use crate::ide::{self, Shown, View};
use crate::schema::{Index, MemberKind, Package, lint};
use crate::store::{Resolver, Scope, Store, StoreOptions};
use crate::syntax::interpolation::{self, Piece};
use crate::syntax::{self, ChunkCache, Node};
use crate::{plan, program};

static SCHEMAS: LazyLock<Resolver> = LazyLock::new(|| {
    let folders = ["../shared/schemas", "corpus/website/schemas", "corpus/talos-secret-object/schemas"];
    let folders = folders.map(|folder| Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).into();
    Resolver::new(Store::new(StoreOptions { folders, offline: true, run_plugins: false }, None), Scope::default())
});

/// Every span lies on character boundaries, and the cache changes nothing.
pub fn yaml(bytes: &[u8]) {
    fn check_spans(node: &Node, text: &str) {
        assert!(text.get(node.span.range()).is_some(), "{:?} in {text:?}", node.span);
        node.items()
            .iter()
            .chain(node.entries().iter().flat_map(|entry| [&entry.key, &entry.value]))
            .for_each(|child| check_spans(child, text));
    }
    let text = String::from_utf8_lossy(bytes);
    let document = syntax::parse(&text, FileId(0), None);
    document.root.iter().for_each(|root| check_spans(root, &text));
    let places = document.errors.iter().map(|error| &error.span).chain(&document.lost).chain(&document.comments);
    places.for_each(|span| assert!(text.get(span.range()).is_some(), "{span:?} in {text:?}"));
    assert!(document.lost.is_empty() || !document.errors.is_empty(), "text was lost without a word: {text:?}");
    let cached = syntax::parse(&text, FileId(0), Some(&ChunkCache::default()));
    assert_eq!(format!("{document:?}"), format!("{cached:?}"));
}

pub fn interpolation(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    match interpolation::parse(&text) {
        Err((_, range)) => assert!(text[range].starts_with("${")),
        Ok(pieces) => {
            for piece in pieces {
                if let Piece::Access { range, path } = piece {
                    assert!(
                        path.iter()
                            .all(|(_, segment)| range.start < segment.start && text.get(segment.clone()).is_some())
                    );
                    assert!(text[range].ends_with('}'));
                }
            }
        }
    }
    let _ = interpolation::parse_path(&text);
}

/// What is indexed can be found again, and decoded or refused.
pub fn schema(bytes: &[u8]) {
    let Ok(index) = Index::build(bytes.to_vec(), None) else { return };
    let package = Package::new(index, None);
    for token in package.tokens(MemberKind::Resource) {
        assert_eq!(package.index.find(crate::schema::Section::Resources, token).map(|(found, _)| found), Some(token));
    }
    lint::lint(&package, &*SCHEMAS);
}

/// Checks, evaluates, queries and fixes a project. Zero bytes part its program, a stack file and a plugin.
pub fn project(bytes: &[u8]) {
    let names = ["/project/Pulumi.yaml", "/project/Pulumi.dev.yaml", "/project/plugin/PulumiPlugin.yaml"];
    let texts = names.map(PathBuf::from).into_iter().zip(bytes.splitn(3, |&byte| byte == 0).map(Arc::from)).collect();
    let files = Overlay { base: &Nothing, texts };
    let load = |files: &dyn Files| {
        Some(check::check(program::load(Path::new(names[0]), files, None)?, &*SCHEMAS, files, &Policy::default()))
    };
    let Some(checked) = load(&files) else { return };
    let (project, stack) = (&checked.project, checked.stacks.first().copied());
    for finding in checked.verdict.diagnostics.iter().map(|each| &each.finding) {
        let edits = finding.fix.iter().flat_map(|fix| &fix.edits).map(|edit| edit.span);
        for span in edits.chain(finding.related.iter().map(|(span, _)| *span)).chain([finding.span]) {
            assert!(project.sources.get(span.file).text.get(span.range()).is_some(), "{}: {span:?}", finding.message);
        }
    }
    crate::cli::render_every_format(&checked.verdict.diagnostics);
    let run = dry_run(
        project,
        &*SCHEMAS,
        &files,
        stack,
        Scenario { is_compared: true, ..Scenario::default() },
        &Policy::default(),
    );
    assert!(plan::diff::compare(&run.fingerprinted, &run.fingerprinted, &*SCHEMAS).outputs.is_empty());
    let _ = (plan::text::plan(&run.plan, "", plan::text::plain), plan::mermaid::graph(&run.plan));
    ask_everything(&checked, &files, bytes.iter().map(|&byte| usize::from(byte)).sum());

    let faults = |checked: &Checked| {
        checked
            .project
            .sources
            .iter()
            .map(|(_, source)| source.document.errors.len() + source.document.duplicates.len())
            .sum::<usize>()
    };
    let (before, files_before) = (faults(&checked), checked.project.sources.iter().count());
    let fixed = fix::fix(checked, Safety::Unsafe, &files, &load);
    assert!(faults(&fixed.checked) <= before || fixed.checked.project.sources.iter().count() > files_before);
}

fn ask_everything(checked: &Checked, files: &dyn Files, seed: usize) {
    let (chunks, shown) = (ChunkCache::default(), Shown::default());
    let view = View {
        checked,
        schemas: &*SCHEMAS,
        files,
        chunks: &chunks,
        stack: checked.stacks.first().copied(),
        shown: &shown,
    };
    for (file, source) in checked.project.sources.iter() {
        for offset in [seed, seed * 31].map(|offset| source.text.floor_char_boundary(offset % (source.text.len() + 1)))
        {
            let at = Span::new(file, offset..offset);
            let _ = (ide::complete::complete(&view, at), ide::hover::hover(&view, at));
            let _ = (ide::navigate::definitions(&view, at), ide::rename::rename(&view, at, "renamed"));
        }
        let _ =
            (ide::hover::inlay_hints(&view, Span::new(file, 0..source.text.len())), ide::outline::links(&view, file));
        let _ = (ide::outline::semantic_tokens(&view, file), ide::outline::document_symbols(&checked.project, file));
    }
    checked.verdict.diagnostics.iter().for_each(|diagnostic| drop(ide::actions::for_diagnostic(&view, diagnostic)));
}

/// An empty disk.
struct Nothing;

impl Files for Nothing {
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

#[cfg(test)]
mod tests {
    use super::*;

    const PIECES: [&str; 24] = [
        "\n", "\r\n", "  ", "\t", ": ", "- ", "? ", "[", "]", "{", "}", ",", "\"", "'", "|", "#", "&a ", "*a", "${",
        "$$", ".", "é😀", "---", "\\",
    ];

    fn damaged(text: &str, random: &mut fastrand::Rng) -> Vec<u8> {
        let mut bytes = text.as_bytes().to_vec();
        for _ in 0..random.usize(1..6) {
            let start = random.usize(..=bytes.len());
            let end = (start + random.usize(..4)).min(bytes.len());
            bytes.splice(start..end, PIECES[random.usize(..PIECES.len())].bytes());
        }
        bytes
    }

    #[test]
    fn damaged_input_breaks_no_invariant() {
        let mut random = fastrand::Rng::with_seed(1);
        let programs = [
            include_str!("../../../corpus/website-typos/Pulumi.yaml"),
            include_str!("../../../corpus/talos-secret-object/Pulumi.yaml"),
        ];
        for round in 0..600 {
            let program = damaged(programs[round % 2], &mut random);
            yaml(&program);
            interpolation(&program);
            project(&program);
            schema(&damaged(include_str!("../../../corpus/website/schemas/cloud-1.0.0.json"), &mut random));
        }
    }

    /// Each file is an input that once broke the target that its folder is named for.
    #[test]
    fn what_the_fuzzers_found_stays_mended() {
        type Target = fn(&[u8]);
        let targets: [(&str, Target); 4] =
            [("yaml", yaml), ("interpolation", interpolation), ("schema", schema), ("project", project)];
        let mut count = 0;
        for (name, target) in targets {
            for entry in std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/crashes").join(name))
                .into_iter()
                .flatten()
            {
                target(&std::fs::read(entry.unwrap().path()).unwrap());
                count += 1;
            }
        }
        assert!(count > 0);
    }
}
