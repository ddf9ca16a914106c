"""Fits the matcher's weights on sets of cases, once, for all domains.

    python -m evals.fit evals/sets/* [more folders] [--out FILE] [--without DIR]

It prints each set's figures under weights that were fitted without that set. They cover single questions only;
for the whole pipeline, point KB_MATCHER_WEIGHTS at one of the files that --without writes.
"""

import argparse
import json
import sys
from dataclasses import asdict
from pathlib import Path

from kb.cli.startup import start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--out", type=Path, help="write the weights that are fitted on all the sets")
    parser.add_argument("--without", type=Path, help="write, for each set, the weights that are fitted on the others")
    arguments = parser.parse_args()
    start(database=False)
    from evals.fitting import figures, fit
    from evals.samples import samples_in

    sets = {}
    for folder in arguments.folders:
        print(f"Reading {folder.name}…", file=sys.stderr)
        if samples := samples_in(folder):
            sets[folder.name] = samples
    if arguments.out:
        arguments.out.write_text(json.dumps(asdict(fit(list(sets.values()))), indent=2) + "\n")
    for name in sets if len(sets) > 1 else ():
        weights = fit([samples for other, samples in sets.items() if other != name])
        print(f"{name:16}", figures(sets[name], weights), flush=True)
        if arguments.without:
            arguments.without.mkdir(parents=True, exist_ok=True)
            (arguments.without / f"{name}.json").write_text(json.dumps(asdict(weights)))


if __name__ == "__main__":
    main()
