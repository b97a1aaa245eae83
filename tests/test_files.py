"""Bytes as people's programs save them."""

import contextlib

import pytest

from pyramid_widget.common.files import WorkbookError, decode

ENCODINGS = "utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"


@pytest.mark.parametrize("text", ["Name\nŁukasz Żak\nNell\n", "6♣ 7♥ K♠", "Name,ID\nZoë,1\n", "ab"])
@pytest.mark.parametrize("encoding", ENCODINGS)
def test_text_reads_as_it_was_written(text, encoding):
    with contextlib.suppress(UnicodeEncodeError):
        assert decode(text.encode(encoding)) == decode(text.encode(encoding) + bytes(8)) == text


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_with_no_mark_is_read_right_or_refused(encoding):
    assert decode("Name\nZoë\n".encode(encoding)) == "Name\nZoë\n"
    with pytest.raises(WorkbookError, match="no byte-order mark"):
        decode("Name\nŁukasz Żak\nNell\n".encode(encoding))
