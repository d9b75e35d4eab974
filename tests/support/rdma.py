"""Constructed RoCE, InfiniBand and iWARP connections. Checksums and CRCs are left zero."""
import struct

from .packets import CLIENT, MACS, SERVER, Tcp, packed
from .wire import words

HOSTS = ("192.0.2.2", "192.0.2.1")
# For each operation, the opcodes of its first, middle, last and only packet.
SEND, SEND_INVALIDATE, WRITE, READ_RESPONSE = (0, 1, 2, 4), (0, 1, 0x16, 0x17), (6, 7, 8, 10), (13, 14, 15, 16)
READ_REQUEST, ACKNOWLEDGE, UD_SEND, CONGESTION = 12, 17, 0x64, 0x81
RNR_NAK, ACCESS_ERROR = 0x21, 0x62
RETRIES, RNR_RETRIES = 6, 7
# The link type in packets.LINKS that each flavour is saved with.
FLAVOURS = {"roce2": "ethernet", "roce1": "bare", "infiniband": "erf"}


def private_data(send=4096, receive=4096, invalidate=True):
    return bytes.fromhex("f6ab0e1801") + bytes([invalidate, send // 1024 - 1, receive // 1024 - 1])


def pieces(data, size):
    return [data[at:at + size] for at in range(0, len(data), size)] or [b""]


class QueuePairs:
    """A reliable connection. Sending methods return the number of their last frame."""

    def __init__(self, capture, flavour="roce2", qpn=(0x11, 0x21), psn=(100, 0xFFFFFD), mtu=1024, connect=True,
                 private=(private_data(), private_data()), hosts=HOSTS, acknowledge=True, ids=None):
        self.capture, self.flavour, self.qpn, self.psn, self.mtu = capture, flavour, qpn, list(psn), mtu
        self.hosts, self.acknowledge = hosts, acknowledge
        self.ids = ids or [0x1000 + number for number in qpn]
        self.private = private
        if connect:
            self.connect_request()
            reply = words(self.ids[SERVER], self.ids[CLIENT], 0, qpn[SERVER] << 8, 0, psn[CLIENT] << 8, RNR_RETRIES << 5)
            self.manage(SERVER, 0x13, reply.ljust(36, b"\0") + private[SERVER])
            self.manage(CLIENT, 0x14, words(*self.ids))

    def connect_request(self):
        request = (words(self.ids[CLIENT]) + bytes(28) + words(self.qpn[CLIENT] << 8) + bytes(8)
                   + words(self.psn[SERVER] << 8 | RETRIES)
                   + bytes([0xFF, 0xFF, (self.mtu.bit_length() - 8) << 4 | RNR_RETRIES]))
        return self.manage(CLIENT, 0x10, request.ljust(176, b"\0") + self.private[CLIENT])

    def reject(self, reason):
        return self.manage(SERVER, 0x12, words(0, self.ids[CLIENT], reason))

    def nak(self, side, syndrome):
        """Sends a NAK for the peer's last packet."""
        return self.packet(side, ACKNOWLEDGE, self.psn[1 - side] - 1, words(syndrome << 24))

    def packet(self, side, opcode, psn, headers=b"", data=b"", qpn=None):
        pad = -len(data) % 4
        body = (struct.pack(">BBHII", opcode, pad << 4, 0xFFFF, qpn or self.qpn[1 - side], psn % 2**24)
                + headers + data + bytes(pad + 4))
        source, destination = self.hosts[side], self.hosts[1 - side]
        if self.flavour == "roce2":
            udp = struct.pack(">HHHH", 49152, 4791, 8 + len(body), 0)
            return self.capture.add_ip(source, destination, 17, udp + body)
        if self.flavour == "roce1":
            gids = b"".join(packed(f"::ffff:{host}") for host in (source, destination))
            return self.capture.add(MACS + b"\x89\x15" + struct.pack(">IHBB", 6 << 28, len(body), 0x1B, 1) + gids + body)
        lids = [packed(host)[-1] for host in (destination, source)]
        wire = struct.pack(">BBHHH", 0, 2, lids[0], (8 + len(body)) // 4, lids[1]) + body + bytes(2)
        seconds = round((1700000000 + self.capture.now + 0.001) * 2**32)
        return self.capture.add(struct.pack("<Q", seconds) + struct.pack(">BBHHH", 21, 4, 16 + len(wire), 0, len(wire)) + wire)

    def manage(self, side, attribute, body):
        mad = struct.pack(">BBBBIQHHI", 1, 7, 2, 3, 0, self.ids[CLIENT], attribute, 0, 0) + body.ljust(232, b"\0")
        return self.packet(side, UD_SEND, 0, words(0x80010000, 1), mad, qpn=1)

    def train(self, side, opcodes, psn, data, first=b"", last=b"", only=None):
        parts = pieces(data, self.mtu)
        if len(parts) == 1:
            return self.packet(side, opcodes[3], psn, first + last if only is None else only, data)
        self.packet(side, opcodes[0], psn, first, parts[0])
        for number, part in enumerate(parts[1:-1], 1):
            self.packet(side, opcodes[1], psn + number, b"", part)
        return self.packet(side, opcodes[2], psn + len(parts) - 1, last, parts[-1])

    def request(self, side, opcodes, data, **headers):
        frame = self.train(side, opcodes, self.psn[side], data, **headers)
        self.psn[side] += len(pieces(data, self.mtu))
        if self.acknowledge:
            self.packet(1 - side, ACKNOWLEDGE, self.psn[side] - 1, words(0))
        return frame

    def send(self, side, data, invalidate=None):
        if invalidate is None:
            return self.request(side, SEND, data)
        return self.request(side, SEND_INVALIDATE, data, last=words(invalidate))

    def write(self, side, handle, offset, data):
        return self.request(side, WRITE, data, first=struct.pack(">QII", offset, handle, len(data)))

    def read(self, side, handle, offset, data):
        psn = self.psn[side]
        self.psn[side] += len(pieces(data, self.mtu))
        self.packet(side, READ_REQUEST, psn, struct.pack(">QII", offset, handle, len(data)))
        return self.train(1 - side, READ_RESPONSE, psn, data, words(0), words(0), only=words(0))

    def disconnect_request(self, side=CLIENT):
        return self.manage(side, 0x15, words(self.ids[side], self.ids[1 - side], self.qpn[1 - side] << 8))

    def disconnect_reply(self, side=SERVER):
        return self.manage(side, 0x16, words(self.ids[side], self.ids[1 - side]))

    def close(self, side=CLIENT):
        frame = self.disconnect_request(side)
        self.disconnect_reply(1 - side)
        return frame


class Iwarp:
    """The same methods as QueuePairs, over MPA."""

    def __init__(self, capture, connect=True, private=(private_data(), private_data()), mtu=1024, markers=False,
                 mss=1448, ports=(50000, 20049), hosts=HOSTS):
        self.tcp = Tcp(capture, ports, hosts, handshake=connect)
        self.mtu, self.markers, self.mss = mtu, markers, mss
        self.position, self.numbers = [0, 0], {}
        for side, key in enumerate((b"MPA ID Req Frame", b"MPA ID Rep Frame") if connect else ()):
            self.tcp.send(side, key + struct.pack(">BBH", 0x80 * markers, 1, len(private[side])) + private[side])

    def fpdu(self, side, ulpdu):
        data = struct.pack(">H", len(ulpdu)) + ulpdu
        data += bytes(-len(data) % 4 + 4)
        wire = b""
        for word in pieces(data, 4) if self.markers else [data]:
            if self.markers and (self.position[side] + len(wire)) % 512 == 0:
                wire += words(len(wire))
            wire += word
        self.position[side] += len(wire)
        return self.tcp.send(side, wire, self.mss)

    def untagged(self, side, opcode, queue, data, invalidate=0):
        number = self.numbers[side, queue] = self.numbers.get((side, queue), 0) + 1
        parts = pieces(data, self.mtu)
        return [self.fpdu(side, bytes([1 | 0x40 * (n == len(parts) - 1), 0x40 | opcode])
                          + words(invalidate, queue, number, n * self.mtu) + part) for n, part in enumerate(parts)][-1]

    def tagged(self, side, opcode, handle, offset, data):
        parts = pieces(data, self.mtu)
        return [self.fpdu(side, bytes([0x81 | 0x40 * (n == len(parts) - 1), 0x40 | opcode])
                          + struct.pack(">IQ", handle, offset + n * self.mtu) + part) for n, part in enumerate(parts)][-1]

    def send(self, side, data, invalidate=None):
        return self.untagged(side, 3 if invalidate is None else 4, 0, data, invalidate or 0)

    def write(self, side, handle, offset, data):
        return self.tagged(side, 0, handle, offset, data)

    def read(self, side, handle, offset, data):
        self.untagged(side, 1, 1, struct.pack(">IQIIQ", 0x5151, 0x9000, len(data), handle, offset))
        return self.tagged(1 - side, 2, 0x5151, 0x9000, data)

    def close(self, side=CLIENT):
        return self.tcp.close(side)


def connect(capture, transport, **how):
    return Iwarp(capture, **how) if transport == "iwarp" else QueuePairs(capture, transport, **how)


def link_of(transport):
    return FLAVOURS.get(transport, "ethernet")
