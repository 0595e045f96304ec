import pytest


@pytest.fixture
def without_docker(local, tmp_path, monkeypatch):
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/absent")
    monkeypatch.delenv("GRADER_BASE_IMAGE", raising=False)
