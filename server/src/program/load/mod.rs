//! Reads the files of a project.

use std::path::Path;
use std::sync::Arc;

use super::language::{self, TOP_LEVEL};
use super::locate::{self, PLUGIN_FILE, PROGRAM_FILES};
use super::lower::{Fields, Lowering, blame, literal};
use super::{Area, Body, LoadProblem, Packages, Plugin, Project, Stack, Template, graph, manifest};
use crate::base::{FileId, Span};
use crate::files::{self, Files};
use crate::syntax::source::{Source, Sources};
use crate::syntax::{ChunkCache, Entry, Node, NodeKind};

/// The project with this manifest; `None` if it is written in another language.
pub fn load(manifest: &Path, files: &dyn Files, cache: Option<&ChunkCache>) -> Option<Project> {
    let folder = files::parent(manifest);
    let root = files.repository_root(folder).unwrap_or_else(|| folder.to_owned());
    let mut loader =
        Loader { files, cache, project: Project { manifest: manifest.to_owned(), root, ..Project::default() } };
    if files::file_name(manifest) == PLUGIN_FILE {
        loader.project.name = loader.plugin(folder)?.0.into();
    } else {
        loader.project(manifest)?;
    }
    Some(loader.project)
}

struct Loader<'a> {
    files: &'a dyn Files,
    cache: Option<&'a ChunkCache>,
    project: Project,
}

