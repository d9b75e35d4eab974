"""Tests conform --connect ... -- COMMAND on both kinds of endpoint: starting the server, and restarting it after a
crash.
"""
import json
import re
import shlex
import sys
from pathlib import Path

import peers
import rdma_case
from support import harness

HERE = Path(__file__).parent
SOME = ("--only", "null_call,bad_proc,msgp,short_message,done")


class Rdm1(peers.Case):
    OPTIONS, SERVER, HOW = ("--encoding", "xdr"), "mock_server.py", {}

    def free_port(self):
        sock, port = self.bound(listen=False)
        sock.close()
        return port

    def start_suite(self, *options, endings="", script='exec "$@"', port=None):
        return self.start("conform", *self.OPTIONS, "--connect", port or self.free_port(), *rdma_case.LONG_TIMEOUT, *options,
                          "--", "sh", "-c", script, "sh", sys.executable, "-S", HERE / self.SERVER, *endings.split(), **self.HOW)

    def report(self, status, *options, **how):
        """Returns the report, with its cases by name, and checks that no server is left running."""
        child = self.start_suite("--format", "json", *options, **how)
        self.assertEqual(child.wait(), status, child.talk)
        self.assertEqual([pid for pid in re.findall(r"^server (\d+)", child.talk, re.M) if Path("/proc", pid).exists()], [])
        report = json.loads(child.out)
        return {**report, "cases": {case["name"]: case for case in report["cases"]}}

    def results(self, report):
        return " ".join(case["result"] for case in report["cases"].values())

    def test_a_right_server_is_started_once_and_ended(self):
        report = self.report(0, *SOME)
        self.assertEqual(self.results(report), "pass pass pass pass pass")
        self.assertRegex(report["command"], "^started 1 time; in the end conform sent SIGTERM, and .* signal 15")

    def test_a_crash_fails_its_own_case_and_skips_no_other(self):
        report = self.report(1, *SOME, endings="proc=abort msgp=refuse_abort short12=exit3")
        self.assertEqual(self.results(report), "pass fail fail fail pass")
        self.assertIn("started 4 times", report["command"])
        for name, ending in [("bad_proc", r"was ended by signal 6 \(Aborted\)\. The end of its standard error: \| dying of proc$"),
                             ("msgp", r"was ended by signal 6.*error: \| dying of msgp$"), ("short_message", "exited with status 3")]:
            self.assertRegex(report["cases"][name]["text"], f"; then a crash: the command {ending}")
            self.assertEqual(report["cases"][name]["level"], "must")

    def test_a_crash_behind_a_shell(self):
        for script, ending in ('"$@"; exit $?', "a shell reports signal 6"), ('"$@" &', "background process was ended by signal 6"):
            report = self.report(1, *SOME, endings="done=abort", script=script)
            self.assertEqual(self.results(report), "pass pass pass pass fail")
            self.assertIn(ending, report["cases"]["done"]["text"])

    def test_a_server_that_hangs_or_exits_with_0_is_restarted_too(self):
        for ending, text in ("hang", "conform sent SIGTERM"), ("exit0", "the command exited with status 0"):
            report = self.report(1, "--only", "bad_proc,done", "--timeout", 5000, "--connect-timeout", 8000, endings=f"proc={ending}")
            self.assertEqual(self.results(report), "fail pass")
            self.assertRegex(report["cases"]["bad_proc"]["text"], f"answers no new connection .*; then {text}")

    def once(self, first, later):
        """Returns a script that runs `first` on its first start, and `later` on every other."""
        mark = shlex.quote(str(self.tmp / "started"))
        return f"if [ -e {mark} ]; then {later}; else touch {mark}; {first}; fi"

    def test_a_crash_in_the_first_case_skips_no_other_either(self):
        report = self.report(1, *SOME, script=self.once('exec "$@" first=abort', 'exec "$@"'))
        self.assertEqual(self.results(report), "fail pass pass pass pass")

    def test_a_server_that_cannot_be_restarted_skips_the_rest(self):
        report = self.report(1, *SOME, endings="proc=abort", script=self.once('exec "$@"', "exit 4"))
        self.assertEqual(self.results(report), "pass fail skip skip skip")
        self.assertIn("could not be restarted after bad_proc", report["cases"]["done"]["text"])
        self.assertIn("exited with status 4", report["command"])

    def test_a_known_crash_does_not_fail_the_run(self):
        (self.tmp / "known").write_text("bad_proc")
        self.report(0, *SOME, "--expect", self.tmp / "known", endings="proc=abort")

    def test_a_command_that_starts_no_server_has_no_verdict(self):
        self.assertEqual(self.report(2, "--connect-timeout", 600000, script="exit 3")["reason"],
                         "the command exited with status 3 before a server accepted a connection")
        self.assertEqual(self.report(2, "--connect-timeout", 300, script="exec sleep 600")["reason"],
                         "no server accepted a connection")
        child = self.run_to_end(2, "conform", *self.OPTIONS, "--connect", self.free_port(), "--", self.tmp / "absent", **self.HOW)
        self.assertIn("cannot run", child.talk)

    def existing_server(self):
        return self.mock_server()

    def test_a_server_that_was_there_before_is_not_judged(self):
        report = self.report(2, *SOME, port=self.existing_server().port)
        self.assertIn("already, before the command has started", report["reason"])
        self.assertNotIn("command", report)

    def test_an_interrupt_ends_the_server(self):
        child = self.start_suite(endings="valid=hang")
        pid = child.says(r"server (\d+)")[1]
        self.assertEqual(child.stop(), 2)
        self.assertIn(b"The server's command: started 1 time", child.out)
        self.assertFalse(Path("/proc", pid).exists())


class Rdma(Rdm1, rdma_case.Case):
    OPTIONS, SERVER, HOW = ("--rdma",), "rdma_server.py", rdma_case.device()

    def existing_server(self):
        return self.rdma_server()

    def test_the_cases_on_files_go_on_with_a_server_that_has_lost_them(self):
        report = self.report(1, *rdma_case.EXPORT, "--only", "read_at_end,long_call_with_data,ineligible_item", endings="long=abort")
        self.assertEqual(self.results(report), "pass fail pass")


if __name__ == "__main__":
    harness.main()
