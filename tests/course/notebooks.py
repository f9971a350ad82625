"""Small notebooks to export."""

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from regsel_teach.course.export import site_files, write_site
from regsel_teach.course.sources import chosen_sources


def _metadata(slide_type, more):
    return {"slideshow": {"slide_type": slide_type}, **more} if slide_type else more


def prose(text, slide_type=None):
    return new_markdown_cell(text, metadata=_metadata(slide_type, {}))


def code(source, shown=None, slide_type=None, **metadata):
    """A code cell. `shown` is its output, by media type."""
    outputs = [new_output("display_data", shown)] if shown else []
    return new_code_cell(source, outputs=outputs, metadata=_metadata(slide_type, metadata))


def save(path, *cells):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=list(cells)), path)
    return path


def export_saved(folder, *paths):
    """Write the pages of notebooks as they were saved, or else those of the course."""
    write_site(site_files(chosen_sources(paths, print)), folder)
    return folder
