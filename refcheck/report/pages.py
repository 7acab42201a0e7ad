"""Pages from templates. Whatever is put in one stays text."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from refcheck.text.inert import inert
from refcheck.version import __version__


def page(template: str, /, **values: object) -> str:
    return _environment().get_template(template).render(values, version=__version__)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("refcheck"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
        finalize=lambda value: inert(value) if isinstance(value, str) and not hasattr(value, "__html__") else value,
    )
    environment.filters["number"] = lambda value, form=",": "–" if value is None else format(value, form)
    return environment
