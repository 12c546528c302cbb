import gc
import os

import msgspec
import pytest
from filelock import FileLock
from hypothesis import settings

from paysupport import aws
from paysupport.settings import Settings
from paysupport.store.dynamo import Dynamo
from paysupport.store.trail import utc_now
from paysupport_cli.sandbox import snapshot
from paysupport_cli.sandbox.cloud import Emulator, running_cloud
from paysupport_cli.sandbox.folder import Running
from paysupport_cli.sandbox.models import behind_converse
from paysupport_cli.sandbox.scripted import ScriptedModel
from paysupport_cli.sandbox.seed import seed
from tests.harness import Bank
from tests.reuse import reuse_what_libraries_work_out

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure():
    for name in [name for name in os.environ if name.startswith(("AWS_", "PAYSUPPORT_"))]:
        del os.environ[name]
    os.environ.update(
        AWS_ACCESS_KEY_ID="test",
        AWS_SECRET_ACCESS_KEY="test",
        AWS_DEFAULT_REGION="us-east-1",
        AWS_EC2_METADATA_DISABLED="true",
        AWS_ENDPOINT_URL="http://127.0.0.1:9",  # a client that a test forgot to point anywhere goes nowhere
        AWS_CONFIG_FILE=os.devnull,
        AWS_SHARED_CREDENTIALS_FILE=os.devnull,
        CDK_DISABLE_CLI_TELEMETRY="true",
        HF_HUB_DISABLE_TELEMETRY="1",
    )
    reuse_what_libraries_work_out()
    gc.set_threshold(100_000)  # at the usual 700 it keeps walking the libraries' many objects


def pytest_collection_finish():
    gc.freeze()


@pytest.fixture(scope="session")
def emulator():
    return Emulator()


@pytest.fixture(scope="session")
def demo_snapshot(emulator):
    with running_cloud(emulator) as cloud:
        seed(cloud, Dynamo(aws.bounded_client(cloud.clients, "dynamodb"), Settings()), utc_now())
        return snapshot.take(cloud)


@pytest.fixture
def empty_bank(emulator, tmp_path):
    """Fresh tables with nothing in them."""
    model, data = ScriptedModel(), tmp_path / "sandbox"
    data.mkdir()
    with running_cloud(emulator) as cloud, behind_converse(model) as model_clients, FileLock(data / "lock"):
        (data / "running.json").write_bytes(msgspec.json.encode(Running(cloud)))
        bank = Bank(cloud, data, model, model_clients, emulator)
        emulator.archiver = lambda: bank.services  # runs whenever the archive is read
        with bank.office:
            yield bank


@pytest.fixture
def bank(demo_snapshot, empty_bank):
    """Fresh tables that hold the demo bank."""
    snapshot.restore(demo_snapshot, empty_bank.cloud)
    return empty_bank


@pytest.fixture
def mike(bank):
    return bank.sign_in("mike")


@pytest.fixture
def ana(bank):
    return bank.sign_in("ana")


@pytest.fixture(params=["facts", "prose"])
def either_mode(request, empty_bank):
    """Runs a test once for each way of answering, and gives its name."""
    empty_bank.configure(answers=request.param)
    return request.param


@pytest.fixture
def no_waiting(monkeypatch):
    """For thousands of calls that never block: no second thread, and no pause before a retry."""
    monkeypatch.setattr("paysupport.aws._finished_within", lambda seconds, operation: operation())
    monkeypatch.setattr("paysupport.aws.back_off", lambda attempt, deadline: None)
