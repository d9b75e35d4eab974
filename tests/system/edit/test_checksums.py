"""Checks the rewritten checksums against tshark, Linux's own packets and a second implementation."""
from functools import partial

from system.edit import cases, checksums
from system.edit.edits import EditCase
from system.edit.planted import IPV6, Secrets, tcp_streams
from support import harness, tshark

VERIFY = [word for protocol in ("ip", "tcp", "udp") for word in ("-o", f"{protocol}.check_checksum:TRUE")]
STATUSES = [f"{protocol}.checksum.status" for protocol in ("ip", "tcp", "udp")]
GOOD = 1
# The example of a packet without a GRH in section 7.8 of the InfiniBand specification, volume 1.
EXAMPLE = bytes.fromhex("7012375C000E17D20A2024870087B1B3000DEC2A01710A1C015D400238F27A050000000EBB884D85FD5CFBA4728BC0690ED40000")


def icrc_is_right(frame):
    return checksums.fill_ethernet(frame)[-4:] == frame[-4:]


class Checksums(EditCase):
    def assertTsharkFindsAllGood(self, *arguments):
        statuses = tshark.fields(self.out, STATUSES, *VERIFY, *arguments, plugin=False)
        self.assertEqual({status for each in statuses.values() for status in each}, {GOOD})

    def mpa_crcs(self, path):
        """Returns the numbers of MPA CRCs that tshark finds good and bad."""
        text = tshark.read(path, "-O", "iwarp_mpa", plugin=False)
        return text.count("Good CRC32"), text.count("Bad CRC32")

    def test_the_second_implementation_gives_published_values(self):
        self.assertEqual(checksums.crc32c(bytes(32)), 0x8A9136AA)  # RFC 3720 appendix B.4
        self.assertEqual(checksums.fill_infiniband(EXAMPLE + bytes(6))[-6:-2].hex(), "9625b75a")

    def test_linuxs_own_icrcs_verify_before_and_after(self):
        """scrub writes a wrong checksum where it cannot verify the original, so this shows that it verifies all."""
        for name in "roce-nfs.pcapng", "roce-nfs3.pcap.gz":
            sent = [frame for frame in self.cut(harness.SAMPLES / name).packets
                    if len(frame.data) == frame.length and frame.data[36:38] == b"\x12\xb7"]
            self.assertGreater(len(sent), 50)
            self.assertTrue(all(icrc_is_right(each.data) for each in sent))
            scrubbed = [frame for frame in self.scrub(harness.SAMPLES / name).frames if frame]
            self.assertGreater(len(scrubbed), len(sent))
            self.assertTrue(all(map(icrc_is_right, scrubbed)))

    def test_ip_tcp_and_udp_in_tunnels_and_fragments(self):
        for case in (*(cases.Case(each, how) for each in ("tcp", "udp") for how in ({}, {"hosts": IPV6})),
                     *(cases.Case("tcp", wrapping=name) for name in ("vxlan", "geneve", "gre", "ip in ip", "trailer")),
                     cases.Case("udp", fragment_size=200), cases.Case("tcp", damage=cases.resegment)):
            with self.subTest(str(case)):
                case.save(self.original)
                self.scrub()
                self.assertTsharkFindsAllGood()
                self.cut()
                self.assertTsharkFindsAllGood("-Y", "frame.len == frame.cap_len && !ip.flags.mf == 1 && !ip.fragments")

    def test_icrcs_and_vcrcs(self):
        for case in *map(cases.Case, ("roce2", "roce1", "infiniband")), cases.Case("roce2", {"hosts": IPV6}):
            case.save(self.original)
            for edit in self.scrub, self.cut:
                with self.subTest(str(case), edit=edit.__name__):
                    whole = [each.data for each in edit().packets if len(each.data) == each.length]
                    fill = partial(checksums.fill, "infiniband") if case.transport == "infiniband" else checksums.fill_ethernet
                    self.assertGreater(len(whole), 100)
                    self.assertEqual(list(map(fill, whole)), whole)

    def test_mpas_crcs(self):
        for how in {}, {"markers": True}:
            with self.subTest(how):
                cases.Case("iwarp", how).save(self.original)
                good, bad = self.mpa_crcs(self.original)
                self.assertGreater(good, 50)
                self.scrub()
                self.assertEqual(self.mpa_crcs(self.out), (good, bad))

    def test_mpas_crcs_are_the_same_wherever_segments_end(self):
        def streams(how):
            cases.Case("iwarp", how).save(self.original)
            return list(map(bytes, tcp_streams(self.scrub_with_fixed_key(self.original).frames)))

        for markers in False, True:
            self.assertEqual(streams({"markers": markers, "mss": 7}), streams({"markers": markers}))

    def test_a_wrong_one_stays_wrong_with_a_new_value_and_a_zero_stays_zero(self):
        places = {"roce2": {"IPv4": slice(24, 26), "UDP": slice(40, 42), "ICRC": slice(-4, None)},
                  "tcp": {"TCP": slice(50, 52)}}
        for transport, name, place in ((transport, *each) for transport in places for each in places[transport].items()):
            for byte in b"\0", b"\x5a":
                with self.subTest(name, byte=byte):
                    frames = list(map(bytearray, cases.Case(transport).frames(Secrets())[1]))
                    for frame in frames:
                        frame[place] = wrong = byte * len(frame[place])
                    scrubbed = self.scrub_with_fixed_key(cases.save(self.original, cases.ETHERNET, frames)).frames
                    self.assertEqual({frame[place] == wrong for frame in scrubbed}, {byte == b"\0"})
                    self.assertFalse(any(checksums.fill_ethernet(frame)[place] == frame[place] for frame in scrubbed))

    def test_a_wrong_crc_of_mpas_stays_wrong(self):
        frames = cases.Case("iwarp").frames(Secrets())[1]
        frames[9] = frames[9][:-4] + b"ZZZZ"
        good, _ = self.mpa_crcs(cases.save(self.original, cases.ETHERNET, frames))
        self.assertNotIn(b"ZZZZ", self.scrub_with_fixed_key(self.original).frames[9])
        self.assertEqual(self.mpa_crcs(self.out), (good, 1))


harness.main()
