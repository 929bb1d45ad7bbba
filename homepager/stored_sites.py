"""The collection's sites as the classifier sees them, with people's judgments."""

from pathlib import Path

from homepager.collection import FILE_NAME
from homepager.collection.judgments.history import judged_site_names
from homepager.collection.pages.sites import Snapshot, read_snapshot
from homepager.filtering.site import Site
from homepager.pipeline import assemble_site
from homepager.settings.options import Options
from homepager.settings.profile import Profile
from homepager.workspace import Workspace

JudgedSite = tuple[Site, dict[int, bool]]


def load_site(workspace: Workspace, name: str) -> Site:
    return _load(workspace, name, workspace.model().profile)[0]


def judged_in(workspace: Workspace, profile: Profile | None = None) -> list[JudgedSite]:
    """A judgment of a page that has changed greatly since is left out."""
    with workspace.database.reading() as connection:
        names = judged_site_names(connection)
    found = []
    for name in names:
        site, snapshot = _load(workspace, name, profile or workspace.model().profile)
        judged = ((number, snapshot.judged.get(key)) for number, key in enumerate(site.keys))
        if labels := {n: each.positive for n, each in judged if each and not each.outdated}:
            found.append((site, labels))
    return found


def judged_sites(directory: Path, options: Options, profile: Profile) -> list[JudgedSite]:
    """Empty if there is no collection."""
    if not options.store and not (directory / FILE_NAME).is_file():
        return []
    with Workspace(directory, options) as workspace:
        return judged_in(workspace, profile)


def _load(workspace: Workspace, name: str, profile: Profile) -> tuple[Site, Snapshot]:
    with workspace.database.reading() as connection:
        snapshot = read_snapshot(connection, name)
    known = {each.address: each for each in snapshot.known}
    return assemble_site(name, known, profile, workspace.segments), snapshot
