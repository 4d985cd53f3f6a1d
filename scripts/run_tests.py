"""Run tests, and end with the count of their cases.

run_tests.py BUILD PATTERN                a build folder's CTest suites
run_tests.py --unittest FOLDER [PATTERN]  a folder of Python tests
"""
import os
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree


def number(pattern: str, text: str) -> int:
    return sum(int(found) for found in re.findall(pattern, text, re.MULTILINE))


def count_cases(output: str) -> tuple[int, int, int]:
    """(passed, failed, skipped) from the closing lines of cmocka or unittest."""
    failed = (number(r"^\[  FAILED  \] (?:\w+: )?(\d+) test", output) +
              number(r"(?:failures|errors)=(\d+)[,)]", output))
    skipped = (number(r"^\[  SKIPPED \] (?:\w+: )?(\d+) test", output) +
               number(r"skipped=(\d+)[,)]", output))
    ran = number(r"(\d+) test\(s\) run\.$", output) + number(r"^Ran (\d+) tests? in", output)
    return max(ran - failed - skipped, 0), failed, skipped


def conclude(status: int, passed: int, failed: int, skipped: int) -> int:
    print(f"{passed} passed, {failed} failed" + (f", {skipped} skipped" if skipped else ""))
    return 1 if status or failed else 0


def run_unittest(folder: str, pattern: str = "*") -> int:
    done = subprocess.run([sys.executable, "-B", "-m", "unittest", "discover", "-v", folder,
                           "-k", pattern],
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    print(done.stdout, end="")
    return conclude(done.returncode, *count_cases(done.stdout))


def run_ctest(build: str, pattern: str) -> int:
    report = Path(build, "results.xml").resolve()
    report.unlink(missing_ok=True)
    status = subprocess.call([
        "ctest", "--test-dir", build, "-R", pattern, "-j", str(os.cpu_count() or 1),
        "--output-on-failure", "--no-tests=error", "--output-junit", str(report),
        "--test-output-size-passed", "1000000", "--test-output-size-failed", "1000000"])
    passed = failed = skipped = 0
    for suite in ElementTree.parse(report).iter("testcase"):
        good, bad, left = count_cases(suite.findtext("system-out") or "")
        if left:
            print(f"{suite.get('name')}: {left} skipped")
        passed += good
        failed += max(bad, suite.get("status") != "run")  # a crash prints no closing line
        skipped += left
    return conclude(status, passed, failed, skipped)


if __name__ == "__main__":
    first, *rest = sys.argv[1:]
    sys.exit(run_unittest(*rest) if first == "--unittest" else run_ctest(first, *rest))
