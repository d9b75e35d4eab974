"""scrub and --headers-only must keep the report, for the traffic of every finding and for captures of Linux."""
import struct

from support import pcapng
from system.edit import cases, promises
from system.edit.edits import EditCase
from system.edit.planted import Secrets
from support import failures, harness, nfs, rdma, scenarios, workload
from support.packets import CLIENT, LINKS, SERVER, Capture, Tcp
from support.wire import message, opaque, record, rpc_call, rpc_reply, words

JUKEBOX = 10008
CLIENT_MAC, SERVER_MAC = bytes.fromhex("9c8b7a695847"), bytes.fromhex("b8a796857463")


def refused_lookups(capture, names):
    link = failures.greeted(capture)
    for xid, name in enumerate(names, 2):
        link.send(CLIENT, message(xid, nfs.lookup_call(xid, name)))
        link.send(SERVER, message(xid, rpc_reply(xid, words(JUKEBOX, 0))))
        capture.now += 1


def marked(packet, dscp, priority):
    """Wraps an IPv4 packet in a VLAN-tagged Ethernet frame, with each host's own MAC address."""
    macs = CLIENT_MAC + SERVER_MAC if packet[15] == 1 else SERVER_MAC + CLIENT_MAC
    return macs + struct.pack(">3H", 0x8100, priority << 13 | 77, 0x0800) + packet[:1] + bytes([dscp << 2]) + packet[2:]


