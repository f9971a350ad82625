"""A notebook's cells as HTML, with the files of pictures and widgets that they need."""

import base64
import hashlib
import html
import io
import mimetypes
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import quote, unquote, urlsplit

import jinja2
from bs4 import BeautifulSoup, Tag
from nbformat import NotebookNode
from PIL import Image

from ..errors import RegselError
from ..escaping import BEFORE_REMARK, BEFORE_STEP
from ..stills import WIDGET_VIEW
from ..typeset.markup import code_html, markdown_html, safe_html
from .recording.packing import RECORDING, widget_script
from .sources import Source, own_files

#: The site's templates, styles and scripts.
SITE = Path(__file__).with_name("site")
PICTURE_KINDS = {
    "image/webp": ".webp",
    "image/png": ".png",
    "image/jpeg": ".jpg",
    "image/gif": ".gif",
    "image/svg+xml": ".svg",
}
STILL = '<p class="still">This is a still. Its controls work in Jupyter.</p>'
NO_STILL = '<p class="still">A widget appears here in Jupyter.</p>'
TERMINAL_CODES = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
#: A cell that only waits for the reader's own code.
EMPTY_CELLS = ("", "# Your work here")

_templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(SITE), autoescape=True, trim_blocks=True, lstrip_blocks=True
)
_templates.filters["url"] = lambda address: quote(str(address))


def render(template: str, **values: object) -> str:
    """Fill a template. Text is escaped, unless the template marks it as safe."""
    return _templates.get_template(template).render(values)


@dataclass(frozen=True)
class Cell:
    """A cell's HTML. A Markdown cell has `prose`. A code cell has `code`, and its `outputs`."""

    slide_type: str | None
    prose: str = ""
    code: str = ""
    outputs: tuple[str, ...] = ()
    outputs_on_slide: tuple[str, ...] = ()
    shows_code: bool = False
    source: str = ""


