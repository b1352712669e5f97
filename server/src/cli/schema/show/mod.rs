//! `pulint schema show`.

mod page;
mod search;

use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use super::{exact, project_here, request, split_version};
use crate::analysis::Catalog;
use crate::cli::args::SchemaSources;
use crate::cli::{Status, report_troubles, terminal, working_folder};
use crate::files::Disk;
use crate::schema::request::package_of;
use crate::schema::{Lookup, MemberKind, Package, Schemas, token};

pub fn run(argument: &str, sources: &SchemaSources) -> Result<Status> {
    let (written, version) = split_version(argument);
    let (written, path) = split_path(written);
    let is_search = !written.contains(':') && version.is_none() && written.contains(char::is_alphanumeric);
    ensure!(
        is_search || token::is_well_formed(written),
        "`{argument}` is not a token; give one such as `aws:s3:Bucket`"
    );

    let workspace = sources.workspace()?;
    let surroundings = workspace.surroundings(&working_folder()?, &Disk)?;
    let schemas = &surroundings.resolver;
    let project = project_here()?.unwrap_or_default();
    let local: Vec<Arc<Package>> = Catalog::new(&project).own_packages().cloned().collect();

    let text = if is_search {
        search::answer(written, &path, &project, &local, schemas)?
    } else if let Some(package) =
        local.iter().find(|package| version.is_none() && *package.name == *package_of(written))
    {
        describe(written, &path, package, schemas)?
    } else {
        let binding = schemas.obtain(&request(package_of(written), version)?);
        describe(written, &path, exact(&binding)?, schemas)?
    };
    terminal::print(&terminal::wrapped(&text))?;

    report_troubles(&workspace.store, &[]);
    Ok(Status::Clean)
}

/// Splits `TOKEN.FIELD.FIELD`. A token's module may have dots of its own.
fn split_path(written: &str) -> (&str, Vec<&str>) {
    let Some((_, path)) = token::name(written).split_once('.') else { return (written, Vec::new()) };
    (&written[..written.len() - path.len() - 1], path.split('.').filter(|name| !name.is_empty()).collect())
}

fn describe(written: &str, path: &[&str], package: &Arc<Package>, schemas: &dyn Schemas) -> Result<String> {
    let mut damage = None;
    for kind in MemberKind::BOTH {
        match package.member(written, kind) {
            Lookup::Found(member) => return page::of_member(&member, path, package, schemas),
            Lookup::Damaged(cause) => damage = Some(cause),
            Lookup::Missing | Lookup::Omitted => {}
        }
    }
    if let Some(ty) = token::spellings(written).iter().find_map(|spelling| package.named_type(spelling)) {
        return page::of_type(written, &ty, path, package, schemas);
    }
    if let Some(cause) = damage.or_else(|| package.unreadable_types().into_values().next()) {
        bail!("`{written}` cannot be read from the schema of {}: {cause}", package.title());
    }

    match MemberKind::BOTH.into_iter().find_map(|kind| token::nearest(written, package.tokens(kind))) {
        Some(near) => bail!("{} has no `{written}`; did you mean `{}`?", package.title(), token::short(near)),
        None => bail!("{} has no `{written}`", package.title()),
    }
}
