"""NFS still decodes in Wireshark after scrub."""
from system.edit import cases
from system.edit.edits import EditCase
from system.edit.planted import TRANSPORTS
from support import harness, tshark

NUMBERS = ["rpc.xid", "rpc.msgtyp", "rpc.procedure", "nfs.opcode", "nfs.status", "nfs.nfsstat4", "nfs.count3", "nfs.offset3",
           "nfs.offset4", "nfs.fh.length", "nfs.slotid", "nfs.fattr3.size", "nfs.attr_mask"]


class Decoding(EditCase):
    def assertDecodesAlike(self, original):
        def decoded(path):
            return tshark.fields(path, NUMBERS, "-2", "-Y", "rpc.program == 100003")

        want = decoded(original)
        self.assertGreater(len(want["rpc.xid"]), 30)
        self.scrub(original)
        self.assertEqual(decoded(self.out), want)
        self.assertEqual(tshark.read(self.out, "-2", "-Y", "_ws.malformed && frame.cap_len > 0"), "")

    def test_what_linux_sent(self):
        for name in "roce-nfs.pcapng", "roce-nfs3.pcap.gz", "iwarp-nfs3.pcap.gz", "nfs3-compact.pcap", "chunks-nfs42-xdr.pcap":
            with self.subTest(name):
                self.assertDecodesAlike(harness.SAMPLES / name)

    def test_every_transport(self):
        for transport in TRANSPORTS:
            with self.subTest(transport):
                cases.Case(transport).save(self.original)
                self.assertDecodesAlike(self.original)


harness.main()
