import subprocess
import sys


def test_a_bare_import_reaches_the_submodules():
    """In a fresh process, since any other test's imports would bind them."""
    program = """
import subpixel
for name in "errors", "files", "presses", "cartridge", "console":
    assert getattr(subpixel, name).__name__ == f"subpixel.{name}"
assert subpixel.console.Console is subpixel.Console
assert not any(hasattr(subpixel, name) for name in ("missing", "missing.too", "__main__"))
"""
    subprocess.run([sys.executable, "-c", program], check=True)
