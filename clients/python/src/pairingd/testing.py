"""A real server for tests. With pytest, the fixtures `pairingd_server` and `pairingd_client` start one."""

import contextlib
import json
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from typing import TypeVar

__all__ = ["DevServer", "Server"]

_SomeServer = TypeVar("_SomeServer", bound="Server")

_START_SECONDS = 60
_STOP_SECONDS = 20


class Server:
    """`pairingd serve`, ready for calls at `address` once the constructor returns.

    The program is `binary`, or else the file that PAIRINGD_BINARY names, or else `pairingd` on the PATH.
    `config` is the text of a configuration file, in which paths must be absolute. The server's own PAIRINGD_*
    variables are not passed on.
    """

    address: str
    metrics_address: str
    process: subprocess.Popen[bytes]
    _flags: tuple[str, ...] = ()

    def __init__(
        self, *, binary: str | os.PathLike[str] | None = None, config: str = "", listen: str = "127.0.0.1:0"
    ) -> None:
        command = [_find(binary), "serve", *self._flags, "--listen", listen, "--metrics-listen", "127.0.0.1:0"]
        environment = {name: value for name, value in os.environ.items() if not name.startswith("PAIRINGD_")}
        with contextlib.ExitStack() as cleanup:
            folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="pairingd-")))
            settings, log = folder / "pairingd.toml", folder / "log"
            settings.write_text(config, encoding="utf-8")
            # A file, because a pipe that nobody reads would stall the server.
            with log.open("wb") as output:
                self.process = subprocess.Popen(
                    [*command, "--config", settings],
                    env=environment,
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    stderr=output,
                )
            cleanup.callback(self._end_process)
            self.address, self.metrics_address = self._await_addresses(log)
            self._cleanup = cleanup.pop_all()

    def stop(self) -> None:
        """Sends SIGTERM, and waits for the server to answer what it has accepted."""
        self._cleanup.close()

    def __enter__(self: _SomeServer) -> _SomeServer:
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def _await_addresses(self, log: Path) -> tuple[str, str]:
        deadline = time.monotonic() + _START_SECONDS
        while True:
            given_up = self.process.poll() is not None or time.monotonic() > deadline
            text = log.read_text(encoding="utf-8", errors="replace")
            if given_up:
                raise RuntimeError(f"pairingd did not start:\n{text}")
            for line in text.splitlines():
                with contextlib.suppress(json.JSONDecodeError):
                    if line.startswith("{") and (record := json.loads(line)).get("message") == "listening":
                        return record["grpc_address"], record["metrics_address"]
            time.sleep(0.01)

    def _end_process(self) -> None:
        self.process.terminate()
        try:
            self.process.wait(_STOP_SECONDS)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()


class DevServer(Server):
    """A `Server` with `--dev`: anyone may use its three throwaway keys. A `seed` makes them the same at each start."""

    def __init__(
        self,
        *,
        binary: str | os.PathLike[str] | None = None,
        config: str = "",
        listen: str = "127.0.0.1:0",
        seed: str | None = None,
    ) -> None:
        self._flags = ("--dev",) if seed is None else ("--dev", f"--dev-seed={seed}")
        super().__init__(binary=binary, config=config, listen=listen)


def _find(binary: str | os.PathLike[str] | None) -> str:
    name = os.fspath(binary or os.environ.get("PAIRINGD_BINARY") or "pairingd")
    if path := shutil.which(name):
        return path
    raise FileNotFoundError(f"{name} is not a program here; put pairingd on the PATH, or its path in PAIRINGD_BINARY")
