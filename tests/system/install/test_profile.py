"""The Wireshark profile: its filters and fields exist, and its colours follow the table of findings."""
import csv
import re
import shutil
import struct

from support import harness, tshark
from support.checker import report, zero_grant
from support.packets import Capture

PROFILE = harness.SOURCE / "plugin/profile"
COLOURS = dict(line.split("@")[1:3] for line in (PROFILE / "colorfilters").read_text().splitlines())


def table(name):
    return list(csv.reader((PROFILE / name).read_text().splitlines()))


def pressed(button, sample):
    """Returns the frame numbers that a filter button displays. It uses two passes, as Wireshark does."""
    rule = {row[1]: row[2] for row in table("dfilter_buttons")}[button]
    return tshark.fields(harness.SAMPLES / sample, ["frame.number"], "-2", "-Y", rule)["frame.number"]


def colours(sample):
    """Returns {frame number: the name of its colouring rule}."""
    shown = tshark.fields(harness.SAMPLES / sample, ["frame.coloring_rule.name"], "-2", "-C", "rdm1", "--color")
    return dict(enumerate(shown["frame.coloring_rule.name"], 1))


class Profile(harness.Case):
    @classmethod
    def setUpClass(cls):
        shutil.copytree(PROFILE, tshark.HOME / ".config/wireshark/profiles/rdm1")
        for path in (*(tshark.HOME / ".config").rglob("*"), tshark.HOME / ".config"):
            path.chmod(0o755)

    def setUp(self):
        super().setUp()
        self.capture = zero_grant(self.tmp / "a.pcap")

    def test_filters_and_fields_compile(self):
        filters = [*COLOURS.values(), *re.findall(r"%Cus:([^:]+)", (PROFILE / "preferences").read_text())]
        filters += [row[2] for row in table("dfilter_buttons")]
        filters += [row[column] for row in table("io_graphs") for column in (2, 6)]
        self.assertIn("RDM1", tshark.read(self.capture, "-V", "-Y", " || ".join(f"({f})" for f in filters)))

    def test_each_finding_has_the_colour_of_its_severity(self):
        shown, worst = colours("faults.pcap"), {}
        for severity in ("note", "warning", "error"):
            worst.update({f["frame"]: f"{severity.title()} finding" for f in report(harness.SAMPLES / "faults.pcap")[1]["findings"]
                          if f["severity"] == severity})
        self.assertEqual(len(set(worst.values())), 3)
        self.assertEqual({frame: shown[frame] for frame in worst}, worst)

    def test_what_wireshark_calls_malformed_is_coloured(self):
        capture = Capture()
        capture.add_ip("192.0.2.2", "192.0.2.1", 17, struct.pack(">4H", 50000, 53, 10, 0) + b"ab")
        shown = tshark.fields(capture.save(self.tmp / "dns.pcap"), ["frame.coloring_rule.name"], "-C", "rdm1", "--color")
        self.assertEqual(shown["frame.coloring_rule.name"], ["Malformed"])

    def test_columns_and_colours_show_a_finding(self):
        self.assertRegex(tshark.read(self.capture, "-C", "rdm1").splitlines()[6], r" 0\.001000000 +zero_grant ")
        shown = tshark.fields(self.capture, ["frame.coloring_rule.name"], "-C", "rdm1", "--color")
        self.assertEqual(shown["frame.coloring_rule.name"][2:7], ["Beneath the messages", "Call or other message",
                                                                  "Reply", "Call or other message", "Error finding"])

    def test_columns_name_the_connection_the_sender_the_xid_and_the_procedure(self):
        lines = tshark.read(harness.SAMPLES / "mount-reconnects.pcapng", "-2", "-C", "rdm1").splitlines()
        self.assertRegex(lines[35], r" NFS 1 client 0x91177634 NFSv3 FSSTAT .*retries_exhausted")
        self.assertRegex(lines[49], r" NFS 2 client 0x91177634 NFSv3 FSSTAT .*resent_call")

    def test_each_column_has_a_width(self):
        self.assertEqual(re.findall(r'^\t"?(%[^",]+)', (PROFILE / "recent").read_text(), re.M),
                         re.findall(r', "(%[^"]+?)(?::\d:R)?"', (PROFILE / "preferences").read_text()))

    def test_messages_leaves_out_data_and_acknowledgements(self):
        for sample in ("roce-nfs.pcapng", "roce-nfs3.pcap.gz", "iwarp-nfs3.pcap.gz", "faults.pcap"):
            with self.subTest(sample):
                self.assertEqual(len(pressed("Messages", sample)), report(harness.SAMPLES / sample)[1]["messages"])
        # A WRITE call, its Reads and their data, and its reply.
        self.assertEqual([frame for frame in pressed("Messages", "roce-nfs.pcapng") if 50 <= frame <= 63], [50, 62])

    def test_link_trouble_leaves_the_cause_and_no_broken_rule(self):
        for sample, frames in [("mount-refused.pcapng", [2]), ("mount-hangs.pcapng", [58]),
                               ("mount-reconnects.pcapng", [36, 37]), ("faults.pcap", [])]:
            with self.subTest(sample):
                self.assertEqual(pressed("Link trouble", sample), frames)

    def test_chunks_works_on_rdm1_and_on_rdma(self):
        self.assertEqual(pressed("Chunks", "chunks-nfs3-compact.pcap")[:4], [20, 21, 30, 31])
        self.assertEqual(pressed("Chunks", "roce-nfs.pcapng")[:4], [40, 43, 50, 62])

    def test_colours_on_rdma(self):
        failed, healthy = colours("mount-reconnects.pcapng"), colours("roce-nfs.pcapng")
        self.assertEqual([failed[frame] for frame in (36, 37, 43)], ["Error finding", "Note finding", "Warning finding"])
        self.assertEqual([healthy[frame] for frame in (50, 51, 55, 61, 62)],
                         ["Call or other message", "Beneath the messages", "Beneath the messages", "Call or other message", "Reply"])


if __name__ == "__main__":
    harness.main()
