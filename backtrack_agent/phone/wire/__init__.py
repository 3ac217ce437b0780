"""The virtual phone on the wire: adb, the uiautomator2 server and the emulator console, on loopback."""
