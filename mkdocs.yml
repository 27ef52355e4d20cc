site_name: Build LLM agents with LangGraph
# No repo_url: with one, the theme calls GitHub from every page.
docs_dir: website/pages
use_directory_urls: false
hooks:  # They run in this order.
  - website/lessons.py
  - website/manuals.py
  - website/links.py
  - website/downloads.py
  - website/languages.py
  - website/search.py
  - website/browser/hook.py
extra_css: [course.css]
extra: {alternate: true}  # Puts theme/partials/alternate.html, the language switch, in the header.
theme:
  name: material
  custom_dir: website/theme
  font: false
  features: [navigation.sections, navigation.footer, content.code.copy, search.highlight]
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      toggle: {icon: material/weather-night, name: Dark}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      toggle: {icon: material/weather-sunny, name: Light}
plugins:
  - search:
      # The index holds HTML, so a quotation mark is an entity. A particle may follow a Latin name.
      separator: '(?:&#?\w+;|[^\w가-힣])+|\b(?=[가-힣])'
      pipeline: [stopWordFilter, stemmer]
      fields: {title: {boost: 2}}  # By default, one word of a heading outweighs any text.
markdown_extensions:
  - md_in_html
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true
      slugify: !!python/name:markdown.extensions.toc.slugify_unicode  # The default drops Hangul.
# The menu leaves out source files, and a translation has a menu of its own.
validation: {omitted_files: ignore, anchors: warn, absolute_links: warn, unrecognized_links: warn}
