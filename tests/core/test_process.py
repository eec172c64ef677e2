"""Behavior under fork, threads, signals and resource limits."""

import os
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import threadpoolctl
from numpy.testing import assert_array_equal

import iboss
from iboss.base import resources

requires_linux = pytest.mark.skipif(
    sys.platform != "linux", reason="needs Linux's process controls"
)
requires_openmp = pytest.mark.skipif(
    not iboss.build_info()["openmp"], reason="built without OpenMP"
)


def run_script(script, **environment):
    script = "import numpy as np, iboss\n" + textwrap.dedent(script)
    process = subprocess.run(
        [sys.executable, "-c", script],
        env=os.environ | environment,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert process.returncode == 0, process.stderr
    return process.stdout.strip()


@requires_linux
@pytest.mark.parametrize("environment", [{}, {"KMP_INIT_AT_FORK": "FALSE"}])
def test_select_completes_in_forked_child(environment):
    script = """
        import multiprocessing
        X = np.random.default_rng(0).random((200_000, 10))
        def select_rows(_): return iboss.select(X, 100, threads=2).indices.tolist()
        expected = select_rows(0)
        with multiprocessing.get_context("fork").Pool(2) as pool:
            print(pool.map(select_rows, range(4)) == [expected] * 4, select_rows(0) == expected)
    """
    assert run_script(script, **environment) == "True True"


def test_fit_is_thread_safe():
    X, y = iboss.datasets.linear("normal", 100_000, 8, seed=0)

    def select_rows(seed):
        return iboss.fit(X, y, 300, seed=seed, threads=2, check=False).subdata.indices

    with ThreadPoolExecutor(4) as pool:
        assert_array_equal(
            list(pool.map(select_rows, range(12))), [select_rows(seed) for seed in range(12)]
        )


@requires_linux
@pytest.mark.parametrize("method", ["iboss", "top-leverage"])
def test_sigint_interrupts_select_and_next_call_succeeds(method):
    # The timer can fire only if the call has released the GIL.
    script = f"""
        import os, signal, threading, time
        X = np.broadcast_to(np.arange(20.0), (10**13, 20))
        threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
        try:
            iboss.select(X, 100, method={method!r})
        except KeyboardInterrupt:
            print(iboss.select([3, 1, 2], 2).indices)
    """
    assert run_script(script) == "[0 1]"


def test_interpreter_exits_while_daemon_thread_selects():
    script = """
        import threading, time
        X = np.random.default_rng(0).random((100_000, 10))
        def select_forever():
            while True: iboss.select(X, 100)
        threading.Thread(target=select_forever, daemon=True).start()
        time.sleep(0.2)
        print("done")
    """
    assert run_script(script) == "done"


def test_select_handles_more_than_int32_max_elements():
    X = np.zeros((2**27 + 5, 16), np.uint8)  # unwritten pages are not resident
    X[-1, -1] = 1
    assert len(X) - 1 in iboss.select(X, 2).indices


@pytest.mark.parametrize(
    ("shape", "k", "method"),
    [((10**13, 2), 10**12, "iboss"), ((10**13, 2), 10, "oss"), ((10**6, 50_000), 10**5, "optimal")],
)
def test_select_raises_on_request_above_size_limits(shape, k, method):
    with pytest.raises(iboss.TooLargeError, match=r"\d GB of memory|limit is 10,000"):
        iboss.select(np.broadcast_to(0.0, shape), k, method=method)


@requires_openmp
def test_thread_count_follows_threadpoolctl_and_environment():
    with threadpoolctl.threadpool_limits(1):
        assert iboss.build_info()["threads"] == 1
    assert run_script("print(iboss.build_info()['threads'])", OMP_NUM_THREADS="3") == "3"


@requires_linux
def test_single_threaded_fit_starts_no_threads():
    script = """
        import os
        X, y = iboss.datasets.linear("normal", 200_000, 10, seed=0)
        before = len(os.listdir("/proc/self/task"))
        iboss.fit(X, y, threads=1, seed=0)
        print(len(os.listdir("/proc/self/task")) - before)
    """
    assert run_script(script) == "0"


@pytest.mark.parametrize(
    "files",
    [
        {"pod/cpu.max": "150000 100000", "pod/app/cpu.max": "max 100000"},
        {"cpu/cpu.cfs_quota_us": "150000", "cpu/cpu.cfs_period_us": "100000"},
    ],
)
def test_cpu_quota_is_read_from_cgroup_files(files, tmp_path):
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (files | {"proc/self/cgroup": "0::/pod/app"}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert resources.get_cpu_quota(str(tmp_path)) == 1.5


def test_cpu_quota_limits_default_thread_count(monkeypatch):
    monkeypatch.setattr(resources, "get_cpu_quota", lambda: 0.5)
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    assert iboss.build_info()["threads"] == 1


def test_simd_environment_variable_overrides_level():
    assert run_script("print(iboss.build_info()['simd'])", IBOSS_SIMD="baseline") == "baseline"
    with pytest.raises(AssertionError, match="IBOSS_SIMD must be one of"):
        run_script("", IBOSS_SIMD="sse9")


def test_import_loads_no_heavy_package():
    heavy_modules = "{'scipy', 'pandas', 'pyarrow', 'narwhals', 'click', 'sklearn', 'numpy.random'}"
    assert run_script(f"import sys; print({heavy_modules} & set(sys.modules))") == "set()"


@requires_linux
@pytest.mark.measures_memory
def test_repeated_calls_do_not_leak_memory():
    script = """
        X, y = iboss.datasets.linear("normal", 60, 2, seed=0)
        methods = list(iboss.methods.METHODS)
        def measure_rss_after(call_count):
            for call in range(call_count):
                if call % 50:
                    iboss.select(X, 8)
                else:
                    iboss.fit(X, y, 20, method=methods[call // 50 % len(methods)], check=False)
            return int(open("/proc/self/statm").read().split()[1]) * 4096
        before = measure_rss_after(25_000)
        print(measure_rss_after(30_000) - before)
    """
    assert int(run_script(script)) < 500_000


@requires_linux
@pytest.mark.measures_memory
def test_requests_above_address_space_limit_fail_fast():
    script = """
        import resource, time
        resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))
        tall, wide = np.broadcast_to(0.0, (10**9, 3)), np.broadcast_to(0.0, (10**5, 9000))
        start = time.monotonic()
        for request in (
            lambda: iboss.select(tall, 10**8),
            lambda: iboss.select(tall, 10, method="oss"),
            lambda: iboss.fit_full(wide, wide[:, 0]),
            lambda: iboss.fit_lasso(wide, wide[:, 0], 50_000),
            lambda: iboss.fit_full([0, 1], [0, 1]).predict(tall[:, 0]),
            lambda: iboss.select(np.broadcast_to(0.0, (9, 10**6)), 2),
            lambda: iboss.datasets.linear("normal", 10**9, 3),
        ):
            try:
                request()
            except iboss.TooLargeError:
                print("refused", end=" ")
        print(time.monotonic() - start < 2)
    """
    assert (
        run_script(script, OMP_NUM_THREADS="2", OPENBLAS_NUM_THREADS="1") == "refused " * 7 + "True"
    )


@pytest.mark.parametrize(
    ("module", "statement", "extra"),
    [
        ("matplotlib", "iboss.plot", "plot"),
        ("sklearn", "iboss.sklearn", "sklearn"),
        ("formulaic", "iboss.select([1, 2], 1, formula='x0')", "formulas"),
        ("pyarrow", "iboss.select(np.__file__, 1)", "files"),
    ],
)
def test_missing_extra_error_names_install_command(module, statement, extra):
    with pytest.raises(AssertionError, match=rf'pip install "iboss\[{extra}\]"'):
        run_script(f"import sys; sys.modules[{module!r}] = None; {statement}")


@requires_linux
def test_fit_is_deterministic_with_oversubscribed_cores():
    script = """
        import os
        X, y = iboss.datasets.linear("normal", 50_000, 8, seed=0)
        def fit_params(): return iboss.fit(X, y, 500, method="valg1", threads=2).params.tobytes()
        expected = fit_params()
        for thread in os.listdir("/proc/self/task"):
            os.sched_setaffinity(int(thread), [min(os.sched_getaffinity(0))])
        print(all(fit_params() == expected for _ in range(10)))
    """
    assert run_script(script) == "True"


@requires_linux
def test_polars_frame_with_text_completes_in_forked_child():
    script = """
        import faulthandler, os, polars as pl
        rows = np.arange(4000)
        frame = pl.DataFrame({
            "x": np.sin(rows), "y": np.cos(rows), "group": np.array([*"abc"])[rows % 3],
            "day": np.datetime64("2020-01-01") + rows, "on": rows % 7 == 0,
            "count": [None, *(rows[1:] % 11).tolist()],
        }).with_columns(level=pl.col("group").sort().cast(pl.Enum([*"cba"])))
        def run_calls():
            fit = iboss.fit(frame, "y", 1000, columns=frame.columns, seed=0)
            return fit.params.tolist(), fit.subdata.take(frame).rows()
        expected = run_calls()
        if not (pid := os.fork()):
            faulthandler.dump_traceback_later(20, exit=True)
            os._exit(0 if run_calls() == expected else 2)
        print(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
    """
    assert run_script(script) == "0"


@requires_linux
@pytest.mark.parametrize("headroom_megabytes", [50, 300])
def test_low_memory_limit_raises_before_pyarrow_starts(headroom_megabytes, tmp_path):
    (tmp_path / "a.csv").write_text("x,y\n1,2\n2,3\n3,5\n")
    script = f"""
        import resource
        size = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (size + ({headroom_megabytes} << 20),) * 2)
        try:
            iboss.fit({str(tmp_path / "a.csv")!r}, "y")
        except iboss.TooLargeError as error:
            print(error)
    """
    assert "this process is limited to" in run_script(script)
