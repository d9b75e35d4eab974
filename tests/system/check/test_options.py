"""rdm1check's command line, and the places that document it."""
import json
import re
import subprocess

from support import harness
from support.checker import RDM1CHECK, Case, run

COMPLETION = harness.SOURCE / "plugin/check/rdm1check.bash"


def complete(*words):
    script = 'source "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); ' \
             '_rdm1check "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}"'
    return subprocess.check_output(["bash", "-c", script, "-", COMPLETION, RDM1CHECK, *words], text=True).split()


class Options(Case):
    def test_usage_errors_name_the_cause(self):
        for arguments, cause in [
            ([], "name a capture file"),
            (["--bogus", "a"], "--bogus"),
            (["a", "--format"], "--format"),
            (["--format", "yaml", "a"], 'text, json, junit or html, not "yaml"'),
            (["--fail-on", "fatal", "a"], 'not "fatal"'),
            (["--port", "65536", "a"], "from 1 to 65535"),
            (["--port", "2049,nfs", "a"], 'not "nfs"'),
            (["-j", "0", "a"], "--jobs"),
            (["--inline-threshold", "4k", "a"], 'not "4k"'),
            (["--inline-threshold", "4294967296", "a"], "to 4294967295"),
            *((["--max-latency", value, "a"], f'not "{value}"') for value in ("", "0", "-1", "nan", "5ms", "1,5", "1e9")),
            *((["--min-coverage", value, "a"], f'0 to 100, without a unit, not "{value}"') for value in ("", "101", "-1", "90%", "nan")),
            *((["--stall", value, "a"], f'without a unit, not "{value}"') for value in ("", "0", "10s", "inf")),
            *((["--judge", value, "a"], f'not "{value}"') for value in ("", "both", "192.0.2.1:0", "192.0.2.1:", "[::1", ":1", "LID x")),
            (["--deny", "hung", "a"], 'did you mean "hung_call"'),
            (["--deny", "congestion", "--allow", "congestion", "a"], "congestion is named by both"),
            (["-o", "rdm1.encoding", "a"], "NAME:VALUE"),
            (["-ordm1.encoding:xml", "a"], 'auto, compact or xdr, not "xml"'),
            (["-j0", "a"], "--jobs takes"),
            (["-x", "a"], "unknown option -x"),
            (["--join=yes", "a"], "--join=yes"),
            (["-", "-"], "only once"),
            (["--list-rules", "a"], "takes no file"),
            (["--list-rules", "--format", "junit"], "text or json"),
            (["--format", b"\x1b[2J\xff", "a"], r'"\x1b[2J\xff"'),
        ]:
            with self.subTest(arguments):
                done = run(*arguments)
                self.assertRefused(done, cause)
                self.assertEqual(done.stdout, "")

    def test_a_misspelt_finding_is_refused_with_the_nearest(self):
        for typed, meant in [("zero_grnat", "zero_grant"), ("Credit-Overrun", "credit_overrun"),
                             ("truncated,unanswered", "unanswered_call"), ("rfc8166.bad_proc", "bad_proc"),
                             ("starved", "credit_starved")]:
            with self.subTest(typed):
                self.assertRefused(run("--allow", typed, "a"), f'did you mean "{meant}"?')

    def test_rules_are_listed_as_text_and_json(self):
        rules = json.loads(run("--list-rules", "--format", "json").stdout)["rules"]
        self.assertIn({"name": "zero_grant", "severity": "error", "reference": "RFC 8166 3.3.1",
                       "protocol": "rfc8166", "summary": "A reply grants no credit"}, rules)
        self.assertEqual([line.split()[:2] for line in run("--list-rules").stdout.splitlines()],
                         [[rule["name"], rule["severity"]] for rule in rules])

    def test_version(self):
        self.assertRegex(run("--version").stdout, r"^rdm1check \d+\.\d+\.\d+ \(for Wireshark \d+\.\d+\)\n$")

    def test_every_option_is_documented_and_completed(self):
        done = run("--help", env={"LC_ALL": "C"})
        self.assertEqual((done.returncode, "Examples:" in done.stdout, "?" in done.stdout), (0, True, False))
        options = set(re.findall(r"^  (?:-\w,|   ) (--[a-z-]+)", done.stdout, re.M))
        self.assertEqual(options, set(complete("--")))
        page = (harness.SOURCE / "docs/man/rdm1check.1").read_text().replace("\\-", "-")
        self.assertEqual(options, set(re.findall(r"^\.TP\n.*?(--[a-z-]+)", page, re.M)))

    def test_values_are_completed(self):
        self.assertEqual(complete("--format", "j"), ["json", "junit"])
        self.assertEqual(complete("--fail-on", "=", "w"), ["warning"])
        self.assertEqual(complete("--judge", "s"), ["server"])
        self.assertEqual(complete("--deny", "hung"), ["hung_call"])
        self.assertEqual(complete("--allow", "truncated,zero"), ["truncated,zero_grant"])

    def test_output_that_cannot_be_written_is_an_error(self):
        with open("/dev/full", "wb") as full:
            done = subprocess.run([RDM1CHECK, "--list-rules"], stdout=full, stderr=subprocess.PIPE, check=False)
        self.assertEqual((done.returncode, b"No space left" in done.stderr), (2, True))


if __name__ == "__main__":
    harness.main()
