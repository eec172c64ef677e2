"""Run the twinning package from row 0, and print its rows and CPU seconds as JSON.

Usage: isolated_twinning.py X.npy RATIO

suites/representative.py runs this in the environment of create-baseline-environment.
"""

import json
import sys
import time

import numpy as np
import twinning

if __name__ == "__main__":
    X, ratio = np.load(sys.argv[1]), int(sys.argv[2])
    start = time.process_time()
    rows = twinning.twin(X, r=ratio, u1=0)
    print(json.dumps({"seconds": time.process_time() - start, "rows": rows.tolist()}))
