"""The CI recipe for a Go project passes a sound project, and fails a faulty one."""
import re
import shutil
import subprocess
import sys
import unittest
import xml.etree.ElementTree as xml

import manual
from support import harness

sys.path.append(str(harness.SOURCE / "tests/system/record"))
from live import enter_namespace, ip  # noqa: E402

PAGE = manual.page("testing.md")
# A server that relays to `rdm1link serve`, or with ECHO sends each call back; and a test that pings it.
SERVER = """package transport

import ("bufio"; "io"; "net"; "os"; "os/exec"; "strings"; "syscall")

func Serve(listener net.Listener) {
	serve := exec.Command("rdm1link", "serve", "--listen", "0")
	serve.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGTERM}
	log, _ := serve.StderrPipe()
	serve.Start()
	line, _ := bufio.NewReader(log).ReadString('\\n')
	go io.Copy(io.Discard, log)
	for {
		client, err := listener.Accept()
		if err != nil { return }
		if os.Getenv("ECHO") != "" { go io.Copy(client, client); continue }
		server, _ := net.Dial("tcp", strings.Fields(line)[3])
		go func() { io.Copy(server, client); server.(*net.TCPConn).CloseWrite() }()
		go func() { io.Copy(client, server); client.Close() }()
	}
}
"""
TEST = """package transport

import ("net"; "os"; "os/exec"; "strings"; "testing")

func TestPing(t *testing.T) {
	listener, _ := net.Listen("tcp", "127.0.0.1:0")
	go Serve(listener)
	arguments := append([]string{"ping", "--connect", listener.Addr().String()}, strings.Fields(os.Getenv("PING"))...)
	if err := exec.Command("rdm1link", arguments...).Run(); err != nil { t.Fatal(err) }
}
"""


def steps(key):
    """The commands under one key of the job."""
    return re.findall(r"- (.*)", re.search(rf"^  {key}:\n((?:    - .*\n)+)", PAGE, re.M)[1])


@unittest.skipUnless(shutil.which("go"), "it needs Go")
@unittest.skipUnless(enter_namespace(), "it needs root, to make a network namespace")
class Recipe(harness.Case):
    @classmethod
    def setUpClass(cls):
        ip("link set lo up")
        cls.cache = harness.public_folder()

    def setUp(self):
        super().setUp()
        (self.tmp / "rdm1").mkdir()
        (self.tmp / "rdm1/build").symlink_to(harness.BUILD.resolve())
        for name, text in {"go.mod": "module transport\n\ngo 1.19\n", "server.go": SERVER, "ping_test.go": TEST,
                           "conformance_test.go": manual.blocks(PAGE, "go")[0]}.items():
            (self.tmp / name).write_text(text)

    def run_steps(self, lines, **variables):
        environment = {**manual.ENVIRONMENT, "GOCACHE": str(self.cache), "CGO_ENABLED": "0", **variables}
        return subprocess.run(["bash", "-ec", "\n".join(lines)], cwd=self.tmp, env=environment, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, text=True, timeout=800, check=False)

    def test_a_sound_project_passes(self):
        done = self.run_steps(steps("script") + steps("after_script"))
        self.assertEqual(done.returncode, 0, done.stdout)
        self.assertRegex(done.stdout, r"(?s)\nPASS link.pcapng.*\nok\s+transport")
        self.assertEqual(xml.parse(self.tmp / "rdm1.xml").getroot().get("failures"), "0")

    def test_a_fault_that_its_own_tests_miss_fails(self):
        done = self.run_steps(steps("script"), PING="--fault bad_version")
        self.assertEqual(done.returncode, 1, done.stdout)
        self.assertIn("error bad_version", done.stdout)

    def test_a_server_that_does_not_conform_fails(self):
        done = self.run_steps(steps("script")[-1:], ECHO="1")
        self.assertEqual(done.returncode, 1, done.stdout)
        self.assertRegex(done.stdout, r"fail +null_call")


if __name__ == "__main__":
    harness.main()
