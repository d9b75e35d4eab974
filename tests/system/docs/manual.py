"""The manual's pages, and the parts of them that come from the product. As a script, it renews those parts.

They are the tables of findings.md, and the output in each `console` block. Such a block shows the first paragraph
that each of its `$` commands prints.
"""
import os
import re
import subprocess
import textwrap

from support import harness

DOCS = harness.SOURCE / "docs"
PAGES = [harness.SOURCE / "README.md", harness.SOURCE / "CHANGELOG.md", *sorted(DOCS.glob("*.md"))]
ENVIRONMENT = {**os.environ, "PATH": f"{harness.BUILD / 'bin'}:{os.environ['PATH']}", "LC_ALL": "C.UTF-8"}
WIDTH = 100


def page(name):
    return (DOCS / name).read_text()


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.M | re.S)


def workspace():
    """A folder that looks like the top of a built source tree."""
    folder = harness.public_folder()
    (folder / "samples").symlink_to(harness.SAMPLES)
    (folder / "build").symlink_to(harness.BUILD.resolve())
    return folder


def transcript(block):
    folder, lines = workspace(), []
    for command in re.findall(r"^\$ (.*)", block, re.M):
        done = subprocess.run(["bash", "-c", command], cwd=folder, env=ENVIRONMENT, stdin=subprocess.DEVNULL,
                              capture_output=True, text=True, timeout=300, check=False)
        # Status 1 is rdm1check's FAIL.
        assert done.returncode in (0, 1) and not done.stderr, f"{command} exited {done.returncode}: {done.stderr}"
        first, _, rest = done.stdout.partition("\n\n")
        lines.append(f"$ {command}")
        for line in first.splitlines():
            lines += textwrap.wrap(line, WIDTH, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False)
        lines += ["..."] if rest else []
    return "".join(line + "\n" for line in lines)


def rule_tables():
    return subprocess.run([harness.BUILD / "tests/system/docs/rule_tables"], capture_output=True, text=True, check=True).stdout


def renewed(text):
    text = re.sub(r"(^```console\n)(.*?)(?=^```)", lambda block: block[1] + transcript(block[2]), text, flags=re.M | re.S)
    return re.sub(r"(<!-- BEGIN generated from the rule table.*?\n).*?(?=<!-- END)", lambda part: part[1] + rule_tables(),
                  text, flags=re.S)


if __name__ == "__main__":
    for path in PAGES:
        path.write_text(renewed(path.read_text()))
