"""The files that an inspection leaves: its tables, and one page for the customer."""

from pathlib import Path

TEMPLATE = Path(__file__).with_name("assets")
"""The folder with the page's text, style and script."""
