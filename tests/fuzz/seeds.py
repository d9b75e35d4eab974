"""Writes each target's starting inputs, from the traffic that the other tests use: seeds.py FOLDER"""
import gzip
import shutil
import struct
import sys
from pathlib import Path

from system.edit import cases, planted
from system.edit.planted import Conversation, Secrets
from support import failures, harness, nfs, rdma, scenarios
from support.packets import CLIENT, LINKS, MACS, SERVER, Capture, Tcp, Udp, block, ip_packet, pcapng
from support.wire import NOMSG, call, message, record, reply, rpc_call, words

# As packets.c and analysis.c number them.
RAW, ETHERNET, ERF = 0, 1, 3
MESSAGE, INVALIDATE, WRITE, READ, RESPOND, CLOSE = 0, 1, 2, 3, 4, 11
IWARP, ROCE, INFINIBAND = 2, 3, 4
DEFAULT_OPTIONS = b"\0"


def step(kind, argument, data=b""):
    return struct.pack(">BBH", kind, argument, len(data)) + data


def packet_steps(capture, link=RAW):
    """Only a long pause is kept, as the nearest power of two."""
    times = [0] + [seconds for seconds, _ in capture.packets]
    return DEFAULT_OPTIONS + b"".join(step(link | int((seconds - before) * 500).bit_length() << 3, 0, packet)
                                      for before, (seconds, packet) in zip(times, capture.packets))


def scenario_seeds():
    for _, scenario, _ in scenarios.SCENARIOS:
        capture = Capture()
        scenario(Tcp(capture), True)
        yield "packets", packet_steps(capture)
        sends = [(packet[15] == 1, packet[40:]) for _, packet in capture.packets if len(packet) > 40]
        yield "framing", b"\x06\0" + b"".join(data for _, data in sends)
        yield "analysis", (DEFAULT_OPTIONS + bytes([len(sends) % 5])
                           + b"".join(step(MESSAGE, side, data[8:]) for side, data in sends) + step(CLOSE, SERVER))
        yield "encodings", b"\x08" + sends[-2:][0][1][8:]
    for failure in failures.FAILURES.values():
        capture = Capture()
        failure(capture)
        yield "packets", packet_steps(capture)


def long_call(link):
    request = nfs.compound_call(1, words(nfs.OP_PUTFH, 0), words(nfs.OP_READ, 0, 0, 0, 0, 0, 0, 600))
    result = nfs.compound_reply(1, words(nfs.OP_PUTFH, 0), words(nfs.OP_READ, 0, 1, 600))
    link.send(CLIENT, message(1, proc=NOMSG, reads=[(0, 1, len(request), 0)], writes=[[(2, 600, 0), (3, 4, 0)]]))
    link.read(SERVER, 1, 0, request)
    link.write(SERVER, 2, 0, bytes(600))
    link.send(SERVER, message(1, result, writes=[[(2, 600, 0), (3, 0, 0)]]), invalidate=2)
    link.close()


def long_reply(link):
    request, result = nfs.write_call(1, bytes(301), inline=False), nfs.write_reply(1, 301)
    link.send(CLIENT, message(1, request, reads=[(len(request), 1, 301, 0)], reply=[(2, 2000, 0)]))
    link.read(SERVER, 1, 0, bytes(301))
    link.write(SERVER, 2, 0, result)
    link.send(SERVER, message(1, proc=NOMSG, reply=[(2, len(result), 0)]))


class Steps(list):
    """Stands in for a link of support.rdma."""

    def send(self, side, data, invalidate=None):
        self.append(step(INVALIDATE, invalidate, data) if invalidate else step(MESSAGE, side, data))

    def read(self, _, handle, offset, data):
        self += [step(READ, handle, words(offset, len(data))), step(RESPOND, 0, data)]

    def write(self, _, handle, offset, data):
        self.append(step(WRITE, handle, words(offset) + data))

    def close(self):
        self.append(step(CLOSE, CLIENT))


def native_seeds():
    for exchange in (long_call, long_reply):
        for connect in (True, False):
            for transport, link, how in (("roce2", RAW, {}), ("roce1", ETHERNET, {}), ("infiniband", ERF, {}),
                                         ("iwarp", RAW, {}), ("iwarp", RAW, {"markers": True})):
                capture = Capture()
                exchange(rdma.connect(capture, transport, connect=connect, mtu=256, **how))
                yield "packets", packet_steps(capture, link)
        steps = Steps()
        exchange(steps)
        for transport in (IWARP, ROCE, INFINIBAND):
            yield "analysis", DEFAULT_OPTIONS + bytes([transport]) + b"".join(steps)


def udp(port, payload):
    return ip_packet("192.0.2.8", "192.0.2.9", 17, struct.pack(">4H", 1, port, 8 + len(payload), 0) + payload)


