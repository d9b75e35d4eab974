"""rdm1cap as an extcap, called by hand and by tshark."""
import os
import re
import shutil
import signal
import subprocess
import time

from hardware import CONNECTX_3, ETHERNET, STANDINS
from live import LiveCase, Running, blocks_in, frames, main, send, wait_for
from support.pcapng import DELIVERED, DROPPED, File, infiniband
from support import tshark
from support.harness import command

NEAR = ["--extcap-interface", "rdm1cap-near0"]


class Extcap(LiveCase):
    def setUp(self):
        super().setUp()
        self.host.add("hca", {"interface": "near0"}, {"lid": 2}, model=CONNECTX_3, max_qp_wr=1024)

    def test_questions(self):
        listing = self.rdm1cap("--extcap-interfaces", "--extcap-version=4.0")
        self.assertIn("interface {value=rdm1cap-near0}{display=near0 with RDMA metadata, hca:1}\n", listing.stdout)
        self.assertEqual(listing.stderr, "")
        self.assertRegex(self.rdm1cap("--extcap-dlts", *NEAR).stdout, "^dlt {number=1}{name=EN10MB}")
        self.assertIn("{call=--device}", self.rdm1cap("--extcap-config", *NEAR).stdout)
        self.assertEqual(self.rdm1cap(*NEAR, "--extcap-capture-filter", "udp").stdout, "")
        self.assertIn("syntax error", self.rdm1cap(*NEAR, "--extcap-capture-filter", "udp prot").stdout)

    def test_questions_about_an_adapter(self):
        self.host.add("roce", ETHERNET)
        self.host.add_real("rxe0")
        listing = self.rdm1cap("--extcap-interfaces").stdout
        self.assertEqual(re.findall(r"value=rdm1cap-(\S+)}{display=.*sniffer}", listing), ["hca:1", "hca:2", "roce:1"])
        for port, link_type, good, bad in ("hca:2", "ERF", "link[8] == 4", "udp"), ("roce:1", "EN10MB", "udp", "outbound"):
            name = ["--extcap-interface", f"rdm1cap-{port}"]
            self.assertIn(f"{{name={link_type}}}", self.rdm1cap("--extcap-dlts", *name).stdout)
            self.assertEqual(re.findall("call=([a-z-]+)", self.rdm1cap("--extcap-config", *name).stdout),
                             ["--snapshot-length", "--buffer-size"])
            self.assertNotIn("default=32768", self.rdm1cap("--extcap-config", *name).stdout)
            self.assertEqual(self.rdm1cap(*name, "--extcap-capture-filter", good).stdout, "")
            self.assertIn("bad filter", self.rdm1cap(*name, "--extcap-capture-filter", bad).stdout)

    def test_a_capture_is_silent_and_stops_when_asked(self):
        os.mkfifo(self.tmp / "fifo")
        running = Running(self, [command("rdm1cap"), "--capture", *NEAR, "--fifo", self.tmp / "fifo", "--device", "hca:2",
                                 "--buffer-size", "", "--extcap-capture-filter", "greater 100"], env=self.host.env)
        with open(self.tmp / "fifo", "rb") as fifo:
            header = fifo.read(4)
            sent = send(frames(3) + frames(3, 200))
            self.assertEqual(running.end(signal.SIGTERM), "")
            self.out.write_bytes(header + fifo.read())
        self.assertEqual(File(self.out).frames, sent[3:])
        self.assertIn("lid=2", File(self.out).descriptions[0])

    def tshark_with_extcap(self):
        """Returns tshark's argv and environment. It runs as nobody, since root may not choose the extcap folder; an
        ambient capability replaces setcap.
        """
        folder = self.tmp / "extcap"
        folder.mkdir()
        shutil.copy(command("rdm1cap"), folder)
        shutil.copy(STANDINS / "libibverbs.so.1", self.tmp)
        subprocess.run(["chmod", "-R", "a+rwX", self.tmp], check=True)
        env = {**self.host.env, **tshark.launch()["env"], "LD_LIBRARY_PATH": str(self.tmp), "TMPDIR": str(self.tmp),
               "WIRESHARK_EXTCAP_DIR": str(folder)}
        argv = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups", "--inh-caps=+net_raw",
                "--ambient-caps=+net_raw", "tshark"]
        return argv, env

    def test_dumpcap_saves_the_statistics_blocks(self):
        argv, env = self.tshark_with_extcap()
        running = Running(self, [*argv, "-qi", "rdm1cap-near0", "-w", self.out], env=env, cwd="/")
        wait_for(lambda: blocks_in(self.out, "statistics"), "a block on a silent link")
        send(frames(3))
        wait_for(lambda: [each.count(DELIVERED) for each in blocks_in(self.out, "statistics")].count(3) > 1, "two more")
        running.end(signal.SIGINT)
        file = File(self.out)
        self.assertEqual({(each.after, each.count(DELIVERED), each.count(DROPPED)) for each in file.statistics},
                         {(0, 0, 0), (3, 3, 0)})
        self.assertLess(file.packets[-1].time, file.statistics[-1].time)
        self.assertLess(file.statistics[-1].time, time.time_ns())

    def test_tshark_lists_it_and_captures_through_it(self):
        argv, env = self.tshark_with_extcap()
        self.assertIn("rdm1cap-near0 (near0 with RDMA metadata, hca:1)",
                      subprocess.check_output([*argv, "-D"], env=env, cwd="/", text=True))

        shown = self.tmp / "shown"
        for name, arrive, expected in (("near0", lambda: send(frames(1)), "hca\t1\t"),
                                       ("hca:2", lambda: self.host.send("hca", [infiniband(8)], port=2), "hca\t2\t8")):
            with open(shown, "w") as out:
                running = Running(self, [*argv, "-li", f"rdm1cap-{name}", "-Tfields", "-everbs.device", "-everbs.port",
                                         "-einfiniband.bth.psn"], env=env, cwd="/", stdout=out)
            wait_for(lambda: arrive() and "\n" in shown.read_text(), "tshark to show a packet")
            self.assertNotIn("rror", running.end(signal.SIGINT))
            self.assertEqual(shown.read_text().splitlines()[0], expected)


main()
