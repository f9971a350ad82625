"""The typefaces of pages and formulas. They come with the package, so that none is fetched."""

import base64
import io
from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path

FOLDER = Path(__file__).parent
MATHS_CSS, MATHS_FONT = FOLDER / "maths.css", FOLDER / "maths.woff"

#: Where each font is cut from. Each is under the SIL Open Font License, and keeps its notice.
FONTS = {
    "maths": ("ziamath", "STIXTwoMath-Regular.ttf"),
    "text": ("fontpkg-source-sans-3", "SourceSans3[wght].ttf"),
    "italic": ("fontpkg-source-sans-3", "SourceSans3-Italic[wght].ttf"),
}
#: A browser swaps a variable's letter for one of these italics, which the page does not hold.
ITALIC_LETTERS = [*range(0x1D434, 0x1D468), 0x210E, 0x1D6A4, 0x1D6A5, *range(0x1D6E2, 0x1D71C)]
ROOT_SIGN = 0x221A
#: The entries that name a font. Its licence asks that a font which is cut down be renamed.
FAMILY_NAMES = (1, 3, 4, 6, 16, 25)
#: Pages share their fonts, so these hold whole alphabets. Any other character has a system's font.
LETTERS = [(0x20, 0x180), (0x2C6, 0x2DD), (0x300, 0x30D), (0x391, 0x3F6), (0x2010, 0x20AD)]
ARROWS_AND_SIGNS = [(0x2190, 0x2194), (0x2212, 0x2213), (0x2248, 0x2249), (0x2260, 0x2266)]
SYMBOLS = [(0x20D7, 0x2150), (0x2190, 0x21D5), (0x2200, 0x230C), (0x23DE, 0x23E0), (0x27E8, 0x27FD)]
BOLD_AND_SCRIPT = [(0x1D400, 0x1D4D0), (0x1D538, 0x1D552), (0x1D6A8, 0x1D756)]


def _cut(path: object, name: str, text: str) -> bytes:
    """A font as a WOFF file, with only the characters that `text` needs."""
    from fontTools.subset import Options, Subsetter  # It is slow to import, and seldom needed.
    from fontTools.ttLib import TTFont

    font = TTFont(path, recalcTimestamp=False, recalcBBoxes=False)
    options = Options(name_IDs=["*"], hinting=False)
    options.layout_features += ["dtls", "flac", "tnum"]
    options.drop_tables += ["FFTM", "meta"]
    subsetter = Subsetter(options)
    subsetter.populate(unicodes=[*map(ord, set(text)), *ITALIC_LETTERS, ROOT_SIGN])
    subsetter.subset(font)
    for record in font["name"].names:
        if record.nameID in FAMILY_NAMES:
            record.string = f"RegselTeach-{name}"
    if "MATH" in font:  # Browsers apply this to single letters too, which sinks the α of μ_α.
        font["MATH"].table.MathConstants.SubscriptBaselineDropMin.Value = 0
    font.flavor, file = "woff", io.BytesIO()
    font.save(file)
    return file.getvalue()


def fonts_to_ship() -> Iterator[tuple[Path, bytes]]:
    """Each of the `FONTS` cut afresh, with its file. Only maintainers install their packages."""
    for name, (package, file_name) in FONTS.items():
        (whole,) = (file for file in distribution(package).files or () if file.name == file_name)
        ranges = LETTERS + (SYMBOLS + BOLD_AND_SCRIPT if name == "maths" else ARROWS_AND_SIGNS)
        characters = "".join(chr(code) for bounds in ranges for code in range(*bounds))
        yield FOLDER / f"{name}.woff", _cut(whole.locate(), name, characters)


def maths_style(markup: str) -> str:
    """CSS for the formulas in some HTML. Their font is within it, so the page can travel alone.

    Parameters
    ----------
    markup
        All the HTML that the style is for, as from `markup.markdown_html`.

    Examples
    --------
    >>> "@font-face" in maths_style("<p>No formula</p>")
    False
    """
    style = MATHS_CSS.read_text("utf-8")
    if "<math" not in markup:
        return style
    return f"{maths_face(_cut(MATHS_FONT, 'maths', markup))}\n{style}"


def maths_face(font: bytes | None = None) -> str:
    """The CSS rule that carries a WOFF font for formulas within it: by default, the whole one."""
    encoded = base64.b64encode(font or MATHS_FONT.read_bytes()).decode("ascii")
    address = f"data:font/woff;base64,{encoded}"
    return f'@font-face {{ font-family: Maths; src: url("{address}"); }}'
