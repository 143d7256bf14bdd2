import shutil

import pytest

from umlsim import LimitExceeded
from umlsim_loader.room import check_room_to_read, check_room_to_write


def test_too_little_disk_is_said_with_the_sizes(tmp_path):
    free = shutil.disk_usage(tmp_path).free
    with pytest.raises(LimitExceeded, match=r"needs about [\d.]+ GB of disk at .* GB is free"):
        check_room_to_read(10 * free, tmp_path)
    with pytest.raises(LimitExceeded, match="disk"):
        check_room_to_write(1, free, tmp_path, server_is_here=True)
    check_room_to_write(1, free, tmp_path, server_is_here=False)
