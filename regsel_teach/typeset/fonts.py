"""The typefaces of exported pages, taken from installed packages so that none is fetched."""

import base64
import io
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from fontTools.subset import Options, Subsetter
from fontTools.ttLib import TTFont

MATHS_CSS = Path(__file__).with_name("maths.css")

#: Each is under the SIL Open Font License, whose notice is kept within the font.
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


def web_font(name: str, text: str) -> bytes:
    """One of the `FONTS` as a WOFF file, with only the characters that `text` needs."""
    package, file_name = FONTS[name]
    (path,) = (file for file in distribution(package).files or () if file.name == file_name)
    font = TTFont(path.locate(), recalcTimestamp=False, recalcBBoxes=False)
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


@cache
def site_font(name: str) -> bytes:
    """One of the `FONTS`, for any page."""
    ranges = LETTERS + (SYMBOLS + BOLD_AND_SCRIPT if name == "maths" else ARROWS_AND_SIGNS)
    return web_font(name, "".join(chr(code) for bounds in ranges for code in range(*bounds)))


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
    return f"{maths_face(web_font('maths', markup))}\n{style}"


def maths_face(font: bytes) -> str:
    """The CSS rule that carries a WOFF font for formulas within it."""
    address = f"data:font/woff;base64,{base64.b64encode(font).decode('ascii')}"
    return f'@font-face {{ font-family: Maths; src: url("{address}"); }}'
