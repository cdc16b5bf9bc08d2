"""Sphinx's settings for the manual."""

project = "Boxcars"
root_doc = "README"
extensions = ["myst_parser"]
myst_heading_anchors = 3
exclude_patterns = ["examples"]
suppress_warnings = ["toc.duplicate_entry", "misc.highlighting_failure"]
html_theme = "furo"
html_title = "The Boxcars manual"
html_copy_source = html_show_copyright = html_use_index = False
