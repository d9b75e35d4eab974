"""Tests the command line, and that the help, the man page and the completion agree."""
import re
import signal
import subprocess

import peers
from support import harness

COMMANDS = ("conform", "serve", "ping", "bridge")


def complete(*words):
    script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _rdm1link "$1" "${@: -1}" "${@: -2:1}"; ' \
             'echo "${COMPREPLY[@]}"'
    return subprocess.run(["bash", "-c", script, harness.SOURCE / "capture/link/rdm1link.bash",
                           harness.command("rdm1link"), *words], capture_output=True, text=True,
                          check=True).stdout.split()


class Command(peers.Case):
    def test_version_and_help(self):
        self.assertRegex(self.run_to_end(0, "--version").out, rb"^rdm1link \d+\.\d+\.\d+\n$")
        for words in [[], *([name] for name in COMMANDS)]:
            self.assertIn(b"Examples:", self.run_to_end(0, *words, "--help").out)

    def test_every_option_is_documented_and_completed(self):
        page = (harness.SOURCE / "docs/man/rdm1link.1").read_text().replace("\\-", "-")
        for name in COMMANDS:
            options = set(re.findall(r"^  ... (--[\w-]+)", self.run_to_end(0, name, "--help").out.decode(), re.M))
            self.assertEqual(set(complete(name, "--")), options)
            self.assertEqual([option for option in options if option not in page], [])

    def test_every_fault_is_completed(self):
        names = [line.split()[0] for line in self.run_to_end(0, "ping", "--list-faults").out.decode().splitlines()]
        self.assertEqual(complete("ping", "--fault", ""), names)
        self.assertEqual(complete("br"), ["bridge"])

    def test_every_case_is_completed(self):
        names = [line.split()[0] for line in self.run_to_end(0, "conform", "--list").out.decode().splitlines()]
        self.assertEqual(complete("conform", "--only", ""), names)
        self.assertEqual(complete("conform", "--skip", "done,ms"), ["done,msgp"])

    def test_a_usage_error_exits_2_and_names_the_cause(self):
        _, port = self.bound()
        ping, conform = ("ping", "--connect", port), ("conform", "--connect", port)
        for cause, *arguments in [
            ("Usage",), ("not a subcommand", "pong"), ("--listen HOST:PORT is required", "serve"),
            ("--connect HOST:PORT is required", "ping"), ("brackets", "serve", "--listen", "::1:0"),
            ("port 0", "ping", "--connect", 0), ("from 1 to", "serve", "--listen", 0, "--grant", 0),
            ("--rdm1", "bridge", "--listen", 0, "--connect", port), ("--grant", *ping, "--grant", 1),
            ('"1k"', *ping, "--size", "1k"), ("--window", *ping, "--window", -1), ('"extra"', *ping, "extra"),
            ("compact or xdr", *ping, "--encoding", "XML"), ("65464 over UDP", *ping, "--udp", "--size", 65465),
            ("no option --connect", "serve", "--listen", 0, "--connect", 1), ("unknown option -x", *ping, "-xh"),
            ("option --pong", *ping, "--pong"), ("-w needs a value", *ping, "-w"),
            ("--udp takes no value", *ping, "--udp=1"), ("either --connect", "conform"),
            ("either --connect", *conform, "--listen", 0),
            ("--export needs --rdma", *conform, "--export", "/a"), ("NFSv4 root", *conform, "--rdma", "--export", "host:/a"),
            ("read_data needs --rdma", *conform, "--only", "read_data"), ("brackets", "ping", "--rdma", "--connect", "::1"),
            ("bad_frame tests RDM1's framing", *conform, "--rdma", "--only", "bad_frame"),
            ("--listen is only for RDM1", "conform", "--rdma", "--listen", 0), ("rdm1cap", *ping, "--rdma", "-w", "a"),
            ("--udp is only", *ping, "--rdma", "--udp"), ("--fault is only", *ping, "--rdma", "--fault", "bad_proc"),
            ("compact is only", *ping, "--rdma", "--encoding", "compact"), ("at most 4068", *ping, "--rdma", "--size", 4069),
            ("at most 1024", *ping, "--rdma", "--window", 1025),
            ("unknown case 'nope'", *conform, "--only", "done,nope"), ("needs the name of a case", *conform, "--only="),
            ("unknown case 'nope'", "conform", "--list", "--skip", "nope"), ("no option --udp", *conform, "--udp"),
            ("grant tests a client", *conform, "--only", "grant"), ("json or junit", *conform, "--format", "xml"),
            ('"true"', "conform", "--listen", 0, "true"),
            ("--max-frame", *ping, "--size", 16 << 20), (r"'\x1b[2J'", *ping, "--fault", "\x1b[2J"),
            ("no RDM1 requester", *ping, "--fault", "zero_grant"),
            ("needs TCP", *ping, "--udp", "--fault", "incomplete_frame"),
            ("--encoding compact", *ping, "--fault", "compact_position_zero", "--encoding", "xdr"),
        ]:
            with self.subTest(arguments):
                child = self.run_to_end(2, *arguments)
                self.assertIn(cause, child.talk)
                self.assertEqual(child.out, b"")

    def test_a_value_follows_its_option_with_or_without_a_space(self):
        port = self.listening("serve").port
        for words in ("-c5", "-wa"), ("-c", 5, "-w", "b"), ("--count=5", "--write=c"):
            self.assertIn(b"5 sent", self.run_to_end(0, "ping", "--connect", port, *words, cwd=self.tmp).out)
        self.assertEqual(sorted(file.name for file in self.tmp.iterdir()), ["a", "b", "c"])

    def test_a_bare_port_listens_on_loopback_until_a_signal(self):
        for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
            server = self.listening("serve")
            self.dial(server.port).send(b"RDM")
            self.assertIn("listening on 127.0.0.1:", server.talk)
            server.process.send_signal(number)
            self.assertEqual(server.wait(), 0)

    def test_a_port_in_use_fails_and_makes_no_recording(self):
        for udp in [], ["--udp"]:
            port = self.listening("serve", *udp).port
            self.assertIn("in use", self.run_to_end(1, "serve", "--listen", port, *udp, "-w", self.tmp / "a").talk)
        self.assertFalse((self.tmp / "a").exists())

    def test_a_bridge_to_itself_is_refused(self):
        sock, port = self.bound()
        sock.close()
        child = self.run_to_end(1, "bridge", "--listen", port, "--connect", port, "--rdm1", "both")
        self.assertIn("same address", child.talk)

    def test_a_capped_buffer_is_reported_with_both_numbers(self):
        server = self.listening("serve", "--rcvbuf", 2**31 - 1, "--sndbuf", 50000)
        client = self.run_to_end(0, "ping", "--connect", server.port, "--sndbuf", 2**31 - 1, "--rcvbuf", 50000)
        for child, capped, kept in (server, "rcvbuf", "sndbuf"), (client, "sndbuf", "rcvbuf"):
            self.assertRegex(child.talk, rf"--{capped}: asked for 2147483647 bytes, got \d+")
            self.assertNotIn(kept, child.talk)


if __name__ == "__main__":
    harness.main()
