"""Tests recording with --headers-only. tests/system/edit tests which bytes it cuts."""
import signal

from system.edit import cases, promises
from system.edit.planted import Secrets
from hardware import CONNECTX_3, ETHERNET
from live import LiveCase, main, packets_in, send, wait_for
from support.pcapng import DELIVERED, File


class HeadersOnly(LiveCase):
    def assertIsTheCutOf(self, link, frames, secrets, header=0):
        file = File(self.out)
        self.assertEqual([each.length for each in file.packets], [len(each) + header for each in frames])
        self.assertEqual(file.closing[0].count(DELIVERED), len(frames))
        found = secrets.found_in(self.out.read_bytes())
        self.assertEqual({label for label in found if label.startswith("file data")}, set())
        self.assertLessEqual({"name 11", "entry 24", "name behind data"}, found)
        want, got = promises.report(cases.save(self.tmp / "whole", link, frames)), promises.report(self.out)
        self.assertEqual((got["verdict"], got["messages"], got["findings"]), ("pass", want["messages"], []))

    def test_an_interface(self):
        for transport in "roce2", "iwarp":
            with self.subTest(transport):
                secrets, running = Secrets(), self.start("--headers-only", "--force")
                link, frames = cases.Case(transport).frames(secrets)
                send(frames)
                self.assertIn(f"{len(frames)} packets written, 0 dropped", running.end(signal.SIGINT))
                self.assertIsTheCutOf(link, frames, secrets)

    def test_an_infiniband_adapter(self):
        self.host.add("hca", ETHERNET, {}, model=CONNECTX_3, max_qp_wr=1024)
        secrets = Secrets()
        link, frames = cases.Case("infiniband", wrapping="bare").frames(secrets)
        running = self.start("--headers-only", "-c", len(frames), interface="hca:2")
        self.host.send("hca", frames, port=2)
        running.end()
        self.assertIsTheCutOf(link, frames, secrets, header=16)

    def test_a_packet_that_waits_reaches_the_file_on_a_silent_link_and_at_the_end(self):
        """The last of these packets is the first part of an RPC call."""
        frames = cases.Case("tcp", {"mss": 40}).frames(Secrets())[1][:4]
        running = self.start("--headers-only")
        send(frames)
        wait_for(lambda: packets_in(self.out) == len(frames), "the packet to be given up")
        running.end(signal.SIGINT)
        running = self.start("--headers-only", "--force", "-c", len(frames))
        send(frames)
        running.end()
        self.assertEqual(File(self.out).frames, frames)

    def test_a_failed_write_ends_the_recording(self):
        running = self.start("--headers-only", before=["prlimit", "--fsize=8192"])
        send(cases.Case("roce2").frames(Secrets())[1])
        self.assertIn("File too large", running.end(status=1))
        self.assertTrue(File(self.out).closing)


main()
