"""A packet's items beyond its message: its sender, the packet that it retransmits, and a finding's full text."""
import json
import re

from support import harness, nfs, tshark
from support.failures import FAILURES, greeted
from support.packets import CLIENT, SERVER, Capture, Tcp
from support.wire import call, message, reply, rpc_call, rpc_reply
from support.workload import TRANSPORTS, Case, null, read, write

PASSES = ([], ["-2"])


def marked(path, field, *options):
    """{frame: the field's values} for the frames that have it."""
    rows = tshark.packets(path, ["frame.number", field], "-Y", field, *options)
    return {row["frame.number"][0]: row[field] for row in rows}


class Links(Case):
    def test_each_packet_names_its_sender(self):
        def test(link):
            null(link, 1)
            read(link, 2)
            write(link, 3)
            link.close(SERVER)
            source = "infiniband.grh.sgid" if self.transport == "roce1" else "ip.src"
            for passes in PASSES:
                rows = tshark.packets(self.save(), [source, "rfc8166.sender"], *passes)
                self.assertEqual([row["rfc8166.sender"] for row in rows],
                                 [["client" if row[source] == rows[0][source] else "server"] for row in rows])
        self.each(test, ["roce2", "roce1", "iwarp"])

    def test_without_a_set_up_the_client_is_who_calls(self):
        def test(link):
            sent, answered = null(link, 1)
            senders = marked(self.save(), "rfc8166.sender", "-2")
            self.assertEqual((senders[sent], senders[answered]), (["client"], ["server"]))
        self.each(test, connect=False)

    def test_a_resend_links_to_its_first_sending(self):
        def test(link):
            null(link, 1)
            link.acknowledge = False
            last = link.send(CLIENT, message(2, nfs.write_call(2, bytes(2000))))
            self.capture.now += 0.2
            want = {self.capture.resend(frame): [frame] for frame in (last - 1, last, last)}
            for passes in PASSES:
                self.assertEqual(marked(self.save(), "rfc8166.original_in", *passes), want)
        self.each(test, ["roce2", "iwarp"])

    def test_a_read_response_that_is_sent_again_links_too(self):
        def test(link):
            null(link, 1)
            last = write(link, 2)[1]
            again = self.capture.resend(last)
            self.assertEqual(marked(self.save(), "rfc8166.original_in"), {again: [last]})
        self.each(test, ["roce2"])

    def test_a_second_reply_and_a_second_call_link_to_the_first(self):
        def test(link):
            answered = null(link, 1)[1]
            twice = link.send(SERVER, message(1, rpc_reply(1)))
            sent, repeated = (link.send(CLIENT, message(2, rpc_call(2))) for _ in range(2))
            link.send(SERVER, message(2, rpc_reply(2)))
            self.assertEqual(marked(self.save(), "rfc8166.original_in", "-2"), {twice: [answered], repeated: [sent]})
        self.each(test)

    def test_a_resent_call_links_to_the_old_connection_and_a_stall_to_its_cause(self):
        path = harness.SAMPLES / "mount-reconnects.pcapng"
        self.assertEqual(marked(path, "rfc8166.original_in")[50], [36])
        self.assertEqual(marked(path, "rfc8166.cause_in", "-2")[43], [36])

    def test_in_one_pass_a_stall_links_to_its_call(self):
        self.capture, self.transport = Capture(), "roce2"
        sent = FAILURES["stalled_call"](self.capture)
        self.assertEqual(list(marked(self.save(), "rfc8166.finding_in").values()), [[sent]])

    def test_a_call_without_a_reply_says_so(self):
        capture = Capture()
        tcp = Tcp(capture)
        tcp.send(CLIENT, call(1))
        tcp.send(SERVER, reply(1))
        alone = tcp.send(CLIENT, call(2))
        path = capture.save(self.tmp / "a.pcap")
        self.assertEqual([list(marked(path, "rfc8166.no_reply", *passes)) for passes in PASSES], [[], [alone]])

    def test_a_psn_gap_is_marked_and_a_read_leaves_none(self):
        def test(link):
            null(link, 1)
            written, fetched = read(link, 2)[1], write(link, 3)[1]
            write(link, 4)
            self.assertEqual(marked(self.save(), "rfc8166.psn_gap"), {})
            self.capture.lose(written - 2, fetched - 2)
            self.assertEqual(list(marked(self.save(), "rfc8166.psn_gap")), [written - 2, fetched - 3])
            self.assertEqual(tshark.read(self.save()).count("[PSN gap]"), 2)
        self.each(test, TRANSPORTS[:3])


class Text(harness.Case):
    def test_no_finding_loses_a_word(self):
        longest = 0
        for name, failure in FAILURES.items():
            with self.subTest(name):
                capture = Capture()
                failure(capture)
                path = capture.save(self.tmp / "a.pcap")
                tree = tshark.read(path, "-2", "-V", "-O", "rfc8166")
                self.assertNotIn("truncated", tree)
                shown = " ".join(re.findall(r"\[(?:Expert Info [^)]*\)|Detail): (.*)\]", tree))
                for finding in tshark.report(path)["findings"]:
                    longest = max(longest, len(finding["text"]))
                    self.assertRegex(shown, ".*".join(re.findall(r"\w+", finding["text"])))
        self.assertGreater(longest, 200)

    def test_presence_words_are_filterable_and_take_no_line(self):
        path = harness.SAMPLES / "chunks-nfs42-xdr.pcap"
        self.assertNotRegex(tshark.read(path, "-V", "-O", "rdm1"), "End of list|No chunk follows|Item follows")
        self.assertEqual(set(tshark.fields(path, ["rdm1.follows"])["rdm1.follows"]), {0, 1})


class Diagnosis(harness.Case):
    def test_the_diagnosis_has_the_lines_of_the_report(self):
        for sample in harness.SAMPLES.glob("mount-*"):
            with self.subTest(sample.name):
                verdict, *lines = tshark.read(sample, "-q", "-z", "rfc8166,diagnosis").splitlines()
                want = {f"{key.title()}: {text}" for key, text in tshark.report(sample)["diagnosis"].items() if text}
                self.assertRegex(verdict, r"^(PASS|FAIL): ")
                self.assertEqual(set(lines), want)

    def test_each_tap_has_its_own_filter(self):
        capture = Capture()
        null(greeted(capture), 2, grant=0)
        printed = tshark.read(capture.save(self.tmp / "a.pcap"), "-q", "-z", "rfc8166,diagnosis,frame.number < 8",
                              "-z", "rfc8166,diagnosis", "-z", "rfc8166,report,frame.number < 8")
        self.assertCountEqual(re.findall(r"^(PASS|FAIL)", printed, re.M), ["PASS", "FAIL"])
        self.assertEqual(json.loads(re.search(r"^{.*", printed, re.M)[0])["messages"], 2)


if __name__ == "__main__":
    harness.main()
