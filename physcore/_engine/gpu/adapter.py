"""Opening the GPU, which the worlds of a process share."""

from __future__ import annotations

import os
import threading
from contextlib import suppress
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

from ...common.errors import DeviceError, MissingExtraError
from ..runtime.decorators import kernel
from .wgsl.shader import DISPATCH_BYTES, FIRST_TABLE, Shader, shader_of

BACKENDS = ("Vulkan", "Metal", "D3D12")  # wgpu would also fall back on OpenGL
STORAGE_BUFFERS = 16  # that one shader may need
MAX_BUFFER_BYTES = 1 << 30  # so that an offset fits an i32
NO_ADAPTER = (
    "found no GPU that wgpu can use through Vulkan, Metal or Direct3D 12; install the card's driver (on Debian or "
    'Ubuntu also libvulkan1), or choose the device "cpu"'
)
_opening = threading.Lock()


class Pipeline(NamedTuple):
    shader: Shader
    layout: Any
    compiled: Any


class Gpu:
    def __init__(self, wgpu: Any, adapter: Any) -> None:
        info, limits = adapter.info, adapter.limits
        self.is_software = info["adapter_type"] == "CPU"
        self.name = f"{info['device']}, {info['backend_type']}{', in software' * self.is_software}"
        self.max_bytes = min(limits["max-storage-buffer-binding-size"], limits["max-buffer-size"], MAX_BUFFER_BYTES)
        self.errors = wgpu.GPUError, RuntimeError, MemoryError
        self.lock = threading.Lock()
        self.device = adapter.request_device_sync()
        self._pipelines: dict[kernel, Pipeline] = {}

    def pipeline(self, job: kernel) -> Pipeline:
        """Compiled when it is first needed."""
        if job not in self._pipelines:
            shader = shader_of(job)
            kinds = [{"type": "uniform", "has_dynamic_offset": True, "min_binding_size": DISPATCH_BYTES}]
            kinds += [{"type": "storage"}] * (FIRST_TABLE - 1 + len(shader.inputs.tables))
            entries = [{"binding": i, "visibility": "COMPUTE", "buffer": kind} for i, kind in enumerate(kinds)]
            layout = self.device.create_bind_group_layout(entries=entries)
            compiled = self.device.create_compute_pipeline(
                layout=self.device.create_pipeline_layout(bind_group_layouts=[layout]),
                compute={"module": self.device.create_shader_module(code=shader.code)},
            )
            self._pipelines[job] = Pipeline(shader, layout, compiled)
        return self._pipelines[job]


def open_gpu() -> Gpu:
    """The fastest that the system offers."""
    require_unforked()
    with _opening:
        return _open()


def require_unforked() -> None:
    """A fork copies none of the driver's threads, so its first wait would never end."""
    if _first_process() != os.getpid():
        raise DeviceError('a forked process cannot use its parent\'s GPU; start it with the "spawn" method')


def forget_gpu() -> None:
    """After it has failed, so that it is opened anew."""
    _open.cache_clear()


@cache
def _first_process() -> int:
    return os.getpid()


@cache
def _open() -> Gpu:
    try:
        wgpu, extras = map(import_module, ("wgpu", "wgpu.backends.wgpu_native.extras"))
    except ImportError as error:
        message = 'the device "gpu" needs wgpu; install it with: pip install "physcore[gpu]"'
        raise MissingExtraError(message) from error
    except (OSError, RuntimeError) as error:
        raise DeviceError(f'wgpu does not load ({error}); install it again, or choose the device "cpu"') from error
    with suppress(RuntimeError):  # if it has started already. Looking for OpenGL would take Blender's context away.
        extras.set_instance_extras(backends=["Primary"])
    try:
        adapter = wgpu.gpu.request_adapter_sync(power_preference="high-performance")
        fits = adapter.limits["max-storage-buffers-per-shader-stage"] >= STORAGE_BUFFERS
        if fits and adapter.info["backend_type"] in BACKENDS:
            return Gpu(wgpu, adapter)
    except (RuntimeError, wgpu.GPUError) as error:
        raise DeviceError(NO_ADAPTER) from error
    raise DeviceError(NO_ADAPTER)
