"""A bundle's README.md: its data, held-out scores, limits and the command that made it."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from phonoscope.inference.steps import lookahead_s
from phonoscope.manifest import Manifest

MODEL_CARD = "README.md"


def model_card(manifest: Manifest, name: str) -> str:
    environment = Environment(
        loader=PackageLoader("phonoscope.training.bundle", ""),
        autoescape=True,  # Markdown passes HTML through, and names come from the user's corpus.
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    lookahead_ms = 1000 * lookahead_s(next(iter(manifest.networks.values())))
    template = environment.get_template("model_card.md")
    return template.render(manifest=manifest, name=name, lookahead_ms=lookahead_ms)
