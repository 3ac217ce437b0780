"""Mobile web apps and the MobileGym simulator, in Chromium through Playwright."""
