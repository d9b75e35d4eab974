"""Writes samples/faults.pcap: cd tests && python3 -m support.fault_sample ../samples/faults.pcap"""
import sys

from . import nfs, scenarios
from .packets import CLIENT, SERVER, Capture, Tcp
from .wire import frame, message

FAULTS = [scenarios.another_xid_in_the_payload, scenarios.more_than_was_offered, scenarios.granting_nothing,
          scenarios.the_other_encoding, scenarios.a_long_call, scenarios.junk_between_frames,
          scenarios.a_payload_length_past_the_end, scenarios.err_chunk_ends_the_exchange,
          scenarios.closing_with_a_call_pending]


def reader_that_exceeds_its_grant(tcp):
    """Reads in ever larger bursts, although the server grants 4."""
    xid, data = 0x5a000000, bytes(32768)
    for burst in (1, 2, 3, 6, 3):
        xids = range(xid, xid := xid + burst)
        for side, rpc in ((CLIENT, lambda x: nfs.read_call(x, len(data))), (SERVER, lambda x: nfs.read_reply(x, data, False))):
            for x in xids:
                chunk = [(0x100 + x % 256, len(data), 0x7f0000000000 + x % 256 * len(data))]
                tcp.send(side, frame(message(x, rpc(x), credit=4 if side == SERVER else 128, writes=[chunk])))
    tcp.close()


def save(path):
    capture = Capture()
    reader_that_exceeds_its_grant(Tcp(capture))
    for number, scenario in enumerate(FAULTS):
        scenario(Tcp(capture, hosts=(f"192.0.2.{10 + number}", "192.0.2.1")), True)
    return capture.save(path)


if __name__ == "__main__":
    save(sys.argv[1])
