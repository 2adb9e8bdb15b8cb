"""Reads what the generated source and the reference pages say in words."""

import ast
import functools
import itertools
import re
from importlib.resources import files

from tests.support.checkout import ROOT


def check_doc(doc, text, is_experimental=None):
    """A docstring has all the words of upstream's text, and says if its subject is experimental."""
    assert set(re.findall(r"(?<!@)\b\w+", text)) <= set(re.findall(r"\w+", doc))
    if (
        is_experimental is not None
        and "experimental" not in doc.replace("Experimental.", "").lower()
    ):
        assert ("Experimental." in doc) == is_experimental, doc


def source_doc(*names):
    """The docstring under an alias or a field, such as `"cli", "Exec", "json"`."""
    return _source_docs().get(names, "")


@functools.cache
def _source_docs():
    docs, package = {}, files("codexkit_protocol")
    for path in (*package.glob("types/_[a-z]*.py"), *package.glob("cli/_[a-z]*.py")):
        tree = ast.parse(path.read_bytes())
        classes = [((node.name,), node) for node in tree.body if isinstance(node, ast.ClassDef)]
        for owner, node in [((), tree), *classes]:
            for field, doc in itertools.pairwise(node.body):
                if isinstance(field, ast.AnnAssign) and isinstance(doc, ast.Expr):
                    docs[path.parent.name, *owner, field.target.id] = doc.value.value
    return docs


@functools.cache
def _page(name):
    return (ROOT / "docs/reference" / name).read_text("utf-8")


def method_row(method):
    """The cells of a method's row in the reference."""
    row = re.search(rf"^\| (`{re.escape(method)}`.*)", _page("methods.md"), re.MULTILINE)[1]
    return [cell.strip() for cell in row.split("|") if cell.strip()]


def command_section(words):
    title = " ".join(("codex", *words))
    return _page("commands.md").split(f"\n## `{title}`\n")[1].partition("\n## ")[0]
