"""NFS exchanges on a connection of rdma.py, and a test case that tries each transport."""
from . import harness, nfs, rdma, tshark
from .packets import CLIENT, SERVER, Capture
from .wire import NOMSG, message, rpc_call, rpc_reply

TRANSPORTS = ("roce2", "roce1", "infiniband", "iwarp")
DATA = bytes(n % 251 for n in range(5001))


def null(link, xid, grant=8):
    return link.send(CLIENT, message(xid, rpc_call(xid))), link.send(SERVER, message(xid, rpc_reply(xid), credit=grant))


def read(link, xid, written=DATA, at=0x1000, claimed=len(DATA), handle=0, data=DATA):
    """Returns the frames of the call, of the RDMA Write's last packet, and of the reply."""
    return (link.send(CLIENT, message(xid, nfs.read_call(xid, 8192), writes=[[(xid, 8192, 0x1000)]])),
            link.write(SERVER, handle or xid, at, written),
            link.send(SERVER, message(xid, nfs.read_reply(xid, data, inline=False), writes=[[(xid, claimed, 0x1000)]]), invalidate=xid))


def write(link, xid, fetched=DATA):
    rpc = nfs.write_call(xid, DATA, inline=False)
    return (link.send(CLIENT, message(xid, rpc, reads=[(len(rpc), xid, len(DATA), 0x2000)])),
            link.read(SERVER, xid, 0x2000, fetched), link.send(SERVER, message(xid, nfs.write_reply(xid, len(DATA)))))


def long_exchange(link, xid, inner=None):
    request, answer = nfs.write_call(inner or xid, DATA), nfs.write_reply(xid, len(DATA))
    link.send(CLIENT, message(xid, proc=NOMSG, reads=[(0, xid, len(request), 0)], reply=[(xid + 99, 4096, 0)]))
    link.read(SERVER, xid, 0, request)
    link.write(SERVER, xid + 99, 0, answer)
    link.send(SERVER, message(xid, proc=NOMSG, reply=[(xid + 99, len(answer), 0)]))


def workload(link, xid=1):
    """Sends twelve messages, which use each kind of chunk."""
    null(link, xid)
    read(link, xid + 1)
    write(link, xid + 2)
    long_exchange(link, xid + 3)
    link.send(CLIENT, message(xid + 4, nfs.write_call(xid + 4, bytes(3000))))
    link.send(SERVER, message(xid + 4, nfs.write_reply(xid + 4, 3000)))
    null(link, xid + 1)


class Case(harness.Case):
    def each(self, test, names=TRANSPORTS, **how):
        for self.transport in names:
            with self.subTest(self.transport):
                self.capture = Capture()
                test(rdma.connect(self.capture, self.transport, **how))

    def save(self, **how):
        return self.capture.save(self.tmp / "a.pcap", rdma.link_of(self.transport), **how)

    def assert_findings(self, *want, messages=None, **how):
        report = tshark.report(self.save(**how))
        self.assertEqual([(f["name"], f["frame"]) for f in report["findings"]], list(want))
        if messages is not None:
            self.assertEqual(report["messages"], messages)
        return report
