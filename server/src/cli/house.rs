//! House rules on the command line. Their names are known only once the settings have been read.

use std::path::Path;

use anyhow::{Error, Result, anyhow};

use super::output::without_escapes;
use super::terminal;
use crate::base::names;
use crate::base::wording::printable;
use crate::diagnostics::house::{HOUSE, HouseRule, is_house_name};
use crate::files::{self, Disk};
use crate::workspace::settings::Settings;
use crate::workspace::{self, Workspace};

/// An error for each of `asked` that names a house rule which no settings of the run declare.
pub fn unknown_names<'a>(asked: impl Iterator<Item = &'a String>, workspace: &Workspace) -> Vec<Error> {
    let surroundings = workspace.all_surroundings();
    let settings: Vec<&Settings> = surroundings.iter().map(|each| &each.settings).collect();
    if settings.is_empty() {
        return Vec::new();
    }

    let is_declared = |name: &str| settings.iter().any(|each| each.house_rules.declares(name));
    asked.filter(|name| is_house_name(name) && !is_declared(name)).map(|name| no_such_rule(name, &settings)).collect()
}

/// `pulint explain` for a house rule, or for `house`. The settings are those that apply in `folder`, else below it.
pub fn explain(name: &str, folder: &Path) -> Result<String> {
    let mut all = vec![workspace::settings_around(folder, &Disk)?];
    if all[0].house_rules.names().all(|own| own != name && name != HOUSE) {
        for manifest in workspace::manifests_below(folder, &mut Vec::new()) {
            all.extend(workspace::settings_around(files::parent(&manifest), &Disk).ok());
        }
    }

    let mut sections = Vec::new();
    for settings in &all {
        let rules = settings.house_rules.usable.iter().filter(|each| name == HOUSE || each.rule.name == name);
        sections.extend(rules.map(|rule| section(rule, settings, folder)));
    }
    sections.sort();
    sections.dedup();

    if !sections.is_empty() {
        Ok(sections.join("\n"))
    } else if all.iter().any(|settings| settings.house_rules.has_faulty(name)) {
        Err(anyhow!("`{name}` has a fault in the settings; `pulint check` shows it"))
    } else if name == HOUSE {
        Err(anyhow!("the settings here have no `house-rules`"))
    } else {
        Err(no_such_rule(name, &all.iter().collect::<Vec<_>>()))
    }
}

fn section(house_rule: &HouseRule, settings: &Settings, folder: &Path) -> String {
    let HouseRule { rule, span, .. } = house_rule;
    let source = settings.sources.get(span.file);
    let place = format!("{}:{}", files::relative(&source.path, folder), source.position(span.start).line);
    let start = source.line_at(span.start).start;
    let written = without_escapes(source.text[start..(span.end as usize).max(start)].trim_end());

    let title = format!("{} ({})", terminal::bold(rule.name), rule.severity);
    format!("{title}\n\n{}\n\nIt is declared at {}:\n\n{written}\n", printable(rule.docs), printable(&place))
}

fn no_such_rule(name: &str, settings: &[&Settings]) -> Error {
    match names::related(name, settings.iter().flat_map(|each| each.house_rules.names())) {
        Some(near) => anyhow!("there is no rule `{name}`; did you mean `{near}`?"),
        None => anyhow!("there is no rule `{name}` among the settings' `house-rules`"),
    }
}
