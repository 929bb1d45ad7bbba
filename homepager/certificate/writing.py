"""The certificate in words, as a web page, and as files."""

import os
from collections.abc import Iterator
from pathlib import Path

import msgspec
from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from homepager.collection.judgments.certificates import Certificate
from homepager.console.output import floor_percent, precision_and_recall


def headline(certificate: Certificate) -> str:
    bounds = (
        f"precision at least {floor_percent(certificate.precision_low)} and recall at least "
        f"{floor_percent(certificate.recall_low)}, "
        f"each with {certificate.confidence:.0%} confidence"
    )
    if certificate.stale:
        return f"Stale: the pages or verdicts have changed since the audit, which showed {bounds}."
    if certificate.certified:
        return f"Certified on this collection: {bounds}."
    if certificate.waiting or certificate.least_homepages:
        return f"Not certified yet. So far: {bounds}."
    return "Not certified: the audit found no homepage."


def summary_lines(certificate: Certificate) -> Iterator[str]:
    yield headline(certificate)
    yield certificate.scope
    yield f"Target: {precision_and_recall(certificate.target)}."
    yield f"Judged: {certificate.judged:,} of {certificate.pages:,} pages."
    if certificate.left_out:
        yield f"Left out, because nobody could judge them: {certificate.left_out:,}."
    if certificate.estimated:
        estimated = precision_and_recall(certificate.estimated)
        yield f"Estimated from other sites, and not certified: {estimated}."


def templates_of(package: str) -> Environment:
    """A package's templates. They can include the certificate's."""
    loaders = [PackageLoader(package), PackageLoader("homepager.certificate")]
    templates = Environment(
        loader=ChoiceLoader(loaders),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"floor_percent": floor_percent, "headline": headline, "n": "{:,}".format}
    return templates


def write_certificate(directory: Path, certificate: Certificate) -> Path:
    """Writes certificate.html and certificate.json, and returns the path of the first."""
    page = templates_of("homepager.certificate").get_template("certificate.html")
    files = {
        "certificate.json": msgspec.json.format(msgspec.json.encode(certificate)) + b"\n",
        "certificate.html": page.render(certificate=certificate).encode(),
    }
    directory.mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        partial = directory / f".{name}.{os.getpid()}"
        partial.write_bytes(data)
        partial.replace(directory / name)
    return directory / "certificate.html"
