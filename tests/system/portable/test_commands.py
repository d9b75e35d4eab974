"""The portable commands under each glibc, and the source build with old tools, against the Debian build."""
import functools
import json
import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

from hardware import ETHERNET, Host
from live import frames, wait_for
from support.pcapng import File
from roots import COMMANDS, WAIT_LIMIT, WORK, Root, output, unpack
from support import harness

SAMPLES = sorted(path.name for path in harness.SAMPLES.glob("*.pcap*"))
FORMATS = ("text", "json", "junit", "html")
ZONES = Path("/usr/share/zoneinfo")
PORT = 20049
CAP_NET_RAW = 1 << 13


def check(program, *arguments, cwd=harness.SAMPLES, zone="UTC"):
    done = subprocess.run([program, *arguments], cwd=cwd, env={"TZ": zone}, capture_output=True, text=True,
                          timeout=WAIT_LIMIT, check=False)
    return done.returncode, done.stdout, done.stderr


debian = functools.partial(check, harness.command("rdm1check"))


def verdict(capture):
    """Returns the Debian build's exit status and its count of messages."""
    status, report, _ = debian("--format", "json", capture)
    return status, json.loads(report)["files"][0]["messages"]


def timeless(done):
    """Returns a run's results without the durations that JUnit XML contains."""
    status, report, complaint = done
    return status, re.sub(r' time="[\d.]+"', "", report), complaint


class SameReports:
    """A mixin for a class with an `rdm1check` method that runs in the samples folder."""

    def test_every_sample_gives_the_report_of_the_debian_build(self):
        statuses = set()
        for sample in SAMPLES:
            for form in FORMATS:
                with self.subTest(sample=sample, form=form):
                    expected = timeless(debian("--format", form, sample))
                    self.assertEqual(timeless(self.rdm1check("--format", form, sample)), expected)
                    statuses.add(expected[0])
        self.assertEqual(statuses, {0, 1})
        self.assertEqual(self.rdm1check("--jobs", "4", *SAMPLES), debian("--jobs", "1", *SAMPLES))


class OldTools(SameReports, harness.Case):
    def rdm1check(self, *arguments):
        return check(WORK / "old-build/bin/rdm1check", *arguments)

    def test_it_has_the_old_glib_and_said_that_it_has_no_plugin(self):
        self.assertIn("libglib-2.0.so.0.6800.4", [Path(library).resolve().name for library in
                      re.findall(r"=> (\S+)", output("ldd", WORK / "old-build/bin/rdm1check"))])
        self.assertIn("but not the plugin", (WORK / "old-build/configure.log").read_text())


