"""Made-up text with real structure, and short ways to run the product on it."""

import json
import random

import pandas as pd
from click.testing import CliRunner

from nextword.folder import ModelFolder
from nextword_cli.main import main

TOPICS = {
    "kitchen": ("bread soup butter cheese pepper onion rice café", "bakes stirs tastes slices"),
    "garden": ("rose hedge apple shovel pond fence seed tree", "waters trims plants digs"),
    "office": ("report letter desk chart memo folder printer lamp", "writes signs reads prints"),
    "harbour": ("boat rope anchor sail net mast crate gull", "ties lifts paints mends"),
}
PEOPLE = ["Anna", "Boris", "Clara", "David", "Elena", "Farid", "Greta", "Hugo"]
DAYS = ["Monday", "Tuesday", "Friday", "Sunday"]
STOCK = [
    "Thanks for the help.",
    "I live in New York.",
    "We ate and then I left.",
    "I think I'll see you tomorrow.",
    "I don't know, but I love the rain!",
    "It costs $3.50, up 4%.",
]


def documents(count, seed=0):
    """Each keeps to one topic and repeats one name, which is often unique to it."""
    rng = random.Random(seed)
    made = []
    for _ in range(count):
        nouns, verbs = (words.split() for words in rng.choice(list(TOPICS.values())))
        stranger = "".join(
            rng.choice("bdgklmprtvz") + rng.choice("aeiou") for _ in range(4)
        ).title()
        name = rng.choice([stranger, rng.choice(PEOPLE)])
        sentences = [rng.choice(STOCK)]
        for _ in range(rng.randint(1, 3)):
            noun, other = rng.choices(nouns, weights=range(len(nouns), 0, -1), k=2)
            adjective = rng.choice(["old", "new", "small", "heavy", "green"])
            ending = rng.choice(["", f" on {rng.choice(DAYS)}", f" near the {other}", " again"])
            opening = rng.choice(["", "I told "])
            sentences.append(f"{opening}{name} {rng.choice(verbs)} the {adjective} {noun}{ending}.")
        rng.shuffle(sentences)
        made.append(" ".join(sentences))
    return made


def write_lines(path, lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{line}\n" for line in lines), "utf-8")
    return path


def run(*arguments, stdin=None):
    """The result of a command that must succeed."""
    result = CliRunner().invoke(main, list(map(str, arguments)), stdin, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def run_json(*arguments):
    return json.loads(run(*arguments, "--json").stdout)


def refusal(*arguments):
    """The one-line message of a command that must fail."""
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code != 0, result.output
    assert result.stderr.count("Error:") == 1
    return result.stderr.splitlines()[-1]


def table(model, name):
    return pd.concat(map(pd.read_parquet, ModelFolder(model).files(name)))


def checksums(model):
    """Two models with the same checksums have the same tables."""
    return ModelFolder(model).manifest["files"]


def words(suggestions):
    return [suggestion.word for suggestion in suggestions]


def read_arpa(path):
    """{n-gram: (log10 probability, log10 back-off)}."""
    entries = {}
    for line in path.read_text("utf-8").split("\n"):
        if "\t" in line:
            probability, ngram, *backoff = line.split("\t")
            entries[ngram] = float(probability), float(backoff[0]) if backoff else 0.0
    return entries
