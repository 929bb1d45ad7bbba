"""The HTML report: one file that loads nothing."""

from base64 import b64encode

from jinja2 import Environment, PackageLoader, StrictUndefined

from homepager.classify.evaluation.cross_validation import Outcome
from homepager.classify.evaluation.measures import Measures
from homepager.classify.evaluation.plots import plots
from homepager.classify.evaluation.tables import details, overall, protocol
from homepager.classify.training.sample import Sample


def html_report(names: list[str], sample: Sample, outcome: Outcome, measures: Measures) -> str:
    loader = PackageLoader("homepager.classify.evaluation")
    templates = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    return templates.get_template("report.html").render(
        corpora=", ".join(names),
        protocol=protocol(measures),
        optimistic=measures.tuned_on_test,
        overall=overall(measures),
        plots=[(plot.caption, b64encode(plot.svg).decode()) for plot in plots(sample, outcome)],
        details=details(measures),
    )
