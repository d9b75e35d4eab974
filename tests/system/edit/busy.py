"""Busy links on every transport, with trouble in their middle, and what an excerpt of them promises."""
import re

from support import checker, nfs, rdma, wire
from support.packets import CLIENT, SERVER, Capture, Tcp, Udp
from support.workload import null, read, write

NATIVE = ("roce2", "roce1", "infiniband", "iwarp")
TRANSPORTS = (*NATIVE, "tcp")
TROUBLED_XID = 0xBAD


class Framed:
    """RDM1 with the `send` of rdma.py. Each frame takes several segments, or fragments."""

    def __init__(self, capture, transport, connect=True, hosts=rdma.HOSTS):
        self.flow = Udp(capture, hosts=hosts) if transport == "udp" else Tcp(capture, handshake=connect, hosts=hosts)

    def send(self, side, data):
        return self.flow.send(side, wire.frame(data), **({"mss": 50} if isinstance(self.flow, Tcp) else {}))

    def close(self, side=CLIENT):
        return self.flow.close(side)


class Busy:
    def __init__(self, transport, capture=None, **how):
        self.transport, self.capture, self.xid = transport, capture or Capture(), 0x1000
        self.link = rdma.connect(self.capture, transport, **how) if transport in NATIVE else Framed(self.capture, transport, **how)

    def work(self, rounds, seconds=0.0, grant=8):
        """Healthy exchanges, spread over this time."""
        for _ in range(rounds):
            self.xid += 3
            self.capture.now += seconds / rounds
            if self.transport in NATIVE and grant == 8:
                read(self.link, self.xid)
                write(self.link, self.xid + 1)
            null(self.link, self.xid + 2, grant)
        return self

    def call(self, xid=TROUBLED_XID):
        return self.link.send(CLIENT, wire.message(xid, nfs.getattr_call(xid)))

    def reply(self, xid=TROUBLED_XID, credit=8):
        return self.link.send(SERVER, wire.message(xid, nfs.getattr_reply(xid), credit=credit))

    def save(self, path):
        return self.capture.save(path, rdma.link_of(self.transport))


def hung_call(busy):
    busy.call()
    busy.work(60, 12)


def stalled_call(busy):
    busy.call()
    busy.work(60, 11).reply()


def credit_overrun(busy):
    busy.work(40, grant=2)
    for xid in TROUBLED_XID + 2, TROUBLED_XID + 1, TROUBLED_XID:
        busy.call(xid)
    for xid in TROUBLED_XID + 2, TROUBLED_XID + 1, TROUBLED_XID:
        busy.reply(xid)


def unmatched_reply(busy):
    busy.reply()


def duplicate_xid(busy):
    busy.call()
    busy.work(60, 2).call()
    busy.reply()


def retry_loop(busy):
    """The server asks for each try to be repeated, while other work goes on."""
    for xid in range(TROUBLED_XID, TROUBLED_XID + 7):
        busy.call(xid)
        busy.link.send(SERVER, wire.message(xid, wire.rpc_reply(xid) + wire.words(10008)))
        busy.work(10, 2)


def lose_a_reply(busy):
    call = busy.call(TROUBLED_XID - 1)
    busy.capture.lose(*range(call + 1, busy.reply(TROUBLED_XID - 1) + 1))


def hang_and_later_loss(busy):
    hung_call(busy)
    lose_a_reply(busy)


def more_calls_than_the_loss_can_answer(busy):
    for xid in range(TROUBLED_XID, TROUBLED_XID + 5):
        busy.call(xid)
    lose_a_reply(busy.work(20, 0.1))
    busy.work(60, 12)


TROUBLES = (hung_call, stalled_call, credit_overrun, unmatched_reply, duplicate_xid, retry_loop)


def troubled(transport, trouble, **how):
    busy = Busy(transport, **how).work(80, 5)
    trouble(busy)
    return busy.work(80, 3)


def report(path, *options):
    return checker.report(*options, path)[1]


def cause(file):
    """What must be the same in an excerpt's report, whose frames have other numbers."""
    found = file["cause"]
    return found and (found["name"], found["xid"], found["time"], found["sender"])


def limits(file):
    return {each["cause"] for each in file["coverage"]["limits"]}


def absent(path):
    """The findings that the excerpt had to rule out by name, but for notes on the mix of calls and on cut packets."""
    names = b",".join(re.findall(rb"absent=([a-z_,]+)", path.read_bytes())).decode().split(",")
    return [name for name in names if name not in ("", "sync_writes", "small_transfers", "truncated")]
