import subprocess


def git(folder, *arguments, stdin=None):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    command = ["git", *identity, *arguments]
    done = subprocess.run(command, cwd=folder, input=stdin, capture_output=True)
    assert done.returncode == 0, done.stderr


def commit(folder):
    for command in (["init"], ["add", "."], ["commit", "--allow-empty", "-m", "Work"]):
        git(folder, *command)
    return folder
