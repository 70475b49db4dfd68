"""A real git repository to run the real command in, and ready-made server entries."""

import json
import subprocess
import sysconfig
from dataclasses import dataclass
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
SCRIPTS = Path(sysconfig.get_path("scripts"))

GITHUB = {"type": "http", "url": "https://api.githubcopilot.com/mcp/"}
PLAYWRIGHT = {"command": "npx", "args": ["-y", "@playwright/mcp"]}
CONTEXT7 = {"type": "http", "url": "https://mcp.context7.com/mcp"}


def github_at(tag):
    return {"command": "docker", "args": ["run", "-i", "--rm", f"ghcr.io/github/github-mcp-server:{tag}"]}


def mcp_json(**entries):
    return json.dumps({"mcpServers": entries}, indent=2)


def rules(**lists):
    return json.dumps({"permissions": lists}, indent=2)


@dataclass(frozen=True)
class Repo:
    root: Path

    @classmethod
    def create(cls, root):
        root.mkdir(parents=True)
        made = cls(root)
        made.git("init", "-q", "-b", "main")
        return made

    def write(self, files):
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return self

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def run(self, *argv, **options):
        return subprocess.run(
            argv, **{"cwd": self.root, "capture_output": True, "text": True, "timeout": 300} | options
        )

    def git(self, *args):
        done = self.run("git", *args)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def commit(self, files):
        self.write(files).git("add", "-A")
        self.git("commit", "-qm", "change", "--no-verify")
        return self

    def upseam(self, *args, **options):
        done = self.run(SCRIPTS / "upseam", *args, **options)
        assert "Traceback" not in done.stderr, done.stderr
        return done

    def findings(self, *args):
        return json.loads(self.upseam("check", "--format", "json", *args).stdout)["findings"]
