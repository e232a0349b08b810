"""A candidate for `assign` with one mistake: Spark serves the later of two equal workers first."""

import json
import sys

for line in sys.stdin:
    case = json.loads(line)["input"]
    app, workers = case["app"], case["workers"]
    step, memory = app.get("cores_per_executor", 1), app["memory_per_executor_mb"]
    cores = app.get("cores_left", 2**31 - 1)
    room = app.get("executor_limit", 2**31 - 1) - app.get("executors", 0)
    shares = [{"executors": 0, "cores": 0, "memory_mb": 0} for _ in workers]
    queue = sorted(zip(workers, shares), key=lambda pair: -pair[0]["cores_free"])
    while queue and cores >= step:
        free, share = queue.pop(0)
        new = int("cores_per_executor" in app or share["executors"] == 0)
        if share["cores"] + step > free["cores_free"]:
            continue
        if new and (room < 1 or share["memory_mb"] + memory > free["memory_free_mb"]):
            continue
        share["executors"] += new
        share["memory_mb"] += new * memory
        share["cores"] += step
        cores, room = cores - step, room - new
        queue.insert(len(queue) if case.get("spread_out", True) else 0, (free, share))
    print(json.dumps({"output": {"workers": shares}}), flush=True)
