"""Brings the contents of a model file from an earlier release to today's format."""

import msgspec

from homepager.settings.profile import profile_from

OLDEST_VERSION = 2


def upgraded(encoded: bytes, version: int) -> bytes:
    if version > 2:
        return encoded
    model = msgspec.msgpack.decode(encoded)
    # Each list had its keywords under `en` and `ja`, as a profile's file may.
    for field in ("profile", "trained_profile"):
        model[field] = profile_from(model[field])
    return msgspec.msgpack.encode(model)
