"""As much of OpenCL as the benchmark needs."""

import ctypes
import functools
from contextlib import ExitStack
from ctypes import byref, c_char_p, c_int, c_size_t, c_ubyte, c_uint, c_uint64, c_void_p
from dataclasses import dataclass

from .data import Array
from .timing import DELAY_FUNCTION, DELAY_STEPS_PER_RUN

PLATFORM_NAME = 0x0902
DEVICE_TYPE, DEVICE_MAX_COMPUTE_UNITS = 0x1000, 0x1002
DEVICE_NAME, DRIVER_VERSION, DEVICE_VERSION = 0x102B, 0x102D, 0x102F
TYPE_CPU, TYPE_GPU, TYPE_ALL = 2, 4, 0xFFFFFFFF
QUEUE_PROFILING_ENABLE = 2
MEM_READ_WRITE = 1
PROFILING_END = 0x1283

LOADER = "libOpenCL.so.1"
BUFFER_GRAIN = 4096  # buffers are whole multiples of this many bytes


@functools.cache
def loader() -> ctypes.CDLL:
    return ctypes.CDLL(LOADER)


def check(name: str, status: int) -> None:
    if status != 0:
        raise RuntimeError(f"{name} failed with OpenCL error {status}")


def call(name: str, *arguments: object) -> None:
    check(name, getattr(loader(), name)(*arguments))


def handles(name: str, *arguments: object) -> list[c_void_p]:
    """Empty where there is no platform, or a platform has no device: OpenCL reports both as errors."""
    count = c_uint(0)
    getattr(loader(), name)(*arguments, 0, None, byref(count))
    found = (c_void_p * count.value)()
    if found:
        call(name, *arguments, count, found, None)
    return [c_void_p(handle) for handle in found]


def text_info(name: str, handle: c_void_p, key: int) -> str:
    text = ctypes.create_string_buffer(1024)
    call(name, handle, key, c_size_t(len(text)), text, None)
    return text.value.decode()


def number_info(name: str, handle: c_void_p, key: int, kind: type[c_uint] | type[c_uint64]) -> int:
    number = kind()
    call(name, handle, key, c_size_t(ctypes.sizeof(number)), byref(number), None)
    return number.value


@dataclass(frozen=True)
class Device:
    """Holds no handle, so that it can be sent to another process."""

    platform_index: int
    index: int
    platform: str
    name: str
    driver: str
    type: int
    compute_units: int

    @property
    def is_cpu(self) -> bool:
        return bool(self.type & TYPE_CPU)

    @property
    def is_gpu(self) -> bool:
        return bool(self.type & TYPE_GPU)


def device_handles(platform: c_void_p) -> list[c_void_p]:
    return handles("clGetDeviceIDs", platform, c_uint64(TYPE_ALL))


def all_devices() -> list[Device]:
    return [
        Device(
            platform_index,
            index,
            text_info("clGetPlatformInfo", platform, PLATFORM_NAME),
            text_info("clGetDeviceInfo", device, DEVICE_NAME),
            ", ".join(text_info("clGetDeviceInfo", device, key) for key in (DRIVER_VERSION, DEVICE_VERSION)),
            number_info("clGetDeviceInfo", device, DEVICE_TYPE, c_uint64),
            number_info("clGetDeviceInfo", device, DEVICE_MAX_COMPUTE_UNITS, c_uint),
        )
        for platform_index, platform in enumerate(handles("clGetPlatformIDs"))
        for index, device in enumerate(device_handles(platform))
    ]


def choose_device(choice: str) -> Device:
    """By index, `gpu`, `cpu` or part of a name. Where several match, a GPU comes first."""
    devices = all_devices()
    if choice.isdecimal():
        matches = devices[int(choice) :][:1]
    elif choice in ("gpu", "cpu"):
        matches = [device for device in devices if (device.is_gpu if choice == "gpu" else device.is_cpu)]
    else:
        matches = [device for device in devices if choice.lower() in device.name.lower()]
    if not matches:
        found = "; ".join(f"{index}: {device.name}" for index, device in enumerate(devices)) or "none"
        raise ValueError(f"no OpenCL device matches '{choice}' (devices: {found})")
    return max(matches, key=lambda device: device.is_gpu)


