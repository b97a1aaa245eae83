"""Whose each hand-in is, and on whose deal it is marked."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..common.messages import quote
from .hand_ins import Notebook, Upload, Uploader, read_uploads
from .students import Roster, Student, alike, folded, id_key, words_of


class Remark(NamedTuple):
    """Something for the instructor to know, with its ``status`` if it is amiss."""

    status: str
    words: str


class File(NamedTuple):
    """A hand-in: its notebook, or else ``why`` it has none, and whether it should have had."""

    path: str
    notebook: Notebook | None = None
    why: str = ""
    damaged: bool = False

    @property
    def typed(self) -> str:
        """The name that was typed in it, if any."""
        return self.notebook.name if self.notebook else ""


class Work(NamedTuple):
    """A hand-in as one student's: where it came from, and the name whose deals it is marked on."""

    file: File
    upload: Upload | None
    deal: str
    remarks: list[Remark]
    #: Whether a check made under another spelling of that name is marked on its own deal.
    any_spelling: bool


@dataclass(eq=False)
class Owner:
    """A row of the marks: a student on the list, or whoever else handed something in."""

    label: str
    student: Student | None = None
    id: str = ""
    works: list[Work] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)


def _by_id(uploader: Uploader, roster: Roster, typed: str) -> list[Student]:
    """A group's number may equal a stranger's, so the file's or the typed name must agree."""
    numbered = [
        one
        for one in roster.numbered(uploader.site, uploader.number)
        if one.bears(uploader.name) or alike(typed, one.name) or alike(typed, one.types)
    ]
    found = (numbered, *map(roster.with_id, uploader.ids))
    return next((students for students in found if len(students) == 1), [])


def _uploads(
    files: Sequence[File], lists: Mapping[str, bytes], roster: Roster
) -> dict[str, Upload]:
    """``lab_1_2_final.ipynb`` has Canvas's form too, so most such names must name a student."""
    paths = [file.path for file in files]
    uploads, votes = read_uploads(paths, lists), []
    from_canvas = any("Canvas" in one.numbers for one in roster.students)
    for file in files:
        upload = uploads.get(file.path)
        if upload and file.notebook and upload.uploaders[0].site == "Canvas":
            uploader = upload.uploaders[0]
            is_named = alike(uploader.name, file.typed) or bool(roster.named(uploader.name))
            is_listed = upload.attempt >= 100 and bool(roster.numbered("Canvas", uploader.number))
            is_a_name = uploader.name.isalpha() and len(uploader.name) > 6
            is_a_group = from_canvas and not uploader.name.lower().startswith("lab")
            is_like_canvas = upload.attempt >= 10_000 and (is_a_name or is_a_group)
            votes.append(is_named or is_listed or is_like_canvas)
    if 2 * sum(votes) < len(votes):
        uploads = read_uploads(paths, lists, canvas=False)
    return {path: _by_its_members(upload, roster) for path, upload in uploads.items()}


def _by_its_members(upload: Upload, roster: Roster) -> Upload:
    """Moodle names a group's files after the group, and its worksheet says who is in it."""
    site, number, _, name = upload.uploaders[0]
    if site != "Moodle" or any(alike(one.name, name) for one in roster.numbered(site, number)):
        return upload
    members = [
        Uploader(site, one.numbers.get(site, ""), one.ids, one.name)
        for one in roster.in_group(name)
    ]
    return upload._replace(uploaders=tuple(members)) if members else upload


