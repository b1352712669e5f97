//! Finds near names among many, in time that does not grow with their number.

use std::sync::OnceLock;

use foldhash::HashMap;

use super::names::{self, LONGEST_NAME, squashed_bytes};

/// Up to this many names are simply compared one by one. Among more, only those a single slip away are met.
const FEW: usize = 200;
/// Numbered names share their variants by the dozen.
const TRIED_PER_VARIANT: usize = 8;

pub struct NameIndex<T> {
    names: Vec<T>,
    /// The place of each name, under its squashed form and each [`shortened`] one. Names that are one slip apart share
    /// such a variant. It is made when first needed.
    by_variant: OnceLock<HashMap<Vec<u8>, Vec<usize>>>,
}

impl<T> FromIterator<T> for NameIndex<T> {
    fn from_iter<I: IntoIterator<Item = T>>(names: I) -> Self {
        Self { names: names.into_iter().collect(), by_variant: OnceLock::new() }
    }
}

impl<T: AsRef<str>> NameIndex<T> {
    /// As [`names::nearest`].
    pub fn nearest(&self, written: &str) -> Option<&str> {
        names::nearest(written, self.candidates(written).into_iter().map(T::as_ref))
    }

    /// As [`names::related`].
    pub fn related(&self, written: &str) -> Option<&str> {
        names::related(written, self.candidates(written).into_iter().map(T::as_ref))
    }

    /// The names that are worth comparing with `written`, in the order in which they were given.
    pub fn candidates(&self, written: &str) -> Vec<&T> {
        if self.names.len() <= FEW {
            return self.names.iter().collect();
        }

        let by_variant = self.by_variant.get_or_init(|| self.places_by_variant());
        let whole: Vec<u8> = squashed_bytes(written).collect();
        let groups = shortened(&whole).into_iter().chain([whole]).filter_map(|variant| by_variant.get(&variant));
        let mut places: Vec<usize> = groups.flat_map(|group| group.iter().take(TRIED_PER_VARIANT)).copied().collect();
        places.sort_unstable();
        places.dedup();
        places.into_iter().map(|place| &self.names[place]).collect()
    }

    fn places_by_variant(&self) -> HashMap<Vec<u8>, Vec<usize>> {
        let mut by_variant = HashMap::<_, Vec<_>>::default();
        let wholes: Vec<Vec<u8>> = self.names.iter().map(|name| squashed_bytes(name.as_ref()).collect()).collect();

        // These come first, so that `app10` to `app19` cannot crowd out `app1`.
        for (place, whole) in wholes.iter().enumerate() {
            by_variant.entry(whole.clone()).or_default().push(place);
        }
        for (place, whole) in wholes.iter().enumerate() {
            for variant in shortened(whole) {
                by_variant.entry(variant).or_default().push(place);
            }
        }
        by_variant
    }
}

/// Each form of a name that lacks one byte.
fn shortened(name: &[u8]) -> Vec<Vec<u8>> {
    if name.len() > LONGEST_NAME {
        return Vec::new();
    }
    let mut forms: Vec<Vec<u8>> = (0..name.len()).map(|gap| [&name[..gap], &name[gap + 1..]].concat()).collect();
    forms.dedup();
    forms
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn longer_names_do_not_crowd_out_the_one_that_is_meant() {
        let index: NameIndex<String> = (0..1000).rev().map(|number| format!("subnet{number}")).collect();
        assert_eq!(index.nearest("Subnet_42"), Some("subnet42"));
        assert_eq!(index.nearest("subnett42"), Some("subnet42"));
    }

    proptest! {
        #[test]
        fn a_large_index_finds_a_name_after_one_slip(name in "[a-y]{4,12}", at in 0..3_usize, slip in 0..4) {
            let mut written: Vec<char> = name.chars().collect();
            match slip {
                0 => written[at] = 'z',
                1 => written.insert(at, 'z'),
                2 => written.swap(at, at + 1),
                _ => _ = written.remove(at),
            }
            let written = String::from_iter(written);
            prop_assume!(written != name);

            let others: Vec<String> = (0..FEW).map(|number| number.to_string()).collect();
            let index: NameIndex<&String> = others.iter().chain([&name]).collect();
            prop_assert_eq!(index.nearest(&written), Some(name.as_str()));
        }
    }
}
