"""A strict NFSv4.0 server in memory, with the operations that rdm1link uses. It knows nothing of the transport."""
import itertools
import struct

from support.wire import opaque, words

(CLOSE, CREATE, GETATTR, GETFH, LOOKUP, OPEN, OPEN_CONFIRM, PUTFH, PUTROOTFH, READ, READDIR, READLINK, REMOVE,
 SETCLIENTID, SETCLIENTID_CONFIRM, WRITE) = 4, 6, 9, 10, 15, 18, 20, 22, 24, 25, 26, 27, 28, 35, 36, 38
NOENT, IO, ACCESS, EXIST, NOSPC, NOTEMPTY = 2, 5, 13, 17, 28, 66
NOTSUPP, DELAY, GRACE, MINOR_VERS_MISMATCH, STALE_CLIENTID, BAD_SEQID, BADXDR = (
    10004, 10008, 10013, 10021, 10022, 10026, 10036)


class Failure(Exception):
    pass


class Item(bytes):
    """The bytes of a DDP-eligible result, which follow its length word."""


class Reader:
    def __init__(self, data):
        self.data, self.at = data, 0

    def take(self, size):
        self.at += size + -size % 4
        if self.at > len(self.data):
            raise Failure(BADXDR)
        return self.data[self.at - size - -size % 4:][:size]

    def word(self):
        return int.from_bytes(self.take(4), "big")

    def hyper(self):
        return int.from_bytes(self.take(8), "big")

    def opaque(self):
        return self.take(self.word())

    def attributes(self):
        self.take(4 * self.word())
        self.opaque()


def require(condition, status):
    if not condition:
        raise Failure(status)


