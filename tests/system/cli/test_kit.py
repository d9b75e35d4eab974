"""Tests capture/cli through a small program whose subcommands share options."""
import signal
import subprocess

from support import harness

EXAMPLE, GENERATE = (harness.BUILD / "tests/system/cli" / name for name in ("example", "generate_example"))
PAGE = '.TH EXAMPLE 1\n.SH OPTIONS\n.\\" BEGIN generated from the option table by the build target `manuals`\n' \
       'old\n.\\" END generated\n.SH BY HAND\n'


def run(*words, program=EXAMPLE, **how):
    return subprocess.run([program, *words], **{"capture_output": True, "text": True, "timeout": 100, **how}, check=False)


class Parser(harness.Case):
    def test_spellings_and_presets(self):
        for words, settings in {
                "serve": "nobody 100 0 0 0", "dial -t7 --connect=a": "a 7 0 0 0", "dial -ut 7 --enc XDR": "nobody 7 0 1 1",
                "serve --connect-t=8 --delay 1.001": "nobody 8 1001 0 0", "dial --connect --udp": "--udp 100 0 0 0",
        }.items():
            with self.subTest(words):
                done = run(*words.split())
                self.assertEqual((done.returncode, done.stdout), (0, settings + "\n"))

    def test_usage_errors(self):
        for words, message in {
                "": "Usage: example serve", "listen": '"listen" is not a subcommand; there are serve and dial',
                "serve --connect 5": "serve has no option --connect", "serve --connect=5": "serve has no option --connect",
                "dial --conn a": "ambiguous option --conn", "dial -ux": "unknown option -x", "dial -t": "-t needs a value",
                "dial --udp=1": "--udp takes no value", "dial -t0": 'a whole number from 1 to 9000, not "0"',
                "dial --delay=": "seconds from 0 to 10", "dial --encoding x": "takes compact or xdr",
                "dial more": 'dial takes no argument, but was given "more"', "serve -- true": "takes no argument",
                "dial --": "a command must follow --",
        }.items():
            with self.subTest(words):
                done = run(*words.split())
                self.assertEqual((done.returncode, done.stdout), (2, ""))
                self.assertIn(message, done.stderr)

    def test_help(self):
        self.assertRegex(run("--help").stdout, r"\n  serve +answer calls\n  dial +make calls\n$")
        self.assertEqual([run(*words).stdout for words in (["--version"], ["dial", "--version"])], ["example 1\n"] * 2)
        text = run("serve", "-h").stdout
        self.assertNotIn("HOST", text)
        self.assertIn("do not fit on one line (default: 100) --delay", " ".join(text.split()))
        self.assertIn(" compact or xdr\n", text)
        self.assertLess(max(map(len, text.splitlines())), 80)

    def test_help_that_cannot_be_written_has_the_failure_status(self):
        with open("/dev/full", "wb") as full:
            self.assertEqual(run("--help", capture_output=False, stdout=full, stderr=subprocess.DEVNULL).returncode, 3)


class Processes(harness.Case):
    def test_a_helper_has_its_own_group_and_default_signals(self):
        script = 'read -r pid _ _ _ group _ </proc/$$/stat; [ "$pid" = "$group" ] && echo "$1" && kill -PIPE $$'
        done = run("dial", "--", "sh", "-c", script, "sh", "--help")
        self.assertEqual((done.returncode, done.stdout.splitlines()[1]), (128 + signal.SIGPIPE, "--help"))

    def test_a_helper_that_is_missing_is_named(self):
        done = run("dial", "--", "no-such-helper")
        self.assertEqual((done.returncode, "no-such-helper" in done.stderr), (3, True))

    def test_signals_ask_for_a_stop_until_the_plan_runs_out(self):
        with subprocess.Popen([EXAMPLE, "serve", "--udp"], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True,
                              preexec_fn=lambda: [signal.signal(n, signal.SIG_IGN) for n in (signal.SIGINT, signal.SIGHUP)]) as process:
            self.addCleanup(process.kill)
            process.stdout.readline()
            for number in signal.SIGINT, signal.SIGTERM:
                process.send_signal(signal.SIGHUP)
                process.send_signal(number)
                self.assertEqual(process.stderr.readline(), f"example: asked to stop by signal {number:d}\n")
            process.terminate()
            self.assertEqual(process.wait(100), -signal.SIGTERM)


class Generator(harness.Case):
    def setUp(self):
        super().setUp()
        self.page, self.script = self.tmp / "example.1", self.tmp / "example.bash"
        self.page.write_text(PAGE)
        self.assertEqual(self.generate("write"), 0)

    def generate(self, mode):
        return run(mode, self.page, self.script, program=GENERATE).returncode

    def complete(self, *words):
        script = 'source "$0"; COMP_WORDS=(example "$@"); COMP_CWORD=$#; _example; echo "${COMPREPLY[@]}"'
        return subprocess.check_output(["bash", "-c", script, self.script, *words], text=True).split()

    def test_the_page_keeps_its_own_text_and_has_each_option_once(self):
        page = self.page.read_text()
        self.assertTrue(page.startswith(PAGE.split("old")[0]) and page.endswith(PAGE.split("old")[1]))
        self.assertEqual((page.count(r"\-\-udp"), "old" in page), (1, False))
        self.assertIn(".TP\n" r"\fB\-t\fR, \fB\-\-connect\-timeout\fR \fIMS\fR" "\nHow long", page)
        self.assertIn("\n" r"\&.5 is no number, and \fBa\eb\-c\fR is well-marked." "\nThe range is from 1 to 9000.\n"
                      r"The default is \fB100\fR.", page)

    def test_a_file_that_is_out_of_date_fails_the_check(self):
        for path in self.page, self.script:
            self.assertEqual(self.generate("check"), 0)
            path.write_text(path.read_text().replace("udp", "tcp"))
            self.assertEqual((self.generate("check"), self.generate("write")), (1, 0))
        self.page.write_text(".TH EXAMPLE 1\n")
        self.assertEqual(self.generate("write"), 1)

    def test_completion(self):
        for words, expected in [
                (["d"], ["dial"]), (["--v"], ["--version"]), (["serve", "--c"], ["--connect-timeout"]),
                (["dial", "--c"], ["--connect", "--connect-timeout"]), (["dial", "-t", ""], []),
                (["serve", "--encoding", "=", "x"], ["xdr"]), (["serve", "--encoding", "="], ["compact", "xdr"]),
                (["dial", "--connect", "near,f"], ["near,far"]), (["dial", "--", "compge"], ["compgen"]),
                (["dial", "--", "ls", "--c"], []),
        ]:
            with self.subTest(words):
                self.assertEqual(self.complete(*words), expected)


harness.main()
