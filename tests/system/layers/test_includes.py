"""No include points up the layers, and the check notices one that does."""
import graphlib
import shutil

import layers
from support import harness

REFUSED = [
    ("plugin/core/codec", '#include "core/net/packet.h"', "may not include plugin/core/net/packet.h"),
    ("plugin/core/codec", '#include "core/base/printable.h"', "may not include"),
    ("plugin/core/net", '#include "core/nfs/walk.h"', "may not include"),
    ("plugin/core/net", '#include "../transport/flow.h"', "may not include plugin/core/transport/flow.h"),
    ("plugin/core/transport", " # include <core/analysis/rules/rule.h>", "may not include"),
    ("plugin/core/analysis", '#include "core/report/policy.h"', "may not include"),
    ("plugin/core/analysis", '#include "core/net/unwrap.h"', "may not include"),
    ("plugin/core/analysis", '#include "core/transport/flow.h"', "may not include"),
    ("plugin/core/analysis/rules", '#include "core/net/packet.h"', "may not include"),
    ("plugin/core/report", '#include "core/engine.h"', "may not include"),
    ("plugin/core", '#include "dissector/compat.h"', "may not include"),
    ("plugin/core", '#include "verbs/inventory.h"', "may not include"),
    ("plugin/check", "#include <wiretap/wtap.h>", "Wireshark's"),
    ("plugin/core", "#include <wireshark.h>", "Wireshark's"),
    ("plugin/dissector", '#include "check/options.h"', "may not include"),
    ("capture/file", '#include "record/trace.h"', "may not include"),
    ("capture/link/endpoint/socket", '#include "link/rpc/draft.h"', "may not include"),
    ("capture/link/commands", '#include "link/conform/case.h"', "may not include"),
    ("plugin/core/net", '#include "generated.h"', "no file of the project"),
    ("plugin/core/unplanned", "", "has no row"),
]


class Includes(harness.Case):
    def test_none_points_up(self):
        self.assertEqual(list(layers.faults(harness.SOURCE)), [])

    def test_the_table_is_of_this_tree(self):
        sources = layers.sources(harness.SOURCE)
        folders = set(map(layers.folder_of, sources))
        self.assertEqual(set(layers.MAY_INCLUDE), folders)
        self.assertEqual({entry for row in layers.MAY_INCLUDE.values() for entry in row} - folders, set())

    def test_no_two_folders_may_include_each_other(self):
        below = {folder: set(row) - {folder} for folder, row in layers.MAY_INCLUDE.items()}
        self.assertLessEqual(set(below), set(graphlib.TopologicalSorter(below).static_order()))

    def test_no_files_form_a_cycle(self):
        self.assertIsNone(layers.cycle(harness.SOURCE))

    def test_a_cycle_of_files_is_found(self):
        (self.tmp / "plugin").mkdir()
        for name, text in {"a.h": "", "b.h": "", "a.c": '#include "b.h"', "b.c": '#include "a.h"'}.items():
            (self.tmp / "plugin" / name).write_text(text)
        self.assertEqual(set(layers.cycle(self.tmp)), {"plugin/a", "plugin/b"})

    def test_each_kind_of_fault_is_refused(self):
        for root in layers.ROOTS:
            shutil.copytree(harness.SOURCE / root, self.tmp / root)
        for number, (folder, line, _) in enumerate(REFUSED):
            (self.tmp / folder).mkdir(exist_ok=True)
            (self.tmp / folder / f"planted{number}.c").write_text(line + "\n")
        faults = dict(fault.split(":1: ", 1) for fault in layers.faults(self.tmp) if "/planted" in fault)
        for number, (folder, line, expected) in enumerate(REFUSED):
            with self.subTest(folder=folder, line=line):
                self.assertIn(expected, faults.get(f"{folder}/planted{number}.c", ""))


if __name__ == "__main__":
    harness.main()
