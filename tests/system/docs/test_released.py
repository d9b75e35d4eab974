"""A file of each format that has been released still opens, and this build's reports keep all their keys.

Release 0.2.0 wrote the reports in released/. The recording and the listing of devices are those of tests/system/record.
"""
import json
import subprocess
from pathlib import Path

import manual
from support import checker, harness

RELEASED = Path(__file__).resolve().parent / "released"
RECORDED = harness.SOURCE / "tests/system/record/data"


def shape(value, path=""):
    """(the path of a key, the type of its value) for each that is not null."""
    if isinstance(value, dict):
        return {pair for key, inner in value.items() for pair in shape(inner, f"{path}.{key}")}
    if isinstance(value, list):
        return {pair for inner in value for pair in shape(inner, f"{path}[]")}
    return set() if value is None else {(path, "number" if type(value) in (int, float) else type(value).__name__)}


def rdm1(name, *arguments):
    return subprocess.run([harness.command(name), *arguments], cwd=harness.SOURCE, env=manual.ENVIRONMENT,
                          capture_output=True, text=True, timeout=300, check=False)


class Released(harness.Case):
    def assert_keeps(self, old, new):
        self.assertEqual((new["format"], new["verdict"]), (old["format"], old["verdict"]))
        self.assertEqual(shape(old) - shape(new), set())

    def test_report_1(self):
        old = json.loads((RELEASED / "report-1.json").read_text())
        self.assert_keeps(old, json.loads(rdm1("rdm1check", "--format", "json", *(file["path"] for file in old["files"])).stdout))

    def test_conform_1(self):
        old = json.loads((RELEASED / "conform-1.json").read_text())
        new = json.loads(rdm1("rdm1link", "conform", "--format", "json", "--listen", "0", "--only", "calls", "--",
                              "sh", "-c", 'exec rdm1link ping --connect "$RDM1_ADDRESS"').stdout)
        self.assert_keeps(old, new)

    def test_verbs_1(self):
        ports = [each["verbs"] for each in checker.report(RECORDED / "recording-1.pcapng")[1]["interfaces"]]
        self.assertEqual([(port["device"], port["mtu"]) for port in ports], [("mlx5_0", "4096"), ("mlx5_0", "1024")])

    def test_verbs_inventory_1_and_devices_1(self):
        """annotate reads both, and so can tell that they are of two hosts."""
        listing = json.loads((RECORDED / "devices-1.json").read_text())
        (self.tmp / "other.json").write_text(json.dumps({**listing, "host": "other"}))
        done = rdm1("rdm1cap", "annotate", "--from", self.tmp / "other.json", "--device", "mlx5_0:1",
                    RECORDED / "recording-1.pcapng", self.tmp / "out.pcapng")
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stderr, r"(?s)\bserver\b.*\bother\b")


if __name__ == "__main__":
    harness.main()
