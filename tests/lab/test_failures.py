"""rdm1check names what the guests made go wrong. Its counts are compared with the kernel's and with Wireshark's."""
import json
import re
import statistics
import subprocess
from collections import Counter
from datetime import datetime

import guests
from guests import OUT
from support import checker, harness, tshark
from support.pcapng import File

CLIENT, SERVER = "192.0.2.2", "192.0.2.1"
STALL = 10
ACKNOWLEDGE, REJECT, SEQUENCE_NAK = 17, 0x12, 0x60


def setUpModule():
    guests.require()


def host(end):
    return end and end.split()[0]


class Recording:
    def __init__(self, name, *options):
        self.name, self.path = name, OUT / f"{name}.pcapng"
        self.status, self.report = checker.report(*options, self.path)
        self.connections, self.slowest = self.report["connections"], self.report["slowest"]
        self.diagnosis = self.report["diagnosis"]

    def findings(self, name):
        return [each for each in self.report["findings"] if each["name"] == name]

    def blames(self):
        """Each finding with the host that it blames. packets_resent is left out: Soft-RoCE may resend without a loss."""
        return {(each["name"], host(each["sender"])) for each in self.report["findings"] if each["name"] != "packets_resent"}

    def endings(self):
        return [(each["close_reason"], host(each["closed_by"])) for each in self.connections]

    def frames(self, display_filter):
        return tshark.fields(self.path, ["frame.number"], "-Y", display_filter, plugin=False)["frame.number"]

    def repeats(self, sender):
        """How many of the sender's request packets repeat a PSN."""
        rows = tshark.packets(self.path, ["infiniband.bth.destqp", "infiniband.bth.psn"], "-Y",
                              f"ip.src == {sender} && infiniband.bth.destqp != 1 && infiniband.bth.opcode != {ACKNOWLEDGE}",
                              plugin=False)
        return sum(count - 1 for count in Counter(map(str, rows)).values())

    def drops(self):
        return next(each["drops"] for each in json.loads((OUT / f"{self.name}.qdiscs").read_text()) if each["kind"] == "clsact")


