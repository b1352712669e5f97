//! What assets and archives hold. The engine compares that, and not their paths.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use sha2::{Digest, Sha256};

use crate::analysis::Inputs;
use crate::files::{self, Confined, FileKind};
use crate::plan::diff::node::Contents;
use crate::program::language::Builtin;

pub struct ContentsReader<'a> {
    inputs: Inputs<'a>,
    by_path: HashMap<String, Arc<Contents>>,
    secret_paths: HashSet<String>,
}

impl<'a> ContentsReader<'a> {
    pub fn new(inputs: Inputs<'a>) -> Self {
        Self { inputs, by_path: HashMap::default(), secret_paths: HashSet::default() }
    }

    pub fn of(&mut self, builtin: Builtin, argument: &str) -> Option<Arc<Contents>> {
        match builtin {
            Builtin::StringAsset => Some(Arc::new(Contents::of_bytes(argument.as_bytes()))),
            Builtin::FileAsset | Builtin::FileArchive if !argument.is_empty() => {
                if !self.by_path.contains_key(argument) {
                    self.by_path.insert(argument.to_owned(), Arc::new(self.read(argument)?));
                }
                self.by_path.get(argument).cloned()
            }
            _ => None,
        }
    }

    /// The path may hold a secret, and a digest could give a short one away.
    pub fn keep_secret(&mut self, path: &str) {
        self.secret_paths.insert(path.to_owned());
    }

    /// Those of all that was read, but for secrets.
    pub fn digests(&self) -> BTreeMap<String, String> {
        let public = self.by_path.iter().filter(|(path, _)| !self.secret_paths.contains(*path));
        public.filter_map(|(path, contents)| Some((path.clone(), contents.digest()?.to_owned()))).collect()
    }

    fn read(&self, written: &str) -> Option<Contents> {
        let Inputs { project, files, .. } = self.inputs;
        let folder = &project.program.as_ref()?.folder;
        let path = files::normalize(&folder.join(written));
        let confined = Confined::around(files::parent(&project.manifest), files).with_named_folder(folder);

        let contents = match files.kind(&path) {
            None => return Some(Contents::Unseen("it is not there".into())),
            Some(FileKind::File) => confined.read_below_top(&path).map(|bytes| Contents::of_bytes(&bytes)),
            Some(FileKind::Folder) => self.read_folder(&path, &confined),
        };
        Some(match contents {
            Ok(Contents::Hashed { digest, files: below, .. }) => {
                let is_untracked = files.is_git_ignored(&project.root, &path);
                Contents::Hashed { digest, files: below, is_untracked }
            }
            Ok(unseen) => unseen,
            Err(cause) => Contents::Unseen(cause.to_string()),
        })
    }

    fn read_folder(&self, top: &Path, confined: &Confined) -> io::Result<Contents> {
        let mut digests = BTreeMap::new();
        let mut pending = vec![(top.to_owned(), String::new())];
        while let Some((folder, prefix)) = pending.pop() {
            for (name, kind) in self.inputs.files.try_list(&folder)?.iter() {
                let path = folder.join(name);
                match kind {
                    // The engine leaves out its own bookkeeping, and links to folders. Git's is in no revision.
                    _ if name == ".pulumi" || name == ".git" => {}
                    FileKind::Folder => pending.push((path, format!("{prefix}{name}/"))),
                    FileKind::File if !self.inputs.files.is_file(&path) => {}
                    FileKind::File => {
                        digests.insert(format!("{prefix}{name}"), sha256(&confined.read_below_top(&path)?));
                    }
                }
            }
        }

        let listing: String = digests.iter().map(|(name, digest)| format!("{digest} {name}\0")).collect();
        Ok(Contents::Hashed { digest: sha256(listing.as_bytes()), files: digests, is_untracked: false })
    }
}

impl Contents {
    pub fn of_bytes(bytes: &[u8]) -> Self {
        Self::with_digest(sha256(bytes))
    }

    pub fn with_digest(digest: String) -> Self {
        Self::Hashed { digest, files: BTreeMap::new(), is_untracked: false }
    }

    pub fn digest(&self) -> Option<&str> {
        if let Self::Hashed { digest, .. } = self { Some(digest) } else { None }
    }
}

fn sha256(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}
