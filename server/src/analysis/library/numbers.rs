//! Functions on numbers.

use serde_json::Value as Json;

use super::Stop::{Fails, NotComputed};
use super::{Answer, Arguments, within_limit};
use crate::analysis::go;
use crate::analysis::value::VALUE_WEIGHT;

pub fn call(name: &str, arguments: &Arguments) -> Answer {
    let all = || arguments.each("input", Json::as_f64).map(Vec::into_iter);
    let number = match name {
        "abs" => arguments.number("input")?.abs(),
        "ceil" => arguments.number("input")?.ceil(),
        "floor" => arguments.number("input")?.floor(),
        "sum" => all()?.sum(),
        "max" => all()?.reduce(f64::max).ok_or(NotComputed)?,
        "min" => all()?.reduce(f64::min).ok_or(NotComputed)?,
        "tonumber" => match arguments.text("input") {
            Ok(text) => go::parse_float(text).ok_or(Fails("its input is not a number"))?,
            Err(_) => arguments.number("input")?,
        },
        "parseint" => {
            let base =
                Some(arguments.integer_or("base", 10)?).filter(|base| (2..=36).contains(base)).ok_or(NotComputed)?;
            i64::from_str_radix(arguments.text("input")?, base as u32)
                .map_err(|_| Fails("its input is not an integer"))? as f64
        }
        "range" => {
            let (start, limit) = (arguments.integer_or("start", 0)?, arguments.integer("limit")?);
            let step =
                Some(arguments.integer_or("step", 1)?).filter(|&step| step > 0 && start <= limit).ok_or(NotComputed)?;
            within_limit(((limit.abs_diff(start) / step as u64) as usize).saturating_mul(VALUE_WEIGHT))?;
            return Ok((start..limit).step_by(step as usize).collect());
        }
        _ => return Err(NotComputed),
    };
    go::json_number(number).ok_or(NotComputed)
}
