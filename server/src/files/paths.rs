//! Paths, worked out without asking the disk.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

/// Resolves `.` and `..`.
pub fn normalize(path: &Path) -> PathBuf {
    path_clean::clean(path)
}

/// `path` as seen from `base`, with forward slashes. Both are absolute and normal.
pub fn relative(path: &Path, base: &Path) -> String {
    // No relative path leads from one drive to another.
    let Some(way) = pathdiff::diff_paths(path, base).filter(|way| way.is_relative()) else {
        return path.display().to_string();
    };

    let parts: Vec<_> = way.iter().map(OsStr::to_string_lossy).collect();
    if parts.is_empty() { ".".to_owned() } else { parts.join("/") }
}

/// `path`, with the nearest of its ancestors for which `other` gives a path replaced by that.
pub(super) fn rebased(path: &Path, other: impl Fn(&Path) -> Option<PathBuf>) -> Option<PathBuf> {
    path.ancestors().find_map(|above| {
        let mut rebased = other(above)?;
        rebased.extend(path.strip_prefix(above).ok()?);
        Some(rebased)
    })
}

/// Empty if the path has no name, or one that is not Unicode.
pub fn file_name(path: &Path) -> &str {
    path.file_name().and_then(OsStr::to_str).unwrap_or_default()
}

/// A root is its own parent.
pub fn parent(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn absolute_path() -> impl Strategy<Value = PathBuf> {
        let root = if cfg!(windows) { r"C:\" } else { "/" };
        r"((a|b|a b|é|\.|\.\.)/){0,6}".prop_map(move |parts| normalize(&Path::new(root).join(parts)))
    }

    proptest! {
        #[test]
        fn a_relative_path_leads_back_by_the_shortest_way(path in absolute_path(), base in absolute_path()) {
            let way = relative(&path, &base);
            prop_assert_eq!(&normalize(&base.join(&way)), &path);
            prop_assert!(!way.is_empty() && !way.contains('\\') && Path::new(&way).is_relative());
            prop_assert_eq!(way.contains(".."), !path.starts_with(&base));
        }
    }

    #[cfg(windows)]
    #[test]
    fn a_path_on_another_drive_stays_whole() {
        assert_eq!(relative(Path::new(r"D:\a\b"), Path::new(r"C:\a")), r"D:\a\b");
    }
}
