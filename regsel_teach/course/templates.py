"""The HTML templates of the exported site, which are in the folder ``site``."""

from pathlib import Path
from urllib.parse import quote

import jinja2

SITE = Path(__file__).parent / "site"

_templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(SITE), autoescape=True, trim_blocks=True, lstrip_blocks=True
)
_templates.filters["url"] = lambda address: quote(str(address))


def render(template: str, **values: object) -> str:
    """Fill a template. Text is escaped, unless the template marks it as safe."""
    return _templates.get_template(template).render(values)
