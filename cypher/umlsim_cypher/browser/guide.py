"""The guide and the style: served with the managed server's Browser, or written out for another."""

import json
import re
import shutil
import zipfile
from html import escape
from pathlib import Path

from umlsim_cypher.browser.saved import saved_queries, set_examples
from umlsim_cypher.library import query

STYLE = Path(__file__).with_name("style.grass")
SERVED_AT = "browser/umlsim/guide.html"
PAGE_AT = "browser/index.html"
SCRIPT_TAG = '<script src="umlsim/marks.js"></script>'


def served_files() -> dict[str, str]:
    """What the managed server's Browser serves beside its own files, by path."""
    script = Path(__file__).with_name("marks.js").read_text(encoding="utf-8")
    return {SERVED_AT: guide(), "browser/umlsim/marks.js": script}


def with_script(page: str) -> str:
    """Browser's page, made to load the script that marks A, B and the LCS."""
    return page.replace("</body>", f"{SCRIPT_TAG}</body>")


def guide() -> str:
    """A slide per saved query, in the markup of Browser's `:play`."""
    queries = saved_queries()
    welcome = _slide(
        "umlsim",
        "<p>How alike are two concepts, and why? Each slide has a query that umlsim itself runs "
        "or that reads what it stored.</p>",
        "<p>Set the parameters first: click the box, change what you like in the editor, and run it. "
        "These values suit the ontology that <code>umlsim demo</code> loads.</p>"
        + _runnable(set_examples())
        + "<p>Then turn the page with the arrow below.</p><ol>"
        + "".join(f"<li>{escape(saved.title)}</li>" for saved in queries)
        + "</ol>",
    )
    slides = [
        _slide(saved.title, f"<p>{_prose(saved.description)}</p>", _runnable(saved.statement))
        for saved in queries
    ]
    deck = "\n".join([welcome, *slides])
    return f'<article class="guide"><carousel class="deck container-fluid">\n{deck}\n</carousel></article>\n'


def _slide(title: str, aside: str, body: str) -> str:
    return (
        f'<slide class="row-fluid"><div class="col-sm-3"><h3>{escape(title)}</h3>{aside}</div>'
        f'<div class="col-sm-9">{body}</div></slide>'
    )


def _prose(text: str) -> str:
    """A query's comment as markup. What stands between backticks is code."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text))


def _runnable(code: str) -> str:
    # Browser cuts whatever looks like an event handler, such as ` one.info = 0`, even from text.
    text = escape(code).replace("=", "&#61;")
    return f'<figure><pre class="pre-scrollable code runnable">{text}</pre></figure>'


def _style_as_json() -> str:
    """The style as inline JSON. A URL loads late and hides the guide; GraSS's semicolons end the command."""
    rules = re.findall(r"(\S+) \{$(.*?)^\}", STYLE.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)
    return json.dumps({name: dict(re.findall(r'(\S+): "?(.*?)"?;', body)) for name, body in rules})


def settings(host: str, port: int) -> dict[str, str]:
    """The server settings that apply the style and play the guide at login."""
    # Without the first command, Browser adds every other edge between the nodes that a query returns.
    commands = [
        "config autoComplete: false",
        "config maxFrames: 50",  # with the usual 15, running its queries would push the guide out
        f"style {_style_as_json()}",
        f"play http://{host}:{port}/{SERVED_AT}",
    ]
    return {
        "browser.remote_content_hostname_whitelist": host,
        "browser.post_connect_cmd": "; ".join(commands),
    }


def export(folder: Path) -> None:
    """Write the files to drop on Browser, which names a favourite by its first line."""
    folder.mkdir(parents=True, exist_ok=True)
    favourites = {saved.name: f"// {saved.title}\n{query(saved.name)}" for saved in saved_queries()}
    favourites["parameters"] = f"// Set umlsim's parameters\n{set_examples()}\n"
    with zipfile.ZipFile(folder / "umlsim-queries.zip", "w") as archive:
        for name, text in favourites.items():
            archive.writestr(f"umlsim/{name}.cypher", text)
    shutil.copyfile(STYLE, folder / "umlsim.grass")
