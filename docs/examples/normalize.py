import json
import sys

for line in sys.stdin:
    case = json.loads(line)["input"]
    step = case.get("increment", case["minimum"])
    dominant = case.get("calculator") == "dominant"
    grant: dict[str, int] = {}
    for key in ("memory_mb", "vcores"):
        size = step[key] or (1 if dominant else case["minimum"][key])
        wanted = max(case["request"][key], case["minimum"][key])
        grant[key] = min(-(-wanted // size) * size, case["maximum"][key]) if size else 0
    if not dominant:
        grant["vcores"] = min(grant["memory_mb"], 1)
    print(json.dumps({"output": grant}), flush=True)
