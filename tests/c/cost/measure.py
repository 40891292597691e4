"""Times the C hosts beside the Rust ones: measure.py C_PROGRAM RUST_PROGRAM"""
import re
import resource
import statistics
import subprocess
import sys

STEPS, ROUNDS = 5_000_000, 7


def run(program, game):
    """The CPU time of a step in nanoseconds, and what the program printed."""
    def used():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    before = used()
    printed = subprocess.run([program, game, str(STEPS)], check=True, capture_output=True, text=True).stdout
    return (used() - before) * 1e9 / STEPS, printed


print("game  callbacks a step  Rust ns  C ns  added ns")
for game in ["mm2", "evd", "sky"]:
    rounds = [[run(program, game) for program in sys.argv[1:3]] for _ in range(ROUNDS)]
    [printed] = {printed for both in rounds for _, printed in both}
    c, rust = (statistics.median(time for time, _ in side) for side in zip(*rounds))
    calls = int(re.search(r"(\d+) calls", printed)[1]) / STEPS
    print(f"{game:4}  {calls:16.2f}  {rust:7.1f}  {c:4.1f}  {c - rust:8.1f}")
