"""`nextword deploy`."""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from nextword import NextwordError
from nextword_cli.options import choose_model, model_option


@click.command()
@model_option
@click.option("--connect-cloud", is_flag=True, help="Publish to Posit Connect Cloud.")
@click.option("--name", metavar="NICKNAME", help="Which of rsconnect's saved accounts to use.")
@click.option("--title", default="nextword", help="The app's name. Another title is another app.")
@click.option("--app-id", help="Update an app that was deployed from another machine.")
@click.option("--new", is_flag=True, help="Start afresh, if the app was deleted on the host.")
@click.option("--python-version", metavar="X.Y", help="The host's Python, if not this one.")
@click.option("--dry-run", is_flag=True, help="Stage and check, but upload nothing.")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="With --dry-run, a new folder for the bundle.",
)
def deploy(
    model: Path | None,
    connect_cloud: bool,
    name: str | None,
    title: str,
    app_id: str | None,
    new: bool,
    python_version: str | None,
    dry_run: bool,
    out: Path | None,
) -> None:
    """Publish the app on shinyapps.io or Posit Connect Cloud."""
    from build_model.deployment.accounts import find_account
    from build_model.deployment.bundle import stage
    from build_model.deployment.publish import describe_page, publish
    from nextword.folder import ModelFolder

    if out and not dry_run:
        raise click.UsageError("--out goes with --dry-run.")
    if out and out.exists() and any(out.iterdir()):
        raise NextwordError(f"{out} is not empty. Give --out a new folder, so nothing strays in.")
    account = None if dry_run else find_account(name, connect_cloud)
    with TemporaryDirectory() as scratch:
        folder = Path(scratch, "nextword-app")
        stage(folder, ModelFolder(choose_model(model)))
        _check(folder, python_version or "{}.{}".format(*sys.version_info))
        if account:
            given = {"--app-id": app_id, "--override-python-version": python_version}
            options = [f"{flag}={value}" for flag, value in given.items() if value] + [
                "--new"
            ] * new
            records = Path(click.get_app_dir("nextword"), "deployments")
            address = publish(folder, account, title, options, records)
            click.echo(f"Published at {address}\n{describe_page(address)}")
        elif out:
            shutil.copytree(folder, out, dirs_exist_ok=True)
            click.echo(f"Nothing was uploaded. The bundle is in {out}.")


def _check(folder: Path, python: str) -> None:
    from build_model.deployment.budget import check_budget

    checks = check_budget(folder, ".".join(python.split(".")[:2]))
    for check in checks:
        verdict = "ok" if check.passed else "FAILED"
        click.echo(f"{check.name:<14}{check.figure:>10}   limit {check.limit:<14}{verdict}")
    for check in checks:
        if not check.passed:
            raise NextwordError(
                f"{check.name} is {check.figure}, and the limit is {check.limit}. {check.remedy}"
            )
