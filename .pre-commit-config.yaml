# The linters that CI runs, from the environment that tests/run.py makes. See CONTRIBUTING.md.
repos:
  - repo: local
    hooks:
      - id: ruff
        name: ruff
        entry: ruff check --fix --force-exclude
        language: system
        types_or: [python, jupyter]
      - id: ruff-format
        name: ruff format
        entry: ruff format --force-exclude
        language: system
        types_or: [python, jupyter]
      - id: mypy
        name: mypy
        entry: mypy
        language: system
        files: ^pyramid_widget/.*\.py$
        pass_filenames: false
      - id: page
        name: tsc, Biome and the bundle
        entry: npm --prefix js run --silent check
        language: system
        files: ^js/
        pass_filenames: false
