"""Tests conform --expect: known failures do not change the exit status, and an unexpected pass is marked."""
from xml.etree import ElementTree

import peers
from mock_server import Call
from peers import named
from support import harness

SOME = ("--only", "null_call,bad_proc,cut_list,msgp", "--timeout", 30000, "--encoding", "xdr")


class Expect(peers.Case):
    def file(self, contents, name="known.txt"):
        (self.tmp / name).write_bytes(contents)
        return "--expect", self.tmp / name

    def lax(self, *kinds):
        return "--connect", self.mock_server(**dict.fromkeys(kinds, Call.reply)).port

    def test_only_a_failure_that_is_not_listed_fails_the_run(self):
        known = self.file(b"bad_proc\n")
        cases = self.conform(0, *self.lax("proc"), *SOME, *known)
        self.assertEqual(named(cases, "fail"), ["bad_proc"])
        self.assertEqual({name: case["expected"] for name, case in cases.items() if "expected" in case}, {"bad_proc": True})
        cases = self.conform(1, *self.lax("proc", "cut"), *SOME, *known)
        self.assertEqual([cases[name].get("expected") for name in named(cases, "fail")], [True, None])
        self.conform(0, *self.lax("proc", "cut"), *SOME, *known, *self.file(b"cut_list", "more.txt"))

    def test_a_listed_case_that_passes_is_news_in_every_format(self):
        options = (*self.lax("proc", "msgp"), *SOME, *self.file(b"bad_proc\ncut_list\ndone\n"))
        cases = self.conform(0, *options)
        self.assertEqual({name: case["result"] for name, case in cases.items() if case.get("news")}, {"cut_list": "pass"})
        text = self.run_to_end(0, "conform", *options).out.decode()
        self.assertRegex(text, r"fail  bad_proc .*  \(expected\)\n +Sent: ")
        self.assertRegex(text, r"pass  cut_list .*  \(news: --expect lists this case as failing, but it passes\)\n")
        self.assertIn("\nPASS: the server passed 2 (1 news), failed 2 (1 expected) (1 only a SHOULD); 0 skipped\n", text)
        root = ElementTree.fromstring(self.run_to_end(0, "conform", "--format", "junit", *options).out)
        self.assertEqual(root.get("failures"), "0")
        self.assertIn("as --expect says", root.find(".//testcase[@name='bad_proc']/skipped").get("message"))
        self.assertIn("News", root.find(".//testcase[@name='cut_list']/system-out").text)

    def test_a_listed_failure_that_ends_the_run_gives_no_pass(self):
        for name, how in ("null_call", {"valid": Call.refuse}), ("bad_proc", {"proc": Call.crash}):
            self.conform(2, "--connect", self.mock_server(**how).port, *SOME, "--connect-timeout", 1000,
                         *self.file(name.encode()))

    def test_the_file_as_editors_save_it(self):
        for contents in (b"\xef\xbb\xbfbad_proc\r\n\r\n", b"# caf\xe9\n\n \tbad_proc\t# known, #12\nread_data\ngrant",
                         b"# old\rbad_proc\rbad_proc\r"):
            self.conform(0, *self.lax("proc"), *SOME, *self.file(contents))
        self.conform(1, *self.lax("proc"), *SOME, *self.file(b""))

    def test_a_file_that_cannot_be_used_is_a_usage_error(self):
        for cause, *option in [("a:2: unknown case 'bad_prok'", *self.file(b"done\nbad_prok\n", "a")),
                               (r"b:1: unknown case '\x1b[2J x'", *self.file(b"\x1b[2J x", "b")),
                               ("UTF-8", *self.file("done\n".encode("utf-16"), "c")),
                               ("No such file", "--expect", self.tmp / "absent"), ("directory", "--expect", self.tmp),
                               ("larger than 1 MiB", "--expect", "/dev/zero")]:
            child = self.run_to_end(2, "conform", "--connect", self.bound()[1], *option)
            self.assertEqual((cause in child.talk, child.out), (True, b""), child.talk)

    def test_the_shipped_lists_name_cases(self):
        lists = list((harness.SOURCE / "capture/link/expect").iterdir())
        self.assertIn("linux-6.1.txt", [path.name for path in lists])
        for path in lists:
            self.run_to_end(0, "conform", "--rdma", "--list", "--expect", path)


if __name__ == "__main__":
    harness.main()
