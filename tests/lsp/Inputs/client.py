"""A small client for `weft --lsp`."""

import json
import subprocess


class ServerError(Exception):
    pass


class Client:
    def __init__(self, weft, *options, capabilities=None):
        self.process = subprocess.Popen([weft, "--lsp", *options], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.last_id = 0
        self.versions = {}
        # What the server has sent by itself, and its answers that nobody has waited for yet.
        self.received = []
        self.capabilities = self.request("initialize", {"capabilities": capabilities or {}})["capabilities"]

    def send_bytes(self, body):
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n" % len(body) + body)
        self.process.stdin.flush()

    def notify(self, method, params, **more):
        self.send_bytes(json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode())

    def start(self, method, params):
        self.last_id += 1
        self.notify(method, params, id=self.last_id)
        return self.last_id

    def finish(self, number):
        answer = self.wait_for(lambda message: "method" not in message and message["id"] == number)
        if "error" in answer:
            raise ServerError(answer["error"]["code"])
        return answer["result"]

    def request(self, method, params):
        return self.finish(self.start(method, params))

    def wait_for(self, is_wanted):
        while True:
            for index, message in enumerate(self.received):
                if is_wanted(message):
                    return self.received.pop(index)
            header = self.process.stdout.readline()
            if not header:
                raise EOFError(f"the server ended with status {self.process.wait()}")
            self.process.stdout.readline()
            self.received.append(json.loads(self.process.stdout.read(int(header.split()[1]))))

    def set_text(self, path, text):
        """Opens the file, or changes it if it is open."""
        version = self.versions[path] = self.versions.get(path, 0) + 1
        document = {"uri": path.as_uri(), "version": version}
        self.received = [message for message in self.received if not self.is_diagnostics(message, path)]
        if version == 1:
            self.notify("textDocument/didOpen", {"textDocument": {**document, "languageId": "ispc", "text": text}})
        else:
            self.notify("textDocument/didChange", {"textDocument": document, "contentChanges": [{"text": text}]})

    @staticmethod
    def is_diagnostics(message, path):
        return message.get("method") == "textDocument/publishDiagnostics" and message["params"]["uri"] == path.as_uri()

    def diagnostics(self, path):
        """The next that are published for the file's latest version."""
        return self.wait_for(
            lambda message: self.is_diagnostics(message, path) and message["params"]["version"] == self.versions[path]
        )["params"]["diagnostics"]

    def ask(self, method, path, **params):
        return self.request(f"textDocument/{method}", {"textDocument": {"uri": path.as_uri()}, **params})

    def stop(self):
        self.request("shutdown", None)
        self.notify("exit", None)
        self.process.communicate()
        return self.process.returncode


def position_of(text, offset):
    line_start = text.rfind("\n", 0, offset) + 1
    return {"line": text.count("\n", 0, offset), "character": len(text[line_start:offset].encode("utf-16-le")) // 2}


def whole(text):
    return {"start": position_of(text, 0), "end": position_of(text, len(text))}