class FileSystem:
    """A folder is a dict, a file a bytearray, and a symbolic link bytes.

    `errors` maps an operation to the statuses with which it fails, one after another. `most` limits what one READ or
    WRITE moves, and `entries` what one READDIR lists. `limit` is maxread and maxwrite, which the server enforces.
    """

    def __init__(self, errors=None, limit=1 << 20, most=1 << 20, entries=1000, minor_versions=(0, 1), confirms=True):
        self.root = {b"other": {b"file": bytearray(b"precious")},
                     b"srv": {b"scratch": {b"read_data": bytearray(b"precious"), b"long_reply": {}}}}
        self.errors = {op: iter(statuses) for op, statuses in (errors or {}).items()}
        self.limit, self.most, self.entries = limit, most, entries
        self.minor_versions, self.confirms = minor_versions, confirms
        self.nodes, self.own, self.breaches = [], [], []
        self.clients, self.opens, self.numbers = {}, {}, itertools.count(1)
        self.node = self.eligible = self.counts = None

    def compound(self, reader):
        """Returns the results, as bytes and Items, and sets `eligible` to the offsets of the call's DDP-eligible
        items.
        """
        tag, minor, results, status = reader.opaque(), reader.word(), [], 0
        self.eligible, self.counts = [], []
        if minor not in self.minor_versions:
            return [words(MINOR_VERS_MISMATCH) + opaque(tag) + words(0)]
        for _ in range(reader.word()):
            op = None
            try:
                op = reader.word()
                require(op in self.OPERATIONS, BADXDR)
                planted = next(self.errors.get(op, iter(())), 0)
                if op == WRITE:
                    self.eligible.append(reader.at + 32)
                require(not planted, planted)
                results.append([words(op, 0), *(self.OPERATIONS[op](self, reader) or [])])
            except Failure as failure:
                status, = failure.args
                results.append([words(op or 10044, status)])
                break
        return [words(status) + opaque(tag) + words(len(results)), *itertools.chain(*results)]

    def change(self, node):
        if not any(node is own for own in self.own):
            self.breaches.append("changed a file that the suite has not made")

    def add(self, name, node):
        require(name not in self.node, EXIST)
        self.node[name] = node
        self.own.append(node)
        self.node = node

    def putrootfh(self, _):
        self.node = self.root

    def putfh(self, reader):
        self.node = self.nodes[int(reader.opaque())]

    def getfh(self, _):
        self.nodes.append(self.node)
        return [opaque(b"%0128d" % (len(self.nodes) - 1))]

    def lookup(self, reader):
        name = reader.opaque()
        require(name in self.node, NOENT)
        self.node = self.node[name]

    def getattr(self, reader):
        assert (reader.word(), reader.word()) == (1, 3 << 30)
        return [words(1, 3 << 30) + opaque(struct.pack(">QQ", self.limit, self.limit))]

    def create(self, reader):
        node = {2: dict, 5: reader.opaque}[reader.word()]()
        name = reader.opaque()
        reader.attributes()
        self.add(name, node)
        return [bytes(20) + words(0)]

    def remove(self, reader):
        name = reader.opaque()
        require(name in self.node, NOENT)
        require(not isinstance(self.node[name], dict) or not self.node[name], NOTEMPTY)
        self.change(self.node.pop(name))
        return [bytes(20)]

    def setclientid(self, reader):
        _ = reader.take(8), reader.opaque(), reader.word(), reader.opaque(), reader.opaque(), reader.word()
        client = next(self.numbers)
        self.clients[client] = False
        return [struct.pack(">QQ", client, client + 7)]

    def setclientid_confirm(self, reader):
        client = reader.hyper()
        require(client in self.clients and reader.hyper() == client + 7, STALE_CLIENTID)
        self.clients[client] = True

    def new_stateid(self, seqid, confirmed):
        stateid = words(1, 0, 0, next(self.numbers))
        self.opens[stateid] = (seqid + 1, confirmed, self.node)
        return stateid

    def open(self, reader):
        seqid = reader.word()
        reader.take(8)
        require(self.clients.get(reader.hyper()), STALE_CLIENTID)
        reader.opaque()
        assert (reader.word(), reader.word()) == (1, 1), "only a guarded create leaves existing files alone"
        reader.attributes()
        assert reader.word() == 0
        self.add(reader.opaque(), bytearray())
        return [self.new_stateid(seqid, not self.confirms) + bytes(20) + words(2 * self.confirms, 0, 0)]

    def end_stateid(self, stateid, seqid, confirmed):
        due, was_confirmed, node = self.opens.pop(stateid)
        require((seqid, confirmed) == (due, was_confirmed) and node is self.node, BAD_SEQID)

    def open_confirm(self, reader):
        stateid, seqid = reader.take(16), reader.word()
        self.end_stateid(stateid, seqid, False)
        return [self.new_stateid(seqid, True)]

    def close(self, reader):
        seqid, stateid = reader.word(), reader.take(16)
        self.end_stateid(stateid, seqid, True)
        return [stateid]

    def read(self, reader):
        assert reader.take(16) == bytes(16)
        offset, count = reader.hyper(), reader.word()
        require(count <= self.limit, IO)
        self.counts.append(count)
        data = self.node[offset:offset + min(count, self.most)]
        return [words(offset + len(data) >= len(self.node), len(data)), Item(data)]

    def write(self, reader):
        assert reader.take(16) == bytes(16)
        offset, _ = reader.hyper(), reader.word()
        data = reader.opaque()
        require(len(data) <= self.limit, IO)
        self.change(self.node)
        self.node[offset:offset + min(len(data), self.most)] = data[:self.most]
        return [words(min(len(data), self.most), 0) + bytes(8)]

    def readlink(self, _):
        self.counts.append(4096)
        return [words(len(self.node)), Item(self.node)]

    def readdir(self, reader):
        cookie, verifier, _ = reader.hyper(), reader.take(8), reader.take(8)
        reader.take(4 * reader.word())
        assert verifier == (b"verifier" if cookie else bytes(8))
        entries = list(enumerate(self.node, 3))[max(cookie - 2, 0):]
        return [b"verifier", *(words(1, 0, number) + opaque(name) + words(0, 0) for number, name in entries[:self.entries]),
                words(0, len(entries) <= self.entries)]

    OPERATIONS = {CLOSE: close, CREATE: create, GETATTR: getattr, GETFH: getfh, LOOKUP: lookup, OPEN: open,
                  OPEN_CONFIRM: open_confirm, PUTFH: putfh, PUTROOTFH: putrootfh, READ: read, READDIR: readdir,
                  READLINK: readlink, REMOVE: remove, SETCLIENTID: setclientid,
                  SETCLIENTID_CONFIRM: setclientid_confirm, WRITE: write}
