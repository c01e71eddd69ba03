site_name: Airconditioner
strict: true
use_directory_urls: false # So that the site can be read from a folder too.
hooks: [scripts/manual_pages.py]
watch: [README.md]
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn
not_in_nav: /examples/

theme:
  name: material
  font: false # The default comes from another host.
  icon:
    logo: material/air-conditioner
  features: [navigation.sections, navigation.footer, content.code.copy]
  palette:
    - {media: "(prefers-color-scheme: light)", scheme: default, primary: blue grey, accent: blue}
    - {media: "(prefers-color-scheme: dark)", scheme: slate, primary: blue grey, accent: blue}
extra_css: [docs/style.css]
markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: {permalink: true}

nav:
  - Overview: README.md
  - Tutorial: docs/tutorial.md
  - Installing: docs/installing.md
  - The language:
      - Games, tasks and clusters: docs/language.md
      - Reuse: docs/reuse.md
      - Control flow: docs/control-flow.md
  - Using it:
      - Commands: docs/commands.md
      - Python and custom types: docs/python.md
      - Deployment and limits: docs/deployment.md
      - XML to Avro: docs/xml-to-avro.md
      - Two pipelines: docs/pipelines.md
  - Moving from:
      - Oozie workflows: docs/oozie.md
      - Oozie coordinators: docs/oozie-coordinators.md
      - The original Airconditioner: docs/from-the-original.md
      - dag-factory: docs/from-dag-factory.md
  - The project:
      - Performance: docs/performance.md
      - Architecture: docs/architecture.md
      - Contributing: CONTRIBUTING.md
      - Changelog: CHANGELOG.md
