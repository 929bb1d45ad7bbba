"""The HTML report: one file that loads nothing."""

from base64 import b64encode

from jinja2 import Environment, PackageLoader, StrictUndefined

from homepager.classify.evaluation import Outcome
from homepager.classify.measures import Measures
from homepager.classify.sample import Sample
from homepager.evaluation.plots import plots
from homepager.evaluation.tables import details, overall, protocol


def html_report(names: list[str], sample: Sample, outcome: Outcome, measures: Measures) -> str:
    loader = PackageLoader("homepager.evaluation")
    templates = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    return templates.get_template("report.html").render(
        corpora=", ".join(names),
        protocol=protocol(measures),
        optimistic=measures.tuned_on_test,
        overall=overall(measures),
        plots=[(plot.caption, b64encode(plot.svg).decode()) for plot in plots(sample, outcome)],
        details=details(measures),
    )
