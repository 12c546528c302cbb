"""The CDK app. Its settings are the context in cdk.json: see docs/settings.md."""

import os
import sys
from pathlib import Path

# The stack reads its tables and settings from the very source that it bundles.
sys.path.insert(0, str(Path(__file__).parent / "lambda_src"))

from infra.bundle import BundleError
from infra.synthesis import add_stack, new_app
from paysupport.settings import SettingsError

if __name__ == "__main__":
    app = new_app()
    try:
        add_stack(app)
    except (SettingsError, BundleError) as error:
        sys.exit(f"Error: {error}")
    [stack] = app.synth().stacks
    if "CDK_OUTDIR" not in os.environ:  # the CDK command line prints them itself
        for message in stack.messages:
            print(f"Warning: {message.entry.data}", file=sys.stderr)
