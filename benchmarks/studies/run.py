"""Rerun the published studies: python benchmarks/studies/run.py [--quick] [study ...]"""

import argparse
import sys
from pathlib import Path

# These resolve on first use, after `main` has set sys.path.
lazy from harness import Scale
lazy from studies import exchange, linear, logistic, panels
lazy from timing import enable_quick_timing


def main() -> None:
    benchmark_directory = Path(__file__).resolve().parents[1]
    sys.path[:1] = [str(benchmark_directory), str(benchmark_directory.parent / "tests")]
    studies = linear.STUDIES | logistic.STUDIES | exchange.STUDIES
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("studies", nargs="*", choices=list(studies), help="the default is all")
    parser.add_argument("--quick", action="store_true", help="smoke test on small inputs")
    parser.add_argument("--figures", type=Path, help="the output directory for figures")
    options = parser.parse_args()
    if options.quick:
        enable_quick_timing()

    for name in options.studies or studies:
        study_panels = studies[name](Scale(options.quick))
        tables = [panel.format_table() for panel in study_panels]
        print(f"\n### {name}\n", *tables, sep="\n\n", flush=True)
        if options.figures and study_panels:
            options.figures.mkdir(parents=True, exist_ok=True)
            panels.save_figure(study_panels, options.figures / f"{name}.png")


if __name__ == "__main__":
    main()
