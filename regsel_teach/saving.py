"""Write a file in one step, so that a failure or an interruption leaves the old one whole."""

import os
import secrets
import shutil
from pathlib import Path


def save_bytes(content: bytes, path: Path) -> bool:
    """Replace what a file holds, and say if that changed it. Its mode and its links are kept."""
    path = path.resolve()
    if path.exists() and path.read_bytes() == content:
        return False
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{secrets.token_hex(6)}.draft")
    try:
        with draft.open("xb") as file:
            if path.exists():
                shutil.copymode(path, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    return True


def save_text(text: str, path: Path) -> bool:
    """`save_bytes` for text, in UTF-8 and with Unix line ends on every system."""
    return save_bytes(text.encode(), path)
