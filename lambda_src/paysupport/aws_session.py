"""A botocore session that starts sooner, and in less memory, than boto3's."""

import gzip
from pathlib import Path
from typing import Any

import botocore.session
import msgspec
from botocore.loaders import JSONFileLoader


class _QuickJson(JSONFileLoader):
    """botocore's own builds an `OrderedDict` for each object in megabytes of JSON."""

    def load_file(self, file_path: str) -> Any:
        if (plain := Path(f"{file_path}.json")).is_file():
            return msgspec.json.decode(plain.read_bytes())
        if (packed := Path(f"{file_path}.json.gz")).is_file():
            return msgspec.json.decode(gzip.decompress(packed.read_bytes()))
        return None


def quick_session() -> botocore.session.Session:
    session = botocore.session.get_session()
    session.get_component("data_loader").file_loader = _QuickJson()
    return session
