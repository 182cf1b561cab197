"""What the loader tells of its progress, its choices and the records that it rejects."""

from __future__ import annotations

import sys
import time
from dataclasses import dataclass, field

from .formats import FORMATS, Source
from .pieces import Piece
from .reading import Record, in_own_terms


@dataclass
class Tally:
    is_quiet: bool
    loaded: int = 0
    rejected: int = 0
    merged: str = ""
    started: float = field(default_factory=time.monotonic)
    last_shown: float = field(default_factory=time.monotonic)
    remarked_on: set[Source | str] = field(default_factory=set)

    def __str__(self) -> str:
        return f"{self.loaded:,} loaded, {self.merged}{self.rejected:,} rejected, in {time.monotonic() - self.started:.1f} s"

    def note_merge(self, added: int, updated: int) -> None:
        self.merged = f"{updated:,} updated, {max(0, self.loaded - added - updated):,} skipped, "
        self.loaded = added

    def erase_progress(self) -> None:
        if sys.stderr.isatty():
            print("\r\033[K", end="", file=sys.stderr, flush=True)

    def show_progress(self, piece: Piece) -> None:
        on_terminal = sys.stderr.isatty()
        if self.is_quiet or time.monotonic() - self.last_shown < (0.5 if on_terminal else 5):
            return
        self.last_shown = time.monotonic()
        self.erase_progress()
        share = "" if piece.share_read is None else f" {piece.share_read:.0%}"
        print(f"{piece.source.path.name}{share}: {self}", end="" if on_terminal else "\n", file=sys.stderr, flush=True)

    def show_notice(self, piece: Piece) -> None:
        """One for each file of many records, and one for all the files of a format that has a graph in each."""
        source = piece.source
        subject: Source | str = source if FORMATS[source.format].can_cut else source.format
        if piece.notices and subject not in self.remarked_on:
            self.remarked_on.add(subject)
            self.erase_progress()
            print(f"{source.shown}: {in_own_terms(piece.notices[0])}", file=sys.stderr)

    def count(self, source: Source, records: list[Record]) -> None:
        for record in records:
            if record.graph is None:
                self.reject(source.shown, record)
            else:
                self.loaded += 1

    def reject(self, file: str, record: Record) -> None:
        self.rejected += 1
        self.erase_progress()
        # A name could otherwise send codes to the terminal.
        name = "".join(c if c.isprintable() else " " for c in record.name[:200]) + ": " if record.name else ""
        print(f"{file}:{record.line}: {name}{in_own_terms(record.error or '')}", flush=True)
