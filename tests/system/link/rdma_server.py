"""An NFS/RDMA server at the far end of the stand-in device's wire (standin/standin.h).

It keeps to RFC 8166, except where a test gives it another reaction to a kind of message, or plants a fault.
"""
import collections
import socket
import struct
import traceback

import mock_nfs
import mock_server
from mock_nfs import Item
from support import wire

REQUEST, ACCEPT, REJECT, SEND, SEND_INVALIDATE, WRITE, READ, READ_RESPONSE, UNPLUG = range(9)
PACKET = struct.Struct("=QIII4x")
PROG_MISMATCH = 2

# The faults that a test can plant in the server's handling of chunks.
FAULTS = {
    "first_segment_only": "pulls only the first segment of a position-zero chunk, and takes the rest for zeros",
    "rounds_segments": "rounds each segment of a Read chunk up to whole words",
    "keeps_padding": "writes the padding of a Read chunk into the file",
    "forgets_padding": "does not put back the padding that a Read chunk leaves out",
    "skips_second_chunk": "ignores the data's Read chunk in a long call",
    "pulls_anything": "pulls a Read chunk wherever it lies",
    "writes_padding": "writes the padding into a Write chunk, without counting it",
    "returns_padding": "writes the padding into a Write chunk, and counts it",
    "overruns": "writes whole words into each segment",
    "one_handle": "writes every segment through the first one's handle",
    "skips_last_segment": "counts the last of several segments without writing it",
    "flips_a_bit": "changes one bit in the middle of 1 MiB",
    "inline_too": "leaves the data inline as well",
    "inline_only": "leaves the data inline, and returns the Write chunk unused",
    "full_at_end": "returns a Write chunk whole when the result is empty",
    "swaps_chunks": "puts the first result into the second Write chunk, and the second into the first",
    "length_in_chunk": "writes the length word into READLINK's chunk",
    "reply_counts_data": "adds the Write chunk's length to the Reply chunk's",
    "reply_claims_all": "returns the Reply chunk whole",
    "drops_an_entry": "leaves an entry out of a long listing",
    "scribbles": "writes into the last Write chunk of a NULL call",
    "one_write_chunk": "refuses a second Write chunk, as it may",
    "prefers_reply_chunk": "uses a Reply chunk whenever there is one, as it may",
    "empties_unused": "returns an unused Write chunk of an NFS call without segments, as it may",
}