class Failures(harness.Case):
    def assertVerdict(self, recording, status, *blames):
        self.assertEqual((recording.status, recording.blames()), (status, set(blames)))
        self.assertEqual((recording.report["coverage"]["limits"], recording.report["coverage"]["dropped_packets"]), ([], 0))

    def assertCause(self, recording, frame, pattern):
        self.assertRegex(recording.diagnosis["cause"],
                         rf"^frame {frame} at [^,]+, between client {CLIENT} and server {SERVER}: {pattern}")
        stated = datetime.strptime(recording.diagnosis["cause"].split(",")[0], f"frame {frame} at %Y-%m-%d %H:%M:%S.%f %z")
        self.assertAlmostEqual(stated.timestamp(), File(recording.path).packets[frame - 1].time / 1e9, delta=0.001)

    def assertCountsResends(self, recording, sender):
        self.assertGreater(recording.drops(), 0)
        self.assertIn(sender, [host(each["sender"]) for each in recording.findings("packets_resent")])
        self.assertEqual(sum(each["resent_packets"] for each in recording.connections),
                         recording.repeats(CLIENT) + recording.repeats(SERVER))

    def test_a_mount_where_nothing_listens(self):
        refused = Recording("refused")
        rejections = refused.frames(f"infiniband.mad.attributeid == {REJECT}")
        self.assertVerdict(refused, 1, ("connection_rejected", SERVER))
        self.assertEqual([each["frame"] for each in refused.findings("connection_rejected")], rejections)
        self.assertEqual(refused.endings(), [("rejected", SERVER)] * len(rejections))
        self.assertEqual(refused.report["messages"], 0)
        self.assertCause(refused, rejections[0], f"{SERVER} rejected .*no listener")
        self.assertIn("listens for RDMA", refused.diagnosis["next"])

    def test_a_frozen_server(self):
        hung = Recording("hung")
        self.assertVerdict(hung, 1, ("hung_call", SERVER))
        (finding,) = hung.findings("hung_call")
        self.assertCause(hung, finding["frame"], r"NFSv3 WRITE got no reply .*\b1 call .*had acknowledged the call")
        self.assertEqual(hung.endings(), [(None, None)])
        self.assertEqual(hung.connections[0]["directions"][0]["pending"], 1)
        self.assertEqual(checker.run("--allow", "hung_call", hung.path).returncode, 0)

    def test_a_silent_link_is_recorded_every_second(self):
        """The bound is loose because a busy host can hold up the whole guest."""
        times = [each.time / 1e9 for each in File(OUT / "hung.pcapng").statistics]
        self.assertGreater(times[-1] - times[0], STALL)
        self.assertLess(statistics.median(b - a for a, b in zip(times, times[1:])), 1.5)

    def test_a_frozen_server_that_thaws(self):
        stalled = Recording("stalled")
        self.assertVerdict(stalled, 1, ("stalled_call", SERVER))
        (finding,), write = stalled.findings("stalled_call"), stalled.slowest[0]
        self.assertEqual((write["procedure"], write["xid"]), ("NFSv3 WRITE", Recording("hung").findings("hung_call")[0]["xid"]))
        self.assertGreater(write["server_seconds"], STALL)
        self.assertCause(stalled, finding["frame"], "the reply to NFSv3 WRITE came after")
        self.assertIsNone(stalled.diagnosis["then"], "the stall did not cause the unmount")
        self.assertIn("storage", stalled.diagnosis["next"])
        self.assertEqual(checker.run("--fail-on", "error", stalled.path).returncode, 0)

    def test_lost_calls(self):
        lossy = Recording("lost-calls")
        self.assertVerdict(lossy, 0)
        self.assertCountsResends(lossy, CLIENT)
        self.assertGreaterEqual(lossy.repeats(CLIENT), lossy.drops())
        self.assertEqual(lossy.endings(), [("disconnect", CLIENT)])
        self.assertEqual(lossy.connections[0]["sequence_naks"], 0)
        self.assertGreater(lossy.slowest[0]["recovery_seconds"], lossy.slowest[0]["server_seconds"])
        self.assertEqual((lossy.diagnosis["cause"], lossy.report["links"][0]["bottleneck"]), (None, "recovery"))
        self.assertRegex(lossy.diagnosis["also"], r"adapter counted \d+ completer_retry_err")

        denied = Recording("lost-calls", "--deny", "packets_resent")
        self.assertEqual(denied.status, 1)
        self.assertCause(denied, denied.findings("packets_resent")[0]["frame"],
                         f"{lossy.repeats(CLIENT)} packets from {CLIENT} were retransmitted")
        self.assertIn("drops and errors", denied.diagnosis["next"])

    def test_lost_data(self):
        lossy = Recording("lost-data")
        naks = lossy.frames(f"infiniband.aeth.syndrome == {SEQUENCE_NAK}")
        self.assertVerdict(lossy, 0)
        self.assertCountsResends(lossy, SERVER)
        self.assertTrue(naks)
        self.assertEqual([(each["sequence_naks"], each["rnr_naks"]) for each in lossy.connections], [(len(naks), 0)])

    def test_a_link_that_dies_and_comes_back(self):
        dead = Recording("dead-link")
        # unanswered_call blames the end that closed the connection, and the client closed it.
        self.assertVerdict(dead, 1, ("retries_exhausted", SERVER), ("unanswered_call", CLIENT), ("stalled_call", SERVER),
                           ("resent_call", CLIENT))
        self.assertCountsResends(dead, CLIENT)
        self.assertEqual(dead.endings(), [("retries", CLIENT), ("disconnect", CLIENT)])
        (finding,), call = dead.findings("retries_exhausted"), dead.slowest[0]
        self.assertEqual((call["call_frame"], call["xid"]), (finding["frame"], finding["xid"]))
        self.assertGreater(call["recovery_seconds"], STALL)
        self.assertCause(dead, finding["frame"], f"{CLIENT} sent .*FSSTAT.* 7 times .*none was acknowledged")
        self.assertIn(f"broke with 1 call unanswered; a new connection began in frame {dead.connections[1]['first_frame']}, "
                      "where 1 call was sent again", dead.diagnosis["then"])

    def test_a_server_that_restarts(self):
        restart = Recording("restart")
        rejections = restart.frames(f"infiniband.mad.attributeid == {REJECT}")
        self.assertVerdict(restart, 1, ("connection_rejected", SERVER))
        self.assertEqual(restart.endings(),
                         [("disconnect", SERVER), *[("rejected", SERVER)] * len(rejections), ("disconnect", CLIENT)])
        self.assertCause(restart, rejections[0], f"{SERVER} rejected .*no listener")
        self.assertEqual(restart.diagnosis["also"], f"{SERVER} closed an earlier connection.")
        self.assertIn(f"a new connection began in frame {restart.connections[-1]['first_frame']}", restart.diagnosis["then"])
        self.assertIn("restart", restart.diagnosis["next"])

    def cut(self, name, *options):
        """Returns rdm1cap's exit status, and the path of the cut."""
        path = self.tmp / f"{name}.pcapng"
        return subprocess.run([harness.command("rdm1cap"), "cut", "--trouble", *options, OUT / path.name, path],
                              capture_output=True, check=False).returncode, path

    def test_a_cut_keeps_the_cause_and_adds_no_finding(self):
        def cause(report):
            """Without the frame numbers, which a cut changes."""
            return [re.sub(r"frame \d+", "frame", report["diagnosis"][line]) for line in ("cause", "next")]

        for name, *options in (["refused"], ["hung"], ["stalled"], ["dead-link"], ["restart"],
                               ["lost-calls", "--deny", "packets_resent"], ["lost-data", "--deny", "packets_resent"]):
            with self.subTest(name):
                status, path = self.cut(name, *options)
                whole, (verdict, cut) = Recording(name, *options).report, checker.report(*options, path)
                self.assertEqual((status, verdict, cause(cut)), (0, 1, cause(whole)))
                self.assertLessEqual(set(cut["counts"]), set(whole["counts"]))

    def test_a_recording_that_passes_has_no_trouble_to_cut(self):
        status, path = self.cut("lost-calls")
        self.assertEqual((status, path.exists()), (1, False))


harness.main()
