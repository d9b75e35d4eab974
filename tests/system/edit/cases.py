"""The test captures for scrub and --headers-only: each transport, encapsulation and kind of damage."""
import random
import struct
from dataclasses import dataclass, field
from typing import Callable, Optional

from support.packets import ethertype, ip_packet
from support.wire import words

from .checksums import fill, fill_ip
from .planted import IPV6, TRANSPORTS, Secrets, planted

ETHERNET, RAW, ERF, INFINIBAND = 1, 101, 197, 247
OVER_IP = ("tcp", "udp", "roce2", "iwarp")
START = 1700000000


def ethernet(s, packet, kind=None):
    return s.replaced("MAC addresses", 12) + (kind or ethertype(packet)) + packet


def outer(s, protocol, payload, hosts=("192.0.2.171", "192.0.2.205")):
    return ethernet(s, fill_ip(ip_packet(*map(s.address, hosts), protocol, payload, ident=0)))


def outer_udp(s, port, payload):
    return outer(s, 17, struct.pack(">4H", 50001, port, 8 + len(payload), 0) + payload)


def erf_ethernet(s, packet):
    """Wraps the packet in ERF, with an extension header that identifies the host."""
    body = b"\x11" + s.removed("ERF host id", 7) + bytes(2) + ethernet(s, packet)
    return bytes(8) + struct.pack(">BBHHH", 0x82, 4, 16 + len(body), 0, len(body) - 10) + body


# For each encapsulation: its link type, and a function that wraps an IP packet.
WRAPPINGS = {
    "raw": (RAW, lambda s, p: p),
    "null": (0, lambda s, p: struct.pack("<I", 2) + p),
    "loop": (108, lambda s, p: words(2) + p),
    "sll": (113, lambda s, p: struct.pack(">HHH", 0, 1, 6) + s.replaced("MAC", 6) + s.removed("rest", 2) + ethertype(p) + p),
    "sll2": (276, lambda s, p: ethertype(p) + struct.pack(">HIHBB", 0, 2, 32, 0, 20) + s.removed("long address", 8) + p),
    "ipoib": (242, lambda s, p: words(6 << 28, 0) + s.replaced("GIDs", 32) + ethertype(p) + bytes(2) + p),
    "erf": (ERF, erf_ethernet),
    "trailer": (ETHERNET, lambda s, p: ethernet(s, p) + s.removed("trailer", 11)),
    "vlans": (ETHERNET, lambda s, p: ethernet(s, b"\x60" + s.removed("VLAN", 1) + b"\x81\x00\x60\x07" + ethertype(p) + p,
                                              b"\x88\xa8")),
    "mpls": (ETHERNET, lambda s, p: ethernet(s, s.removed("label", 2) + b"\x01\x40" + p, b"\x88\x47")),
    "pppoe": (ETHERNET, lambda s, p: ethernet(s, b"\x11\0" + s.removed("session number", 2)
                                              + struct.pack(">HH", len(p) + 2, 0x21) + p, b"\x88\x64")),
    "ip in ip": (ETHERNET, lambda s, p: outer(s, 4, p)),
    "ipv6 options": (ETHERNET, lambda s, p: outer(s, 60, bytes([4, 1, 0x1E, 12]) + s.removed("option", 12) + p, IPV6)),
    "gre": (ETHERNET, lambda s, p: outer(s, 47, words(0x20000800) + s.removed("key", 4) + p)),
    "erspan": (ETHERNET, lambda s, p: outer(s, 47, words(0x100022EB, 1, 2 << 28) + s.removed("switch time", 4) + words(0)
                                            + ethernet(s, p))),
    "vxlan": (ETHERNET, lambda s, p: outer_udp(s, 4789, words(8 << 24) + s.removed("network", 3) + b"\0" + ethernet(s, p))),
    "geneve": (ETHERNET, lambda s, p: outer_udp(s, 6081, words(0x02006558) + s.removed("network", 3) + b"\0" + words(0x01020301)
                                                + s.removed("option", 4) + ethernet(s, p))),
}


