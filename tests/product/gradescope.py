"""A container laid out as Gradescope's is. It has a bare Python, and no network."""

import contextlib
import io
import json
import tarfile
import zipfile


class Gradescope:
    def __init__(self, engine, container):
        self._engine, self._container = engine, container

    def put(self, files):
        """From names under /autograder to their bytes and modes."""
        data = io.BytesIO()
        with tarfile.open(fileobj=data, mode="w") as archive:
            for name, (content, mode) in files.items():
                entry = tarfile.TarInfo(f"autograder/{name}")
                entry.size, entry.mode = len(content), mode
                archive.addfile(entry, io.BytesIO(content))
        self._engine.put_archive(self._container, "/", data.getvalue())

    def shell(self, script):
        command = ["bash", "-c", script]
        started = self._engine.exec_create(self._container, command, workdir="/autograder")
        return self._engine.exec_start(started).decode()

    def set_up(self, bundle):
        """In place of any earlier one. Returns what setup.sh said, and how it ended."""
        with zipfile.ZipFile(bundle) as archive:
            files = {
                f"source/{entry.filename}": (archive.read(entry), entry.external_attr >> 16)
                for entry in archive.infolist()
            }
        self.put({"submission_metadata.json": (b"{}", 0o644)})
        self.shell("rm -rf source")
        self.put({**files, "run_autograder": files["source/run_autograder"]})
        return self.shell("bash source/setup.sh; echo exit $?")

    def install(self, bundle):
        said = self.set_up(bundle)
        assert "will be graded with g++" in said, said
        return said

    def submit(self, files, before="true"):
        """Returns results.json."""
        self.shell("rm -rf submission results; mkdir -m 777 submission results")
        self.put({f"submission/{name}": (text.encode(), 0o644) for name, text in files.items()})
        script = f"{before}; ./run_autograder > /dev/null 2>&1; cat results/results.json"
        return json.loads(self.shell(script))


@contextlib.contextmanager
def started(engine, sandbox, memory="1536m"):
    """On the image of a Docker sandbox."""
    limits = engine.create_host_config(network_mode="none", mem_limit=memory, auto_remove=True)
    image = sandbox.toolchain.identity
    container = engine.create_container(image, ["sleep", "3600"], host_config=limits)["Id"]
    try:
        engine.start(container)
        yield Gradescope(engine, container)
    finally:
        engine.remove_container(container, force=True)
