"""Tests rdm1cap's command line and its documentation."""
import re
import subprocess

from hardware import HostCase
from support.harness import SOURCE, main

COMPLETION = SOURCE / "capture/rdm1cap/rdm1cap.bash"


def complete(*words):
    script = 'source "$0"; COMP_WORDS=(rdm1cap "$@"); COMP_CWORD=$#; _rdm1cap; echo "${COMPREPLY[@]}"'
    return subprocess.check_output(["bash", "-c", script, COMPLETION, *words], text=True).split()


class Options(HostCase):
    def test_usage_errors(self):
        ready = "-i none0 -w out.pcapng "
        for words, message in {
                "": "-i", "-i none0": "-w", "device": "not a subcommand", "--colour": "unknown", "-i": "needs a value",
                ready + "-c 0": "--count takes", ready + "-c1x": '"1x"', ready + "-s 262145": "to 262144",
                ready + "-B -1": "--buffer-size takes", ready + "--duration nan": "seconds", ready + "--duration 1,5": '"1,5"',
                ready + "--rotate-size 0": "megabytes", ready + "--keep 2": "--keep needs", ready + "--": "command",
                ready + "-i none1": "once", "-i none0 -w - --rotate-seconds 1": "cannot be rotated",
                "devices more": "no argument", "annotate one": "IN and OUT", "--extcap-dlts": "--extcap-interface",
        }.items():
            with self.subTest(words):
                done = self.rdm1cap(*words.split(), status=2)
                self.assertIn(message, done.stderr)
                self.assertEqual(done.stdout, "")
                self.assertFalse(self.out.exists())

    def test_version(self):
        self.assertRegex(self.rdm1cap("--version").stdout, r"^rdm1cap \d+\.\d+\.\d+\nlibpcap")

    def test_every_option_in_the_help_is_documented_and_completed(self):
        options = set(re.findall(r"--[a-z][a-z-]+", self.rdm1cap("--help").stdout))
        self.assertEqual(options, {*complete("--"), *(word for name in complete("") for word in complete(name, "--"))})
        page = (SOURCE / "docs/man/rdm1cap.1").read_text().replace("\\-", "-")
        self.assertEqual(options, set(re.findall(r"^\.TP\n.*?(--[a-z-]+)", page, re.M)))

    def test_completion_of_words(self):
        self.assertEqual(complete("an"), ["annotate"])
        self.assertIn("any", complete("-i", "a"))


main()
