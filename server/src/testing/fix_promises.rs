//! What fixing promises, asserted by other means than the fix loop's own: serde_yaml, and counting.

use serde_yaml::Value as Yaml;

use crate::diagnostics::{Safety, Severity};
use crate::driver::check::Checked;
use crate::driver::fix::{self, Change, Recheck};
use crate::files::Files;
use crate::syntax::edit;

/// Fixes the project in `files` safely, then unsafely, and panics if either breaks a promise.
pub fn assert_fixes_keep_their_promises(files: &dyn Files, check: Recheck) {
    for allowed in [Safety::Safe, Safety::Unsafe] {
        let Some(before) = check(files) else { return };
        assert_edits_fit(&before);
        let errors_before = errors(&before);

        let fixed = fix::fix(before, allowed, files, check);
        for change in &fixed.changes {
            assert_parses_with_its_comments(change, &fixed.checked);
            if allowed == Safety::Safe {
                assert_only_scalars_differ(change);
            }
        }
        if allowed == Safety::Safe {
            assert_no_more(errors(&fixed.checked), errors_before);
        }
    }
}

/// Editors and scripts apply a fix as it is.
fn assert_edits_fit(checked: &Checked) {
    for fix in checked.verdict.diagnostics.iter().filter_map(|each| each.finding.fix.as_ref()) {
        let text = &checked.project.sources.get(fix.edits[0].span.file).text;
        assert!(edit::apply(text, &fix.edits).is_some(), "{fix:?} does not fit {text:?}");
    }
}

fn assert_parses_with_its_comments(change: &Change, fixed: &Checked) {
    let before = &change.before;
    assert!(before.trouble.is_none(), "what is not text was rewritten: {:?}", before.text);

    let sources = &fixed.project.sources;
    let after = sources.find(&before.path).map(|file| sources.get(file));
    assert!(after.is_none_or(|after| after.is_sound()), "{:?} became {:?}", before.text, change.text);

    for comment in &before.document.comments {
        assert!(change.text.contains(&before.text[comment.range()]), "{:?} became {:?}", before.text, change.text);
    }
}

fn assert_only_scalars_differ(Change { before, text, count }: &Change) {
    let endings = |text: &str| text.matches(['\n', '\r']).collect::<String>();
    assert_eq!(endings(&before.text), endings(text));

    let (Ok(old), Ok(new)) = (serde_yaml::from_str(&before.text), serde_yaml::from_str(text)) else { return };
    let changed = changed_scalars(&old, &new);
    // An alias repeats the change to its anchor.
    let may_repeat = before.text.contains('*');
    assert!(changed.is_some_and(|changed| may_repeat || changed <= *count), "{:?} became {text:?}", before.text);
}

/// `None` if the two have not the same shape.
fn changed_scalars(old: &Yaml, new: &Yaml) -> Option<usize> {
    match (old, new) {
        (Yaml::Sequence(old), Yaml::Sequence(new)) if old.len() == new.len() => {
            old.iter().zip(new).map(|(old, new)| changed_scalars(old, new)).sum()
        }
        (Yaml::Mapping(old), Yaml::Mapping(new)) if old.len() == new.len() => {
            let pairs = old.keys().zip(new.keys()).chain(old.values().zip(new.values()));
            pairs.map(|(old, new)| changed_scalars(old, new)).sum()
        }
        (Yaml::Tagged(old), Yaml::Tagged(new)) if old.tag == new.tag => changed_scalars(&old.value, &new.value),
        (Yaml::Sequence(_) | Yaml::Mapping(_), _) | (_, Yaml::Sequence(_) | Yaml::Mapping(_)) => None,
        _ => Some(usize::from(old != new)),
    }
}

/// The rule of each error.
fn errors(checked: &Checked) -> Vec<&'static str> {
    let findings = checked.verdict.diagnostics.iter().map(|each| &each.finding);
    findings.filter(|finding| finding.severity == Severity::Error).map(|finding| finding.rule.name).collect()
}

fn assert_no_more(after: Vec<&str>, mut before: Vec<&str>) {
    for rule in after {
        let place = before.iter().position(|earlier| *earlier == rule);
        before.swap_remove(place.unwrap_or_else(|| panic!("safe fixes brought an error of `{rule}`")));
    }
}
