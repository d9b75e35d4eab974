"""The docs agree with the plugin."""
import json
import re
import subprocess

from support import fault_sample, harness, tshark

DOCS = harness.SOURCE / "docs"


class Docs(harness.Case):
    def test_the_findings_reference_is_the_table_of_findings(self):
        listed = subprocess.run([harness.command("rdm1check"), "--list-rules", "--format", "json"], capture_output=True, check=True)
        rows = re.findall(r"^\| `(\w+)` \| (\w+) \| (.*?) \| (.*?) \|", (DOCS / "findings.md").read_text(), re.M)
        self.assertEqual(rows, [(r["name"], r["severity"], r["summary"], r["reference"]) for r in json.loads(listed.stdout)["rules"]])

    def test_every_field_and_preference_is_documented_and_no_other(self):
        ours = r"(?:rdm1|rfc8166)\.[\w.]+"
        fields = re.findall(rf"^F\t[^\t]*\t({ours})\t", tshark.run("-G", "fields"), re.M)
        preferences = re.findall(rf"^#({ours}):", tshark.run("-G", "defaultprefs"), re.M)
        findings = re.findall(r"^\| `(\w+)` \|", (DOCS / "findings.md").read_text(), re.M)
        known = {name for name in fields + preferences if name.split(".", 1)[1] not in findings}
        internal = {"rdm1.watch", "rdm1.tcp.port", "rdm1.udp.port"}
        self.assertEqual(set(re.findall(rf"`({ours})`", (DOCS / "fields.md").read_text())), known - internal)

    def test_every_link_between_pages_leads_somewhere(self):
        pages = [harness.SOURCE / "README.md", harness.SAMPLES / "README.md", *DOCS.glob("*.md")]
        for page in pages:
            for target, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text()):
                path = page.parent / target if target else page
                with self.subTest(page.name, target=target, anchor=anchor):
                    self.assertTrue(path.exists())
                    if anchor:
                        self.assertIn(anchor, [h.lower().replace(" ", "-") for h in re.findall(r"^#+ (.*)", path.read_text(), re.M)])

    def test_every_sample_is_described(self):
        described = re.findall(r"^\| `(\S+)` \|", (harness.SAMPLES / "README.md").read_text(), re.M)
        self.assertCountEqual(set(described), [path.name for path in harness.SAMPLES.glob("*.pcap*")])

    def test_the_fault_sample_is_what_its_recipe_makes(self):
        self.assertEqual(fault_sample.save(self.tmp / "a.pcap").read_bytes(), (harness.SAMPLES / "faults.pcap").read_bytes())


if __name__ == "__main__":
    harness.main()
