"""What the pages of marking add to the templates: Markdown, with students' HTML escaped."""

import re
from base64 import b64encode
from functools import lru_cache, partial
from io import BytesIO

from bs4 import BeautifulSoup
from markupsafe import Markup

from gametree.teaching.markdown import prose
from gametree.views.templating import environment

LONGEST_FORMULA = 300


def _markdown(text: str, trusted: bool = False) -> Markup:
    soup = prose(text, trusted=trusted)
    for image in soup.select("img"):
        words = f"(A picture, in the notebook: {image.get('alt') or 'untitled'})"
        image.replace_with(soup.new_tag("i", string=words))
    for formula in soup.select("span.formula"):
        formula.replace_with(BeautifulSoup(_formula(formula.text.strip("$")), "html.parser"))
    return Markup(soup)


@lru_cache
def _formula(latex: str) -> str:
    """Return the formula as a picture, since the pages work offline, or else as it was typed."""
    from matplotlib import mathtext, rc_context

    as_typed = Markup('<code class="text">{}</code>').format(latex)
    if len(latex) > LONGEST_FORMULA:
        return str(as_typed)
    drawable = " ".join(latex.split())
    for short in "le", "ge":
        drawable = re.sub(rf"\\{short}(?![a-z])", rf"\\{short}q ", drawable)
    try:
        with rc_context({"font.size": 11.5, "savefig.transparent": True}):
            mathtext.math_to_image(f"${drawable}$", svg := BytesIO(), format="svg")
    except (ValueError, RecursionError):
        return str(as_typed)
    image = Markup('<img class="formula" alt="{}" src="data:image/svg+xml;base64,{}">')
    return str(image.format(latex, b64encode(svg.getvalue()).decode()))


_PAGES = environment()
_PAGES.filters["markdown"] = _markdown
_PAGES.filters["trusted_markdown"] = partial(
    _markdown, trusted=True
)  # for the assignment's own text
_PAGES.filters["number"] = "{:g}".format


def render(template: str, **values: object) -> str:
    return _PAGES.get_template(template).render(values) + "\n"
