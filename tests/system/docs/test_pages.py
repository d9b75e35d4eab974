"""The pages are current, and all that they point to exists."""
import os
import re

import manual
from support import checker, fault_sample, harness

README = (harness.SOURCE / "README.md").read_text()
SAMPLES_PAGE = harness.SAMPLES / "README.md"


def sections(text):
    """{the anchor of a heading: the text up to the next heading}"""
    parts = re.split(r"^#+ (.*)\n", text, flags=re.M)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-"): body for title, body in zip(parts[1::2], parts[2::2])}


class Pages(harness.Case):
    def test_the_quoted_output_and_the_tables_of_findings_are_current(self):
        for path in manual.PAGES:
            with self.subTest(path.name):
                self.assertEqual(path.read_text(), manual.renewed(path.read_text()), "build the target `manuals`")

    def test_every_link_leads_somewhere(self):
        for page in [*manual.PAGES, SAMPLES_PAGE]:
            for target, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text()):
                path = page.parent / target if target else page
                with self.subTest(page.name, target=target, anchor=anchor):
                    self.assertTrue(path.exists())
                    if anchor:
                        self.assertIn(anchor, list(sections(path.read_text())))

    def test_every_path_in_the_source_tree_exists(self):
        for page in manual.PAGES:
            paths = re.findall(r"(?<![\w/.-])(?:plugin|capture|tests|samples|packaging|docs|\.ci)/[\w./-]*\w", page.read_text())
            self.assertEqual([path for path in paths if not (harness.SOURCE / path).exists()], [], page.name)

    def test_the_source_names_only_pages_that_exist(self):
        for top in "plugin", "capture", "tests", "samples", "packaging", ".ci":
            for path in filter(os.path.isfile, (harness.SOURCE / top).rglob("*")):
                named = re.findall(r"\bdocs/([\w-]+\.md)", path.read_text(errors="replace"))
                self.assertEqual([name for name in named if not (manual.DOCS / name).exists()], [], path)

    def test_the_readme_lists_every_page(self):
        self.assertCountEqual(re.findall(r"^\| \[([\w-]+\.md)\]", README, re.M), [path.name for path in manual.DOCS.glob("*.md")])

    def test_each_symptom_lists_the_cause_or_the_bottleneck_of_its_sample(self):
        shown = []
        for body in sections(manual.page("diagnose.md")).values():
            for path in re.findall(r"^\$ rdm1check (samples/mount-\S+)", body, re.M):
                file = checker.report(harness.SOURCE / path)[1]
                self.assertIn(f"`{file['cause']['name'] if file['cause'] else file['links'][0]['bottleneck']}`", body)
                shown.append(path)
        shown += re.findall(r"samples/mount-\S+pcapng", README)
        self.assertEqual(set(shown), {f"samples/{path.name}" for path in harness.SAMPLES.glob("mount-*")})

    def test_the_column_blames_names_the_end_that_the_samples_blame(self):
        blames = dict(re.findall(r"^\| `(\w+)` \| \w+ \| .*? \| (.*?) \|", manual.page("findings.md"), re.M))
        ends = {"the client": 0, "the requester": 0, "the server": 1, "the responder": 1}
        compared = 0
        for name in "faults.pcap", "mount-hangs.pcapng", "mount-reconnects.pcapng":
            file = checker.report(harness.SAMPLES / name)[1]
            connections = {connection["id"]: connection for connection in file["connections"]}
            for finding in (each for each in file["findings"] if blames[each["name"]] in ends):
                self.assertEqual(finding["sender"], connections[finding["connection"]]["ends"][ends[blames[finding["name"]]]])
                compared += 1
        self.assertGreater(compared, 5)

    def test_every_sample_is_described(self):
        described = re.findall(r"^\| `(\S+)` \|", SAMPLES_PAGE.read_text(), re.M)
        self.assertCountEqual(set(described), [path.name for path in harness.SAMPLES.glob("*.pcap*")])

    def test_the_fault_sample_is_what_its_recipe_makes(self):
        self.assertEqual(fault_sample.save(self.tmp / "a.pcap").read_bytes(), (harness.SAMPLES / "faults.pcap").read_bytes())


if __name__ == "__main__":
    harness.main()
