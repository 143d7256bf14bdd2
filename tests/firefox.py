"""Debian's Firefox, headless, driven by Marionette."""

import json
import os
import shutil
import subprocess
import time
from contextlib import closing, contextmanager

from marionette_driver.marionette import Marionette

from support import missing

START_SECONDS = 120
NO_BACKGROUND_NETWORKING = {
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "browser.newtabpage.enabled": False,
    "browser.region.network.url": "",
    "browser.safebrowsing.downloads.enabled": False,
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,  # so nothing that is left can find its host
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
}


@contextmanager
def firefox(folder):
    """A session with a profile in `folder`. Downloads go to `folder / "downloads"`."""
    if not (program := shutil.which("firefox-esr")):
        missing("needs firefox-esr on PATH")
    profile = folder / "profile"
    profile.mkdir()
    preferences = NO_BACKGROUND_NETWORKING | {
        "marionette.port": 0,
        "browser.download.folderList": 2,
        "browser.download.dir": str(folder / "downloads"),
        "browser.download.alwaysOpenPanel": False,
        "pdfjs.disabled": True,
    }
    (folder / "downloads").mkdir()
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in preferences.items())
    (profile / "user.js").write_text("".join(lines))
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    environment = os.environ | {"HOME": str(folder), "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}
    with subprocess.Popen(command, env=environment) as process:
        try:
            port = profile / "MarionetteActivePort"
            deadline = time.monotonic() + START_SECONDS
            while not (port.exists() and port.read_text()):
                assert process.poll() is None and time.monotonic() < deadline, "Firefox did not start"
                time.sleep(0.1)
            browser = Marionette("127.0.0.1", port=int(port.read_text()))
            browser.start_session()
            with closing(browser.client):
                yield browser
                browser.delete_session()
        finally:
            process.terminate()
