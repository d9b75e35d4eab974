"""rdm1check says of each sample what samples/README.md says that it does, and samples/demo shows it."""
import os
import re
import shlex
import shutil
import subprocess

from support import checker, harness, tshark

README = (harness.SAMPLES / "README.md").read_text()
STATUS = {"PASS": 0, "FAIL": 1}


def quoted(text):
    return re.findall(r"`(\w+)`", text)


class Samples(harness.Case):
    def test_verdicts_and_findings(self):
        stated = {name: (verdict, quoted(findings))
                  for name, verdict, findings in re.findall(r"^\| `(\S+)` \| (PASS|FAIL) \| (.*) \|", README, re.M)}
        samples = sorted(harness.SAMPLES.glob("*.pcap*"))
        self.assertLess(set(stated), {path.name for path in samples})
        for path in samples:
            with self.subTest(path.name):
                verdict, findings = stated.get(path.name, ("PASS", []))
                status, file = checker.report(path)
                self.assertEqual((status, file["verdict"]), (STATUS[verdict], verdict.lower()))
                self.assertCountEqual(file["counts"], findings)

    def test_the_bottlenecks_that_were_set_up_are_named(self):
        for name, bottleneck in ("mount-slow.pcapng", "credits"), ("roce-lost-calls.pcapng", "recovery"):
            with self.subTest(name):
                (link,) = checker.report(harness.SAMPLES / name)[1]["links"]
                self.assertEqual(link["bottleneck"], bottleneck)


def demo(*arguments, cwd=harness.SOURCE):
    env = {**os.environ, "RDM1_BUILD": str(harness.BUILD), "WIRESHARK_EXTCAP_DIR": str(tshark.HOME / "none")}
    return subprocess.run([harness.SAMPLES / "demo", *arguments], cwd=cwd, env=env, stdin=subprocess.DEVNULL,
                          capture_output=True, text=True, timeout=300, check=False)


class Demo(harness.Case):
    def test_one_screen_has_chunks_a_bottleneck_and_a_cause(self):
        done = demo(cwd=self.tmp)
        lines = done.stdout.splitlines()
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        self.assertLessEqual(len(lines), 24)
        self.assertEqual([line for line in lines if len(line) > 80], [])
        self.assertRegex(done.stdout, r"(?s)READ \[8193 bytes by chunk\].*WRITE .*\[8193 bytes by chunk\]"
                                      r".*\nPASS samples/mount-slow.*\nSpeed: limited by the window of 4 credits.*\nNext: "
                                      r".*\nFAIL samples/mount-hangs.*\nCause: .*WRITE got no reply.*\nNext: ")

    def test_the_commands_that_it_suggests_work(self):
        decode, check = (shlex.split(line, comments=True) for line in demo().stdout.splitlines()[-2:])
        self.assertEqual((decode[0], check[0]), ("samples/demo", "build/bin/rdm1check"))
        self.assertIn("Read chunk at position 176", demo(*decode[1:]).stdout)
        self.assertIn("error credit_overrun", checker.run(*check[1:], cwd=harness.SOURCE).stdout)

    def test_a_capture_that_only_its_owner_can_read_is_decoded_with_the_options(self):
        shutil.copyfile(harness.SAMPLES / "faults.pcap", self.tmp / "my trace.pcap")
        self.tmp.chmod(0o700)
        done = demo("my trace.pcap", "-Y", "rfc8166.zero_grant", "-T", "fields", "-e", "frame.number", cwd=self.tmp)
        self.assertEqual((done.returncode, done.stdout), (0, "57\n"))

    def test_a_missing_capture_is_refused(self):
        done = demo("missing.pcap")
        self.assertEqual((done.returncode, done.stderr), (2, "demo: missing.pcap is not a readable capture\n"))


if __name__ == "__main__":
    harness.main()
