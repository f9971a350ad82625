"""``regsel-teach export``: notebooks as web pages and slides."""

import gc
from pathlib import Path

import click

from ..errors import RegselError

MOST_STATES = 2000


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.argument("notebooks", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--stills", is_flag=True, help="Run nothing. Show saved outputs, and still widgets.")
@click.option(
    "--most-states",
    type=click.IntRange(min=1),
    default=MOST_STATES,
    show_default=True,
    help="A widget with more settings than this is thinned, or left still.",
)
@click.option("--again", is_flag=True, help="Record even the notebooks that have not changed.")
def export(
    folder: Path, notebooks: tuple[Path, ...], stills: bool, most_states: int, again: bool
) -> None:
    """Write the course, or your own NOTEBOOKS, as web pages and lecture slides.

    The pages in FOLDER need no network and no Python, and their widgets work. NOTEBOOKS are files,
    or folders of them. Exporting again updates FOLDER, and never overwrites a file of yours.

    To record the widgets, this RUNS THE CODE of each notebook. Export only notebooks that you
    trust, or use --stills.
    """
    # These imports make many objects that last. Looking for garbage in them would add a fifth.
    gc.disable()
    from ..course.export import earlier_entries, site_files, unread_formulas, write_site
    from ..course.sources import chosen_sources

    gc.freeze()
    gc.enable()

    if folder.suffix == ".ipynb":
        raise RegselError(f"Name the site's folder first: regsel-teach export site {folder}")
    if not notebooks:
        click.echo("Exporting the installed course. For lessons that you edited, add their folder.")
    sources = chosen_sources(notebooks, click.echo)
    if not stills:
        from ..course.recording.run import with_recordings

        sources = with_recordings(sources, most_states, click.echo, again)
    files = site_files(sources, earlier_entries(folder))
    write_site(files, folder)
    for remark in unread_formulas(files):
        click.echo(remark)
    click.echo(f"Open {(folder / 'index.html').resolve()} in a browser.")
