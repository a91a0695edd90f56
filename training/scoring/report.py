"""Self-contained HTML reports: one page style, and figures that can be saved from the page as SVG."""

import base64
import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import jinja2
import matplotlib
from markupsafe import Markup
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from .destination import REPORT, Destination

FIGURE_STYLE: dict[Any, Any] = {
    "axes.spines.right": False,
    "axes.spines.top": False,
    # Okabe and Ito's colours, which colour-blind readers can tell apart.
    "axes.prop_cycle": cycler(
        color=["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"]
    ),
    "figure.constrained_layout.use": True,
    "font.size": 9,
    "legend.frameon": False,
    "svg.hashsalt": "phonoscope",  # the same figure gives the same bytes
    "text.parse_math": False,  # a dollar sign in a user's label is text
}


@contextmanager
def figure_style() -> Iterator[None]:
    """Draw figures, and embed them, inside this; it is a decorator too."""
    with matplotlib.rc_context(FIGURE_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        yield


def embed_figure(figure: Figure, name: str, caption: str) -> Markup:
    """The figure as an HTML element, with a link that saves it as NAME.svg."""
    svg = io.BytesIO()
    figure.savefig(svg, format="svg", metadata={"Date": None})
    return Markup(
        '<figure><img alt="{caption}" src="data:image/svg+xml;base64,{svg}">'
        '<figcaption>{caption} <a download="{name}.svg" href="#" '
        "onclick=\"this.href = this.closest('figure').firstChild.src\">Save as SVG</a></figcaption></figure>"
    ).format(caption=caption, name=name, svg=base64.b64encode(svg.getvalue()).decode())


def write_report(out: Destination, template: str, title: str, **context: Any) -> None:
    """Fill a Jinja template, named by its path under `training`, and write it. All text is escaped.

    The template starts with `{% extends "scoring/report.html" %}` and fills `{% block body %}`.
    """
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parents[1]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = environment.get_template(template).render(title=title, **context)
    with out.write(REPORT) as file:
        file.write(page)
