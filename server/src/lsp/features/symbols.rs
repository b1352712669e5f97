//! The symbols of a file, and those of the whole workspace.

use std::collections::BTreeSet;
use std::path::PathBuf;

use foldhash::HashSet;
use tower_lsp::lsp_types as lsp;

use super::FileContext;
use crate::ide::outline::{self, OutlineItem, OutlineKind};
use crate::lsp::convert;
use crate::lsp::world::World;
use crate::program;

const MOST_WORKSPACE_SYMBOLS: usize = 500;

impl FileContext<'_> {
    pub fn document_symbols(&self) -> lsp::DocumentSymbolResponse {
        let items = outline::document_symbols(self.view.project(), self.file);
        if self.support().nested_symbols {
            return lsp::DocumentSymbolResponse::Nested(
                items.into_iter().map(|item| self.document_symbol(item)).collect(),
            );
        }

        let mut symbols = Vec::new();
        self.flatten(&items, None, &mut symbols);
        lsp::DocumentSymbolResponse::Flat(symbols)
    }

    fn flatten(&self, items: &[OutlineItem], container: Option<&str>, symbols: &mut Vec<lsp::SymbolInformation>) {
        for item in items {
            let Some(location) = self.location(item.span) else { continue };
            symbols.push(flat_symbol(item, container, location, &self.support().document_symbol_kinds));
            self.flatten(&item.children, Some(&item.name), symbols);
        }
    }

    #[expect(deprecated, reason = "the field `deprecated` must be given")]
    fn document_symbol(&self, item: OutlineItem) -> lsp::DocumentSymbol {
        lsp::DocumentSymbol {
            name: visible_name(&item),
            detail: item.detail,
            kind: symbol_kind(item.kind, &self.support().document_symbol_kinds),
            tags: None,
            deprecated: None,
            range: self.range(item.span),
            selection_range: self.range(item.key),
            children: Some(item.children.into_iter().map(|child| self.document_symbol(child)).collect()),
        }
    }
}

/// The matching declarations of every project that is open or lies below `folders`.
pub fn workspace_symbols(world: &World, folders: &[PathBuf], query: &str) -> Vec<lsp::SymbolInformation> {
    let files = world.files();
    let mut symbols = Vec::new();
    // A component's declarations come with each project that uses it.
    let mut seen = HashSet::default();

    for manifest in manifests(world, folders) {
        let Some(project) = program::load(&manifest, &files, Some(&world.chunks)) else { continue };
        for item in outline::search(&project, query) {
            let Some(location) = convert::location(world, &project.sources, item.key) else { continue };
            let start = location.range.start;
            if seen.insert((location.uri.clone(), start.line, start.character)) {
                symbols.push(flat_symbol(
                    &item,
                    Some(&project.name),
                    location,
                    &world.client_support.workspace_symbol_kinds,
                ));
            }
            if symbols.len() == MOST_WORKSPACE_SYMBOLS {
                return symbols;
            }
        }
    }
    symbols
}

fn manifests(world: &World, folders: &[PathBuf]) -> BTreeSet<PathBuf> {
    let mut manifests: BTreeSet<_> = world.open_projects().cloned().collect();
    for folder in folders {
        manifests.extend(world.disk.manifests_below(folder).iter().cloned());
    }
    manifests
}

#[expect(deprecated, reason = "the field `deprecated` must be given")]
fn flat_symbol(
    item: &OutlineItem,
    container: Option<&str>,
    location: lsp::Location,
    known_kinds: &[lsp::SymbolKind],
) -> lsp::SymbolInformation {
    lsp::SymbolInformation {
        name: visible_name(item),
        kind: symbol_kind(item.kind, known_kinds),
        tags: None,
        deprecated: None,
        location,
        container_name: container.map(String::from),
    }
}

/// VS Code refuses a symbol with a blank name.
fn visible_name(item: &OutlineItem) -> String {
    if item.name.trim().is_empty() { format!("{:?}", item.name) } else { item.name.clone() }
}

fn symbol_kind(kind: OutlineKind, known: &[lsp::SymbolKind]) -> lsp::SymbolKind {
    match kind {
        OutlineKind::Section => lsp::SymbolKind::NAMESPACE,
        OutlineKind::Component => lsp::SymbolKind::CLASS,
        OutlineKind::Config => lsp::SymbolKind::CONSTANT,
        OutlineKind::Variable => lsp::SymbolKind::VARIABLE,
        OutlineKind::Resource if known.contains(&lsp::SymbolKind::OBJECT) => lsp::SymbolKind::OBJECT,
        OutlineKind::Resource => lsp::SymbolKind::FIELD,
        OutlineKind::Output => lsp::SymbolKind::PROPERTY,
    }
}
