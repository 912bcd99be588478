"""Takes a turn through the Python package for each line of input, and prints its seconds: DATA_DIR NOW"""

import sys
import time

from habitude import Habitude

with Habitude(sys.argv[1], tz="UTC", now=sys.argv[2]) as habitude:
    for message in sys.stdin:
        start = time.perf_counter()
        habitude.record(message.rstrip("\n"), event_type="message")
        habitude.context()
        habitude.next()
        print(time.perf_counter() - start, flush=True)
