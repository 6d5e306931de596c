"""A real Slurm cluster of one node, on the loopback interface."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

CONFIG = """\
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser=root
AuthInfo=socket={folder}/munge.sock
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
SlurmctldLogFile={folder}/slurmctld.log
SlurmdLogFile={folder}/slurmd.log
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
DefMemPerCPU=1000
ReturnToService=2
NodeName={host} NodeAddr=127.0.0.1 CPUs=2 RealMemory=8000
PartitionName=debug Nodes=ALL Default=YES State=UP
"""


def _free_ports():
    with socket.create_server(("127.0.0.1", 0)) as first, socket.create_server(("127.0.0.1", 0)) as second:
        return first.getsockname()[1], second.getsockname()[1]


def _wait_until(ready, seconds=180):
    deadline = time.monotonic() + seconds
    while not ready():
        assert time.monotonic() < deadline, "Slurm did not answer in time"
        time.sleep(0.3)


@contextmanager
def cluster():
    """Yield the environment that points Slurm's commands at it."""
    path = f"{os.environ['PATH']}{os.pathsep}/usr/sbin"
    if not shutil.which("slurmctld", path=path) or os.geteuid() != 0:
        pytest.skip("Slurm is absent, or cannot start without root; scripts/install_slurm.sh installs it")
    # munge wants its socket in a folder that anyone can enter, which pytest's are not.
    with tempfile.TemporaryDirectory(prefix="slurm-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        folder.chmod(0o755)
        for part in ("state", "spool"):
            (folder / part).mkdir()
        host = socket.gethostname().split(".")[0]
        (folder / "slurm.conf").write_text(CONFIG.format(host=host, folder=folder, ports=_free_ports()))
        pointer = {"SLURM_CONF": str(folder / "slurm.conf")}

        def call(*command, check=True):
            env = os.environ | pointer | {"PATH": path}
            return subprocess.run(command, env=env, check=check, stdout=subprocess.PIPE, text=True).stdout

        try:
            call("mungekey", "-c", "-k", folder / "munge.key")
            files = {"key-file": "key", "socket": "sock", "pid-file": "pid", "log-file": "log", "seed-file": "seed"}
            call("munged", *(f"--{option}={folder}/munge.{extension}" for option, extension in files.items()))
            call("slurmctld")
            call("slurmd")
            _wait_until(lambda: call("sinfo", "-h", "-o", "%t", check=False).strip() == "idle")
            yield pointer
        finally:
            for daemon in ("slurmd", "slurmctld", "munge"):
                with suppress(FileNotFoundError, ProcessLookupError):
                    os.kill(int((folder / f"{daemon}.pid").read_text()), signal.SIGTERM)
