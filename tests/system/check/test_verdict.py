"""rdm1check's verdicts and reports."""
import json
import re
import xml.etree.ElementTree as xml

from support import harness, nfs, tshark, wire
from support.checker import Case, exchanges, report, run, zero_grant
from support.packets import CLIENT, SERVER, Capture, Tcp, Udp


class Verdict(Case):
    def healthy(self):
        return exchanges([8, 8, 8])[0].save(self.tmp / "healthy.pcap")

    def test_a_healthy_capture_passes_whatever_fails(self):
        done = run("--fail-on", "note", self.healthy())
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        self.assertEqual(done.stdout.splitlines()[0],
                         f"PASS {self.tmp}/healthy.pcap: no findings (6 messages, 1 connection)")

    def test_fail_on_and_allow(self):
        error = zero_grant(self.tmp / "error.pcap")
        capture, tcp = exchanges([8])
        tcp.send(SERVER, wire.reply(77))
        warning = capture.save(self.tmp / "warning.pcap")
        capture, tcp = exchanges([2])
        tcp.send(CLIENT, wire.call(2) + wire.call(3))
        note = capture.save(self.tmp / "note.pcap")
        for options, verdicts in [
            ([], "fail fail pass"),
            (["--fail-on", "error"], "fail pass pass"),
            (["--fail-on", "note"], "fail fail fail"),
            (["--fail-on=note", "--allow", "zero_grant,bad_proc", "--allow=credit_starved"], "pass fail pass"),
            (["--allow", "zero_grant,unmatched_reply"], "pass pass pass"),
        ]:
            with self.subTest(options):
                done = run("--format", "json", *options, error, warning, note)
                files = json.loads(done.stdout)["files"]
                self.assertEqual(" ".join(file["verdict"] for file in files), verdicts)
                self.assertEqual(done.returncode, "fail" in verdicts)
                self.assertEqual(files[0]["counts"]["zero_grant"], 1)

    def test_max_latency_fails_unless_allowed(self):
        capture, tcp = exchanges([8])
        call = tcp.send(CLIENT, wire.call(2, procedure=1))
        capture.now += 0.0015
        reply = tcp.send(SERVER, wire.frame(wire.message(2, nfs.getattr_reply(2))))
        path = capture.save(self.tmp / "slow.pcap")
        status, file = report("--max-latency", "2.499", path)
        self.assertEqual((status, [(f["name"], f["frame"]) for f in file["findings"]]), (1, [("slow_reply", reply)]))
        self.assertEqual([file["slowest"][0][key] for key in ("call_frame", "reply_frame", "procedure", "seconds")],
                         [call, reply, "NFSv3 GETATTR", 0.0025])
        self.assertEqual(run("--max-latency", "2.5", path).returncode, 0)
        self.assertEqual(run("--max-latency", "1", "--allow", "slow_reply", path).returncode, 0)

    def test_inline_threshold(self):
        size = len(wire.call(1)) - 8
        self.assertEqual(report("--inline-threshold", str(size), self.healthy())[1]["counts"], {})
        self.assertEqual(report("--inline-threshold", str(size - 1), self.healthy())[1]["counts"],
                         {"inline_too_large": 3})

    def test_port_makes_junk_a_finding(self):
        for flow in (Tcp, Udp):
            with self.subTest(flow.__name__):
                capture, _ = exchanges([8])
                flow(capture, ports=(50001, 7000)).send(CLIENT, b"not a frame at all, but long enough for one")
                path = capture.save(self.tmp / "junk.pcap")
                self.assertEqual(report(path)[1]["counts"], {})
                self.assertEqual(report("--port", "7000", path)[1]["counts"], {"bad_magic": 1})

    def test_the_plugins_preferences(self):
        self.assertIn("trailing_bytes", report("-o", "rdm1.encoding:compact", self.healthy())[1]["counts"])
        self.assertRefused(run("-o", "rdm1.bogus:1", self.healthy()), "unknown preference")
        defaults = re.findall(r"^#((?:rdm1|rfc8166)\.[\w.]+:.*)", tshark.run("-G", "defaultprefs"), re.M)
        self.assertGreater(len(defaults), 8)
        self.assertEqual(report(*(f"-o{setting}" for setting in defaults), self.healthy()), report(self.healthy()))

    def test_text(self):
        done = run("a.pcap", cwd=zero_grant(self.tmp / "a.pcap").parent)
        lines = done.stdout.splitlines()
        self.assertRegex(lines[0], r"^FAIL a\.pcap: 1 error.* \(6 messages, 1 connection\)$")
        self.assertEqual([line.split(":")[0] for line in lines[1:4]], ["Cause", "Next", ""])
        self.assertEqual(lines[4], "error zero_grant (1): A reply grants no credit [RFC 8166 3.3.1]")
        self.assertRegex(lines[5], r"^  frame 7, peer 192\.0\.2\.1:40490, XID 0x00000002: \w")
        self.assertEqual(lines[6], '  filter: rfc8166.finding == "zero_grant"')
        self.assertIn("calls from 192.0.2.2:50000: 3, replies 3, pending 0; at most 1 in flight", done.stdout)
        self.assertIn("1.000 ms  NFSv3 NULL, XID 0x00000001, frames 4 and 5", done.stdout)

    def test_junit(self):
        done = run("--format", "junit", self.healthy(), zero_grant(self.tmp / "bad.pcap"), self.tmp / "missing")
        root = xml.fromstring(done.stdout.encode())
        self.assertEqual(done.returncode, 2)
        self.assertEqual([(s.get("failures"), s.get("errors")) for s in root], [("0", "0"), ("1", "0"), ("0", "1")])
        for element in (root, *root):
            self.assertEqual([int(element.get(key)) for key in ("tests", "failures", "errors")],
                             [len(element.findall(f".//{tag}")) for tag in ("testcase", "failure", "error")])
        self.assertIn("frame 7", root.find(".//testcase[@name='zero_grant']/failure").text)

    def test_a_file_that_was_not_checked_has_every_json_key(self):
        _, file = report(zero_grant(self.tmp / "a.pcap"))
        self.assertEqual(list(report(self.tmp / "missing")[1]), list(file))

    def test_many_findings_give_exact_counts_and_bounded_lists(self):
        capture = Capture()
        Tcp(capture).send(CLIENT, b"".join(wire.call(xid) for xid in range(5001)))
        path = capture.save(self.tmp / "many.pcap")
        _, file = report(path)
        self.assertEqual(file["counts"]["credit_overrun"], 5000)
        self.assertEqual(sum(f["name"] == "credit_overrun" for f in file["findings"]), 1000)
        self.assertIn("\n  and 4990 more\n", run(path).stdout)


if __name__ == "__main__":
    harness.main()
