"""Tests scrub and --headers-only on traffic with planted secrets, in every encapsulation and with every damage."""
from system.edit import cases, promises
from system.edit.edits import EditCase
from system.edit.planted import TRANSPORTS
from support.harness import main


def file_data(labels):
    return {label for label in labels if label.startswith("file data")}


class Planted(EditCase):
    def check_scrub(self, case):
        secrets = case.save(self.original)
        self.assertScrubKeepsTheReport()
        self.assertScrubLeaksNothing(secrets)

        # No bit of the copy, not even in a checksum, may depend on the data that scrub removes.
        first = self.scrub_with_fixed_key(self.original).frames
        case.save(self.tmp / "other", variant=1)
        second = self.scrub_with_fixed_key(self.tmp / "other").frames
        self.assertEqual([number for number, (a, b) in enumerate(zip(first, second), 1) if a != b], [])

    def check_cutting(self, case, whole):
        secrets = case.save(self.original)
        self.assertCuttingKeepsTheReport()
        found = self.leaks(secrets)
        self.assertEqual(file_data(found), set())
        if whole:
            headers = secrets.found_in(self.original.read_bytes()) - file_data(secrets.values) - {"trailer"}
            self.assertEqual(headers - found, set())

    def check(self, group, whole=True):
        for case in group:
            with self.subTest(f"scrub: {case}"):
                self.check_scrub(case)
            with self.subTest(f"--headers-only: {case}"):
                self.check_cutting(case, whole)

    def test_the_traffic_is_healthy_and_the_search_finds_its_secrets(self):
        for transport in TRANSPORTS:
            with self.subTest(transport):
                secrets = cases.Case(transport).save(self.original)
                report = promises.report(self.original)
                self.assertEqual((report["verdict"], report["findings"]), ("pass", []))
                unsent = {"file data of a Read chunk", "file data of a Write chunk"} if transport in ("tcp", "udp") else set()
                self.assertEqual(set(secrets.values) - secrets.found_in(self.original.read_bytes()) - unsent, set())

    def test_every_transport(self):
        self.check(cases.HEALTHY)

    def test_every_link_type_and_tunnel(self):
        self.check(cases.WRAPPED)

    def test_fragments(self):
        self.check(cases.FRAGMENTED, whole=False)

    def test_resent_and_reordered_packets(self):
        self.check(cases.RESENT_OR_REORDERED)

    def test_lost_and_cut_packets(self):
        self.check(cases.INCOMPLETE, whole=False)


main()
