"""The relinking rule: which of the files found is which of the pictures known.

Keywords follow the picture, not its name. A picture is, in this order:

1. a file with its content, and with its identity on disk or its name;
2. an edit of it: the file with its identity on disk, or else one at its name that is like it;
3. any other file with its content;
4. the file at its name, if nothing is at stake or there is nothing else to go by.

Otherwise it is missing, and keeps its decisions. A file that took its name is a new picture, and
where the two may yet be one, the person is asked.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Hashable, Sequence
from dataclasses import dataclass, field
from functools import cache
from posixpath import basename

from tagfield.imaging.nodes import is_certain
from tagfield.indexing.links import Likeness, Link, Record, Sighting

Compare = Callable[[Record, Sighting], Likeness]


@dataclass
class Relinking:
    links: list[Link] = field(default_factory=list)
    lost: list[Record] = field(default_factory=list)
    doubts: dict[str, Record] = field(default_factory=dict)
    """By a file's name, the picture that had that name and may be the same one."""
    versions: dict[str, Record] = field(default_factory=dict)
    """By a new file's name, the picture that it is an edit of. That one was renamed to make room,
    as some editors do to keep the original."""


def relink(
    records: Sequence[Record], files: Sequence[Sighting], known: Container[str], compare: Compare
) -> Relinking:
    """`known` has the digests of all the project's pictures, also of those that are in place."""
    rule = _Rule(records, files, known, cache(compare))
    pairing = rule.pairing
    pairing.match(lambda each: each.digest and each.node and (each.digest, each.node, each.name))
    pairing.match(lambda each: each.digest and each.node and (each.digest, each.node))
    pairing.match(lambda each: each.digest and (each.digest, each.name))

    # A file with the content of a picture that is still sought is that picture, and no edit.
    spoken_for = {record.digest for record in pairing.records if record.digest}
    pairing.match(lambda each: each.node and (each.node, each.name), rule.is_same_file, spoken_for)
    pairing.match(lambda each: each.node, rule.is_same_file, spoken_for)
    pairing.match(lambda each: each.name, rule.is_edit, spoken_for)

    pairing.match(lambda each: each.digest and (each.digest, basename(each.name)))
    pairing.match(lambda each: each.digest)

    pairing.match(lambda each: each.size_and_time, rule.has_its_own_size_and_time)
    pairing.match(lambda each: each.name, rule.goes_by_name)
    return rule.outcome()


class _Rule:
    def __init__(
        self,
        records: Sequence[Record],
        files: Sequence[Sighting],
        known: Container[str],
        compare: Compare,
    ) -> None:
        self.pairing = _Pairing(records, files)
        self._records, self._files, self._known, self._compare = records, files, known, compare
        self._stamps = Counter(
            [r.size_and_time for r in records] + [f.size_and_time for f in files]
        )

    def is_same_file(self, record: Record, file: Sighting) -> bool:
        """They have one identity on disk. But a file can be overwritten, and a number reused."""
        stayed = file.name == record.name and not record.was_missing
        is_sure = is_certain(file.node) or stayed
        if not record.digest:
            return is_sure or record.size_and_time == file.size_and_time
        if not record.decided:
            return is_sure
        likeness = self._compare(record, file)
        is_overwritten = file.digest in self._known or likeness == Likeness.ANOTHER
        return likeness in (Likeness.ALIKE, Likeness.LOOKALIKE) or (is_sure and not is_overwritten)

    def is_edit(self, record: Record, file: Sighting) -> bool:
        return record.is_at_stake and self._compare(record, file) == Likeness.ALIKE

    def has_its_own_size_and_time(self, record: Record, file: Sighting) -> bool:
        """For a picture that was never read, the last thing that can tell where it went."""
        return not record.digest and self._stamps[file.size_and_time] == 2

    def goes_by_name(self, record: Record, file: Sighting) -> bool:
        if not record.decided:
            return True
        if record.was_missing:
            return False
        return not record.digest or self._compare(record, file) == Likeness.UNREADABLE

    def outcome(self) -> Relinking:
        result = Relinking(self.pairing.links, list(self.pairing.records))
        went = {link.record: link.file for link in result.links}
        holders = {r.name: r for r in reversed(self._records) if r.decided and r.has_file}
        for file in self._files:
            record = holders.get(file.name)
            if record is None or (record in went and file not in self.pairing.files):
                continue
            likeness = self._compare(record, file) if record.digest else Likeness.UNLIKE
            is_novel = file.digest not in self._known and file in self.pairing.files
            was_renamed = record in went and went[record].node == record.node != 0
            if was_renamed:
                if is_novel and likeness == Likeness.ALIKE:
                    (result.doubts if record.is_video else result.versions)[file.name] = record
            elif likeness == Likeness.ALIKE or (
                is_novel and (likeness != Likeness.ANOTHER or file.node == record.node != 0)
            ):
                result.doubts[file.name] = record
        return result


class _Pairing:
    """The links made so far, and the records and files that are still free."""

    def __init__(self, records: Sequence[Record], files: Sequence[Sighting]) -> None:
        self.links: list[Link] = []
        self.records = dict.fromkeys(records)
        self.files = dict.fromkeys(files)

    def match(
        self,
        key: Callable[[Record | Sighting], Hashable],
        holds: Callable[[Record, Sighting], bool] = lambda record, file: True,
        but_for: Container[str] = (),
    ) -> None:
        """Links what has the same key, unless that is empty. `but_for` has digests of files."""
        waiting: defaultdict[Hashable, list[Record]] = defaultdict(list)
        for record in reversed(self.records):
            if value := key(record):
                waiting[value].append(record)
        for file in list(self.files):
            claimants = waiting.get(key(file))
            if claimants and file.digest not in but_for and holds(claimants[-1], file):
                record = claimants.pop()
                self.links.append(Link(record, file))
                del self.records[record], self.files[file]
