"""conform --rdma --export on the stand-in device: chunk data byte for byte, and the files that the suite makes."""
import itertools
import json
import threading

import mock_nfs as nfs
import rdma_case
from mock_nfs import FileSystem
from peers import WAIT_LIMIT, named
from rdma_case import EXPORT, LONG_TIMEOUT, TRANSPORTS, device
from rdma_server import Call
from support import harness, wire

ON_FILES = ["read_data", "read_at_end", "two_reads", "write_data", "long_reply", "readlink_data",
            "write_and_reply_chunk", "long_call_with_data", "ineligible_item"]
ONLY_THOSE = ("--only", ",".join(ON_FILES))


def planted(*faults):
    return {"faults": faults}


# Each row: the case that must fail, a pattern for its "Received" text, and the server's behaviour.
FAULTY = [
    ("read_data", "padding written after its 13 bytes", planted("writes_padding")),
    ("read_data", "returns 16 bytes for a result of 13, which includes", planted("returns_padding")),
    ("read_data", "3 bytes past the end of segment 1, which has 1001", planted("overruns")),
    ("read_data", "no pending call has offered", planted("one_handle")),
    ("read_data", "byte 2002 of 3001 is not from the data", planted("skips_last_segment")),
    ("read_data", "byte 500000 of 1048576 is 0x", planted("flips_a_bit")),
    ("read_data", "16 more bytes after its last result", planted("inline_too")),
    ("read_data", "its Write chunk unused", planted("inline_only")),
    ("read_data", "ERR_CHUNK", {"nfs_chunks": Call.refuse}),
    ("read_data", "says GARBAGE_ARGS", {"nfs_chunks": lambda call: call.reply(wire.GARBAGE_ARGS)}),
    ("read_data", "ends inside its results", {"nfs_chunks": Call.reply}),
    ("read_at_end", "returns 3004 bytes for a result of 0", planted("full_at_end")),
    ("two_reads", "byte 0 of 13 is 0x", planted("swaps_chunks")),
    ("two_reads", "does not follow", planted("inline_too")),
    ("write_data", "a file in which byte 999 of 3001", planted("rounds_segments")),
    ("write_data", "a count of 16 for a WRITE of 13", planted("keeps_padding")),
    ("write_data", "NFS4ERR_BADXDR", planted("forgets_padding")),
    ("long_reply", "lacks 1 of the 48 entries", planted("drops_an_entry")),
    ("long_reply", "claims 33792 bytes", planted("reply_claims_all")),
    ("long_reply", "past the end of segment 1", planted("overruns")),
    ("readlink_data", "4 bytes late", planted("length_in_chunk")),
    ("readlink_data", "padding written", planted("writes_padding")),
    ("write_and_reply_chunk", "claims 3064 bytes, of which the server has written 60",
     planted("prefers_reply_chunk", "reply_counts_data")),
    ("long_call_with_data", "NFS4ERR_BADXDR", planted("skips_second_chunk")),
    ("long_call_with_data", "ERR_CHUNK", {"long": Call.refuse}),
    ("ineligible_item", "executed the LOOKUP", planted("pulls_anything")),
]


class Verdicts(rdma_case.Case):
    def test_right_servers_pass(self):
        for kind, how, files in [
            ("roce", {}, {}),
            ("iwarp", {"announces": b"", **planted("prefers_reply_chunk", "empties_unused")}, {"confirms": False}),
            ("roce", {}, {"limit": 1 << 16, "most": 2999, "entries": 30}),
        ]:
            with self.subTest(kind, files=files):
                server = self.rdma_server(files=FileSystem(**files), **how)
                cases = self.against(0, server, *LONG_TIMEOUT, *EXPORT, *ONLY_THOSE, on=kind)
                self.assertEqual(named(cases, "pass"), ON_FILES)
                self.assertEqual("takes 65536 bytes in one call" in cases["read_data"]["text"], "limit" in files)
                self.assertEqual(server.files.opens, {})

    def test_each_fault_fails_the_case_that_is_named_for_it(self):
        for number, (name, received, how) in enumerate(FAULTY):
            with self.subTest(name, received=received):
                self.expect_failure(name, received, self.rdma_server(**how), *LONG_TIMEOUT, *EXPORT, on=TRANSPORTS[number % 2])

    def test_every_case_has_a_faulty_server(self):
        self.assertEqual([name for name, line in self.listed().items() if "--export" in line], ON_FILES)
        self.assertEqual(list(dict.fromkeys(row[0] for row in FAULTY)), ON_FILES)

    def test_a_fault_in_one_kind_of_chunk_fails_only_that_kinds_cases(self):
        for fault, failed in [("rounds_segments", ["write_data"]), ("flips_a_bit", ["read_data"]),
                              ("length_in_chunk", ["readlink_data"])]:
            cases = self.against(1, self.rdma_server(**planted(fault)), *LONG_TIMEOUT, *EXPORT, *ONLY_THOSE)
            self.assertEqual((named(cases, "fail"), named(cases, "skip")), (failed, []))

    def test_the_chunks_have_the_shapes_that_the_cases_say(self):
        server = self.rdma_server()
        self.against(0, server, *LONG_TIMEOUT, *EXPORT, "--only", "read_data,write_data")
        chunks = [call.writes[0] if call.writes else [entry[1:] for entry in call.reads]
                  for calls in server.seen for call in calls if call.kind == "nfs_chunks"]
        self.assertEqual([(sum(length for _, length, _ in chunk), len(chunk)) for chunk in chunks], [
            (16, 1), (3004, 3), (1 << 20, 16), (13, 1), (16, 1), (3001, 3), (3004, 3), (1 << 20, 16)])

    def test_what_a_server_lawfully_cannot_show_is_skipped(self):
        files = FileSystem(entries=4, errors={nfs.CREATE: [0] * 50 + [nfs.NOTSUPP]})
        cases = self.against(0, self.rdma_server(files=files), *LONG_TIMEOUT, *EXPORT, "--only",
                             "null_call,long_reply,readlink_data,ineligible_item")
        self.assertEqual(named(cases, "skip"), ["long_reply", "readlink_data"])
        self.assertIn("no symbolic links", cases["readlink_data"]["text"])


