"""The files that a class handed in, in folders and zips as course sites export them."""

import io
import os
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from .files import PathLike

#: What one student's zip may unpack, with the zips inside it. So may a class's, beside those.
MAX_BYTES, MAX_FILES, MAX_DEPTH = 250_000_000, 10_000, 3
#: What a class's zip may unpack in all.
MAX_IN_ALL = 2_500_000_000
#: What operating systems, editors and installers leave behind, which nobody handed in.
_LITTER = re.compile(
    r"\._.*|~\$.*|\.~lock.*|\.DS_Store|__MACOSX|\.ipynb_checkpoints|Thumbs\.db|desktop\.ini"
    r"|site-packages|node_modules|__pycache__|\.git"
)
_DAMAGE = (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error)


class HandIn(NamedTuple):
    """One file, with its ``data`` if it was read.

    Attributes:
        path: where it is, for messages, such as ``"late.zip/ada/lab4.csv"``.
        name: its path within the folder or zip that was asked for.
        why: why it was not read, in words that follow ``path``.
        damaged: whether it should have been read, but could not be.
    """

    path: str
    name: PurePosixPath
    data: bytes | None = None
    why: str = ""
    damaged: bool = False


def hand_ins(source: PathLike | Iterable[PathLike], kinds: Mapping[str, int]) -> Iterator[HandIn]:
    """Every file in a folder, a zip or a list of those and files, in order of name.

    ``kinds`` goes from a lower-case ending, such as ``".csv"``, to the most bytes that such a file
    may have. A file is read if it was asked for by name, or has one of those endings, even as in
    ``ada.csv.txt``. The others are given too, so that the caller can name them.
    """
    alone = isinstance(source, str | os.PathLike)
    for part in [source] if isinstance(source, str | os.PathLike) else source:
        path = Path(part).expanduser()
        path.stat()  # a mistyped path is the caller's error, not a damaged hand-in
        if path.is_dir():
            yield from _Walk(kinds, Path() if alone else Path(part)).folder(path, PurePosixPath())
        elif path.suffix.lower() == ".zip":
            yield from _Walk(kinds, Path(part)).zip(path, PurePosixPath())
        else:
            walk = _Walk(kinds, Path(part).parent)
            yield walk.file(path, PurePosixPath(path.name), MAX_BYTES)


