"""rdm1cap cut."""
import gzip
import random
import struct

from support import harness, wire
from support.packets import CLIENT, SERVER, Capture, pcapng
from support.pcapng import File
from support.workload import read
from system.edit import cases
from system.edit.busy import (NATIVE, TRANSPORTS, TROUBLED_XID, TROUBLES, Busy, absent, cause, hung_call, limits, report,
                              stalled_call, troubled)
from system.edit.edits import EditCase

OTHER_HOSTS = ("192.0.2.9", "192.0.2.8")


class Cut(EditCase):
    def take(self, *options, original=None):
        """Returns the report on the cut, which has no finding that the whole file lacks."""
        original = original or self.original
        self.talk = self.rdm1cap("cut", "--force", *options, original, self.out)
        self.whole, part = report(original), report(self.out)
        self.assertLessEqual(set(part["counts"]), set(self.whole["counts"]))
        self.assertEqual(part["end_time"], self.whole["end_time"])
        return part

    def test_trouble_keeps_the_cause_and_little_else(self):
        for transport in TRANSPORTS:
            for trouble in TROUBLES:
                with self.subTest(transport=transport, trouble=trouble.__name__):
                    busy = troubled(transport, trouble)
                    Busy(transport, busy.capture, hosts=OTHER_HOSTS).work(3).save(self.original)
                    part = self.take("--trouble")
                    self.assertEqual(self.whole["cause"]["name"], trouble.__name__)
                    self.assertEqual((cause(part), part["connection_count"], absent(self.out)), (cause(self.whole), 1, []))
                    self.assertLess(part["messages"], self.whole["messages"] * 0.8)

    def test_trouble_in_the_samples_keeps_the_advice(self):
        for name in "mount-hangs.pcapng", "mount-reconnects.pcapng", "mount-refused.pcapng":
            with self.subTest(name):
                part = self.take("--trouble", original=harness.SAMPLES / name)
                self.assertEqual((cause(part), part["diagnosis"]["next"]), (cause(self.whole), self.whole["diagnosis"]["next"]))
                self.assertEqual(part["interfaces"], self.whole["interfaces"])

    def test_one_exchange_with_its_data(self):
        for transport in NATIVE:
            with self.subTest(transport):
                busy = Busy(transport).work(5)
                read(busy.link, TROUBLED_XID)
                busy.work(5).save(self.original)
                part = self.take("--xid", hex(TROUBLED_XID))
                self.assertEqual((part["verdict"], part["messages"], part["counts"]), ("pass", 2, {}))
                self.assertEqual(part["links"][0]["bytes_read"], 5001)
                self.assertEqual((limits(part), absent(self.out)), ({"left_out"}, []))
                self.assertEqual(part["connections"][0]["start_seen"], True)

    def test_one_call_that_hung_or_stalled(self):
        for transport in TRANSPORTS:
            for trouble in hung_call, stalled_call:
                for connect in True, False:
                    with self.subTest(transport=transport, trouble=trouble.__name__, connect=connect):
                        troubled(transport, trouble, connect=connect).save(self.original)
                        part = self.take("--xid", TROUBLED_XID)
                        self.assertEqual(cause(part), cause(self.whole))
                        self.assertLessEqual(part["messages"], 2 if connect else 4)

    def test_sequence_numbers_that_go_most_of_the_way_round(self):
        """The comment says how far they went, so a cut can stand for one in which 12 million packets were left out."""
        busy = Busy("roce2").work(1)
        busy.call()
        last = len(busy.capture.packets)
        busy.link.psn = [(psn + 12_000_000) % 2**24 for psn in busy.link.psn]
        comment = ("excerpt/1 left_out=24000000 new_key=1 src.next={1} src.acked={1} dst.next={0} dst.acked={0} "
                   "dst.waiting={2:08x}").format(*busy.link.psn, TROUBLED_XID)
        busy.capture.now += 11
        busy.work(1)
        self.original.write_bytes(with_comment(pcapng(busy.capture.packets), last, comment))
        file = report(self.original)
        self.assertEqual((file["counts"], file["connection_count"], file["messages"]), ({"hung_call": 1}, 1, 13))

    def test_a_span_keeps_the_replies_that_come_after_it(self):
        for transport in TRANSPORTS:
            with self.subTest(transport):
                busy = Busy(transport).work(20, 10)
                start = busy.capture.now
                busy.call()
                busy.work(20, 8).reply()
                busy.work(20, 20).save(self.original)
                part = self.take("--from", start - 1, "--to", start + 1)
                self.assertEqual((part["verdict"], part["slowest"][0]["xid"], absent(self.out)), ("pass", TROUBLED_XID, []))
                self.assertLess(part["messages"], self.whole["messages"] / 5)

    def test_any_span_of_a_damaged_or_wrapped_capture(self):
        rng = random.Random(1)
        for case in (*cases.HEALTHY, *cases.FRAGMENTED[:9], *cases.WRAPPED[::5], *cases.RESENT_OR_REORDERED[::3], *cases.INCOMPLETE[::5]):
            case.save(self.original)
            whole = report(self.original)
            start, end = sorted(rng.uniform(0, whole["packets"] / 10000) for _ in range(2))
            with self.subTest(str(case), start=start, end=end):
                if whole["messages"] > 10 and not case.damage and not case.snaplen:
                    self.assertEqual(self.take("--connection", 1)["messages"], whole["messages"])
                    self.assertEqual((self.take("--from", start, "--to", end + 0.0005)["counts"], absent(self.out)), ({}, []))
                elif whole["messages"] > 10:
                    self.take("--to", max(end, whole["packets"] / 20000))

    def test_a_time_of_day_is_the_same_as_seconds_from_the_start(self):
        Busy("roce2").work(20, 10).save(self.original)
        self.take("--from", 2.499, "--to", 4.999)
        want = self.out.read_bytes()
        for start, end in (("2023-11-14T22:13:22.5Z", "2023-11-14T22:13:25Z"),
                           ("2023-11-14 23:13:22.500000000+01:00", "2023-11-14t22:13:25z")):
            self.take("--from", start, "--to", end)
            self.assertEqual(self.out.read_bytes(), want)

    def test_one_connection_is_its_packets_and_no_others(self):
        capture = Capture()
        first, second = Busy("iwarp", capture), Busy("roce2", capture, hosts=OTHER_HOSTS, private=(b"", b""))
        for _ in range(3):
            first.work(1)
            second.work(1)
        first.save(self.original)
        part = self.take("--connection", 2)
        self.assertEqual([frame[14:14 + len(packet)] for frame, packet in zip(File(self.out).frames, (p for _, p in capture.packets if p[9] == 17))],
                         [p for _, p in capture.packets if p[9] == 17])
        self.assertEqual((part["connection_count"], limits(part)), (1, set()))
        self.assertRegex(self.talk, r"kept \d+ of \d+ packets, of 1 connection\n")

    def test_a_finding_that_only_the_selection_suggests_is_ruled_out(self):
        """The call was sent again, and answered, on a connection that the cut leaves out."""
        part = self.take("--connection", 1, original=harness.SAMPLES / "mount-reconnects.pcapng")
        self.assertEqual((absent(self.out), "left_out" in limits(part)), (["hung_call"], True))

    def test_a_cut_can_be_cut_again_and_remembers_its_stall_time(self):
        busy = Busy("roce2").work(20, 5)
        busy.call()
        busy.work(20, 3).save(self.original)
        self.rdm1cap("cut", "--stall", 2, "--trouble", self.original, self.tmp / "first")
        self.rdm1cap("cut", "--xid", TROUBLED_XID, self.tmp / "first", self.out)
        self.assertEqual((report(self.out)["counts"], report(self.out)["messages"]), ({"hung_call": 1}, 1))
        self.assertEqual(report(self.out, "--stall", "5")["verdict"], "pass")

    def test_however_the_capture_was_saved(self):
        packets = troubled("roce2", hung_call).capture.packets
        end = packets[-1][0] + 20
        for name, data in {"big-endian": pcapng(packets, order=">", dropped=[0], end=end),
                           "gzip": gzip.compress(pcapng(packets, resolution=9, dropped=[0], end=end)),
                           "no statistics": pcapng(packets), "cut short": pcapng(packets)[:-30]}.items():
            with self.subTest(name):
                self.original.write_bytes(data)
                self.assertEqual(cause(self.take("--xid", TROUBLED_XID)), cause(self.whole))
                self.assertEqual("ends inside a packet" in self.talk, name == "cut short")

    def test_refusals_leave_no_file(self):
        Busy("tcp").work(3).save(self.original)
        (self.tmp / "text").write_text("not a capture at all, but long enough to be taken for one\n")
        for status, text, *arguments in (
                (1, "nothing matches", "--xid", 7), (1, "has 1 RPC-over-RDMA connection", "--connection", 2),
                (1, "nothing matches", "--from", 100), (1, "no finding fails", "--trouble"),
                (2, "say what to keep"), (2, "later than --to", "--from", 2, "--to", 1), (2, "32 bits", "--xid", "0x100000000"),
                (2, "seconds from the start", "--from", "noon"), (2, "seconds from the start", "--to", "nan"),
                (2, "--trouble chooses", "--trouble", "--xid", 1)):
            with self.subTest(arguments):
                self.assertIn(text, self.rdm1cap("cut", *arguments, self.original, self.out, status=status))
        self.assertIn("same file", self.rdm1cap("cut", "--force", "--to", 1, self.original, self.original, status=2))
        self.rdm1cap("cut", "--to", 1, self.tmp / "text", self.out, status=1)
        self.assertIn("File too large", self.rdm1cap("cut", "--to", 1, self.original, self.out, status=1, before=["prlimit", "--fsize=512"]))
        self.assertEqual(sorted(path.name for path in self.tmp.iterdir()), ["in", "text"])

    def test_the_copy_is_private_and_replaces_nothing_unasked(self):
        busy = Busy("tcp")
        busy.link.send(CLIENT, wire.message(1, wire.rpc_call(1)))
        busy.link.send(SERVER, wire.message(1, wire.rpc_reply(1)))
        busy.save(self.original)
        self.rdm1cap("cut", "--xid", 1, self.original, self.out)
        self.assertEqual(self.out.stat().st_mode & 0o777, 0o600)
        self.assertIn("--force", self.rdm1cap("cut", "--xid", 1, self.original, self.out, status=1))

    def test_the_stored_excerpt_of_version_1(self):
        file = report(harness.SOURCE / "tests/system/edit/data/excerpt-1.pcapng")
        self.assertEqual((file["counts"], file["cause"]["xid"], limits(file)), ({"hung_call": 1}, 3358614919, {"left_out"}))


def with_comment(file, frame, text):
    """Adds a comment to a packet of a little-endian pcapng file that has one interface."""
    at = 0
    for _ in range(frame + 1):
        at += struct.unpack_from("<I", file, at + 4)[0]
    size = struct.unpack_from("<I", file, at + 4)[0]
    option = struct.pack("<HH", 1, len(text)) + text.encode() + bytes(-len(text) % 4)
    length = struct.pack("<I", size + len(option))
    return file[:at + 4] + length + file[at + 8:at + size - 4] + option + length + file[at + size:]


if __name__ == "__main__":
    harness.main()