impl Loader<'_> {
    fn open(&mut self, path: &Path) -> (FileId, Arc<Source>) {
        match self.project.sources.find(path) {
            Some(file) => (file, self.project.sources.get(file).clone()),
            None => self.project.sources.add(path, self.files.read(path), self.cache),
        }
    }

    fn refuse(&mut self, span: Span, area: Area, subject: &str, expected: &'static str) {
        self.project.problems.push(LoadProblem::Shape { span, area, subject: subject.to_owned(), expected });
    }

    fn project(&mut self, path: &Path) -> Option<()> {
        let folder = files::parent(path);
        let (file, source) = self.open(path);
        let program_folder = locate::program_folder(source.root(), folder, self.files);
        let program_path =
            PROGRAM_FILES.iter().map(|name| program_folder.join(name)).find(|path| self.files.is_file(path));
        let program_path = program_path.or_else(|| (program_folder == folder).then(|| path.to_owned()));
        let has_sections = |root: &Node| manifest::PROGRAM_SECTIONS.iter().any(|section| root.get(section).is_some());
        let is_yaml = match source.root().and_then(manifest::runtime) {
            Some(runtime) => manifest::means_yaml(runtime),
            None => {
                !source.is_sound()
                    || source.root().is_none_or(|root| has_sections(root) || root.get("name").is_none())
                    || program_path.as_deref().is_some_and(|program| program != path)
            }
        };
        if !is_yaml {
            return None;
        }
        let Some(root) = source.root() else {
            if source.is_sound() {
                self.refuse(
                    Span::new(file, 0..0),
                    Area::Project,
                    "this empty file",
                    "a project, with `name` and `runtime`",
                );
            }
            return Some(());
        };
        if let Some(name) = root.get("name").filter(|name| source.text[name.span.range()].contains("{{")) {
            self.project.sources = Sources::default();
            self.project.sources.add_unparsed(path, source.text.clone());
            self.project.problems.push(LoadProblem::ForeignTemplate(name.span));
            return Some(());
        }
        let settings = manifest::read(root, &mut self.project.problems);
        self.project.name = settings.get_string("name").cloned().unwrap_or_default();
        self.project.is_template = settings.get("template").is_some() || self.project.name.contains("${PROJECT}");
        self.stacks(path, &locate::stack_folder(Some(&settings), folder));
        if let Some(compiler) = settings.get("runtime").and_then(|runtime| runtime.get("options")?.entry("compiler")) {
            self.project.problems.push(LoadProblem::Compiler(compiler.key.span));
            return Some(());
        }
        let Some(program_path) = program_path else {
            self.refuse(
                root.entry("main").map_or(root.span, blame),
                Area::Project,
                "`main`",
                "a folder that holds `Main.yaml`",
            );
            return Some(());
        };
        let files = self.files;
        let packages =
            Packages::read(Some(&settings), folder, &program_folder, files, &mut |folder| self.plugin(folder));
        let (program_file, program) = self.open(&program_path);
        let mut lowering = Lowering::new(&mut self.project.problems, self.project.name.clone());
        lowering.project_config(&settings, (program_file == file).then_some(root));
        if program_file != file {
            lowering.beside_program(root, files::relative(&program_path, folder));
        }
        if let Some(root) = program.root().filter(|program| program_file != file || program.mapping().is_some()) {
            lowering.program(root, program_file != file);
        }
        let mut template = Template {
            file: program_file,
            project: self.project.name.clone(),
            folder: program_folder,
            packages: Arc::new(packages),
            declarations: lowering.declarations,
            ..Template::default()
        };
        graph::link(&mut template, &self.project.stacks, &mut self.project.problems);
        self.project.program = Some(Arc::new(template));
        Some(())
    }

    fn stacks(&mut self, manifest: &Path, folder: &Path) {
        for (file_name, _) in self.files.list(folder).iter() {
            let path = folder.join(file_name);
            if let Some(name) = locate::stack_name(file_name).filter(|_| path.extension() == manifest.extension()) {
                let (file, source) = self.open(&path);
                let stack = Stack::read(name, file, &source, &self.project.name, &mut self.project.problems);
                self.project.stacks.push(stack);
            }
        }
    }

    /// Loads the YAML components in `folder`, once, and gives their package's name and place.
    fn plugin(&mut self, folder: &Path) -> Option<(String, usize)> {
        let real = self.files.real_path(folder);
        let is_loaded = |plugin: &Plugin| {
            plugin.folder == folder || (real.is_some() && self.files.real_path(&plugin.folder) == real)
        };
        if let Some(place) = self.project.plugins.iter().position(is_loaded) {
            return Some((self.project.plugins[place].name.to_string(), place));
        }
        let path = Some(folder.join(PLUGIN_FILE)).filter(|path| self.files.is_file(path))?;
        let peek = Source::new(&path, self.files.read(&path), FileId::default(), self.cache);
        if !peek.root().and_then(manifest::runtime).map_or(!peek.is_sound(), manifest::means_yaml) {
            return None;
        }
        let (file, own) = self.open(&path);
        let mut sources = vec![(file, own.clone())];
        for (name, _) in
            self.files.list(folder).iter().filter(|(name, _)| name.ends_with(".yaml") && !name.starts_with("Pulumi"))
        {
            let path = folder.join(name);
            if self.files.read(&path).is_ok_and(|bytes| memchr::memmem::find(&bytes, b"components").is_some()) {
                sources.push(self.open(&path));
            }
        }
        let name = sources.iter().find_map(|(_, source)| source.root()?.get_string("name")).cloned();
        if name.is_none() && own.is_sound() {
            self.refuse(Span::new(file, 0..0), Area::Project, "the plugin", "given a `name`");
        }
        let (name, place) = (name.unwrap_or_default(), self.project.plugins.len());
        self.project.plugins.push(Plugin { name: name.clone(), folder: folder.to_owned(), components: Vec::new() });
        let files = self.files;
        let packages = Arc::new(Packages::read(own.root(), folder, folder, files, &mut |folder| self.plugin(folder)));
        for (file, source) in &sources {
            let mut lowering = Lowering::new(&mut self.project.problems, name.clone());
            for entry in source.root().map(|root| lowering.plugin_file(root)).unwrap_or_default() {
                let template = Template {
                    file: *file,
                    folder: folder.to_owned(),
                    packages: packages.clone(),
                    ..Template::default()
                };
                self.component(entry, template, place);
            }
        }
        Some((name.to_string(), place))
    }

    fn component(&mut self, entry: &Entry, mut template: Template, plugin: usize) {
        let (name, plugin) = (literal(&entry.key), &mut self.project.plugins[plugin]);
        if let Some(first) =
            plugin.components.iter().filter_map(|other| other.component.as_ref()).find(|other| other.text == name.text)
        {
            self.project
                .problems
                .push(LoadProblem::DuplicateName { first: Some((first.span, "component")), later: name });
            return;
        }
        let mut lowering = Lowering::new(&mut self.project.problems, plugin.name.clone());
        let fields = lowering.record(entry, &language::COMPONENT, Area::Structure);
        lowering.sections(&fields, true);
        template.declarations = lowering.declarations;
        (template.component, template.description) = (Some(name), entry.value.get_string("description").cloned());
        graph::link(&mut template, &[], &mut self.project.problems);
        plugin.components.push(Arc::new(template));
    }
}

