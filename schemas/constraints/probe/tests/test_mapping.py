import unittest

from probe.config import Config, Probe, render
from probe.evidence import culprit, namesakes
from probe.inputs import build_resource
from probe.matching import match_resources, stem
from probe.model import Json
from probe.providers import Provider

from .fake import BLOCK, SCHEMA, TOKEN, thing


class Mapping(unittest.TestCase):
    def test_the_better_name_wins_a_resource(self) -> None:
        pulumi = dict.fromkeys((TOKEN, "p:other/thing:Thing"), SCHEMA["resources"][TOKEN])
        self.assertEqual(match_resources(Provider("p"), pulumi, {"p_m_thing": {"block": BLOCK}}), {TOKEN: "p_m_thing"})

    def test_an_unlike_name_needs_the_hand_list(self) -> None:
        terraform = {"p_xyz": {"block": BLOCK}}
        self.assertEqual(match_resources(Provider("p"), SCHEMA["resources"], terraform), {})

        provider = Provider("p", types={"m:Thing": "xyz"})
        self.assertEqual(match_resources(provider, SCHEMA["resources"], terraform), {TOKEN: "p_xyz"})

    def test_plurals(self) -> None:
        for one, many in [
            ("ip_rule", "ipRules"),
            ("policy", "policies"),
            ("address", "addresses"),
            ("index", "indices"),
        ]:
            self.assertEqual(stem(one), stem(many))

    def test_a_recursive_type_is_explored_once(self) -> None:
        reference = {"rule": {"$ref": "#/types/p:m/Rule:Rule"}}
        schema = {
            "resources": {TOKEN: {"inputProperties": reference}},
            "types": {"p:m/Rule:Rule": {"type": "object", "properties": reference}},
        }
        block: Json = {}
        for _ in range(5):
            block = {"block_types": {"rule": {"nesting_mode": "list", "block": block}}}

        resource = build_resource(Provider("p"), schema, TOKEN, "p_thing", block)
        self.assertEqual([each.path for each in resource.explored()], [("rule",), ("rule", "rule")])

    def test_a_probe_brings_its_blocks_and_escapes_templates(self) -> None:
        config = render(Probe(thing(), {("disk", "kind"): "${x}"}))
        self.assertEqual(config.lines, ["disk {", 'kind = "$${x}"', "}"])

    def test_the_path_or_value_in_an_error_outranks_its_line(self) -> None:
        kind, image = ("disk", "kind"), ("disk", "image")
        config = render(Probe(thing(), {kind: None, image: None}))

        self.assertEqual(culprit(config, "bad disk.0.kind", image), kind)
        self.assertEqual(culprit(config, "bad disk.0.kind", ()), kind)
        self.assertEqual(culprit(config, f"bad {config.sent[kind]}", ("disk",)), kind)
        self.assertIsNone(culprit(config, "bad", ("disk",)))

    def test_a_last_name_fits_only_if_each_namesake_drew_an_error(self) -> None:
        config = Config(sent={("a", "kind"): "x", ("b", "kind"): "x", ("c", "kind"): "X"})
        text = 'expected kind to be one of ["X"], got x '

        self.assertEqual(namesakes(config, text, 2), [("a", "kind"), ("b", "kind")])
        self.assertEqual(namesakes(config, text, 1), [])
