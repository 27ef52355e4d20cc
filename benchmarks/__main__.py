"""`python -m benchmarks [PART ...]`"""

import os
import sys
from unittest.mock import patch

from helpers.config import settings

from . import (
    agent,
    bills,
    browser,
    building,
    chef,
    documents,
    install,
    lessons,
    replay,
    search,
    starter,
)

PARTS = {
    "setup": replay.start_up,
    "gateway": replay.gateway,
    "model": replay.against_the_local_model,
    "agent": agent.measure,
    "support": building.support,
    "exam": building.exam,
    "bills": bills.measure,
    "documents": documents.measure,
    "lessons": lessons.measure,
    "chef": chef.measure,
    "starter": starter.measure,
    "search": search.measure,
    "browser": browser.measure,
    "install": install.measure,
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(PARTS):
        sys.exit(f"There is no benchmark {unknown.pop()!r}. Choose from: {', '.join(PARTS)}.")
    # Whatever the user's settings are, a benchmark spends nothing.
    os.environ.update({name: "" for name in settings.NAMES if name != "COURSE_LOCAL_HOST"})
    os.environ.update(COURSE_ENV_FILE=os.devnull, COURSE_ON_MISS="fail")
    for name in sys.argv[1:] or PARTS:
        print(f"\n{name}", flush=True)
        with patch.dict(os.environ):  # A part that goes live must not take the next ones with it.
            PARTS[name]()
