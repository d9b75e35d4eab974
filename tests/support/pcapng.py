"""A pcapng reader and writer that shares nothing with rdm1cap's. It refuses a file that ends inside a block."""
import struct
from dataclasses import dataclass, field

SECTION, INTERFACE, STATISTICS, PACKET = 0x0A0D0D0A, 1, 5, 6
COMMENT, NAME, DESCRIPTION, TSRESOL, FILTER, TSOFFSET = 1, 2, 3, 9, 11, 14
START, END, RECEIVED, DROPPED, DELIVERED = 2, 3, 4, 5, 8


def padded(data):
    return data + bytes(-len(data) % 4)


def block(kind, body, options=(), order="<"):
    body = padded(body)
    for code, value in [*options, (0, b"")] if options else []:
        body += struct.pack(order + "HH", code, len(value)) + padded(value)
    return struct.pack(order + "II", kind, len(body) + 12) + body + struct.pack(order + "I", len(body) + 12)


def section(*options, order="<"):
    return block(SECTION, struct.pack(order + "IHHq", 0x1A2B3C4D, 1, 0, -1), options, order)


def interface(*options, link=1, snaplen=262144, order="<"):
    return block(INTERFACE, struct.pack(order + "HHI", link, 0, snaplen), options, order)


def packet(data, *options, on=0, time=1700000000 * 10**6, order="<"):
    head = struct.pack(order + "5I", on, time >> 32, time % 2**32, len(data), len(data))
    return block(PACKET, head + data, options, order)


def frame(number, size=60):
    """An Ethernet frame of the type that is set aside for experiments."""
    return (bytes.fromhex("020000000001020000000002") + struct.pack(">HI", 0x88B5, number)).ljust(size, b".")


def infiniband(number):
    """An RC Acknowledge from LID 17 to LID 5 with this PSN."""
    return struct.pack(">BBHHH", 0, 2, 5, 7, 17) + struct.pack(">BBHIII", 17, 0, 0xFFFF, 0x48, number, 1) + bytes(6)


@dataclass
class Block:
    raw: bytes
    options: list = field(default_factory=list)
    interface: int = 0
    time: int = 0
    data: bytes = b""
    length: int = 0
    after: int = 0  # how many packets come before it

    def all(self, code):
        return [value for each, value in self.options if each == code]

    def text(self, code):
        return "\n".join(value.decode() for value in self.all(code))

    def count(self, code):
        return struct.unpack("=Q", self.all(code)[0])[0] if self.all(code) else None

    def date(self, code):
        high, low = struct.unpack("=II", self.all(code)[0])
        return high << 32 | low


class File:
    def __init__(self, path):
        self.sections, self.interfaces, self.statistics, self.packets, self.others = [], [], [], [], []
        data, at, order = path.read_bytes(), 0, "<"
        while at < len(data):
            if data[at:at + 4] == b"\n\r\r\n":
                order = "<" if data[at + 8] == 0x4D else ">"
            kind, size = struct.unpack_from(order + "II", data, at)
            assert data[at + size - 4:at + size] == data[at + 4:at + 8], f"{path} is torn at byte {at}"
            self.add(kind, Block(data[at:at + size], after=len(self.packets)), order)
            at += size

    def add(self, kind, new, order):
        group, at = {SECTION: (self.sections, 24), INTERFACE: (self.interfaces, 16), STATISTICS: (self.statistics, 20),
                     PACKET: (self.packets, 28)}.get(kind, (self.others, len(new.raw)))
        group.append(new)
        if kind in (STATISTICS, PACKET):
            new.interface, high, low = struct.unpack_from(order + "III", new.raw, 8)
            new.time = high << 32 | low
            assert new.interface < len(self.interfaces)
        if kind == PACKET:
            captured, new.length = struct.unpack_from(order + "II", new.raw, 20)
            new.data = new.raw[28:28 + captured]
            at += len(padded(new.data))
        while at < len(new.raw) - 4:
            code, size = struct.unpack_from(order + "HH", new.raw, at)
            new.options += [(code, new.raw[at + 4:at + 4 + size])] if code else []
            at += 4 + size + -size % 4

    @property
    def closing(self):
        """The statistics blocks that end an interface."""
        return [each for each in self.statistics if each.all(END)]

    @property
    def frames(self):
        return [each.data for each in self.packets]

    @property
    def descriptions(self):
        return [each.text(DESCRIPTION) for each in self.interfaces]