def net_seeds():
    capture, native = Capture(), Capture()
    Tcp(capture, handshake=False).send(CLIENT, call(1))
    Udp(capture, hosts=("2001:db8::1", "2001:db8::2")).send(CLIENT, call(1))
    for flavour, into in (("roce2", capture), ("roce1", native), ("infiniband", native)):
        rdma.QueuePairs(into, flavour, connect=False, acknowledge=False).write(SERVER, 1, 0, bytes(9))
    frames = [native.packets[0][1]]
    for _, packet in native.packets:
        yield "links", b"\x05" + packet
    for _, packet in capture.packets:
        for _, wrap in LINKS.values():
            yield "links", b"\x05" + wrap(packet)
        frame = LINKS["ethernet"][1](packet)
        frames += [frame, MACS + b"\x88\x47" + words(0x1140) + packet, MACS + b"\x88\x64" + words(0, 0x21) + packet]
        outer = [udp(4789, bytes(8) + frame), udp(4790, words(0x0C000001, 0) + packet), udp(6635, words(0x140) + packet),
                 udp(6081, words(0x01006558, 0, 0) + frame), udp(4754, words(0x20000800, 1) + packet)]
        outer += [ip_packet("2001:db8::8", "2001:db8::9", protocol, inner) for protocol, inner in (
            (47, words(0x100022EB, 1, 2 << 28, 0, 1, 0, 0) + frame), (60, bytes([51] + 7 * [0] + [41] + 7 * [0]) + packet))]
        frames += map(LINKS["ethernet"][1], outer)
        for wrapped in outer:
            yield "packets", DEFAULT_OPTIONS + step(RAW, 0, wrapped)
    for number, frame in enumerate(frames):
        yield "tunnels", bytes([number * 8 % 256, (number * 8 + 2) % 256, number, number % 2 * 9]) + frame

    datagram = udp(40490, call(1))[20:]
    halves = ((6, datagram[48:]), (0x2000, datagram[:48]))
    yield "packets", DEFAULT_OPTIONS + b"".join(step(RAW, 0, ip_packet(*rdma.HOSTS, 17, data, at)) for at, data in halves)
    more, cut = 8, 0x50
    for flags in (0, 4, 0x20, cut):
        parts = ((flags, 48, 9), (flags | more, 0, 32), (1 | more, 0, 8), (flags | more, 24, 24))
        yield "fragments", b"".join(struct.pack(">BBHH", how, 1, offset, length) for how, offset, length in parts)


def nfs_seeds():
    for request, result in nfs.conversation(4):
        yield "nfs", b"\x09\0" + request[:200]
        yield "nfs", b"\x09\0" + request[:40] + result[24:200]
    # Zeros are a short form of every operation's arguments and results.
    for operation in range(3, 76):
        yield "nfs", b"\x09\0" + nfs.compound_call(1, words(nfs.OP_PUTFH, 0), words(operation) + bytes(96), words(nfs.OP_READ))
    yield "nfs", b"\x09\0" + rpc_call(1, 1, words(0, 0, 0, 1, 4) + bytes(40), program=0x40000000, version=1)


def file_seeds():
    capture = Capture()
    long_reply(rdma.connect(capture, "iwarp"))
    recording = (harness.SOURCE / "tests/system/record/data/recording-1.pcapng").read_bytes()
    classic = (harness.SAMPLES / "faults.pcap").read_bytes()[:164]
    packet = capture.packets[0][1]
    rare = block(3, struct.pack("<I", len(packet)) + packet) + block(2, bytes(12) + struct.pack("<2I", 4, 9) + bytes(4))
    for seed in (classic, classic[:20] + struct.pack("<I", 247) + classic[24:], classic[:20] + struct.pack("<I", 197) + classic[24:],
                 gzip.compress(classic, mtime=0), gzip.compress(classic[:50], mtime=0) + gzip.compress(classic[50:], mtime=0),
                 recording, pcapng(capture.packets, b"eth0 verbs/1 device=rxe0 mtu=1024", dropped=[3], end=60),
                 pcapng(capture.packets[:2], order=">", resolution=0x8A) + pcapng([], resolution=9) + rare + block(0xBAD, b"")):
        yield "capture_file", seed
        yield "file_packets", seed


