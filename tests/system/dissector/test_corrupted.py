"""Randomly corrupted samples cause no crash, hang or dissector bug of ours."""
import re
import subprocess

from support import harness, tshark

TAPS = [word for name in ("srt", "messages", "credits", "findings", "report") for word in ("-z", f"rfc8166,{name}")]
OURS = re.compile(r"Dissector bug, protocol (RDM1|RFC8166|Verbs)|\[Malformed Packet: (RDM1|RFC8166|Verbs)", re.I)


class Corrupted(harness.Case):
    def test_every_sample(self):
        samples = sorted(harness.SAMPLES.glob("*.pcap*"))
        self.assertGreaterEqual(len(samples), 7)
        for sample in samples:
            # From byte 54 on the headers mostly survive, so the damage reaches the RDM1 frames.
            for seed, (rate, offset) in enumerate((("0.002", "0"), ("0.02", "54"), ("0.1", "42"))):
                path = self.tmp / "corrupt.pcapng"
                subprocess.run(["editcap", "--seed", str(seed), "-E", rate, "-o", offset, sample, path], check=True, capture_output=True)
                with self.subTest(sample.name, rate=rate):
                    shown = tshark.read(path, *["-2"][:seed % 2], "-V", "-P", "-d", "tcp.port==40490,rdm1", *TAPS)
                    self.assertIn('"connection_count"', shown)
                    self.assertIsNone(OURS.search(shown))


if __name__ == "__main__":
    harness.main()
