import os
V = {k: float(v) for k, v in (x.split("=") for x in os.environ.get("T", "").split(",") if x)}
def P(name, default):
    return V.get(name, default)
