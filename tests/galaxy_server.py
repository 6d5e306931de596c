"""A real Galaxy on loopback, with this checkout's tools and their jobs inside the image. `make galaxy` runs it."""

import contextlib
import json
import os
import signal
import socket
import sqlite3
import subprocess
import tempfile
import time
import xml.etree.ElementTree as ET
from dataclasses import dataclass
from pathlib import Path

import pytest
import requests
import yaml
from images import TOOLS, built_image
from support import ROOT

WRAPPERS = ROOT / "galaxy"
BOOTSTRAP_KEY = "local-test-key"
USER = "user@example.org"
PATIENCE = 900  # Seconds, on a busy machine.


def program(environment, name):
    path = TOOLS / environment / "bin" / name
    if not path.exists():
        pytest.skip(f"{environment} is absent; `make test` installs it")
    return path


def planemo(folder, *arguments):
    command = [program("planemo", "planemo"), "--directory", folder, *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr


def wait_for(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}"
        time.sleep(1)
    return result


@dataclass(frozen=True)
class Galaxy:
    url: str
    key: str

    def request(self, method, path, **options):
        response = requests.request(method, f"{self.url}/api/{path}", headers={"x-api-key": self.key}, **options)
        assert response.ok, response.text
        return response

    def get(self, path, **parameters):
        return self.request("GET", path, params=parameters).json()

    def post(self, path, **body):
        return self.request("POST", path, json=body).json()

    def new_history(self, name):
        return self.post("histories", name=name)["id"]

    def upload(self, history, path, name=None):
        """Upload a file as a user would, leaving its datatype to Galaxy."""
        element = {"src": "files", "name": name or path.name, "ext": "auto", "auto_decompress": True}
        targets = json.dumps([{"destination": {"type": "hdas"}, "elements": [element]}])
        files = {"files_0|file_data": path.read_bytes()}
        done = self.request("POST", "tools/fetch", data={"history_id": history, "targets": targets}, files=files)
        return {"src": "hda", "id": done.json()["outputs"][0]["id"]}

    def collect(self, history, datasets):
        """A list collection of uploads, given by their element identifiers."""
        elements = [dataset | {"name": name} for name, dataset in datasets.items()]
        made = self.post(
            "dataset_collections",
            history_id=history,
            name="inputs",
            collection_type="list",
            element_identifiers=elements,
        )
        return {"src": "hdca", "id": made["id"]}

    def ended(self, dataset):
        def details():
            shown = self.get(f"datasets/{dataset['id']}")
            return shown if shown["state"] in ("ok", "error", "paused", "failed_metadata") else None

        return wait_for(details, "a dataset")

    def finished(self, dataset):
        shown = self.ended(dataset)
        assert shown["state"] == "ok", self.get(f"jobs/{shown['creating_job']}", full=True)["stderr"]
        return shown

    def download(self, dataset, path):
        self.finished(dataset)
        path.write_bytes(self.request("GET", f"datasets/{dataset['id']}/display", params={"raw": True}).content)
        return path

    def run(self, tool, history, **inputs):
        """Start a tool, and give its outputs by name."""
        started = self.post("tools", tool_id=f"methylfill_{tool}", history_id=history, inputs=inputs)
        return {output["output_name"]: output for output in started["outputs"]}


def _database(path):
    """With SQLite's defaults, Galaxy's threads and its worker lock each other out on a busy machine."""
    with contextlib.closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA journal_mode=WAL")
    return f"sqlite:///{path}?isolation_level=IMMEDIATE&timeout=120"


def _write_settings(folder, url, image, annotation, allowlist):
    # Galaxy pulls any image that it does not find here.
    cached = folder / "images/docker:" / image.name
    cached.parent.mkdir(parents=True)
    cached.symlink_to(image.sif)

    toolbox = ET.Element("toolbox")
    for file in ("data_source/upload.xml", *sorted(WRAPPERS.glob("methylfill_*.xml"))):
        ET.SubElement(toolbox, "tool", file=str(file))
    ET.ElementTree(toolbox).write(folder / "tools.xml")
    (folder / "sheds.xml").write_text("<tool_sheds/>")
    (folder / "tool-data").mkdir()
    row = f"site\tThis site's annotation\t{annotation}\n" if annotation else ""
    (folder / "tool-data/methylfill_annotation.loc").write_text(row)
    (folder / "allowlist.txt").write_text(f"{allowlist}\n")

    in_image = {
        "runner": "local",
        "singularity_enabled": True,
        "singularity_run_extra_arguments": "--no-privs",
        "singularity_volumes": "$defaults" + (f",{annotation}:ro" if annotation else ""),
        "require_container": True,
    }
    settings = {
        "data_dir": f"{folder}/data",
        "database_connection": _database(folder / "galaxy.sqlite"),
        "amqp_internal_connection": f"sqlalchemy+{_database(folder / 'messages.sqlite')}",
        "celery_conf": {"result_backend": f"db+{_database(folder / 'results.sqlite')}"},
        "managed_config_dir": f"{folder}/data/config",
        "tool_config_file": f"{folder}/tools.xml",
        "tool_data_path": f"{folder}/tool-data",
        "sanitize_allowlist_file": f"{folder}/allowlist.txt",
        "bootstrap_admin_api_key": BOOTSTRAP_KEY,
        "id_secret": "local-test-secret",
        "single_user": USER,
        "admin_users": USER,
        "galaxy_infrastructure_url": url,
        "log_level": "INFO",
        # With its defaults for these, Galaxy contacts outside hosts.
        "tool_sheds_config_file": f"{folder}/sheds.xml",
        "tool_data_table_config_path": str(WRAPPERS / "tool_data_table_conf.xml.sample"),
        "conda_auto_init": False,
        "dependency_resolvers": [],
        "enable_mulled_containers": False,
        "involucro_auto_init": False,
        "tool_training_recommendations": False,
        "enable_old_display_applications": False,
        "gtn_database_refresh_interval": 0,
        "container_resolvers": [{"type": "cached_explicit_singularity", "cache_directory": f"{folder}/images"}],
        # A standing worker takes uploads and metadata, for which each job would otherwise import Galaxy afresh.
        "enable_celery_tasks": True,
        "metadata_strategy": "directory_celery",
        "job_config": {
            "runners": {"local": {"load": "galaxy.jobs.runners.local:LocalJobRunner", "workers": 3}},
            "execution": {"default": "image", "environments": {"host": {"runner": "local"}, "image": in_image}},
            "tools": [{"class": "local", "environment": "host"}],
        },
    }
    (folder / "galaxy.yml").write_text(yaml.safe_dump({"galaxy": settings}))


@contextlib.contextmanager
def _process(command, folder, environment):
    with (folder / f"{command[0]}.log").open("w") as log:
        process = subprocess.Popen(
            command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log, process_group=0
        )
    try:
        yield process
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@contextlib.contextmanager
def running_galaxy(folder, annotation=None, port=0, allowlist="methylfill_"):
    """Serve from `folder`, offer the prepared `annotation`, and show the pages of tools that start as `allowlist`."""
    programs = program("galaxy", "galaxy-web").parent
    image = built_image()
    with socket.create_server(("127.0.0.1", port)) as probe:
        address = "{}:{}".format(*probe.getsockname())
    url = f"http://{address}"
    _write_settings(folder, url, image, annotation, allowlist)
    environment = os.environ | image.environment
    environment |= {
        "PATH": f"{programs}{os.pathsep}{environment['PATH']}",
        "VIRTUAL_ENV": str(programs.parent),
        "GALAXY_CONFIG_FILE": str(folder / "galaxy.yml"),
    }
    worker = ["celery", "--app", "galaxy.celery", "worker", "--pool", "threads", "--concurrency", "1"]
    worker += ["--queues", "celery,galaxy.internal,galaxy.external", "--without-mingle", "--without-gossip"]

    with _process(["galaxy-web", "-c", "galaxy.yml", "-b", address], folder, environment) as server:

        def answers():
            assert server.poll() is None, (folder / "galaxy-web.log").read_text()[-3000:]
            with contextlib.suppress(requests.ConnectionError):
                return requests.get(url).ok  # The first visit creates the user.

        wait_for(answers, "Galaxy to start")
        with _process(worker, folder, environment):
            admin = Galaxy(url, BOOTSTRAP_KEY)
            yield Galaxy(url, admin.get(f"users/{admin.get('users')[0]['id']}/api_key"))


if __name__ == "__main__":
    prepared = os.environ.get("METHYLFILL_ANNOTATION_DIR")
    annotation = prepared and Path(prepared).resolve()
    with tempfile.TemporaryDirectory() as scratch, running_galaxy(Path(scratch), annotation, port=8089) as galaxy:
        print(f"Galaxy is at {galaxy.url}, with no login. Ctrl-C stops it and removes its data.")
        with contextlib.suppress(KeyboardInterrupt):
            signal.pause()
