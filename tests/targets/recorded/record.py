"""Install each library in an environment of its own, and record what it sends. `make sdk-records` runs this."""

import os
import subprocess
import sys
from pathlib import Path

from tests.targets.recorded.libraries import LIBRARIES

TOOLS = Path(".tools").resolve()


def record(name):
    environment, uv = TOOLS / "sdks" / name, TOOLS / "uv/bin/uv"
    subprocess.run([uv, "venv", "--quiet", "--allow-existing", environment], check=True)
    subprocess.run(
        [uv, "pip", "install", "--quiet", "--python", environment, *LIBRARIES[name].pins.split()], check=True
    )
    # The library sees none of the user's keys, proxies or settings.
    bare = {"HOME": str(environment), "PATH": os.defpath, "SSL_CERT_DIR": str(environment)}
    subprocess.run([environment / "bin/python", "-m", "tests.targets.recorded.sending", name], env=bare, check=True)


if __name__ == "__main__":
    for name in sys.argv[1:] or LIBRARIES:
        record(name)