class Reports(EditCase):
    def assertBothKeepTheReport(self, *names, original=None):
        """`names` are findings that the report must have."""
        self.assertLessEqual(set(names), set(promises.report(original or self.original)["counts"]))
        self.assertCuttingKeepsTheReport(original)
        return self.assertScrubKeepsTheReport(original)

    def test_every_fault_and_its_near_miss(self):
        for _, scenario, _ in scenarios.SCENARIOS:
            for fault in True, False:
                with self.subTest(scenario.__name__, fault=fault):
                    capture = Capture()
                    scenario(Tcp(capture), fault)
                    self.assertBothKeepTheReport(original=capture.save(self.original))

    def test_every_failure_of_a_link(self):
        for name, failure in failures.FAILURES.items():
            with self.subTest(name):
                capture = Capture()
                failure(capture)
                self.assertBothKeepTheReport(name, original=capture.save(self.original))

    def test_the_samples(self):
        samples = sorted(harness.SAMPLES.glob("*.pcap*"))
        self.assertGreater(len(samples), 10)
        for sample in samples:
            with self.subTest(sample.name):
                self.assertBothKeepTheReport(original=sample)

    def test_a_retry_loop_stays_one_and_different_names_make_none(self):
        for names, loops in ([b"a"] * 90, True), ([bytes([33 + n]) for n in range(90)], False):
            capture = Capture()
            refused_lookups(capture, names)
            capture.save(self.original)
            self.assertEqual("retry_loop" in promises.report(self.original)["counts"], loops)
            self.assertBothKeepTheReport()

    def test_synchronous_writes_in_small_pieces(self):
        capture = Capture()
        link = failures.greeted(capture)
        for xid in range(2, 90):
            arguments = opaque(words(xid % 2)) + words(0, xid // 2 * 512, 512, 2) + opaque(b"x" * 512)
            link.send(CLIENT, message(xid, rpc_call(xid, nfs.WRITE, arguments)))
            link.send(SERVER, message(xid, nfs.write_reply(xid, 512)))
        self.assertBothKeepTheReport("sync_writes", "small_transfers", original=capture.save(self.original))

    def test_pause_frames_name_the_same_host(self):
        for control in struct.pack(">2H", 1, 0xFFFF), struct.pack(">10H", 0x101, 8, 0, 0, 0, 0xFFFF, 0, 0, 0, 0):
            capture = Capture()
            workload.workload(rdma.QueuePairs(capture))
            pause = bytes.fromhex("0180c2000001") + SERVER_MAC + b"\x88\x08" + control + b"left over" * 5
            frames = [each for _, packet in capture.packets for each in (marked(packet, 26, 3), pause)]
            self.assertBothKeepTheReport("pause_frames", original=cases.save(self.original, cases.ETHERNET, frames))
            self.assertNotRegex(self.out.read_bytes(), b"left over|" + SERVER_MAC)

    def test_the_traffic_class_of_lost_packets(self):
        capture = Capture()
        link = failures.greeted(capture)
        link.acknowledge = False
        capture.resend(link.send(CLIENT, message(2, rpc_call(2))))
        link.send(SERVER, message(2, rpc_reply(2)))
        frames = [marked(packet, *((26, 3) if packet[15] == 1 else (2, 1))) for _, packet in capture.packets]
        self.assertBothKeepTheReport("lossy_class", original=cases.save(self.original, cases.ETHERNET, frames))

    def test_nfs_on_plain_tcp_keeps_only_its_headers(self):
        for port, mss in (2049, 1448), (2049, 97), (20490, 1448):
            with self.subTest(port=port, mss=mss):
                capture, secrets = Capture(), Secrets()
                tcp = Tcp(capture, (800, port))
                for xid in range(1, 9):
                    lookup = record(nfs.lookup_call(xid + 100, secrets.name("name", 8 + xid)))
                    tcp.send(CLIENT, lookup + record(nfs.write_call(xid, secrets.data("a WRITE", 3000))), mss)
                    tcp.send(SERVER, record(nfs.read_reply(xid, secrets.data("a READ", 3000))), mss)
                workload.workload(rdma.QueuePairs(capture))
                self.assertBothKeepTheReport("nfs_on_tcp", original=capture.save(self.original))
                self.assertScrubLeaksNothing(secrets)
                self.cut()
                self.assertEqual(self.leaks(secrets), set())

    def test_the_times_of_dropped_packets_still_end_the_wait(self):
        """Only packets of other protocols show that the recording continued, even across a step of the clock."""
        for steps in (12,), (6, -3600, 6):
            capture = Capture()
            failures.greeted(capture).send(CLIENT, message(2, nfs.getattr_call(2)))
            for step in steps:
                capture.now += step
                capture.add_ip(*rdma.HOSTS, 1, b"an ICMP message")
            self.assertBothKeepTheReport("hung_call", original=capture.save(self.original))
            self.assertNotIn(b"ICMP", self.out.read_bytes())

    def test_the_end_that_comes_first_when_the_client_is_unknown(self):
        capture = Capture()
        for host in range(3, 23):
            Tcp(capture, hosts=(f"192.0.2.{host}", "192.0.2.1"),
                handshake=False).send(SERVER, b"RDM1" + opaque(message(1, rpc_reply(1))))
        self.assertBothKeepTheReport(original=capture.save(self.original))

    def test_a_recording_that_starts_at_any_packet(self):
        """Without the set-up, each direction of a queue pair is a connection of its own until the two are paired."""
        capture = Capture()
        link = rdma.QueuePairs(capture)
        for xid in range(1, 6):
            link.send(CLIENT, message(xid, nfs.getattr_call(xid)))
            link.send(SERVER, message(xid, rpc_reply(xid, words(0) + bytes(84))))
            capture.now += 15
        packets = capture.packets
        for first in range(len(packets) - 4):
            with self.subTest(first=first):
                capture.packets = packets[first:]
                self.assertBothKeepTheReport(original=capture.save(self.original))

    def test_a_send_before_the_flow_is_recognised(self):
        """A reply that grants 0 does not identify RPC. If it were cut, the analysis would suspect a missed message."""
        capture = Capture()
        link = rdma.QueuePairs(capture)
        del capture.packets[:]
        link.send(SERVER, message(1, rpc_reply(1, words(0) + bytes(84)), credit=0))
        link.send(CLIENT, message(2, nfs.getattr_call(2)))
        link.send(SERVER, message(2, rpc_reply(2, words(0) + bytes(84))))
        self.assertBothKeepTheReport(original=capture.save(self.original))

    def test_several_sections_interfaces_and_byte_orders(self):
        blocks = []
        for second, (order, links) in enumerate(((">", ("sll2", "raw")), ("<", ("ethernet",)))):
            capture = Capture()
            workload.workload(rdma.QueuePairs(capture, qpn=(second + 5, second + 9)))
            blocks += [pcapng.section(order=order), *(pcapng.interface(link=LINKS[link][0], order=order) for link in links)]
            blocks += [pcapng.packet(LINKS[links[n % len(links)]][1](packet), on=n % len(links), order=order,
                                     time=(cases.START + second) * 10**6 + n) for n, (_, packet) in enumerate(capture.packets)]
        self.original.write_bytes(b"".join(blocks))
        self.assertEqual(len(self.assertBothKeepTheReport().packets), len(blocks) - 5)


harness.main()
