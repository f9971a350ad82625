"""Export notebooks as a web site: pages and slides that need no network."""

import hashlib
import html
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import asdict, dataclass
from pathlib import Path, PurePosixPath

import nbformat
from bs4 import BeautifulSoup
from pygments.formatters import HtmlFormatter

from ..errors import RegselError, quoted
from ..saving import save_bytes
from ..typeset.fonts import FOLDER, MATHS_CSS
from .cells import SITE, Cell, CellWriter, render
from .contents import FIRST_LESSON
from .deck import Slide, deal
from .notebooks import code_cells
from .sources import INDEX, Source, own_files

#: Holds the checksum of every file that has been exported into its folder.
RECORD = ".regsel-export"
#: Lists the site's pages, so that exporting one more lesson leaves the others in the contents.
CONTENTS = PurePosixPath("assets/contents.json")
COURSE_TITLE = "Regression model selection"
#: The call that makes the widget of the first page.
FEATURED = "widgets.alpha_mu("
UNREAD = re.compile(r"""<code class="maths-error" title=["'](.*?)["']>(.*?)</code>""", re.DOTALL)


@dataclass(frozen=True)
class Entry:
    """What the contents say of a page. `summary` and `featured` are HTML."""

    address: str
    title: str
    is_lesson: bool
    has_slides: bool
    summary: str = ""
    picture: str = ""
    featured: str = ""

    @property
    def slides_address(self) -> str:
        """Beside the page, so that the lesson's links work from both."""
        return f"{self.address.removesuffix('.html')}.slides.html"

    @property
    def notebook_name(self) -> str:
        return f"{self.address.removesuffix('.html')}.ipynb"

    @property
    def notebook_address(self) -> str:
        """Not beside the page, where the notebook itself may be."""
        return f"assets/notebooks/{self.notebook_name}"

    @property
    def numbered(self) -> tuple[str, str]:
        """The title's leading number, if it has one, and the rest."""
        match = re.fullmatch(r"(\d+)\. +(.*)", self.title)
        return (match[1], match[2]) if match else ("", self.title)


def earlier_entries(folder: Path) -> list[Entry]:
    """The pages that an earlier export wrote into a folder, and that are still there."""
    try:
        entries = [Entry(**entry) for entry in json.loads((folder / CONTENTS).read_bytes())]
    except (FileNotFoundError, ValueError, TypeError):  # Writing the site reports a changed file.
        return []
    return [entry for entry in entries if (folder / entry.address).exists()]


def site_files(
    sources: Sequence[Source], earlier: Sequence[Entry] = ()
) -> dict[PurePosixPath, bytes]:
    """Every file of the site, by its path within the folder. `earlier` pages stay listed."""
    addresses = {
        (source.path.parent / entry.notebook_name).resolve(): PurePosixPath(entry.address)
        for source in sources
        for entry in earlier
    } | {source.path.resolve(): source.address for source in sources}
    files, written = _shared_files(), []
    for source in sources:
        writer = CellWriter(source, addresses)
        cells = writer.cells()
        slides = deal(cells) if source.is_lesson else []
        written.append((source, cells, slides, _entry(source, cells, bool(slides))))
        files |= writer.files
    by_address = {entry.address: entry for entry in [*earlier, *(entry for *_, entry in written)]}
    entries = sorted(by_address.values(), key=_teaching_order)
    is_course = FIRST_LESSON in [entry.notebook_name for entry in entries]
    site = {
        "title": COURSE_TITLE if is_course else "Lessons",
        "is_course": is_course,
        "lessons": [entry for entry in entries if entry.is_lesson],
        "homework": [entry for entry in entries if not entry.is_lesson],
        "featured": next((entry for entry in entries if entry.featured), None),
    }
    texts = {
        str(INDEX): render("index.html", site=site, root=""),
        str(CONTENTS): json.dumps([asdict(entry) for entry in entries], indent=1),
    }
    for source, cells, slides, entry in written:
        series = [other for other in entries if other.is_lesson == entry.is_lesson]
        texts.update(_texts_of_page(source, cells, slides, entry, series, site))
    return files | {PurePosixPath(address): text.encode() for address, text in texts.items()}


def unread_formulas(files: Mapping[PurePosixPath, bytes]) -> Iterator[str]:
    """A sentence for each formula that a page shows as typed."""
    for address, content in files.items():
        if address.suffix == ".html" and not address.name.endswith(".slides.html"):
            for why, latex in UNREAD.findall(content.decode()):
                yield html.unescape(f"In {address}, the formula {latex} is shown as typed. {why}")


