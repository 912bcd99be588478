"""What a command line runs. It is read here, so that the binary is not judged by its own parser."""

import re

LOOKING_AROUND = {"cd", "echo", "ls", "cat", "grep", "rg", "find", "head", "tail", "wc", "sed", "sleep", "pwd"}
KEYWORDS = {"for", "do", "done", "if", "then", "fi"}
COMMAND_GROUPS = {"run", "pr", "issue", "exec", "stash", "worktree", "compose"}
"""Subcommands that have subcommands of their own, as in `gh pr create`."""


def commands_in(line: str) -> set[str]:
    """The programs and their subcommands, less those that only look around."""
    before_here_document = line.split("<<")[0]
    pipelines = re.split(r"&&|\|\||;|\n", before_here_document)
    return {command for pipeline in pipelines if (command := first_command(pipeline))}


def first_command(pipeline: str) -> str | None:
    words = [word for word in pipeline.split("|")[0].split() if not re.match(r"\w+=", word)]
    if not words or words[0] in LOOKING_AROUND | KEYWORDS or not re.fullmatch(r"[\w./-]+", words[0]):
        return None
    command = words[:1]
    for word in words[1:3]:
        if not re.fullmatch(r"[a-z][a-z:_-]*", word):
            break
        command.append(word)
        if word not in COMMAND_GROUPS:
            break
    return " ".join(command)
