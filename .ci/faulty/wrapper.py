"""Act as git-a2a with a fault or a style: wrapper.py NAME REAL CRASH-FILE [ARGUMENT]...

Several faults are named as ONE+ANOTHER.
"""

import os
import sys


def main() -> int:
    name, real, crash_file, *arguments = sys.argv[1:]
    try:
        sys.path.insert(0, os.path.dirname(os.path.dirname(__file__)))
        from faulty.call import Call
        from faulty.catalogue import FAULTS

        call = Call(real, arguments)
        if name.startswith("style-"):
            # Only a style needs PyYAML, which is slow to load.
            from faulty.styles import STYLES, restyle

            restyle(call, STYLES[name.removeprefix("style-")])
        elif name != "none":
            faults = [FAULTS[one] for one in name.split("+")]
            call.faults = [fault.act for fault in faults if fault.command in ("*", call.command)]
        return call.finish()
    except Exception:
        import traceback

        # The case will fail now, but not for the fault: tell the harness.
        with open(crash_file, "a", encoding="utf-8") as report:
            traceback.print_exc(file=report)
        return 70


if __name__ == "__main__":
    sys.exit(main())
