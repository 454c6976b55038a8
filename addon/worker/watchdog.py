"""Ending the worker when Blender is gone, even if it crashed."""

import ctypes
import os
import shutil
import signal
import sys
from pathlib import Path

CHECK_EVERY = 0.25  # s
SYNCHRONIZE, INFINITE, WT_EXECUTEONLYONCE = 0x100000, 0xFFFFFFFF, 0x8  # from the Windows headers


def exit_with_blender(blender_pid: int, folder: Path) -> None:
    if sys.platform == "win32":
        kernel, handle = ctypes.WinDLL("kernel32"), ctypes.c_void_p
        kernel.OpenProcess.restype = handle
        process = handle(kernel.OpenProcess(SYNCHRONIZE, False, blender_pid))
        kernel.RegisterWaitForSingleObject(
            ctypes.byref(handle()), process, kernel.ExitProcess, None, ctypes.c_ulong(INFINITE), WT_EXECUTEONLYONCE
        )
    else:

        def check(*_: object) -> None:
            if os.getppid() != blender_pid:
                shutil.rmtree(folder, ignore_errors=True)
                os._exit(1)

        signal.signal(signal.SIGALRM, check)
        signal.setitimer(signal.ITIMER_REAL, CHECK_EVERY, CHECK_EVERY)
