"""The tables of -z, and the report."""
import re

from support import harness, nfs, tshark
from support.packets import CLIENT, SERVER, Capture, Tcp
from support.wire import NOMSG, call, frame, message, reply


class Statistics(harness.Case):
    def setUp(self):
        super().setUp()
        capture = Capture()
        tcp = Tcp(capture)
        tcp.send(CLIENT, call(1))
        tcp.send(SERVER, reply(1, credit=2))
        for xid in (2, 3):
            tcp.send(CLIENT, frame(message(xid, nfs.read_call(xid, 8), writes=[[(xid, 2**32 - 4, 0)]], reply=[(9, 400, 0)])))
        capture.now += 0.25
        tcp.send(SERVER, frame(message(2, nfs.read_reply(2, b"12345", False), credit=3, writes=[[(2, 5, 0)]], reply=[(9, 0, 0)])))
        tcp.send(SERVER, frame(message(3, proc=NOMSG, credit=0, writes=[[(3, 0, 0)]], reply=[(9, 92, 0)])))
        self.path = capture.save(self.tmp / "a.pcap")

    def rows(self, table, *options):
        lines = tshark.read(self.path, *options, "-q", "-z", f"rfc8166,{table}").splitlines()
        return [[cell.strip() for cell in line.split("|")[:-1]] for line in lines if "|" in line][1:]

    def test_response_time_by_procedure(self):
        table = tshark.read(self.path, "-q", "-z", "rfc8166,srt")
        self.assertEqual(re.findall(r"(NFSv3 \w+) +(\d+) +(\S+) +(\S+)", table),
                         [("NFSv3 NULL", "1", "0.001000", "0.001000"), ("NFSv3 READ", "2", "0.252000", "0.252000")])

    def test_messages_and_bytes_by_proc_and_chunk_kind(self):
        self.assertEqual({row[0]: row[1:] for row in self.rows("messages")},
                         {"RDMA_MSG": ["5", "508"], "RDMA_NOMSG": ["1", "72"], "Write chunks offered": ["2", str(2**33 - 8)],
                          "Write chunks returned": ["2", "5"], "Reply chunk offered": ["2", "800"], "Reply chunk returned": ["2", "92"]})

    def test_a_filter_narrows_a_table(self):
        self.assertEqual(self.rows("messages,rdm1.xid == 1"), [["RDMA_MSG", "2", "120"]])

    def test_two_tables_of_one_kind_have_their_own_totals(self):
        self.assertCountEqual([row for row in self.rows("messages,rdm1.xid == 1", "-z", "rfc8166,messages") if row[0] == "RDMA_MSG"],
                              [["RDMA_MSG", "2", "120"], ["RDMA_MSG", "5", "508"]])
        self.assertEqual([row[0] for row in self.rows("findings,frame.number > 7")], ["zero_grant"])

    def test_credits(self):
        self.assertEqual(self.rows("credits"), [["1", "192.0.2.2:50000", "192.0.2.1:40490", "3", "2", "0", "3", "0.251000"]])

    def test_time_without_credit_runs_to_the_close_or_to_the_end_of_the_capture(self):
        capture = Capture()
        flows = [Tcp(capture, (port, 40490)) for port in (50000, 50001)]
        for tcp in flows:
            tcp.send(CLIENT, call(1))
            tcp.send(SERVER, reply(1, credit=1))
            tcp.send(CLIENT, call(2))
        capture.now += 1
        flows[0].close()
        capture.save(self.path)
        for passes in ([], ["-2"]):
            self.assertEqual([row[-1] for row in self.rows("credits", *passes)], ["1.004000", "1.003000"])

    def test_findings(self):
        self.assertEqual([row[:4] for row in self.rows("findings")], [["credit_starved", "note", "1", "7"], ["zero_grant", "error", "1", "9"]])

    def test_the_report_is_the_same_in_every_mode(self):
        report = tshark.report(self.path)
        self.assertEqual((report["packets"], report["messages"], report["counts"]), (9, 6, {"zero_grant": 1, "credit_starved": 1}))
        self.assertEqual(report, tshark.report(self.path, "-2"))
        self.assertEqual(tshark.read(self.path, "-q", "-z", "rfc8166,report,only"), tshark.read(self.path, "-q", "-z", "rfc8166,report"))

    def test_two_reports_are_both_whole(self):
        once = tshark.read(self.path, "-q", "-z", "rfc8166,report")
        for passes in ([], ["-2"]):
            self.assertEqual(tshark.read(self.path, *passes, "-q", "-z", "rfc8166,report", "-z", "rfc8166,report"), 2 * once)

    def test_a_finding_that_the_end_of_the_capture_decides_counts_once(self):
        capture = Capture()
        tcp = Tcp(capture)
        tcp.send(CLIENT, call(1))
        capture.now += 11
        tcp.segment(SERVER)
        capture.save(self.path)
        self.assertEqual([tshark.report(self.path, *passes)["counts"] for passes in ([], ["-2"])], 2 * [{"hung_call": 1}])
        self.assertEqual([row[:4] for row in self.rows("findings", "-2")], [["hung_call", "error", "1", "4"]])

    def test_counts_are_exact_and_the_list_is_bounded(self):
        capture = Capture()
        Tcp(capture).send(CLIENT, b"".join(call(xid) for xid in range(3001)), mss=60000)
        report = tshark.report(capture.save(self.path))
        self.assertEqual((report["counts"], len(report["findings"])), ({"credit_overrun": 3000}, 1000))


if __name__ == "__main__":
    harness.main()
