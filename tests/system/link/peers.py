"""Runs rdm1link as a child process, and provides scripted peers for it. All traffic is on loopback."""
import json
import queue
import re
import select
import socket
import struct
import subprocess
import threading
import time
from xml.etree import ElementTree

import mock_server
from support import harness, wire

WAIT_LIMIT = 120
LOOPBACK = "127.0.0.1"
ENCODINGS = ("compact", "xdr")


def xid_of(frame):
    return int.from_bytes(frame[8:12], "big")


def error(xid, code, *body, **header):
    return wire.frame(wire.error(xid, code, *body, **header))


def to_discard(xid):
    """Replies that a requester must discard (RFC 8166 sections 4.5 and 4.6)."""
    good = wire.message(xid, wire.rpc_reply(xid))
    return [wire.frame(body) for body in (
        wire.message(xid, wire.rpc_reply(xid), version=7), good[:16], good[:12] + wire.words(5) + good[16:],
        wire.message(xid, writes=[[(1, 2, 3)] * 2])[:40], wire.error(xid, 9, 0, 0), wire.message(xid),
        wire.message(xid, wire.rpc_reply(xid), proc=wire.MSGP), wire.message(xid, proc=wire.DONE),
        wire.message(xid, wire.rpc_reply(xid ^ 1)), wire.message(xid, proc=wire.NOMSG))]


def named(cases, result):
    """Returns the conform cases that have this result."""
    return [name for name, case in cases.items() if case["result"] == result]


def check(capture, *options):
    """Returns rdm1check's exit status and its report on the capture."""
    done = subprocess.run([harness.command("rdm1check"), "--format", "json", *map(str, options), capture],
                          capture_output=True, text=True, timeout=300, check=False)
    assert done.returncode in (0, 1), done.stderr + done.stdout
    return done.returncode, json.loads(done.stdout)["files"][0]


class Child:
    def __init__(self, arguments, **how):
        self.process = subprocess.Popen([harness.command("rdm1link"), *map(str, arguments)], stdout=subprocess.PIPE,
                                        stderr=subprocess.PIPE, **how)
        self.talk, self.out, self.port, self.lines = "", b"", None, queue.Queue()
        self.reader = threading.Thread(target=self.read_talk)
        self.reader.start()

    def read_talk(self):
        for line in self.process.stderr:
            self.talk += line.decode(errors="replace")
            self.lines.put(line.decode(errors="replace"))
        self.lines.put(None)

    def says(self, pattern):
        """Waits for the next line that matches."""
        while (line := self.lines.get(timeout=WAIT_LIMIT)) is not None:
            if match := re.search(pattern, line):
                return match
        raise AssertionError(f"it ended without saying {pattern!r}:\n{self.talk}")

    def wait(self):
        if not self.process.stdout.closed:
            watchdog = threading.Timer(WAIT_LIMIT, self.process.kill)
            watchdog.start()
            with self.process:
                self.out = self.process.stdout.read()
                self.reader.join()
            watchdog.cancel()
        assert not re.search("Sanitizer|runtime error|CRITICAL|stand-in:", self.talk), self.talk
        return self.process.returncode

    def stop(self):
        self.process.terminate()
        return self.wait()


class Peer:
    def __init__(self, sock):
        self.sock = sock
        sock.settimeout(WAIT_LIMIT)

    def send(self, *pieces):
        self.sock.sendall(b"".join(pieces))

    def read(self, size):
        data = bytearray()
        while len(data) < size:
            piece = self.sock.recv(size - len(data))
            assert piece, f"closed after {len(data)} of {size} bytes"
            data += piece
        return bytes(data)

    def frame(self):
        if self.sock.type == socket.SOCK_DGRAM:
            data, sender = self.sock.recvfrom(1 << 16)
            self.sock.connect(sender)
            return data
        prefix = self.read(8)
        return prefix + self.read(int.from_bytes(prefix[4:], "big"))

    def record(self):
        """Returns the RPC message of the next record, which must be a single fragment."""
        return self.read(int.from_bytes(self.read(4), "big") ^ 0x80000000)

    def quiet(self):
        return not select.select([self.sock], [], [], 0.15)[0]

    def closed(self):
        try:
            return self.sock.recv(1) == b""
        except ConnectionResetError:
            return True

    def reset(self):
        self.sock.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        self.sock.close()

    def flood(self, piece, most=256 << 20):
        """Sends `piece` repeatedly until the other end stops reading, and returns the number of bytes sent."""
        sent = 0
        while select.select([], [self.sock], [], 0.5)[1]:
            sent += self.sock.send(piece[sent % len(piece):])
            assert sent < most, "no back-pressure"
        return sent


class Case(harness.Case):
    def start(self, *arguments, **how):
        child = Child(arguments, **how)
        self.addCleanup(child.stop)
        return child

    def run_to_end(self, status, *arguments, **how):
        child = self.start(*arguments, **how)
        self.assertEqual(child.wait(), status, child.talk)
        return child

    def conform(self, status, *arguments, **how):
        """Runs conform, and returns its report as {name: case}."""
        report = json.loads(self.run_to_end(status, "conform", "--format", "json", *arguments, **how).out)
        self.assertEqual((report["format"], report["verdict"]), (1, ("pass", "fail", "none")[status]))
        self.assertEqual("reason" in report, status == 2)
        return {case["name"]: case for case in report["cases"]}

    def expect_no_verdict(self, reason, *arguments):
        """All three formats must give this reason."""
        text, as_json, junit = (self.run_to_end(2, "conform", "--format", form, *arguments).out.decode()
                                for form in ("text", "json", "junit"))
        self.assertRegex(text, rf"\nNO VERDICT: .*\nReason: {re.escape(reason)}\.\n\Z")
        self.assertEqual([json.loads(as_json)[key] for key in ("verdict", "reason")], ["none", reason])
        root = ElementTree.fromstring(junit)
        self.assertEqual((root.get("errors"), root.get("failures"), root.find(".//error").get("message")),
                         ("1", "0", reason))

    def mock_server(self, encoding="xdr", **how):
        server = mock_server.Server(encoding, **how)
        self.addCleanup(server.stop)
        return server

    def listening(self, *arguments, listen=0, **how):
        child = self.start(*arguments, "--listen", listen, **how)
        child.port = int(child.says(r"listening on \S+:(\d+)")[1])
        return child

    def socket(self, udp=False, host=LOOPBACK):
        sock = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET,
                             socket.SOCK_DGRAM if udp else socket.SOCK_STREAM)
        self.addCleanup(sock.close)
        sock.settimeout(WAIT_LIMIT)
        return sock

    def dial(self, port, udp=False, host=LOOPBACK):
        sock = self.socket(udp, host)
        sock.connect((host, port))
        return Peer(sock)

    def bound(self, udp=False, listen=True):
        """Returns a socket bound to a free port, and the port."""
        sock = self.socket(udp)
        sock.bind((LOOPBACK, 0))
        if listen and not udp:
            sock.listen()
        return sock, sock.getsockname()[1]

    def accept(self, sock):
        if sock.type == socket.SOCK_STREAM:
            sock = sock.accept()[0]
            self.addCleanup(sock.close)
        return Peer(sock)

    def eventually(self, condition):
        deadline = time.monotonic() + WAIT_LIMIT
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.02)
