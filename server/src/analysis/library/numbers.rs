//! Functions on numbers.

use super::Stop::{Fails, NotComputed};
use super::{Answer, Arguments, within_limit};
use crate::analysis::go;
use crate::analysis::value::VALUE_WEIGHT;

/// Up to here a float holds every whole number.
const LARGEST_EXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

pub fn call(name: &str, arguments: &Arguments) -> Answer {
    let input = || arguments.number("input");
    let all = || arguments.numbers("input").map(Vec::into_iter);
    let number = match name {
        "abs" => input()?.abs(),
        "ceil" => input()?.ceil(),
        "floor" => input()?.floor(),
        "signum" if input()? == 0.0 => 0.0,
        "signum" => input()?.signum(),
        "sum" => all()?.sum(),
        "max" => all()?.reduce(f64::max).ok_or(Fails("its list is empty"))?,
        "min" => all()?.reduce(f64::min).ok_or(Fails("its list is empty"))?,
        "pow" => power(arguments.number("base")?, arguments.number("exponent")?)?,
        "log" => logarithm(input()?, arguments.number("base")?)?,
        "parseint" => parse_integer(arguments.text("input")?, arguments.integer_or("base", 10)?)?,
        "range" => return range(arguments),
        _ => return Err(NotComputed),
    };
    go::json_number(number).ok_or(NotComputed)
}

/// Only where nothing is rounded, since Go rounds in its own way.
fn power(base: f64, exponent: f64) -> Answer<f64> {
    let result = base.powf(exponent);
    let is_exact = base.fract() == 0.0 && exponent.fract() == 0.0 && exponent >= 0.0 && result.abs() <= LARGEST_EXACT;
    if is_exact { Ok(result) } else { Err(NotComputed) }
}

/// Only whole answers in the usual bases, since Go rounds in its own way.
fn logarithm(number: f64, base: f64) -> Answer<f64> {
    let result = number.ln() / base.ln();
    if [2.0, 10.0, 16.0].contains(&base) && power(base, result)? == number { Ok(result) } else { Err(NotComputed) }
}

fn parse_integer(text: &str, base: i64) -> Answer<f64> {
    if !(2..=36).contains(&base) {
        return Err(Fails("`base` must be from 2 to 36"));
    }
    Ok(i64::from_str_radix(text, base as u32).map_err(|_| Fails("its input is not an integer"))? as f64)
}

fn range(arguments: &Arguments) -> Answer {
    let start = arguments.number_or("start", 0.0)?;
    let distance = arguments.number("limit")? - start;
    let mut step = arguments.number_or("step", 0.0)?;
    if step == 0.0 {
        step = distance.signum();
    }

    // A step that leads away from the limit gives no items.
    let length = (distance / step).ceil() as usize;
    within_limit(length.saturating_mul(VALUE_WEIGHT))?;
    (0..length).map(|index| go::json_number(start + index as f64 * step).ok_or(NotComputed)).collect()
}
