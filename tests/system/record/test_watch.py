"""Tests when rdm1cap queries the port. The rotated files count rdm1cap's ticks, so that no test depends on timing."""
import shutil
import signal

from hardware import DEVICE_FATAL, PORT_ACTIVE, port_attr, put
from live import LiveCase, ip, main, wait_for
from support.pcapng import File


class Watch(LiveCase):
    def add_rxe(self):
        self.host.add_real("rxe0")
        self.host.sysfs("infiniband/rxe0/parent", "near0")

    def queries(self, name):
        return self.host.calls(name).count("query_port")

    def test_a_quiet_port_is_asked_rarely(self):
        """Even while other interfaces change. The pauses double, so even a very slow run adds few queries."""
        self.add_rxe()
        running = self.start("--rotate-seconds", 0.1)
        for number in range(2, 22):
            ip(f"link set lo mtu {2000 + number}")
            wait_for(lambda: len(list(self.tmp.glob("out-*"))) >= number, "another tick")
        running.end(signal.SIGINT)
        self.assertLess(self.queries("rxe0"), 10)

    def test_a_software_device_follows_its_interface_and_is_not_left_open(self):
        self.add_rxe()
        running = self.start()
        for mtu in range(1500, 1510):  # each change triggers a query, far more than polling alone could
            before = self.queries("rxe0")
            ip(f"link set near0 mtu {mtu}")
            wait_for(lambda: self.queries("rxe0") > before + 1, "a query, and one more after the driver has followed")
        put(self.host.devices / "rxe0/port1", port_attr(mtu=5))
        ip("link set near0 mtu 9000")
        running.until("mtu 1024 -> 4096").end(signal.SIGINT)
        self.assertRegex(" ".join(self.host.calls("rxe0")), "^(open_device (query_device )?query_port close_device ?)+$")

    def test_a_software_device_that_goes_and_comes_back(self):
        self.add_rxe()
        running = self.start()
        for _ in range(5):
            shutil.move(self.host.devices / "rxe0", self.tmp)
            shutil.rmtree(self.host.classes / "infiniband/rxe0")
            running.until("state active -> unknown").talk = ""
            shutil.move(self.tmp / "rxe0", self.host.devices)
            self.host.sysfs("infiniband/rxe0/parent", "near0")
            running.until("state unknown -> active")
        running.end(signal.SIGINT)
        self.assertEqual(["state=" in each for each in File(self.out).descriptions], [True, False] * 5 + [True])

    def test_an_adapters_events_are_followed(self):
        self.host.add("hca", {"interface": "near0"})
        running = self.start()
        for lid in range(20, 30):
            self.host.set_port("hca", 1, lid=lid)
            self.host.event("hca", PORT_ACTIVE)
            running.until(f"-> {lid}")
        running.end(signal.SIGINT)
        self.assertEqual(len(File(self.out).interfaces), 11)
        self.assertEqual(self.host.calls("hca").count("open_device"), 2)

    def test_a_reset_adapter_is_opened_again(self):
        self.host.add("hca", {"interface": "near0"})
        running = self.start()
        self.host.event("hca", DEVICE_FATAL)
        wait_for(lambda: self.host.calls("hca").count("open_device") == 3, "the new context")
        self.assertIn("0 dropped", running.end(signal.SIGINT))

    def test_a_change_that_nothing_announces(self):
        self.host.add("hca", {"interface": "near0"})
        self.host.use_minimal_library()
        running = self.start()
        self.host.set_port("hca", 1, mtu=3)
        running.until("mtu 4096 -> 1024")
        self.host.set_port("hca", 1, mtu=2)
        self.assertIn("mtu 1024 -> 512", running.end(signal.SIGINT))


main()
