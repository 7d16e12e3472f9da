"""The results folder, without Snakemake."""

import tempfile
from contextlib import suppress
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from clusterline.storage.folder import ResultsFolder
from clusterline.storage.tidying import remove_outdated


@given(st.lists(st.sampled_from(["write", "edit", "fail", "tidy"]), max_size=8))
def test_no_order_of_writes_failures_and_clean_ups_loses_an_edit_or_halves_a_file(actions):
    def cut_short():
        yield b"half"
        raise OSError

    with tempfile.TemporaryDirectory() as top:
        folder, path, edits = ResultsFolder(top, note=print), Path(top, "runs/a/labels.csv"), set()
        for number, action in enumerate(actions):
            if action == "write":
                folder.write("runs/a/labels.csv", b"ours %d" % number)
                assert path.read_bytes() == b"ours %d" % number
            elif action == "edit" and path.exists():
                edits.discard(path.read_bytes())
                path.write_bytes(b"mine %d" % number)
                edits.add(path.read_bytes())
            elif action == "fail":
                with suppress(OSError):
                    folder.write("runs/a/labels.csv", cut_short())
            elif action == "tidy":
                remove_outdated(folder, "", jobs=[], tables=[], whole=True)
                assert not path.exists() or path.read_bytes() in edits
            present = {file.read_bytes() for file in Path(top).glob("runs/a/*")}
            assert {content for content in present if not content.startswith(b"ours")} == edits
