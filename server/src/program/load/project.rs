//! Loads a project file, with its stacks and its program.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Loader, OpenFile};
use crate::base::Span;
use crate::files;
use crate::program::locate::{self, MAIN_FILES, PROGRAM_FILES, PROJECT_FILES};
use crate::program::lower::Lowering;
use crate::program::{Area, LoadProblem, SkipReason, Template, graph, manifest};
use crate::syntax::source::Sources;
use crate::syntax::{Entry, Node};

/// Where the parts of a project are.
pub struct ProjectLayout<'a> {
    manifest_path: &'a Path,
    manifest: OpenFile,
    folder: &'a Path,
    program_folder: PathBuf,
    /// `None` if `main` leads to no program.
    program_path: Option<PathBuf>,
}

impl Loader<'_> {
    /// `None` if the project is written in another language.
    pub(super) fn yaml_layout<'p>(&mut self, manifest_path: &'p Path) -> Option<ProjectLayout<'p>> {
        let manifest = self.open(manifest_path);
        let folder = files::parent(manifest_path);
        let program_folder = locate::program_folder(manifest.source.root(), folder, self.files);

        let mut candidates = PROGRAM_FILES.iter().map(|name| program_folder.join(name));
        let mut program_path = candidates.find(|path| self.files.is_file(path));
        if program_path.is_none() && program_folder == folder {
            program_path = Some(manifest_path.to_owned());
        }

        let layout = ProjectLayout { manifest_path, manifest, folder, program_folder, program_path };
        if layout.is_yaml() { Some(layout) } else { None }
    }

    pub(super) fn load_project(&mut self, layout: &ProjectLayout) {
        let source = &layout.manifest.source;
        let Some(root) = source.root() else {
            if layout.manifest.is_sound() {
                self.refuse(layout.manifest.start(), "this empty file", "a project, with `name` and `runtime`");
            }
            return;
        };

        // The input of a templating tool is not YAML yet, so its syntax errors are dropped.
        if let Some(name) = root.get("name")
            && source.text[name.span.range()].contains("{{")
        {
            self.project.sources = Sources::default();
            self.project.sources.add_unparsed(layout.manifest_path, source.text.clone());
            self.project.problems.push(LoadProblem::ForeignTemplate(name.span));
            return;
        }

        let settings = manifest::read(root, &mut self.project.problems);
        self.project.name = settings.get_string("name").cloned().unwrap_or_default();
        self.project.is_template = settings.get("template").is_some() || self.project.name.contains("${PROJECT}");

        // One that the user names is checked, even if Pulumi would take another.
        if locate::project_file_in(layout.folder, self.files).is_some_and(|chosen| chosen == layout.manifest_path) {
            self.skip_alternatives(layout.manifest.start(), layout.folder, &PROJECT_FILES, layout.manifest_path);
        }
        self.load_stacks(&layout.manifest, &settings);
        self.load_program(layout, root, &settings);
    }

    /// Notes the files in `folder` that Pulumi would read if `chosen` were not there.
    fn skip_alternatives(&mut self, span: Span, folder: &Path, names: &[&str], chosen: &Path) {
        for name in names {
            let path = folder.join(name);
            if path == chosen || !self.files.is_present(&path) {
                continue;
            }
            if self.files.is_broken_link(&path) {
                self.skip(span, &path, SkipReason::BrokenLink);
            } else {
                self.skip(span, &path, SkipReason::Superseded(chosen.to_owned()));
            }
        }
    }

    /// `root` is the project file as it is written, and `settings` the part of it that the CLI reads.
    fn load_program(&mut self, layout: &ProjectLayout, root: &Node, settings: &Node) {
        if let Some(compiler) = settings.get("runtime").and_then(|runtime| runtime.get("options")?.entry("compiler")) {
            self.project.problems.push(LoadProblem::Compiler(compiler.key.span));
            return;
        }
        let Some(program_path) = &layout.program_path else {
            let span = root.entry("main").map_or(root.span, Entry::blame);
            self.list(layout.manifest.start(), &layout.program_folder);
            self.refuse(span, "`main`", "a folder that holds `Main.yaml`");
            return;
        };

        self.skip_alternatives(layout.manifest.start(), &layout.program_folder, &MAIN_FILES, program_path);
        let program = self.open(program_path);
        if program.is_skipped {
            return;
        }
        if program.source.root().is_none() && program.is_sound() {
            let expected = "a program, or be removed";
            self.project.problems.push(LoadProblem::shape(
                program.start(),
                Area::Structure,
                "this empty file",
                expected,
            ));
        }
        let packages = self.load_packages(&layout.manifest, Some(settings), &layout.program_folder);

        let mut lowering = Lowering::new(&mut self.project.problems, self.project.name.clone());
        lowering.project_config(settings);
        if program.id == layout.manifest.id {
            lowering.program_in_project_file(root);
        } else {
            lowering.project_file_beside_program(root, &files::relative(program_path, layout.folder));
            if let Some(program_root) = program.source.root() {
                lowering.program_in_own_file(program_root);
            }
        }

        let mut template = Template {
            file: program.id,
            project: self.project.name.clone(),
            folder: layout.program_folder.clone(),
            packages,
            declarations: lowering.finish(),
            ..Template::default()
        };
        graph::link(&mut template, &self.project.stacks, &mut self.project.problems);
        self.project.program = Some(Arc::new(template));
    }
}

impl ProjectLayout<'_> {
    fn is_yaml(&self) -> bool {
        let source = &self.manifest.source;
        let Some(root) = source.root() else { return true };
        if let Some(runtime) = manifest::runtime(root) {
            return manifest::means_yaml(runtime);
        }

        // With no runtime, only a sound project file that shows no sign of a program is left alone.
        let has_sections = manifest::PROGRAM_SECTIONS.iter().any(|section| root.get(section).is_some());
        let has_program_file = self.program_path.as_deref().is_some_and(|path| path != self.manifest_path);
        !source.is_sound() || root.get("name").is_none() || has_sections || has_program_file
    }
}