class Files(rdma_case.Case):
    def start_suite(self, server, *options, **how):
        return self.start("conform", "--rdma", "--connect", server.port, "--format", "json", *options, **device(**how))

    def test_grace_and_delay_are_waited_out(self):
        errors = {op: [nfs.GRACE, nfs.DELAY, nfs.GRACE] for op in (nfs.OPEN, nfs.READ, nfs.WRITE, nfs.CREATE, nfs.REMOVE)}
        child = self.start_suite(self.rdma_server(files=FileSystem(errors)), *LONG_TIMEOUT, *EXPORT, "--only", "two_reads")
        self.assertEqual(child.wait(), 0, child.talk)
        self.assertIn("grace period", child.talk)

    def test_any_spelling_of_the_path(self):
        for path in "/", "//srv/./scratch/":
            self.against(0, self.rdma_server(), *LONG_TIMEOUT, "--export", path, "--only", "read_at_end")

    def test_an_export_that_cannot_be_used_is_no_fault_of_the_server(self):
        for cause, path, how, files in [
            ("LOOKUP of 'absent' got NFS4ERR_NOENT", "/srv/absent", {}, {}),
            ("CREATE of a directory got NFS4ERR_ACCESS", "/other", {}, {"errors": {nfs.CREATE: [nfs.ACCESS]}}),
            ("got NFS4ERR_EXIST", "/other", {}, {"errors": {nfs.CREATE: [nfs.EXIST]}}),
            ("got NFS4ERR_ACCESS", "/other", {}, {"errors": {nfs.OPEN: [nfs.ACCESS]}}),
            ("Read chunk .* got NFS4ERR_NOSPC", "/other", {}, {"errors": {nfs.WRITE: [nfs.NOSPC]}}),
            ("got NFS4ERR_MINOR_VERS_MISMATCH", "/other", {}, {"minor_versions": (1,)}),
            ("got PROG_MISMATCH", "/other", {"versions": (3,)}, {}),
            ("got PROG_MISMATCH", "/", {"versions": (3,)}, {}),
        ]:
            with self.subTest(cause):
                child = self.start_suite(self.rdma_server(files=FileSystem(**files), **how), *LONG_TIMEOUT, "--export", path,
                                         "--only", "null_call,done,write_data,long_reply")
                self.assertEqual(child.wait(), 2)
                report = json.loads(child.out)
                self.assertEqual([case["result"] for case in report["cases"]], ["pass", "pass", "skip", "skip"])
                self.assertRegex(report["reason"], f"^--export {path} cannot be used: .*{cause}$")
                self.assertNotIn("cannot remove", child.talk)

    def test_too_little_locked_memory_gives_no_verdict_and_leaves_no_file(self):
        child = self.start_suite(self.rdma_server(), *LONG_TIMEOUT, *EXPORT, "--only", "read_data", memlock=1 << 20)
        self.assertEqual(child.wait(), 2)
        self.assertIn("ulimit -l, which is 1024 KiB", json.loads(child.out)["reason"])

    def test_an_interrupt_leaves_no_file(self):
        reached = threading.Event()
        child = self.start_suite(self.rdma_server(nfs_chunks=lambda _: reached.set()), *LONG_TIMEOUT, *EXPORT, *ONLY_THOSE)
        self.assertTrue(reached.wait(WAIT_LIMIT))
        self.assertEqual(child.stop(), 2)

    def test_a_file_whose_reply_was_lost_is_removed_too(self):
        for lost in range(3, 10):
            numbers = itertools.count(1)

            def react(call, numbers=numbers, lost=lost):
                if next(numbers) != lost:
                    return call.serve()
                call.execute(call.rpc)
                return call.close()

            self.expect_failure("read_at_end", "closed", self.rdma_server(nfs=react), *LONG_TIMEOUT, *EXPORT)

    def test_what_cannot_be_removed_is_named(self):
        for cause, how in [("a REMOVE got NFS4ERR_IO", {"files": FileSystem({nfs.REMOVE: [nfs.IO]})}),
                           ("answers no new connection", {"nfs_chunks": Call.crash})]:
            server = self.rdma_server(leaves_files=True, **how)
            child = self.start_suite(server, "--timeout", 60000, "--connect-timeout", 2000, *EXPORT, "--only", "read_at_end")
            self.assertEqual(child.wait(), int("nfs_chunks" in how))
            left, = (name.decode() for name in server.files.root[b"srv"][b"scratch"] if name.startswith(b"rdm1link-"))
            self.assertRegex(child.talk, f"cannot remove the directory /srv/scratch/{left} from the server: .*{cause}")


if __name__ == "__main__":
    harness.main()
