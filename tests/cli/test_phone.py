import json
import signal
import subprocess
import sys

import adbutils


def test_serve_says_where_it_is_answers_and_stops_on_ctrl_c():
    # A shell that runs the tests in the background has Ctrl-C ignored, and children inherit that.
    start = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler); import runpy; "
    command = [sys.executable, "-c", start + "runpy.run_module('backtrack_agent', run_name='__main__')"]
    with subprocess.Popen(
        [*command, "phone", "serve", "--json"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as server:
        try:
            where = json.loads(server.stdout.readline())
            assert adbutils.AdbClient("127.0.0.1", where["port"]).device(where["serial"]).shell("echo hi") == "hi"
            server.send_signal(signal.SIGINT)
            errors = server.communicate(timeout=30)[1].decode()
        finally:
            server.kill()
    assert server.returncode == 130 and f"adb connect {where['address']}" in errors and "Traceback" not in errors