impl Lowering<'_> {
    fn top_level<'n>(&mut self, root: &'n Node) -> Fields<'n> {
        if !matches!(root.kind, NodeKind::Map(_) | NodeKind::Broken) {
            let span = Span { end: root.span.start, ..root.span };
            self.problems.push(LoadProblem::Shape {
                span,
                area: Area::Structure,
                subject: "this file".into(),
                expected: "a mapping of sections",
            });
        }
        let entries = self.usable_entries(root);
        self.fields(entries, &TOP_LEVEL)
    }

    fn misplaced(&mut self, entry: &Entry, expected: &'static str) {
        self.problems.push(LoadProblem::Shape {
            span: entry.key.span,
            area: Area::Structure,
            subject: format!("`{}`", entry.name()),
            expected,
        });
    }

    /// Declares the keys that the CLI reads. `program` is the same file's own tree, if the runtime reads it too.
    fn project_config(&mut self, settings: &Node, program: Option<&Node>) {
        for entry in settings.get("config").map_or(&[][..], Node::entries) {
            let key = self.project_config_key(entry);
            self.declare(entry, Body::Config(Box::new(key)));
        }
        // The runtime parses the section, and can refuse it, though it never evaluates it.
        if let Some(section) = program.and_then(|root| root.entry("config")) {
            for entry in self.mapping(section, Area::Structure) {
                self.expr(entry.value.get("default").or(entry.value.get("value")).unwrap_or(&entry.value));
            }
            (self.references, self.invokes, self.calls) = Default::default();
        }
    }

    fn beside_program(&mut self, manifest: &Node, program: String) {
        for entry in manifest.entries() {
            if TOP_LEVEL.find(entry.name()).is_none() {
                self.problems.push(LoadProblem::UnknownField { field: literal(&entry.key), record: &TOP_LEVEL });
            } else if manifest::PROGRAM_SECTIONS.contains(&entry.name()) && !entry.value.entries().is_empty() {
                self.problems
                    .push(LoadProblem::IgnoredSection { section: literal(&entry.key), program: program.clone() });
            }
        }
    }

    fn program(&mut self, root: &Node, has_own_file: bool) {
        let fields = self.top_level(root);
        for &(word, entry) in &fields {
            match word.name {
                "components" if entry.value.entries().is_empty() => {}
                "components" | "namespace" => {
                    self.misplaced(entry, "in a plugin's `PulumiPlugin.yaml`, not in a program")
                }
                "description"
                    if entry.value.string().is_some_and(|text| manifest::without_placeholders(text).contains("${")) =>
                {
                    self.literal_string(entry, Area::Structure);
                    self.references.clear();
                }
                "description" if entry.value.is_null() => {
                    self.misshapen(entry, Area::Structure, "a string, or left out")
                }
                _ => {}
            }
        }
        // The CLI minds case, so only the runtime sees `Config`.
        self.sections(&fields, has_own_file || root.get("config").is_none());
    }

    /// The components that a file of a plugin declares.
    fn plugin_file<'n>(&mut self, root: &'n Node) -> Vec<&'n Entry> {
        let mut components = Vec::new();
        for (word, entry) in self.top_level(root) {
            match word.name {
                "components" => components = self.mapping(entry, Area::Structure),
                "config" | "configuration" | "variables" | "resources" | "outputs"
                    if !entry.value.entries().is_empty() =>
                {
                    self.misplaced(entry, "inside a component, under `components`");
                }
                _ => {}
            }
        }
        components
    }
}