@dataclass
class CellWriter:
    """Writes the cells of one page, and gathers the `files` that they refer to.

    `addresses` has the page of every notebook on the site, by the notebook's resolved path.
    """

    source: Source
    addresses: Mapping[Path, PurePosixPath]
    files: dict[PurePosixPath, bytes] = field(default_factory=dict)
    _headings: Counter[str] = field(default_factory=Counter)

    def cells(self) -> list[Cell]:
        """Every cell that shows something."""
        return list(filter(None, map(self._cell, self.source.notebook.cells)))

    def _cell(self, cell: NotebookNode) -> Cell | None:
        slide_type = cell.metadata.get("slideshow", {}).get("slide_type") or None
        if cell.cell_type == "markdown":
            return Cell(slide_type, prose=self._prose(cell))
        if cell.cell_type != "code" or cell.source.strip() in EMPTY_CELLS:
            return None
        outputs = [self._output(output, cell) for output in cell.outputs]
        return Cell(
            slide_type,
            code=code_html(cell.source),
            outputs=tuple(on_page for on_page, _ in outputs),
            outputs_on_slide=tuple(on_slide for _, on_slide in outputs),
            shows_code="show-code" in cell.metadata.get("tags", ()),
            source=cell.source,
        )

    def _prose(self, cell: NotebookNode) -> str:
        markup = markdown_html(cell.source)
        if not re.search("<(h[1-4]|a|img)[ >]", markup):  # Parsing its MathML would take long.
            return markup
        prose = BeautifulSoup(markup, "html.parser")
        for heading in prose.find_all(["h1", "h2", "h3", "h4"]):
            name = "-".join(heading.get_text().split())  # As Jupyter names it.
            self._headings[name] += 1
            heading["id"] = name if self._headings[name] == 1 else f"{name}-{self._headings[name]}"
        for link in prose.find_all("a", href=True):
            self._point_at_page(link)
        for picture in prose.find_all("img", src=True):
            self._bring_picture(picture, cell.get("attachments", {}))
        return str(prose)

    def _point_at_page(self, link: Tag) -> None:
        """A link to a notebook leads to its page. Without a page, it becomes plain text."""
        target = urlsplit(str(link["href"]))
        if target.scheme or target.netloc or not target.path.endswith(".ipynb"):
            return
        address = self.addresses.get((self.source.path.parent / unquote(target.path)).resolve())
        if address is None:
            link.unwrap()
        else:
            link["href"] = self._link_to(address) + (target.fragment and f"#{target.fragment}")

    def _bring_picture(self, picture: Tag, attachments: Mapping[str, Mapping[str, str]]) -> None:
        target = urlsplit(str(picture["src"]))
        name = unquote(target.path)
        if target.scheme == "attachment":
            for kind, content in attachments.get(name, {}).items():
                picture["src"] = self._keep(base64.b64decode(content), PICTURE_KINDS.get(kind, ""))
        elif not target.scheme and not target.netloc:
            path, kind = self.source.path.parent / name, mimetypes.guess_type(name)[0] or ""
            if kind in PICTURE_KINDS and path.is_file():
                picture["src"] = self._keep(path.read_bytes(), PICTURE_KINDS[kind])

    def _output(self, output: NotebookNode, cell: NotebookNode) -> tuple[str, str]:
        """An output for the page and for a slide, where the keys step through a derivation."""
        data = output.get("data", {})
        derivation = _derivation(data.get("text/markdown", ""), self._key_steps(cell))
        if RECORDING in data:
            on_page = self._widget(data[RECORDING])
        else:
            on_page = derivation or self._still(output, cell)
        return on_page, derivation or on_page

    def _key_steps(self, cell: NotebookNode) -> list[int]:
        steps = cell.metadata.get("key_steps", [])
        if not isinstance(steps, list) or not all(isinstance(step, int) for step in steps):
            raise RegselError(
                f"In {self.source.path}, a cell has the metadata key_steps: {steps!r}. "
                "Give a list of the steps' numbers, such as [1, 3, 6]."
            )
        return steps

    def _still(self, output: NotebookNode, cell: NotebookNode) -> str:
        data = output.get("data", {})
        if kind := next((kind for kind in PICTURE_KINDS if kind in data), None):
            about = output.metadata.get(kind, {})
            alt = cell.metadata.get("alt") or about.get("alt", "")
            picture = self._picture(kind, data[kind], about.get("width"), alt)
            return picture + STILL * (WIDGET_VIEW in data or "widgets." in cell.source)
        if WIDGET_VIEW in data and not {"text/html", "text/markdown"} & set(data):
            return NO_STILL
        return f'<div class="output">{_text(output)}</div>'

    def _picture(self, kind: str, content: str, width: int | None, alt: str) -> str:
        if kind == "image/svg+xml":
            return render("picture.html", link=self._keep(content.encode(), ".svg"), alt=alt)
        picture = base64.b64decode(content)
        across, down = Image.open(io.BytesIO(picture)).size
        width = width or across
        size = {"width": width, "height": round(width * down / across)}
        link = self._keep(picture, PICTURE_KINDS[kind])
        return render("picture.html", link=link, alt=alt, size=size)

    def _widget(self, recording: Mapping[str, Any]) -> str:
        sheets = [self._keep(base64.b64decode(sheet), ".webp") for sheet in recording["sheets"]]
        script = self._keep(widget_script(recording).encode(), ".js")
        return render("widget.html", widget=recording, sheets=sheets, script=script)

    def _keep(self, content: bytes, suffix: str) -> str:
        """Add a file to the site, and give a link to it. Its name changes when it does."""
        name = hashlib.sha256(content).hexdigest()[:12] + suffix
        address = own_files(self.source.address) / name
        self.files[address] = content
        return self._link_to(address)

    def _link_to(self, address: PurePosixPath) -> str:
        return self.source.root + quote(str(address))


def _derivation(markdown: str, key_steps: Sequence[int]) -> str:
    """A derivation with each step in a box of its own. Other Markdown gives nothing."""
    argument, _, remark = markdown.partition(BEFORE_REMARK)
    opening, *steps = argument.split(BEFORE_STEP)
    if not steps:
        return ""
    return render(
        "derivation.html",
        opening=markdown_html(opening),
        steps=[markdown_html(step) for step in steps],
        remark=markdown_html(remark),
        key_steps=key_steps or range(1, len(steps) + 1),
    )


def _text(output: NotebookNode) -> str:
    data = output.get("data", {})
    if "text/html" in data:
        return safe_html(data["text/html"])
    if "text/markdown" in data:
        return markdown_html(data["text/markdown"])
    if "text/latex" in data:
        return safe_html(html.escape(data["text/latex"]))
    if output.output_type == "error":  # Its traceback would show the folders of this computer.
        return (
            f'<pre class="sentences error">{html.escape(f"{output.ename}: {output.evalue}")}</pre>'
        )
    text = TERMINAL_CODES.sub("", data.get("text/plain", output.get("text", ""))).rstrip()
    has_columns = "   " in text or ("  " in text and "\n" in text)
    return f'<pre class="{"columns" if has_columns else "sentences"}">{html.escape(text)}</pre>'
