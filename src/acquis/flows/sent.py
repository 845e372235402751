"""What the remote has of projects that are private here: sent earlier, or by a teammate."""

from contextlib import suppress

from acquis.errors import BrokenFile
from acquis.flows.workspace import Workspace
from acquis.formats.kpi import KpiFile
from acquis.layout import KPI, folder_path
from acquis.model import Holding
from acquis.place import Place
from acquis.rules.advice import Lesson, entry_of
from acquis.store.repository import published


class Sent:
    """Git is asked once for each private folder that weighs on a toolkit entry, which few do."""

    def __init__(self, work: Workspace) -> None:
        self._work = work
        self._folders: dict[Place, list[Holding]] = {}

    def of(self, lesson: Lesson) -> list[Holding]:
        settings = self._work.settings
        if not (settings.private_projects and (entry := lesson.entry)):
            return []
        labels = {*entry.proven_in, *entry.failed_in, *entry.obsolete_in}
        if not entry.managed:  # a hand-written entry does not name the folders that weigh on it
            labels.update(holding.place.label for holding in lesson.holdings)
        places = (Place(*label.partition("/")[::2]) for label in sorted(labels))
        return [
            holding
            for place in places
            if settings.is_private(place.project)
            for holding in self._holdings(place)
            if entry_of(holding, {entry.key: entry})
        ]

    def _holdings(self, place: Place) -> list[Holding]:
        if place not in self._folders:
            self._folders[place] = self._read(place) or self._read(place._replace(archived=True))
        return self._folders[place]

    def _read(self, place: Place) -> list[Holding]:
        path = folder_path(place, KPI)
        with suppress(BrokenFile):
            kpi = KpiFile(published(self._work.layout.root, path), path, self._work.settings).kpi
            return [Holding(place, it, kpi.stack) for it in kpi.patterns if not it.merged_into]
        return []
