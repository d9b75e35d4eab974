"""--format html is one file that shows anywhere, whatever the capture holds."""
import html.parser
import re

from support import harness, wire
from support.checker import Case, exchanges, report, run
from support.packets import CLIENT, SERVER, StreamedCapture, Tcp, pcapng

EMPTY_ELEMENTS = {"meta", "br"}


class Page(html.parser.HTMLParser):
    """An HTML parser that fails on elements that do not nest."""

    def __init__(self, source):
        super().__init__()
        self.source, self.open, self.tags, self.attributes, self.text = source, [], set(), set(), ""
        self.feed(source)
        assert not self.open, self.open

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attrs)
        self.open += [] if tag in EMPTY_ELEMENTS else [tag]

    def handle_endtag(self, tag):
        assert self.open.pop() == tag, tag

    def handle_data(self, data):
        self.text += data


class Html(Case):
    def page(self, status, *arguments):
        done = run("--format", "html", *arguments)
        page = Page(done.stdout)
        self.assertEqual(done.returncode, status)
        self.assertLess(len(done.stdout.encode()), 10**6)
        self.assertFalse(page.tags & {"script", "link", "img", "iframe", "object", "image", "foreignobject"})
        self.assertFalse([name for name in page.attributes if name.startswith("on") or name in ("src", "href")])
        self.assertNotRegex(done.stdout, r"@import|url\([^#]")
        return page

    def test_the_diagnosis_comes_before_the_picture_and_that_before_the_tables(self):
        path = harness.SAMPLES / "mount-reconnects.pcapng"
        page, diagnosis = self.page(1, path), report(path)[1]["diagnosis"]
        for key in ("cause", "then", "next"):
            self.assertIn(diagnosis[key], page.text)
        body = page.source.split("</head>")[1]
        places = [body.index(mark) for mark in ("FAIL", "Cause", "<svg", "<table")]
        self.assertEqual(places, sorted(places))
        self.assertRegex(body, r"<title>[^<]*retries_exhausted")

    def test_text_from_a_file_name_or_a_capture_stays_text(self):
        path = self.tmp / "<img src=x onerror=y>&.pcapng"
        path.write_bytes(pcapng(exchanges([8] * 3)[0].packets, b"verbs/1 device=<script>\x1b port=1"))
        self.assertIn(path.name, self.page(0, path).text)

    def test_a_file_that_cannot_be_read_has_its_reason(self):
        self.assertRegex(self.page(2, self.tmp / "missing", harness.SAMPLES / "faults.pcap").text, "(?s)NOT CHECKED.*No such file.*FAIL")

    def test_many_hosts_and_findings_over_a_day_fit(self):
        with StreamedCapture(self.tmp / "a.pcap") as capture:
            links = [Tcp(capture, hosts=(f"10.0.{number >> 8}.{number & 255}", "192.0.2.1")) for number in range(1100)]
            for xid in range(1, 25):
                capture.count += 3600 * 1000
                for tcp in links:
                    tcp.send(CLIENT, wire.call(xid))
                    tcp.send(SERVER, wire.reply(xid, credit=xid % 4))
        self.assertTrue(re.search("zero_grant", self.page(1, self.tmp / "a.pcap").text))


if __name__ == "__main__":
    harness.main()
