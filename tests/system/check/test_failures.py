"""rdm1check says why a link failed, and its options decide what that does to the verdict."""
from support import harness, nfs, tshark
from support.checker import BY_TSHARK, Case, report, run
from support.failures import FAILURES, greeted
from support.packets import CLIENT, Capture, pcapng
from support.wire import message


class Failures(Case):
    def capture(self, name):
        capture = Capture()
        self.frame = FAILURES[name](capture)
        return capture.save(self.tmp / f"{name}.pcap")

    def test_the_report_opens_with_the_cause(self):
        for name, status, says in [
            ("connection_rejected", 1, "192.0.2.1 rejected the connection from 192.0.2.2: no listener"),
            ("connection_unanswered", 1, "4 times in 6.0 s, and got no answer"),
            ("rdma_refused", 1, "remote access error. The operation lay inside an offered segment"),
            ("receiver_not_ready", 1, "the receiver granted more than it posted"),
            ("retries_exhausted", 1, "7 times in 6.0 s, the last in frame 20, and none was acknowledged, "
                                     "though smaller packets were acknowledged. The path's MTU is probably below 1024"),
            ("hung_call", 1, "NFSv3 GETATTR got no reply in 11.0 s; 2 calls were left waiting"),
            ("stalled_call", 1, "came after 11.0 s"),
        ]:
            with self.subTest(name):
                done = run(self.capture(name))
                self.assertEqual(done.returncode, status)
                self.assertRegex(done.stdout.splitlines()[1], rf"^Cause: frame {self.frame} at 2023-11-14 22:13:20\.0\d\d \+00:00, "
                                                              "between client 192.0.2.2 and server 192.0.2.1: ")
                self.assertIn(says, done.stdout.splitlines()[1])
                self.assertIn("\nNext: ", done.stdout)
                self.assertEqual(report(self.capture(name))[1]["cause"]["name"], name)

    def test_the_text_has_the_local_time_and_json_has_utc(self):
        path, zone = self.capture("connection_rejected"), {"TZ": "<+0530>-5:30"}
        self.assertIn(" at 2023-11-15 03:43:20.002 +05:30, ", run(path, env=zone).stdout)
        file = report(path, env=zone)[1]
        self.assertRegex(" ".join([file["start_time"], file["findings"][0]["time"], file["end_time"]]),
                         r"^2023-11-14T22:13:20\.0010*Z( 2023-11-14T22:13:20\.0020*Z){2}$")

    def test_allow_restores_the_status_of_a_release_that_did_not_look(self):
        self.assertEqual(run("--allow", "hung_call", self.capture("hung_call")).returncode, 0)
        self.assertRefused(run("--allow", "connection_rejected", self.capture("connection_rejected")),
                           "no RPC-over-RDMA message in 2 packets; see the finding connection_rejected")

    def test_deny_and_stall(self):
        self.assertEqual([run(*options, self.capture("congestion")).returncode for options in ([], ["--deny", "congestion"])], [0, 1])
        self.assertEqual([run("--stall", seconds, self.capture("hung_call")).returncode for seconds in ("11", "11.1")], [1, 0])

    def test_silence_counts_only_in_a_file_that_is_known_to_be_whole(self):
        capture, path = Capture(), self.tmp / "a.pcapng"
        greeted(capture).send(CLIENT, message(2, nfs.getattr_call(2)))
        for how, counts in (({"end": 11}, {"hung_call": 1}), ({"end": 9}, {}), ({"end": 11, "written": 99}, {})):
            with self.subTest(how):
                path.write_bytes(pcapng(capture.packets, dropped=[0], **how))
                self.assertEqual([report(path)[1]["counts"], report(*BY_TSHARK, path)[1]["counts"], tshark.report(path)["counts"]], 3 * [counts])


if __name__ == "__main__":
    harness.main()
