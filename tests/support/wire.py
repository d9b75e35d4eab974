"""RPC-over-RDMA and NFS messages for tests, written without the C codec so that they can check it."""
import struct

MSG, NOMSG, MSGP, DONE, ERROR = range(5)
ERR_VERS, ERR_CHUNK = 1, 2
GARBAGE_ARGS = 4
NFS = 100003
HANDLE = bytes(range(8))


def words(*values):
    return struct.pack(f">{len(values)}I", *values)


def opaque(data):
    return words(len(data)) + data + bytes(-len(data) % 4)


def segment(handle, length, offset):
    return struct.pack(">IIQ", handle, length, offset)


def message(xid, payload=b"", *, credit=8, proc=MSG, version=1, reads=(), writes=(), reply=None, encoding="xdr"):
    """A read entry is (position, handle, length, offset); a chunk is a list of (handle, length, offset)."""
    present = words(1) if encoding == "xdr" else b""

    def chunk(segments):
        return present + words(len(segments)) + b"".join(segment(*s) for s in segments)

    parts = [words(xid, version, credit, proc), words(4096, 1024) if proc == MSGP else b""]
    parts += [present + words(entry[0]) + segment(*entry[1:]) for entry in reads] + [words(0)]
    parts += [chunk(c) for c in writes] + [words(0), words(0) if reply is None else chunk(reply)]
    if encoding == "compact" and proc == MSG:
        parts.append(words(len(payload)))
    return b"".join(parts) + payload


def error(xid, code, *body, credit=8, version=1):
    return words(xid, version, credit, ERROR, code, *body)


def frame(body):
    return b"RDM1" + words(len(body)) + body


def rpc_call(xid, procedure=0, arguments=b"", program=NFS, version=3):
    return words(xid, 0, 2, program, version, procedure, 0, 0, 0, 0) + arguments


def rpc_reply(xid, results=b"", status=0):
    return words(xid, 1, 0, 0, 0, status) + results


def call(xid, procedure=0, arguments=b"", **header):
    """A framed NFSv3 call, NULL by default."""
    return frame(message(xid, rpc_call(xid, procedure, arguments), **header))


def reply(xid, results=b"", status=0, **header):
    return frame(message(xid, rpc_reply(xid, results, status), **header))


def record(rpc):
    """An RPC message as it travels over plain TCP."""
    return words(0x80000000 | len(rpc)) + rpc
