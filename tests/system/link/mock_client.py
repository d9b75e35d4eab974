"""An RDM1 client for $RDM1_ADDRESS that follows RFC 8166, except for the deviations that its arguments name."""
import contextlib
import os
import resource
import signal
import socket
import struct
import sys
import time

from support import wire

QUIRKS = {name: value or True for name, _, value in (word.partition("=") for word in sys.argv[1:])}
OFFERS = {"chunks": {"writes": [[(1, 4096, 0)]], "reply": [(2, 4096, 0)]}, "read": {"reads": [(40, 1, 8, 0)]}}


def kind_of(body, pending):
    if len(body) == 20 and body[12:] == wire.words(wire.ERROR, wire.ERR_CHUNK):
        return "err_chunk"
    if len(body) < 28:
        return "short"
    xid, version, _, proc = struct.unpack_from(">4I", body)
    if version != 1:
        return "version"
    if proc != wire.MSG:
        return {wire.MSGP: "msgp", wire.DONE: "done", wire.ERROR: "code"}.get(proc, "proc")
    return "cut" if wire.words(1 << 28) in body[20:28] else "reply" if xid in pending else "stray"


def call(xid):
    if "junk" in QUIRKS:
        return b"\x1b[2J<&\"\xff\xfe" * 4
    body = wire.message(xid, wire.rpc_call(xid + ("mismatch" in QUIRKS)), credit=32,
                        encoding=QUIRKS.get("encoding", "xdr"), **OFFERS.get(QUIRKS.get("offer"), {}))
    return wire.frame(body)[:30 if "half" in QUIRKS else None]


def panic(sock):
    """Fails as a Go panic does: the deferred close, then the message, then exit status 2."""
    if "closes_first" in QUIRKS:
        sock.shutdown(socket.SHUT_RDWR)
        time.sleep(float(QUIRKS["closes_first"]))
    os.write(2, b"panic: index out of range\n\ngoroutine 1 [running]:\n\tmain.go:7\n")
    os._exit(2)


def converse(sock):
    sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    stream, pending, xid = sock.makefile("rb"), [], 0x5000
    grant, left = int(QUIRKS.get("assumes", 1)), int(QUIRKS.get("count", 1000))
    while left or pending:
        # With `batch`, the calls of one burst arrive together.
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_CORK, "batch" in QUIRKS)
        while left and len(pending) < min(grant, int(QUIRKS.get("window", 32))):
            if "pause" in QUIRKS:
                time.sleep(float(QUIRKS["pause"]))
            left, xid = left - 1, xid + ("one_xid" not in QUIRKS)
            pending.append(xid)
            sock.sendall(call(xid))
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_CORK, False)
        if "panics_with_left" in QUIRKS and left == int(QUIRKS["panics_with_left"]):
            panic(sock)
        body = stream.read(int.from_bytes(stream.read(8)[4:], "big"))
        if not body:
            raise ConnectionResetError
        kind = kind_of(body, pending)
        answered, _, credit = struct.unpack_from(">3I", body)
        reaction = QUIRKS.get(kind, "take" if kind in ("reply", "err_chunk") else "discard")
        if f"pause_after_{kind}" in QUIRKS:
            time.sleep(float(QUIRKS[f"pause_after_{kind}"]))
        if QUIRKS.get("awaits_unread") == kind:
            sock.recv(1, socket.MSG_PEEK)
        if QUIRKS.get("panics_after") == kind:
            QUIRKS["reply"] = "panic"
        if reaction == "take":
            pending.remove(answered if answered in pending else pending[0])
            grant = max(credit + int(QUIRKS.get("extra", 0)), grant if "never_lowers" in QUIRKS else 0)
        elif reaction == "resend":
            sock.sendall(call(answered))
        elif reaction == "refuse":
            sock.sendall(wire.frame(wire.error(answered, wire.ERR_CHUNK)))
        elif reaction == "close":
            return
        elif reaction == "crash":
            os.abort()
        elif reaction == "panic":
            panic(sock)


def connect():
    host, port = os.environ["RDM1_ADDRESS"].rsplit(":", 1)
    return socket.create_connection((host, int(port)))


def main():
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    signal.alarm(120)
    print(f"client {os.getpid()}", flush=True)
    if "stubborn" in QUIRKS:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
    status = 3  # the exit status if conform closes the connection first
    with contextlib.suppress(OSError), connect() as sock:
        while "flood" in QUIRKS:
            sock.sendall(call(1) * 1000)
        if "mute" in QUIRKS:
            signal.pause()
        converse(sock)
        status = int(QUIRKS.get("status", 0))
    if "aborts_at_close" in QUIRKS:
        os.abort()
    if "stubborn" in QUIRKS:
        with connect():
            signal.pause()
    sys.exit(status)


if __name__ == "__main__":
    main()
