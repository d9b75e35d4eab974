"""The manual has every public name, and no name that the product lacks."""
import json
import re
import subprocess

import manual
from support import checker, harness, tshark

OURS = r"(?:rdm1|rfc8166|verbs)\.[\w.]+"
RULES = {rule["name"] for rule in json.loads(checker.run("--list-rules", "--format", "json").stdout)["rules"]}


def quoted(text):
    return re.findall(r"`([^`\n]+)`", text)


def keys(value):
    """Without those of the objects whose keys are data."""
    if isinstance(value, dict):
        return set(value).union(*(keys(v) for key, v in value.items() if key not in ("counts", "errors", "adapter_counters")))
    return set().union(*map(keys, value)) if isinstance(value, list) else set()


def output(name, *arguments):
    return subprocess.run([harness.command(name), *arguments], env=manual.ENVIRONMENT, capture_output=True, text=True,
                          timeout=300, check=False).stdout


class Names(harness.Case):
    def test_every_field_and_preference_is_documented_and_no_other(self):
        fields = re.findall(rf"^F\t[^\t]*\t({OURS})\t", tshark.run("-G", "fields"), re.M)
        preferences = re.findall(rf"^#({OURS}):", tshark.run("-G", "defaultprefs"), re.M)
        known = {name for name in fields + preferences if name.split(".", 1)[1] not in RULES}
        internal = {"rdm1.watch", "rdm1.tcp.port", "rdm1.udp.port"}
        documented = []
        for name in quoted(manual.page("wireshark.md")):
            if re.fullmatch(OURS, name):
                documented.append(name)
            elif re.fullmatch(r"\.\w+", name):
                documented.append(documented[-1].rsplit(".", 1)[0] + name)
        self.assertEqual(set(documented), known - internal)

    def test_the_defaults_of_the_preferences(self):
        defaults = dict(re.findall(rf"^#({OURS}): (.*)", tshark.run("-G", "defaultprefs"), re.M))
        rows = re.findall(rf"^\| `({OURS})` \| `?(\d+|TRUE|FALSE)`? \|", manual.page("wireshark.md"), re.M)
        self.assertTrue(rows)
        self.assertEqual(rows, [(name, defaults[name]) for name, _ in rows])

    def test_every_statistic_is_documented(self):
        listing = subprocess.run(["tshark", "-z", "help"], capture_output=True, text=True, check=False, **tshark.launch())
        self.assertEqual(set(re.findall(r"^\| `(rfc8166,\w+)`", manual.page("wireshark.md"), re.M)),
                         set(re.findall(r"rfc8166,\w+", listing.stdout + listing.stderr)) - {"rfc8166,relay"})

    def test_every_json_key_is_documented(self):
        late = checker.zero_grant(self.tmp / "a.pcap", handshake=False)
        documents = [output("rdm1check", "--format", "json", late, *harness.SAMPLES.glob("*.pcap*")),
                     output("rdm1check", "--format", "json", "--list-rules"),
                     output("rdm1link", "conform", "--format", "json", "--listen", "0", "--only", "calls", "--", "false"),
                     *checker.run("--format", "json", "--follow", "-", input=late.read_bytes()).stdout.splitlines()]
        self.assertEqual(keys([json.loads(each) for each in documents]) - set(quoted(manual.page("formats.md"))), set())

    def test_every_reason_for_partial_coverage_is_documented(self):
        table = (harness.SOURCE / "plugin/core/analysis/coverage.c").read_text()
        section = manual.page("diagnose.md").split("### When the capture is partial")[1].split("\n## ")[0]
        self.assertCountEqual(re.findall(r"^\| `(\w+)` \|", section, re.M), re.findall(r'\[RDM1_\w+\] =\s*\{"(\w+)"', table))

    def test_the_tables_of_symptoms_and_the_options_name_only_findings_that_exist(self):
        tables = re.findall(r"^\| Finding \|.*?\n\n", manual.page("diagnose.md"), re.M | re.S)
        named = [name for table in tables for cell in re.findall(r"^\| (`.*?) \|", table, re.M) for name in quoted(cell)]
        for page in manual.PAGES:
            named += ",".join(re.findall(r"--(?:allow|deny|fault) ([a-z]+_[a-z_,]+)", page.read_text())).split(",")
        self.assertTrue(tables)
        self.assertEqual(set(named) - RULES - {""}, set())

    def test_every_option_that_a_page_names_is_in_a_man_page(self):
        described = "".join(path.read_text() for path in (manual.DOCS / "man").iterdir()).replace("\\-", "-")
        options = set(re.findall(r"--[a-z0-9-]+", " ".join(re.findall(r"^\.TP\n(.*)", described, re.M))))
        # The options of the test scripts, and the abbreviation that the changelog warns of.
        options |= {"--sanitize", "--suite", "--fo"}
        for page in manual.PAGES:
            commands = [text for text in quoted(page.read_text()) + page.read_text().splitlines()
                        if re.match(r"(sudo |\$ | +- )?(rdm1(cap|check|link) |--\w|ping |conform |annotate )", text)]
            named = {option for text in commands for option in re.findall(r"--[a-z0-9-]+", text.split(" -- ")[0])}
            self.assertEqual(named - options, set(), page.name)


if __name__ == "__main__":
    harness.main()
