"""The plugin's memory does not grow with the data that a capture moves."""
import subprocess
import unittest

from support import harness, nfs, rdma, tshark
from support.packets import CLIENT, SERVER, StreamedCapture, Tcp
from support.wire import frame, message

MIB = 1 << 20
DATA = bytes(range(256)) * 1024


def over_roce(capture, count, lose_replies=False):
    """READs and WRITEs of DATA, by chunk."""
    link = rdma.QueuePairs(capture, mtu=4096)
    for xid in range(1, count + 1, 2):
        chunk = [[(xid, len(DATA), 0)]]
        link.send(CLIENT, message(xid, nfs.read_call(xid, len(DATA)), writes=chunk))
        link.write(SERVER, xid, 0, DATA)
        if lose_replies:
            link.psn[SERVER] += 1
        else:
            link.send(SERVER, message(xid, nfs.read_reply(xid, DATA, False), writes=chunk))
        rpc = nfs.write_call(xid + 1, DATA, False)
        link.send(CLIENT, message(xid + 1, rpc, reads=[(len(rpc), xid + 1, len(DATA), 0)]))
        link.read(SERVER, xid + 1, 0, DATA)
        link.send(SERVER, message(xid + 1, nfs.write_reply(xid + 1, len(DATA)), credit=1000))


def over_rdm1(capture, count):
    """WRITEs of DATA, inline."""
    tcp = Tcp(capture)
    for xid in range(1, count + 1):
        tcp.send(CLIENT, frame(message(xid, nfs.write_call(xid, DATA))), mss=30000)
        tcp.send(SERVER, frame(message(xid, nfs.write_reply(xid, len(DATA)))))


def small_exchanges(capture, count):
    link = rdma.QueuePairs(capture, acknowledge=False)
    for xid in range(1, count + 1):
        link.send(CLIENT, message(xid, nfs.getattr_call(xid)))
        link.send(SERVER, message(xid, nfs.getattr_reply(xid)))


class Memory(harness.Case):
    def made(self, make, count, **how):
        with StreamedCapture(self.tmp / "a.pcap") as capture:
            make(capture, count, **how)
        return self.tmp / "a.pcap"

    def peak(self, path, *options, plugin=True):
        """Returns tshark's peak memory, in MiB."""
        done = subprocess.run(["time", "-f", "%M", "tshark", "-n", "-r", path, "-q", "-z", "io,phs", *options],
                              capture_output=True, check=True, **tshark.launch(plugin))
        return int(done.stderr.split()[-1]) / 1024

    def test_beyond_the_budget_a_second_pass_shows_the_headers_and_says_so(self):
        names = ["nfs.count3", "rfc8166.not_kept", "_ws.malformed", "_ws.short"]
        for make in over_roce, over_rdm1:
            with self.subTest(make.__name__):
                path, budget = self.made(make, 6), ["-o", "rfc8166.max_kept_mib:1"]
                whole, cut = (tshark.fields(path, names, "-2", *options) for options in ([], budget))
                self.assertEqual((len(whole.pop("rfc8166.not_kept")), len(cut.pop("rfc8166.not_kept"))), (0, 3))
                self.assertEqual(cut, whole)
                self.assertEqual(tshark.read(path, "-2", *budget).count("[Data not kept]"), 3)
                self.assertEqual(tshark.fields(path, ["nfs.data"], *budget)["nfs.data"], 6 * [DATA.hex()])

    @unittest.skipIf(harness.SANITIZED, "the sanitizer keeps what is freed")
    def test_memory_stays_near_that_of_tshark_alone(self):
        for make in over_roce, over_rdm1:
            with self.subTest(make.__name__):
                path = self.made(make, 100 * MIB // len(DATA))
                stock = self.peak(path, plugin=False)
                self.assertLess(self.peak(path) - stock, 16)
                self.assertLess(self.peak(path, "-2", "-o", "rfc8166.max_kept_mib:16") - stock, 40)

    @unittest.skipIf(harness.SANITIZED, "the sanitizer keeps what is freed")
    def test_a_single_pass_frees_each_message(self):
        """Kept for good, the results of these 100,000 messages would take 16 MiB."""
        path = self.made(small_exchanges, 50000)
        self.assertLess(self.peak(path) - self.peak(path, plugin=False), 8)

    def test_the_data_of_lost_replies_does_not_crowd_out_later_messages(self):
        path = self.made(over_roce, 2 * 110 * MIB // len(DATA), lose_replies=True)
        shown = tshark.fields(path, ["rfc8166.reassembled.length", "rfc8166.reassembled.cut_after"], "-Y", "rfc8166.reassembled")
        self.assertGreater(len(shown["rfc8166.reassembled.length"]), 430)
        self.assertEqual(shown["rfc8166.reassembled.cut_after"], [])


if __name__ == "__main__":
    harness.main()
