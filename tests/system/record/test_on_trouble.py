"""Recording with --on-trouble. tests/system/edit/test_flight.py has the tests of what it holds."""
import signal
import subprocess
import time

from hardware import CONNECTX_3, ETHERNET
from live import LiveCase, main, send
from support import harness
from support.packets import LINKS
from support.pcapng import File
from system.edit.busy import TROUBLED_XID, Busy, limits, report


class OnTrouble(LiveCase):
    def play(self, busy):
        """Sends the packets that have been made since the last call, a few at a time so that none is dropped."""
        packets, self.sent = busy.capture.packets[getattr(self, "sent", 0):], len(busy.capture.packets)
        for at in range(0, len(packets), 500):
            send([LINKS["ethernet"][1](packet) for _, packet in packets[at:at + 500]])
            time.sleep(0.02)

    def files(self):
        return [path.name for path in self.out.parent.iterdir() if self.out.name in path.name]

    def test_a_hang_on_a_link_that_overflows_the_memory(self):
        running = self.start("--on-trouble", "--memory", 1, "--stall", 3, "--after", 0.5, "-B", 65536)
        self.assertEqual(self.files(), [])
        busy = Busy("roce2").work(10)
        busy.call()
        self.play(busy.work(600))
        talk = running.end(status=1)
        file = report(self.out)
        file["counts"].pop("sync_writes", None)  # a note that depends on when this test got the processor
        self.assertEqual((file["counts"], file["cause"]["xid"], limits(file)), ({"hung_call": 1}, TROUBLED_XID, {"left_out"}))
        self.assertIn("hung_call; recording for another", talk)
        self.assertIn(f"Cause: {file['diagnosis']['cause']}\n", talk)
        self.assertNotIn("For a better capture", talk)
        self.assertLess(self.out.stat().st_size, 1 << 20)
        self.assertEqual((self.files(), self.out.stat().st_mode & 0o777), ([self.out.name], 0o600))
        self.assertEqual(subprocess.run(["tcpdump", "-Z", "root", "-nr", self.out], capture_output=True, check=True).stdout.count(b"\n"), file["packets"])

    def test_a_recorder_that_lags_ends_its_file_after_the_last_packet_and_says_that_it_dropped(self):
        running = self.start("--on-trouble", "--after", 0, "-B", 2048)
        busy = Busy("roce2").work(1)
        busy.reply()
        running.freeze()
        self.play(busy.work(600))
        self.assertIn("packets are being dropped", running.end(signal.SIGCONT, status=1))
        file = File(self.out)
        self.assertGreaterEqual(file.closing[0].time, file.packets[-1].time)

    def test_without_trouble_a_signal_writes_what_is_held(self):
        running = self.start("--on-trouble")
        self.play(Busy("iwarp").work(3))
        self.assertIn(f"{self.sent} of {self.sent} packets written, 0 dropped", running.end(signal.SIGINT))
        file = report(self.out)
        self.assertEqual((file["verdict"], file["messages"], limits(file)), ("pass", 18, set()))

    def test_sigusr1_is_a_trigger(self):
        running = self.start("--on-trouble", "--after", 1)
        busy = Busy("tcp").work(2)
        self.play(busy)
        running.process.send_signal(signal.SIGUSR1)
        running.until("got SIGUSR1")
        self.play(busy.work(2))
        running.end(status=1)
        self.assertEqual(report(self.out)["messages"], 8)

    def test_allow_and_deny_choose_the_trigger(self):
        running = self.start("--on-trouble", "--after", 0, "--allow", "unmatched_reply", "--deny", "credit_starved")
        busy = Busy("tcp").work(1, grant=2)
        busy.reply()
        busy.call(1)
        busy.call(2)
        self.play(busy)
        self.assertIn("rdm1cap: credit_starved; recording", running.end(status=1))

    def test_a_finding_that_is_withdrawn_is_no_trouble(self):
        """The ACK of a reply that the capture lacks comes after the call's deadline."""
        running = self.start("--on-trouble", "--stall", 1, "--after", 3)
        busy = Busy("roce2").work(1)
        busy.call()
        self.play(busy)
        running.until("hung_call; recording")
        busy.link.acknowledge = False
        busy.reply()
        self.sent += 1
        busy.link.acknowledge = True
        self.play(busy.work(1))
        running.until("watching again").end(signal.SIGINT)

    def test_a_command_gives_its_status_unless_trouble_ends_it(self):
        self.start("--on-trouble", "--", "sh", "-c", "exit 7").end(status=7)
        running = self.start("--on-trouble", "--force", "--after", 0, "--", "sleep", "600")
        busy = Busy("tcp").work(1)
        busy.reply()
        self.play(busy)
        self.assertIn("Cause: ", running.end(status=1))

    def test_an_adapter_and_its_counters_at_the_trigger(self):
        self.host.add("hca", ETHERNET, {}, model=CONNECTX_3, max_qp_wr=1024)
        counter = "infiniband/hca/ports/2/counters/symbol_error"
        self.host.sysfs(counter, "5")
        running = self.start("--on-trouble", "--after", 1, interface="hca:2")
        self.host.sysfs(counter, "12")
        busy = Busy("infiniband").work(1)
        busy.reply()
        self.host.send("hca", [packet[16:] for _, packet in busy.work(1).capture.packets], port=2)
        running.until("unmatched_reply; recording")
        self.host.sysfs(counter, "99")
        running.end(status=1)
        self.assertIn(b"symbol_error=7", self.out.read_bytes())
        file = report(self.out)
        self.assertEqual(file["cause"]["name"], "unmatched_reply")
        self.assertIn("device=hca", str(file["interfaces"]))

    def test_a_file_that_cannot_be_made_is_refused_at_the_start(self):
        self.out.write_text("precious")
        for path, text in (self.out, "--force"), (self.tmp / "missing/a.pcapng", "No such file"):
            done = subprocess.run([harness.command("rdm1cap"), "-i", "near0", "-w", path, "--on-trouble"], env=self.host.env,
                                  capture_output=True, text=True, timeout=60, check=False)
            self.assertEqual((done.returncode, text in done.stderr, "listening" in done.stderr), (1, True, False))
        self.assertEqual(self.out.read_text(), "precious")

    def test_a_full_disk_leaves_no_file_but_the_cause_is_printed(self):
        running = self.start("--on-trouble", "--after", 0, before=["prlimit", "--fsize=4096"])
        busy = Busy("tcp").work(40)
        busy.reply()
        self.play(busy)
        talk = running.end(status=1)
        self.assertEqual(("File too large" in talk, "Cause: " in talk, self.files()), (True, True, []))

    def test_its_options_need_it(self):
        for text, *options in (("need --on-trouble", "--after", "0"), ("need --on-trouble", "--deny", "congestion"),
                               ("cannot be rotated", "--on-trouble", "--rotate-size", "1")):
            done = subprocess.run([harness.command("rdm1cap"), "-i", "near0", "-w", self.out, *options], capture_output=True,
                                  text=True, timeout=60, check=False)
            self.assertEqual((done.returncode, text in done.stderr), (2, True))


main()
