"""Tests how conform reports the exit status and the standard error of a client's COMMAND."""
import json
import re
import shlex
import sys
from xml.etree import ElementTree

from peers import named
from support import harness
from test_conform_client import CLIENT, WAITS, Case

LONG_TIMEOUT = ("--listen", 0, "--connect-timeout", 60000, "--timeout", 30000)
PANIC = "standard error: | panic: index out of range | | goroutine 1 [running]: |     main.go:7"


def shell(script, quirks=""):
    """Returns a shell command in which "$@" is the client."""
    return "--", "sh", "-c", script, "sh", *CLIENT, *quirks.split()


class Exit(Case):
    def one(self, status, name, quirks, script='exec "$@"'):
        return self.conform(status, *LONG_TIMEOUT, "--only", name, *shell(script, quirks))[name]

    def expect_failure(self, case, text):
        self.assertEqual((case["result"], case["level"]), ("fail", "must"))
        self.assertIn(text, case["text"])

    def test_a_panic_in_calls_fails_the_run(self):
        cases = self.against(1, "reply=panic", "--timeout", 30000)
        self.assertEqual((named(cases, "fail"), named(cases, "pass")), (["calls"], []))
        self.expect_failure(cases["calls"], f"the command exited with status 2. The end of its {PANIC}")

    def test_an_exit_with_an_error_fails_whenever_it_comes(self):
        for name, quirks in [
            ("calls", "count=0 status=2"), ("error_final", "count=0 status=2"), ("calls", "count=5 status=2"),
            ("calls", "count=100 status=2"), ("calls", "reply=panic closes_first=1"),
            ("first_credit", "reply=panic"), ("first_credit", "count=2 panics_with_left=0"),
            ("grant", "reply=panic closes_first=1"), ("lowered_grant", "reply=panic"),
            ("reply_version", "panics_after=version"), ("stray_reply", "panics_after=stray closes_first=0.1"),
        ]:
            with self.subTest(name, quirks=quirks):
                self.expect_failure(self.one(1, name, quirks), "during the case: the command exited with status 2")

    def test_a_refusal_of_a_bad_reply_is_lawful_and_shown(self):
        quirks = " ".join(f"{kind}=panic" for kind in ("version", "short", "proc", "msgp", "stray", "err_chunk"))
        cases = self.against(0, quirks, "--timeout", 30000)
        self.expect(cases, [*WAITS, "error_final"])
        for name in named(cases, "skip"):
            self.assertTrue(cases[name]["text"].endswith(f"exited with status 2. The end of its {PANIC}"), cases[name])

    def test_a_slow_refusal_is_not_blamed_on_the_good_reply_that_it_never_read(self):
        case = self.one(2, "reply_version", "version=panic awaits_unread=version")
        self.assertIn("exited with status 2", case["text"].partition("Skipped: ")[2])

    def test_giving_up_on_a_late_first_reply_is_lawful(self):
        self.assertEqual(self.one(2, "first_credit", "count=1 panics_with_left=0")["result"], "skip")

    def test_a_client_may_report_the_call_that_err_chunk_failed(self):
        case = self.one(0, "error_final", "count=3 status=1")
        self.assertEqual(case["result"], "pass")
        self.assertIn("Received: 2 other calls; then the command exited with status 1.", case["text"])

    def test_through_a_shell(self):
        for name, quirks, script, text in [
            ("calls", "reply=panic", '"$@"; status=$?; sleep 1; exit $status', "command exited with status 2"),
            ("calls", "reply=panic", '"$@" &', "background process exited with status 2"),
            ("calls", "reply=panic", 'sleep 60 & "$@"', "command exited with status 2"),
            ("reply_version", "version=crash", '"$@"; exit $?', "status 134, which is how a shell reports signal 6"),
            ("reply_version", "version=crash", '"$@" &', "background process was ended by signal 6"),
            ("calls", "", "sh -c 'kill -KILL $$'; exit $?", "status 137"),
        ]:
            with self.subTest(script):
                self.expect_failure(self.one(1, name, quirks, script), text)

    def test_a_helper_that_the_script_ends_is_no_failure(self):
        script = 'helper=$(sleep 60 >/dev/null & echo $!); "$@"; kill $helper'
        self.assertNotIn("then", self.one(0, "calls", "count=3", script)["text"])

    def test_a_client_that_conform_ends_has_not_failed(self):
        for script in 'exec "$@"', 'trap "exit 1" TERM; "$@" & wait':
            self.assertNotIn("status", self.one(0, "grant", "", script)["text"])

    def test_a_client_that_closes_and_connects_again_is_not_waited_for(self):
        cases = self.conform(0, "--listen", 0, "--connect-timeout", 60000, "--timeout", 600000, "--only", "calls",
                             *shell('"$@"; "$@"', "count=3"))
        self.assertEqual(named(cases, "pass"), ["calls"])

    def test_a_command_that_fails_before_it_connects_has_no_verdict(self):
        cases = self.conform(2, "--listen", 0, "--connect-timeout", 600000, *shell("echo no config >&2; exit 2"))
        self.assertEqual(len(named(cases, "skip")), 10)
        self.assertIn("exited with status 2. The end of its standard error: | no config", cases["calls"]["text"])

    def test_nor_does_one_pass_that_fails_only_at_its_third_start(self):
        starts = shlex.quote(str(self.tmp / "starts"))
        script = f'echo start | tee -a {starts} >&2; [ $(wc -l <{starts}) -lt 3 ] && exec "$@"; exit 2'
        cases = self.conform(2, *LONG_TIMEOUT, *shell(script))
        self.assertEqual(named(cases, "pass"), ["calls", "first_credit"])
        self.assertTrue(cases["grant"]["text"].endswith("standard error: | start"), cases["grant"])

    def test_standard_error_is_passed_on_whole_and_its_end_is_shown_as_text(self):
        noise = r"import os; os.write(2, (b'~' * 60 + b'\n') * 5000 + b'\nPASS: \x1b[2J]]></a>\0\xff\r\n')"
        script = f'{shlex.quote(sys.executable)} -c {shlex.quote(noise)}; "$@"; exit 7'
        for status, name, quirks in [(1, "calls", "count=1"), (2, "reply_short", "short=close"),
                                     (0, "error_final", "count=2")]:
            for form in "text", "json", "junit":
                with self.subTest(name, form=form):
                    child = self.run_to_end(status, "conform", *LONG_TIMEOUT, "--only", name, "--format", form,
                                            *shell(script, quirks))
                    out = child.out.decode()
                    # Single bytes are counted, since conform's own lines can come between any two of them.
                    self.assertEqual(child.talk.count("~"), 300000)
                    self.assertRegex(out, r"\A[\n -~]{2000,7000}\Z")
                    if form == "json":
                        out = json.loads(out)["cases"][0]["text"]
                    elif form == "junit":
                        out = "".join(ElementTree.fromstring(out).itertext())
                    self.assertRegex(out, r"status 7\.\s+The end of its standard error:\s+\| \.\.\.")
                    self.assertRegex(out, re.escape(r"| PASS: \x1b[2J]]></a>\x00\xff") + r"(\n|\Z)")
                    self.assertNotRegex(out, r"client \d")


if __name__ == "__main__":
    harness.main()
