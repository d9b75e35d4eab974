"""The hand-off to Wireshark's RPC dissector, the Info column and exported PDUs."""
import json
import random
import shutil
import struct
import subprocess

from support import harness, nfs, tshark
from support.packets import Capture, Tcp
from support.wire import (ERR_CHUNK, HANDLE, NOMSG, call, error, frame, message, opaque, record, reply, rpc_call,
                          rpc_reply, words)

NFS_FIELDS = ["rpc.xid", "rpc.msgtyp", "nfs.procedure_v3", "nfs.name", "nfs.count3", "nfs.status", "nfs.data", "rpc.dup"]
TROUBLE = ["_ws.malformed", "_ws.short", "_ws.unreassembled"]


def framed(rpc, **header):
    return frame(message(struct.unpack(">I", rpc[:4])[0], rpc, **header))


class HandOff(harness.Case):
    def exchange(self, *frames, name="a.pcap", ports=(50000, 40490)):
        """The client and the server send the RDM1 frames in turn."""
        capture = Capture()
        tcp = Tcp(capture, ports)
        for number, data in enumerate(frames):
            tcp.send(number % 2, data, mss=60000)
        return capture.save(self.tmp / name)

    def info(self, path):
        return [line.split(maxsplit=7)[7] for line in tshark.read(path, "-Y", "rdm1").splitlines()]

    def test_nfs_reads_as_over_plain_tcp(self):
        rpcs = [rpc for pair in nfs.conversation(12) for rpc in pair]
        plain = self.exchange(*map(record, rpcs), name="plain.pcap", ports=(700, 2049))
        for encoding in ("compact", "xdr"):
            path = self.exchange(*(framed(rpc, encoding=encoding) for rpc in rpcs))
            self.assertEqual(tshark.fields(path, NFS_FIELDS), tshark.fields(plain, NFS_FIELDS, plugin=False))
            table = tshark.read(path, "-q", "-z", "rpc,srt,100003,3")
            self.assertRegex(table, r"LOOKUP +3 ")
            self.assertEqual(table, tshark.read(plain, "-q", "-z", "rpc,srt,100003,3", plugin=False))

    def test_the_samples_decode_alike_in_both_encodings(self):
        compact, xdr = (tshark.fields(harness.SAMPLES / f"nfs3-{e}.pcap", NFS_FIELDS + TROUBLE) for e in ("compact", "xdr"))
        self.assertEqual(compact, xdr)
        self.assertIn("big", xdr["nfs.name"])
        self.assertEqual([xdr[name] for name in TROUBLE], [[], [], []])

    def test_the_kernels_chunk_lists_raise_nothing(self):
        for sample in ("chunks-nfs3-compact.pcap", "chunks-nfs42-xdr.pcap"):
            got = tshark.fields(harness.SAMPLES / sample, [*TROUBLE, "rdm1.finding", "rfc8166.finding", "rdm1.chunk_bytes"])
            self.assertIn(131072, got.pop("rdm1.chunk_bytes"))
            self.assertEqual({value for values in got.values() for value in values} - {"resent_call"}, set())

    def test_an_xid_reused_or_used_in_both_directions(self):
        path = self.exchange(call(7), reply(7), framed(nfs.getattr_call(7)), call(7) + framed(nfs.getattr_reply(7)), reply(7))
        for passes in ([], ["-2"]):
            self.assertEqual(tshark.fields(path, ["nfs.procedure_v3", "rpc.dup", "_ws.malformed"], *passes),
                             {"nfs.procedure_v3": [0, 0, 1, 0, 1, 0], "rpc.dup": [], "_ws.malformed": []})

    def test_replies_find_their_calls_among_hundreds(self):
        xids = range(1, 301)
        path = self.exchange(b"".join(framed(nfs.getattr_call(xid)) for xid in xids),
                             b"".join(framed(nfs.getattr_reply(xid)) for xid in reversed(xids)))
        for passes in ([], ["-2"]):
            self.assertEqual(tshark.fields(path, ["nfs.procedure_v3", "rpc.dup", "_ws.malformed"], *passes),
                             {"nfs.procedure_v3": [1] * 600, "rpc.dup": [], "_ws.malformed": []})

    def test_data_that_went_by_chunk(self):
        data = bytes(5001)
        write = nfs.write_call(1, data, inline=False)
        path = self.exchange(framed(write, reads=[(len(write), 1, 5001, 0)]), framed(nfs.write_reply(1, 5001)),
                             framed(nfs.read_call(2, 8192), writes=[[(2, 8192, 0)]]),
                             framed(nfs.read_reply(2, data, inline=False), writes=[[(2, 5001, 0)]]),
                             frame(message(3, proc=NOMSG, reads=[(0, 3, 2000, 0)], reply=[(4, 4096, 0)])),
                             frame(message(3, proc=NOMSG, reply=[(4, 92, 0)])))
        got = tshark.fields(path, ["rdm1.chunk_bytes", "nfs.count3", *TROUBLE])
        self.assertEqual(list(got.values()), [[5001, 5001, 2000, 92], [5001, 5001, 8192, 5001], [], [], []])
        self.assertEqual(self.info(path)[3:], ["V3 READ Reply (Call In 6) Len: 5001 [5001 bytes by chunk]",
                                               "RDMA_NOMSG Call, XID 0x00000003 [2000 bytes by chunk]",
                                               "RDMA_NOMSG Reply, XID 0x00000003 (Call In 8) [92 bytes by chunk]"])

    def test_operations_after_a_chunk_are_not_taken_for_its_data(self):
        putfh, stateid = words(nfs.OP_PUTFH) + opaque(HANDLE), bytes(16)
        getattr_, attributes = words(nfs.OP_GETATTR, 1, 0x10), words(nfs.OP_GETATTR, 0, 1, 0x10, 8, 0, 8)
        write = nfs.compound_call(1, putfh, words(nfs.OP_WRITE) + stateid + words(0, 0, 2, 8), getattr_)
        read = nfs.compound_call(2, putfh, words(nfs.OP_READ) + stateid + words(0, 0, 8), getattr_)
        result = nfs.compound_reply(2, words(nfs.OP_PUTFH, 0), words(nfs.OP_READ, 0, 1, 8), attributes)
        path = self.exchange(framed(write, reads=[(len(write) - len(getattr_), 1, 8, 0)]), frame(error(1, ERR_CHUNK)),
                             framed(read, writes=[[(2, 8, 0)]]), framed(result, writes=[[(2, 8, 0)]]))
        self.assertEqual(list(tshark.fields(path, ["nfs.opcode", *TROUBLE]).values()), [[22, 38, 22, 25, 9, 22, 25], [], [], []])
        raw = tshark.read(path, "-Y", "rdm1.chunk_bytes", "-T", "fields", "-e", "rdm1.after_chunk", "-e", "nfs.data")
        self.assertEqual([line.replace("<MISSING>", "").split() for line in raw.splitlines()], [[getattr_.hex()], [attributes.hex()]])
        self.assertEqual(self.info(path)[0], "V4 Call WRITE [8 bytes by chunk]")

    def test_a_malformed_nfs_message_is_still_called_so(self):
        path = self.exchange(call(1, nfs.LOOKUP, words(8)) + call(2))
        self.assertEqual(tshark.fields(path, ["rpc.xid"], "-Y", "_ws.malformed"), {"rpc.xid": [1, 2]})

    def test_info_names_every_message(self):
        path = self.exchange(call(1), reply(1), framed(nfs.lookup_call(2, b"x")) + framed(rpc_call(3, 5, program=77)) + call(4, proc=9),
                             framed(rpc_reply(3)) + frame(error(4, ERR_CHUNK)))
        self.assertRegex(self.info(path)[2], r"^V3 LOOKUP Call, DH: \S+/x ; RDMA_MSG Call, program 77 v3 procedure 5, "
                                             r"XID 0x00000003 ; Proc 9 Call, XID 0x00000004 \[bad_proc\]$")
        self.assertEqual(self.info(path)[3], "RDMA_MSG Reply, program 77 v3 procedure 5, XID 0x00000003 (Call In 6) ; "
                                             "RDMA_ERROR ERR_CHUNK, XID 0x00000004 (Call In 6) [transport_error]")

    def test_more_messages_in_a_segment_than_wireshark_allows_layers(self):
        path = self.exchange(b"".join(framed(nfs.getattr_call(xid)) for xid in range(600)))
        self.assertEqual(tshark.fields(path, ["rpc.xid"])["rpc.xid"], list(range(600)))

    def test_the_hand_off_can_be_turned_off(self):
        path = self.exchange(call(1))
        self.assertEqual(tshark.fields(path, ["rdm1.xid", "rpc.xid"], "-o", "rdm1.decode_rpc:FALSE"), {"rdm1.xid": [1], "rpc.xid": []})

    def test_exported_pdus_open_without_the_plugin(self):
        sample, exported = harness.SAMPLES / "nfs3-compact.pcap", self.tmp / "pdus.pcapng"
        for tap in ("RDM1", "OSI layer 7"):
            exported.write_bytes(tshark.read(sample, "-Q", "-U", tap, "-w", "-", text=False))
            self.assertEqual(tshark.fields(exported, NFS_FIELDS, plugin=False), tshark.fields(sample, NFS_FIELDS))

    def test_an_exported_message_over_the_file_formats_limit_is_cut_and_still_opens(self):
        exported = self.tmp / "pdus.pcapng"
        path = self.exchange(framed(nfs.write_call(1, bytes(1 << 20))), framed(nfs.write_reply(1, 1 << 20)))
        exported.write_bytes(tshark.read(path, "-Q", "-U", "RDM1", "-w", "-", text=False))
        self.assertEqual(tshark.fields(exported, ["nfs.count3"], plugin=False), {"nfs.count3": [1 << 20, 1 << 20]})

    def test_every_pass_shows_the_same(self):
        """Except for links to later packets and the handshake's connection, which a single pass cannot know."""
        def tree(path, *options):
            packets = json.loads(tshark.read(path, *options, "-Y", "tcp.len > 0", "-T", "json", "--no-duplicate-keys", "-J", "rdm1 rfc8166 nfs"))
            shown = [{name: layer for name, layer in p["_source"]["layers"].items() if name in ("rdm1", "rfc8166", "nfs")}
                     for p in packets]
            return [line.rstrip(",") for line in json.dumps(shown, indent=0).splitlines() if "rfc8166.reply_in" not in line]

        for sample in ("nfs3-xdr.pcap", "chunks-nfs3-compact.pcap"):
            self.assertEqual(tree(harness.SAMPLES / sample), tree(harness.SAMPLES / sample, "-2"))

    def test_the_order_of_clicks_does_not_matter(self):
        """sharkd dissects single packets on request, as Wireshark does."""
        def trees(frames):
            requests = [("load", {"file": str(path)})] + [("frame", {"frame": frame, "proto": True}) for frame in frames]
            lines = "".join(json.dumps({"jsonrpc": "2.0", "id": n, "method": method, "params": params}) + "\n"
                            for n, (method, params) in enumerate(requests, 1))
            done = subprocess.run(["sharkd", "-"], input=lines, capture_output=True, text=True, check=True, timeout=300,
                                  **tshark.launch())
            return dict(zip(frames, [json.loads(line)["result"] for line in done.stdout.splitlines()][1:]))

        for sample in ("nfs3-compact.pcap", "faults.pcap"):
            path = shutil.copyfile(harness.SAMPLES / sample, self.tmp / sample)
            path.chmod(0o644)
            frames = list(range(1, 97))
            in_order = trees(frames)
            self.assertGreater(json.dumps(in_order).count("rdm1.xid"), 40)
            random.Random(1).shuffle(frames)
            self.assertEqual(trees(frames), in_order)


if __name__ == "__main__":
    harness.main()