def _teaching_order(entry: Entry) -> str:
    """By name, with 2 before 10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(8), entry.address.casefold())


def _entry(source: Source, cells: Sequence[Cell], has_slides: bool) -> Entry:
    prose = BeautifulSoup("".join(cell.prose for cell in cells[:4]), "html.parser")
    heading = prose.select_one("h1")
    title = heading.get_text().strip() if heading else source.path.stem
    for link in prose.select("a"):
        link.unwrap()
    paragraphs = [paragraph.decode_contents() for paragraph in prose.select("p")]
    aims = [text for text in paragraphs if text.startswith("<strong>You will learn")]
    summary = re.sub("</?strong>", "", next(iter(aims + paragraphs), ""))
    figures = [
        (cell, output) for cell in cells for output in cell.outputs if output.startswith("<figure")
    ]
    links = [link for _, figure in figures for link in re.findall(r'<img src="([^"]+)"', figure)]
    featured = [figure for cell, figure in figures if FEATURED in cell.source]
    return Entry(
        str(source.address),
        title,
        source.is_lesson,
        has_slides,
        summary,
        picture=next(iter(links), ""),
        featured=next(iter(featured), "") if source.is_lesson else "",
    )


def _texts_of_page(
    source: Source,
    cells: Sequence[Cell],
    slides: Sequence[Slide],
    entry: Entry,
    series: list[Entry],
    site: object,
) -> Iterator[tuple[str, str]]:
    place = series.index(entry)
    headings = re.findall(r"<h2.*?</h2>", "".join(cell.prose for cell in cells), re.DOTALL)
    about = {
        "site": site,
        "page": entry,
        "root": source.root,
        "before": series[place - 1] if place else None,
        "after": series[place + 1] if place + 1 < len(series) else None,
    }
    sections = BeautifulSoup("".join(headings), "html.parser").select("h2[id]")
    yield entry.address, render("page.html", cells=cells, sections=sections, **about)
    yield entry.notebook_address, _without_outputs(source)
    if slides:
        yield entry.slides_address, render("slides.html", slides=slides, **about)


def _without_outputs(source: Source) -> str:
    """The notebook to download. Whoever opens it will run it, so it is kept small."""
    notebook = deepcopy(source.notebook)
    notebook.metadata.pop("widgets", None)
    for cell in code_cells(notebook):
        cell.update(outputs=[], execution_count=None)
    return str(nbformat.writes(notebook))


def _shared_files() -> dict[PurePosixPath, bytes]:
    paths = [path for path in SITE.glob("*.*") if path.suffix in (".css", ".js")]
    files = {path.name: path.read_bytes() for path in [MATHS_CSS, *FOLDER.glob("*.woff"), *paths]}
    colours = HtmlFormatter(style="xcode").get_token_style_defs(".highlight")
    files["code.css"] = "\n".join(colours).encode()
    return {PurePosixPath("assets", name): content for name, content in files.items()}


def write_site(site: Mapping[PurePosixPath, bytes], folder: Path) -> None:
    """Write all the files, or none if that would replace one that no export wrote."""
    record = folder / RECORD
    ours = {_checksum(content) for content in site.values()}
    if record.exists():
        ours.update(record.read_bytes().split())
    taken = [name for name in site if (folder / name).exists()]
    if foreign := [name for name in taken if _checksum((folder / name).read_bytes()) not in ours]:
        raise RegselError(
            f"Exporting would overwrite {quoted(foreign)} in {folder}, which did not come from an "
            "export or changed afterwards. Nothing was written. Move what you want to keep, or "
            "choose another folder."
        )
    save_bytes(b"\n".join(sorted(ours)), record)
    for name, content in site.items():
        save_bytes(content, folder / name)
    _remove_outdated(site, folder, ours)


def _remove_outdated(site: Mapping[PurePosixPath, bytes], folder: Path, ours: set[bytes]) -> None:
    """Delete the pictures and recordings that the pages just written no longer use."""
    wanted = {folder / name for name in site}
    for page in (name for name in site if name.suffix == ".html"):
        for path in (folder / own_files(page)).glob("*"):
            if path not in wanted and path.is_file() and _checksum(path.read_bytes()) in ours:
                path.unlink()


def _checksum(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest().encode()
