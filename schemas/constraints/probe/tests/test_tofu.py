import tempfile
import unittest
from pathlib import Path

from probe.tofu import CRASHES, Diagnostic, Request, Tofu, TofuError

ERROR = Diagnostic(0, "bad", "")


class Scripted(Tofu):
    """Finds one error in each resource, and crashes on any batch that has `p_crash`."""

    batches = 0

    def ask(self, batch: list[Request]) -> dict[str, list[Diagnostic]]:
        self.batches += 1
        crashes = any(each.terraform_name == "p_crash" for each in batch)
        return {each.key: [Diagnostic(-1, CRASHES[0], "") if crashes else ERROR] for each in batch}


class Running(unittest.TestCase):
    def setUp(self) -> None:
        self.tools = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.tools / "plugins/host/maker/p/1.0.0").mkdir(parents=True)

    def test_answers_outlive_a_run(self) -> None:
        Scripted(self.tools, self.tools, "p").validate([Request("p_a", "")])

        again = Scripted(self.tools, self.tools, "p")
        self.assertEqual(again.validate([Request("p_a", "")]), [[ERROR]])
        self.assertEqual(again.batches, 0)

    def test_a_crash_costs_only_its_own_resource(self) -> None:
        requests = [Request(name, "") for name in ("p_a", "p_crash", "p_z")]
        with self.assertLogs("probe.tofu", "WARNING"):
            self.assertEqual(Scripted(self.tools, self.tools, "p").validate(requests), [[ERROR], None, [ERROR]])

    def test_a_missing_provider_is_named(self) -> None:
        with self.assertRaisesRegex(TofuError, "provider q"):
            Tofu(self.tools, self.tools, "q")
