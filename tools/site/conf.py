"""Sphinx's settings."""

project = html_title = "Pool Ring"
author = ""
language = "en"
extensions = ["myst_nb", "tools.site.folding"]

nb_execution_mode = "off"
myst_enable_extensions = ["dollarmath"]
myst_dmath_double_inline = True
myst_heading_anchors = 4
suppress_warnings = ["myst.header"]

mathjax_path = "mathjax/startup.js"
mathjax3_config = {
    # Without the menu, which is large and would fetch speech rules from another host.
    "loader": {"load": ["input/tex", "output/chtml", "a11y/assistive-mml"]},
    # An unknown command is then an error, which the tests can find.
    "tex": {"packages": {"[-]": ["noundefined"]}},
}

html_theme = "sphinx_book_theme"
html_theme_options = {
    "use_download_button": False,
    "use_fullscreen_button": False,
    "home_page_in_toc": True,
    "navigation_with_keys": False,  # the arrow keys belong to the sliders
    "enable_search_shortcuts": False,  # Sphinx would take every "/" typed in an editor
    "navbar_persistent": [],  # a second search box
    "back_to_top_button": False,  # it would cover the captions on a phone
    "footer_content_items": [],
}
html_context = {"default_mode": "auto"}
html_static_path = ["static"]
html_css_files = ["site.css", "viewer/live.css", "live.css", "exercises.css", "progress.css"]
templates_path = ["templates"]
html_js_files = [
    (f"{name}.js", {"type": "module"})
    for name in ("live", "exercises", "progress", "page", "found")
]
html_copy_source = False
html_use_index = False