def private_data(send=4096, receive=4096):
    return wire.words(0xF6AB0E18) + bytes([1, 0, send // 1024 - 1, receive // 1024 - 1])


class Wire:
    """One connection. A Send that arrives during an RDMA Read is queued."""

    def __init__(self, sock):
        self.sock, self.stream, self.sends = sock, sock.makefile("rb"), collections.deque()

    def put(self, kind, data=b"", key=0, offset=0, length=None):
        self.sock.sendall(PACKET.pack(offset, kind, key, len(data) if length is None else length) + data)

    def take(self):
        header = self.stream.read(PACKET.size)
        if len(header) < PACKET.size:
            raise ConnectionResetError
        _, kind, key, length = PACKET.unpack(header)
        return kind, key, self.stream.read(length)

    def receive(self):
        return self.sends.popleft() if self.sends else self.take()[2]

    def read(self, handle, length, offset):
        self.put(READ, key=handle, offset=offset, length=length)
        while (packet := self.take())[0] == SEND:
            self.sends.append(packet[2])
        return packet[2]


class Call(mock_server.Call):
    def __init__(self, server, link, body, first):
        self.link, self.faults = link, server.faults
        super().__init__(server, link.sock, body, first)

    def classify(self, first):
        kind = super().classify(first)
        if self.rpc[20:24] == wire.words(1) and self.rpc[:4] == self.body[:4]:
            return "nfs_chunks" if self.reads or self.writes or self.reply_chunk else "nfs"
        return "unaligned" if kind == "read" and self.reads[0][0] % 4 else kind

    def send(self, data):
        """Accepts RDM1 frames, so that the reactions of mock_server work here too."""
        while data:
            size = 8 + int.from_bytes(data[4:8], "big")
            self.link.put(SEND, data[8:size])
            data = data[size:]

    def pull(self, position):
        segments = [segment for at, *segment in self.reads if at == position]
        if position == 0 and "first_segment_only" in self.faults:
            return self.link.read(*segments[0]).ljust(sum(segment[1] for segment in segments), b"\0")
        extra = 3 * (position > 0 and "rounds_segments" in self.faults)
        pieces = [self.link.read(handle, (length + extra) & ~extra, offset) for handle, length, offset in segments]
        return b"".join(pieces)[:sum(segment[1] for segment in segments)]

    def push(self, chunk, data, claimed=None):
        """Writes the data into the chunk, and returns the chunk with lengths that add up to `claimed`."""
        claimed, returned = len(data) if claimed is None else claimed, []
        for handle, length, offset in chunk:
            piece, data = data[:length], data[length:]
            if piece and not ("skips_last_segment" in self.faults and returned and not data):
                self.link.put(WRITE, piece + bytes(-len(piece) % 4 * ("overruns" in self.faults and bool(data))),
                              chunk[0][0] if "one_handle" in self.faults else handle, offset)
            returned.append((handle, min(length, claimed), offset))
            claimed -= returned[-1][1]
        return returned

    def whole_call(self):
        """Returns the reassembled RPC call, and the positions of the Read chunks that hold a data item."""
        rpc = self.pull(0) if self.proc == wire.NOMSG else self.rpc
        positions = sorted({entry[0] for entry in self.reads} - {0})
        if self.proc == wire.NOMSG and "skips_second_chunk" in self.faults:
            return rpc, []
        for at in positions:
            item = self.pull(at)
            if "keeps_padding" in self.faults:
                rpc = rpc[:at - 4] + wire.words(len(item)) + rpc[at:]
            rpc = rpc[:at] + item + bytes(-len(item) % 4 * ("forgets_padding" not in self.faults)) + rpc[at:]
        return rpc, positions

    def execute(self, rpc):
        """Returns the parts of the RPC reply after its verifier, and the positions where the call may have Read
        chunks.
        """
        reader, files = mock_nfs.Reader(rpc), self.server.files
        _, _, _, program, version, procedure = (reader.word() for _ in range(6))
        flavor, _, _, _ = reader.word(), reader.opaque(), reader.word(), reader.opaque()
        if program != wire.NFS or not self.server.versions:
            return [wire.words(1)], []
        if version not in self.server.versions:
            return [wire.words(PROG_MISMATCH, min(self.server.versions), max(self.server.versions))], []
        if procedure == 0:
            return [wire.words(0)], []
        assert flavor == 1
        parts = files.compound(reader)
        for count, chunk in zip(files.counts, self.writes):
            if sum(segment[1] for segment in chunk) < count:
                self.server.breaches.append("a Write chunk that is too small")
        if "drops_an_entry" in self.faults and len(parts) > 20:
            del parts[10]
        return [wire.words(0), *parts], files.eligible

    def place(self, item, chunk):
        """Returns the chunk for the reply, and the item's bytes that stay inline."""
        padded = item + bytes(-len(item) % 4)
        if not chunk or "inline_only" in self.faults:
            return self.push(chunk, b""), padded
        if not item and "full_at_end" in self.faults:
            return chunk, b""
        if not item and "empties_unused" in self.faults:
            return [], b""
        if len(item) == 1 << 20 and "flips_a_bit" in self.faults:
            item = item[:500000] + bytes([item[500000] ^ 1]) + item[500001:]
        if item.startswith(b"a/target") and "length_in_chunk" in self.faults:
            item = (wire.words(len(item)) + item)[:len(item)]
        return (self.push(chunk, padded if self.faults & {"writes_padding", "returns_padding"} else item,
                          len(padded if "returns_padding" in self.faults else item)),
                padded * ("inline_too" in self.faults))

    def serve(self):
        if len(self.writes) > 1 and "one_write_chunk" in self.faults:
            return self.refuse()
        rpc, positions = self.whole_call()
        parts, eligible = self.execute(rpc)
        if not set(positions) <= set(eligible) and "pulls_anything" not in self.faults:
            return self.refuse()
        items = [part for part in parts if isinstance(part, Item)]
        if self.writes and not items and "scribbles" in self.faults:
            self.push(self.writes[-1], b"scribble")
        reply, writes = wire.words(self.xid, 1, 0, 0, 0), [self.push(chunk, b"") for chunk in self.writes]
        numbers = iter(range(len(writes))[::-1 if "swaps_chunks" in self.faults else 1])
        for part in parts:
            if isinstance(part, Item) and (number := next(numbers, None)) is not None:
                writes[number], part = self.place(part, self.writes[number])
            reply += part + bytes(-len(part) % 4)
        return self.answer(reply, writes)

    def answer(self, reply, writes):
        header = {"credit": self.server.grant, "writes": writes}
        inline = wire.message(self.xid, reply, reply=self.reply_chunk and self.push(self.reply_chunk, b""), **header)
        if not self.reply_chunk or (len(inline) <= self.server.threshold and "prefers_reply_chunk" not in self.faults):
            if len(inline) > self.server.threshold and not self.faults:
                self.server.breaches.append("a call whose reply does not fit")
            return self.link.put(SEND, inline)
        claimed = len(reply)
        if "reply_counts_data" in self.faults:
            claimed += sum(segment[1] for chunk in writes for segment in chunk) + 3 & ~3
        if "reply_claims_all" in self.faults:
            claimed = 1 << 30
        return self.link.put(SEND, wire.message(self.xid, proc=wire.NOMSG,
                                                reply=self.push(self.reply_chunk, reply, claimed), **header))


class Server(mock_server.Server):
    """`announces` is the server's private data. With `rejects`, it rejects every connection with that reason."""

    def __init__(self, faults=(), files=None, announces=private_data(), rejects=None, versions=(3, 4), **how):
        assert set(faults) <= set(FAULTS)
        self.faults, self.files, self.versions = set(faults), files or mock_nfs.FileSystem(), versions
        self.announces, self.rejects, self.requests, self.breaches = announces, rejects, [], []
        self.threshold = min(4096, (announces[-1] + 1) * 1024) if announces else 1024
        super().__init__("xdr", **{"long": Call.serve, "read": Call.serve, **how})

    def serve(self, sock):
        sock.settimeout(120)
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        link = Wire(sock)
        _, responder_resources, request = link.take()
        self.requests.append(request)
        if self.rejects or responder_resources == 0:
            link.put(REJECT, key=self.rejects or 28)
            return
        link.put(ACCEPT, self.announces)
        with link.stream:
            while True:
                call = Call(self, link, link.receive(), not self.seen[-1])
                self.seen[-1].append(call)
                self.check(call)
                try:
                    self.reactions.get(call.kind, Call.refuse if call.kind == "unaligned" else Call.serve)(call)
                except (AssertionError, LookupError, mock_nfs.Failure):
                    self.breaches.append(traceback.format_exc())
                    return

    def check(self, call):
        chunks = [[entry[1:] for entry in call.reads], *call.writes, call.reply_chunk or []]
        if any(length == 0 for chunk in chunks for _, length, _ in chunk):
            self.breaches.append("a segment of length zero")
        if len(call.body) > self.threshold:
            self.breaches.append("a Send over the inline threshold")


if __name__ == "__main__":
    mock_server.main(Server)