def edit_seeds(seeds):
    """Each exchange with planted secrets, and the seeds of the targets that take packets or files."""
    packets = [seed for target, seed in seeds if target == "packets"]
    for number, name in enumerate(name for name in vars(Conversation) if name.startswith("exchange_")):
        for transport, link, how in (("tcp", RAW, {"mss": 500}), ("udp", RAW, {}), ("roce2", RAW, {}), ("infiniband", ERF, {}),
                                     ("iwarp", RAW, {"markers": number % 2 == 0, "mss": 500})):
            capture, secrets = Capture(), Secrets()
            getattr(Conversation(planted.connect(capture, secrets, transport, **how), secrets), name)()
            packets.append(packet_steps(capture, link))
    capture = Capture()
    Tcp(capture, (800, 2049)).send(CLIENT, record(nfs.write_call(1, bytes(90))) * 2, mss=100)
    packets.append(packet_steps(capture))
    inner = udp(40490, call(1))
    packets += [DEFAULT_OPTIONS + step(ETHERNET, 0, wrap(Secrets(), inner)) for link,
                wrap in cases.WRAPPINGS.values() if link == cases.ETHERNET]
    nested = [udp(4790, words(0x0C000001, 0) + part) for part in cases.fragments(inner, 1, 48)]
    packets.append(DEFAULT_OPTIONS + b"".join(step(RAW, 0, part) for n, each in enumerate(nested)
                                              for part in cases.fragments(each, n, 48)))
    yield from ((target, seed) for seed in packets for target in ("headers_only", "scrub"))
    yield from (("scrub", b"\1" + seed) for target, seed in seeds if target == "capture_file")
    yield from (("cut", bytes([number * 38 % 256]) + seed[1:]) for number, seed in enumerate(packets))
    excerpt = (harness.SOURCE / "tests/system/edit/data/excerpt-1.pcapng").read_bytes()
    yield from (("cut", bytes([choice]) + excerpt) for choice in (0x01, 0x0D, 0x17))
    yield "scrub", b"\1" + excerpt
    yield "file_packets", excerpt
    capture = Capture()
    tcp = Tcp(capture)
    for side, data in (CLIENT, call(1)), (SERVER, reply(1)), (CLIENT, call(2)), (SERVER, reply(2)):
        tcp.send(side, data, mss=50)
    comment = (b"excerpt/1 stall_ms=2 absent=zero_grant left_out=1 encoding=xdr src.next=1101 src.acked=1051 src.rest=4 "
               b"src.in_flight=1 src.credits=1 src.granted=2 src.waiting=00000001 dst.next=4294967041")
    steps = [step(RAW, 0, packet) for _, packet in capture.packets]
    yield from (("cut", b"\x14" + b"".join([*steps[:at], step(RAW, 0, comment), *steps[at:]])) for at in (0, 2, 3, 6))


def relay_record(kind, data=b"", description=b"", comment=b""):
    return (struct.pack("=qQ10I", 10**18, 0, kind, 1, len(data), len(data), 1, 0, 0, 1, len(description), len(comment))
            + description + data + comment)


def other_seeds():
    capture = Capture()
    Udp(capture, hosts=("2001:db8::1", "2001:db8::2")).send(CLIENT, call(1) + reply(1))
    Tcp(capture, handshake=False).send(CLIENT, (call(1) * 3)[9:], mss=50)
    yield "packets", packet_steps(capture)
    yield "encodings", b"\x08" + message(1, nfs.compound_reply(1, words(nfs.OP_READ, 0, 1, 5)), writes=[[(1, 5, 0)]])
    yield "record_marks", b"\x02" + words(4) + b"part" + record(rpc_call(1)) + record(b"")
    for operation, results in [(15, words(10, 0, 8) + bytes(8)), (25, words(1, 4) + b"data"),
                               (26, bytes(8) + words(1, 0, 3, 4) + b"name" + words(0, 0, 0, 1))]:
        yield "server_replies", bytes([operation]) + message(1, words(1, 1, 0, 0, 0, 0, 0, 0, 3, 22, 0, operation, 0) + results)
    yield "port_text", (b"eth0 verbs/1 device=mlx5_0 firmware=16.35%20beta node_guid=0c42:a103:0065:1f2e vendor_id=0x2c9 "
                        b"part_id=4119 hw_rev=0x1 transport=InfiniBand port=2 state=active mtu=4096 lid=17 lanes=4 "
                        b"speed=EDR link_layer=InfiniBand netdev=ib1 speed_code=512")
    yield "relay", relay_record(1, b"first", b"eth0\0") + relay_record(1, b"second", comment=b"excerpt/1 ") + relay_record(3)


if __name__ == "__main__":
    shutil.rmtree(sys.argv[1], ignore_errors=True)
    seeds = [*scenario_seeds(), *native_seeds(), *net_seeds(), *nfs_seeds(), *file_seeds(), *other_seeds()]
    for number, (target, seed) in enumerate([*seeds, *edit_seeds(seeds)]):
        (Path(sys.argv[1]) / target).mkdir(parents=True, exist_ok=True)
        (Path(sys.argv[1]) / target / f"seed-{number}").write_bytes(seed)
