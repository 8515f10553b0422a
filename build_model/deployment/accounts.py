"""Find the account to publish with. Its secrets stay with rsconnect."""

import os
import re
from importlib.util import find_spec
from typing import NamedTuple

from nextword.errors import NextwordError

_SHINYAPPS_VARIABLES = ("SHINYAPPS_ACCOUNT", "SHINYAPPS_TOKEN", "SHINYAPPS_SECRET")
_HOW_TO_ADD = {
    False: "There is no shinyapps.io account to deploy with. At shinyapps.io, open Account, then "
    "Tokens, and run: rsconnect add --name shinyapps --account NAME --token TOKEN --secret SECRET. "
    f"Or set {', '.join(_SHINYAPPS_VARIABLES)}. For Posit Connect Cloud, add --connect-cloud.",
    True: "There is no Posit Connect Cloud account to deploy with. To log in, run: rsconnect add "
    "--name cloud --connect-cloud --account NAME. Or set CONNECT_CLOUD_ACCOUNT, "
    "CONNECT_CLOUD_CLIENT_ID, CONNECT_CLOUD_CLIENT_SECRET.",
}


class Account(NamedTuple):
    """An account's host and name, and the arguments that make rsconnect use it."""

    host: str
    name: str
    arguments: list[str]


def find_account(nickname: str | None, connect_cloud: bool) -> Account:
    """The named one, else the one in the environment, else the only or default saved one."""
    if find_spec("rsconnect") is None:
        raise NextwordError(
            "Uploading needs rsconnect, which is not installed. "
            'In the project\'s folder, run: pip install ".[deploy]"'
        )
    if not nickname and connect_cloud and (name := os.environ.get("CONNECT_CLOUD_ACCOUNT")):
        return Account("connect-cloud", name, ["--connect-cloud"])
    if not nickname and not connect_cloud and all(map(os.environ.get, _SHINYAPPS_VARIABLES)):
        return Account("shinyapps", os.environ["SHINYAPPS_ACCOUNT"], [])
    saved, default = _saved_accounts()
    if connect_cloud:
        saved = {key: account for key, account in saved.items() if account.host == "connect-cloud"}
    if not saved:
        raise NextwordError(_HOW_TO_ADD[connect_cloud])
    chosen = nickname or (next(iter(saved)) if len(saved) == 1 else default)
    if chosen not in saved:
        raise NextwordError(f"Choose a saved account with --name. There are: {', '.join(saved)}.")
    return saved[chosen]


def _saved_accounts() -> tuple[dict[str, Account], str | None]:
    """Those on either host, by nickname, and rsconnect's default nickname."""
    from rsconnect.metadata import ServerStore, config_dirname

    store, accounts = ServerStore(config_dirname()), {}
    for saved in store.get_all_servers():
        on_cloud = saved.get("connect_cloud_account_name")
        if name := on_cloud or saved.get("account_name"):
            host = "connect-cloud" if on_cloud else "shinyapps"
            accounts[saved["name"]] = Account(host, name, ["--name", saved["name"]])
    default = store.get_default()
    return accounts, default["name"] if default else None


def shinyapps_app_id(account: Account, title: str) -> str | None:
    """The id of the account's app with this title, if the host can be asked and has one."""
    from rsconnect.api import PositClient, ShinyappsServer
    from rsconnect.exception import RSConnectException
    from rsconnect.metadata import ServerStore, config_dirname

    if account.arguments:
        saved = ServerStore(config_dirname()).get_by_name(account.arguments[-1])
        login = [saved[key] for key in ("url", "account_name", "token", "secret")]
    else:
        login = [os.environ.get(name) for name in ("CONNECT_SERVER", *_SHINYAPPS_VARIABLES)]
    server = ShinyappsServer(*login)
    name = re.sub("_+", "_", re.sub("[^a-z0-9_-]", "", title.lower().replace(" ", "_")))
    try:
        query = f"filter=name:like:{name}&count=100&use_advanced_filters=true"
        found = PositClient(server).get(f"/v1/applications?{query}")
        apps = server.handle_bad_response(found)["applications"]
    except RSConnectException:
        return None
    return next((str(app["id"]) for app in apps if app["name"] == name), None)