class _Walk:
    def __init__(self, kinds: Mapping[str, int], prefix: Path) -> None:
        self.kinds, self.prefix = {".zip": MAX_BYTES, **kinds}, prefix
        self.visited: set[Path] = set()
        #: The bytes and files that are left for the zip being read, and the bytes for its class.
        self.bytes_left, self.files_left, self.left_in_all = MAX_BYTES, MAX_FILES, MAX_IN_ALL

    def found(self, name: PurePosixPath, data: bytes | None = None, why: str = "") -> HandIn:
        path = _legible((self.prefix / name).as_posix())
        return HandIn(path, PurePosixPath(_legible(str(name))), data, why)

    def unreadable(self, name: PurePosixPath, error: Exception) -> HandIn:
        why = f"cannot be read: {getattr(error, 'strerror', None) or error}"
        return self.found(name, why=why)._replace(damaged=True)

    def limit(self, name: PurePosixPath) -> int:
        """The most bytes that a file may have, or 0 if it is not of a kind that is wanted."""
        lower = name.name.lower()
        names = lower, lower.removesuffix(".txt"), lower.removesuffix(".json")
        return next((most for n in names for end, most in self.kinds.items() if n.endswith(end)), 0)

    def why_skip(self, name: PurePosixPath) -> str:
        if any(part.startswith(".") and part != ".." for part in name.parts):
            return "is hidden"
        return "" if self.limit(name) else "is another kind of file"

    def file(self, path: Path, name: PurePosixPath, most: int) -> HandIn:
        try:
            if not path.is_file():
                raise OSError("it is a broken link, or not a file")
            _check_size(path.stat().st_size, most)
            return self.found(name, path.read_bytes())
        except (OSError, ValueError) as error:
            return self.unreadable(name, error)

    def folder(self, folder: Path, at: PurePosixPath) -> Iterator[HandIn]:
        if folder.resolve() in self.visited:
            yield self.found(at, why="is a link to a folder that was read already")
            return
        self.visited.add(folder.resolve())
        try:
            paths = [path for path in sorted(folder.iterdir()) if not _LITTER.fullmatch(path.name)]
        except OSError as error:
            yield self.unreadable(at, error)
            return
        if not paths and at.parts:
            yield self.found(at, why="is an empty folder")
        for path in paths:
            name = at / path.name
            if os.path.isdir(path) and not path.name.startswith("."):
                yield from self.folder(path, name)
            elif why := self.why_skip(name):
                yield self.found(name, why=why)
            elif path.suffix.lower() == ".zip" and os.path.isfile(path):
                self.left_in_all = MAX_IN_ALL
                for member in self.zip(path, name):
                    inner = member.name.relative_to(_legible(str(name)))
                    if not _is_unpacked(inner, member.data, path):
                        yield member
            else:
                yield self.file(path, name, self.limit(name))

    def zip(self, file: Path | io.BytesIO, at: PurePosixPath, depth: int = 1) -> Iterator[HandIn]:
        """Nothing is written to disk, so a member's name cannot reach outside."""
        try:
            if depth > MAX_DEPTH:
                raise ValueError(f"zips may lie only {MAX_DEPTH} deep")
            if depth <= 2:  # a class's zip, or a student's inside it
                self.bytes_left, self.files_left = MAX_BYTES, MAX_FILES
            with zipfile.ZipFile(file) as archive:
                members = self.members(archive, depth)
                if not members:
                    yield self.found(at, why="is an empty zip")
                for inner, member in members:
                    name = at / inner
                    if why := self.why_skip(inner):
                        yield self.found(name, why=why)
                        continue
                    try:
                        _check_size(member.file_size, self.limit(inner))
                        data = _unpack(archive, member)
                    except _DAMAGE as error:
                        yield self.unreadable(name, error)
                        continue
                    if inner.suffix.lower() == ".zip":
                        yield from self.zip(io.BytesIO(data), name, depth + 1)
                    else:
                        yield self.found(name, data)
        except _DAMAGE as error:
            yield self.unreadable(at, error)

    def members(
        self, archive: zipfile.ZipFile, depth: int
    ) -> list[tuple[PurePosixPath, zipfile.ZipInfo]]:
        """A zip's files by name, if what would be read of them is within the limits."""
        members = []
        for member in sorted(archive.infolist(), key=lambda member: member.filename):
            text = _name_of(member).replace("\\", "/")
            name = PurePosixPath(text.lstrip("/"))
            if not text.endswith("/") and not any(map(_LITTER.fullmatch, name.parts)):
                members.append((name, member))
        read = [(n, one.file_size) for n, one in members if (one.file_size or 1) <= self.limit(n)]
        whole = sum(size for _, size in read)
        own = sum(size for name, size in read if depth > 1 or name.suffix.lower() != ".zip")
        if own > self.bytes_left or len(read) > self.files_left or whole > self.left_in_all:
            raise ValueError(
                f"a zip may unpack to {MAX_BYTES // 10**6} MB and {MAX_FILES:,} files at most, and "
                f"a class's to {MAX_IN_ALL // 10**6:,} MB in all: unzip it if you trust it"
            )
        self.bytes_left -= own
        self.files_left -= len(read)
        self.left_in_all -= whole
        return members


def _name_of(member: zipfile.ZipInfo) -> str:
    """Many programs write a member's name as UTF-8 and do not say so."""
    try:
        unmarked = not member.flag_bits & 0x800
        return member.filename.encode("cp437").decode() if unmarked else member.filename
    except UnicodeError:
        return member.filename


def _legible(name: str) -> str:
    """A file's name, with a mark for each byte of it that was not UTF-8."""
    return re.sub("[\ud800-\udfff]", "\ufffd", name)


def _check_size(size: int, most: int) -> None:
    if size > most:
        raise ValueError(f"it is over {most // 10**6} MB, the most that such a file may be")


def _unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if member.flag_bits & 1:
        raise ValueError("it needs a password: unzip it yourself")
    # zipfile puts no bound on what the other methods unpack in one step.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("it is compressed in an unusual way: unzip it yourself")
    with archive.open(member) as file:
        return file.read(member.file_size)


def _is_unpacked(name: PurePosixPath, data: bytes | None, archive: Path) -> bool:
    """Whether the same file lies beside its zip, where the walk reads it anyway."""
    if data is None or ".." in name.parts:
        return False
    copies = archive.parent / name, archive.with_suffix("") / name
    return any(os.path.isfile(copy) and copy.read_bytes() == data for copy in copies)
