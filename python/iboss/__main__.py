"""``python -m iboss`` runs the ``iboss`` command."""

from iboss.cli import main

if __name__ == "__main__":
    main(prog_name="iboss")
