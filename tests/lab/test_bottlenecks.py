"""rdm1check names what held the mount back, and its figures are those that the guests set."""
import unittest

import guests
from guests import OUT
from support import checker
from support.harness import main

# What guest/bottlenecks sets.
DELAY_SECONDS, CREDITS, BITS_PER_SECOND = 0.080, 4, 4e6


def setUpModule():
    guests.require()


class Bottlenecks(unittest.TestCase):
    def check(self, name, bottleneck, bytes_read):
        """Returns the link and the diagnosis. A bottleneck is no fault, so the recording must pass."""
        status, report = checker.report(OUT / f"{name}.pcapng")
        (link,) = report["links"]
        self.assertEqual((status, report["diagnosis"]["cause"], report["coverage"]["limits"]), (0, None, []))
        self.assertEqual((link["bottleneck"], link["bytes_read"]), (bottleneck, bytes_read))
        self.assertAlmostEqual(sum(link["shares"].values()), 1, delta=0.01)
        return link, report["diagnosis"]

    def assertMeasuresTheDelay(self, link):
        self.assertGreaterEqual(link["round_trip_seconds"], DELAY_SECONDS)
        self.assertLess(link["round_trip_seconds"], 1.25 * DELAY_SECONDS)

    def test_few_credits_on_a_long_path(self):
        link, diagnosis = self.check("few-credits", "credits", 16 * 20 * 4096)
        self.assertMeasuresTheDelay(link)
        self.assertEqual((link["window"]["limit"], link["window"]["size"]), ("credits", CREDITS))
        self.assertIn(f"window of {CREDITS} credits", diagnosis["speed"])
        self.assertIn("svc_rdma/max_requests", diagnosis["next"])

    def test_one_reader_on_a_long_path(self):
        link, diagnosis = self.check("long-path", "round_trip", 60 * 4096)
        self.assertMeasuresTheDelay(link)
        self.assertLessEqual(link["mean_inflight"], 1)
        self.assertIn("parallel I/O", diagnosis["next"])
        self.assertNotIn("grant", diagnosis["next"])

    def test_a_narrow_link(self):
        link, diagnosis = self.check("narrow-link", "transfer", 2 * 24 * 65536)
        self.assertLess(8 * link["bytes_read"] / link["seconds"], BITS_PER_SECOND)
        self.assertLess(link["round_trip_seconds"], link["seconds"] / link["calls"] / 4, "a queue is not distance")
        self.assertIn("slower hop", diagnosis["next"])


main()
