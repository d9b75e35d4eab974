"""Synthetic captures: a pcap writer, and TCP and UDP flows that keep their own sequence numbers."""
import functools
import ipaddress
import struct

CLIENT, SERVER = 0, 1
FIN, SYN, RST, PSH, ACK = 1, 2, 4, 8, 16
MACS = bytes.fromhex("020000000001020000000002")


@functools.lru_cache
def packed(address):
    return ipaddress.ip_address(address).packed


def ip_packet(source, destination, protocol, payload, fragment=0, ident=1):
    source, destination = packed(source), packed(destination)
    if len(source) == 16:
        header = struct.pack(">IHBB", 6 << 28, len(payload), protocol, 64)
    else:
        header = struct.pack(">BBHHHBBH", 0x45, 0, 20 + len(payload), ident % 2**16, fragment, 64, protocol, 0)
    return header + source + destination + payload


def ethertype(packet):
    return b"\x86\xdd" if packet[0] >> 4 == 6 else b"\x08\x00"


# Link type names, their numbers, and how each wraps an IP packet. "bare" packets are already Ethernet frames.
LINKS = {
    "ethernet": (1, lambda p: (MACS + ethertype(p) + p).ljust(60, b"\0")),
    "vlan": (1, lambda p: MACS + b"\x81\x00\x00\x07" + ethertype(p) + p),
    "null": (0, lambda p: struct.pack("<I", 30 if p[0] >> 4 == 6 else 2) + p),
    "raw": (101, lambda p: p),
    "sll": (113, lambda p: struct.pack(">HHH8s", 0, 1, 6, MACS[:6]) + ethertype(p) + p),
    "sll2": (276, lambda p: ethertype(p) + struct.pack(">HIHBB8s", 0, 2, 1, 0, 6, MACS[:6]) + p),
    "bare": (1, lambda p: p),
    "erf": (197, lambda p: p),
}


class Capture:
    """`packets` is a list of (seconds, IP packet), which a test may edit before it saves."""

    def __init__(self):
        self.packets = []
        self.now = 0.0

    def add(self, packet):
        """Returns the frame number."""
        self.now += 0.001
        self.packets.append((self.now, packet))
        return len(self.packets)

    def add_ip(self, *fields):
        """Adds an IP packet with a new IP ID, so that it is never taken for a mirror's copy."""
        return self.add(ip_packet(*fields, ident=len(self.packets) + 1))

    def add_again(self, packet):
        """Adds an existing IPv4 packet again, with a new IP ID."""
        return self.add(packet[:4] + struct.pack(">H", len(self.packets) + 1) + packet[6:])

    def resend(self, frame):
        return self.add_again(self.packets[frame - 1][1])

    def swap(self, first, second):
        (time_a, a), (time_b, b) = self.packets[first - 1], self.packets[second - 1]
        self.packets[first - 1], self.packets[second - 1] = (time_a, b), (time_b, a)

    def lose(self, *frames):
        self.packets = [p for number, p in enumerate(self.packets, 1) if number not in frames]

    def save(self, path, link="ethernet", snaplen=262144):
        with StreamedCapture(path, link, snaplen) as file:
            for seconds, packet in self.packets:
                file.write(seconds, packet)
        return path


class StreamedCapture:
    """Writes each packet at once, for captures too large to hold."""

    def __init__(self, path, link="ethernet", snaplen=262144):
        self.file, self.snaplen, self.count = open(path, "wb"), snaplen, 0
        number, self.wrap = LINKS[link]
        self.file.write(struct.pack("<IHHIIII", 0xA1B2C3D4, 2, 4, 0, 0, snaplen, number))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.file.close()

    def write(self, seconds, packet):
        data, micros = self.wrap(packet), round(seconds * 1e6)
        self.file.write(struct.pack("<IIII", 1700000000 + micros // 10**6, micros % 10**6,
                                    min(len(data), self.snaplen), len(data)) + data[:self.snaplen])

    def add(self, packet):
        self.count += 1
        self.write(self.count / 1000, packet)
        return self.count

    def add_ip(self, *fields):
        return self.add(ip_packet(*fields, ident=self.count + 1))


class Udp:
    def __init__(self, capture, ports=(50000, 40490), hosts=("192.0.2.2", "192.0.2.1")):
        self.capture, self.ports, self.hosts = capture, ports, hosts

    def send(self, side, data):
        header = struct.pack(">HHHH", self.ports[side], self.ports[1 - side], 8 + len(data), 0)
        return self.capture.add_ip(self.hosts[side], self.hosts[1 - side], 17, header + data)


class Tcp:
    def __init__(self, capture, ports=(50000, 40490), hosts=("192.0.2.2", "192.0.2.1"), handshake=True,
                 isn=(1000, 0xFFFFFF00)):
        self.capture, self.ports, self.hosts, self.seq = capture, ports, hosts, list(isn)
        if handshake:
            self.segment(CLIENT, flags=SYN)
            self.segment(SERVER, flags=SYN | ACK)
            self.segment(CLIENT)

    def segment(self, side, data=b"", flags=ACK):
        header = struct.pack(">HHIIBBHHH", self.ports[side], self.ports[1 - side], self.seq[side] % 2**32,
                             self.seq[1 - side] % 2**32 if flags & ACK else 0, 0x50, flags, 65535, 0, 0)
        self.seq[side] += len(data) + bool(flags & (SYN | FIN))
        return self.capture.add_ip(self.hosts[side], self.hosts[1 - side], 6, header + data)

    def send(self, side, data, mss=1448):
        """Returns the number of the frame that carries the last byte."""
        return [self.segment(side, data[at:at + mss], PSH | ACK) for at in range(0, len(data), mss)][-1]

    def close(self, side=CLIENT):
        """Returns the number of the frame with the first FIN."""
        first = self.segment(side, flags=FIN | ACK)
        self.segment(1 - side, flags=FIN | ACK)
        self.segment(side)
        return first


def block(kind, body, order="<"):
    """A pcapng block."""
    body += bytes(-len(body) % 4)
    return struct.pack(order + "II", kind, len(body) + 12) + body + struct.pack(order + "I", len(body) + 12)


def option(code, value, order="<"):
    return struct.pack(order + "HH", code, len(value)) + value + bytes(-len(value) % 4)


def pcapng(packets, description=b"", dropped=(), order="<", resolution=6, end=0, written=None):
    """One section of raw IP. `dropped` has a count for each statistics block, which is stamped `end`."""
    ticks = 2 ** (resolution - 128) if resolution > 127 else 10 ** resolution
    options = option(9, bytes([resolution]), order) + (option(3, description, order) if description else b"")
    blocks = [(0x0A0D0D0A, struct.pack(order + "IHHq", 0x1A2B3C4D, 1, 0, -1)), (1, struct.pack(order + "HHI", 101, 0, 0) + options)]

    def stamp(seconds):
        return struct.pack(order + "3I", 0, *divmod(1700000000 * ticks + round(seconds * ticks), 2**32))

    def count(code, value):
        return option(code, struct.pack(order + "Q", value), order)

    blocks += [(6, stamp(seconds) + struct.pack(order + "2I", len(p), len(p)) + p) for seconds, p in packets]
    blocks += [(5, stamp(end) + count(5, drops) + count(8, written or len(packets))) for drops in dropped]
    return b"".join(block(kind, body, order) for kind, body in blocks)
