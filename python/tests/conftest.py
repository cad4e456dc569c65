"""A shell starts a background job with Ctrl-C ignored, so it is turned on for the tests."""

import signal

signal.signal(signal.SIGINT, signal.default_int_handler)