class Queue(ExitStack):
    """A profiling queue in a context of its own. Leaving it releases all that was created through it."""

    def __init__(self, device: Device) -> None:
        super().__init__()
        self.device = device_handles(handles("clGetPlatformIDs")[device.platform_index])[device.index]
        self.context = create(self, "clCreateContext", "clReleaseContext", None, 1, byref(self.device), None, None)
        arguments = (self.context, self.device, c_uint64(QUEUE_PROFILING_ENABLE))
        self.handle = create(self, "clCreateCommandQueue", "clReleaseCommandQueue", *arguments)
        self._is_gpu = device.is_gpu

    def buffer(self, owner: ExitStack, size: int) -> c_void_p:
        """Full of set bits, which are NaN as floats. Filling also makes the driver allocate it now."""
        size += -size % BUFFER_GRAIN
        arguments = (self.context, c_uint64(MEM_READ_WRITE), c_size_t(size), None)
        buffer = create(owner, "clCreateBuffer", "clReleaseMemObject", *arguments)
        pattern = (c_ubyte * 16)(*[0xFF] * 16)
        region = (c_size_t(0), c_size_t(size))
        call("clEnqueueFillBuffer", self.handle, buffer, pattern, c_size_t(len(pattern)), *region, 0, None, None)
        self.finish()
        return buffer

    def write(self, buffer: c_void_p, offset: int, array: Array) -> None:
        self._transfer("clEnqueueWriteBuffer", buffer, offset, array)

    def read(self, buffer: c_void_p, offset: int, array: Array) -> Array:
        self._transfer("clEnqueueReadBuffer", buffer, offset, array)
        return array

    def kernel(self, source: str, name: str) -> c_void_p:
        arguments = (self.context, 1, byref(c_char_p(source.encode())), None)
        program = create(self, "clCreateProgramWithSource", "clReleaseProgram", *arguments)
        call("clBuildProgram", program, 1, byref(self.device), b"", None, None)
        return create(self, "clCreateKernel", "clReleaseKernel", program, name.encode())

    def launch(self, kernel: c_void_p, items: int, group: int, *arguments: c_void_p | c_uint) -> c_void_p:
        for index, argument in enumerate(arguments):
            call("clSetKernelArg", kernel, index, c_size_t(ctypes.sizeof(argument)), byref(argument))
        event = c_void_p()
        sizes = (byref(c_size_t(items)), byref(c_size_t(group)))
        call("clEnqueueNDRangeKernel", self.handle, kernel, 1, None, *sizes, 0, None, byref(event))
        return event

    def give_head_start(self, runs: int) -> None:
        """Keeps a GPU waiting while the host enqueues so many runs."""
        if self._is_gpu:
            kernel, target = self._delay
            call("clReleaseEvent", self.launch(kernel, 1, 1, target, c_uint(runs * DELAY_STEPS_PER_RUN)))

    def finish(self) -> None:
        call("clFinish", self.handle)

    @functools.cached_property
    def _delay(self) -> tuple[c_void_p, c_void_p]:
        return self.kernel("kernel" + DELAY_FUNCTION.format("global "), "delay"), self.buffer(self, 4)

    def _transfer(self, name: str, buffer: c_void_p, offset: int, array: Array) -> None:
        region = (c_size_t(offset), c_size_t(array.nbytes))
        call(name, self.handle, buffer, 1, *region, c_void_p(array.ctypes.data), 0, None, None)


def returned(name: str, *arguments: object) -> c_void_p:
    """For the calls that return a pointer, and give their status through the last argument."""
    function = getattr(loader(), name)
    function.restype = c_void_p
    status = c_int()
    handle = c_void_p(function(*arguments, byref(status)))
    check(name, status.value)
    return handle


def create(owner: ExitStack, name: str, release: str, *arguments: object) -> c_void_p:
    handle = returned(name, *arguments)
    owner.callback(call, release, handle)
    return handle


def event_ns(event: c_void_p, key: int) -> int:
    return number_info("clGetEventProfilingInfo", event, key, c_uint64)
