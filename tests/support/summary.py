"""Prints one line that counts lit's results, with lint as one more test, and fails if any failed."""

import argparse
import json
import sys
from collections import Counter
from pathlib import Path

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("results", type=Path, help="the file that lit's --output wrote")
parser.add_argument("--lint", choices=["passed", "failed"], required=True)
args = parser.parse_args()

OUTCOMES = {"PASS": "passed", "XFAIL": "skipped", "SKIPPED": "skipped", "UNSUPPORTED": "skipped"}
counts = Counter(OUTCOMES.get(test["code"], "failed") for test in json.loads(args.results.read_text())["tests"])
counts[args.lint] += 1
skipped = f", {counts['skipped']} skipped" if counts["skipped"] else ""
print(f"{counts['passed']} passed, {counts['failed']} failed{skipped}")
sys.exit(1 if counts["failed"] else 0)
