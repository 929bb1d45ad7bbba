"""A corpus on disk: a folder with WARC files and labels.csv."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from homepager.crawler.archives import WARC_SUFFIXES, read_archive
from homepager.crawler.capture import Capture
from homepager.filtering.matcher import matcher_for
from homepager.filtering.page import Page
from homepager.filtering.site import Site, build_sites
from homepager.labels import Label, read_labels
from homepager.settings.errors import HomepagerError, PageLimitError
from homepager.settings.profile import Profile


@dataclass(frozen=True)
class Corpus:
    name: str
    sites: list[Site]
    labels: list[Label]


def load_corpus(folder: Path, profile: Profile, positive: Collection[str] | None = None) -> Corpus:
    archives = sorted(path for path in folder.rglob("*") if path.name.endswith(WARC_SUFFIXES))
    if not archives or not (folder / "labels.csv").is_file():
        raise HomepagerError(f"{folder} is not a corpus: it needs WARC files and labels.csv.")
    labels = read_labels(folder / "labels.csv", positive)
    matcher = matcher_for(profile)
    pages: list[Page] = []
    for archive in archives:
        for capture in read_archive(str(archive)):
            if isinstance(capture, Capture) and capture.status == 200 and capture.is_html:
                try:
                    pages.append(capture.parse(matcher))
                except PageLimitError:
                    continue
    return Corpus(folder.resolve().name, build_sites(pages), labels)
