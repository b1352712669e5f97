//! The resources that each resource reads or names, directly or through variables.

use std::collections::BTreeSet;
use std::mem;
use std::rc::Rc;

use crate::analysis::Run;
use crate::program::Body;

/// By declaration, and as declarations. Only a resource's set is to be read.
pub fn of_resources(run: &Run) -> Vec<Rc<BTreeSet<usize>>> {
    let declarations = &run.template.declarations;
    let order = run.template.order.iter().filter(|&&index| !matches!(declarations[index].body, Body::Output(_)));

    let mut readers_left = vec![0; declarations.len()];
    for &other in order.clone().flat_map(|&index| &declarations[index].dependencies) {
        readers_left[other] += 1;
    }

    let mut reached: Vec<Rc<BTreeSet<usize>>> = vec![Rc::default(); declarations.len()];
    for &index in order {
        let mut all = Rc::<BTreeSet<usize>>::default();
        for &other in &declarations[index].dependencies {
            if run.instance(other).is_some() {
                Rc::make_mut(&mut all).insert(other);
                continue;
            }

            // A variable's last reader takes its set and adds to it, so that a long chain of them copies nothing.
            readers_left[other] -= 1;
            let mut more =
                if readers_left[other] == 0 { mem::take(&mut reached[other]) } else { reached[other].clone() };
            if more.len() > all.len() {
                mem::swap(&mut all, &mut more);
            }
            if !more.is_empty() {
                Rc::make_mut(&mut all).extend(more.iter());
            }
        }
        reached[index] = all;
    }
    reached
}
