"""Storms give a short report, and past each limit rdm1check says so and stops growing."""
import resource
import struct

from support import harness, rdma, wire
from support.checker import Case, report, run
from support.failures import greeted
from support.packets import CLIENT, SERVER, Capture, StreamedCapture, Tcp

MIB = 1 << 20


def capped(mebibytes):
    """Arguments for `run`. The sanitizer's shadow memory fits under no cap."""
    return {} if harness.SANITIZED else {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_AS, 2 * (mebibytes * MIB,))}


class Limits(Case):
    def setUp(self):
        super().setUp()
        self.path = self.tmp / "a.pcap"

    def assertReachesLimit(self, text, mebibytes):
        status, file = report(self.path, **capped(mebibytes))
        self.assertEqual((status, [limit["cause"] for limit in file["coverage"]["limits"] if limit["cause"] != "capture_loss"]), (0, ["over_limit"]))
        self.assertEqual([text in f["text"] for f in file["findings"] if f["name"] == "limit_reached"], [True])

    def test_closed_connections_take_no_memory(self):
        with StreamedCapture(self.path) as capture:
            for number in range(30000):
                tcp = Tcp(capture, (1024 + number, 40490))
                tcp.send(CLIENT, wire.call(number))
                tcp.send(SERVER, wire.reply(number))
                tcp.close()
        status, file = report(self.path, **capped(32))
        self.assertEqual((status, file["connection_count"], file["counts"]), (0, 30000, {}))

    def test_a_storm_of_naks(self):
        capture = Capture()
        link = greeted(capture)
        link.acknowledge = False
        link.send(CLIENT, wire.message(2, wire.rpc_call(2)))
        with StreamedCapture(self.path) as link.capture:
            for _, packet in capture.packets:
                link.capture.add(packet)
            for _ in range(200000):
                link.nak(SERVER, rdma.RNR_NAK)
        text = run(self.path, **capped(32)).stdout
        self.assertIn("200000 RNR NAKs", text)
        self.assertLess(len(text.splitlines()), 30)

    def calls(self, count):
        with StreamedCapture(self.path) as capture:
            tcp = Tcp(capture)
            tcp.send(CLIENT, wire.call(0))
            tcp.send(SERVER, wire.reply(0, credit=2**31))
            tcp.send(CLIENT, b"".join(wire.call(xid) for xid in range(1, count + 1)), mss=60000)
            capture.count += 11000
            tcp.segment(SERVER)

    def test_a_storm_of_hung_calls(self):
        self.calls(100000)
        text = run(self.path, **capped(100)).stdout
        self.assertIn("100000 calls were left waiting", text)
        self.assertLess(len(text.splitlines()), 30)

    def test_calls_in_flight(self):
        self.calls(600000)
        status, file = report(self.path, **capped(240))
        self.assertEqual((status, file["counts"]), (1, {"hung_call": 1, "limit_reached": 1}))

    def test_open_connections(self):
        with StreamedCapture(self.path) as capture:
            for number in range(70000):
                tcp = Tcp(capture, hosts=(f"10.{number >> 16}.{number >> 8 & 255}.{number & 255}", "192.0.2.1"))
                tcp.send(CLIENT, wire.call(1))
                tcp.send(SERVER, wire.reply(1))
        self.assertReachesLimit("32768 open connections", 370)

    def test_held_bytes(self):
        with StreamedCapture(self.path) as capture:
            for number in range(24):
                tcp = Tcp(capture, (1024 + number, 40490))
                tcp.send(CLIENT, wire.call(1))
                tcp.send(SERVER, wire.reply(1))
                tcp.send(CLIENT, b"RDM1" + struct.pack(">I", 16 * MIB) + wire.call(2)[8:] + bytes(15 * MIB), mss=60000)
        self.assertReachesLimit("128 MiB of held bytes", 250)


if __name__ == "__main__":
    harness.main()
