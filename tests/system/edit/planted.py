"""Builds NFS traffic with a secret in every field that could hold one, on every transport, and searches for them."""
import ipaddress
import itertools
import random
import struct

from support import rdma
from support.packets import CLIENT, SERVER, Capture, Tcp, Udp
from support.wire import NFS, NOMSG, frame, message, opaque, words

from .checksums import crc32c

TRANSPORTS = ("tcp", "udp", "roce2", "roce1", "infiniband", "iwarp")
IPV4 = ("198.51.100.77", "203.0.113.199")
IPV6 = ("2001:db8:5ec2:e7a1:9c3d:71e5:b2f9:8d64", "fd37:c9a5:e1b3:97d1:a7c3:e591:d3b5:f197")
WINDOW = 4
WANTS_CRCS = 0x40
AUTH_SYS, RPCSEC_GSS, INTEGRITY, PRIVACY = 1, 6, 2, 3


class Secrets:
    """The planted secrets. Each `variant` differs in the values that scrub removes, but not in those that it
    replaces.
    """

    def __init__(self, variant=0):
        self.variant, self.values = variant, {}

    def plant(self, label, value):
        self.values[label] = value
        return value

    def draw(self, label, size, alphabet, variant=0):
        return self.plant(label, bytes(random.Random(f"{label} {variant}").choices(alphabet, k=size)))

    def replaced(self, label, size):
        return self.draw(label, size, range(0x81, 0xC0))

    def removed(self, label, size):
        return self.draw(label, size, range(0x81, 0xC0), self.variant)

    def name(self, label, size):
        return self.draw(label, size, b"abcdefghijklmnopqrstuvwxyz")

    def data(self, label, size):
        """Returns file data with distinctive byte values, so that no header can be mistaken for it."""
        return self.draw(f"file data of {label}", size, range(0xC0, 0xFF), self.variant)

    def number(self, label, size=4):
        return int.from_bytes(self.replaced(label, size), "big")

    def address(self, text):
        self.plant(f"address {text}", ipaddress.ip_address(text).packed)
        return text

    def found_in(self, *haystacks):
        """Returns the labels of the secrets of which any four consecutive bytes occur in a haystack."""
        present = set().union(*map(windows, haystacks))
        return {label for label, value in self.values.items() if not present.isdisjoint(windows(value))}


def windows(data):
    """Every four consecutive bytes, as a number."""
    view = memoryview(data)
    return itertools.chain.from_iterable(view[at:len(view) - (len(view) - at) % WINDOW].cast("I")
                                         for at in range(min(WINDOW, len(view) - WINDOW + 1)))


def tcp_streams(frames):
    """Joins each direction's TCP payloads, to find a secret that spans segments. Only for Ethernet and IPv4."""
    streams = {}
    for each in frames:
        if each[12:15] == b"\x08\x00\x45" and each[23:24] == b"\x06" and len(each) > 54:
            streams.setdefault(each[26:38], bytearray()).extend(each[54:14 + int.from_bytes(each[16:18], "big")])
    return streams.values()


class Framed:
    """An RDM1 link with the same methods as support.rdma's links. It moves no chunk data."""

    def __init__(self, socket, **how):
        self.socket, self.how = socket, how

    def send(self, side, data, invalidate=None):
        return self.socket.send(side, frame(data), **self.how)

    def read(self, *_):
        pass

    write = read


class IwarpWithCrcs(rdma.Iwarp):
    def __init__(self, capture, private, markers=False, **how):
        super().__init__(capture, private=private, markers=markers, **how)
        asked = b" Frame" + bytes([0x80 * markers])
        capture.packets = [(time, packet.replace(asked, asked[:-1] + bytes([asked[-1] | WANTS_CRCS]))) for time,
                           packet in capture.packets]
        send = self.tcp.send
        self.tcp.send = lambda side, wire, mss: send(side, wire[:-4] + struct.pack("<I", crc32c(wire[:-4])), mss)


def connect(capture, secrets, transport, hosts=IPV4, **how):
    hosts = [host if transport == "infiniband" else secrets.address(host) for host in hosts]
    if transport == "tcp":
        return Framed(Tcp(capture, hosts=hosts), **how)
    if transport == "udp":
        return Framed(Udp(capture, hosts=hosts))
    private = [rdma.private_data(8192, 8192) + secrets.removed(f"private data {side}", 13) for side in (CLIENT, SERVER)]
    if transport == "iwarp":
        return IwarpWithCrcs(capture, private, hosts=hosts, **how)
    return rdma.QueuePairs(capture, transport, private=private, hosts=hosts, **how)


