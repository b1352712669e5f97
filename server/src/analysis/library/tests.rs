use serde_json::{Value as Json, json};

use super::{Stop, call};

/// Each row is a function, its arguments, and the result that the provider gives.
#[test]
fn answers_as_the_provider_does() {
    let rows = json!([
        ["std:format", {"input": "%s-%03d%% %v", "args": ["a", -7, [1, "b"]]}, "a--07% [1,\"b\"]"],
        ["std:format", {"input": "%05.1f|%-3s|%x", "args": [1.5, "é", 255]}, "001.5|é  |ff"],
        ["std:formatlist", {"input": "%s-%s", "args": [["a", "b"], "c"]}, ["a-c", "b-c"]],
        ["std:cidrsubnet", {"input": "10.0.0.0/16", "newbits": 8, "netnum": 2}, "10.0.2.0/24"],
        ["std:cidrsubnet", {"input": "fd00:1:2:300::/56", "newbits": 8, "netnum": 17}, "fd00:1:2:311::/64"],
        ["std:cidrsubnets", {"input": "10.1.0.0/16", "newbits": [4, 8, 4]}, ["10.1.0.0/20", "10.1.16.0/24", "10.1.32.0/20"]],
        ["std:cidrhost", {"input": "10.0.0.9/24", "host": -2}, "10.0.0.254"],
        ["std:element", {"input": [1, 2, 3], "index": -1}, 3],
        ["std:chunklist", {"input": [1, 2, 3], "size": 2}, [[1, 2], [3]]],
        ["std:merge", {"input": [{"a": 1, "b": 1}, {"a": null, "b": 2}]}, {"a": 1, "b": 2}],
        ["std:transpose", {"input": {"b": ["2"], "a": ["1", "2"]}}, {"1": ["a"], "2": ["a", "b"]}],
        ["std:coalesce", {"input": ["", null, 7]}, "7"],
        ["std:setintersection", {"input": [["a", "b"], ["b", "c"]]}, ["b"]],
        ["std:toset", {"input": [1, 2, 1]}, ["1", "2"]],
        ["std:tobool", {"input": "T"}, true],
        ["std:substr", {"input": "héllo", "offset": 1, "length": 3}, "éll"],
        ["std:title", {"input": "my-aPP x2y 2x"}, "My-App X2y 2X"],
        ["std:indent", {"input": "a\nb", "spaces": 2}, "a\n  b"],
        ["std:dirname", {"input": "a//b/../c/d"}, "a/c"],
        ["std:md5", {"input": "a"}, "0cc175b9c0f1b6a831c399e269772661"],
        ["std:urlencode", {"input": "a b/é~*"}, "a+b%2F%C3%A9~%2A"],
        ["std:csvdecode", {"input": "a, b\n1 ,2"}, [{"a": "1", "b": "2"}]],
        ["std:parseint", {"input": "ff", "base": 16}, 255],
        ["std:pow", {"base": 2, "exponent": 10}, 1024],
        ["std:range", {"limit": -3}, [0, -1, -2]],
        ["std:timeadd", {"timestamp": "2020-02-28T23:30:00+02:00", "duration": "1.5h"}, "2020-02-29T01:00:00+02:00"],
        ["std:timecmp", {"timestampa": "2021-01-01T00:00:00Z", "timestampb": "2020-01-01T00:00:00Z"}, 0],
        ["std:regex", {"pattern": r"(?P<n>\d+)-(?P<w>\w+)", "string": "a 12-cd"}, {"n": "12", "w": "cd"}],
        ["std:regex", {"pattern": "z", "string": "a"}, []],
        ["std:regexall", {"pattern": "(a)|(b)", "string": "ab"}, [["a", ""], ["", "b"]]],
        ["std:replace", {"text": "ab", "search": "/(a)/", "replace": "${1}x $1x $$ ${a b}"}, "ax  $ ${a b}b"],
        ["str:regexp:split", {"string": "a, b,c", "on": ", *", "count": 2}, ["a", "b,c"]],
        ["str:trimsuffix", {"string": "a.b", "suffix": ".b"}, "a"],
    ]);
    for row in rows.as_array().unwrap() {
        assert_eq!(answer(row), Ok(json!({"result": row[2]})), "{row}");
    }
}

#[test]
fn fails_where_the_provider_does() {
    let rows = json!([
        ["std:cidrhost", {"input": "10.0.0.0/30", "host": 4}],
        ["std:cidrnetmask", {"input": "010.0.0.0/8"}],
        ["std:cidrsubnets", {"input": "10.0.0.0/8", "newbits": [1, 2, 1]}],
        ["std:csvdecode", {"input": "a,b\n1,2\n"}],
        ["std:distinct", {"input": [{"a": 1}]}],
        ["std:index", {"input": [1], "element": "1"}],
        ["std:max", {"input": []}],
        ["std:regex", {"pattern": "a(?=b)", "string": "ab"}],
        ["std:regex", {"pattern": r"(a)\1", "string": "aa"}],
        ["std:timeadd", {"timestamp": "2020-01-01T00:00:00Z", "duration": "1d"}],
        ["std:tobool", {"input": "yes"}],
    ]);
    for row in rows.as_array().unwrap() {
        assert!(matches!(answer(row), Err(Stop::Fails(_))), "{row}");
    }
}

#[test]
fn gives_no_answer_that_it_is_not_sure_of() {
    let rows = json!([
        ["std:uuid", {}],
        ["std:upper", {"input": null}],
        ["std:format", {"input": "%[1]s", "args": ["a"]}],
        ["std:setintersection", {"input": [["a", "b"], ["a", "b"]]}],
        ["std:regex", {"pattern": r"\w+", "string": "é"}],
        ["std:regex", {"pattern": "[a&&b]", "string": "a"}],
        ["std:regex", {"pattern": "[[]", "string": "["}],
        ["std:regex", {"pattern": "{a}", "string": "{a}"}],
        ["std:regex", {"pattern": r"\12", "string": "\n"}],
    ]);
    for row in rows.as_array().unwrap() {
        assert_eq!(answer(row), Err(Stop::NotComputed), "{row}");
    }
}

#[test]
fn builds_nothing_past_the_limit() {
    let rows = json!([
        ["std:range", {"limit": 1e9}],
        ["std:indent", {"input": "\n", "spaces": 1e12}],
        ["std:replace", {"text": "a".repeat(10_000), "search": "/a+/", "replace": "$0".repeat(100_000)}],
    ]);
    for row in rows.as_array().unwrap() {
        assert_eq!(answer(row), Err(Stop::TooLarge), "{}", row[0]);
    }
}

fn answer(row: &Json) -> Result<Json, Stop> {
    call(row[0].as_str().unwrap(), row[1].clone(), None)
}
