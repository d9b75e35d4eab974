"""NFS still decodes in Wireshark after scrub, and the plugin reads an excerpt as rdm1check does."""
from system.edit import busy, cases
from system.edit.edits import EditCase
from system.edit.planted import TRANSPORTS
from support import checker, harness, tshark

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


class Excerpts(EditCase):
    def test_the_plugin_and_the_relay_read_the_omissions(self):
        for transport in "roce2", "tcp":
            with self.subTest(transport):
                busy.troubled(transport, busy.stalled_call).save(self.original)
                self.rdm1cap("cut", "--force", "--xid", busy.TROUBLED_XID, self.original, self.out)
                self.out.chmod(0o644)
                want = busy.report(self.out)
                self.assertEqual(want["counts"], {"stalled_call": 1})
                for got in tshark.report(self.out), tshark.report(self.out, "-2"), busy.report(self.out, *checker.BY_TSHARK):
                    self.assertEqual((got["findings"], got["coverage"]), (want["findings"], want["coverage"]))
                self.assertIn("left_out=", tshark.read(self.out, "-T", "fields", "-e", "frame.comment", plugin=False))


harness.main()
