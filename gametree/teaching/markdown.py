"""Markdown as Jupyter reads it, for the site and for the pages of marking."""

import re

import mistune
from bs4 import BeautifulSoup
from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

FORMATTER = HtmlFormatter(cssclass="code", style="default")
# Jupyter takes these anywhere in a paragraph, which mistune's own plugin does not.
FORMULA = (
    r"\$\$[\s\S]+?\$\$|\$(?:\\.|[^$\\])+\$"
    r"|\\begin\{(?P<environment>[a-z]+\*?)\}[\s\S]+?\\end\{(?P=environment)\}"
)


def prose(markdown: str, *, trusted: bool = True) -> BeautifulSoup:
    """Return the text as HTML, with each formula as typed in a span of the class "formula".

    HTML in the text is escaped, unless the text is `trusted`.
    """
    renderer = _Renderer(escape=not trusted, allow_harmful_protocols=trusted or None)
    convert = mistune.create_markdown(
        renderer=renderer,
        plugins=["table", "strikethrough", "task_lists", "url", "math", _formulas],
    )
    return BeautifulSoup(str(convert(markdown)), "html.parser")


def code_html(python: str) -> Markup:
    return Markup(highlight(python, PythonLexer(), FORMATTER))


class _Renderer(mistune.HTMLRenderer):
    def block_code(self, code: str, info: str | None = None) -> str:
        if info == "python":
            return code_html(code)
        return Markup('<div class="code"><pre>{}</pre></div>').format(code)

    def formula(self, latex: str) -> str:
        return str(Markup('<span class="formula">{}</span>').format(latex))

    def block_math(self, latex: str) -> str:
        return f"<p>{self.formula(f'$${latex}$$')}</p>\n"


def _formulas(md: mistune.Markdown) -> None:
    def parse(_: object, match: re.Match[str], state: mistune.InlineState) -> int:
        state.append_token({"type": "formula", "raw": match[0]})
        return match.end()

    md.inline.rules.remove("inline_math")  # of mistune's plugin, only the blocks are kept
    md.inline.register("formula", FORMULA, parse, before="link")
