"""A stand-in for tshark that crashes, stalls or has another build's plugin, as a real one will not on demand.

The stand-in runs its "capture" as a shell script, in which `relay` runs the real one on a healthy capture.
"""
import os
import select
import shlex
import shutil
import signal
import subprocess

from support import harness
from support.checker import RDM1CHECK, Case, exchanges, run


class StandIn(Case):
    def setUp(self):
        super().setUp()
        healthy = exchanges([8, 8])[0].save(self.tmp / "healthy.pcap")
        (self.tmp / "tshark").write_text(f'#!/bin/sh\narguments=$*\n'
                                         f'relay() {{ {shlex.quote(shutil.which("tshark"))} $arguments <{healthy}; }}\neval "$(cat)"\n')
        for path in (self.tmp / "tshark", healthy):
            path.chmod(0o755)
        (self.tmp / "temporary").mkdir()
        self.env = {"PATH": f"{self.tmp}:{os.environ['PATH']}", "TMPDIR": str(self.tmp / "temporary")}

    def capture(self, script):
        (self.tmp / "capture").write_text(script)
        return self.tmp / "capture"

    def test_only_every_packet_from_this_build_passes(self):
        self.assertEqual(run(self.capture("relay"), env=self.env).returncode, 0)
        for script, cause in [
            ("true", "status 0 before it had passed on every packet"),
            ("echo 'rdm1 9.9.9 relays packets'", 'it begins "rdm1 9.9.9 relays packets"'),
            ("relay | head -c -9", "before it had passed on every packet"),
            ("relay; kill -KILL $$", "signal 9"),
            ("relay; exit 3", "status 3"),
            ("echo 'rdm1.so: failed to map segment' 'Invalid -z argument \"rfc8166,relay\"' >&2; exit 1", "TMPDIR"),
            ("relay; echo 'Dissector bug, protocol RDM1, in packet 4: oops' >&2", "packet 4: oops"),
        ]:
            with self.subTest(script):
                self.assertRefused(run(self.capture(script), env=self.env), cause)
        self.assertEqual(os.listdir(self.env["TMPDIR"]), [])

    def test_a_signal_leaves_no_tshark_and_no_folder(self):
        for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
            with self.subTest(number):
                alive = self.tmp / number.name
                os.mkfifo(alive)
                alive.chmod(0o666)
                process = subprocess.Popen([RDM1CHECK, self.capture(f"exec sleep 200 3>{alive}")], env={**os.environ, **self.env},
                                           preexec_fn=lambda: signal.signal(number, signal.SIG_DFL))
                self.addCleanup(process.kill)
                with open(alive, "rb") as held_by_tshark:
                    process.send_signal(number)
                    self.assertEqual(process.wait(100), -number)
                    self.assertTrue(select.select([held_by_tshark], [], [], 100)[0])
                self.assertEqual(os.listdir(self.env["TMPDIR"]), [])


if __name__ == "__main__":
    harness.main()
