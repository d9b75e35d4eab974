"""The other tests' runs of tshark share one start. Each must behave as a run of its own would."""
from support import harness, tshark


class Forking(harness.Case):
    def test_each_run_prints_what_a_new_tshark_prints(self):
        for sample, arguments in (("faults.pcap", ["-2", "-Y", "rfc8166.zero_grant"]),
                                  ("roce-nfs.pcapng", ["-o", "rfc8166.native:FALSE"]),
                                  ("roce-nfs.pcapng", []),
                                  ("mount-refused.pcapng", ["-V", "-x"])):
            with self.subTest(sample, arguments=arguments):
                shared = tshark.read(harness.SAMPLES / sample, *arguments)
                self.assertNotEqual(shared, "")
                self.assertEqual(shared, tshark.run("-n", "-r", tshark.CAPTURE, *arguments))

    def test_a_run_that_fails_fails_its_test_and_no_other(self):
        with self.assertRaisesRegex(AssertionError, "exited [1-9].*\n.*no_such_field"):
            tshark.read(harness.SAMPLES / "faults.pcap", "-Y", "rfc8166.no_such_field")
        self.assertIn("RDM1", tshark.read(harness.SAMPLES / "faults.pcap"))


if __name__ == "__main__":
    harness.main()
