project = "fourfold"
extensions = ["myst_parser"]
html_theme = "furo"
html_title = "fourfold"
html_show_copyright = False
myst_heading_anchors = 3
