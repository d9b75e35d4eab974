"""The commands and the example in the docs do what they say."""
import re
import shlex
import subprocess
import textwrap

from support import harness, tshark
from support.checker import Case, exchanges, run


class Recipes(Case):
    def setUp(self):
        super().setUp()
        capture, _ = exchanges([8, 0, 8])
        capture.packets[-1] = (capture.now + 0.02, capture.packets[-1][1])
        self.capture = capture.save(self.tmp / "link.pcapng")

    def test_every_tshark_recipe_shows_something(self):
        recipes = re.findall(r"^tshark (.*)", (harness.SOURCE / "docs/ci.md").read_text().split("```sh")[1].split("```")[0], re.M)
        self.assertTrue(recipes)
        for recipe in recipes:
            with self.subTest(recipe):
                arguments = [self.capture if word == "link.pcapng" else word for word in shlex.split(recipe)]
                self.assertRegex(tshark.run(*arguments), r"zero_grant|0\.02\d+")

    def test_the_example_report_is_what_rdm1check_prints(self):
        shown = textwrap.indent(run("link.pcapng", cwd=self.tmp).stdout, "    ")
        self.assertIn(shown, (harness.SOURCE / "docs/check.md").read_text())

    def test_the_partial_example_is_what_rdm1check_prints(self):
        subprocess.run(["editcap", "-r", harness.SAMPLES / "roce-nfs.pcapng", self.tmp / "late.pcapng", "30-200"], check=True)
        opening = run("late.pcapng", cwd=self.tmp).stdout.split("\nConnections")[0]
        self.assertIn("partial", opening)
        self.assertIn(textwrap.indent(opening, "    "), (harness.SOURCE / "docs/check.md").read_text())

    def test_the_allow_recipe_passes_a_failed_link(self):
        names = re.search(r"^    rdm1check --allow (\S+)", (harness.SOURCE / "docs/check.md").read_text(), re.M)[1]
        for sample in (harness.SAMPLES / "mount-hangs.pcapng", harness.SAMPLES / "mount-reconnects.pcapng"):
            self.assertEqual((run(sample).returncode, run("--allow", names, sample).returncode), (1, 0))

    def test_every_tshark_example_on_rdma_shows_nfs(self):
        examples = re.findall(r"^    tshark (.*)-r (\S+) (.*)", (harness.SOURCE / "docs/native.md").read_text(), re.M)
        self.assertTrue(examples)
        for before, path, after in examples:
            with self.subTest(after):
                self.assertIn("READ Reply", tshark.read(harness.SOURCE / path, *shlex.split(before + after)))


if __name__ == "__main__":
    harness.main()
