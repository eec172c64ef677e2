"""Sphinx configuration, used by .ci/build-docs.

The source directory is the repository root, so relative links resolve as they do in the repository.
"""

import re
from importlib import import_module

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util.logging import getLogger

import iboss

project = "iboss"
release = iboss.__version__
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]

root_doc = "README"
include_patterns = ["README.md", "CHANGELOG.md", "docs/**"]
exclude_patterns = [".*", "build", "third_party"]  # not searched for source files
myst_heading_anchors = 6
smartquotes = False  # it would turn the "--" of a flag into a dash

default_role = "py:obj"
autodoc_default_options = {"members": True}
autodoc_member_order = "groupwise"
autodoc_typehints = "none"  # the docstrings give the types, without internal aliases
napoleon_google_docstring = False
napoleon_use_ivar = True
napoleon_use_rtype = False
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = f"iboss {release}"
html_copy_source = False
html_show_copyright = False


def format_toctree(entries: list[str], caption: str = "") -> str:
    """Return a MyST directive that adds `entries`, which may be glob patterns, to the sidebar."""
    options = [":hidden:", ":glob:", *([f":caption: {caption}"] if caption else [])]
    return "\n".join(["", "```{toctree}", *options, "", *entries, "```", ""])


def append_navigation(app: Sphinx, docname: str, source: list[str]) -> None:
    """Append the toctrees, which a Markdown viewer would show as code if the files had them.

    The manual has the order of the README's table of pages. Sphinx warns of an unlisted page.
    """
    if docname == root_doc:
        listed_pages = re.findall(r"^\| \[.*?\]\((docs/[\w-]+)\.md\)", source[0], re.MULTILINE)
        source[0] += format_toctree(["docs/tutorials/*"], "Tutorials")
        source[0] += format_toctree([*dict.fromkeys(listed_pages), "CHANGELOG"], "Manual")
    elif docname == "docs/api":
        source[0] += format_toctree(["api/*"])


def should_skip_member(
    app: Sphinx, scope: str, name: str, member: object, is_skipped: bool, options: object
) -> bool | None:
    """Return True to omit a class member, or None for autodoc's default.

    Users only construct methods and families. The ``set_*_request`` methods that scikit-learn
    generates have references to its own manual, which do not resolve here.
    """
    module_name = app.env.current_document.autodoc_module
    is_internal = module_name in ("iboss.methods", "iboss.families")
    if scope == "class" and (is_internal or re.fullmatch(r"set_\w+_request", name)):
        return True
    return None


def check_public_names(app: Sphinx, environment: BuildEnvironment) -> None:
    """Warn about each name in a public module's ``__all__`` that the API reference omits."""
    domain = environment.domains.python_domain
    for module_name in domain.modules:
        for name in import_module(module_name).__all__:
            if f"{module_name}.{name}" not in domain.objects:
                getLogger(__name__).warning(
                    "%s.%s is in __all__ but not in the API reference", module_name, name
                )


def setup(app: Sphinx) -> None:
    app.connect("source-read", append_navigation)
    app.connect("autodoc-skip-member", should_skip_member)
    app.connect("env-check-consistency", check_public_names)
