"""Runs the shards of a `verify check` as the tasks of a Spark job.

    spark-submit --files verify,mine.py spark_check.py SHARDS [CHECK-ARG...]

The driver saves the findings and each shard's report, prints the merged report,
and exits as `verify report` does.
"""

import json
import subprocess
import sys
from pathlib import Path

from pyspark import SparkContext, SparkFiles


def verify(args: list[str], folder: str = ".") -> subprocess.CompletedProcess[str]:
    # Called by its bare name, it prints replay commands that work on any machine.
    return subprocess.run(
        ["verify", *args],
        executable=SparkFiles.get("verify"),
        cwd=folder,
        capture_output=True,
        encoding="utf-8",
        check=False,
    )


def run_shard(index: int, count: int, args: list[str]) -> dict[str, str]:
    """Gives the shard's report and saved cases, by file name."""
    folder = SparkFiles.getRootDirectory()
    done = verify(["check", "--json", "--shard", f"{index}/{count}", *args], folder)
    if not done.stdout:
        raise RuntimeError(f"verify exits {done.returncode}: {done.stderr}")
    files = {f"shard-{index}.json": done.stdout}
    for subject in json.loads(done.stdout)["subjects"]:
        for finding in subject["findings"]:
            if name := finding.get("file"):
                files[name] = Path(folder, name).read_text(encoding="utf-8")
    return files


def main() -> int:
    if len(sys.argv) < 2 or not sys.argv[1].isdecimal() or int(sys.argv[1]) == 0:
        print(__doc__, file=sys.stderr)
        return 2
    count, args = int(sys.argv[1]), sys.argv[2:]
    shards = range(1, count + 1)
    with SparkContext(appName="verify check") as spark:
        tasks = spark.parallelize(shards, count)
        for files in tasks.map(lambda k: run_shard(k, count, args)).collect():
            for name, text in files.items():
                Path(name).parent.mkdir(parents=True, exist_ok=True)
                Path(name).write_text(text, encoding="utf-8")
        merged = verify(["report", *(f"shard-{k}.json" for k in shards)])
    print(merged.stdout + merged.stderr, end="")
    return merged.returncode


if __name__ == "__main__":
    sys.exit(main())
