import errno
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from subpixel import InputError
from subpixel.files import check_outputs, read_bytes, read_text, write_files


@pytest.fixture
def old(tmp_path, monkeypatch):
    """The only file in the working folder."""
    monkeypatch.chdir(tmp_path)
    Path("old").write_text("kept")
    return Path("old")


def test_the_limit_is_exact(old):
    assert read_bytes(old, limit=4) == b"kept"
    with pytest.raises(InputError, match="old: is larger than the limit of 3 bytes"):
        read_bytes(old, limit=3)


@pytest.mark.parametrize("name", ["missing", ".", "old/inside"])
def test_what_cannot_be_read_is_named(old, name):
    with pytest.raises(InputError, match=f"{name}: cannot be read"):
        read_bytes(name, limit=10)


def test_text_loses_its_byte_order_mark_and_nothing_else(old):
    old.write_bytes(b"\xef\xbb\xbfcaf\xc3\xa9\r\n")
    assert read_text(old, limit=99) == "caf\u00e9\r\n"


def test_text_that_is_not_utf8_is_refused_by_line(old):
    old.write_bytes(b"\xef\xbb\xbf1\n2\n\xe9\n")
    with pytest.raises(InputError, match="old:3: is not UTF-8"):
        read_text(old, limit=99)


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_an_output_may_not_be_an_input_by_another_name(old, link):
    link(old, "alias")
    with pytest.raises(InputError, match="alias: is also an input"):
        check_outputs([None, "alias"], inputs=[old, None])


@pytest.mark.parametrize(
    ("outputs", "cause"),
    [
        (["new", "./new"], "is also another output"),
        (["."], "is a folder"),
        (["old/new"], "cannot be written"),
        (["n" * 999], "cannot be written"),
    ],
)
def test_hopeless_outputs_are_refused_before_the_work(old, outputs, cause):
    with pytest.raises(InputError, match=cause):
        check_outputs(outputs, inputs=[])


UNPRIVILEGED = """
import os, sys
from subpixel.files import check_outputs
if os.getuid() == 0:  # Root may write anywhere.
    os.setuid(65534)
check_outputs([sys.argv[1]], inputs=[])
"""


@pytest.mark.skipif(os.name != "posix", reason="needs a folder's mode to count")
def test_a_read_only_folder_is_refused_before_the_work():
    with tempfile.TemporaryDirectory(suffix="locked") as folder:  # Only we may enter `tmp_path`.
        Path(folder).chmod(0o555)
        command = [sys.executable, "-c", UNPRIVILEGED, f"{folder}/deep/new"]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert "locked is read-only" in done.stderr


def test_bytes_text_and_pieces_are_written_into_new_folders(old):
    contents = {old: b"\0", Path("a/b/text"): "\u00e9\n", Path("pieces"): iter(["1", "2"])}
    check_outputs(contents, inputs=[])
    write_files(contents)
    assert [path.read_bytes() for path in contents] == [b"\0", b"\xc3\xa9\n", b"12"]


@pytest.mark.parametrize(
    ("mishap", "raised"),
    [(OSError(errno.ENOSPC, "No space"), InputError), (KeyboardInterrupt(), KeyboardInterrupt)],
)
def test_a_mishap_leaves_the_folder_as_it_was(old, mishap, raised):
    def pieces():
        yield b"half"
        raise mishap

    with pytest.raises(raised):
        write_files({old: "replaced", Path("new"): pieces()})
    assert list(Path().iterdir()) == [old]
    assert old.read_text() == "kept"


def test_a_replaced_file_keeps_its_link_and_its_permissions(old):
    old.chmod(0o600)
    Path("alias").symlink_to(old)
    write_files({Path("alias"): "replaced"})
    assert (old.read_text(), old.stat().st_mode & 0o777) == ("replaced", 0o600)


def test_a_pipe_is_written_to_and_not_replaced(old):
    os.mkfifo("pipe")
    with os.fdopen(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_files({Path("pipe"): "through"})
        assert reader.read() == b"through"
