"""Everything that is deployed to Lambda."""

from paysupport import moved

moved.keep_old_modules_importable()
