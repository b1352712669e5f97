//! Completion of text that names something: a file, a package's version, or a path among a resource's inputs.

use std::sync::Arc;

use super::cursor::STAND_IN;
use super::{Completer, Item, ItemKind};
use crate::files::{self, FileKind};
use crate::ide::expect::{Expect, OPTIONS_WITH_INPUT_PATHS};
use crate::program::language::Builtin;
use crate::schema::request::package_of;
use crate::schema::{ObjectType, Type};
use crate::syntax::Step;
use crate::syntax::interpolation::{Accessor, parse_path};

impl Completer<'_> {
    /// `None` unless the cursor is at a file's path or a version.
    pub(super) fn file_or_version(&self) -> Option<Vec<Item>> {
        let key = self.way.last()?.key()?;
        if Builtin::find(key).is_some_and(Builtin::takes_path) {
            return self.files();
        }
        if key == "version" { Some(self.versions(versioned_package(self.way)?)) } else { None }
    }

    fn files(&self) -> Option<Vec<Item>> {
        // Even a component's paths start from the folder of the program that uses it.
        let template = self.view.project().program.as_ref().or(self.view.template_at(self.cursor.word))?;
        let typed = &self.cursor.typed;
        let (folder, start) = typed.split_at(typed.rfind('/').map_or(0, |slash| slash + 1));

        let mut items = Vec::new();
        for (name, kind) in self.view.files.list(&files::normalize(&template.folder.join(folder))).iter() {
            if name.starts_with('.') && !start.starts_with('.') {
                continue;
            }
            let is_folder = *kind == FileKind::Folder;
            let path = format!("{folder}{name}{}", if is_folder { "/" } else { "" });
            let kind = if is_folder { ItemKind::Folder } else { ItemKind::File };
            let text = self.scalar(&path.replace("${", "$${"));
            items.push(Item { text, leads_on: is_folder, ..Item::new(path, kind) });
        }
        Some(items)
    }

    /// Those whose schemas are at hand, the newest first.
    fn versions(&self, package: &str) -> Vec<Item> {
        let at_hand = self.view.schemas.inventory().into_iter().filter(|schema| schema.name == package);
        let mut versions: Vec<_> = at_hand.map(|schema| schema.version).collect();
        versions.sort();
        versions.dedup();

        let item = |version: String| Item { detail: package.into(), ..Item::new(version, ItemKind::Value) };
        versions.iter().rev().map(ToString::to_string).map(item).collect()
    }

    /// The fields that may follow what is written of a path. `before` is the part of it before the cursor's word.
    pub(super) fn property_paths(&self, before: &str, expect: &Expect) -> Option<Vec<Item>> {
        let Expect::NameIn(top) = expect else { return None };
        let option = self.way.iter().rev().find_map(|step| step.key().filter(|key| *key != STAND_IN))?;
        let (finished, _) = self.cursor.typed.rsplit_once('.')?;
        if !OPTIONS_WITH_INPUT_PATHS.contains(&option) {
            return None;
        }

        let mut items = Vec::new();
        for object in self.objects_at(top, &format!("{before}{finished}"))? {
            for property in &object.properties {
                let label = format!("{finished}.{}", property.name);
                let text = if before.is_empty() { self.scalar(&label) } else { label.clone() };
                items.push(Item { label, text, ..Item::of_property(property) });
            }
        }
        Some(items)
    }

    fn objects_at(&self, top: &Arc<ObjectType>, path: &str) -> Option<Vec<Arc<ObjectType>>> {
        let schemas = self.view.schemas;
        let mut ty = Type::Object(top.clone());
        for (accessor, _) in parse_path(&path.replace("[*]", "[0]")).ok()? {
            ty = ty.alternatives(schemas).iter().find_map(|alternative| match (alternative, &accessor) {
                (Type::List(inner), Accessor::Index(_)) | (Type::Map(inner), _) => Some((**inner).clone()),
                (Type::Object(object), _) => Some(object.property(accessor.name()?)?.ty.clone()),
                _ => None,
            })?;
        }
        Some(ty.fields(schemas))
    }
}

/// The package that the `version` at the end of a way is of.
fn versioned_package<'a>(way: &[Step<'a>]) -> Option<&'a str> {
    match way {
        [section, package, _] if section.key() == Some("packages") => package.key(),
        [.., user, options, _] if options.key() == Some("options") => {
            let body = user.node();
            let token = body.get_string("type").or(body.get_string("function"))?;
            Some(package_of(token))
        }
        _ => None,
    }
}
