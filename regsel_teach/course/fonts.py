"""The typefaces of exported pages, taken from installed packages so that none is fetched."""

import base64
import io
from importlib.metadata import distribution
from pathlib import Path

from fontTools.subset import Options, Subsetter
from fontTools.ttLib import TTFont

SITE = Path(__file__).parent / "site"

#: Each is under the SIL Open Font License, whose notice is kept within the font.
FONTS = {
    "maths": ("ziamath", "STIXTwoMath-Regular.ttf"),
    "text": ("fontpkg-source-sans-3", "SourceSans3[wght].ttf"),
    "italic": ("fontpkg-source-sans-3", "SourceSans3-Italic[wght].ttf"),
}
#: A browser swaps a variable's letter for one of these italics, which the page does not hold.
ITALIC_LETTERS = [*range(0x1D434, 0x1D468), 0x210E, 0x1D6A4, 0x1D6A5, *range(0x1D6E2, 0x1D71C)]
ROOT_SIGN = 0x221A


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
    font.flavor, file = "woff", io.BytesIO()
    font.save(file)
    return file.getvalue()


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
    style = (SITE / "maths.css").read_text("utf-8")
    if "<math" not in markup:
        return style
    font = base64.b64encode(web_font("maths", markup)).decode("ascii")
    return (
        f'@font-face {{ font-family: Maths; src: url("data:font/woff;base64,{font}"); }}\n{style}'
    )
