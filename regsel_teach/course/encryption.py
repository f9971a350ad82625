"""Encrypt the traffic to kernels wherever the installed Jupyter can."""

import zmq
from jupyter_client.manager import KernelManager


def kernel_encryption(manager: type) -> dict[str, str]:
    """The setting for a class that starts kernels. It is empty where Jupyter would refuse it."""
    setting = "transport_encryption"
    possible = zmq.has("curve") and hasattr(KernelManager, setting) and hasattr(manager, setting)
    return {setting: "auto"} if possible else {}