def resend(packets, rng):
    """Retransmits a fifth of the packets, a little or much later."""
    for at in sorted(rng.sample(range(5, len(packets)), len(packets) // 5), reverse=True):
        again = packets[at]
        packets.insert(at + rng.choice((1, 3, 40)),
                       again[:4] + struct.pack(">H", 40000 + at) + again[6:] if again[0] == 0x45 else again)


def resegment(packets, rng):
    """Adds TCP retransmissions of parts of segments, with arbitrary boundaries."""
    for at in range(len(packets) - 1, 4, -1):
        p = packets[at]
        if len(p) > 42 and rng.random() < 0.5:
            start, end = sorted(rng.sample(range(len(p) - 39), 2))
            seq = words((int.from_bytes(p[24:28], "big") + start) % 2**32)
            packets.insert(at + rng.choice((0, 1, 9)), p[:2] + struct.pack(">HH", 40 + end - start, 40000 + at) + p[6:24]
                           + seq + p[28:40] + p[40 + start:40 + end])


def shuffle(packets, rng):
    """Moves packets later, so that even a reply may precede its call."""
    for at in rng.sample(range(5, len(packets) - 4), len(packets) // 6):
        packets.insert(at + rng.randrange(1, 4), packets.pop(at))


def reorder(packets, rng):
    """Swaps neighbouring packets of the same sender, which is identified by its address or LID."""
    def sender(packet):
        if packet[0] == 0x45 and packet[8] == 64:
            return packet[12:16]
        return packet[22:38] if packet[12:14] == b"\x89\x15" else packet[22:24]

    for at in range(5, len(packets) - 1):
        if sender(packets[at]) == sender(packets[at + 1]) and rng.random() < 0.4:
            packets[at:at + 2] = packets[at + 1], packets[at]


def lose(packets, rng):
    for _ in range(1 + len(packets) // 25):
        del packets[rng.randrange(len(packets))]


def start_late(packets, rng):
    del packets[:rng.randrange(1, len(packets) // 2)]


def end_early(packets, rng):
    del packets[rng.randrange(len(packets) // 2, len(packets)):]


def fragments(packet, ident, size):
    """Yields the fragments of an IPv4 packet, or of an IPv6 packet without options."""
    header = 40 if packet[0] >> 4 == 6 else 20
    for at in range(0, len(packet) - header, size):
        part, more = packet[header + at:header + at + size], header + at + size < len(packet)
        if header == 40:
            extension = struct.pack(">BBHI", packet[6], 0, at | more, ident)
            yield packet[:4] + struct.pack(">HB", len(part) + 8, 44) + packet[7:40] + extension + part
        else:
            yield fill_ip(packet[:2] + struct.pack(">HHH", 20 + len(part), ident, at // 8 | more << 13) + packet[8:20] + part)


@dataclass
class Case:
    transport: str
    how: dict = field(default_factory=dict)  # keyword arguments for planted()
    damage: Optional[Callable] = None
    seed: int = 0
    wrapping: Optional[str] = None
    fragment_size: int = 0
    snaplen: int = 0

    def __str__(self):
        return " ".join(f"{key}={getattr(value, '__name__', value)}" for key, value in vars(self).items() if value)

    def frames(self, secrets):
        """Returns the link type and the captured packets."""
        packets = [packet for _, packet in planted(self.transport, secrets, **self.how).packets]
        if self.fragment_size:
            packets = [each for n, packet in enumerate(packets, 1)
                       for each in fragments(fill_ip(packet), n, self.fragment_size)]
        if self.damage:
            self.damage(packets, random.Random(self.seed))
        if not self.fragment_size:
            packets = [fill(self.transport, packet) for packet in packets]
        if self.transport == "infiniband":
            return (INFINIBAND, [packet[16:] for packet in packets]) if self.wrapping else (ERF, packets)
        if self.transport == "roce1":
            return ETHERNET, [ethernet(secrets, packet[14:], packet[12:14]) for packet in packets]
        link, wrap = WRAPPINGS.get(self.wrapping, (ETHERNET, ethernet))
        return link, [wrap(secrets, packet) for packet in packets]

    def save(self, path, variant=0):
        """Writes the capture, and returns its secrets."""
        secrets = Secrets(variant)
        save(path, *self.frames(secrets), self.snaplen or 262144)
        return secrets


def save(path, link, frames, snaplen=262144):
    """Writes a pcap file with one packet every 100 microseconds."""
    records = [struct.pack("<IHHIIII", 0xA1B2C3D4, 2, 4, 0, 0, snaplen, link)]
    for number, frame in enumerate(frames):
        if link == ERF:
            frame = struct.pack("<Q", (START << 32) + (number << 32) // 10000) + frame[8:]
        records.append(struct.pack("<4I", START + number // 10000, number % 10000 * 100, min(len(frame), snaplen),
                                   len(frame)) + frame[:snaplen])
    path.write_bytes(b"".join(records))
    return path


# Small and odd sizes make every field span a packet boundary in some case.
HEALTHY = [*map(Case, TRANSPORTS), *(Case(each, {"hosts": IPV6}) for each in OVER_IP), Case("roce2", {"mtu": 256}),
           *(Case(each, {"mss": mss}) for each in ("tcp", "iwarp") for mss in (7, 101)),
           *(Case("iwarp", {"markers": True, **how}) for how in ({}, {"mss": 101, "mtu": 300}, {"mss": 7}))]
WRAPPED = [*(Case(each, wrapping=name) for name in WRAPPINGS for each in ("roce2", "iwarp")),
           Case("infiniband", wrapping="bare")]
FRAGMENTED = [*(Case(each, fragment_size=size) for each in OVER_IP for size in (24, 1000)),
              Case("udp", {"hosts": IPV6}, fragment_size=496),
              *(Case("udp", damage=damage, fragment_size=200) for damage in (shuffle, lose))]
SHAPES = [*((each, {}) for each in TRANSPORTS), ("tcp", {"mss": 101}), ("iwarp", {"mss": 101}),
          ("iwarp", {"markers": True, "mss": 301})]
RESENT_OR_REORDERED = [Case(transport, how, damage, seed) for transport, how in SHAPES for seed in (1, 2)
                       for damage in (resend, reorder, *[resegment] * (transport in ("tcp", "iwarp")))]
INCOMPLETE = [*(Case(transport, how, damage, seed) for transport, how in SHAPES for seed in (1, 2)
                for damage in (lose, shuffle, start_late, end_early)),
              *(Case(transport, how, snaplen=snaplen) for transport, how in SHAPES for snaplen in (96, 150, 257))]
