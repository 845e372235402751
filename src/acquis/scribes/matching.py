"""Which of a folder's patterns an observation votes for. A vote is for one piece of advice."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from acquis.formats.report import Accepted, Heard
from acquis.model import DEFAULT_STACK, OBSERVED, Decided, Entry, Holding, Pattern, Text
from acquis.names import canonical, longer_id, shorter_id
from acquis.place import Place
from acquis.rules import advice, review
from acquis.rules.merging import Heirs, Patterns, heir_in, under_a_free_id
from acquis.rules.tally import Tally, heir_of
from acquis.safety import gives_orders


def keys_in_question(heard: Heard) -> list[str]:
    """The ids under which the advice of an observation may be known."""
    key = heard.pattern_id
    replaced = [heard.replaces, shorter_id(heard.replaces)] if heard.replaces else []
    return [key, longer_id(key, heard.text.wording), shorter_id(key), *replaced]


class Matcher(NamedTuple):
    """One report, and what its folder knows. `patterns` grows as observations are matched."""

    report: Accepted
    place: Place
    patterns: Patterns
    votes: Mapping[str, Tally]
    toolkit: Mapping[str, Entry]
    decided: Decided
    heirs: Heirs
    new: Pattern  # what a pattern starts as in this folder

    def match_all(self) -> tuple[dict[str, Heard], list[str]]:
        """What is said of each pattern, by key; and notes for the reporter."""
        heard_of: dict[str, Heard] = {}
        notes = []
        for heard in self.report.observations:
            old = self.known(heard.replaces) if heard.replaces else None
            if old:
                self.patterns.setdefault(old.key, old)
            pattern, note = self.match(heard)
            self.patterns[pattern.key] = pattern
            if not heard.is_observed or heard_of.get(pattern.key, heard).is_observed:
                heard_of[pattern.key] = heard
            if old and old.key != pattern.key:
                said = f"Replaced by {pattern.key}."
                heard_of[old.key] = Heard(outcome="obsolete", pattern_id=old.key, note=said)
            elif heard.replaces:
                notes.append(
                    f"{pattern.key} replaces nothing: no other lesson here is {heard.replaces}."
                )
            elif note:
                notes.append(note)
        return heard_of, notes

    def match(self, heard: Heard) -> tuple[Pattern, str]:
        """The pattern, with any text that it lacked; and a note if the id is other advice's too."""
        if heard.is_observed and heard.avoid:
            return self._observed(heard), ""
        if heard.replaces == heard.pattern_id:  # so it is no vote for what has that id
            heard = replace(heard, by_title=True)
        if known := self._same_advice(heard) or self._named(heard):
            return self._completed(known, heard), ""
        pattern = self._completed(self._started(heard), heard)
        return pattern, self._namesake_note(heard.pattern_id, pattern)

    def known(self, pattern_id: str) -> Pattern | None:
        """The pattern that a vote with just this id would be for, if the folder can see one."""
        return self._named(Heard(outcome="noted", pattern_id=pattern_id))

    def entry_of(self, pattern: Pattern) -> Entry | None:
        return advice.entry_of(Holding(self.place, pattern), self.toolkit)

    def _observed(self, heard: Heard) -> Pattern:
        """An observed lesson is known by its triggers. Its fix may be found after its error."""
        key = heard.pattern_id
        own = [it for it in self.patterns.values() if shorter_id(it.key) == key or it.key == key]
        triggers = {it.key: advice.triggers_in_force(it, self.entry_of(it)) for it in own}
        same_error = [
            it
            for it in own
            if it.source == OBSERVED or triggers[it.key].avoid == heard.triggers.avoid
        ]
        for pattern in sorted(same_error, key=lambda it: it.obsolete):
            if not heard.use or triggers[pattern.key].use == heard.triggers.use:
                return self._living(pattern)
        for pattern in same_error:
            if (
                not triggers[pattern.key].use
                and pattern.source == OBSERVED
                and not pattern.merged_into
            ):
                is_reworded = review.was_reworded(pattern, None, self.votes[pattern.key])
                text = pattern.text if is_reworded else heard.text
                pattern = pattern._replace(domain=heard.domain or pattern.domain)
                return pattern._replace(**text._asdict(), use=heard.triggers.use, files=heard.files)
        said = heard.text._asdict() | heard.triggers._asdict()
        return self._started(heard)._replace(**said, files=heard.files)

    def _same_advice(self, heard: Heard) -> Pattern | None:
        """What has this id and this lesson already: here, in the toolkit, or before a merge."""
        key, wording = heard.pattern_id, heard.text.wording
        keys = key, longer_id(key, wording)
        if not heard.lesson:
            return None
        for own in (self.patterns[key] for key in keys if key in self.patterns):
            if wording in self._wordings(own) or own.key != key:
                return self._living(own)
        if merges := self.decided.find("merge", [advice.wording_mark(key, wording)]):
            return heir_in(self.place, self.patterns, merges[0], self.heirs, self.new)
        for entry in (self.toolkit[key] for key in keys if key in self.toolkit):
            if wording in (entry.wording, entry.text.wording) and not heard.scope:
                return self._follower(entry, key)
        return None

    def _named(self, heard: Heard) -> Pattern | None:
        """What an observation votes for whatever its words are."""
        key, entry = heard.pattern_id, self._entry_called(heard.pattern_id)
        own = self._own_called(key)
        is_on_offer = entry and advice.is_offered(entry, self.decided)
        takes_text = own and not own.merged_into and self._lacks_lesson(own)
        if own and not (own.merged_into and is_on_offer):
            return (
                self._living(own) if takes_text or not (heard.lesson and heard.by_title) else None
            )
        # Where a title is all the advice that there is, another title is other advice.
        is_only_title = entry and entry.managed and not entry.text.lesson
        is_retitled = entry and is_only_title and not advice.says_no_more(heard.text, entry.text)
        if (heard.lesson or is_retitled) and not self._was_shown(heard):
            return None
        if (
            entry
            and is_on_offer
            and entry.text.wording
            and not (heard.scope and heard.text.wording)
        ):
            return self._follower(entry, key)
        if merge := next((it for it in self.decided.merges if it.pattern == key), None):
            return heir_in(self.place, self.patterns, merge, self.heirs, self.new)
        return self._follower(entry, key) if entry and not heard.text.wording else None

    def _started(self, heard: Heard) -> Pattern:
        key, wording = heard.pattern_id, heard.text.wording
        domain = heard.domain or self.new.domain or DEFAULT_STACK
        pattern = self.new._replace(pattern_id=key, domain=domain, source=heard.source)
        if self.decided.find("merge", [key]):  # which takes all that has this id
            pattern = pattern._replace(pattern_id=longer_id(key, wording))
        return under_a_free_id(pattern, self.patterns, wording)

    def _follower(self, entry: Entry, key: str) -> Pattern:
        """The pattern that holds this folder's votes for an entry."""
        if merges := self.decided.find("merge", advice.entry_marks(entry)):
            return heir_in(self.place, self.patterns, merges[0], self.heirs, self.new)
        for pattern in self._living_patterns(entry.key, shorter_id(entry.key)):
            if self.entry_of(pattern) == entry:
                return pattern
        pattern = self.new._replace(
            pattern_id=key,
            title=entry.text.title,
            domain=entry.domain,
            source="toolkit",
            shared_as="" if key == entry.key else entry.key,
        )
        if entry.observed:  # so that it is dropped and brought back here as it is where it began
            said = entry.text._asdict() | entry.triggers._asdict()
            pattern = pattern._replace(**said, source=OBSERVED)
        return under_a_free_id(pattern, self.patterns, entry.text.wording)

    def _was_shown(self, heard: Heard) -> bool:
        return not heard.by_title and heard.pattern_id in self.report.shown

    def _own_called(self, key: str) -> Pattern | None:
        """A folder's pattern answers to its longer id too."""
        if key not in self.patterns and (own := self.patterns.get(shorter_id(key))):
            longer = {longer_id(own.key, wording) for wording in self._wordings(own)}
            return own if key in longer else None
        return self.patterns.get(key)

    def _entry_called(self, key: str) -> Entry | None:
        """An entry is offered under a longer id where the folder has its id for other advice."""
        if key not in self.toolkit and (entry := self.toolkit.get(shorter_id(key))):
            longer = {longer_id(entry.key, it) for it in (entry.wording, entry.text.wording)}
            return entry if key in longer else None
        return self.toolkit.get(key)

    def _completed(self, pattern: Pattern, heard: Heard) -> Pattern:
        if heard.scope and not pattern.graduated:
            pattern = pattern._replace(scope=heard.scope)
        if not self._may_take_text(pattern):
            return pattern
        entry = self.entry_of(pattern) if pattern.key in self.patterns else None
        if entry and entry.text.wording:  # a bare count, which was taken to be for that entry
            if (
                not heard.lesson
                or self._was_shown(heard)
                or heard.text.wording in self._wordings(pattern)
            ):
                return pattern
            pattern = pattern._replace(graduated=False)
        return pattern._replace(
            title=pattern.title or heard.title,
            lesson=pattern.lesson or ("" if pattern.notes else heard.lesson),
            context=pattern.context or heard.context,
            avoid=pattern.avoid or heard.triggers.avoid,
            avoid_paths=pattern.avoid_paths or heard.triggers.avoid_paths,
            use=pattern.use or heard.triggers.use,
            files=pattern.files or heard.files,
        )

    def _may_take_text(self, pattern: Pattern) -> bool:
        """Whether it has no text at all, or has not been tried, so that no evidence is at stake."""
        if pattern.source == "toolkit":
            return False
        if not pattern.text.wording:
            return True
        if self.entry_of(pattern):
            return False
        counted_by_hand = any(pattern.by_hand)
        votes = self.votes[pattern.key].by_session.values()
        tried = any(it.outcome != "noted" and it.session != self.report.session for it in votes)
        return not (counted_by_hand or tried)

    def _lacks_lesson(self, pattern: Pattern) -> bool:
        return not pattern.text.lesson and self._may_take_text(pattern)

    def _wordings(self, pattern: Pattern) -> set[str]:
        entry = self.entry_of(pattern)
        wordings = {pattern.text.wording}
        if entry:
            wordings |= {entry.wording, entry.text.wording}
        if pattern.merged_into:
            return wordings | self._wordings(self._living(pattern)._replace(merged_into=""))
        return wordings | review.earlier_wordings(pattern, entry, self.votes[pattern.key])

    def _living(self, pattern: Pattern) -> Pattern:
        return self.patterns[heir_of(pattern.key, self.patterns)]

    def _living_patterns(self, *shared_keys: str) -> Iterator[Pattern]:
        for pattern in self.patterns.values():
            if not pattern.merged_into and pattern.shared_key in shared_keys:
                yield pattern

    def _namesake_note(self, key: str, pattern: Pattern) -> str:
        entry = self.toolkit.get(key)
        if key in self.patterns:
            own = self._living(self.patterns[key])
            first, where, text = own.key, "here", advice.text_in_force(own, self.entry_of(own))
        elif entry and advice.is_offered(entry, self.decided) and not self.entry_of(pattern):
            if not entry.text.wording:
                return ""
            first, where, text = longer_id(key, entry.text.wording), "in the toolkit", entry.text
        else:
            return ""
        yours = "a lesson of its own" if pattern.key == key else f"kept apart as {pattern.key}"
        return (
            f"Other advice {where} has the id {key}: {_quoted(text)} Yours is {yours}, and proves "
            f"only itself. To vote for the other instead, report the pattern_id {first} with no lesson."
        )


def blank_pattern(stack: str, threshold: int) -> Pattern:
    return Pattern("", domain=canonical(stack), kpi_score=0.0, threshold=threshold)


def _quoted(text: Text) -> str:
    if gives_orders(text):
        return "it waits for review."
    line = " ".join((text.lesson or text.title).split())
    return f'"{line[:100]}…"' if len(line) > 100 else f'"{line}"'
