"""CPU time to find the near-duplicates among 2,000 made-up texts of 400 words."""

import random
import time
from itertools import accumulate

from site_builder.core.similarity import converging_pairs


def main():
    rng = random.Random(0)
    vocabulary = [f"word{n}" for n in range(20_000)]
    zipf = list(accumulate(1 / n for n in range(1, len(vocabulary) + 1)))
    texts = [" ".join(rng.choices(vocabulary, cum_weights=zipf, k=400)) for _ in range(1_900)]
    texts += [f"Another heading. {text}" for text in texts[:100]]
    start = time.process_time()
    pairs = list(converging_pairs(texts))
    print(f"{len(pairs)} pairs among {len(texts):,} texts in {time.process_time() - start:.2f} s of CPU")


if __name__ == "__main__":
    main()