class _Register:
    """Gives hand-ins to their owners."""

    def __init__(self, roster: Roster | None, by: str | None) -> None:
        self.has_list, self.roster, self.by = roster is not None, roster or Roster(()), by
        self.listed = {
            one: Owner(one.label, one, next(iter(one.ids), "")) for one in self.roster.students
        }
        self.others: list[Owner] = []

    def stranger(self, label: str, why: str, id: str = "") -> Owner:
        """A row for someone who is not on the list, or for anyone if there is no list."""
        owner = Owner(label, None, id)
        if self.has_list:
            owner.remarks.append(Remark("not listed", f"{why} the class list"))
        self.others.append(owner)
        return owner

    def by_name(self, uploader: Uploader, taken: set[Student]) -> list[Student]:
        """Where the ids have ``taken`` some, a student with another number is only a namesake."""
        found = self.roster.named(uploader.name) or self.roster.nearly_named(uploader.name)
        return [
            one for one in found if not (taken and (one in taken or uploader.site in one.numbers))
        ]

    def owners_of(self, sent: Mapping[Uploader, list[File]]) -> Iterator[tuple[Uploader, Owner]]:
        """By the list's ids, then by the site's name, and only then by the name that was typed."""
        typed = {u: next((f.typed for f in files if f.typed), "") for u, files in sent.items()}
        by_id = {uploader: _by_id(uploader, self.roster, typed[uploader]) for uploader in sent}
        taken = {one for found in by_id.values() for one in found}
        by_name = {u: self.by_name(u, taken) for u in sent if not by_id[u]}
        claims = Counter(found[0] for found in by_name.values() if len(found) == 1)
        typists = Counter(folded(typed[u]) for u, found in by_name.items() if len(found) != 1)
        for uploader, name in typed.items():
            found = by_id[uploader] or by_name[uploader]
            if len(found) == 1 and (by_id[uploader] or claims[found[0]] == 1):
                yield uploader, self.listed[found[0]]
                continue
            # A typed name is believed if nobody else has it, and the site does not gainsay it.
            shares_a_word = any(w in folded(uploader.name) for w in words_of(name) if len(w) > 1)
            believed = name and typists[folded(name)] == 1 and (shares_a_word or not uploader.name)
            guess = self.roster.named(name) if believed and not taken else []
            lack = "does not name the uploader"
            if len(found) > 1 and typists[folded(name)] == 1:  # an id tells namesakes apart
                guess = [one for one in found if folded(one.types) == folded(name)]
                lack = "has namesakes of the uploader"
            if len(guess) == 1 and guess[0] not in claims:
                claims[guess[0]] += 1
                words = f"the list {lack}, {uploader}, so the typed name is used"
                self.listed[guess[0]].remarks.append(Remark("", words))
                yield uploader, self.listed[guess[0]]
                continue
            own = alike(uploader.name, name) or (believed and not uploader.name)
            label = name if own and not self.has_list else str(uploader)
            how = "cannot be told from a namesake on" if found else "is not on"
            why = f"the uploader, {quote(str(uploader))}, {how}"
            yield uploader, self.stranger(label, why, uploader.id)

    def add_uploads(self, files: Iterable[File], uploads: Mapping[str, Upload]) -> None:
        sent: dict[Uploader, list[File]] = defaultdict(list)
        for file in files:
            for uploader in uploads[file.path].uploaders:
                sent[uploader].append(file)
        owners = dict(self.owners_of(sent))
        known = Roster(Student(str(u), str(u), u.name, u.ids) for u in sent)
        everyone = dict(zip(known.students, owners.values(), strict=True)) | self.listed
        typed_by = defaultdict(set)
        for uploader, own in sent.items():
            for file in own:
                typed_by[folded(file.typed)].add(owners[uploader])
        for uploader, owner in owners.items():
            has_groups = uploader.site in ("Canvas", "Moodle")
            if has_groups and owner.student and not owner.student.bears(uploader.name):
                words = f"the site names it after {quote(uploader.name)}, which may be a group"
                owner.remarks.append(Remark("group", f"{words}: give its members this score"))
            for file in sent[uploader]:
                group = {owners[one] for one in uploads[file.path].uploaders}
                fits = self.roster.named(file.typed) or known.named(file.typed)
                fits = fits or self.roster.nearly_named(file.typed)
                whose = {everyone[one] for one in fits if file.typed}
                shared = bool(typed_by[folded(file.typed)] - group) and not whose
                anothers = bool(whose) and not whose & group
                typist = owner if owner in whose else next(iter(whose & group), owner)
                deal, remarks = self.deal(typist, file.typed, uploader, anothers)
                if shared and file.typed and self.by is None:
                    words = f"another student's notebook is also under {quote(file.typed)}"
                    remarks.append(Remark("wrong name", words))
                owner.works.append(Work(file, uploads[file.path], deal, remarks, not self.by))

    def add_plain(self, files: Iterable[File]) -> None:
        """Files with no uploader go by the name that was typed."""
        strangers: dict[str, Owner] = {}
        for file in files:
            name = file.typed
            found = name and (self.roster.named(name) or (self.by and self.roster.with_id(name)))
            if not name:
                owners = [Owner(file.path)]
                self.others += owners
            elif found and len({folded(one.types) for one in found}) == 1:
                owners = [self.listed[one] for one in found]
            else:
                why = f"{quote(name)} {'fits several names on' if found else 'is not on'}"
                if folded(name) not in strangers:
                    strangers[folded(name)] = self.stranger(name, why)
                owners = [strangers[folded(name)]]
            for owner in owners:
                deal, remarks = self.deal(owner, name, None, anothers=False)
                if len(owners) > 1:
                    words = "two students have this name: check whose this is"
                    remarks.append(Remark("duplicate", words))
                owner.works.append(Work(file, None, deal, remarks, not self.by))

    def deal(
        self, owner: Owner, typed: str, uploader: Uploader | None, anothers: bool
    ) -> tuple[str, list[Remark]]:
        """The name whose deals a notebook is marked on, and what there is to say of that."""
        student = owner.student
        own = student.types if student else owner.label if uploader else ""
        marked = f"so it is marked on the deal of {quote(own)}"
        if not typed:
            practice = "so it is marked on the practice deal"
            return own, [Remark("unnamed", f"it has no name, {marked if own else practice}")]
        if folded(typed) == folded(own):
            return typed, []
        if anothers:
            return own, [Remark("wrong name", f"{quote(typed)} is another student, {marked}")]
        if student and self.by is not None:
            how = "is spelt otherwise than" if id_key(typed) == id_key(own) else "is not"
            return own, [Remark("wrong name", f"{quote(typed)} {how} their {self.by}, {marked}")]
        if student and student.name:
            words = f"typed {quote(typed)} and not {quote(own)}, which gives other deals"
            return typed, [Remark("", words)]
        return typed, []


def find_owners(
    files: Sequence[File], lists: Mapping[str, bytes], roster: Roster | None, by: str | None
) -> list[Owner]:
    """The class list's students in its order, and then the others, each with their hand-ins."""
    register = _Register(roster, by)
    uploads = _uploads(files, lists, register.roster)
    uploaded = [file for file in files if file.path in uploads]
    real = [f for f in uploaded if "previewuser" not in str(uploads[f.path].uploaders[0]).lower()]
    register.add_uploads(real, uploads)
    register.add_plain(f for f in files if f.path not in uploads and (f.notebook or f.damaged))
    nameless = {file.path for file in files}
    register.others.sort(key=lambda owner: (owner.label in nameless, folded(owner.label)))
    return [*register.listed.values(), *register.others]
