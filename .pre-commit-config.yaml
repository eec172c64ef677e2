# The checks of .ci/run, with the tools in .venv:
#   .venv/bin/pip install --group lint && .venv/bin/pre-commit install
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: .venv/bin/ruff check --fix --force-exclude
        language: unsupported
        types_or: [python, pyi]
      - id: ruff-format
        name: ruff format
        entry: .venv/bin/ruff format --force-exclude
        language: unsupported
        types_or: [python, pyi]
      - id: mypy
        name: mypy
        entry: .venv/bin/mypy
        language: unsupported
        files: ^(python/|pyproject\.toml$)
        pass_filenames: false
      - id: clang-format
        name: clang-format
        entry: .venv/bin/clang-format -i
        language: unsupported
        files: ^cpp/.*\.[ch]pp$