class Conversation:
    """Each method named `exchange_...` is one call and its reply."""

    def __init__(self, link, secrets):
        self.link, self.s, self.xid = link, secrets, 0x1000
        self.handle = opaque(secrets.replaced("file handle", 26))

    def run(self):
        for name in vars(Conversation):
            if name.startswith("exchange_"):
                self.xid += 1
                getattr(self, name)()

    def call(self, procedure, arguments, version=3, program=NFS, security=None):
        s = self.s
        ids = s.removed("uid and gid", 8) + words(2) + s.removed("gids", 8)
        unix = words(AUTH_SYS) + opaque(s.removed("stamp", 4) + opaque(s.removed("machine name", 11)) + ids) + words(0, 0)
        return words(self.xid, 0, 2, program, version, procedure) + (security or unix) + arguments

    def reply(self, results, verifier=words(0, 0)):
        return words(self.xid, 1, 0) + verifier + words(0) + results

    def inline(self, call, reply):
        self.link.send(CLIENT, message(self.xid, call))
        self.link.send(SERVER, message(self.xid, reply))

    def memory(self, label, length):
        """Returns an RDMA segment with a page-aligned address."""
        address = self.s.replaced(f"address of {label}", 6)
        return self.s.number(f"handle of {label}"), length, int.from_bytes(address, "big") << 16

    def attributes(self):
        sizes = words(0, 9000, 0, 9000, 0, 0)
        return words(1, 1, 0o644, 1) + self.s.removed("owner", 8) + sizes + self.s.removed("ids and times", 40)

    def data(self, label, size):
        """Returns file data that is padded with the file's next bytes, as some senders do."""
        return words(size) + self.s.data(label, size + -size % 4)

    def read_call(self, count):
        return self.call(6, self.handle + words(0, 0, count))

    def write_arguments(self, size):
        return self.handle + words(0, 0, size, 0)

    def write_reply(self, size):
        return self.reply(words(0, 0) + self.attributes() + words(size, 0) + self.s.replaced("write verifier", 8))

    def listing(self, count):
        entries = [words(1) + self.s.removed(f"file id {n}", 8) + opaque(self.s.removed(f"entry {n}", 5 + n % 9))
                   + self.s.replaced(f"cookie {n}", 8) + self.attributes() + words(1) + self.handle for n in range(count)]
        return (self.call(17, self.handle + bytes(16) + words(4096, 6000)),
                self.reply(words(0, 0) + self.s.replaced("cookie verifier", 8) + b"".join(entries) + words(0, 1)))

    def compound(self, operations, results):
        session, tag = self.s.replaced("session", 16), opaque(self.s.removed("tag", 6))
        sequence, answer = words(53) + session + words(self.xid, 0, 0, 0), words(53, 0) + session + words(self.xid, 0, 9, 9, 0)
        return (self.call(1, tag + words(2, len(operations) + 2) + sequence + words(22) + self.handle
                          + b"".join(operations), 4),
                self.reply(words(0) + tag + words(len(results) + 2) + answer + words(22, 0) + b"".join(results)))

    def stateid(self):
        return words(1) + self.s.replaced("state id", 12)

    def owner_attributes(self):
        return words(2, 0, 1 << 4) + opaque(opaque(self.s.removed("principal", 17)))

    def gss(self, service):
        checksum = words(RPCSEC_GSS) + opaque(self.s.removed("checksum", 28))
        return words(RPCSEC_GSS) + opaque(words(1, 0, 7, service) + opaque(self.s.removed("context", 8))) + checksum, checksum

    def exchange_null(self):
        self.inline(self.call(0, b""), self.reply(b""))

    def exchange_lookups(self):
        for size in range(4, 12):
            self.xid += 1
            self.inline(self.call(3, self.handle + opaque(self.s.name(f"name {size}", size))),
                        self.reply(words(0) + self.handle + self.attributes() + words(0)))

    def exchange_inline_read(self):
        self.inline(self.read_call(2501), self.reply(words(0) + self.attributes() + words(2501, 1) + self.data("a READ", 2501)))

    def exchange_inline_write(self):
        self.inline(self.call(7, self.write_arguments(2302) + self.data("a WRITE", 2302)), self.write_reply(2302))

    def exchange_short_write(self):
        self.inline(self.call(7, self.write_arguments(9) + self.data("a short WRITE", 9)), self.write_reply(9))

    def exchange_symlink(self):
        target = opaque(self.s.removed("link target", 31))
        self.inline(self.call(10, self.handle + opaque(self.s.name("name of a link", 40)) + words(0, 1)
                              + self.s.removed("new owner", 4)
                              + bytes(16) + target), self.reply(bytes(20)))
        self.xid += 1
        self.inline(self.call(5, self.handle), self.reply(words(0, 0) + target))

    def exchange_listing(self):
        self.inline(*self.listing(3))

    def exchange_read_by_chunk(self):
        handle, length, address = segment = self.memory("a Write chunk", 4099)
        self.link.send(CLIENT, message(self.xid, self.read_call(length), writes=[[segment]]))
        self.link.write(SERVER, handle, address, self.s.data("a Write chunk", length))
        self.link.send(SERVER, message(self.xid, self.reply(words(0, 0, length, 1, length)), writes=[[segment]]),
                       invalidate=handle)

    def exchange_write_by_chunk(self):
        handle, length, address = segment = self.memory("a Read chunk", 3001)
        call = self.call(7, self.write_arguments(length) + words(length))
        self.link.send(CLIENT, message(self.xid, call, reads=[(len(call), *segment)]))
        self.link.read(SERVER, handle, address, self.s.data("a Read chunk", length))
        self.link.send(SERVER, message(self.xid, self.write_reply(length)))

    def exchange_long_call(self):
        if isinstance(self.link, Framed):
            return
        call, reply = self.compound([words(38) + self.stateid() + words(0, 0, 2) + self.data("a long call", 2601),
                                     words(15) + opaque(self.s.name("name behind data", 12))],
                                    [words(38, 0, 2601, 2) + self.s.replaced("write verifier", 8), words(15, 0)])
        handle, _, address = segment = self.memory("a long call", len(call))
        self.link.send(CLIENT, message(self.xid, proc=NOMSG, reads=[(0, *segment)]))
        self.link.read(SERVER, handle, address, call)
        self.link.send(SERVER, message(self.xid, reply))

    def exchange_long_reply(self):
        if isinstance(self.link, Framed):
            return
        call, reply = self.listing(25)
        handle, _, address = segment = self.memory("a Reply chunk", 20000)
        self.link.send(CLIENT, message(self.xid, call, reply=[segment]))
        self.link.write(SERVER, handle, address, reply)
        self.link.send(SERVER, message(self.xid, proc=NOMSG, reply=[(handle, len(reply), address)]))

    def exchange_client_id(self):
        s = self.s
        software = words(1) + opaque(s.removed("domain", 10)) + opaque(s.removed("software", 30)) + words(0, 0, 0)
        self.inline(self.call(1, words(0, 1, 1, 42) + s.replaced("boot verifier", 8)
                              + opaque(s.replaced("client owner", 23)) + words(0, 0) + software, 4),
                    self.reply(words(0, 0, 1, 42, 0) + s.replaced("client id", 8) + words(1, 0, 0, 0, 0)
                               + opaque(s.replaced("server owner", 9))
                               + opaque(s.replaced("server scope", 9)) + software))

    def exchange_write_and_getattr(self):
        self.inline(*self.compound([words(38) + self.stateid() + words(0, 0, 2) + self.data("a COMPOUND", 1803),
                                    words(9, 2, 0, 1 << 4)],
                                   [words(38, 0, 1803, 2) + self.s.replaced("write verifier", 8),
                                    words(9, 0) + self.owner_attributes()]))

    def exchange_extended_attribute(self):
        self.inline(*self.compound([words(73, 0) + opaque(self.s.name("name of an attribute", 14))
                                    + opaque(self.s.data("an attribute", 70))],
                                   [words(73, 0) + bytes(20)]))

    def exchange_unknown_operation(self):
        self.inline(*self.compound([words(999) + self.s.data("an unknown operation", 80)],
                                   [words(999, 0) + self.s.data("its result", 80)]))

    def exchange_unknown_program(self):
        self.inline(self.call(1, self.s.data("another program", 200), 1, 400123), self.reply(self.s.data("its reply", 200)))

    def exchange_with_integrity(self):
        security, verifier = self.gss(INTEGRITY)
        checksum = verifier[4:]
        self.inline(self.call(6, opaque(words(7) + self.handle + words(0, 0, 700)) + checksum, security=security),
                    self.reply(opaque(words(7, 0, 0, 700, 1) + self.data("krb5i", 700)) + checksum, verifier))

    def exchange_with_privacy(self):
        security, verifier = self.gss(PRIVACY)
        self.inline(self.call(7, opaque(self.s.data("krb5p", 900)), security=security),
                    self.reply(opaque(self.s.data("its answer", 100)), verifier))


def planted(transport, secrets, **how):
    """Returns a fault-free connection: IP packets, or Ethernet frames for RoCE v1, or ERF records for InfiniBand."""
    capture = Capture()
    Conversation(connect(capture, secrets, transport, **how), secrets).run()
    return capture
