"""Counts the approved answers that a chat model could add, if it said yes to everything.

    python -m evals.leeway evals/sets/* [more folders]

For each set's single questions at balanced strictness, it prints how many would be right, and lists the wrong ones.
"""

import argparse
import math
from pathlib import Path

from kb.cli.startup import start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    arguments = parser.parse_args()
    start(database=False)
    from evals.samples import samples_in
    from kb.matching import judging
    from kb.matching.matcher import CUT_OFFS
    from kb.matching.weights import weights
    from kb.planner.model_leeway import LEAST_CONFIDENCE
    from kb.planner.model_terseness import only_says_less
    from kb.review.agents import Strictness

    for folder in arguments.folders:
        samples, right, wrong = samples_in(folder), 0, []
        for sample in samples:
            pairs = judging.ranked(sample.pairs, weights().rank)
            if not (pairs and judging.is_answerable(pairs) and only_says_less(pairs[0], pairs)):
                continue
            confidence = 1 / (1 + math.exp(-weights().same(judging.last_check(pairs, weights().rank))))
            if LEAST_CONFIDENCE <= confidence < CUT_OFFS[Strictness.BALANCED]:
                if pairs[0].revision_id == sample.wanted:
                    right += 1
                else:
                    wrong.append(f"\n  {confidence:.2f} “{sample.question}” as “{pairs[0].phrasing}”")
        print(f"{folder.name:16} {len(samples)} cases, {right} right, {len(wrong)} wrong", *wrong, flush=True)


if __name__ == "__main__":
    main()
