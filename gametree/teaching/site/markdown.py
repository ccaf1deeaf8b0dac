"""Markdown and code as the site shows them."""

import re
from collections import Counter

import mistune
from bs4 import BeautifulSoup
from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from gametree.teaching.formulas import FORMULA, formulas

FORMATTER = HtmlFormatter(cssclass="code", style="default")


def code_html(python: str) -> Markup:
    return Markup(highlight(python, PythonLexer(), FORMATTER))


class _Renderer(mistune.HTMLRenderer):
    def block_code(self, code: str, info: str | None = None) -> str:
        if info == "python":
            return code_html(code)
        return Markup('<div class="code"><pre>{}</pre></div>').format(code)

    def formula(self, latex: str) -> str:
        return str(Markup('<span class="formula">{}</span>').format(latex))


_convert = mistune.create_markdown(
    renderer=_Renderer(escape=False, allow_harmful_protocols=True),  # the text is the author's own
    plugins=["table", "strikethrough", "task_lists", "url", formulas],
)


def prose(markdown: str) -> BeautifulSoup:
    soup = BeautifulSoup(str(_convert(markdown)), "html.parser")
    for summary in soup.select("summary"):  # raw HTML to Markdown, but Jupyter typesets it
        if re.search(FORMULA, summary.text):
            summary["class"] = "formula"
    for table in soup.select("table"):
        table.wrap(soup.new_tag("div", attrs={"class": "scrolls"}))
    return soup


def name_headings(soup: BeautifulSoup, seen: Counter[str], as_jupyter: bool) -> None:
    """Give each heading the anchor that it has in Jupyter, or else on GitHub."""
    for heading in soup.select("h1, h2, h3, h4, h5, h6"):
        name = heading.text if as_jupyter else re.sub(r"[^\w -]", "", heading.text).lower()
        name = name.replace(" ", "-")
        heading.attrs.setdefault("id", f"{name}-{seen[name]}" if seen[name] else name)
        seen[name] += 1
