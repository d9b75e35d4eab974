"""The benchmark's traffic. Each function writes `size` of something into a capture."""
import ipaddress
import random
import struct

from support import harness, nfs, rdma, tshark
from support.packets import CLIENT, SERVER, Tcp
from support.wire import call, frame, message, record, reply, words

BULK = 256 << 10
FIRST_CLIENT = int(ipaddress.ip_address("192.0.2.2"))


def small_exchanges():
    """The calls and replies of up to 400 bytes that a Linux client and server exchanged, without their XIDs."""
    lines = tshark.read(harness.SAMPLES / "nfs3-xdr.pcap", "-Y", "nfs", "-T", "fields", "-e", "rdm1.payload").split()
    by_xid = {}
    for rpc in map(bytes.fromhex, lines):
        by_xid.setdefault(rpc[:4], []).append(rpc[4:])
    return [pair for pair in by_xid.values() if len(pair) == 2 and max(map(len, pair)) <= 400]


def rdm1(capture, size, wrap=lambda xid, rpc: frame(message(xid, rpc)), connections=1, clients=200,
         xid_of=lambda n: n + 1, sides=2):
    """Messages."""
    exchanges = small_exchanges()
    flows = [Tcp(capture, (20000 + n, 2049), (FIRST_CLIENT + n % clients, "192.0.2.1")) for n in range(connections)]
    for n in range(size // sides):
        for side, rest in enumerate(exchanges[n % len(exchanges)][:sides]):
            flows[n % connections].send(side, wrap(xid_of(n), words(xid_of(n)) + rest))
        if sides == 1 and n % 16 == 0:
            flows[0].segment(SERVER)  # a server's TCP acknowledges even what it never answers


def plain_tcp(capture, size, **how):
    rdm1(capture, size, lambda _, rpc: record(rpc), **how)


def roce_packets(sample):
    """(seconds, IP packet) of each RoCE packet."""
    data, at = tshark.read(harness.SAMPLES / sample, "-Y", "infiniband", "-F", "pcap", "-w", "-", text=False), 24
    while at < len(data):
        seconds, micros, length = struct.unpack_from("=III", data, at)
        yield seconds + micros / 1e6, data[at + 16 + 14:at + 16 + length]
        at += 16 + length


def real_roce(capture, size, clients=1 << 24):
    """Packets: Linux's own mounts from set-up to disconnect, each time from the next client."""
    sessions = [list(roce_packets(sample)) for sample in ("roce-nfs.pcapng", "roce-nfs3.pcap.gz")]
    client, now, number = bytes([192, 0, 2, 2]), 0.0, 0
    while size > 0:
        session, other = sessions[number % 2], words(0x0A000001 + number % clients)
        for seconds, packet in session:
            hosts = (other if host == client else host for host in (packet[12:16], packet[16:20]))
            capture.write(now + seconds - session[0][0], packet[:12] + b"".join(hosts) + packet[20:])
        now, number, size = now + session[-1][0] - session[0][0], number + 1, size - len(session)


def reads_and_writes(capture, size, length=BULK):
    """Packets, on one RoCE connection."""
    link, data, xid = rdma.QueuePairs(capture, mtu=4096), random.Random(1).randbytes(length), 0
    while capture.count < size:
        xid += 2
        chunk = [[(xid, length, 0)]]
        link.send(CLIENT, message(xid, nfs.read_call(xid, length), writes=chunk))
        link.write(SERVER, xid, 0, data)
        link.send(SERVER, message(xid, nfs.read_reply(xid, data, False), writes=chunk), invalidate=xid)
        rpc = nfs.write_call(xid + 1, data, False)
        link.send(CLIENT, message(xid + 1, rpc, reads=[(len(rpc), xid + 1, length, 0)]))
        link.read(SERVER, xid + 1, 0, data)
        link.send(SERVER, message(xid + 1, nfs.write_reply(xid + 1, length)), invalidate=xid + 1)


def lossy_roce(capture, size):
    """Packets of small READs and WRITEs, of which the capture loses one in a hundred after the set-up."""
    write, rng = capture.write, random.Random(1)
    capture.write = lambda *packet: (capture.count > 3 and rng.random() < 0.01) or write(*packet)
    reads_and_writes(capture, size, 512)


def chunk_lists(capture, size):
    """Segments, in one call and its reply."""
    tcp, segments = Tcp(capture), [(1, 4, 4 * n) for n in range(size)]
    tcp.send(CLIENT, call(1, writes=[segments]))
    tcp.send(SERVER, reply(1, writes=[segments]))


def junk(capture, size):
    """Bytes."""
    tcp, rng = Tcp(capture), random.Random(1)
    tcp.send(CLIENT, call(1))
    for _ in range(size // (16 * 1448)):
        tcp.send(CLIENT, b"".join(b"RDM1RDM" + rng.randbytes(1441) for _ in range(16)))
        tcp.segment(SERVER)
