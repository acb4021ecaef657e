"""Opens damaged programs in one server, and asks for every feature in each. It fails if the server ends.

damage.py WEFT STEP FILE...   each STEP-th prefix of the files
damage.py WEFT                the texts on standard input, each ended by a zero byte
"""

import random
import sys
from pathlib import Path

from client import Client, position_of, whole

PATH = Path(__file__).resolve().with_name("damaged.ispc")


def exercise(client, text, offsets):
    client.set_text(PATH, text)
    has_errors = any(each["severity"] == 1 for each in client.diagnostics(PATH))
    client.ask("semanticTokens/full", PATH)
    client.ask("documentSymbol", PATH)
    client.ask("codeAction", PATH, range=whole(text), context={"diagnostics": []})
    for offset in offsets:
        position = position_of(text, offset)
        for method in ("hover", "definition", "completion", "signatureHelp"):
            client.ask(method, PATH, position=position)
        client.ask("references", PATH, position=position, context={"includeDeclaration": True})
    return has_errors


def main(weft, step=None, *files):
    if step:
        texts = [
            text[:end] for text in (Path(file).read_text() for file in files) for end in range(0, len(text), int(step))
        ]
    else:
        texts = sys.stdin.buffer.read().decode(errors="replace").split("\0")[:-1]
    client = Client(weft, "--target=avx2-i32x8")
    chance = random.Random(1)
    faulty = 0
    for text in texts:
        try:
            faulty += exercise(client, text, [len(text) if step else chance.randint(0, len(text))])
        except (EOFError, BrokenPipeError):
            print(text)
            raise
    print(f"{len(texts)} texts, {faulty} with errors, exit status {client.stop()}")


main(*sys.argv[1:])