class Portable(SameReports):
    """A mixin for a class with a `glibc` attribute."""

    def setUp(self):
        super().setUp()
        self.root = Root(self, self.glibc)
        unpack(self.root.path / "usr/local")
        for sample in SAMPLES:
            shutil.copy(harness.SAMPLES / sample, self.root.work)

    def rdm1check(self, *arguments, **how):
        return self.root.run("rdm1check", *arguments, **how)

    def succeed(self, *argv, **how):
        status, out, err = self.root.run(*argv, **how)
        self.assertEqual(status, 0, out + err)
        return out

    def serve(self):
        self.root.start("rdm1link", "serve", "--listen", PORT)
        wait_for(lambda: output("ss", "-Hltn", f"sport = {PORT}"), "the server")

    def name_the_server(self):
        """Defines host names that only the root's own name service knows."""
        self.root.write("etc/nsswitch.conf", "hosts: files\nservices: files\n")
        self.root.write("etc/hosts", "127.0.0.1 filer\n")
        self.root.write("etc/services", f"filing {PORT}/tcp\n")

    def ping_over_rdma(self):
        """Returns the reason why ping --rdma fails, since the root has no device."""
        status, _, complaint = self.root.run("rdm1link", "ping", "--rdma", "--connect", PORT, "--count", 1)
        self.assertEqual(status, 2, complaint)
        return complaint

    def test_the_root_has_this_glibc(self):
        self.assertIn(f"release version {self.glibc}.", self.succeed("/lib64/libc.so.6"))

    def test_a_recording_of_ping_passes(self):
        self.serve()
        self.name_the_server()
        self.succeed("rdm1link", "ping", "--connect", f"filer:{PORT}", "--count", 50, "-w", "ping.pcapng")
        self.assertEqual(verdict(self.root.work / "ping.pcapng"), (0, 100))
        self.assertEqual(self.rdm1check("ping.pcapng"), debian("ping.pcapng", cwd=self.root.work))

    def test_rdm1cap_records_ping_with_names_in_its_filter(self):
        self.serve()
        self.name_the_server()
        for interface in ("lo", "any"):
            with self.subTest(interface):
                self.succeed("rdm1cap", "-i", interface, "-w", interface, "host filer and tcp port filing", "--",
                             "rdm1link", "ping", "--connect", PORT, "--count", 50)
                self.assertEqual(verdict(self.root.work / interface), (0, 100))

    def test_rdm1cap_gives_up_its_privilege_and_its_file_to_a_user_without_a_passwd_entry(self):
        capture = self.root.work / "out.pcapng"
        recorder = self.root.start("rdm1cap", "-i", "lo", "-w", capture.name, env={"SUDO_UID": "1234", "SUDO_GID": "1235"})
        wait_for(lambda: capture.exists() and capture.stat().st_size or recorder.poll() is not None, "the file")
        held = re.search(r"CapPrm:\s+(\w+)", Path(f"/proc/{recorder.pid}/status").read_text())[1]
        recorder.send_signal(signal.SIGINT)
        self.assertEqual(recorder.wait(WAIT_LIMIT), 0)
        self.assertEqual(int(held, 16) & CAP_NET_RAW, 0)
        self.assertEqual((capture.stat().st_uid, capture.stat().st_gid, capture.stat().st_mode & 0o777), (1234, 1235, 0o600))

    def test_conform_starts_its_server_with_and_without_the_kernels_close_range(self):
        for injection, sign in (([], r"close_range\(3, "), (["--inject=close_range:error=ENOSYS"], "INJECTED")):
            with self.subTest(injection):
                strace = [shutil.which("strace"), "--follow-forks", "--output", self.tmp / "calls", "--trace=close_range"]
                report = self.succeed("rdm1link", "conform", "--connect", PORT, "--only", "bad_version", "--timeout", 30000,
                                      "--", "rdm1link", "serve", "--listen", PORT, outside=strace + injection)
                self.assertRegex(report, "pass +bad_version")
                self.assertRegex((self.tmp / "calls").read_text(), sign)

    def test_times_are_in_the_nodes_zone(self):
        zone, sample = "Asia/Kolkata", "mount-reconnects.pcapng"
        expected = debian(sample, zone=zone)
        self.assertIn("+05:30", expected[1])
        shutil.copytree(ZONES / "Asia", self.root.path / ZONES.relative_to("/") / "Asia")
        self.assertEqual(self.rdm1check(sample, env={"TZ": zone}), expected)
        (self.root.path / "etc/localtime").symlink_to(f"..{ZONES / zone}")
        self.assertEqual(self.rdm1check(sample), expected)

    def test_a_name_that_is_not_ascii_needs_no_locale_and_no_iconv_module(self):
        shutil.copy(self.root.work / "faults.pcap", self.root.work / "größe.pcap")
        for locale in ("C", "en_US.UTF-8", "de_DE.ISO-8859-1"):
            for name in ("größe.pcap", "fehlt größe.pcap"):
                with self.subTest(locale=locale, name=name):
                    done = self.rdm1check(name, env={"LC_ALL": locale})
                    self.assertEqual(done, debian(name, cwd=self.root.work))
                    self.assertIn(name, done[1] + done[2])

    def test_another_compression_than_gzip_is_named_and_a_pipe_reads_it(self):
        output("xz", "--keep", self.root.work / "faults.pcap")
        status, _, complaint = self.rdm1check("faults.pcap.xz")
        self.assertEqual(status, 2)
        self.assertIn("compressed with xz", complaint)
        with subprocess.Popen(["xz", "-dc", self.root.work / "faults.pcap.xz"], stdout=subprocess.PIPE) as unpacked:
            piped = self.rdm1check("-", stdin=unpacked.stdout)
        self.assertEqual(piped[1].splitlines()[1:], debian("faults.pcap")[1].splitlines()[1:])

    def test_without_rdma_core_the_message_names_the_package(self):
        _, out, err = self.root.run("rdm1cap", "devices")
        self.assertRegex(out + err, r"on RHEL, libibverbs\): libibverbs.so.1: cannot open")
        self.root.add_libraries(WORK / "old-tools/lib", "libibverbs.so.1", "libnl*-3.so.200")
        self.assertRegex(self.ping_over_rdma(), r"on RHEL, librdmacm\): librdmacm.so.1: cannot open")

    def test_an_old_and_a_new_rdma_core_load(self):
        for environment in ("old-tools", "new-rdma-core"):
            with self.subTest(environment):
                self.root.add_libraries(WORK / environment / "lib", "libibverbs.so.1", "librdmacm.so.1", "libnl*-3.so.200",
                                        "libgcc_s.so.1")
                _, out, err = self.root.run("rdm1cap", "devices")
                # The root has no /sys and no /dev/infiniband, which only a loaded libibverbs can detect.
                for talk in (out + err, self.ping_over_rdma()):
                    self.assertRegex(talk, "no kernel support for RDMA verbs|no RDMA device")

    def test_rdm1cap_records_an_adapter_of_the_stand_in_library(self):
        self.root.add_libraries(WORK / "old-build/tests/system/record", "libibverbs.so.1")
        host = Host(self.root.work)
        host.add("mlx5_0", ETHERNET)
        packets = frames(20)
        recorder = self.root.start("rdm1cap", "-i", "mlx5_0:1", "-w", "out", "-c", len(packets),
                                   env={"STANDIN_VERBS": "/work/devices", "SYSFS_PATH": "/work/sys"})
        self.assertTrue(any("listening on" in line for line in recorder.stderr))
        host.send("mlx5_0", packets)
        self.assertEqual(recorder.wait(WAIT_LIMIT), 0)
        self.assertEqual([packet.data for packet in File(self.root.work / "out").packets], packets)


class Rhel8(Portable, harness.Case):
    glibc = "2.28"

    def test_the_debian_build_fails_here_even_with_its_libraries(self):
        for name in COMMANDS:
            with self.subTest(name):
                shutil.copy(harness.command(name), self.root.work)
                for library in re.findall(r"=> (\S+)", output("ldd", harness.command(name))):
                    if not (self.root.path / "lib64" / os.path.basename(library)).exists():
                        shutil.copy(library, self.root.path / "lib64")
                status, _, complaint = self.root.run(f"./{name}", "--version")
                self.assertNotEqual(status, 0)
                self.assertRegex(complaint, rf"version `GLIBC_2\.3\d' not found \(required by \./{name}\)")


class Rhel9(Portable, harness.Case):
    glibc = "2.34"


class Rhel10(Portable, harness.Case):
    glibc = "2.39"
