import unittest

from cfn.lines import Schema
from cfn.table import Sections, render, sections

QUEUE = "aws-native:sqs:Queue"
TAG = "aws-native:index:Tag"
STRING: Schema = {"type": "string"}
A_TAG: Schema = {"$ref": f"#/types/{TAG}"}


def table(schema: Schema, inputs: Schema) -> Sections:
    types = {TAG: {"properties": {"key": STRING, "value": STRING, "parent": A_TAG}}}
    return sections({"resources": {QUEUE: {"inputProperties": inputs}}, "types": types}, {"AWS::SQS::Queue": schema})


class TableTest(unittest.TestCase):
    def test_bounds_go_under_pulumi_s_names(self) -> None:
        properties = {
            "TTL": {"minimum": 0, "maximum": 2**31 - 1},
            "IDs": {"minItems": 1, "maxItems": 5, "items": {"minLength": 3}},
            "Unmatched": {"maxLength": 9},
        }
        inputs = {"ttl": {"type": "integer"}, "ids": {"type": "array", "items": STRING}}

        expected = {"ttl range [0, null]", "ids items [null, 5]", "ids length [3, null]"}
        self.assertEqual(table({"properties": properties}, inputs), {QUEUE: expected})

    def test_only_enums_that_pulumi_lacks_are_kept(self) -> None:
        properties = {"Days": {"enum": [3, 1]}, "Mode": {"enum": ["A"]}}
        inputs = {"days": {"type": "integer"}, "mode": {"$ref": "#/types/aws-native:sqs:Mode"}}

        self.assertEqual(table({"properties": properties}, inputs), {QUEUE: {'days enum-any-case ["1", "3"]'}})

    def test_a_shared_type_keeps_what_holds_everywhere(self) -> None:
        properties = {
            "A": {"properties": {"Key": {"maxLength": 128}, "Value": {"maxLength": 255}}},
            "B": {"properties": {"Key": {"maxLength": 128}, "Value": {"maxLength": 256}}},
        }

        self.assertEqual(table({"properties": properties}, {"a": A_TAG, "b": A_TAG}), {TAG: {"key length [null, 128]"}})

    def test_references_are_followed_and_circles_end(self) -> None:
        tag = {"$ref": "#/definitions/Tag"}
        loop = {"$ref": "#/definitions/Loop"}
        definitions = {"Tag": {"properties": {"Key": {"maxLength": 9}, "Parent": tag, "Value": loop}}, "Loop": loop}
        schema = {"properties": {"Tag": tag}, "definitions": definitions}

        self.assertEqual(table(schema, {"tag": A_TAG}), {TAG: {"key length [null, 9]"}})

    def test_groups_never_demand_a_name_or_what_pulumi_lacks(self) -> None:
        schema = {
            "properties": {"A": {}, "B": {}, "QueueName": {}, "Newer": {}},
            "dependentExcluded": {"A": ["QueueName"], "B": ["Newer"]},
            "dependentRequired": {"A": ["B", "QueueName", "Newer"]},
            "requiredXor": ["A", "QueueName"],
            "requiredOr": ["B", "A"],
        }

        expected = {'a conflicts ["queueName"] {"settled": false}', 'a requires ["b"]', '. at-least-one-of ["a", "b"]'}
        self.assertEqual(table(schema, {"a": STRING, "b": STRING, "queueName": STRING}), {QUEUE: expected})

    def test_the_text_is_sorted(self) -> None:
        text = render({"p:B": {"y", "x"}, "p:A": {"z"}}, "cfn-lint 1.0", 1)

        self.assertEqual(text, "source: cfn-lint 1.0\nlicence: MIT-0\nmajor: 1\n\n[p:A]\nz\n\n[p:B]\nx\ny\n")
