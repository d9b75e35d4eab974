"""An RDM1 server that keeps to RFC 8166, except where a test gives it another reaction to a kind of message.

As a program, it is conform's COMMAND: see main.
"""
import contextlib
import os
import resource
import socket
import struct
import sys
import threading
import time

from support import wire


class Call:
    """A received message, its kind, and the possible reactions to it."""

    def __init__(self, server, sock, body, first):
        self.server, self.sock, self.body, self.at = server, sock, body, 16
        self.xid, self.version, self.credit, self.proc = struct.unpack(">4I", body[:16].ljust(16, b"\0"))
        self.reads, self.writes, self.reply_chunk, self.rpc = [], [], None, b""
        try:
            self.kind = self.classify(first)
        except struct.error:
            self.kind, self.writes = "cut", []

    def take(self, layout):
        self.at += struct.calcsize(layout)
        return struct.unpack_from(layout, self.body, self.at - struct.calcsize(layout))

    def present(self):
        word, = self.take(">I")
        self.at -= 4 * (word != 0 and self.server.encoding == "compact")
        return word != 0

    def chunk(self):
        return [self.take(">IIQ") for _ in range(self.take(">I")[0])]

    def classify(self, first):
        if len(self.body) < 28:
            return f"short{len(self.body)}"
        if self.version != 1:
            return "version"
        if self.proc > wire.NOMSG:
            return {wire.MSGP: "msgp", wire.DONE: "done", wire.ERROR: "error"}.get(self.proc, "proc")
        while self.present():
            self.reads.append(self.take(">IIIQ"))
        while self.present():
            self.writes.append(self.chunk())
        self.reply_chunk = self.chunk() if self.present() else None
        if self.proc == wire.NOMSG:
            return "long" if self.reads else "empty"
        self.rpc = self.body[self.at + 4 * (self.server.encoding == "compact"):]
        return next(kind for kind, holds in {
            "first": first, "read": self.reads, "mismatch": self.rpc[:4] != self.body[:4],
            "write": any(self.writes), "empty_write": self.writes, "reply_chunk": self.reply_chunk,
            "zero_credit": self.credit == 0, "1024": len(self.body) == 1024, "xid_0": self.xid == 0,
            "xid_max": self.xid == 2**32 - 1, "valid": True}.items() if holds)

    def send(self, data):
        self.sock.sendall(data)

    def reply(self, status=0, xid=None, rpc_xid=None, **header):
        def unused(chunk):
            return chunk and [(handle, 0, offset) for handle, _, offset in chunk]

        xid = self.xid if xid is None else xid
        rpc = wire.words(xid if rpc_xid is None else rpc_xid, 1, 0, 0, 0, status)
        header = {"credit": self.server.grant, "writes": list(map(unused, self.writes)),
                  "reply": unused(self.reply_chunk), "encoding": self.server.encoding, **header}
        self.send(wire.frame(wire.message(xid, b"" if header.get("proc") == wire.NOMSG else rpc, **header)))

    def refuse(self, code=wire.ERR_CHUNK, *body, **header):
        self.send(wire.frame(wire.error(self.xid, code, *body, **{"credit": self.server.grant, **header})))

    def ignore(self):
        pass

    def close(self):
        self.sock.shutdown(socket.SHUT_RDWR)

    def crash(self):
        self.server.listener.shutdown(socket.SHUT_RDWR)
        self.close()

    def hang(self):
        self.server.stopping.wait()

    def flood(self, data):
        while True:
            self.send(data)


RIGHT = {**dict.fromkeys(["short12", "short24", "done", "error", "half_frame"], Call.ignore),
         **dict.fromkeys(["msgp", "proc", "cut", "long", "empty", "read", "mismatch"], Call.refuse),
         "version": lambda call: call.refuse(wire.ERR_VERS, 1, 1, version=call.version), "magic": Call.close}


class Server:
    """Serves one connection at a time. For `busy` seconds after each, it closes new connections at once."""

    def __init__(self, encoding, grant=8, busy=0, whole_reads=False, port=0, **reactions):
        self.encoding, self.grant, self.busy, self.whole_reads = encoding, grant, busy, whole_reads
        self.reactions, self.seen, self.stopping = {**RIGHT, **reactions}, [], threading.Event()
        self.listener = socket.create_server(("127.0.0.1", port))
        self.port = self.listener.getsockname()[1]
        self.thread = threading.Thread(target=self.run)
        self.thread.start()

    def run(self):
        free_at = 0
        with contextlib.suppress(OSError):
            while True:
                with self.listener.accept()[0] as sock:
                    if time.monotonic() >= free_at:
                        self.seen.append([])
                        with contextlib.suppress(OSError):
                            self.serve(sock)
                        free_at = time.monotonic() + self.busy

    def serve(self, sock):
        sock.settimeout(60)
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        stream = sock.makefile("rb", buffering=0 if self.whole_reads else -1)
        while len(prefix := stream.read(8)) == 8:
            size = int.from_bytes(prefix[4:], "big")
            call = Call(self, sock, stream.read(size), not self.seen[-1])
            call.kind = "magic" if prefix[:4] != b"RDM1" else "half_frame" if len(call.body) < size else call.kind
            self.seen[-1].append(call)
            self.reactions.get(call.kind, Call.reply)(call)

    def stop(self):
        self.stopping.set()
        with contextlib.suppress(OSError):
            self.listener.shutdown(socket.SHUT_RDWR)
        self.thread.join()
        self.listener.close()


def main(make_server):
    """Serves $RDM1_ADDRESS until it is killed. Each argument is KIND=ENDING, for one of the endings below."""
    def die(call, status=None):
        print(f"dying of {call.kind}", file=sys.stderr, flush=True)
        os.abort() if status is None else os._exit(status)

    endings = {"abort": die, "exit3": lambda call: die(call, 3), "exit0": lambda call: die(call, 0), "hang": Call.hang,
               "refuse_abort": lambda call: (call.refuse(), die(call))}
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    print("server", os.getpid(), flush=True)
    make_server(port=int(os.environ["RDM1_ADDRESS"].rpartition(":")[2]),
                **{kind: endings[ending] for kind, ending in (word.split("=") for word in sys.argv[1:])})


if __name__ == "__main__":
    main(lambda **how: Server("xdr", **how))
