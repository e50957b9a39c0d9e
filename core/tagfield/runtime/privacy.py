"""Keeping the libraries that Tagfield uses from reporting to their makers."""

import os
import sys

_SWITCHES = {
    # Else it makes a device id, and queues events for upload.
    "ORT_DISABLE_TELEMETRY": "1",
    # Else a download tells the hub which other libraries and tools are in use.
    "HF_HUB_DISABLE_TELEMETRY": "1",
    # Else the hub's transfer library reports on each download.
    "HF_XET_TELEMETRY_ENABLED": "0",
}


def switch_telemetry_off() -> None:
    """The libraries read the environment as they load, so importing `tagfield` calls this.

    That holds in child processes and on Dask workers too, which import it before anything else.
    """
    os.environ.update(_SWITCHES)
    # Where a program loaded it before Tagfield, this is all that can still be done.
    if disable := getattr(sys.modules.get("onnxruntime"), "disable_telemetry_events", None):
        disable()
