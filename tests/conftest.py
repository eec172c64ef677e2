import matplotlib
import pytest

from iboss import _core
from reference import tables

matplotlib.use("agg")


@pytest.fixture(params=_core.get_simd_levels())
def simd_level(request):
    """Run the test at each SIMD level that the CPU supports."""
    previous_level = _core.get_simd_level()
    _core.set_simd_level(request.param)
    yield request.param
    _core.set_simd_level(previous_level)


@pytest.fixture(scope="session")
def public_data_directory():
    if not tables.DATA_DIRECTORY.is_dir():
        pytest.skip("the public data sets are absent; set IBOSS_DATA to their directory")
    return tables.DATA_DIRECTORY


@pytest.fixture(scope="session")
def load_table(public_data_directory):
    return tables.load_table
