"""Android phones and emulators, through uiautomator2 and adbutils."""
