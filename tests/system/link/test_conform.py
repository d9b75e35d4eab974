"""conform's choice of cases, its reports and its exit status."""
import re
from xml.etree import ElementTree

import peers
from mock_server import Call
from peers import named
from support import harness

SOME = "null_call,long_call,bad_proc,msgp"


class Conform(peers.Case):
    def report(self, status, form, **how):
        return self.run_to_end(status, "conform", "--connect", self.mock_server("compact", **how).port, "--only", SOME,
                               "--timeout", 30000, "--format", form).out.decode()

    def test_the_list_needs_no_peer(self):
        lines = self.run_to_end(0, "conform", "--list").out.decode().splitlines()
        self.assertEqual([line.split()[1] for line in lines], ["server"] * 34 + ["client"] * 10)
        self.assertEqual([line.split()[0] for line in lines if " should " in line], ["msgp", "error_final"])
        for option, left_out in ("--rdma", "RDM1 only"), ("--connect=1", "(--rdma"):
            self.assertEqual(self.run_to_end(0, "conform", "--list", option).out.decode().splitlines(),
                             [line for line in lines[:34] if left_out not in line])

    def test_only_and_skip(self):
        cases = self.conform(0, "--connect", self.listening("serve").port, "--only", "msgp,null_call", "--only",
                             "bad_proc", "--skip", "msgp,grant", "--timeout", 30000)
        self.assertEqual((named(cases, "pass"), named(cases, "skip")), (["null_call", "bad_proc"], ["msgp"]))
        self.assertEqual({**cases["msgp"], "text": ""},
                         {"name": "msgp", "level": "should", "result": "skip", "reference": "RFC 8166 4.6.1",
                          "text": ""})

    def test_text(self):
        out = self.report(1, "text", proc=Call.close, msgp=Call.reply)
        self.assertEqual(re.findall(r"^(\w+)  (\w+) +(\w+) +RFC 8166", out, re.M), [
            ("pass", "null_call", "must"), ("skip", "long_call", "must"), ("fail", "bad_proc", "must"),
            ("fail", "msgp", "should")])
        self.assertRegex(out, r"\n +Sent: a call with proc 5\.\n +Passes: .*ERR_CHUNK.*\n +Received: the peer closed")
        self.assertTrue(out.endswith("\nFAIL: the server passed 1, failed 2 (1 only a SHOULD); 1 skipped\n"))

    def test_junit_counts_no_failed_should(self):
        for status, how in (0, {}), (1, {"proc": Call.close}):
            root = ElementTree.fromstring(self.report(status, "junit", msgp=Call.reply, **how))
            self.assertEqual({case.get("name"): [child.tag for child in case] for case in root.iter("testcase")}, {
                "null_call": [], "long_call": ["skipped"], "bad_proc": ["failure"] * status, "msgp": ["system-out"]})
            self.assertEqual((root.get("tests"), root.get("failures")), ("4", str(status)))
        self.assertIn("Passes: ", root.find(".//failure").text)

    def test_a_peers_bytes_stay_text(self):
        for form in "text", "json", "junit":
            out = self.report(1, form, proc=lambda call: call.send(b'\x1b<"\xff' * 9))
            self.assertRegex(out, r"\A[\n -~]*bad_magic[\n -~]*\Z")
        self.assertIsNotNone(ElementTree.fromstring(out).find(".//failure"))

    def test_without_a_verdict_it_exits_2(self):
        file, port = self.tmp / "a.pcapng", self.listening("serve").port
        _, nobody = self.bound(listen=False)
        self.expect_no_verdict("no server accepted a connection", "--connect", nobody, "--connect-timeout", 50,
                               "-w", file)
        self.assertFalse(file.exists())
        self.expect_no_verdict("the address could not be listened on", "--listen", port)
        self.expect_no_verdict("nothing was judged", "--connect", port, "--only", "long_call")
        self.expect_no_verdict("nothing was judged", "--connect", port, "--only", "msgp", "--skip", "msgp")
        self.expect_no_verdict("the recording is incomplete", "--connect", port, "-w", "/dev/full")
        file.write_bytes(b"precious")
        for end in ("--connect", port), ("--listen", 0):
            self.expect_no_verdict("the recording could not be opened", *end, "-w", file)
        self.assertIn("--force", self.run_to_end(2, "conform", "--connect", port, "-w", file).talk)

    def test_cases_that_the_user_or_the_encoding_left_out_do_not_cost_the_verdict(self):
        cases = self.conform(0, "--connect", self.listening("serve").port, "--only", "null_call,long_call,msgp",
                             "--skip", "msgp", "--timeout", 30000)
        self.assertEqual((named(cases, "pass"), named(cases, "skip")), (["null_call"], ["long_call", "msgp"]))

    def test_a_recording_on_standard_output_moves_the_report(self):
        child = self.run_to_end(0, "conform", "--connect", self.listening("serve").port, "--only", "null_call", "-w-")
        self.assertIn("PASS", child.talk)
        (self.tmp / "a").write_bytes(child.out)
        self.assertEqual(peers.check(self.tmp / "a", "--fail-on", "note")[0], 0)


if __name__ == "__main__":
    harness.main()
