"""Wireshark itself, without a screen: it shows the same findings after a redissection."""
import shutil
import subprocess
import unittest

from support import harness, nfs, tshark
from support.failures import greeted
from support.packets import CLIENT, Capture, pcapng
from support.wire import message

# Wireshark draws its taps once it has been through the packets: this one first, which then takes its next step.
SCRIPT = """
local tap, steps, complete = Listener.new("frame"), {redissect_packets, redissect_packets, os.exit}, false
function tap.packet(pinfo)
    complete = pinfo.number == %d
end
function tap.draw()
    if complete then
        complete = false
        io.write("step\\n")
        table.remove(steps, 1)()
    end
end
"""


@unittest.skipUnless(shutil.which("wireshark"), "needs Wireshark's own program, from the package wireshark")
class Redissection(harness.Case):
    def test_a_hang_that_only_the_last_statistics_prove(self):
        capture = Capture()
        sent = greeted(capture).send(CLIENT, message(2, nfs.getattr_call(2)))
        (self.tmp / "a.pcapng").write_bytes(pcapng(capture.packets, dropped=[0], end=11))
        (self.tmp / "steps.lua").write_text(SCRIPT % len(capture.packets))
        how = tshark.launch()
        self.tmp.chmod(0o777)  # for its settings
        how["env"].update(QT_QPA_PLATFORM="offscreen", HOME=str(self.tmp))
        done = subprocess.run(["wireshark", "-n", "-X", f"lua_script:{self.tmp}/steps.lua", "-z", "rfc8166,diagnosis",
                               "-r", self.tmp / "a.pcapng"],
                              capture_output=True, text=True, timeout=300, check=False, **how)
        _, first, second, _ = done.stdout.split("step\n")
        self.assertRegex(first, f"Cause: frame {sent} .* got no reply in 11.0 s")
        self.assertEqual(second, first)


if __name__ == "__main__":
    harness.main()
