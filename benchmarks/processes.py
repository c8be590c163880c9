"""Every measurement is a process of its own, whose result is a line of JSON."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent


def result_of(script: str, *arguments: str, python: str = sys.executable, **environment: str) -> dict[str, Any]:
    command = [python, str(HERE / script), *arguments]
    output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True, env=os.environ | environment).stdout
    return json.loads(next(line for line in output.splitlines() if line.startswith("{")))
