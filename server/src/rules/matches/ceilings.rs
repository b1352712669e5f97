//! Quantities that must not exceed those of the same name beside them.

use super::parts::Part;
use super::scopes::Known;
use crate::knowledge::matching::{CEILINGS, Ceiling};
use crate::rules::{Context, Report};

pub fn check(context: &Context, report: &mut Report, resource: &Known) {
    for ceiling in CEILINGS {
        for holder in resource.holders(ceiling.places, ceiling.holders) {
            check_holder(context, report, holder, ceiling);
        }
    }
}

fn check_holder(context: &Context, report: &mut Report, holder: Part, ceiling: &Ceiling) {
    // Scaling rounds, so that `100m` may differ from `0.1`.
    const TOLERANCE: f64 = 1.0 + 1e-12;
    let Some(uppers) = holder.first(ceiling.upper) else { return };

    for lower in holder.find(&[&format!("{}.#", ceiling.lower)]).parts {
        if let Some(name) = lower.name()
            && let Some(upper) = uppers.child(&name)
            && let Some(least) = lower.text().and_then(|text| quantity(&text))
            && let Some(most) = upper.text().and_then(|text| quantity(&text))
            && least > most * TOLERANCE
        {
            let limit = context.quote(upper.value).map(|text| format!(" ({text})")).unwrap_or_default();
            lower
                .report(report, format!("`{}.{name}` is above `{}.{name}`{limit}", ceiling.lower, ceiling.upper))
                .related(upper.origin(), "the limit is set here")
                .caused_by(upper.value)
                .help("lower the one, or raise the other");
        }
    }
}

fn quantity(text: &str) -> Option<f64> {
    const PREFIXES: [&str; 6] = ["K", "M", "G", "T", "P", "E"];
    let digits = text.trim_end_matches(|found: char| found.is_ascii_alphabetic());
    let power = |prefix: &str| Some(PREFIXES.iter().position(|known| *known == prefix)? as i32 + 1);

    let suffix = &text[digits.len()..];
    let scale = match (suffix, suffix.strip_suffix('i')) {
        (_, Some(prefix)) => 1024_f64.powi(power(prefix)?),
        ("", _) => 1.0,
        ("m", _) => 1e-3,
        ("k", _) => 1e3,
        ("K", _) => return None,
        _ => 1000_f64.powi(power(suffix)?),
    };
    Some(digits.parse::<f64>().ok()? * scale)
}

#[cfg(test)]
mod tests {
    use super::quantity;

    #[test]
    fn suffixes_scale_a_quantity() {
        assert_eq!(["500m", "2", "1k", "1Ki", "2M", "1e3"].map(quantity), [0.5, 2.0, 1e3, 1024.0, 2e6, 1e3].map(Some));
        assert_eq!(["1MB", "1K", "1i", "Gi", ""].map(quantity), [None; 5]);
    }
}
